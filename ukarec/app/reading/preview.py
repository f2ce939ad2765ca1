"""How a source is read: its tables and columns, what was assumed or left out, and its first games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.app.reading.sources import Input, read_input
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.sheets import SheetReading, reading_of
from ukarec.formats.sheets.mapping import SHAPES, ColumnMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE, IGNORE_TABLE, MEANINGS, UNEXPLAINED
from ukarec.formats.sheets.proposer.questions import SheetQuestion
from ukarec.formats.sheets.proposer.stated import told_text
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.source import Source
from ukarec.model.findings import ANSWER_NEEDED, RULES_NEEDED, Finding

MOST_FINDINGS = 500
_WORDS = MEANINGS | {UNEXPLAINED: "Not explained", IGNORE_TABLE: "Leave out the whole table"}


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
    #: Whether an earlier table has the same headings, and is read alike.
    is_repeat: bool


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
    #: What is open about how a sheet is read.
    questions: list[SheetQuestion] = field(default_factory=list)
    #: Whether each worksheet is read.
    worksheets: dict[str, bool] = field(default_factory=dict)
    #: Whether a mapping that was given or remembered is used, and the rules that it names.
    is_mapped: bool = False
    mapped_rules: str | None = None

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
        return [finding for finding in self.findings if finding.code not in ("assumed", "not_read", ANSWER_NEEDED)]

    @property
    def suggested(self) -> dict[str, str]:
        """The `ReadOptions.columns` that give the likeliest answers about the columns."""
        offers = (finding.suggestion for finding in self.findings if finding.severity == "error")
        values = (value for offer in offers if offer and offer.setting == "column" for value in offer.values)
        return {odd: usual for odd, _, usual in (value.rpartition("=") for value in values)}

    def by_cell(self) -> dict[str, list[Finding]]:
        """The findings by `RowView.places`. One about a whole column is at its heading."""
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            if finding.cell and finding.code != ANSWER_NEEDED:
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
            "questions": [
                {
                    "question": one.text,
                    "why": one.why,
                    "line": one.place.line,
                    "choices": [{"answer": choice.label, **choice.answer._asdict()} for choice in one.choices],
                }
                for one in self.questions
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


def _column_view(table: SheetTable, column: ColumnMapping) -> ColumnView:
    is_of_the_table = table.mapping.shape == IGNORE and column is table.mapping.columns[0]
    meaning = IGNORE_TABLE if is_of_the_table else told_text(column)
    words = _WORDS.get(IGNORE_TABLE if is_of_the_table else column.meaning, column.meaning.capitalize())
    if column.meaning == "score" and table.mapping.shape not in ("game", "hand"):
        words = "Score"
    labels = [
        f"{kind.title()} {text}" if kind in ("round", "game", "part") else text for kind, text in column.of.items()
    ]
    label = f"{', '.join(labels)}: {words[0].lower()}{words[1:]}" if labels else words
    return ColumnView(table.plainest_key(column.at), column.column, table.layout.headings[column.at], meaning, label)


def _view(table: SheetTable, rows: int, is_repeat: bool) -> TableView:
    used = [column.at for column in table.mapping.columns]
    return TableView(
        table.worksheet,
        None if table.mapping.shape == UNEXPLAINED else SHAPES[table.mapping.shape],
        table.line,
        [_column_view(table, column) for column in table.mapping.columns],
        [
            RowView(row.line, [row.cell(at) for at in used], [table.place(row.line, at).cell or "" for at in used])
            for row in table.rows[:rows]
        ],
        len(table.rows),
        is_repeat,
    )


def _add_sheet(seen: Preview, reading: SheetReading, rows: int) -> None:
    firsts = {id(table.mapping): table for table in reversed(reading.tables)}
    seen.tables = [_view(table, rows, firsts[id(table.mapping)] is not table) for table in reading.tables]
    seen.questions, seen.worksheets = reading.proposal.questions, reading.worksheets
    if stated := reading.proposal.stated:
        seen.is_mapped, seen.mapped_rules = True, stated.rules


def preview(given: Input, options: ReadOptions, games: int = 5, rows: int = 30) -> Preview:
    """Read a whole source, keeping its first `games` games and the first `rows` rows of each table."""
    seen = Preview(given.path)

    def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
        yield from read_source(source, options)
        if reading := reading_of(source):
            _add_sheet(seen, reading, rows)

    for entry in read_input(given, options, read=read):
        seen.add(check(entry), games, options.pick)
    seen.rules_assumed &= options.rules is None
    return seen
