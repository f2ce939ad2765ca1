"""Reading EGN and EMN."""

import json

import pytest

from tests.support.sheet_reading import checked, only, slips

CALLS = ["Pass", "Order"]
TRICKS = [["Ah", "9h", "Th", "Kh"], ["Qh", "9s", "Jc", "Jh"]]


def egn(calls=CALLS, tricks=TRICKS, ruleset=None, bidding=None, play=None, start=None, **deal):
    phases = [
        {"phaseNumber": 0, "type": "EUCHRE_BIDDING", "calls": calls, **(bidding or {})},
        {"phaseNumber": 1, "type": "TRICK_PLAY", "tricks": tricks, **(play or {})},
    ]
    return {
        "fileType": "Euchre Game Notation",
        "version": "1.4",
        "metadata": {"players": ["Ann", "Cy", "Bob", "Di"], "initialScore": [0, 0], "ruleset": ruleset or {}},
        "deals": [
            {"dealNumber": 0, "initialState": {"dealer": 0, "upCard": "Ts", **(start or {})}, "phases": phases, **deal}
        ],
    }


def hand_of(data):
    result = only(json.dumps(data))
    assert slips(result) == []
    return result.entry.game.hands[0]


def test_the_rules_give_each_card_its_seat():
    assert [move[0] for move in hand_of(egn()).moves] == list("ES" + "ESWN" * 2)


@pytest.mark.parametrize(("lead", "seats"), [("LEFT_OF_DEALER", "ESW"), ("LEFT_OF_LONER", "WES")])
def test_a_loner_s_partner_has_no_card(lead, seats):
    data = egn(tricks=[["Ah", "9h", "Th"]], ruleset={"loner_lead": lead}, bidding={"isAlone": True})
    assert [move[0] for move in hand_of(data).moves[2:]] == list(seats)


def test_the_schema_s_other_spellings_of_cards():
    data = egn(tricks=[["R", "L", "Nt", "Xx"]], start={"playerCards": [["An", "Kg", "Jx"]]})
    hand = hand_of(data)
    assert ([move[-2:] for move in hand.moves[2:]], hand.deal["N"]) == (["JS", "JC", "9S", "??"], ["AC", "K?", "J?"])


def test_comments_and_lines_are_tied_to_moves():
    line = {"branchIndex": 3, "phases": [{"type": "TRICK_PLAY", "tricks": [["Kh"]], "playAnnotations": {"0": ["Or"]}}]}
    bidding = {"discard": "9d", "callAnnotations": {"4": ["Late"]}}
    hand = hand_of(egn(bidding=bidding, play={"playAnnotations": {"5": ["[?!] Bold"]}}, alternativeLines=[line]))
    assert [(note.move, note.grade, note.text) for note in hand.notes] == [(2, None, "Late"), (9, "?!", "Bold")]
    assert hand.lines[0].model_dump(exclude_defaults=True) == {
        "move": 5,
        "moves": ["S play KH"],
        "notes": [{"move": 1, "text": "Or"}],
    }


def test_old_spellings():
    text = json.dumps(egn(bidding={"callAnnotations": {"0": ["Hm"]}}))
    old = text.replace('"1.4"', '"1.0.0", "videoUrl": ""').replace("upCard", "up_card")
    assert only(old.replace("callAnnotations", "calls_annotations")).entry.game == only(text).entry.game


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (egn(ruleset={"fast_break": True}), "fast_break"),
        (egn(ruleset={"min_rank": 6}), "min_rank 6"),
        (egn(calls=["Maybe"]), "not an EGN call"),
        (egn(tricks=[["Zz"]]), "not an EGN card"),
        (egn() | {"deals": ["AAAA"]}, "egn-convert"),
        (egn() | {"version": "2.0"}, "newer ukarec"),
        (egn(tricks=[TRICKS[0][:3], TRICKS[1]]), "lists 3 cards"),
    ],
)
def test_what_cannot_be_read_is_named(data, words):
    result = only(json.dumps(data))
    assert not result.valid
    assert words in result.findings[0].message


@pytest.mark.parametrize("ids", ["abcz", ["a", "b", "c", ""]])
def test_a_match_of_a_good_a_broken_and_a_good_game(ids):
    games = [{"gameIndex": 0, "players": list(seats), "gameData": egn()} for seats in ("abcd", ids, "dcba")]
    metadata = {"players": [{"id": key, "name": key.upper()} for key in "abcd"]}
    match = {"fileType": "Euchre Match Notation", "version": "1.0", "metadata": metadata, "games": games}
    results = checked(json.dumps(match))
    assert [result.entry.game and result.entry.game.players["N"] for result in results] == ["A", None, "D"]


@pytest.mark.parametrize(
    ("name", "hands", "scores"),
    [
        ("final-annotated.egn", 13, [(8, 10)]),
        ("comeback.egn", 9, [(11, 9)]),
        ("casual-with-lines.egn", 12, [(10, 9)]),
        ("excerpt.egn", 2, [(10, 9)]),
        ("all-hands-known.egn", 1, [(0, 1)]),
        ("league-1-old-version.egn", 11, [(10, 3)]),
        ("league-2-old-version.egn", 12, [(8, 10)]),
        ("league-match.emn", 23, [(10, 3), (8, 10)]),
        ("stops-early.egn", 1, [(0, 0)]),
    ],
)
def test_real_games(shared, name, hands, scores):
    results = checked((shared / "real" / "egn" / name).read_bytes())
    assert [tuple(result.replay.score.values()) for result in results] == scores
    assert (sum(len(result.replay.hands) for result in results), slips(*results)) == (hands, [])


def test_real_faults(shared):
    folder = shared / "real" / "egn"
    first, *others = only((folder / "reneges.egn").read_bytes()).findings
    assert (first.code, first.hand, first.trick, first.seat) == ("card_not_held", 1, 3, "W")
    assert ({(finding.code, finding.hand) for finding in others}, others[0].trick) == ({("renege", 2)}, 1)
    (late,) = only((folder / "wrong-start-score.egn").read_bytes()).findings
    assert (late.code, late.hand) == ("hand_after_game_end", 10)


def match(games, **metadata):
    ids = list("abcd")
    return {
        "fileType": "Euchre Match Notation",
        "version": "1.0",
        "metadata": {"players": [{"name": key, "id": key} for key in ids], **metadata},
        "games": [game and {"players": ids, "gameData": game} for game in games],
    }


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (match([{}] * 2001), "limit of 2,000 entries"),
        (match([egn()], description="x" * 30_000), "limit of 20,000 characters"),
        (egn() | {str(key): 0 for key in range(101)}, "limit of 100 keys"),
    ],
)
def test_what_is_past_a_limit_is_refused_once(data, words):
    [finding] = only(json.dumps(data)).findings
    assert words in finding.message


def test_a_match_may_score_any_number_of_players():
    data = match([egn()], result={"scores": {f"p-{number}": 1 for number in range(200)}})
    assert slips(only(json.dumps(data))) == []
