"""Lists and overviews of the chosen games, from the derived rows."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ukarec.analysis.summary import GameSummary, SideResult
from ukarec.archive.derived import LATEST_FIRST
from ukarec.archive.revisions import REVISION
from ukarec.archive.selection import Selection
from ukarec.model.cards import SEATS
from ukarec.model.names import NameKind, ReadName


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


def result_column(called_on_time: bool) -> str:
    """The column of the `seat` table that has each side's result."""
    return "on_time" if called_on_time else "result"


class ListedRecord(NamedTuple):
    """A stored game, told from its derived rows. They do not hold its table, so its summary has none."""

    number: int
    summary: GameSummary
    id: str | None
    rules: str
    hands: int
    errors: int
    findings: int
    revisions: int
    held: bool

    def to_dict(self) -> dict[str, Any]:
        summary = self.summary
        return {
            "game": self.number,
            "id": self.id,
            "date": summary.date,
            "event": summary.event,
            "round": summary.round,
            "rules": self.rules,
            "players": {seat: player.shown or None for seat, player in summary.players.items()},
            "teams": summary.teams,
            "kind": summary.kind,
            "score": summary.score if len(summary.score) == len(summary.results) else None,
            "partial_score": summary.score,
            "winner": summary.winner,
            "results": {side: own.result for side, own in summary.results.items()},
            "reason": summary.reason,
            "finished": summary.finished,
            "hands": self.hands,
            "valid": not self.errors,
            "findings": self.findings,
            "revisions": self.revisions,
            "held": self.held,
        }


def _seated(selection: Selection, spelling: int | None, guest: str | None) -> ReadName:
    if spelling:
        return ReadName(NameKind.MEMBER, selection.people.by_spelling[spelling].label)
    return ReadName(NameKind.GUEST, guest) if guest else ReadName(NameKind.UNKNOWN, "")


def listing(selection: Selection, called_on_time: bool, where: str | None = None) -> Iterator[ListedRecord]:
    """The chosen games and those held, in the order added, with aliases applied. `where` replaces the chosen games."""
    cursor = selection.archive.connection.cursor()
    cursor.row_factory = sqlite3.Row
    cursor.execute(
        f"""SELECT game, id, date, event, round, game_number, rules, game.hands, errors, findings,
            record_kind, reason, finished, score_known, seat, side, spelling, guest, team,
            result, points_for, points_against,
            (SELECT count(*) FROM revision WHERE revision.game = game.game AND kind = '{REVISION}') AS revisions
        FROM game JOIN seat USING (game) WHERE {where or selection.listed} ORDER BY game"""
    )
    held = set(selection.held)
    for number, group in groupby(cursor, itemgetter("game")):
        seats = sorted(group, key=lambda row: SEATS.index(row["seat"]))
        game = seats[0]
        summary = GameSummary(
            kind=game["record_kind"],
            date=game["date"],
            event=game["event"],
            round=game["round"],
            table=None,
            game_number=game["game_number"],
            players={row["seat"]: _seated(selection, row["spelling"], row["guest"]) for row in seats},
            teams={row["side"]: row["team"] for row in seats if row["team"]},
            results={row["side"]: SideResult(row["result"], row["points_for"], row["points_against"]) for row in seats},
            reason=game["reason"],
            finished=bool(game["finished"]),
            score_known=bool(game["score_known"]),
        )
        about = {name: game[name] for name in ("id", "rules", "hands", "errors", "findings", "revisions")}
        yield ListedRecord(number, summary.as_counted(called_on_time), held=number in held, **about)
