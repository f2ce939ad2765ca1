"""Lists and overviews of the chosen games, from the derived rows."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ukarec.analysis.facts.seats import WIN
from ukarec.archive.derived import LATEST_FIRST
from ukarec.archive.revisions import REVISION
from ukarec.archive.selection import Selection
from ukarec.model.cards import SEATS


class Overview(NamedTuple):
    """`event` is None unless every game has the same one. `first` and `last` are of the `dated` games."""

    event: str | None
    first: str
    last: str
    dated: int
    with_findings: int


def overview(selection: Selection) -> Overview:
    query = f"""SELECT CASE WHEN count(event) = count(*) AND min(event) = max(event) THEN min(event) END,
        min(date), max(date), count(date), sum(findings > 0) FROM game WHERE {selection.chosen}"""
    return Overview(*selection.archive.execute(query).fetchone())


def rule_sets(selection: Selection) -> list[str]:
    query = f"SELECT DISTINCT rules FROM game WHERE {selection.chosen} ORDER BY 1"
    return [name for (name,) in selection.archive.execute(query)]


def latest(selection: Selection, most: int, with_findings: bool = False) -> list[int]:
    """The numbers of the latest games; or of the latest with findings, those with errors first."""
    rest = "AND findings > 0 ORDER BY errors > 0 DESC," if with_findings else "ORDER BY"
    query = f"SELECT game FROM game WHERE {selection.chosen} {rest} {LATEST_FIRST} LIMIT {most}"
    return [game for (game,) in selection.archive.execute(query)]


def record_count(selection: Selection) -> int:
    """Byes and fixtures too, as in `page_of`."""
    return int(selection.archive.value(f"SELECT count(*) FROM game WHERE {selection.stored}"))


def page_of(selection: Selection, skip: int, most: int) -> list[int]:
    """Some records' numbers, latest first. Byes and fixtures are among them, so that they can be found."""
    query = f"SELECT game FROM game WHERE {selection.stored} ORDER BY {LATEST_FIRST} LIMIT ? OFFSET ?"
    return [game for (game,) in selection.archive.execute(query, (most, skip))]


def listing(selection: Selection) -> Iterator[dict[str, Any]]:
    """A summary of each game, with aliases applied."""
    people = selection.people.by_spelling
    rows = selection.archive.execute(
        f"""SELECT game, id, date, event, round, rules, game.hands, finished, errors, findings, record_kind,
            (SELECT count(*) FROM revision WHERE revision.game = game.game AND kind = '{REVISION}'),
            seat, side, spelling, result, points_for, guest, team
        FROM game JOIN seat USING (game) WHERE {selection.listed} ORDER BY game"""
    )
    held = set(selection.held)
    for about, group in groupby(rows, itemgetter(slice(12))):
        game, identifier, date, event, round_, rules, hands, finished, errors, findings, kind, revisions = about
        seats = sorted((row[12:] for row in group), key=lambda row: SEATS.index(row[0]))
        score = {side: points for _, side, _, _, points, *_ in seats}
        yield {
            "game": game,
            "id": identifier,
            "date": date,
            "event": event,
            "round": round_,
            "rules": rules,
            "players": {
                seat: people[spelling].label if spelling else guest for seat, _, spelling, *_, guest, _ in seats
            },
            "teams": {side: team for _, side, *_, team in seats if team},
            "kind": kind,
            "score": None if None in score.values() else score,
            "partial_score": {side: points for side, points in score.items() if points is not None},
            "winner": next((side for _, side, _, result, *_ in seats if result == WIN), None),
            "finished": bool(finished),
            "hands": hands,
            "valid": not errors,
            "findings": findings,
            "revisions": revisions,
            "held": game in held,
        }
