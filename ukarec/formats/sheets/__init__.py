"""Score sheets, in four parts.

The `proposer` looks at the cells and gives a `mapping`, with any questions. The `reader` makes games of the cells by
that mapping, and the `checks` report what looks wrong in them.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.grids.grid import Grid, delimited_rows
from ukarec.formats.sheets import checks
from ukarec.formats.sheets.mapping import SheetMapping
from ukarec.formats.sheets.proposer import Proposal, propose
from ukarec.formats.sheets.proposer.recognising import A_TABLE, best_delimiter, evidence_in
from ukarec.formats.sheets.reader import read_tables, unread
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable, tables_in
from ukarec.formats.source import Source
from ukarec.model.findings import malformed
from ukarec.model.record import UNPLAYED_KINDS
from ukarec.model.rules import parse_rules_text


class SheetReading(NamedTuple):
    proposal: Proposal
    tables: list[SheetTable]
    #: Whether each worksheet is read.
    worksheets: dict[str, bool]


# A source can be read only once, but a workbook is opened to be recognised, and a preview looks at its tables too.
_grids: WeakKeyDictionary[Source, list[Grid]] = WeakKeyDictionary()
_readings: WeakKeyDictionary[Source, SheetReading] = WeakKeyDictionary()


def _is_workbook(source: Source) -> bool:
    head, name = source.head_bytes, source.name.lower().removesuffix(".gz")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return name.endswith((".xls", ".xlsx")) or "Workbook".encode("utf-16-le") in head
    is_marked = b"xl/" in head or b"opendocument.spreadsheet" in head[:200]
    return head.startswith(b"PK\x03\x04") and (is_marked or name.endswith((".xlsx", ".xlsm", ".ods")))


def _grids_of(source: Source, options: ReadOptions) -> list[Grid]:
    if source not in _grids and _is_workbook(source):
        from ukarec.formats.grids.workbook import worksheets

        shown = [name for mapping in options.mappings for name, use in mapping.worksheets.items() if use == "read"]
        _grids[source] = worksheets(source.data(), options.sheets, shown)
    elif source not in _grids:
        delimiter = best_delimiter(source, options)[1]
        rows = delimited_rows(source.text(), delimiter)
        _grids[source] = [Grid("", [row for row in rows if row.line > 1 or not re.match('(?i)"?sep=', row.text)])]
    return _grids[source]


def recognises(source: Source, options: ReadOptions) -> bool:
    if _is_workbook(source):
        return any(evidence_in(grid, options) > A_TABLE for grid in _grids_of(source, options))
    return best_delimiter(source, options)[0] > A_TABLE


def is_tabular(source: Source, options: ReadOptions) -> bool:
    """Whether a source that no format recognises could be read once its columns are explained."""
    return _is_workbook(source) or best_delimiter(source, options)[0] >= A_TABLE


def proposal_for(source: Source, options: ReadOptions) -> Proposal:
    return propose(_grids_of(source, options), options)


def reading_of(source: Source) -> SheetReading | None:
    """How a source was read, if it was a sheet."""
    return _readings.get(source)


def _tables_in(grids: list[Grid], mapping: SheetMapping, notes: Notes) -> list[SheetTable]:
    tables = []
    for grid in grids:
        prefix = f"{grid.name}!" * (len(grids) > 1)
        unread.name_worksheet(grid, prefix, mapping.reads(grid), notes)
        for row in grid.rows:
            row.used = 0  # The proposer's trials have read some.
        tables += tables_in(grid, prefix, mapping.tables) if mapping.reads(grid) else []
    return tables


def _entries(tables: list[SheetTable], proposal: Proposal, options: ReadOptions) -> Iterator[Entry]:
    """A table with a question open, or that is refused, gives only that error."""
    stopped = [(one.table, one.finding) for one in proposal.questions if one.table] + proposal.refusals
    tables, notes = [table for table in tables if all(table.mapping != held for held, _ in stopped)], proposal.notes
    drafts = deque(read_tables([table for table in tables if table.mapping.is_read], proposal.mapping, options, notes))
    checks.report_on(drafts, options, notes)
    for table in tables:
        (unread.name_the_rest if table.mapping.is_read else unread.name_whole_table)(table, notes)
    errors = [Entry(None, [finding], finding.line) for _, finding in stopped]
    is_left_out = not any(table.mapping.is_read for table in tables) and any(notes.findings())
    if not (drafts or errors) and (is_left_out or any(one.severity != "note" for one in notes.findings())):
        errors.append(Entry(None, [malformed("No row is read as a game. Check what each column means.", 1)], 1))
    if drafts or errors:
        (drafts[0] if drafts else errors[0]).findings.extend(notes.findings())
    # Byes and fixtures come last, so that they take no game's number.
    while drafts and drafts[0].kind not in UNPLAYED_KINDS:
        yield drafts.popleft().entry()
    yield from errors
    yield from (draft.entry() for draft in drafts)


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    grids, proposal = _grids_of(source, options), proposal_for(source, options)
    mapping, given = proposal.mapping, options.mapping
    tables = _tables_in(grids, mapping, proposal.notes)
    _readings[source] = SheetReading(proposal, tables, {grid.name: mapping.reads(grid) for grid in grids if grid.name})
    if given and proposal.stated is not given and any(table.is_read for table in given.tables):
        message = "The mapping is for other headings than this sheet's, and is not used."
        proposal.notes.add("not_read", "warning", message, Place(1))
    mapped_rules = None if options.has_own_rules else mapping.rules
    options = replace(options, rules=parse_rules_text(mapped_rules)) if mapped_rules else options
    is_settled = not proposal.refusals and not any(question.table for question in proposal.questions)
    for entry in _entries(tables, proposal, options):
        entry.states_rules |= bool(mapped_rules)
        entry.mapping = mapping if is_settled else None
        yield entry
