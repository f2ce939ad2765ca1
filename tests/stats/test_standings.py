"""Small leagues worked out on paper, counted from files and from an archive alike."""

import pytest

from tests.support.club import game, told
from tests.support.leagues import CUP, ONE, SEASON, THREE, TWO, alone, played, won
from ukarec.app.reading.batch import Batch
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.formats.entry import ReadOptions
from ukarec.stats import League
from ukarec.stats.standings import sides_of_unknown_team

SCORE = ("--match-points", "score")


@pytest.fixture(params=["files", "archive"])
def stats(request, run, save, tmp_path):
    sources = {}

    def result(games, by, *options):
        if id(games) not in sources:
            source = save(f"{len(sources)}.jsonl", *games)
            if request.param == "archive":
                run("archive", "add", archive := source.with_suffix(".db"), source)
                source = archive
            sources[id(games)] = source, games
        return run("stats", sources[id(games)][0], "--by", by, "--format", "json", *options)

    return result


@pytest.fixture
def figures(stats):
    """The rows in order, each as its name and then the figures asked for."""

    def rows(games, by, names, *options):
        found = stats(games, by, *options).rows()
        return [(row.get("team") or row["player"], *(row[name] for name in names.split())) for row in found]

    return rows


# Each pair sits out one round. Ed and Flo's bye has no points written.
WITH_BYES = [
    played("Ann Bob", "Cy Di", (10, 7), round=1),
    played("Ann Bob", "Ed Flo", (4, 10), round=2),
    played("Cy Di", "Ed Flo", (10, 2), round=3),
    played("Ann Bob", "Cy Di", (10, 1), round=4),
    alone("bye", "Ed Flo", round=1),
    alone("bye", "Cy Di", 6, round=2),
    alone("bye", "Ann Bob", 6, round=3),
    alone("bye", "Ed Flo", 6, round=4),
    played("Ann Bob", "Gus Hal", kind="fixture", round=5),
]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), {"Ann": 4, "Cy": 2, "Ed": 2}),
        (("--bye", "win"), {"Ann": 6, "Cy": 4, "Ed": 6}),
        (("--bye", "1"), {"Ann": 5, "Cy": 3, "Ed": 4}),
        (("--bye", "average"), {"Ann": 5.3333, "Cy": 2.6667, "Ed": 4}),
        (SCORE, {"Ann": 24, "Cy": 18, "Ed": 12}),
        ((*SCORE, "--bye", "written"), {"Ann": 30, "Cy": 24, "Ed": 18}),
        ((*SCORE, "--bye", "win"), {"Ann": 34, "Cy": 28, "Ed": 32}),
        ((*SCORE, "--bye", "average"), {"Ann": 32, "Cy": 24, "Ed": 24}),
    ],
)
def test_what_a_bye_adds(figures, options, expected):
    for by in ("standings", "pair-standings"):
        found = dict(figures(WITH_BYES, by, "match_points", *options))
        assert {name: found[name] for name in expected} == expected


def test_a_bye_or_a_fixture_is_never_a_game(figures, stats):
    rows = figures(WITH_BYES, "team-standings", "games wins points_for byes", "--bye", "win")
    assert rows == [("Ann & Bob", 3, 2, 24, 1), ("Ed & Flo", 2, 1, 12, 2), ("Cy & Di", 3, 1, 18, 1)]
    assert figures(WITH_BYES, "player", "games points_for")[-1] == ("Flo", 2, 12)
    assert "no points written, so adding nothing: 2 byes" in stats(WITH_BYES, "standings", "--bye", "written").stderr
    assert "a bye adds nothing." in stats(WITH_BYES, "standings").stderr


def test_filters_choose_byes_too(figures):
    rows = figures(WITH_BYES, "pair-standings", "games match_points", "--round", "2", "--bye", "written")
    assert rows == [("Cy", 0, 6), ("Ed", 1, 2), ("Ann", 1, 0)]


def test_a_bye_makes_a_joint_leader(figures):
    night = [played("Ann Bob", "Cy Di", (10, 7)), alone("bye", "Ed -", 10)]
    rows = figures(night, "standings", "rank", *SCORE, "--bye", "written", "--tie-breaks", "none")
    assert rows == [("Ann", 1), ("Bob", 1), ("Ed", 1), ("Cy", 4), ("Di", 4)]


def test_a_win_has_no_points_to_give_a_bye_without_a_target(stats):
    night = [one | {"rules": {"preset": "euchre", "deals": 8}} for one in WITH_BYES]
    refused = stats(night, "standings", *SCORE, "--bye", "win")
    assert refused.exit_code == 2 and "no target score" in refused.stderr and "--bye written" in refused.stderr


def test_best_nights(figures, stats):
    rows = figures(SEASON, "standings", "rank match_points points_for", *SCORE, "--best", "2", "--tie-breaks", "none")
    assert rows == [("Ann", 1, 20, 23), ("Bob", 1, 20, 20), ("Cy", 3, 19, 27), ("Di", 4, 17, 20), ("Ed", 5, 10, 10)]
    found = stats(SEASON, "nights", *SCORE, "--best", "2")
    assert found.rows()[:2] == [
        {"rank": 1, "player": "Bob", ONE: 10, TWO: 10, THREE: None, "match_points": 20, "dropped": []},
        {"rank": 2, "player": "Ann", ONE: 10, TWO: 3, THREE: 10, "match_points": 20, "dropped": [TWO]},
    ]
    assert "Ranked by points scored, points difference then points for; the best 2 nights count.\n" in found.stderr


def test_a_night_is_an_event_where_there_is_no_date(stats):
    events = ["Week 9", "Week 10", "player"]
    games = [played("Ann Bob", "Cy Di", (10, index), None, event=event) for index, event in enumerate(events)]
    first = stats(games, "nights", "--best", "1").rows()[0]
    assert list(first)[2:5] == ["Week 9", "Week 10", "event player"]
    assert (first["player"], first["match_points"], first["dropped"]) == ("Ann", 2, ["Week 10", "event player"])


def test_ranking_by_average_among_those_who_played_enough(figures):
    by_average = (*SCORE, "--rank-by", "average")
    assert figures(SEASON, "standings", "rank average", *by_average)[:2] == [("Bob", 1, 10), ("Ed", 2, 10)]
    rows = figures(SEASON, "standings", "rank average", *by_average, "--min-games", "2")
    assert rows == [("Bob", 1, 10), ("Cy", 2, 9), ("Ann", 3, 7.6667), ("Di", 4, 6.6667), ("Ed", None, 10)]
    assert dict(figures(SEASON, "standings", "average", *by_average, "--best", "2"))["Cy"] == 9.5
    assert dict(figures(WITH_BYES, "standings", "average", *by_average, "--bye", "win"))["Ed"] == 8


def test_a_season_may_be_a_year(figures):
    games = [*SEASON, played("Di Ed", "Ann Bob", (10, 0), "2025-12-31")]
    assert figures(games, "pair-standings", "games", "--season", "2025") == [("Di", 1), ("Ann", 1)]


def test_forfeits_and_games_called_on_time(figures, stats):
    games = [
        played("Ann Bob", "Cy Di", round=1, **won("forfeit", "EW")),
        played("Ann Bob", "Cy Di", (7, 5), round=2, **won("time")),
        played("Ann Bob", "Cy Di", (6, 6), round=3, **won("time", None)),
        played("Ann Bob", "Cy Di", (8, 2), round=4),
        played("Ann Bob", "Cy Di", (3, 3), round=5),
        played("Ann Bob", "Cy Di", (5, 0), round=6, **won("abandoned", None)),
    ]
    record = "wins draws losses match_points"
    assert figures(games, "pair-standings", record) == [("Ann", 1, 1, 1, 3), ("Cy", 1, 1, 1, 3)]
    assert figures(games, "pair-standings", record, "--called-on-time") == [("Ann", 2, 2, 1, 6), ("Cy", 1, 2, 2, 4)]
    assert figures(games, "pair-standings", "match_points", *SCORE, "--forfeit", "10") == [("Ann", 29), ("Cy", 26)]
    assert "no win, draw or loss: 1 game" in stats(games, "standings", "--called-on-time").stderr
    assert "Forfeited, so worth only the points written: 1 game" in stats(games, "standings", *SCORE).stderr


def test_a_score_that_was_not_written_stays_unknown(figures):
    games = [played("Ann Bob", "Cy Di", partial_score={"EW": 7}, **won("reported"))]
    rows = figures(games, "pair-standings", "wins points_for points_against difference")
    assert rows == [("Ann", 1, None, 7, None), ("Cy", 0, 7, None, None)]


def test_tallies_and_totals_count_for_points_and_never_for_elo(figures):
    grid = [alone("tally", f"{name} -", points, round=1) for name, points in (("Ann", 10), ("Bob", 4))]
    grid += [alone("tally", "Bob -", 7, round=2, loners={"N": 2}), alone("total", "Cy -", 52, date=TWO)]
    rows = figures(grid, "player", "games wins points_for points_against elo streak hands lone_marches")
    unknown = [None] * 4
    assert rows == [
        ("Ann", 1, None, 10, *unknown, None),
        ("Bob", 2, None, 11, *unknown, 2),
        ("Cy", None, None, 52, *unknown, None),
    ]
    assert figures(grid, "standings", "match_points") == [("Cy", 52), ("Bob", 11), ("Ann", 10)]
    rows = figures(grid, "standings", "rank average", "--rank-by", "average")
    assert rows == [("Ann", 1, 10), ("Bob", 2, 5.5), ("Cy", None, None)]
    mixed = [*grid, played("Ann Bob", "Di Ed", (10, 0), THREE)]
    assert figures(mixed, "player", "games wins points_for elo")[0] == ("Ann", 2, 1, 20, 1516)
    assert figures(mixed, "standings", "match_points difference")[0] == ("Bob", 2, 10)


def test_guests_are_not_ranked_and_are_nobody_else(figures, stats):
    games = [played("Ann ?", "Cy ?", (10, 4), round=1), played("Cy ?", "Di Ed", (10, 4), round=2)]
    assert figures(games, "player", "games wins") == [("Ann", 1, 1), ("Cy", 2, 1), ("Di", 1, 0), ("Ed", 1, 0)]
    assert "guest, who is not ranked: 3 seats" in stats(games, "standings").stderr


def test_a_pair_keeps_its_place_with_a_substitute_and_the_final_decides(figures, stats):
    rows = figures(CUP, "team-standings", "rank games match_points champion")
    assert rows == [("Ann & Bob", 1, 4, 4, False), ("Cy & Di", 2, 2, 0, True), ("Ed & Flo", 2, 2, 0, False)]
    said = stats(CUP, "team-standings").stderr
    assert "Champion: Cy & Di, by winning the final." in said and "substitute: Zed for Ann & Bob." in said
    assert [name for name, champion in figures(CUP, "standings", "champion") if champion] == ["Cy", "Di"]
    assert "team standings keep it in its place" in stats(CUP, "pair-standings").stderr


def test_a_final_of_several_games_and_one_with_no_winner(stats):
    scores = enumerate([(10, 2), (4, 10), (10, 9)], 1)
    final = [played("Ann Bob", "Cy Di", score, round="Grand final", game_number=number) for number, score in scores]
    assert "Champion: Ann & Bob" in stats(final, "standings").stderr
    level = stats(final[:2], "standings")
    assert "giving no champion: 1 final" in level.stderr and "champion" not in level.rows()[0]
    plate = [played("Ann Bob", "Cy Di", (10, 2), round="Plate final")]
    assert "hampion" not in stats(plate, "standings").stderr


def test_games_are_in_order_of_date_time_round_and_number(figures):
    streaks = "streak best_streak"
    assert figures(CUP, "player", streaks)[0] == ("Ann", -1, 3)
    lost, win = (3, 10), (10, 3)
    for keys in (
        [{"date": f"{ONE}T21:00", "round": 1}, {"date": f"{ONE}T19:00", "round": 2}],
        [{"round": 1, "game_number": 10}, {"round": 1, "game_number": 9}],
        [{"round": "R10"}, {"round": "R9"}],
        [{"round": "Final"}, {"date": f"{ONE}T19:00", "round": 2}],
        [{"date": None, "round": "Final"}, {"date": None, "round": 7}],
    ):
        games = [played("Ann Bob", "Cy Di", score, **more) for score, more in zip((win, lost), keys, strict=True)]
        assert figures(games, "player", "streak")[0] == ("Ann", 1), keys


def test_numbers_order_only_the_games_of_their_own_event(figures):
    lost = [played("Ann Bob", "Cy Di", (number, 10), game_number=number) for number in (1, 2)]
    for later in ({}, {"event": "Evening", "game_number": 1}):
        games = [*lost, played("Ann Bob", "Cy Di", (10, 3), **later)]
        assert figures(games, "player", "streak worst_streak")[0] == ("Ann", 1, 2)


@pytest.mark.parametrize(("rounds", "games"), [(["1"], 1), (["final"], 1), (["semis", "2"], 2), (["Round 1"], 1)])
def test_rounds_by_number_or_name(figures, rounds, games):
    assert dict(figures(CUP, "player", "games", *(f"--round={name}" for name in rounds)))["Ann"] == games


def test_teams_with_and_without_their_players(figures, stats):
    owls, squad = {"name": "Owls"}, {"members": ["Eve", "Cy", "Di"]}
    games = [
        played("- -", "- -", (10, 6), round=1, teams={"NS": owls, "EW": squad}),
        played(
            "Ann Bob", "- -", (10, 2), round=2, teams={"NS": {"name": "owls"}, "EW": {"members": ["Cy", "Di", "Eve"]}}
        ),
        played("Ann Zed", "Gus Hal", (7, 10), round=3),
    ]
    rows = figures(games, "team-standings", "games wins points_for")
    assert rows == [("Owls", 3, 2, 27), ("Gus & Hal", 1, 1, 10), ("Cy / Di / Eve", 2, 0, 8)]
    assert figures(games, "nights", "match_points")[0] == ("Owls", 4)
    assert figures(games, "team-standings", "games", "--player", "owls")[0] == ("Owls", 2)
    assert "Use --by team-standings" in stats(games[:1], "standings").stderr


def test_a_clubs_squads(figures, stats, tmp_path):
    settings = tmp_path / "club.toml"
    settings.write_text('[teams]\nOwls = ["ann", "Bob", "Eve"]\nHawks = ["Cy", "Di", "Zeb"]\n')
    games = [
        played("Ann Bob", "Cy Di", (10, 6), round=1),
        played("Eve Bob", "Cy Zed", (10, 8), round=2),
        played("Eve ?", "Cy Di", (5, 10), round=3),
        played("Ann Di", "Cy Zed", (10, 9), round=4),
    ]
    rows = figures(games, "team-standings", "games wins points_for", "--club", settings)
    assert rows == [("Owls", 4, 3, 35), ("Hawks", 4, 1, 33)]
    said = stats(games, "team-standings", "--club", settings).stderr
    assert "Whom did Ann & Di play for in game 4: Hawks or Owls?" in said
    assert '"Zeb" is a member of Hawks, but is in no game. Did you mean "Zed"?' in said


def test_a_player_in_two_squads_goes_with_their_partner_and_is_named(figures, stats, tmp_path):
    settings = tmp_path / "club.toml"
    settings.write_text('[teams]\nOwls = ["Ann", "Bob", "Eve"]\nHawks = ["Cy", "Di", "eve"]\n')
    games = [played("Ann Eve", "Cy Di", (10, 6), round=1), played("Ann Bob", "Cy Eve", (10, 8), round=2)]
    assert figures(games, "team-standings", "games wins", "--club", settings) == [("Owls", 2, 2), ("Hawks", 2, 0)]
    assert "Eve is in the squads of Hawks and Owls" in stats(games, "team-standings", "--club", settings).stderr


def test_six_players(figures):
    def six(names, score, **more):
        players, final = dict(zip("123456", names.split(), strict=True)), dict(zip(("135", "246"), score, strict=True))
        return game(rules="six-handed", date=ONE, **more) | {"players": players, "final_score": final}

    hands = [told("5", 5, alone=False), {"gap": True}]
    games = [
        six("Ann Bob Cy Di Eve Flo", (10, 6), round=1, hands=hands),
        six("Ann Bob Di Cy Flo Eve", (3, 10), round=2),
    ]
    rows = figures(games, "player", "wins points_for elo")
    # In the second game the sides' means are 1494.7 and 1505.3, so 32 / (1 + 10 ** (10.7 / 400)) = 15.5 changes hands.
    assert rows[:3] == [("Ann", 1, 13, 1500.5), ("Bob", 1, 16, 1499.5), ("Cy", 2, 20, 1531.5)]
    assert dict(figures(games, "player", "marches"))["Eve"] == 1
    assert figures(games, "pair-standings", "partner games points_for")[0] == ("Cy", "Eve", 2, 20)
    assert figures(games, "player", "games", "--player", "Ann", "--partner", "Eve") == [("Ann", 1)]
    assert ("Cy", "Di", 2) in figures(games, "head-to-head", "opponent wins")
    assert figures(games[:1], "team-standings", "wins") == [("Ann & Cy & Eve", 1), ("Bob & Di & Flo", 0)]


def test_a_tally_of_loners(figures):
    hands = [told("N", 5, alone=True), told("N", 4, alone=True), told("E", 5, alone=True), told("W", 3, alone=False)]
    games = [
        played("Ann Bob", "Cy Di", hands=hands, round=1),
        played("Ann Bob", "Cy Di", (10, 9), round=2, loners={"E": 2}),
        played("Ed Flo", "Ann Bob", (10, 9), round=3),
    ]
    rows = figures(games, "loners", "rank lone_marches")
    assert rows == [("Cy", 1, 3), ("Ann", 2, 1), ("Bob", 3, 0), ("Di", 3, 0), ("Ed", None, None), ("Flo", None, None)]
    rows = figures(games, "pair-standings", "lone_marches", "--match-points", "0,0,0", "--tie-breaks", "loners")
    assert rows == [("Cy", 3), ("Ann", 1), ("Ed", None)]


@pytest.mark.parametrize(("rank_by", "bye"), [("average", "win"), ("average", "none"), ("total", "win")])
def test_the_sentence_says_when_a_bye_is_one_of_the_games_averaged(rank_by, bye):
    sentence = League(rank_by=rank_by, bye=bye).sentence(has_byes=True)
    assert ("counts as a game in the average" in sentence) == ((rank_by, bye) == ("average", "win"))


def test_a_game_called_on_time_counts_in_every_table(figures):
    games = [played("Ann Bob", "Cy Di", score, round=at) for at, score in enumerate([(8, 5), (10, 2), (7, 3)], 1)]
    for options, wins in (((), 1), (("--called-on-time",), 3)):
        for by in ("standings", "player", "partnership", "head-to-head"):
            assert figures(games, by, "wins", *options)[0] == ("Ann", wins), by
        assert figures(games, "player", "streak", *options)[0] == ("Ann", wins)
    assert figures(games, "player", "elo", "--called-on-time")[0] == ("Ann", 1543.7)


def test_a_forfeit_with_no_winner_is_a_loss_for_both(figures):
    games = [played("Ann Bob", "Cy Di", (10, 2), round=1), played("Ann Bob", "Cy Di", round=2, **won("forfeit", None))]
    record = "wins draws losses"
    assert figures(games, "pair-standings", f"{record} match_points") == [("Ann", 1, 0, 1, 2), ("Cy", 0, 0, 2, 0)]
    assert figures(games, "head-to-head", record)[0] == ("Ann", 1, 0, 1)
    assert figures(games, "player", "streak elo")[::2] == [("Ann", -1, 1516), ("Cy", -2, 1484)]


def test_a_sheet_that_does_not_say_who_forfeited_gives_nobody_a_loss(run, tmp_path):
    sheet = tmp_path / "week.csv"
    sheet.write_text("Team 1,Team 2,Score 1,Score 2,Notes\nAnts,Bees,forfeit,forfeit,\nCats,Dogs,,,forfeit\n")
    found = run("stats", sheet, "--by", "team-standings", "--rules", "euchre", "--format", "json")
    assert {row["team"]: row["losses"] for row in found.rows()} == {"Ants": 1, "Bees": 1, "Cats": 0, "Dogs": 0}


@pytest.mark.parametrize("tie_break", ["opponents", "difference", "points_for", "points_against"])
def test_an_unfinished_game_breaks_no_tie(figures, tie_break):
    games = [
        played("Ann Bob", "Cy Di", (10, 6), round=1),
        played("Ed Flo", "Gus Hal", (10, 6), round=1),
        played("Ivy Jo", "Kit Lou", (10, 6), round=1),
        played("Ann Bob", "Ed Flo", (5, 3), round=2),
    ]
    rows = figures(games, "pair-standings", "rank difference", "--tie-breaks", tie_break)
    assert rows[:3] == [("Ann", 1, 4), ("Ed", 1, 4), ("Ivy", 1, 4)]


def test_a_dropped_night_breaks_no_tie(figures, stats):
    games = [
        played("Ann Bob", "Gus Hal", (10, 1), ONE),
        played("Cy Di", "Ed Flo", (10, 8), ONE),
        played("Ann Bob", "Ivy Jo", (0, 10), TWO),
    ]
    rows = figures(games, "pair-standings", "rank difference", "--best", "1")
    assert rows[:3] == [("Ivy", 1, 10), ("Ann", 2, 9), ("Cy", 3, 2)]
    assert "Diff and the tie-breaks are of the finished" in stats(games, "pair-standings", "--best", "1").stderr
    by_opponents = figures(games, "pair-standings", "rank", "--best", "1", "--tie-breaks", "opponents")
    assert by_opponents[:3] == [("Ivy", 1), ("Ann", 2), ("Cy", 2)]


def test_play_offs_earn_nothing_unless_the_club_says_so(figures, stats):
    games = [
        played("Ann Bob", "Cy Di", (10, 8), ONE),
        played("Ann Bob", "Cy Di", (8, 10), TWO),
        played("Cy Di", "Ed Flo", (10, 0), THREE, round="Semi-final"),
        alone("bye", "Ann Bob", date=THREE, round="Semi-final"),
        played("Ann Bob", "Cy Di", (0, 10), THREE, round="Final"),
    ]
    record, options = "rank games wins match_points difference", ("--bye", "win", "--tie-breaks", "head_to_head,wins")
    rows = figures(games, "pair-standings", record, *options)
    assert rows == [("Ann", 1, 3, 1, 2, 0), ("Cy", 1, 4, 3, 2, 0), ("Ed", 3, 1, 0, 0, None)]
    assert "play-offs add no points" in stats(games, "standings").stderr
    assert THREE not in stats(games, "nights", *options).rows()[0]
    assert dict(figures(games, "standings", "match_points", "--best", "1"))["Cy"] == 2
    counted = figures(games, "pair-standings", record, *options, "--count-playoffs")
    assert counted[:2] == [("Cy", 1, 4, 3, 6, 20), ("Ann", 2, 3, 1, 4, -10)]
    assert stats(games, "nights", "--count-playoffs").rows()[0][THREE] == 4
    assert figures(games, "pair-standings", "match_points", "--since", THREE)[0] == ("Cy", 4)


def test_every_game_is_in_a_row_or_is_counted_as_left_out(figures, stats):
    games = [
        played("Ann Bob", "Cy Di", (10, 5), round=1),
        played("Ed ?", "Cy Di", (10, 7), round=2),
        played("? ?", "Cy Di", (10, 7), round=3),
        played("? ?", "- -", (10, 7), round=4),
    ]
    assert ("Ed", "Ann (guest)", 1) in figures(games, "pair-standings", "partner wins")
    assert ("Ed & Ann (guest)", 1) in figures(games, "team-standings", "wins")
    for by in ("standings", "pair-standings", "team-standings", "nights"):
        said = stats(games, by).stderr
        assert "this table: 1 game with no" in said and "this table: 1 side with no" in said, by


def test_a_side_of_two_squads_is_no_team_of_its_own(figures, stats, tmp_path):
    settings = tmp_path / "club.toml"
    settings.write_text('[teams]\nOwls = ["Ann", "Bob"]\nKeas = ["Cy", "Di"]\nTuis = ["Ed", "Flo"]\n')
    games = [
        played("Ann Cy", "Ed Flo", (10, 1), ONE, round=1),
        played("Di Zed", "Ed Flo", (10, 2), ONE, round=2),
        played("Ann Cy", "Ed Flo", (10, 3), TWO, round=1),
    ]
    club = ("--club", settings)
    assert figures(games, "team-standings", "games wins", *club) == [("Owls", 1, 1), ("Keas", 1, 1), ("Tuis", 3, 0)]
    assert figures(games, "team-standings", "games", *club, "--player", "Ann") == [("Owls", 1), ("Tuis", 2)]
    said = stats(games, "team-standings", *club).stderr
    assert "Whom did Ann & Cy play for in game 1: Keas or Owls? Until the team is named, they count for Owls" in said
    assert "in game 3: Keas or Owls? Until the team is named, they are in no row." in said


def test_the_sides_of_unknown_team_are_listed_until_the_team_is_named(save):
    league = League(teams=(("Owls", ("Ann", "Bob")), ("Keas", ("Cy", "Di"))))
    games = [
        played("Ed Flo", "Cy Ann", (10, 1), round=1),
        played("Di Zed", "Gus Hal", (10, 2), round=1),
        played("Bob Yan", "Gus Hal", (10, 3), round=2),
        played("Ann Cy", "Ed Flo", (10, 4), TWO, teams={"NS": {"name": "Keas"}}),
    ]
    with selected(Batch([save("games.jsonl", *games)], ReadOptions()), Filters()) as selection:
        assert sides_of_unknown_team(selection, league) == [(1, "EW", ("Ann", "Cy"), ("Keas", "Owls"), "Owls")]


def test_points_a_hand_have_no_bound_below_nothing(figures):
    games = [played("Ann Bob", "Cy Di", hands=[told("N", 5, alone=False), told("N", 1, alone=False)])]
    assert figures(games, "player", "points_per_hand points_per_hand_low")[0] == ("Ann", 1, 0)
