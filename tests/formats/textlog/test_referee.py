"""What a referee knows of a disputed hand, typed in a hurry. The hands are made up."""

import io
import re
from random import Random

import pytest

import ukarec
from ukarec.analysis.validation import check
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source

PLAYERS = "Rules: uka\nPlayers: Tom, Sue, Raj, Liz\n"
MADE = "Hand 1: Liz deals, turn-up 9H\nSue made hearts\n"
PILES = "Tom pile AS KS 7H 8C 10D\nSue pile 9S QS KH JH AD\nRaj pile 10S 8H QD KD AC\nLiz pile 7S 9H AH JD KC\n"
FIRST = "Trick 1: Tom AS, Sue 9S, Raj 10S, Liz 7S\n"
TOLD = "Trick 2: Tom led KS, Raj played 8H\n"

#: Each dispute, and the errors that it proves.
DISPUTES = [
    (MADE + PILES, ""),
    ("liz dealt 9h up\nsue picked it up\n" + PILES.lower(), ""),
    ("Dealer Liz. Turn up was the 9 of hearts. Sue ordered it up.\n" + PILES, ""),
    ("liz turned up 9h\nsue ordered\n" + PILES, ""),
    ("Liz dealt\nHearts trumps, called by Sue\n" + PILES, ""),
    ("Liz dealt\ntrumps are hearts\nPiles:\n" + PILES.replace(" pile", " -"), ""),
    ("Liz dealt, 9H up\nSue ordered it up, Liz picked it up and discarded 9C\n" + PILES, ""),
    ("Liz deals, turn-up 9C\nall passed, Sue called hearts\n" + PILES, ""),
    ("Liz deals, turn-up 9C\nLiz turned it down. Sue calls hearts\n" + PILES, ""),
    ("Liz deals, turn-up 9H\nRound 1: all away\nRound 2: Sue calls hearts", "turned_down_suit"),
    ("Liz deals, turn-up 9H\neveryone passed twice, Liz had to pick it up\n" + PILES, ""),
    ("Liz deals, turn-up 9H\nRaj orders out of turn", "out_of_turn"),
    (MADE + "Trick 4: Liz JD, Tom 8C, Sue JH, Raj KD\nTrick 5: Sue AD, Raj AC, Liz KC, Tom 10D", ""),
    (MADE + "t2 Tom KS, Sue QS, Raj 8H, Liz 9H\n" + FIRST, ""),
    (MADE + FIRST + "Trick 3: Liz leads AH, 7H, KH, QD", ""),
    (MADE + "third trick: Liz led the ace of hearts, Tom followed with 7H", ""),
    (MADE + TOLD + "Trick 4: Raj played 8S", "renege"),
    (MADE + "On trick 2 Tom led KS and Raj trumped with 8H. On trick 4 Raj played 8S", "renege"),
    (MADE + "Trick 2: Tom led KS\nRaj played 8H on trick 2 and 8S on trick 5", "renege"),
    (MADE + TOLD + "Raj still has 8S", "renege"),
    (MADE + "trick 2: tom led a spade, raj trumped with 8h and still has 8s in his hand", "renege"),
    (MADE + "Tom led AS, Raj threw off 8C\nRaj has 8S left", "renege"),
    (MADE + TOLD + "Raj still has QD KD AC\nNote: Sue reckons Raj reneged on trick 2", ""),
    (MADE + FIRST + "Play stopped after trick 1\nStill in hand:\nSue: QS KH JH AD\nLiz: 9H AH JD KC", ""),
    (MADE + "Trick 1:\nTom AS\nSue 9S\nRaj 10S\nLiz 7S\nTom won\nTrick 2:\nTom KS\nSue QS", ""),
    (MADE + "1. AS 9S 10S 7S\n2. KS QS 8H 9H (Liz won it)", ""),
    (MADE + "Trick 3: Liz led the left bower, Sue played the right bower, Tom 7H", ""),
    (MADE + PILES + "Liz holds 9D", "wrong_hand_size"),
    (MADE + PILES + "Liz has a card left over", "wrong_hand_size"),
    (MADE + FIRST + "dealer forgot to discard", "wrong_hand_size"),
    (MADE + FIRST + "Trick 2: Raj led out of turn with 8C", "out_of_turn"),
    (MADE + "Sue made 4 tricks\nSue's team pegged 2", "wrong_points"),
    (MADE + "Trick 4: Liz led JD, Tom 8C, Sue JH, Raj KD\nSue claims the rest\nSue still has AD", ""),
    (MADE + "Sue took 3\nPegged 2", "wrong_points"),
    (MADE + FIRST + "Liz has 6 cards", "wrong_hand_size"),
    (MADE + FIRST + "Raj dropped KD", ""),
    (MADE + "Sue went alone\n" + PILES, "sitting_out"),
    (MADE + "Sue going alone\nTrick 1: Tom AS, Sue 9S, Raj 10S, Liz played 7S", "sitting_out"),
    ("Score before the hand 7-8\n" + MADE + "Sue & Liz took 4 tricks and pegged 1, score now 7-9", ""),
    (MADE + "Sue took all five, pegged 2", "wrong_points"),
    (MADE + "Tom and Raj got 3 tricks\n2 points to Tom & Raj", ""),
    (MADE + PILES + "Score now 7-9\nnext hand was already dealt", ""),
    (MADE + PILES.replace("QS KH", "?? KH") + "Liz won trick 2", ""),
    (MADE + "Tom pile AS KS 7H 8C 10D\nRaj pile 8H 10S QD KD AC", "renege"),
    (MADE + PILES + "Liz had an extra card, 9D", "wrong_hand_size"),
    (MADE + PILES + "Tom won the first trick, Liz won tricks 2 and 3, Sue won the rest", ""),
    (MADE + FIRST + "Liz forgot to discard\nLiz has 5 cards left", "wrong_hand_size"),
    (MADE + FIRST + "Liz still has 9H AH JD KC 9D", "wrong_hand_size"),
    (MADE + TOLD + "Raj has 2 spades left", "renege"),
    (MADE + PILES + "Score went from 7-8 to 7-10", "wrong_points"),
]


def entry_of(text):
    [entry] = read_source(Source("typed.log", io.BytesIO(text.encode())), ReadOptions())
    return entry


def errors_in(text):
    return [finding for finding in check(entry_of(text)).findings if finding.severity == "error"]


def hand_of(typed):
    entry = entry_of(PLAYERS + typed)
    assert entry.game, entry.findings
    return entry.game.to_dict()["hands"][0]


@pytest.mark.parametrize(("typed", "proved"), DISPUTES, ids=range(len(DISPUTES)))
def test_a_dispute_is_read_and_proves_only_what_it_should(typed, proved):
    errors = errors_in(PLAYERS + typed)
    assert {error.code for error in errors} == set(proved.split()), [error.message for error in errors]
    game = entry_of(PLAYERS + typed).game
    assert ukarec.loads(ukarec.dumps([game], "log")) == [game]


def test_cards_after_the_play_are_in_hand_and_those_before_it_were_dealt():
    hand = hand_of(MADE + "Tom holds AS KS\n" + FIRST + "Liz holds AH JD\nSue holds 9S QS\nRaj showed KD")
    assert hand["deal"] == {"N": ["AS", "KS"], "E": ["9S", "QS"]}
    assert hand["inspection"] == {"held": {"W": ["AH", "JD"]}, "exposed": {"S": ["KD"]}}


@pytest.mark.parametrize(
    ("hurried", "plain"),
    [
        (MADE + "Trick 2: Tom led spades, Raj threw a club", MADE + "Trick 2: Tom led ?S, Raj ?C"),
        (MADE + FIRST + "Raj still has a club and the 8S", MADE + FIRST + "Raj still has ?C 8S"),
        (MADE + FIRST + "Raj has the 8S and two diamonds left", MADE + FIRST + "Raj still has 8S ?D ?D"),
        (MADE + FIRST + "Liz has 5 cards left", MADE + FIRST + "Liz has six cards"),
        (MADE + PILES + "Trick 2: Tom led KS, Raj trumped with 8H", MADE + PILES),
        (MADE + "Trick 2: Tom led KS, Raj discarded 8C", MADE + "Trick 2: Tom led KS, Raj 8C"),
        (MADE + "Tom led a king of spades\nSue&Liz pegged two", MADE + "KS\nPoints: EW 2"),
        (MADE + "Tom led 7C # or 8C", MADE + "7C"),
        ("Liz deals, turn-up 9H\nHearts, made by Sue", MADE),
        ("Liz deals\nAll away\nRaj goes alone, spades", "Liz deals\nAll away\nRaj calls spades alone"),
        (MADE + "Trick 1: Tom led AS\nTrick 1: Tom led AS, Sue 9S", MADE + "AS 9S"),
        (MADE + FIRST + "Liz followed with 7S", MADE + FIRST),
        (MADE + PILES + "Tom won trick 1 and Sue won tricks 2-5", MADE + PILES + "Winners: N, E, E, E, E"),
        (MADE + PILES + "Winners: Tom, ?, Liz", MADE + PILES + "Tom won trick 1, Liz won trick 3"),
    ],
    ids=lambda typed: typed.splitlines()[-1],
)
def test_hurried_words_give_the_same_record_as_plain_ones(hurried, plain):
    game = entry_of(PLAYERS + hurried).game
    assert game
    assert game == entry_of(PLAYERS + plain).game


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Raj played 8H on a spade lead", '"Ben played 8C on trick 3"'),
        ("Raj trumped Tom's KS with 8H", '"Ben trumped with 8H"'),
        ("Raj still has spades?", "leaves a doubt"),
        ("?", "leaves a doubt"),
        ("Hand 2?: Tom deals", "leaves a doubt"),
        ("Raj still has 8S Note: a guess", 'on a line that starts with "Note:"'),
        ("Raj still has 8S, spades", "Cannot use a suit"),
        (FIRST + "Raj: no trumps", "A suit by itself is a bid"),
        ("Raj still has a spade (8S)", "one card from two"),
        ("Raj played 8H and 8S", "one card to a trick"),
        ("Liz didn't discard 9C", "Cannot tell what the cards"),
        ("Raj still has 8S on trick 3", "has a trick's number"),
        (FIRST + "Raj discarded 8C", "Only the dealer discards"),
        (FIRST + "Trick 1: Tom KS", "already has its 4 cards"),
        ("Sue won the rest", "Say which tricks"),
        ("Sue pegged -2", "below zero"),
        (TOLD + "Raj still has 8S, if Tom is right", '"if" is not a player, a card or a word of the log'),
        (TOLD + "Raj still has 8S, I think", '"Ben still has 9C JH"'),
        (TOLD + "Raj still has 8S ?", "leaves a doubt"),
        (TOLD + "Raj played 8S", "Raj already has a card in trick 2"),
        ("Trick 2: Tom led KS, Sue QS, Sue 8H, Liz 9H", "Sue already has a card in trick 2"),
        ("Trick 2: Tom led KS, Sue 8H then corrected it", '"Trick 2: Ben led KS, Mere 8H"'),
        ("Raj still has", '"Ben still has 9C JH"'),
        ("Raaj still has 8S", 'Did you mean "Raj"?'),
        ("Sue was aloen", 'Did you mean "alone"?'),
        ("Raj had the 8X, and was rather cross", '"8X" is not a card'),
        ("Raj fumbled the 8S somehow", '"fumbled" is not'),
        (PILES + "Raj played 8H on trick 3", "not in its place in Raj's pile"),
        (PILES + "7D", "also has piles"),
    ],
)
def test_words_that_could_put_a_card_in_the_wrong_place_are_refused_at_their_line(line, words):
    entry = entry_of(PLAYERS + MADE + line)
    [error] = [finding for finding in entry.findings if finding.severity == "error"]
    assert (entry.game, words in error.message, error.line) == (None, True, 5 + line.count("\n"))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (FIRST + "Raj played 8S", "gives no trick's number, so is taken as trick 2"),
        ("Trick 1: Tom led AS, Raj 10S, Sue 9S, Liz 7S", "which is not clockwise"),
        ("Trick 3: Tom 7H, Sue KH, Raj QD, Liz AH", "Tom is named first in trick 3"),
    ],
)
def test_what_a_proof_could_rest_on_is_said_when_it_is_assumed(typed, words):
    assert any(words in one.message for one in entry_of(PLAYERS + MADE + typed).findings if one.code == "assumed")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PLAYERS + MADE + "??\n" + FIRST.replace(", Liz 7S", ""), "which is given elsewhere"),
        (PLAYERS.replace("Liz", "Liz (order not sure)") + MADE, "has a remark in it"),
        (PLAYERS.replace("Liz", "Liz?") + MADE, "has a remark in it"),
        (PLAYERS.replace("Raj", "Peg") + MADE + "Zed led AS", "Tom, Sue, Peg and Liz"),
    ],
)
def test_a_stray_mark_is_never_taken_for_a_card_or_a_name(text, words):
    [error] = errors_in(text)
    assert (error.code, words in error.message) == ("malformed", True)


def test_a_second_card_in_a_trick_is_kept_when_it_is_said_to_be_one():
    moves = hand_of(MADE + "Trick 1: Tom led AS, Sue 9S, Sue played QS out of turn")["moves"]
    assert moves == ["N play AS", "E play 9S", "E play QS"]


def test_bare_lists_are_taken_as_piles_with_a_warning_unless_a_heading_says_otherwise():
    lists = PILES.replace(" pile", ":")
    [warning] = entry_of(PLAYERS + MADE + lists).findings
    assert (warning.code, warning.severity, '"holds"' in warning.message) == ("assumed", "warning", True)
    assert hand_of(MADE + "Cards dealt:\n" + lists)["deal"]["N"] == ["AS", "KS", "7H", "8C", "TD"]


def test_an_only_bid_beside_a_summary_line_is_a_move():
    assert hand_of("Hand 1\nRaj pick it up\nSummary: Makers took 2") == {"moves": ["S order"], "summary": {"tricks": 2}}


@pytest.mark.parametrize("gift", ["gives JH", "gave the JH"])
def test_partners_best_shows_a_lone_hand(gift):
    typed = "Rules: euchre with partner's best\nPlayers: Tom, Sue, Raj, Liz\nTom deals, turn-up 9S\n"
    typed += f"Sue made hearts\nLiz {gift}\nSue discards 9C\n"
    for play in ("JH 9H 10H\nJD QH KH", "Sue pile JH JD\nRaj pile 9H QH\nTom pile 10H KH"):
        [hand] = ukarec.replay(entry_of(typed + play).game).hands
        assert (hand.alone, hand.findings) == (True, [])


def part_remembered(random, hand):
    """A legal hand as numbered tricks in any order, with some tricks and some cards forgotten."""
    names = dict(zip("NESW", ["Tom", "Sue", "Raj", "Liz"], strict=True))
    plays = [(names[move[0]], move[-2:]) for move in hand.record.moves if " play " in move]
    size, lines = len(plays) // 5, []
    played = random.randint(1, 5)
    for trick in random.sample(range(played), random.randint(1, played)):
        cards = plays[trick * size : (trick + 1) * size]
        told = [f"{name} {random.choice(['led', '']) * (not at)} {card}" for at, (name, card) in enumerate(cards)]
        told = told if random.random() < 0.5 else [one for one in told if random.random() < 0.7]
        lines += [f"Trick {trick + 1}: {', '.join(told)}"] * bool(told)
    left = [(name, card) for name, card in plays[played * size :] if random.random() < 0.5]
    lines += [f"{name} still has {card}" for name, card in left]
    call = f"{names[hand.maker]} calls {hand.trump}" + " alone" * hand.alone
    return PLAYERS + "\n".join(
        [f"Hand 1: {names[hand.record.dealer]} deals, turn-up {hand.record.turn_up}", call, *lines]
    )


def test_a_part_remembered_legal_hand_never_gets_an_error():
    random = Random(1)
    hands = [
        hand for game in ukarec.simulate("uka", 25, seed=1, players="random") for hand in ukarec.replay(game).hands
    ]
    logs = [part_remembered(random, hand) for hand in hands if hand.maker]
    assert len(logs) > 100
    assert [(log, errors[0].message) for log in logs if (errors := errors_in(log))] == []


def test_no_word_or_number_is_ignored():
    """Changing any card or number, or adding a word anywhere, changes the record or what is said of it."""

    def reading(text):
        entry = entry_of(PLAYERS + text)
        return entry.game, [finding.message for finding in entry.findings]

    random, ignored = Random(1), []
    for typed, _ in DISPUTES:
        changes = [(*at.span(), str(int(at[0]) % 5 + 1)) for at in re.finditer(r"\b[0-9]+\b", typed)]
        changes += [(*at.span(), "7D") for at in re.finditer(r"\b(?:10|[789JQKA])[CDHS]\b", typed)]
        gaps = [at.start() for at in re.finditer(r"\s|$", typed)]
        changes += [(at, at, f" {random.choice(['zebra', '4', '7D'])}") for at in gaps]
        # To say the same thing twice is no change.
        changes = [
            (start, end, words)
            for start, end, words in changes
            if words.strip() not in (*typed[:start].split()[-1:], *typed[end:].split()[:1])
        ]
        for start, end, words in random.sample(changes, min(len(changes), 12)):
            if reading(changed := typed[:start] + words + typed[end:]) == reading(typed):
                ignored.append(changed)
    assert not ignored, "\n---\n".join(ignored)
