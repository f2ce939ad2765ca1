"""Each player's or pair's counts over the chosen games. An archive keeps those of all its games ready."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from typing import Any, NamedTuple

from ukarec.archive.database import TOTALS, Archive
from ukarec.archive.selection import Selection
from ukarec.errors import counted, listed
from ukarec.facts.seats import DRAW, LOSS, SHARED_COUNTS, WIN, Counts
from ukarec.stats.results import Entrant, Form, Ratings, pair_of, results

_OF_A_SIDE = {
    "games": "1",
    "wins": f"result IS '{WIN}'",
    "draws": f"result IS '{DRAW}'",
    "losses": f"result IS '{LOSS}'",
    "score_known": "points_for IS NOT NULL",
    "points_for": "points_for",
    "points_against": "points_against",
    "hands_known": "hands > 0 OR EXISTS (SELECT 1 FROM game g WHERE g.game = seat.game AND g.hands > 0)",
    **{name: name for name in Counts._fields[:SHARED_COUNTS]},
}
_SUMS = _OF_A_SIDE | {name: name for name in Counts._fields[SHARED_COUNTS:]}
_COVERAGE = {
    "games": "1",
    "undecided": "NOT decided",
    "with_errors": "errors > 0",
    "no_hands": "hands = 0",
    "partial_score": "NOT score_known",
    "gaps": "gaps",
    "unscored": "unscored",
    "no_maker": "no_maker",
    "no_bidding": "no_bidding",
    "unnamed": "unnamed",
}


class Total(NamedTuple):
    counts: dict[str, int]
    form: Form


def _sums(expressions: dict[str, str]) -> str:
    return ", ".join(f"coalesce(sum({expression}), 0)" for expression in expressions.values())


def _counts(selection: Selection, pairs: bool) -> dict[Entrant, Counter[str]]:
    people, totals = selection.people.by_spelling, defaultdict[Entrant, Counter[str]](Counter)
    keys = "spelling, partner, seat = substr(side, 1, 1)" if pairs else "spelling"
    named = "spelling IS NOT NULL" + " AND partner IS NOT NULL" * pairs
    query = f"SELECT {keys}, {_sums(_SUMS)} FROM seat WHERE {selection.chosen} AND {named} GROUP BY {keys}"
    for row in selection.archive.execute(query):
        counts, name = dict(zip(_SUMS, row[-len(_SUMS) :], strict=True)), people[row[0]].label
        if pairs and not row[2]:
            counts = {key: value for key, value in counts.items() if key not in _OF_A_SIDE}
        totals[pair_of(name, people[row[1]].label) if pairs else (name,)].update(counts)
    return totals


def _work_out(selection: Selection, pairs: bool) -> list[Any]:
    ratings = Ratings()
    for played in results(selection, pairs):
        ratings.enter(played)
    totals = sorted(_counts(selection, pairs).items())
    return [[list(entrant), dict(counts), asdict(ratings[entrant])] for entrant, counts in totals]


def _coverage(selection: Selection) -> dict[str, Any]:
    query = f"SELECT scoring, min(rules), {_sums(_COVERAGE)} FROM game WHERE {selection.chosen} GROUP BY scoring"
    rows = selection.archive.execute(query).fetchall()
    sums = {name: sum(row[place] for row in rows) for place, name in enumerate(_COVERAGE, 2)}
    return sums | {"score_tables": sorted([row[1], row[2]] for row in rows)}


def _whole_archive(archive: Archive) -> dict[str, Any]:
    """What an archive keeps ready, worked out afresh."""
    everything = Selection(archive)
    return {"players": _work_out(everything, pairs=False), "coverage": _coverage(everything)}


def keep_ready(archive: Archive) -> None:
    """Call this after changing an archive, so that standings need no pass over its games."""
    if archive.setting(TOTALS) is None:
        archive.set(TOTALS, _whole_archive(archive))


def kept_totals_are_right(archive: Archive) -> bool:
    """Ratings are compared to six places, since another machine's arithmetic may differ in the last."""

    def rounded(totals: object) -> object:
        return json.loads(json.dumps(totals), parse_float=lambda text: round(float(text), 6))

    return rounded(archive.setting(TOTALS)) in (None, rounded(_whole_archive(archive)))


def _part(selection: Selection, name: str) -> Any:
    memo = selection.memo
    if not memo and selection.is_everything:
        memo |= selection.archive.setting(TOTALS, {})
    if name not in memo:
        memo[name] = _coverage(selection) if name == "coverage" else _work_out(selection, name == "pairs")
    return memo[name]


def totals(selection: Selection, pairs: bool = False) -> dict[Entrant, Total]:
    rows = _part(selection, "pairs" if pairs else "players")
    return {tuple(entrant): Total(counts, Form(**form)) for entrant, counts, form in rows}


def coverage(selection: Selection) -> dict[str, Any]:
    """How many games were chosen, and how many games, hands or seats lack each kind of detail."""
    return dict(_part(selection, "coverage"))


_LACKS = {
    "with_errors": ("game", "Counted as scored, despite errors: {}. `ukarec validate` lists them."),
    "undecided": ("game", "Unfinished, so giving no win, draw or loss: {}."),
    "partial_score": ("game", "With only part of the score known, and only that part counted: {}."),
    "unnamed": ("seat", "With no player named, so in no row: {}."),
    "no_hands": ("game", "With no hands recorded, so left out of the figures on hands: {}."),
    "gaps": ("gap", "Standing for hands that nobody recorded: {}."),
    "unscored": ("hand", "Not recorded as far as a score, so not among the hands played: {}."),
    "no_maker": ("hand", "With no maker recorded, so left out of calls and defence: {}."),
    "no_bidding": ("hand", "With no bidding recorded, so left out of call rates, and never taken as forced: {}."),
}
OF_GAMES = ("with_errors", "undecided", "partial_score", "unnamed")
OF_HANDS = ("with_errors", "no_hands", "gaps", "unscored")


def notes_on(selection: Selection, *lacks: str, pools: bool = True) -> list[str]:
    """Sentences on what is pooled, and on those of these lacks that the chosen games have."""
    found, notes = coverage(selection), list(selection.notes)
    if not found["games"]:
        notes.append("There are no games to count." if selection.is_everything else "No game passes the filters.")
    if pools and len(tables := found["score_tables"]) > 1:
        kinds = listed(f"{rules} ({counted(games, 'game')})" for rules, games in tables[:6])
        notes.append(
            f"Points are pooled over {len(tables)} different score tables: {kinds}. --ruleset picks one preset."
        )
    return notes + [
        text.format(counted(found[key], noun)) for key, (noun, text) in _LACKS.items() if key in lacks and found[key]
    ]
