"""How a source is read: its tables and columns, what was assumed or left out, and its first games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.app.reading.sources import Input, read_input
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.sheets import tables_read
from ukarec.formats.sheets.grid import column_letters
from ukarec.formats.sheets.header import PER_HAND
from ukarec.formats.sheets.meanings import IGNORE, MEANINGS
from ukarec.formats.sheets.tables import SheetTable
from ukarec.formats.sheets.vocabulary import field_of
from ukarec.formats.source import Source
from ukarec.model.findings import RULES_NEEDED, Finding

__all__ = ["MEANINGS", "ColumnView", "Preview", "RowView", "TableView", "preview"]

MOST_FINDINGS = 500
_USUAL = (
    {field_of(usual): usual for usual in MEANINGS} | {usual: usual for usual in MEANINGS} | {"opponent": "opponents"}
)
_WORDS = {name: MEANINGS[usual] for name, usual in _USUAL.items()}


class ColumnView(NamedTuple):
    """`ReadOptions.columns[key] = meaning` changes how the column is read. `meaning` may be one beyond MEANINGS."""

    key: str
    letter: str
    heading: str
    meaning: str
    label: str


class RowView(NamedTuple):
    """A row's text under each column, and the name by which a finding refers to each cell."""

    line: int
    cells: list[str]
    places: list[str]


class TableView(NamedTuple):
    """`layout` is in plain words, or None if the headings were not understood."""

    worksheet: str
    layout: str | None
    line: int
    columns: list[ColumnView]
    rows: list[RowView]
    row_count: int


@dataclass
class Preview:
    source: str
    #: `sheet`, `log`, `json` and so on, or "" if it was not recognised.
    format: str = ""
    tables: list[TableView] = field(default_factory=list)
    #: How many records there are of each kind, and how many are `unreadable`.
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    findings_not_shown: int = 0
    games: list[Validation] = field(default_factory=list)
    rules_assumed: bool = False
    has_errors: bool = False
    #: For each game that cannot be counted until the rules are named, the error that asks for them.
    rules_questions: list[Finding] = field(default_factory=list)

    @property
    def fitting_presets(self) -> list[str]:
        """The presets that fit what is written in any of those games, with those that fit the most first."""
        offers = (question.suggestion for question in self.rules_questions)
        fits = Counter(preset for offer in offers if offer for preset in offer.values)
        return [preset for preset, _ in fits.most_common()]

    @property
    def assumed(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.code == "assumed"]

    @property
    def left_out(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.code == "not_read"]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.code not in ("assumed", "not_read")]

    @property
    def suggested(self) -> dict[str, str]:
        """After a refusal, the `ReadOptions.columns` under which the headings would be understood."""
        offers = (finding.suggestion for finding in self.problems if finding.severity == "error")
        values = (value for offer in offers if offer and offer.setting == "column" for value in offer.values)
        return {odd: usual for odd, _, usual in (value.rpartition("=") for value in values)}

    def by_cell(self) -> dict[str, list[Finding]]:
        """The findings by `RowView.places`. One about a whole column is at its heading."""
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            if finding.cell:
                found.setdefault(finding.cell, []).append(finding)
        return found

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "format": self.format or None,
            "tables": [
                table._asdict()
                | {"columns": [column._asdict() for column in table.columns]}
                | {"rows": [{"line": row.line, "cells": row.cells} for row in table.rows]}
                for table in self.tables
            ],
            "counts": dict(self.counts),
            "findings": [finding.to_dict() for finding in self.findings],
            "findings_not_shown": self.findings_not_shown,
            "suggested": self.suggested,
            "games": [game.entry.game.to_dict() for game in self.games if game.entry.game],
        }

    def add(self, checked: Validation, games: int, pick: str | None) -> None:
        entry = checked.entry
        self.format = self.format or entry.format
        self.counts[entry.game.kind if entry.game else "unreadable"] += 1
        self.rules_assumed |= not entry.states_rules
        self.rules_questions += [finding for finding in entry.findings if finding.code == RULES_NEEDED]
        self.has_errors |= not checked.valid
        shown = checked.findings[: MOST_FINDINGS - len(self.findings)]
        self.findings += shown
        self.findings_not_shown += len(checked.findings) - len(shown)
        if entry.game and len(self.games) < games and entry.is_picked(pick):
            self.games.append(checked)


def _meaning(table: SheetTable, column: int) -> tuple[str, str]:
    """The usual heading for a column's field, and its plain words."""
    header = table.header
    name = header.fields.get(column)
    if name is None:
        return IGNORE, MEANINGS[IGNORE]
    label, _, name = name.rpartition(": ")
    if label:
        name = "score" if name == "total" else name
        label = label if label.startswith(("round", "game")) else label.partition(" ")[2]
        return f"{label} {name}", f"{label[0].upper()}{label[1:]}: {_WORDS.get(name, name).lower()}"
    if header.has_winners and name in ("pair 1", "pair 2"):
        usual = "winners" if name == "pair 1" else "losers"
    elif name.startswith(("score", "points")) and name[-1].isdigit() and header.layout != PER_HAND:
        usual = f"score {name[-1]}"
    else:
        usual = "total" if name == "sum" else _USUAL.get(name, name)
    return usual, MEANINGS.get(usual, usual.capitalize())


def _view(table: SheetTable, rows: int) -> TableView:
    headings, shown = table.header.headings, table.rows[:rows]
    used = [at for at, heading in enumerate(headings) if heading or any(row.cell(at) for row in shown)]
    return TableView(
        table.worksheet,
        table.header.layout,
        table.line,
        [ColumnView(table.key(at), column_letters(at), headings[at], *_meaning(table, at)) for at in used],
        [
            RowView(row.line, [row.cell(at) for at in used], [table.place(row.line, at).cell or "" for at in used])
            for row in shown
        ],
        len(table.rows),
    )


def preview(given: Input, options: ReadOptions, games: int = 5, rows: int = 30) -> Preview:
    """Read a whole source, keeping its first `games` games and the first `rows` rows of each table."""
    seen = Preview(given.path)

    def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
        yield from read_source(source, options)
        seen.tables = [_view(table, rows) for table in tables_read(source)]

    for entry in read_input(given, options, read=read):
        seen.add(check(entry), games, options.pick)
    seen.rules_assumed &= options.rules is None
    return seen
