"""What every reader takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ukarec.model.findings import Finding
from ukarec.model.record import Game
from ukarec.model.rules import Rules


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
    #: Set for the reader by `read_source`.
    source: str = ""
    number: int = 0
    format: str = ""

    def is_picked(self, pick: str | None) -> bool:
        return pick in (None, str(self.number), self.game and self.game.id)
