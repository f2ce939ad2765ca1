"""The games that a report lists, replays and finds fault with. It reads a bounded number, however many there are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

from ukarec.analysis.frames.annotated import fits_a_page
from ukarec.analysis.summary import GameSummary, summarise
from ukarec.analysis.validation import Validation, check
from ukarec.app.notices import Wording
from ukarec.app.standings.scope import day_text
from ukarec.app.standings.season import Season
from ukarec.archive import doubts, listing, revisions
from ukarec.archive.selection import Selection
from ukarec.model.errors import Suggestion, counted, listed
from ukarec.model.findings import SHEET_SLIPS, Finding
from ukarec.model.record import Game
from ukarec.replayer.game import Replay

MOST_LISTED = 500
MOST_REPLAYS, MOST_REPLAYED_HANDS = 100, 2_000
MOST_DISPUTED, MOST_REMARKS_A_GAME = 100, 20
_MOST_UNFOLDED = 60
#: The findings of a sheet that are nobody's slip, and what to call them.
_NOT_SLIPS = {"not_read": "unread", "not_a_game": "unread", "assumed": "assumed"}


class UnreadGames(list[Validation]):
    """The first few games that could not be read. The statistics count them all."""

    def note(self, checked: Validation) -> None:
        if checked.replay is None and len(self) < MOST_DISPUTED:
            self.append(checked)


class ListedGame(NamedTuple):
    key: str
    summary: GameSummary

    @property
    def day(self) -> str:
        return day_text(self.summary.date) if self.summary.date else ""


class Remark(NamedTuple):
    """A finding or a ruling. `kind` is error, slip, unread, assumed, warning, note or ruling."""

    kind: str
    text: str
    line: int | None = None
    cell: str | None = None
    hand: int | None = None
    #: Where its replay opens: a move, or else the hand's `finding` or `end`.
    move: int | str | None = None


class Dispute(NamedTuple):
    """`game` is None for one that could not be read."""

    game: ListedGame | None
    source: str
    number: int
    remarks: list[Remark]
    more: int


class DoubtedGame(NamedTuple):
    game: ListedGame
    source: str
    number: int


class DoubtedPair(NamedTuple):
    """Two games that may be one."""

    games: list[DoubtedGame]
    why: str


@dataclass
class ReportGames:
    listed: list[ListedGame] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    doubts: list[DoubtedPair] = field(default_factory=list)
    replays: dict[str, Validation] = field(default_factory=dict)
    #: What the readers assumed or left out, each once.
    reading_notes: dict[str, None] = field(default_factory=dict)
    #: What each bound left out, under the section that it shortens.
    cuts: dict[str, str] = field(default_factory=dict)

    def by_day(self) -> Iterator[tuple[str, list[ListedGame], bool]]:
        """Each day's title and games, the latest day first; and whether it starts folded, to shorten a long list."""
        days = [(day, list(group)) for day, group in groupby(self.listed, lambda game: game.day)]
        for at, (day, played) in enumerate(reversed(days)):
            yield day or "No date" * (len(days) > 1), played, at > 0 and len(self.listed) > _MOST_UNFOLDED

    def file_names(self) -> dict[str, str]:
        """What to call each source. A page is sent round, so folders are named only to tell two files apart."""
        sources = [one.source for one in self.disputes] + [one.source for doubt in self.doubts for one in doubt.games]
        names = {source: PureWindowsPath(source).name for source in sources}
        uses = Counter(names.values())
        return {source: name if uses[name] == 1 else source for source, name in names.items()}


def _listed(season: Season, number: int, replay: Replay) -> ListedGame:
    summary = summarise(replay, season.selection.names_in(replay.game, number))
    return ListedGame(str(number), summary.as_counted(season.league.called_on_time))


def _is_reading_note(finding: Finding) -> bool:
    """Whether a finding only says how the source was read, which is nobody's slip."""
    return finding.severity == "note" and finding.code in SHEET_SLIPS


def _remark(finding: Finding) -> Remark:
    of_a_sheet = finding.code in SHEET_SLIPS and finding.severity != "error"
    kind = _NOT_SLIPS.get(finding.code, "slip") if of_a_sheet else finding.severity
    return Remark(kind, finding.message, finding.line, finding.cell, finding.hand, finding.move or "finding")


def _rulings(game: Game) -> Iterator[Remark]:
    for number, hand in enumerate(game.hands, 1):
        if ruling := hand.ruling:
            award = listed(f"{points} to {game.side_label(side)}" for side, points in ruling.points.items() if points)
            text = f"Hand {number}: {ruling.by or 'the referee'} gave {award or 'no points'}. {ruling.reason or ''}"
            yield Remark("ruling", text.strip(), hand=number, move="end")


def _dispute(checked: Validation, game: ListedGame | None) -> Dispute:
    entry = checked.entry
    findings = [finding for finding in checked.findings if not _is_reading_note(finding)]
    remarks = [*map(_remark, findings), *(_rulings(entry.game) if entry.game else ())]
    more = max(0, len(remarks) - MOST_REMARKS_A_GAME)
    if more:
        remarks.sort(key=lambda remark: remark.kind != "error")
    return Dispute(game, entry.source, entry.number, remarks[:MOST_REMARKS_A_GAME], more)


def _has_card_play(game: Game) -> bool:
    return any(" play " in move for hand in game.hands for move in hand.moves)


def _read(selection: Selection, number: int) -> Validation:
    """A game as from its first source, even in an archive, so that a finding has its file and line."""
    return check(revisions.current_in(selection.archive, number).entry())


def _doubted(season: Season, number: int) -> DoubtedGame:
    checked = _read(season.selection, number)
    assert checked.replay
    return DoubtedGame(_listed(season, number, checked.replay), checked.entry.source, checked.entry.number)


def gather(season: Season, unreadable: UnreadGames) -> ReportGames:
    """The latest games, and the latest with findings. Those with errors have first claim on every bound."""
    selection = season.selection
    faulty = listing.latest(selection, MOST_DISPUTED, with_findings=True)
    latest = listing.latest(selection, MOST_LISTED)
    games, rows = ReportGames(), {}
    disputes: list[Dispute] = []
    room, not_replayed, not_shown = MOST_REPLAYED_HANDS, 0, 0
    for number in dict.fromkeys(faulty + latest):
        checked = _read(selection, number)
        assert checked.replay
        game, rows[number] = checked.replay.game, _listed(season, number, checked.replay)
        games.reading_notes.update(dict.fromkeys(one.message for one in checked.findings if _is_reading_note(one)))
        if (dispute := _dispute(checked, rows[number])).remarks:
            if len(disputes) < MOST_DISPUTED:
                disputes.append(dispute)
            else:
                not_shown += not checked.findings
        if _has_card_play(game):
            if len(games.replays) < MOST_REPLAYS and len(game.hands) <= room and fits_a_page(checked.replay.hands):
                games.replays[str(number)], room = checked, room - len(game.hands)
            else:
                not_replayed += 1
    games.listed = [rows[number] for number in reversed(latest)]
    disputes.reverse()
    disputes.sort(key=lambda dispute: all(remark.kind != "error" for remark in dispute.remarks))
    games.disputes = [*(_dispute(checked, None) for checked in unreadable), *disputes]
    not_shown += listing.overview(selection).with_findings
    games.cuts = _cuts(selection.count, not_replayed, not_shown - len(faulty), len(unreadable), season.word)
    pairs = list(doubts.unsettled(selection.archive, selection.stored))
    games.doubts = [
        DoubtedPair([_doubted(season, one) for one in pair[:2]], pair.why) for pair in pairs[-MOST_DISPUTED:]
    ]
    if pairs[MOST_DISPUTED:]:
        games.cuts["doubts"] = f"Only the last {MOST_DISPUTED} of {len(pairs):,} pairs in doubt are shown."
    return games


def _cuts(games: int, not_replayed: int, not_shown: int, unreadable: int, word: Wording) -> dict[str, str]:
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
        cut = f"Disputes and slips stop at {MOST_DISPUTED} games, errors first."
        cuts["disputes"] = word(f"{cut} Not shown: {counted(not_shown, 'game')}.", Suggestion("all_findings"))
    if unreadable >= MOST_DISPUTED:
        cuts["unreadable"] = f"Only the first {unreadable} games that could not be read are shown."
    return cuts
