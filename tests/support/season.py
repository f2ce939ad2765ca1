"""Results as they truly happened, and the ways in which a club's archive comes to hear of them."""

import csv
import io
import secrets
from collections import Counter, defaultdict
from typing import NamedTuple

from ukarec.app.games.changes import changing
from ukarec.app.night import entries, running
from ukarec.app.night.scorecard import load_card
from ukarec.app.night.scoring import FinalScore
from ukarec.app.night.seating import NEW_MEMBER, SeatChoices
from ukarec.archive import nights
from ukarec.archive.keys import Role


class Played(NamedTuple):
    """A game; or a bye, if there is nobody `away`; or a fixture, if there is no score."""

    day: str
    round: int
    table: int
    home: tuple[str, ...]
    away: tuple[str, ...] = ()
    score: tuple[int, int] | None = None


def score_at_tables(club, results, title=""):
    """A whole night on phones, each game ended with its final score."""
    with changing(str(club), may_create=True) as archive:
        plan = running.NightPlan(date=results[0].day, event=title, tables=max(one.table for one in results))
        night = running.start_night(archive, plan)
        for one in results:
            game = nights.games_at(archive, night.number, one.table) + 1
            names = dict(zip("NSEW", one.home + one.away, strict=True))
            start = entries.TableEntry(id=secrets.token_hex(8), action="start", game=game)
            seats = SeatChoices(player=dict.fromkeys(names, NEW_MEMBER), name=names)
            entries.enter(archive, night, one.table, start, seats, Role.TABLE)
            seen = load_card(archive, night.number, one.table, game).stamp(entries.ALL)
            end = entries.TableEntry(id=secrets.token_hex(8), action="end", game=game, seen=seen)
            score = FinalScore(score=dict(zip(("NS", "EW"), one.score, strict=True)), ending="played")
            entries.enter(archive, night, one.table, end, score, Role.TABLE)
        running.end_night(archive, night)


def _next_morning(day):
    return f"{day[:-2]}{int(day[-2:]) + 1:02}"


def _each(row, change):
    return row | {key: tuple(map(change, row[key])) for key in ("Pair 1", "Pair 2")}


def _misspelt(name):
    return name[:2] + name[3:] if name[0] < "H" else name


#: Each way in which a sheet can differ from the plainest, as a change to a row, given its result and number.
SHAPES = {
    "ids": lambda row, one, number: {"Id": f"G{number}"} | row,
    "numbered": lambda row, one, number: {"Game": number} | row,
    "rounds": lambda row, one, number: {"Round": one.round} | row,
    "tables": lambda row, one, number: {"Table": one.table} | row,
    "lettered": lambda row, one, number: row | {"Table": "_ABCDEF"[one.table]},
    "capped": lambda row, one, number: row | {"Score": tuple(min(points, 10) for points in row["Score"])},
    "morning": lambda row, one, number: row | {"Date": _next_morning(one.day)},
    "undated": lambda row, one, number: {key: value for key, value in row.items() if key != "Date"},
    "titled": lambda row, one, number: {"Event": "Club night"} | row,
    "swapped": lambda row, one, number: (
        row | {"Pair 1": row["Pair 2"][::-1], "Pair 2": row["Pair 1"], "Score": row["Score"][::-1]} if one.away else row
    ),
    "misspelt": lambda row, one, number: _each(row, _misspelt),
    "first-names": lambda row, one, number: _each(row, lambda name: name.split()[0]),
    "initials": lambda row, one, number: _each(row, lambda name: f"{name[0]}. {name.split()[-1]}"),
}


def _game_row(row):
    pairs = {key: " & ".join(row[key]) or "Bye" for key in ("Pair 1", "Pair 2")}
    return [row | pairs | {"Score": "-".join(map(str, row["Score"]))}]


def _player_rows(row):
    labels = {key: value for key, value in row.items() if key not in ("Pair 1", "Pair 2", "Score")}
    sides = zip((row["Pair 1"], row["Pair 2"]), row["Score"], strict=True)
    return [labels | {"Player": name, "Points": points} for names, points in sides for name in names]


def paper(results, *shapes):
    """The text of a sheet in these SHAPES. One more, `players`, gives each player a row."""
    rows = []
    for number, one in enumerate(results, 1):
        row = {"Date": one.day, "Pair 1": one.home, "Pair 2": one.away, "Score": one.score or ()}
        for shape in (shape for shape in SHAPES if shape in shapes):
            row = SHAPES[shape](row, one, number)
        rows += _player_rows(row) if "players" in shapes else _game_row(row)
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


_FIGURES = ("games", "wins", "points_for", "points_against", "byes")


def true_standings(results):
    found = defaultdict(Counter)
    for one in results:
        if not one.away:
            for name in one.home:
                found[name].update(byes=1)
            continue
        for names, (ours, theirs) in ((one.home, one.score), (one.away, one.score[::-1])):
            for name in names:
                found[name].update(games=1, wins=int(ours > theirs), points_for=ours, points_against=theirs)
    return {name: +figures for name, figures in found.items()}


def standings(run, *sources):
    """In the form of `true_standings`."""
    rows = run("stats", *sources, "--by", "standings", "--bye", 1, "--format", "json").rows()
    return {row["player"]: +Counter({figure: row.get(figure) or 0 for figure in _FIGURES}) for row in rows}


def held(run, club):
    return sorted({row["held"] for row in run("archive", "doubts", club, "--format", "json").rows()})
