"""What every reader takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ukarec.model.errors import Suggestion
from ukarec.model.findings import Finding
from ukarec.model.record import Game
from ukarec.model.rules import Rules

if TYPE_CHECKING:
    from ukarec.formats.sheets.mapping import SheetMapping


@dataclass(frozen=True)
class ReadOptions:
    #: The rules for sources that state none. None means the default, which the user is told about.
    rules: Rules | None = None
    #: Use `preset` (if any) and `changes` even where a source states its own rules.
    force_rules: bool = False
    preset: Rules | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    #: Also check each record against the JSON Schema.
    strict: bool = False
    #: `dmy` or `mdy`, for dates that could be either.
    date_order: str | None = None
    #: Whether `rules` are only the club's, so that a mapping's come first.
    has_club_rules: bool = False
    #: Whether the club's games may stop short of the target.
    called_on_time: bool = False
    #: How to read a score sheet; and the mappings that an archive remembers, the latest first.
    mapping: "SheetMapping | None" = None
    remembered: tuple["SheetMapping", ...] = ()
    #: The club's own headings, for sheets that no mapping covers.
    club_columns: Mapping[str, str] = field(default_factory=dict)
    #: Whether an archive that takes a sheet's games is to remember how it was read.
    remembers: bool = False
    #: What a cell's text stands for. This and the next three amend a mapping.
    words: Mapping[str, str] = field(default_factory=dict)
    #: A score sheet's odd headings, each with the usual heading it stands for.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: The only worksheets to read, or none for all.
    sheets: tuple[str, ...] = ()
    #: Names in a sheet that are teams, however much they look like two players.
    teams: tuple[str, ...] = ()
    #: The only game wanted, by number or id. A reader may use it to skip the rest.
    pick: str | None = None
    #: False for a job that only shows a game and its faults, and so may assume rules that overturn its written score.
    ask_for_rules: bool = True

    @property
    def has_own_rules(self) -> bool:
        return self.rules is not None and not self.has_club_rules

    @property
    def mappings(self) -> tuple["SheetMapping", ...]:
        return (self.mapping, *self.remembered) if self.mapping else self.remembered

    def answered(self, answer: Suggestion) -> "ReadOptions":
        """With the amendment that answers a question about a sheet."""
        if answer.setting == "date_order":
            return replace(self, date_order=answer.values[0])
        pairs = {key: meaning for key, _, meaning in (value.rpartition("=") for value in answer.values)}
        if answer.setting == "word":
            return replace(self, words={**self.words, **pairs})
        return replace(self, columns={**self.columns, **pairs})

    @property
    def fallback_rules(self) -> Rules:
        return self.rules or Rules.of().changed(**self.changes)

    def rules_for(self, stated: Rules | None) -> Rules:
        """The rules to read a game by, given what its source states."""
        if stated is None:
            return self.fallback_rules
        return (self.preset or stated).changed(**self.changes) if self.force_rules else stated


class Place(NamedTuple):
    """A line of the source, and for a sheet its cell, such as `F12`."""

    line: int
    cell: str | None = None


#: Gives the place in the source of a finding that replay made.
Locator = Callable[[Finding], Place | None]


@dataclass(slots=True)
class Entry:
    """One game as a reader found it. `game` is None when it could not be read, and `findings` then says why."""

    game: Game | None
    findings: list[Finding] = field(default_factory=list)
    #: The line the game starts on, and the game's own part of the source as text.
    line: int | None = None
    text: str = ""
    locate: Locator | None = None
    #: False when the source gave no rules, so that ReadOptions supplied them.
    states_rules: bool = True
    #: For a sheet that left no table in question, how it was read.
    mapping: "SheetMapping | None" = None
    #: Set for the reader by `read_source`.
    source: str = ""
    number: int = 0
    format: str = ""

    def is_picked(self, pick: str | None) -> bool:
        return pick in (None, str(self.number), self.game and self.game.id)
