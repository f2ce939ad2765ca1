import json

import pytest

import ukarec
from tests.support.sheet_reading import checked, only, slips
from ukarec.formats.egn.export import egn_pieces
from ukarec.model.errors import UkarecError
from ukarec.model.record import Game
from ukarec.model.rules import Rules

PLAYERS = {"N": "Ann", "E": "Cy", "S": "Bob", "W": "Di"}
AS_EGN = Rules.of("euchre", discard_turn_up=True)
TRICK = ["E play AH", "S play 9H", "W play TH", "N play KH"]


def exported(*games):
    warnings = []
    return "".join(egn_pieces(games, warnings.append)), "\n".join(warnings)


def game_of(moves, rules=AS_EGN, **hand):
    return Game(rules=rules, players=PLAYERS, hands=[{"dealer": "N", "turn_up": "TS", "moves": moves, **hand}])


def bids_and_cards(game):
    """Without what EGN leaves open: the swapped cards, the order of exchanges, and whether a forced loner said so."""
    hands = [
        [move[:6] if "swap" in move else move.removesuffix(" alone") for move in hand.moves] for hand in game.hands
    ]
    alone = [hand.alone for hand in ukarec.replay(game).hands]
    return alone, [(sorted(moves), [move for move in moves if "play" in move]) for moves in hands]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"deck": 32, "joker": True, "all_pass": "stick", "no_trump": True, "deals": 8},
        {"partners_best": True, "defend_alone": "vs_loner", "loner_lead": "left_of_loner", "target": 15},
        {"farmer": "mixed", "partner_order_alone": True, "score_alone": [-4, -4, -4, 1, 1, 5]},
    ],
)
def test_simulated_games_come_back_with_their_play(changes):
    games = list(ukarec.simulate(AS_EGN.changed(**changes), 6, players="random"))
    text, warnings = exported(*games)
    results = checked(text)
    assert (slips(*results), "the rule" in warnings) == ([], False)
    for game, result in zip(games, results, strict=True):
        back = result.entry.game
        assert (back.rules, back.players, result.replay.score) == (game.rules, game.players, ukarec.replay(game).score)
        assert bids_and_cards(back) == bids_and_cards(game)


def test_comments_and_lines_come_back_with_no_warning():
    lines = [
        {"move": 2, "moves": ["S pass", "W order alone", "N discard 9C", "S play 9H"], "notes": [{"move": 2}]},
        {"move": 3, "moves": ["N discard 9C"]},
        {"move": 6, "moves": ["W play QH", "N play KH", "E play JH"], "notes": [{"move": 3, "grade": "!"}]},
    ]
    notes = [{"move": 1, "text": "Shy"}, {"move": 5, "text": 'a\n"b"', "grade": "??"}]
    game = game_of(["E pass", "S order", "N discard 9D", *TRICK], notes=notes, lines=lines)
    text, warnings = exported(game)
    assert (only(text).entry.game, warnings) == (game, "")


def test_the_safe_form():
    game = game_of(["E order", *TRICK]).model_copy(update={"date": "2026-03-04", "final_score": {"NS": 0, "EW": 1}})
    data = json.loads(exported(game)[0])
    assert (data["version"], data["metadata"]["date"]) == ("1.4", "2026-03-04T00:00")
    assert (data["metadata"]["initialScore"], data["metadata"]["finalScore"]) == ([0, 0], [0, 1])
    assert data["deals"][0]["phases"] == [
        {"phaseNumber": 0, "type": "EUCHRE_BIDDING", "calls": ["Order"], "isAlone": False},
        {"phaseNumber": 1, "type": "TRICK_PLAY", "tricks": [["Ah", "9h", "Th", "Kh"]]},
    ]


def test_losses_are_named():
    game = game_of(["E order", *TRICK], "uka", kitty=["7C"], ruling={"points": {"NS": 2}})
    _, warnings = exported(game.model_copy(update={"venue": "Hall", "notes": "x" * 2000}))
    for words in ("march of 3", "all_pass=pick_up", "the kitty", "penalties", "the venue", "1024 characters"):
        assert words in warnings


def test_a_lead_out_of_turn_is_never_given_to_another_player():
    text, warnings = exported(game_of(["E order", *TRICK, "S play 9C", "W play TC"]))
    hand = only(text).entry.game.hands[0]
    assert (hand.moves, hand.notes[0].text) == (["E order", *TRICK], "Further moves: S play 9C, W play TC")
    assert "out of turn" in warnings


def test_a_forced_pick_up_keeps_its_maker_and_play():
    passes = [f"{seat} pass" for seat in "ESWNESW"]
    text, warnings = exported(game_of([*passes, "N order", "N discard 9C", *TRICK], "uka"))
    assert only(text).entry.game.hands[0].moves == [*passes[:3], "N order", "N discard 9C", *TRICK]
    assert "forced pick-up" in warnings


def test_a_summary_supplies_the_bidding():
    text, _ = exported(game_of(TRICK, summary={"maker": "S", "trump": "D"}))
    assert only(text).entry.game.hands[0].moves[4:] == ["E pass", "S call D", *TRICK]


def test_players_keep_their_ids_and_blanks_through_a_match():
    players = {"N": {"name": "Ann", "id": "7"}, "E": "Ann", "S": None, "W": None}
    game = Game(rules=AS_EGN, players=players)
    text, _ = exported(game, game)
    assert [result.entry.game.players for result in checked(text)] == [game.players] * 2
    assert all(len(set(entry["players"])) == 4 for entry in json.loads(text)["games"])


def test_a_game_of_three_cannot_be_written():
    with pytest.raises(UkarecError, match="four players"):
        exported(*ukarec.simulate("cutthroat"))


def test_real_games_survive_json_and_back(run, shared):
    paths = sorted((shared / "real" / "egn").glob("*.e[gm]n"))
    assert len(paths) == 11
    for path in paths:
        record = run("convert", path, "--to", "jsonl")
        back = run(
            "convert", "-", "--to", "jsonl", input=run("convert", "-", "--to", "egn", input=record.stdout).stdout
        )
        before, after = record.rows(), back.rows()
        for game in before + after:
            # The export adds the final score, and version 1.4 has no kitty.
            game["final_score"] = None
            for hand in game["hands"]:
                hand.pop("kitty", None)
        assert after == before != []


@pytest.mark.parametrize(("trump", "calls"), [("H", ["Pass", "Order"]), ("S", ["Pass"] * 5 + ["s"])])
def test_a_summary_gives_the_only_bids_that_lead_to_it(trump, calls):
    (game,) = ukarec.loads(f"Rules: euchre\nHand 1: West deals, turn-up 9H\nEast made {trump}, took 3\n")
    assert json.loads("".join(egn_pieces([game], [].append)))["deals"][0]["phases"][0]["calls"] == calls
