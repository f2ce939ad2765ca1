"""Every page, list and download gives the same figures for the same awkward games, which are worked out here."""

import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import openpyxl
import pytest

from tests.support.leagues import ONE, THREE, TWO, alone, played, won
from ukarec.app.games.changes import changing
from ukarec.app.standings import club_tables, shared_tables
from ukarec.archive.club_text import set_club_text
from ukarec.archive.keys import Role
from ukarec.render import report

SETTINGS = """name = "Kōwhai Club"
[ranking]
called_on_time = true
best = 2
bye = "win"
table = "players"
"""
GAMES = [
    played("Ann Bob", "Cy Di", (8, 5), ONE, round=1),
    played("Ann Cy", "Bob Di", (6, 6), ONE, round=2),
    played("Ann Di", "Bob Cy", None, TWO, round=1, **won("forfeit")),
    played("Ann Bob", "Cy Di", None, TWO, round=2, **won("forfeit", None)),
    played("Ann Di", "Cy ?", (3, 10), THREE, round=1),
    alone("bye", "Bob -", date=THREE, round=1),
    played("Ann Di", "Bob Cy", (10, 4), "2026-03-27", round="Final"),
]
# Nights: Ann 3, 2, 0; Bob 3, 0, 2; Cy 1, 0, 2; Di 1, 2, 0. Each drops the 0, and the final earns nothing.
# Ann and Bob are level on difference too, and on 14 points for.
FIGURES = ("rank", "match_points", "games", "wins", "draws", "losses", "difference")
TABLE = {
    "Ann": (1, 5, 6, 3, 1, 2, 3),
    "Bob": (1, 5, 5, 1, 1, 3, 3),
    "Cy": (3, 3, 6, 1, 1, 4, 4),
    "Di": (4, 3, 6, 2, 1, 3, -3),
}
HEADINGS = dict(zip(FIGURES, ("Place", "Match points", "Games", "Won", "Drawn", "Lost", "Diff"), strict=True))
# By game: each side with its points, the winners, and how it ended.
RESULTS = {
    1: ({"Ann & Bob": 8, "Cy & Di": 5}, "Ann & Bob", "called on time"),
    2: ({"Ann & Cy": 6, "Bob & Di": 6}, None, "drawn; called on time"),
    3: ({"Ann & Di": None, "Bob & Cy": None}, "Ann & Di", "forfeit"),
    4: ({"Ann & Bob": None, "Cy & Di": None}, None, "forfeited by all"),
    5: ({"Ann & Di": 3, "Cy & Ann (guest)": 10}, "Cy & Ann (guest)", ""),
    7: ({"Ann & Di": 10, "Bob & Cy": 4}, "Ann & Di", ""),
}


def settle(served, settings):
    with changing(served.path) as archive:
        set_club_text(archive, settings)


@pytest.fixture
def awkward(served, save):
    served.add(save("games.jsonl", *GAMES))
    settle(served, SETTINGS)
    return served


@pytest.fixture
def get(served):
    def get_it(path, root=served.secretary):
        response = served.client.get(root + path)
        assert response.status_code == 200
        return response

    return get_it


@pytest.fixture(params=["app", "command"])
def report_page(request, awkward, get, run, monkeypatch):
    monkeypatch.setattr(report, "KINDS", ())
    return get("/downloads/report").text if request.param == "app" else run("report", awkward.path, "-o", "-").stdout


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def section(page, name):
    return re.search(f'<section id="{name}">.*?</section>', page, re.S)[0]


def rows_in(html):
    """By name, the cells of the first table under their headings."""
    table = re.search("<table.*?</table>", html, re.S)[0]
    headings = list(map(words, re.findall('<th scope="col".*?</th>', table, re.S)))
    found = {}
    for row in re.findall("<tr.*?</tr>", table.partition("<tbody>")[2], re.S):
        cells = [words(cell).replace("−", "-") for cell in re.findall("<t[dh].*?</t[dh]>", row, re.S)]
        place = re.search(r'class="rank"[^>]*>(\d+)', row)
        name = " & ".join(map(unescape, re.findall("<bdi>(.*?)</bdi>", row)))
        found[name] = dict(zip(headings, cells, strict=True)) | {"Place": place and place[1]}
    return found


def agrees(rows, *names, key=HEADINGS.get):
    """Whether the rows have these of the table's figures."""
    expected = {who: [figures[FIGURES.index(name)] for name in names] for who, figures in TABLE.items()}
    assert {who: [int(row[key(name)]) for name in names] for who, row in rows.items()} == expected
    return True


def sheets_in(data):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))}


def by_player(sheet):
    rows = (dict(zip(sheet[0], row, strict=False)) for row in sheet[1:])
    return {row["Player"]: row for row in rows if row.get("Player") in TABLE}


def test_the_apps_tables(awkward, get):
    assert agrees(rows_in(get("/standings").text), *FIGURES)
    assert agrees(rows_in(get("/standings?by=nights").text), "rank", "match_points")
    assert agrees(rows_in(get("/standings?by=player").text), "games", "wins", "draws", "losses")
    assert agrees(rows_in(get("/home").text), "rank", "match_points", "games")
    hall = words(get("/hall?season=1", awkward.root(Role.WATCHER)).text).replace("−", "-")
    for name, (rank, points, games, wins, _, _, difference) in TABLE.items():
        assert f"{rank} {name} won {wins} of {games}, {difference:+} {points}" in hall
        assert f"{rank} of 4 Place {wins} of {games} Games won" in words(get(f"/player?name={name}").text)


def test_head_to_head_and_a_members_opponents(awkward, get):
    met = rows_in(get("/standings?by=head-to-head").text)["Ann & Cy"]
    assert [met[heading] for heading in ("Games", "Won", "Lost")] == ["5", "3", "2"]
    page = words(get("/player?name=Ann").text)
    assert "Opponent Games Won Lost Cy 5 3 2" in page and "W D W L L W Form" in page


def test_the_report(report_page):
    assert agrees(rows_in(section(report_page, "standings")), *FIGURES)
    assert agrees(rows_in(section(report_page, "nights")), "rank", "match_points")
    members = words(section(report_page, "members"))
    for name, (rank, points, games, wins, *_) in TABLE.items():
        assert f"{name} Place {rank} of 4 Match points {points} Won {wins} of {games}" in members
    assert "Won 8–5 with Bob v Cy & Di (called on time)" in members and "Won with Di v Bob & Cy (forfeit)" in members
    assert "Ann and Bob Won 3 of 6 games; Won 1 of 5 games" in words(section(report_page, "highlights"))
    games = words(section(report_page, "games"))
    assert all(re.search(listed_as(*result), games) for result in RESULTS.values())


def listed_as(score, winner, ending):
    """A pattern for a game in a page's list."""

    def side(name, points):
        if points is None:
            return f"{re.escape(name)} won" if name == winner else f"{re.escape(name)}(?: –)?"
        return re.escape(f"{name} {points} (won)" if name == winner else f"{name} {points}")

    return " ".join(side(*one) for one in score.items()) + f" [^&]*{ending}"


def test_the_apps_lists_of_games(awkward, get):
    lists = [words(get(path).text) for path in ("/games", "/player?name=Ann")]
    for number, result in RESULTS.items():
        assert all(re.search(listed_as(*result), page) for page in [*lists, words(get(f"/games/{number}").text)])
    assert all(re.search(listed_as(*RESULTS[number]), words(get("/home").text)) for number in (3, 4, 5, 7))
    assert "unfinished" not in "".join(lists)


def test_the_spreadsheets(awkward, get, run, tmp_path):
    sheets = sheets_in(get("/downloads/spreadsheet").data)
    assert agrees(by_player(sheets["Standings"]), *FIGURES)
    assert agrees(by_player(sheets["Nights"]), "rank", "match_points")
    assert agrees(by_player(sheets["Players"]), "games", "wins", "draws", "losses")
    run("stats", awkward.path, "--by", "standings", "-o", book := tmp_path / "table.xlsx")
    assert sheets_in(book.read_bytes())["Standings"] == sheets["Standings"]


def test_stats_of_the_archive_and_of_its_games_as_csv(awkward, get, run, tmp_path):
    (games := tmp_path / "games.csv").write_bytes(get("/downloads/games").data)
    for source in ([awkward.path], [games, "--club", awkward.path]):
        for by, names in {"standings": FIGURES, "nights": FIGURES[:2], "player": FIGURES[2:6]}.items():
            rows = csv.DictReader(io.StringIO(run("stats", *source, "--by", by, "--format", "csv").stdout))
            assert agrees({row["player"]: row for row in rows}, *names, key=str)


def test_archive_list_and_facts(awkward, run):
    listed = run("archive", "list", awkward.path, "--format", "json").rows()
    facts = run("facts", awkward.path, "--per", "game", "--format", "json").rows()
    lines = run("archive", "list", awkward.path).stdout.splitlines()[1:]
    for game, fact, line, (score, winner, ending) in zip(listed, facts, lines, RESULTS.values(), strict=True):
        names = {side: " & ".join(game["players"][seat] for seat in side) for side in ("NS", "EW")}
        assert {name: game["partial_score"].get(side) for side, name in names.items()} == score
        assert [fact["north_points"], fact["east_points"]] == list(score.values())
        assert names.get(game["winner"]) == names.get(fact["winner"]) == winner
        assert game["finished"] and fact["finished"] and ending in line and all(name in line for name in score)
    seats = run("facts", awkward.path, "--per", "player", "--format", "json").rows()
    for name, figures in TABLE.items():
        results = [seat["result"] for seat in seats if seat["player"] == name]
        assert (len(results), *map(results.count, ("win", "draw", "loss"))) == figures[2:6]


def test_night_by_night_has_the_entrants_of_the_table(served, save, get, run, monkeypatch):
    monkeypatch.setattr(report, "KINDS", ())
    sides = {ONE: "Ann Bob", TWO: "Ann Bob", THREE: "Ann Zed"}
    served.add(save("games.jsonl", *(played(side, "Cy Di", (10, 4), day) for day, side in sides.items())))
    page = get("/downloads/report").text
    tables = [get("/standings").text, get("/standings?by=nights").text, section(page, "nights")]
    assert [list(rows_in(table)) for table in tables] == [["Ann & Bob", "Cy & Di"]] * 3
    assert sheets_in(get("/downloads/spreadsheet").data)["Nights of teams"][1][1] == "Ann & Bob"
    assert run("stats", served.path, "--by", "nights", "--format", "json").rows()[0]["player"] == "Ann"


def test_a_spreadsheet_says_what_it_covers_and_has_the_table_on_view(awkward, get, run, tmp_path):
    page = get(f"/standings?by=head-to-head&until={TWO}").text
    link = unescape(re.search('href="([^"]*)">Download as a spreadsheet', page)[1])
    sheets = sheets_in(get(link, "").data)
    covers = "Covers 4 games of euchre, 6 Mar 2026 to 13 Mar 2026. Only games until 13 Mar 2026."
    assert next(iter(sheets)) == "Head to head"
    assert all(covers in [row[0] for row in sheet] for sheet in sheets.values())
    run("facts", awkward.path, "--per", "game", "--until", TWO, "-o", book := tmp_path / "facts.xlsx")
    assert sheets_in(book.read_bytes())["About"] == [(covers,)]


@pytest.mark.parametrize(("season", "record"), [("Early", "1 of 2"), ("", "3 of 6")])
def test_a_players_link_keeps_the_season(awkward, get, season, record):
    seasons = f'[seasons]\nEarly = {{from = "{ONE}", until = "{ONE}"}}\nLate = {{from = "{TWO}"}}\n'
    settle(awkward, SETTINGS + seasons)

    def follow(page, text):
        return get(unescape(re.search(f'href="([^"]*)">(?:<bdi>)?{text}<', page)[1]), "").text

    page = follow(follow(get(f"/standings?season={season}").text, "Bob"), "Ann")
    assert f"{record} Games won" in words(page)
    assert f"{record[-1]} results" in words(follow(page, "All their games"))


def test_the_table_is_counted_once_for_each_state_of_the_archive(awkward, get, save, monkeypatch):
    counts, real = [], club_tables.standings
    monkeypatch.setattr(club_tables, "standings", lambda *given: counts.append(1) or real(*given))
    paths = ["/standings", "/home", "/player?name=Ann", "/player?name=Bob", "/downloads/spreadsheet", "/hall?season=1"]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(get, paths))
    assert len(counts) == 1
    with monkeypatch.context() as patch:
        patch.setattr(shared_tables, "opened", None)
        assert "2 of 6 Games won" in words(get("/player?name=Di").text)
    awkward.add(save("more.jsonl", played("Di Ed", "Flo Gus", (10, 0), THREE, round=2)))
    assert "3 of 7 Games won" in words(get("/player?name=Di").text)
    assert len(counts) == 2
