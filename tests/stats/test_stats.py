"""Statistics against small cases worked out on paper."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.support.club import game, told
from ukarec import stats
from ukarec.analysis.facts.held import strength
from ukarec.app.club.league import parse_league
from ukarec.archive.selection import Selection, opened
from ukarec.model.cards import mask_of
from ukarec.stats import VIEWS
from ukarec.stats.figures import mean, rate

DOCS = Path(__file__).parents[2] / "docs" / "reference"


def bid(dealer, moves, tricks, turn_up="JH"):
    return {"dealer": dealer, "turn_up": turn_up, "moves": moves.split(","), "summary": {"tricks": tricks}}


# NS score 3, 0, 0, 4 and 3; EW score 0, 2, 1, 0 and 0.
WORKED = game(
    hands=[
        bid("W", "N order", 5),
        bid("N", "E pass,S pass,W pass,N pass,E pass,S pass,W pass,N order", 2, "7H"),
        bid("E", "S pass,W pass,N pass,E pass,S pass,W call C", 3),
        bid("S", "W pass,N order alone", 5),
        bid("W", "N pass,E pass,S order", 5),
    ]
)


@pytest.fixture
def table(run, save):
    def rows(by, *games, options=()):
        found = run("stats", save("games.jsonl", *games), "--by", by, "--format", "json", *options).rows()
        return {row.get("player") or next(iter(row.values())): row for row in found}

    return rows


def has(row, **expected):
    assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-4)


def test_a_players_row(table):
    rows = table("player", WORKED)
    has(rows["Aroha"], games=1, wins=1, hands=5, points_for=10, points_against=3, points_per_hand=2)
    has(rows["Aroha"], calls=3, forced_calls=1, euchred=1, marches=1, loners=1, lone_marches=1)
    has(rows["Aroha"], call_rate=2 / 5, call_rate_n=5, success_rate=1, success_rate_n=2, forced_success_rate=0)
    has(rows["Aroha"], march_rate=1 / 2, loner_rate=1 / 3, euchre_rate=1 / 3, defence_rate=0, elo=1516, streak=1)
    has(rows["Ben"], calls=0, euchred=0, marches=0, loners=0, success_rate=None, call_rate_n=4, defence_rate=1 / 4)
    has(table("partnership", WORKED)["Aroha"], partner="Hēmi", games=1, hands=5, points_for=10, calls=4, marches=2)


def test_the_game_itself(table):
    has(table("seat", WORKED)["left of dealer"], hands=1, points_per_hand=3, points_per_hand_low=None)
    has(table("seat", WORKED)["dealer's partner"], hands=2, points_per_hand=2.5, loner_rate=0.5)
    assert {name: row["hands"] for name, row in table("round", WORKED).items()} == {
        "first": 3,
        "second": 1,
        "forced": 1,
    }
    has(table("turn-up", WORKED)["7"], hands=1, euchre_rate=1, net_points_per_hand=-2)
    has(table("alone", WORKED)["not alone"], hands=4, net_points_per_hand=5 / 4)
    has(table("outcome", WORKED)["march"], hands=2, share=0.4)
    has(
        table("dealer", WORKED)["uka"],
        net_points_per_hand=(-3 - 2 + 1 + 4 - 3) / 5,
        score_rate=0.4,
        dealer_call_rate=0.2,
    )


@pytest.mark.parametrize(
    ("rules", "makers", "seats"),
    [
        ("uka", "ESWN", ["left of dealer", "dealer's partner", "right of dealer", "dealer"]),
        ("cutthroat", "ESN", ["left of dealer", "right of dealer", "dealer"]),
        ("two-handed", "SN", ["left of dealer", "dealer"]),
    ],
)
def test_only_a_dealer_in_a_partnership_has_a_partner(table, rules, makers, seats):
    names = ["Aroha", "Ben", "Hēmi", "Mere"][: len(makers)]
    for maker, seat in zip(makers, seats, strict=True):
        assert list(table("seat", game(names, rules=rules, hands=[told(maker, 3, "N")]))) == [seat]


def test_cards_are_counted_after_the_exchange_and_luck_before_it(table):
    hand = bid("N", "E pass,S pass,W pass,N order,N discard 7C", 3) | {"deal": {"N": ["JD", "9H", "AS", "7C", "8C"]}}
    assert list(table("trumps", game(hands=[hand]))) == [3]
    has(table("luck", game(hands=[hand]))["Aroha"], strength=3 + 2 + 1, tricks_lost=None)
    assert strength(mask_of(["JS", "JC", "AS", "KS", "AH"])) == 3 + 3 + 2 + 2 + 1


def test_the_interval_of_what_was_given_away_stops_at_zero(table, season):
    rows = table("luck", season[0] | {"hands": season[0]["hands"][:4], "final_score": None}).values()
    lows = [row[f"{name}_low"] for row in rows for name in ("tricks_lost", "points_lost") if row[name]]
    assert min(lows) == 0


def test_tricks_given_away_are_those_of_hindsight(table, season):
    import ukarec
    from ukarec.analysis.hindsight import mistakes

    record = season[0] | {"hands": season[0]["hands"][:4], "final_score": None}
    replay = ukarec.replay(ukarec.loads(json.dumps(record))[0])
    lost = sum(slip.tricks for hand in replay.hands for slip in mistakes(hand))
    assert lost > 0
    assert sum(row["tricks_lost"] * row["tricks_lost_n"] for row in table("luck", record).values()) == pytest.approx(
        lost, abs=0.01
    )


def test_what_is_not_recorded_is_null(table):
    has(table("player", game(score=(10, 4)))["Ben"], points_for=4, hands=None, calls=None, euchred=None, loners=None)
    has(
        table("player", game(hands=[{"points": {"NS": 1}}]))["Ben"],
        hands=1,
        calls=None,
        wins=0,
        win_rate=None,
        elo=None,
    )
    forfeit = game(result={"reason": "forfeit", "winner": "EW"})
    has(table("player", forfeit)["Ben"], wins=1, points_for=None)
    has(table("player", game(hands=[told("E", 3)]))["Ben"], calls=1, forced_calls=None, call_rate=None)


def test_rulings_decide_and_wrong_points_do_not(table):
    hands = [
        told("N", 5) | {"ruling": {"points": {"EW": 2}}},
        told("N", 3) | {"points": {"NS": 3}},
        {"summary": {"outcome": "misdeal"}},
    ]
    has(table("player", game(hands=hands))["Aroha"], hands=2, points_for=1, points_against=2, euchred=1, marches=0)


def test_two_and_three_players(table):
    three = game("Ana,Bo,Cy", rules="cutthroat", start_score={"N": 0, "E": 8, "S": 3}, hands=[told("N", 1)])
    rows = table("player", three)
    has(rows["Bo"], wins=1, points_for=10, points_against=5, defence_rate=1, elo=1516)
    has(rows["Ana"], losses=1, euchred=1, elo=1492)
    has(table("player", game("Ana,Bo", rules="two-handed", hands=[told("S", 5)]))["Bo"], marches=1, loners=0)
    assert table("partnership", three) == {}


def test_elo_and_streaks_follow_the_dates(table, add, save, club):
    games = [game(score=score, date=f"2026-03-0{day}") for day, score in ((3, (2, 10)), (1, (10, 0)), (2, (10, 1)))]
    second = 1516 + 32 * (1 - 1 / (1 + 10 ** (-32 / 400)))
    third = second - 32 / (1 + 10 ** ((3000 - 2 * second) / 400))
    has(
        table("player", *games)["Aroha"],
        elo=round(third, 1),
        streak=-1,
        best_streak=2,
        opponents_elo=round((1500 + 1484 + 3000 - second) / 3, 1),
    )
    add(save("a.jsonl", *games))
    with opened(str(club)) as archive:
        history, thinned = (stats.rating_history(Selection(archive), most)["Aroha"] for most in (500, 1))
        met = stats.table(Selection(archive), "head-to-head", parse_league()).rows
    assert [point.rating for point in history] == pytest.approx([1516, second, third])
    assert thinned == [history[0], history[-1]]
    has({(row["player"], row["opponent"]): row for row in met}["Ben", "Aroha"], wins=1, losses=2, points_for=11)


def test_rounding_in_fractional_match_points_parts_no_tie(table):
    """X met opponents with 0.1 and 0.2 match points, and Y one with 0.3."""
    games = [game(f"{won},{lost},{won}2,{lost}2", (10, 0)) for won, lost in ("PX", "QX", "QF", "RY", "RG", "RH")]
    rows = table("pair-standings", *games, options=("--match-points", "0.1,0,0", "--tie-breaks", "opponents"))
    assert rows["X"]["rank"] == rows["Y"]["rank"] == 4


def test_standings(table):
    games = [
        game("A,B,a2,b2", (10, 9)),
        game("B,C,b2,c2", (10, 0)),
        game("A,D,a2,d2", (0, 10)),
        game("D,C,d2,c2", (10, 8)),
    ]

    def order(*options):
        return [
            (name[0].upper(), row["rank"]) for name, row in table("pair-standings", *games, options=options).items()
        ]

    assert order() == [("D", 1), ("B", 2), ("A", 3), ("C", 4)]
    assert order("--tie-breaks", "head_to_head") == [("D", 1), ("A", 2), ("B", 3), ("C", 4)]
    assert order("--tie-breaks", "opponents")[1] == ("A", 2)
    assert order("--tie-breaks", "none") == [("D", 1), ("A", 2), ("B", 2), ("C", 4)]
    has(table("standings", *games, options=("--match-points", "3,1,0.5"))["a2"], match_points=3.5)
    has(table("standings", *games, options=("--match-points", "score"))["B"], match_points=19, rank=3)
    drawn = game(score=(6, 6), result={"reason": "time", "winner": None})
    has(table("standings", drawn)["Ben"], draws=1, match_points=1)


def test_ids_tell_equal_names_apart_and_case_does_not(table):
    sams = [{"name": "Sam", "id": "1"}, {"name": "Sam", "id": "2"}]
    rows = table("player", game([*sams, "Hēmi", None], (10, 0)), game([sams[0], "Bo", " HĒMI ", "Cy"], (10, 1)))
    assert {name: row["games"] for name, row in rows.items()} == {
        "Bo": 1,
        "Cy": 1,
        "Hēmi": 2,
        "Sam (1)": 2,
        "Sam (2)": 1,
    }


def test_pooling_and_gaps_are_said(run, save):
    said = run("stats", save("a.jsonl", WORKED, game(score=(10, 2), rules="euchre"), game(hands=[told("N", 3)]))).stderr
    assert "2 different score tables" in said and "Unfinished" in said and "no hands recorded" in said
    assert "score tables" not in run("stats", save("b.jsonl", WORKED)).stderr


def test_intervals_match_published_values():
    assert rate(8, 10)[2:] == pytest.approx((0.4902, 0.9433), abs=1e-4)
    # 1 to 10: the standard error is 0.95743, and t is 2.2622.
    assert mean(55, 385, 10)[2:] == pytest.approx((3.3341, 7.6659), abs=2e-3)


def test_files_and_an_archive_agree(run, add, save, season, club):
    files = save("a.jsonl", WORKED, *season[:2]), save("b.jsonl", season[0], game(score=(10, 3), rules="euchre"))
    add(files[0])
    add(files[1])
    for by in set(VIEWS) - {"skill"}:  # Its reviews are slow, and it has tests of its own.
        from_files, from_archive = (run("stats", *source, "--by", by, "--format", "json") for source in (files, [club]))
        assert from_files.rows() == from_archive.rows() != []
        assert "counted once: 1 game" in from_files.stderr


def test_text_fits_the_terminal_and_csv_matches_json(run, save, season, monkeypatch):
    monkeypatch.setenv("COLUMNS", "72")
    source = save("a.jsonl", *season)
    assert 50 < max(map(len, run("stats", source).stdout.splitlines())) <= 72
    as_text = [
        {key: "" if cell is None else str(cell) for key, cell in row.items()}
        for row in run("stats", source, "--format", "json").rows()
    ]
    assert list(csv.DictReader(run("stats", source, "--format", "csv").stdout.splitlines())) == as_text


def test_the_club_night_gives_its_totals(run, shared):
    rows = run("stats", shared / "real/club/club-night.csv", "--rules", "euchre", "--format", "json").rows()
    expected = json.loads((shared / "real/club/points-for.json").read_text())
    assert {row["player"]: row["points_for"] for row in rows} == expected


def test_every_table_and_figure_is_documented(run, save, season):
    page, source = (DOCS / "statistics.md").read_text("utf-8"), save("a.jsonl", season[0])
    names = {
        name for by in set(VIEWS) - {"skill"} for name in run("stats", source, "--by", by, "--format", "json").rows()[0]
    }
    figures = {re.sub("_(n|low|high)$", "", name) for name in names - {season[0]["event"]}}
    assert [name for name in (*VIEWS, *figures) if f"`{name}`" not in page] == []
