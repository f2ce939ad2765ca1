"""Each player's or pair's counts over the chosen games. An archive keeps those of all its games ready."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

from ukarec.analysis.facts.seats import SHARED_COUNTS, Counts
from ukarec.archive import kept_totals
from ukarec.archive.connection import Archive
from ukarec.archive.derived import IS_PLAYOFF
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, listed
from ukarec.stats.entrants import PARTNERSHIPS, PLAYERS, Entrant, Entrants
from ukarec.stats.results import Ratings, RunningForm, results
from ukarec.stats.sums import Sums, result_sums, sql_sums, summed

_OF_HANDS = Sums(
    {"hands_known": "hands > 0 OR EXISTS (SELECT 1 FROM game g WHERE g.game = seat.game AND g.hands > 0)"}
    | {name: name for name in Counts._fields[:SHARED_COUNTS]},
    {name: name for name in Counts._fields[SHARED_COUNTS:]},
)
_COVERAGE = {
    "games": "1",
    "undecided": "NOT decided AND record_kind = 'game'",
    "undecided_on_time": "NOT decided AND record_kind = 'game' "
    "AND NOT EXISTS (SELECT 1 FROM seat WHERE seat.game = game.game AND on_time IS NOT NULL)",
    "with_errors": "errors > 0",
    "no_hands": "hands = 0",
    "partial_score": "NOT score_known AND record_kind = 'game'",
    "tallies": "record_kind = 'tally' AND NOT decided",
    "own_results": "record_kind = 'tally' AND decided",
    "night_totals": "record_kind = 'total'",
    "playoffs": f"({IS_PLAYOFF})",
    "forfeits": "reason IS 'forfeit'",
    **{name: name for name in ("gaps", "unscored", "no_maker", "no_bidding", "unnamed", "guests", "only_teams")},
}


class Total(NamedTuple):
    counts: dict[str, int]
    form: RunningForm


def _work_out(selection: Selection, entrants: Entrants, called_on_time: bool) -> list[Any]:
    ratings, of_results = Ratings(), result_sums(called_on_time)
    for played in results(selection, entrants, called_on_time):
        ratings.enter(played)
    sums = Sums(of_results.of_a_side | _OF_HANDS.of_a_side, of_results.of_a_seat | _OF_HANDS.of_a_seat)
    totals = sorted(summed(selection, entrants, sums).items())
    return [[list(entrant), counts, asdict(ratings[entrant])] for (entrant, _), counts in totals]


def _has_games_to_call(found: dict[str, Any]) -> bool:
    """Whether calling games on time makes any difference, by their coverage."""
    return bool(found["undecided"] > found["undecided_on_time"])


def _coverage(selection: Selection) -> dict[str, Any]:
    query = f"SELECT scoring, min(rules), {sql_sums(_COVERAGE)} FROM game WHERE {selection.chosen} GROUP BY scoring"
    rows = selection.archive.execute(query).fetchall()
    sums = {name: sum(row[place] for row in rows) for place, name in enumerate(_COVERAGE, 2)}
    return sums | {"score_tables": sorted([row[1], row[2]] for row in rows)}


def _whole_archive(archive: Archive) -> dict[str, Any]:
    """What an archive keeps ready, worked out afresh."""
    everything = Selection(archive)
    kept: dict[str, Any] = {"players": _work_out(everything, PLAYERS, False), "coverage": _coverage(everything)}
    if _has_games_to_call(kept["coverage"]):
        kept["players on time"] = _work_out(everything, PLAYERS, True)
    return kept


def keep_ready(archive: Archive) -> None:
    """Store the totals of a changed archive, so that standings need no pass over its games."""
    if not kept_totals.are_ready(archive):
        kept_totals.keep(archive, _whole_archive(archive))


def kept_totals_are_right(archive: Archive) -> bool:
    """Whether the stored totals match the games, to six places, since machines' arithmetic may differ in the last."""

    def rounded(totals: object) -> object:
        return json.loads(json.dumps(totals), parse_float=lambda text: round(float(text), 6))

    return rounded(kept_totals.read(archive)) in (None, rounded(_whole_archive(archive)))


def _part(selection: Selection, name: str, work_out: Callable[[], Any]) -> Any:
    memo = selection.memo
    if name not in memo and selection.is_everything:
        memo |= kept_totals.read(selection.archive) or {}
    if name not in memo:
        memo[name] = work_out()
    return memo[name]


def totals(selection: Selection, called_on_time: bool, pairs: bool = False) -> dict[Entrant, Total]:
    entrants = PARTNERSHIPS if pairs else PLAYERS
    on_time = called_on_time and _has_games_to_call(coverage(selection))
    name = f"{entrants.noun} on time" if on_time else entrants.noun
    rows = _part(selection, name, lambda: _work_out(selection, entrants, on_time))
    return {tuple(entrant): Total(counts, RunningForm(**form)) for entrant, counts, form in rows}


def kept_counts(selection: Selection, called_on_time: bool) -> dict[Entrant, dict[str, int]] | None:
    """Each player's counts, if the archive has them ready."""
    if not selection.is_everything or not kept_totals.are_ready(selection.archive):
        return None
    return {entrant: total.counts for entrant, total in totals(selection, called_on_time).items()}


def coverage(selection: Selection) -> dict[str, Any]:
    """How many games were chosen, and how many games, hands or seats lack each kind of detail."""
    return dict(_part(selection, "coverage", lambda: _coverage(selection)))


_LACKS = {
    "with_errors": ("game", "Counted as scored, despite errors: {}."),
    "undecided": ("game", "Unfinished, so giving no win, draw or loss: {}."),
    "undecided_on_time": ("game", "Abandoned or with no whole score, so giving no win, draw or loss: {}."),
    "partial_score": ("game", "With some or all of the score not known, and only what is known counted: {}."),
    "unnamed": ("seat", "With no player named, so in no row: {}."),
    "only_teams": ("game", "Played by a team whose players are not named, so counted only in team standings: {}."),
    "guests": ("seat", "Taken by a guest, who is not ranked: {}."),
    "tallies": ("score", "With the opponents not known, so counted for points, but not as won or lost or for Elo: {}."),
    "own_results": ("result", "From players' own cards, so counted as won, drawn or lost, but not for Elo: {}."),
    "night_totals": ("score", "A whole night's total, so counted for points, but not as games or for Elo: {}."),
    "no_hands": ("game", "With no hands recorded, so left out of the figures on hands: {}."),
    "gaps": ("gap", "Standing for hands that nobody recorded: {}."),
    "unscored": ("hand", "Not recorded as far as a score, so not among the hands played: {}."),
    "no_maker": ("hand", "With no maker recorded, so left out of calls and defence: {}."),
    "no_bidding": ("hand", "With no bidding recorded, so left out of call rates, and never taken as forced: {}."),
}
OF_GAMES = (
    "with_errors",
    "undecided",
    "partial_score",
    "unnamed",
    "only_teams",
    "guests",
    "tallies",
    "own_results",
    "night_totals",
)
OF_HANDS = ("with_errors", "no_hands", "gaps", "unscored")


def notes_on(selection: Selection, *lacks: str, pools: bool = True, called_on_time: bool = False) -> list[str]:
    """Sentences on what is pooled, and on those of these lacks that the chosen games have."""
    found, notes = coverage(selection), list(selection.notes)
    if called_on_time:
        lacks = tuple("undecided_on_time" if lack == "undecided" else lack for lack in lacks)
    if not found["games"]:
        notes.append("There are no games to count." if selection.is_everything else "No game passes the filters.")
    if pools and len(tables := found["score_tables"]) > 1:
        kinds = listed(f"{rules} ({counted(games, 'game')})" for rules, games in tables[:6])
        notes.append(
            f"Points are pooled over {len(tables)} different score tables: {kinds}. "
            "Choose one ruleset to keep them apart."
        )
    return notes + [
        text.format(counted(found[key], noun)) for key, (noun, text) in _LACKS.items() if key in lacks and found[key]
    ]
