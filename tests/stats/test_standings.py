"""Small leagues worked out on paper, counted from files and from an archive alike."""

import pytest

from tests.support.club import game, told
from tests.support.leagues import CUP, ONE, SEASON, THREE, TWO, alone, played, won
from ukarec.stats import League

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
    assert rows == [("Ann & Bob", 1, 4, 6, False), ("Cy & Di", 2, 2, 2, True), ("Ed & Flo", 3, 2, 0, False)]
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
    assert rows == [("Owls", 3, 2, 25), ("Ann & Di", 1, 1, 10), ("Hawks", 4, 1, 33)]
    said = stats(games, "team-standings", "--club", settings).stderr
    assert "Of no one team" in said and '"Zeb" is a member of Hawks, but is in no game. Did you mean "Zed"?' in said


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
