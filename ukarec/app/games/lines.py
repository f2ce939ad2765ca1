"""Games in brief, for a list or a message."""

from typing import NamedTuple

from ukarec.analysis.summary import GameSummary, summarise
from ukarec.analysis.validation import Validation, check
from ukarec.archive import doubts, listing, revisions
from ukarec.archive.people import People
from ukarec.archive.selection import Selection
from ukarec.replayer.game import Replay


class GameLine(NamedTuple):
    number: int
    #: Of the record alone. A club's list shows it `as_counted`.
    summary: GameSummary
    errors: int
    warnings: int
    is_held: bool = False

    @property
    def text(self) -> str:
        about = [self.summary.date and self.summary.date[:10], self.summary.event_and_place]
        return ": ".join(filter(None, [", ".join(filter(None, about)), self.summary.result_text]))


def line_of(checked: Validation, number: int = 0, people: People | None = None) -> GameLine:
    """With `people`, the players have the names that the standings use."""
    assert checked.replay
    game, severities = checked.replay.game, [finding.severity for finding in checked.findings]
    members = people.labels_in(game, number) if people else None
    return GameLine(number, summarise(checked.replay, members), severities.count("error"), severities.count("warning"))


def summary_of(replay: Replay, called_on_time: bool = False) -> str:
    """A game in a line: `2026-03-13, round 1: Ann & Bob 10, Cy & Di 7`."""
    summary, identifier = summarise(replay).as_counted(called_on_time), replay.game.id
    about = [summary.date or "undated", summary.event_and_place, identifier and f"id {identifier}"]
    return f"{', '.join(filter(None, about))}: {summary.result_text}"


def stored_line(selection: Selection, number: int) -> GameLine:
    archive = selection.archive
    current = revisions.current_in(archive, number)
    line = line_of(check(revisions.entry_in(archive, current)), number, selection.people)
    return line._replace(is_held=doubts.is_held(archive, number))


def latest_lines(selection: Selection, most: int, skip: int = 0) -> list[GameLine]:
    return [stored_line(selection, number) for number in listing.page_of(selection, skip, most)]
