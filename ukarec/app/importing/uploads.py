"""What a file would do to an archive, to be shown before anything is saved."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.app.games.differences import Difference, differences
from ukarec.app.games.lines import GameLine, line_of
from ukarec.app.importing.adding import import_games
from ukarec.app.importing.doubts import ImportQuestion
from ukarec.app.notices import Notice
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input
from ukarec.app.standings.club_tables import ClubTables
from ukarec.app.standings.selecting import selected
from ukarec.archive import database
from ukarec.archive.adding import HELD, Outcome
from ukarec.archive.entering import stored_lookalikes
from ukarec.archive.holding import Answer
from ukarec.archive.keeping import Keeper
from ukarec.archive.revising import ADDED, KNOWN
from ukarec.archive.selection import Filters, opened
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import counted, listed
from ukarec.model.findings import Finding
from ukarec.model.record import Game
from ukarec.stats import League, StatsTable

_MOST_SHOWN = 60


class GameChange(NamedTuple):
    line: GameLine
    #: From the record that it replaces.
    differences: list[Difference]
    #: The game that it may be a copy of.
    resembles: int | None


@dataclass
class Plan:
    """By action of `archive.adding`: how many games meet it, and the first few of them."""

    tally: Counter[str] = field(default_factory=Counter)
    changes: dict[str, list[GameChange]] = field(default_factory=lambda: defaultdict(list))
    #: How many of `tally` are byes.
    byes: Counter[str] = field(default_factory=Counter)
    #: By kind, the byes and fixtures that are added, which are not in `tally`.
    unplayed: Counter[str] = field(default_factory=Counter)
    question: ImportQuestion | None = None
    unreadable: int = 0
    #: The errors in the first few of those.
    refusals: list[Finding] = field(default_factory=list)
    likely_aliases: list[tuple[str, str]] = field(default_factory=list)
    #: Games that are known, but were since corrected or withdrawn in the archive, and stay so.
    overruled: list[int] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    #: Whether the archive now remembers how the sheet was read.
    is_remembered: bool = False

    @property
    def changes_nothing(self) -> bool:
        return self.tally.total() == self.tally[KNOWN] and not self.unplayed and not self.question

    def count_of(self, action: str) -> str:
        """Such as `2 games and 1 bye`. Empty if none meets this action."""
        if action == ADDED:
            counts = {"game": self.tally[action], **self.unplayed}
        else:
            counts = {"game": self.tally[action] - self.byes[action], "bye": self.byes[action]}
        return listed(counted(count, kind) for kind, count in counts.items() if count)

    def hear(self, notice: Notice) -> None:
        # The rest are slips, which a preview shows in place, and remarks on rules, which it asks about.
        if not notice.origin and notice.suggestion is None:
            self.remarks.append(notice.text)

    def read(self, checked: Validation) -> None:
        if not checked.replay and len(self.refusals) < _MOST_SHOWN:
            self.refusals += [finding for finding in checked.findings if finding.severity == "error"]

    def note(self, outcome: Outcome) -> None:
        if outcome.outdated or outcome.is_overruled or outcome.stays_withdrawn:
            self.overruled.append(outcome.game)
        if (game := outcome.checked.entry.game) and game.kind == "bye":
            self.byes[outcome.action] += 1
        if len(shown := self.changes[outcome.action]) < _MOST_SHOWN:
            before, after = outcome.before and outcome.before.entry.game, outcome.checked.entry.game
            line = line_of(outcome.checked, 0 if outcome.action in (ADDED, HELD) else outcome.game)
            shown.append(GameChange(line, differences(before, after) if before and after else [], outcome.resembles))


def _without_trial_numbers(question: ImportQuestion, last_game: int) -> ImportQuestion:
    """The numbers that a dry run gives out are no game's, and move whenever another game is stored."""

    def unnumbered(line: GameLine) -> GameLine:
        return line._replace(number=0) if line.number > last_game else line

    pairs = [pair._replace(stored=unnumbered(pair.stored), held=unnumbered(pair.held)) for pair in question.pairs]
    return question._replace(number=0, pairs=pairs)


def add_file(path: str, given: Input, options: ReadOptions, dry_run: bool, answer: Answer | None = None) -> Plan:
    """Add a file's games; or with `dry_run`, only find what that would do, and what to ask first."""
    with database.reading(path) as archive:
        last_game = archive.number("last_game")
    plan = Plan()
    batch = Batch([given], options, plan.hear)
    batch.on_game = plan.read
    imported = import_games(path, batch, plan.note, dry_run=dry_run, answer=answer, totals=False, asks_first=True)
    if imported.questions:
        plan.question = _without_trial_numbers(imported.questions[0], last_game)
    plan.is_remembered = options.remembers and bool(batch.mappings)
    plan.tally, plan.unplayed = imported.tally, imported.unplayed
    plan.unreadable, plan.likely_aliases = imported.unreadable, imported.likely_aliases
    return plan


def likely_copies(path: str, games: list[Game]) -> dict[int, int]:
    """By its index, each game that may be in the archive already, and the number that it has there."""
    with opened(path, briefly=True) as archive:
        found = stored_lookalikes(Keeper(archive), games)
    return {index: number for index, number in enumerate(found) if number}


def standings_of(given: Input, options: ReadOptions, league: League) -> StatsTable:
    """The table that a file gives by itself."""
    with selected(Batch([given], options), Filters(), Answer.MORE) as selection:
        return ClubTables(lambda: selection, replace(league, best=None, min_games=0)).standings
