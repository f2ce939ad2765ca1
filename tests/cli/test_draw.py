"""`ukarec draw`: make a draw from a list, and carry it on from the games played."""

import csv
import json
from collections import Counter

import pytest

import ukarec
from tests.support.events import PAIRS, PLAYERS


@pytest.fixture
def listed(tmp_path):
    def write(names, name="entrants.txt", encoding="utf-8"):
        (tmp_path / name).write_text("\n".join(names), encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def draw(run):
    def rows(entrants, kind, *more):
        result = run("draw", entrants, "--kind", kind, "--format", "json", *more)
        assert result.exit_code == 0, result.stderr
        return result.rows()

    return rows


def tables(rows):
    return [row for row in rows if row["table"]]


def add_results(path, rows, first_wins=lambda row: True, byes=False):
    """As another program might write them: a numbered round and table, players or teams, and a score."""
    with path.open("a", encoding="utf-8") as file:
        for row in rows if byes else tables(rows):
            record = {"format": "ukarec", "version": 1, "rules": "uka", "round": row["round"], "table": row["table"]}
            record["players"] = dict.fromkeys("NESW")
            for seats, side in zip(("NS", "EW"), row["sides"], strict=False):
                names = [name for entrant in side for name in entrant.split(" & ")]
                if names[1:] or not row["table"]:
                    record["players"] |= zip(seats, names, strict=False)
                else:
                    record.setdefault("teams", {})[seats] = {"name": names[0]}
            score = {"NS": 10, "EW": 5} if first_wins(row) else {"NS": 5, "EW": 10}
            file.write(json.dumps(record | ({"final_score": score} if row["table"] else {"kind": "bye"})) + "\n")
    return path


def meetings(rows):
    return Counter(frozenset(map(frozenset, row["sides"])) for row in tables(rows))


def test_a_count_gives_a_line_for_each_table_and_each_who_sits_out(draw):
    rows = draw(6, "rotation", "--rounds", 2)
    assert [(row["round"], row["table"], [len(side) for side in row["sides"]]) for row in rows] == [
        (number, *line) for number in (1, 2) for line in ((1, [2, 2]), (None, [1]), (None, [1]))
    ]
    assert rows == draw(6, "rotation", "--rounds", 2, "--seed", 1) != draw(6, "rotation", "--rounds", 2, "--seed", 2)
    assert draw(13, "rotation")[-1]["round"] == 13


@pytest.mark.parametrize("byes", [False, True])
def test_a_rotation_carries_on_with_the_entrants_now_listed(draw, listed, tmp_path, byes):
    first = draw(listed(PLAYERS[:13]), "rotation", "--rounds", 4)
    games, now = add_results(tmp_path / "games.jsonl", first, byes=byes), PLAYERS[1:15]
    rest = draw(listed(now), "rotation", "--rounds", 5, "--after", games)
    assert {row["round"] for row in rest} == {5, 6, 7, 8, 9}
    assert {name for row in rest for side in row["sides"] for name in side} == set(now)
    assert max(Counter(frozenset(side) for row in tables(first + rest) for side in row["sides"]).values()) == 1
    assert max(Counter(row["sides"][0][0] for row in first + rest if not row["table"]).values()) == 1


def test_progressive_winners_go_to_the_next_table_and_from_the_last_to_the_first(draw, listed, tmp_path):
    players = listed([*PLAYERS[:11], "Tom (guest)"])
    first = draw(players, "progressive")
    games = add_results(tmp_path / "games.jsonl", first[::-1], lambda row: row["table"] != 2)
    at = {
        name: row["table"] for row in draw(players, "progressive", "--after", games) for s in row["sides"] for name in s
    }
    assert [[at[name] for side in row["sides"] for name in side] for row in first] == [
        [2, 2, 1, 1],
        [2, 2, 3, 3],
        [1, 1, 3, 3],
    ]


@pytest.mark.parametrize("entrants", [PAIRS[:6], PAIRS[:5], ["Stag", "Duke", "Crown", "Owls", "Hares"]])
def test_a_swiss_that_is_drawn_a_round_at_a_time_has_no_rematch_or_second_bye(draw, listed, tmp_path, entrants):
    games, rows = tmp_path / "games.jsonl", draw(listed(entrants), "swiss")
    add_results(games, rows)
    for number in range(2, 6):
        new = draw(listed(entrants), "swiss", "--after", games)
        assert {row["round"] for row in new} == {number}
        add_results(games, new)
        rows += new
    assert set(meetings(rows).values()) == {1} and len({row["sides"][0][0] for row in rows if not row["table"]}) in (
        0,
        5,
    )


@pytest.mark.parametrize("count", [5, 8, 12])
@pytest.mark.parametrize("keeps_the_beaten", [True, False])
def test_a_knock_out_is_played_out_to_its_top_two_seeds(draw, listed, tmp_path, count, keeps_the_beaten):
    entrants, games = [f"Team {n:02}" for n in range(1, count + 1)], tmp_path / "games.jsonl"
    rows = draw(listed(entrants), "knock-out")
    while rows[0]["stage"] != "Final":
        add_results(games, rows, lambda row: row["sides"][0] < row["sides"][1])
        beaten = {max(row["sides"])[0] for row in tables(rows) if not keeps_the_beaten}
        entrants = [one for one in entrants if one not in beaten]
        rows = draw(listed(entrants), "knock-out", "--after", games)
    assert rows == [
        {"round": (count - 1).bit_length(), "table": 1, "sides": [["Team 01"], ["Team 02"]], "stage": "Final"}
    ]
    assert draw(listed(entrants), "knock-out", "--after", add_results(games, rows)) == []


def test_a_round_robin_is_finished_or_played_home_and_away(draw, tmp_path):
    every = draw(6, "round-robin")
    assert draw(6, "round-robin", "--after", add_results(tmp_path / "games.jsonl", every[:6])) == every[6:]
    assert draw(6, "round-robin", "--rounds", 10) == draw(6, "round-robin", "--home-and-away")
    assert set(meetings(draw(6, "round-robin", "--home-and-away")).values()) == {2}


def fill_in(path, score):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in (row for row in rows if row["Table"]):
        row["Score 1"], row["Score 2"] = score(row)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("is_numbered", [False, True])
def test_sheets_that_are_filled_in_lead_from_sections_to_the_placings(run, listed, tmp_path, is_numbered):
    names = list("1234567") if is_numbered else PAIRS[:7]
    entrants, after = 7 if is_numbered else listed(names), []
    form = ["--kind", "round-robin", "--sections", 2, "--through", 2, "--plate", "--third", "--event", "Cup"]

    def by_seed(row):
        seeds = [
            row.get(f"Team name {n}") or f"{row[f'Side {n} player 1']} & {row[f'Side {n} player 2']}" for n in "12"
        ]
        return (10, 3) if names.index(seeds[0]) < names.index(seeds[1]) else (3, 10)

    for stage in range(3):
        sheet = tmp_path / f"{stage}.csv"
        assert run("draw", entrants, *form, *after, "-o", sheet).exit_code == 0
        fill_in(sheet, by_seed)
        after += ["--after", sheet]
    assert "nothing to draw" in run("draw", entrants, *form, *after).stderr
    rows = ukarec.statistics(after[1::2], by="placings")
    assert [(row["place"], row["entrant"]) for row in rows[:4]] == list(enumerate(names[:4], 1)) and len(rows) == 7


@pytest.mark.parametrize("ending", ["json", "jsonl", "log", "csv"])
@pytest.mark.parametrize(
    ("entrants", "kind"), [(9, "rotation"), (5, "round-robin"), (PLAYERS[:9], "rotation"), (PAIRS[:5], "knock-out")]
)
def test_fixtures_read_back_in_each_format(run, draw, listed, tmp_path, ending, entrants, kind):
    entrants, path = entrants if isinstance(entrants, int) else listed(entrants), tmp_path / f"fixtures.{ending}"
    assert run("draw", entrants, "--kind", kind, "--date", "13 March 2026", "-o", path).exit_code == 0
    rows, records = draw(entrants, kind), list(ukarec.read(path, unplayed=True))
    assert sorted(game.kind for game in records) == sorted("fixture" if row["table"] else "bye" for row in rows)
    assert {game.date for game in records} == {"2026-03-13"}
    assert sorted([game.side_label(side) for side in ("NS", "EW")] for game in records if game.table) == sorted(
        [" & ".join(side) for side in row["sides"]] for row in tables(rows)
    )


def test_the_page_has_each_players_card_and_keeps_names_as_text(run, listed, tmp_path):
    page = tmp_path / "draw.html"
    assert run("draw", listed(["<i>Ann", *PLAYERS[:7]]), "--kind", "rotation", "-o", page).exit_code == 0
    html = page.read_text(encoding="utf-8")
    assert html.count('class="ev-card"') == 8 and "&lt;i&gt;Ann" in html and "<i>" not in html
    assert run("draw", 6, "--kind", "knock-out", "-o", page).exit_code == 0
    assert "Semi-final" in page.read_text(encoding="utf-8")


def test_a_list_as_a_spreadsheet_saves_it_gives_the_same_draw(draw, listed):
    saved = listed([f'"{name}",,\r' for name in PLAYERS[:8]] + [",,", ""], "saved.csv", "utf-16")
    marked = listed(["Name", "# tonight", *(f"{n}. {name}" for n, name in enumerate(PLAYERS[:8], 1))], "marked.txt")
    assert draw(saved, "rotation") == draw(marked, "rotation") == draw(listed(PLAYERS[:8]), "rotation")
    assert len(draw(listed(["Player 1,Player 2", "Ann,Bob", "Cy,Di"]), "swiss")) == 1
    assert len(draw(listed(["Player 1", "Player 2", "Player 3", "Player 4"]), "progressive")) == 1
    assert len(draw(listed(["Team 1", "Owls"]), "swiss")) == 1


def test_sections_are_kept_by_results_that_do_not_name_them(run, draw, listed, tmp_path):
    form = ["round-robin", "--sections", 2, "--through", 1]
    games = add_results(
        tmp_path / "games.jsonl", draw(listed(PAIRS), *form), lambda row: row["sides"][0] < row["sides"][1]
    )
    assert [row["sides"] for row in draw(listed(PAIRS), *form, "--after", games)] == [[[PAIRS[0]], [PAIRS[1]]]]
    assert "Add a Section column" in run("draw", listed(PAIRS[1:]), "--kind", *form, "--after", games).stderr


def test_a_knock_out_says_what_it_took_a_leaver_or_a_latecomer_for(run, draw, listed, tmp_path):
    games = add_results(tmp_path / "games.jsonl", draw(listed(PAIRS[:6]), "knock-out"))
    assert "1 bye for somebody" in run("draw", listed(PAIRS[1:6]), "--kind", "knock-out", "--after", games).stderr
    games = add_results(tmp_path / "byes.jsonl", draw(listed(PAIRS[:6]), "knock-out"), byes=True)
    said = run("draw", listed(PAIRS[1:7]), "--kind", "knock-out", "--after", games).stderr
    assert f"which has begun: {PAIRS[6]}" in said and "bye for somebody" not in said


@pytest.mark.parametrize(
    ("entrants", "arguments", "said"),
    [
        (3, ["rotation"], "at least 4 players, and has 3. Add more."),
        (1, ["swiss"], "at least 2 entrants"),
        (5, ["round-robin", "--sections", 3], "have fewer sections"),
        (10**12, ["rotation"], "up to 512 entrants"),
        (400, ["round-robin"], "Play in sections"),
        (["Ann", "Bob", "", "ann ", "Cy"], ["rotation"], 'Line 4: "ann" is entered twice, first on line 1.'),
        (["Ann & Bob", "Bob & Ann"], ["swiss"], "entered twice"),
        (["Ann", "Bye"], ["swiss"], "the draw gives any byes by itself"),
        (6, ["round-robin", "--rounds", 6], "5 rounds to play, or 10 home and away"),
        (6, ["swiss", "--rounds", 6], "at most 5 rounds"),
        (8, ["knock-out", "--rounds", 4], "has 3 rounds"),
        (8, ["rotation", "--rules", "six-handed"], "only in four-handed games"),
        (["Name,Email", "Ann,a@example.org"], ["rotation"], "Keep only the entrants' names"),
        (["Team,Captain", "Stag,Ann", "Duke,Bob"], ["swiss"], "Keep only the entrants' names"),
        (PAIRS, ["rotation"], "more than one player's name"),
        (8, ["swiss", "--through", 4], "give it with --kind knock-out"),
        (8, ["rotation", "--sections", 2], "--sections is for --kind round-robin"),
        ("missing.txt", ["swiss"], "missing.txt"),
    ],
)
def test_what_cannot_be_drawn_gets_a_remedy(run, listed, entrants, arguments, said):
    result = run("draw", listed(entrants) if isinstance(entrants, list) else entrants, "--kind", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and said in result.stderr


def test_a_draw_that_needs_results_waits_for_them_and_no_input_is_overwritten(run, listed, tmp_path):
    entrants, sheet = listed(PAIRS[:4]), tmp_path / "round.csv"
    run("draw", entrants, "--kind", "swiss", "-o", sheet)
    assert "no played game" in run("draw", entrants, "--kind", "swiss", "--after", sheet).stderr
    fill_in(sheet, lambda row: (10, 2) if row["Table"] == "1" else ("", ""))
    assert f"there is none for {PAIRS[1]} v" in run("draw", entrants, "--kind", "swiss", "--after", sheet).stderr
    fill_in(sheet, lambda row: (10, 2))
    assert "None of the entrants" in run("draw", 4, "--kind", "swiss", "--after", sheet).stderr
    assert "may hold scores" in run("draw", entrants, "--kind", "swiss", "-o", sheet).stderr
    assert [run("draw", 6, "--kind", "swiss", "-o", tmp_path / "new.csv").exit_code for _ in range(2)] == [0, 0]
    for given in (entrants, sheet):
        assert "never overwritten" in run("draw", entrants, "--kind", "swiss", "--after", sheet, "-o", given).stderr
