"""The log's language is closed, and holds every form that a released manual showed. The hands are made up."""

import re
from random import Random

import pytest

import ukarec
from tests.formats.textlog.test_referee import FIRST, MADE, PILES, PLAYERS, TOLD, entry_of, errors_in, hand_of
from ukarec.formats.textlog.parser import read_clauses
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.vocabulary import GRAMMAR

DEALT = "Hand 1: Liz deals, turn-up 9H\n"
PASSES = ["N pass", "E pass", "S pass", "W pass"]
TRICK = ["N play AS", "E play 9S", "S play TS", "W play 7S"]
HEARTS = {"maker": "E", "trump": "H"}

#: Lines, and what the hand then has. Release 1145244 reads them so too.
FORMS = [
    (DEALT + "Raj was dealt 10H 7D JC\nKitty: 9C 9D", {"deal": {"S": ["TH", "7D", "JC"]}, "kitty": ["9C", "9D"]}),
    (DEALT + "Raj holds th, 7♦, ♣J and ace of spades", {"deal": {"S": ["TH", "7D", "JC", "AS"]}}),
    (DEALT + "Raj holds JK ?? ?H a heart ?", {"deal": {"S": ["JK", "??", "?H", "?H", "??"]}}),
    (MADE + "Raj holds right bower, left bower", {"deal": {"S": ["JH", "JD"]}}),
    (MADE + FIRST + "Raj still holds 7D", {"inspection": {"held": {"S": ["7D"]}}}),
    (MADE + FIRST + "Raj holds 7D", {"inspection": {"held": {"S": ["7D"]}}}),
    (MADE + FIRST + "Raj has two spades left", {"inspection": {"held": {"S": ["?S", "?S"]}}}),
    (MADE + FIRST + "Liz has six cards", {"inspection": {"held": {"W": ["??"] * 5}}}),
    (MADE + FIRST + "Liz has an extra card", {"inspection": {"held": {"W": ["??"] * 5}}}),
    (MADE + FIRST + "Liz didn't discard", {"inspection": {"held": {"W": ["??"] * 5}}}),
    (MADE + FIRST + "Raj exposed 7D", {"inspection": {"exposed": {"S": ["7D"]}}}),
    (MADE + "Sue & Liz pegged 2", {"points": {"EW": 2}}),
    (MADE + "Sue took 1\nPegged 2", {"points": {"NS": 2}}),
    (MADE + "Score now 4-6", {"score_after": {"NS": 4, "EW": 6}}),
    (MADE + "Score before 4-4\nPoints: 2 to Sue", {"points": {"EW": 2}}),
    ("Score before the hand 4-4\n" + MADE + "Points: NS -1, EW 0", {"points": {"NS": -1, "EW": 0}}),
    (MADE + "Score went from 4-4 to 4-6", {"score_after": {"NS": 4, "EW": 6}}),
    (DEALT + "away, pass, Raj away, dealer turns it down", {"moves": PASSES}),
    (DEALT + "All away\nnext", {"moves": [*PASSES, "N call D"]}),
    (DEALT + "All away\nhearts going alone", {"moves": [*PASSES, "N call H alone"]}),
    (DEALT + "all away\nno trump", {"moves": [*PASSES, "N call NT"]}),
    (DEALT + "All away\nSue calls hearts", {"moves": [*PASSES, "N pass", "E call H"]}),
    (DEALT + "Liz turned it down\nSue calls clubs alone", {"moves": [*PASSES, "N pass", "E call C alone"]}),
    (DEALT + "Sue calls clubs in the second round", {"moves": [*PASSES, "N pass", "E call C"]}),
    (DEALT + "pick it up\ndiscards QD", {"moves": ["N order", "W discard QD"]}),
    (DEALT + "away, assists", {"moves": ["N pass", "E order"]}),
    (DEALT + "@N orders it up", {"moves": ["N order"]}),
    (DEALT + "alone", {"moves": ["N order alone"]}),
    (DEALT + "Raj ordered it up out of turn", {"moves": ["S order"]}),
    (DEALT + "Raj calls clubs as the first bid", {"moves": ["S call C"]}),
    (DEALT + "Sue calls clubs", {"summary": {"maker": "E", "trump": "C"}}),
    (DEALT + "Sue called clubs", {"summary": {"maker": "E", "trump": "C"}}),
    (DEALT + "Sue picked it up", {"summary": HEARTS}),
    (DEALT + "Sue ordered it up", {"summary": HEARTS}),
    (DEALT + "Sue went alone in clubs", {"summary": {"maker": "E", "trump": "C", "alone": True}}),
    (DEALT + "Sue made hearts with partner, march", {"summary": HEARTS | {"alone": False, "tricks": 5}}),
    (MADE + "Tom defended alone\nLiz sat out", {"summary": HEARTS | {"alone": True, "lone_defender": "N"}}),
    (DEALT + "Sue made trump\nMakers took 2", {"summary": {"maker": "E", "tricks": 2}}),
    (DEALT + "Someone made clubs", {"summary": {"trump": "C"}}),
    (MADE + "Sue was euchred, took 2", {"summary": HEARTS | {"tricks": 2}}),
    (MADE + "Euchred\nPoints: 2-0", {"notes": [{"text": "Euchred"}]}),
    (MADE + "Winners: Raj, Liz, Raj", {"summary": HEARTS | {"trick_winners": ["S", "W", "S"]}}),
    (MADE + PILES + "Tom won trick 1, Liz won the rest", {"summary": HEARTS | {"trick_winners": list("NWWWW")}}),
    (DEALT + "Redeal", {"summary": {"outcome": "redeal"}}),
    (DEALT + "Misdeal", {"summary": {"outcome": "misdeal"}}),
    (DEALT + "Sue redeal", {"moves": ["E redeal"]}),
    (DEALT + "Liz misdeal", {"moves": ["W misdeal"]}),
    (DEALT + "Sue swaps 9C 9D 9S", {"moves": ["E swap 9C 9D 9S"]}),
    (DEALT + "order\nSummary: Sue made hearts, took 3", {"moves": ["N order"], "summary": HEARTS | {"tricks": 3}}),
    (
        DEALT + "order alone\nRaj gives AH\nTom discarded 9C\nSue defends alone",
        {"moves": ["N order alone", "S give AH", "N discard 9C", "E defend alone"]},
    ),
    (MADE + "Tom leads AS, Sue 9S\nRaj threw off 10S, Liz plays 7S", {"moves": TRICK}),
    (MADE + "AS, trumped with 7H", {"moves": ["N play AS", "E play 7H"]}),
    (MADE + "AS 8C\nSue took back 8C\n9S", {"moves": ["N play AS", "E play 8C", "E retract 8C", "E play 9S"]}),
    (MADE + FIRST + "Sue claims 2", {"moves": [*TRICK, "E claim 2"]}),
    (MADE + FIRST + "Sue claims the rest", {"moves": [*TRICK, "E claim 4"]}),
    (MADE + FIRST + "Sue concedes", {"moves": [*TRICK, "E concede"]}),
    (MADE + "1. AS 9S 10S 7S", {"moves": TRICK}),
    (MADE + "Tom led AS on trick 1\nSue played 9S on trick 1", {"moves": TRICK[:2]}),
    (MADE + "Trick 1: Liz 7S, Tom led AS, Sue 9S, Raj 10S", {"moves": TRICK}),
    (MADE + "Trick 1: Raj led 8C out of turn", {"moves": ["S play 8C"]}),
    (MADE + "Piles:\nTom: AS\nSue: 9S\nRaj: 10S\nLiz: 7S\nPlay stopped", {"moves": TRICK}),
    (MADE + "Cards dealt:\nTom: AS KS", {"deal": {"N": ["AS", "KS"]}}),
    (MADE + FIRST + "Still in hand:\nTom: KS", {"inspection": {"held": {"N": ["KS"]}}}),
    (MADE + FIRST + "Next hand was dealt", {"moves": TRICK}),
    (
        MADE + FIRST + "Alternative from move 2: Sue plays QS\nAlternative note on move 1: better",
        {"lines": [{"move": 2, "moves": ["E play QS"], "notes": [{"move": 1, "text": "better"}]}]},
    ),
]
_KEYED = ("Points:", "Summary:", "Alternative", "Hand 1")
TYPINGS = {
    "as shown": lambda line: line,
    "lower case": str.lower,
    "capitals": str.upper,
    "wide": lambda line: "  " + line.replace(" ", "  \t"),
    "full stops": lambda line: line.replace(", ", ". ") + "." * (not line.endswith(":")),
    "semicolons": lambda line: line.replace(", ", ";"),
    "no commas": lambda line: line.replace(",", ""),
    "no colons": lambda line: line.replace(":", ""),
    "dashes": lambda line: re.sub(r"^(Tom|Sue|Raj|Liz) (?!&)", r"\1 - ", line.replace(": ", " – ")),
    "a comma after the name": lambda line: re.sub(r"^(Tom|Sue|Raj|Liz) (?!&)", r"\1, ", line),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_every_form_of_the_manual_reads_the_same_however_it_is_typed(typing):
    for lines, wanted in FORMS:
        retyped = [line if line.startswith(_KEYED) else TYPINGS[typing](line) for line in lines.split("\n")]
        hand = hand_of("\n".join(retyped))
        assert {key: hand.get(key) for key in wanted} == wanted, retyped


@pytest.mark.parametrize(("verb", "example"), re.findall(r"-> (\w+) +// (.*)", GRAMMAR))
def test_the_example_that_a_refusal_offers_is_of_its_form(verb, example):
    clauses = read_clauses(example, SeatNames({"N": "Ben", "E": "Mere", "S": None, "W": None}), 1)
    assert verb in [clause.verb for clause in clauses] or (verb == "trick" and clauses[0].tricks)


#: True lines that prove a fault, with the line that the proof rests on last.
PROOFS = [
    TOLD + "Raj still has 8S",
    TOLD + "Raj has two spades left",
    TOLD + "Raj played 8S on trick 4",
    "Raj was dealt 8S\nTrick 1: Tom led KS, Raj trumped with 8H",
    FIRST + "Liz has six cards",
    FIRST + "Liz didn't discard",
    FIRST + "Trick 2: Raj led 8C out of turn",
    PILES + "Sue went alone",
    "Tom pile AS KS 7H 8C 10D\nRaj pile 8H 10S QD KD AC",
    "Sue & Liz pegged 2\nSue took 4",
    PILES + "Winners: Tom, Sue",
    "Trick 1: Sue led 9S\nHand 2: Tom deals\nSue made clubs\nHand 3: Liz deals",
    "Sue took 4\nSue & Liz pegged 2",
    "Sue took 4\nPoints: 0-2",
    "Start score: 7-8\nSue took 4\nScore now 7-10",
    "Start score: 7-8\nSue took 4\nScore: 7-10",
]
AFTER = [
    *["if Tom is right", "if so", "I think", "I believe", "maybe", "perhaps", "probably", "or so", "or 9S", "or not"],
    *["unless Tom is wrong", "according to Tom", "says Tom", "Tom says", "Tom claims", "Tom reckons", "apparently"],
    *["not sure", "unconfirmed", "unknown", "not", "no", "never", "but Raj denies it", "Raj denies this", "wrong"],
    *["is wrong", "is not true", "in the last hand", "last hand", "last game", "assuming Tom led", "had Tom led"],
    *["was it", "did he", "right", "to be checked", "tbc", "50%", "ish", "supposedly", "hopefully", "if", "?", "(?)"],
]
BEFORE = [
    *["If", "Maybe", "Perhaps", "I think", "Tom says", "Tom claims", "Tom thinks", "Tom denies", "Suppose", "Unless"],
    *["Not", "No", "Never", "It is not true that", "Nobody saw that", "Had", "Did", "Was", "Whether", "Only if", "~"],
    *["According to Tom", "Allegedly", "Assuming"],
]
INSIDE = [
    *["never", "not", "didn't", "did not", "no longer", "may have", "might have", "must have", "could have", "has not"],
    *["probably", "possibly", "allegedly", "should have", "would have", "says he", "denies he", "claims he", "nearly"],
]


def hedged(random, line):
    words, way = line.split(" "), random.randrange(4)
    if way == 0:
        return (
            random.choice([", {}", " {}", " ({})", " - {}", ". {}", "; {}"])
            .format(random.choice(AFTER))
            .join([line, ""])
        )
    if way == 1:
        return f"{random.choice(BEFORE)}{random.choice([' ', ', ', ': '])}{line}"
    if way == 2:
        at = random.choice([at for at, word in enumerate(words, 1) if word in ("Raj", "Liz", "Sue")] or [1])
        return " ".join([*words[:at], random.choice(INSIDE), *words[at:]])
    return line + random.choice(["?", " ?", " (?)", "???", "/9C" if line[-1] in "CS" else " ?"])


@pytest.mark.parametrize("proof", PROOFS, ids=range(len(PROOFS)))
def test_a_doubt_a_condition_or_a_denial_never_proves_anything(proof):
    random, (*above, line) = Random(proof), proof.split("\n")
    assert {error.code for error in errors_in(PLAYERS + MADE + proof)} - {"malformed"}
    for _ in range(120):
        text = PLAYERS + MADE + "\n".join([*above, hedged(random, line)])
        entry = entry_of(text)
        refused_at = [finding.line for finding in entry.findings if finding.severity == "error"]
        assert (entry.game, refused_at) == (None, [5 + len(above)]), text


def test_the_same_words_after_note_are_kept_and_never_weighed():
    text = PLAYERS + MADE + TOLD + "Note: Raj still has 8S, if Tom is right"
    assert errors_in(text) == []
    assert entry_of(text).game.hands[0].notes[0].text == "Raj still has 8S, if Tom is right"


@pytest.mark.parametrize("name", ["Peg", "Still", "Kitty", "Win", "Left", "Her", "Stop", "Dispute", "Mrs. Hold"])
def test_a_name_that_a_release_wrote_plainly_is_still_that_player(name):
    log = (
        f"Rules: uka\nPlayers: Tom, {name}, Raj, Liz\n\nHand 1: Liz deals, turn-up 9H\n{name} holds 9S QS\n"
        f"Kitty: 9C 9D\nTom away, {name} pick it up\n{name} leads 9S\nWinners: {name}, {name}\n"
    )
    [game] = ukarec.loads(log)
    assert (
        game.to_dict()["hands"]
        == ukarec.loads(
            log.replace(f" {name},", " Sue,", 1).replace(f"{name} ", "Sue ").replace(f"{name}, {name}", "Sue, Sue")
        )[0].to_dict()["hands"]
    )
