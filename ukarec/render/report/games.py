"""The games that a report lists, replays and finds fault with. It reads a bounded number, however many there are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

from ukarec.archive import revisions
from ukarec.archive.selection import Selection
from ukarec.checked import Checked, check
from ukarec.errors import counted, listed
from ukarec.facts.seats import is_decided, standings_of
from ukarec.findings import SHEET_SLIPS, Finding
from ukarec.record import Game
from ukarec.render.charts.scope import day_text
from ukarec.replayer.game import Replay

MOST_LISTED = 500
MOST_REPLAYS, MOST_REPLAYED_HANDS = 100, 2_000
MOST_DISPUTED, MOST_REMARKS_A_GAME = 100, 20
_MOST_IN_A_PART = 12
_LATEST_FIRST = "date DESC, CASE WHEN date IS NOT NULL THEN CAST(round AS INTEGER) END DESC, game DESC"
_ENDINGS = {"time": "ended by time", "ruling": "ended by a ruling"}


class Unreadable(list[Checked]):
    """The first few games that could not be read. The statistics count them all."""

    def note(self, checked: Checked) -> None:
        if checked.replay is None and len(self) < MOST_DISPUTED:
            self.append(checked)


class Side(NamedTuple):
    name: str
    points: int | None
    won: bool


class Listed(NamedTuple):
    key: str
    day: str
    place: str
    sides: list[Side]
    remark: str


class Remark(NamedTuple):
    """A finding or a ruling. `kind` is error, slip, warning, note or ruling."""

    kind: str
    text: str
    line: int | None = None
    cell: str | None = None
    hand: int | None = None
    move: int | None = None


class Dispute(NamedTuple):
    """`game` is None for one that could not be read."""

    game: Listed | None
    source: str
    number: int
    remarks: list[Remark]
    more: int


@dataclass
class Games:
    listed: list[Listed] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    replays: dict[str, Checked] = field(default_factory=dict)
    #: What each bound left out, under the section that it shortens.
    cuts: dict[str, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return list(self.cuts.values())

    def by_day(self) -> Iterator[tuple[str, list[Listed]]]:
        """A long day comes in parts, which can stand side by side."""
        dated = any(game.day for game in self.listed)
        for day, group in groupby(self.listed, lambda game: game.day):
            played = list(group)
            for start in range(0, len(played), _MOST_IN_A_PART):
                title = (day or "No date") + ", continued" * bool(start)
                yield title if dated else "", played[start : start + _MOST_IN_A_PART]

    def file_names(self) -> dict[str, str]:
        """A page is sent round, so it names a file's folders only where two files would be confused."""
        names = {dispute.source: PureWindowsPath(dispute.source).name for dispute in self.disputes}
        uses = Counter(names.values())
        return {source: name if uses[name] == 1 else source for source, name in names.items()}


def _side_name(selection: Selection, game: Game, side: str) -> str:
    return " & ".join(selection.people.label(game, seat) or game.seat_label(seat) for seat in side)


def _listed(selection: Selection, key: str, replay: Replay) -> Listed:
    game = replay.game
    sides = [
        Side(_side_name(selection, game, side), standing.points_for, side == replay.winner)
        for side, standing in standings_of(replay).items()
    ]
    remarks = [] if replay.score_known else ["some points not recorded"]
    if game.result:
        remarks.append(_ENDINGS.get(game.result.reason, game.result.reason))
    elif not replay.winner:
        remarks.append("drawn" if is_decided(replay) else "unfinished")
    places = [f"{word} {label}" for word, label in (("round", game.round), ("table", game.table)) if label is not None]
    place, day = ", ".join(places), day_text(game.date) if game.date else ""
    return Listed(key, day, place[:1].upper() + place[1:], sides, "; ".join(remarks).capitalize())


def _remark(finding: Finding) -> Remark:
    kind = "slip" if finding.code in SHEET_SLIPS and finding.severity != "error" else finding.severity
    return Remark(kind, finding.message, finding.line, finding.cell, finding.hand, finding.move)


def _rulings(game: Game) -> Iterator[Remark]:
    for number, hand in enumerate(game.hands, 1):
        if ruling := hand.ruling:
            award = listed(f"{points} to {game.side_label(side)}" for side, points in ruling.points.items() if points)
            text = f"Hand {number}: {ruling.by or 'the referee'} gave {award or 'no points'}. {ruling.reason or ''}"
            yield Remark("ruling", text.strip(), hand=number)


def _dispute(checked: Checked, game: Listed | None) -> Dispute:
    entry = checked.entry
    remarks = [*map(_remark, checked.findings), *(_rulings(entry.game) if entry.game else ())]
    more = max(0, len(remarks) - MOST_REMARKS_A_GAME)
    if more:
        remarks.sort(key=lambda remark: remark.kind != "error")
    return Dispute(game, entry.source, entry.number, remarks[:MOST_REMARKS_A_GAME], more)


def _has_card_play(game: Game) -> bool:
    return any(" play " in move for hand in game.hands for move in hand.moves)


def _read(selection: Selection, number: int) -> Checked:
    """As from its first source, even in an archive, so that a finding has its file and line."""
    return check(revisions.current_of(revisions.history(selection.archive, number)).entry())


def gather(selection: Selection, unreadable: Unreadable) -> Games:
    """The latest games, and the latest with findings. Those with errors have first claim on every bound."""

    def numbers(condition: str, order: str, most: int) -> list[int]:
        query = f"SELECT game FROM game WHERE {selection.chosen} AND {condition} ORDER BY {order} LIMIT {most}"
        return [game for (game,) in selection.archive.execute(query)]

    faulty = numbers("findings > 0", f"errors > 0 DESC, {_LATEST_FIRST}", MOST_DISPUTED)
    latest = numbers("1", _LATEST_FIRST, MOST_LISTED)
    games, rows = Games(), {}
    disputes: list[Dispute] = []
    room, not_replayed, not_shown = MOST_REPLAYED_HANDS, 0, 0
    for number in dict.fromkeys(faulty + latest):
        checked = _read(selection, number)
        assert checked.replay
        game, rows[number] = checked.replay.game, _listed(selection, str(number), checked.replay)
        if (dispute := _dispute(checked, rows[number])).remarks:
            if len(disputes) < MOST_DISPUTED:
                disputes.append(dispute)
            else:
                not_shown += not checked.findings
        if _has_card_play(game):
            if len(games.replays) < MOST_REPLAYS and len(game.hands) <= room:
                games.replays[str(number)], room = checked, room - len(game.hands)
            else:
                not_replayed += 1
    games.listed = [rows[number] for number in reversed(latest)]
    disputes.reverse()
    disputes.sort(key=lambda dispute: all(remark.kind != "error" for remark in dispute.remarks))
    games.disputes = [*(_dispute(checked, None) for checked in unreadable), *disputes]
    not_shown += selection.archive.value(f"SELECT count(*) FROM game WHERE {selection.chosen} AND findings > 0")
    games.cuts = _cuts(selection.count, not_replayed, not_shown - len(faulty), len(unreadable))
    return games


def _cuts(games: int, not_replayed: int, not_shown: int, unreadable: int) -> dict[str, str]:
    cuts = {}
    if games > MOST_LISTED:
        cuts["games"] = (
            f"Only the latest {MOST_LISTED:,} of {games:,} games are listed, with their rulings. The figures count all."
        )
    if not_replayed:
        cuts["replays"] = (
            f"A report holds at most {MOST_REPLAYS} replays and {MOST_REPLAYED_HANDS:,} hands: disputed games first, "
            f"then the latest. Listed with card play but no replay: {counted(not_replayed, 'game')}."
        )
    if not_shown:
        cuts["disputes"] = (
            f"Disputes and slips stop at {MOST_DISPUTED} games, errors first. "
            f"Not shown: {counted(not_shown, 'game')}. `ukarec validate` lists them all."
        )
    if unreadable >= MOST_DISPUTED:
        cuts["unreadable"] = f"Only the first {unreadable} games that could not be read are shown."
    return cuts
