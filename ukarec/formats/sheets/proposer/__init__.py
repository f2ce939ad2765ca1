"""The proposer: cells in, a mapping and its open questions out. All the guessing is here, and it gives no games.

Whatever a person has stated is kept. The rest comes from usual headings, or is guessed, tried on the rows and asked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Grid, Row
from ukarec.formats.sheets.mapping import SheetMapping, TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE
from ukarec.formats.sheets.proposer import dates, words
from ukarec.formats.sheets.proposer.arranging import Arrangement, arranged
from ukarec.formats.sheets.proposer.choosing import Chooser, TableProposal, sampled, word_questions
from ukarec.formats.sheets.proposer.columns import seen_columns
from ukarec.formats.sheets.proposer.headings import Headings, headings_in
from ukarec.formats.sheets.proposer.questions import SheetQuestion
from ukarec.formats.sheets.proposer.stated import by_heading, by_letter, signature, stated_table
from ukarec.formats.sheets.proposer.vocabulary import check_meaning
from ukarec.formats.sheets.reader.cells import split_pair
from ukarec.formats.sheets.reader.lines import lines_of, sameness
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable, tables_in
from ukarec.formats.sheets.reader.titles import context_of
from ukarec.model.findings import Finding
from ukarec.model.names import name_key
from ukarec.model.rules import parse_rules_text


class Proposal(NamedTuple):
    """`mapping` has the likeliest answer to each question about a table's columns."""

    mapping: SheetMapping
    questions: list[SheetQuestion]
    #: Why a table that is meant as results cannot be read.
    refusals: list[tuple[TableMapping, Finding]]
    notes: Notes
    #: The given or remembered mapping that it starts from.
    stated: SheetMapping | None


def _arranger(grid: Grid, options: ReadOptions) -> Callable[[Headings, Sequence[Row], Sequence[Row]], Arrangement]:
    def arrange(headings: Headings, below: Sequence[Row], above: Sequence[Row]) -> Arrangement:
        columns = seen_columns(
            headings,
            sampled(below, len(headings) or 1),
            by_heading({**options.club_columns, **options.columns}, headings),
        )
        return arranged(columns, options.fallback_rules, context_of(grid.name, above))

    return arrange


def _unexplained_tables(grid: Grid, prefix: str, options: ReadOptions) -> list[SheetTable]:
    """A worksheet's tables, with only their headings known."""
    stated = [table for mapping in options.mappings for table in mapping.tables]
    found = {signature(one): one for one in headings_in(grid, stated, _arranger(grid, options))}
    return tables_in(grid, prefix, [TableMapping(shape="?", columns=headings) for headings in found.values()])


def usual_arrangements(grid: Grid, options: ReadOptions) -> Iterator[tuple[SheetTable, Arrangement, bool]]:
    """Each table as its headings alone have it, and whether a mapping is stated for it."""
    stated = [table for mapping in options.mappings for table in mapping.tables if table.is_read]
    for table in _unexplained_tables(grid, "", options) if grid.rows else ():
        columns = table.mapping.columns
        is_stated = stated_table(stated, columns, grid.name) or by_letter(options.columns, table, "column")
        yield table, _arranger(grid, options)(columns, table.rows[:20], table.above), bool(is_stated)


def _worksheets(grids: Sequence[Grid], stated: SheetMapping | None, options: ReadOptions) -> dict[str, str]:
    """Those that are read or left out against the default, which is to read all but the hidden."""
    if options.sheets:
        chosen = set(map(name_key, options.sheets))
        return {grid.name: "read" if name_key(grid.name) in chosen else IGNORE for grid in grids if grid.name}
    return dict(stated.worksheets) if stated else {}


def _stated_mappings(tables: Sequence[SheetTable], options: ReadOptions) -> Iterator[SheetMapping]:
    """Each that reads one of these tables, on a worksheet that is not left out."""
    for mapping in options.mappings:
        left_out = {name_key(name) for name, use in mapping.worksheets.items() if use == IGNORE and not options.sheets}
        own = [one for one in mapping.tables if one.is_read]
        kept = (table for table in tables if name_key(table.worksheet) not in left_out)
        if any(stated_table(own, table.mapping.columns, table.worksheet) for table in kept):
            yield mapping


def propose(grids: Sequence[Grid], options: ReadOptions) -> Proposal:
    for heading, meaning in options.columns.items():
        check_meaning(heading, meaning)
    found = {
        grid.name: _unexplained_tables(grid, f"{grid.name}!" * (len(grids) > 1), options) for grid in grids if grid.rows
    }
    fitting = list(_stated_mappings([table for own in found.values() for table in own], options))
    stated = next(iter(fitting), None)
    worksheets = _worksheets(grids, stated, options)
    rules = None if options.has_own_rules else next((one.rules for one in fitting if one.rules), None)
    options = replace(options, rules=parse_rules_text(rules)) if rules else options
    chosen = [grid for grid in grids if grid.rows and SheetMapping(worksheets=worksheets).reads(grid)]
    notes = Notes()
    proposals = _table_proposals([table for grid in chosen for table in found[grid.name]], options)
    _leave_out_the_unlikely(proposals)
    questions, tables, mapped = [], [], []
    for own, proposal in proposals.items():
        mapping = proposal.mapping
        if mapping.is_read:
            mapping = mapping.model_copy(update={"words": words.couples(own, mapping, notes) | dict(mapping.words)})
            asked = [proposal.question] if proposal.question else word_questions(own, mapping, options)
            questions += [question._replace(table=mapping) for question in asked]
            mapped += [replace(table, mapping=mapping) for table in own]
        tables.append(mapping)
    dated = dates.dates_in(mapped)
    # What this sheet's own dates prove comes before what a mapping found in another's.
    order = dates.date_order(dated, mapped, options.date_order, notes) or (stated.date_order if stated else None)
    questions += filter(None, [None if order else dates.order_question(dated)])
    whole = SheetMapping(
        rules=rules or (str(options.rules) if options.has_own_rules else None),
        date_order=order,
        teams=tuple(dict.fromkeys([*(stated.teams if stated else ()), *options.teams])),
        worksheets=worksheets,
        tables=tuple(tables),
    )
    refusals = [(one.mapping, one.refusal) for one in proposals.values() if one.refusal]
    return Proposal(whole, questions, refusals, notes, stated)


_Proposals = dict[tuple[SheetTable, ...], TableProposal]


def _table_proposals(tables: Sequence[SheetTable], options: ReadOptions) -> _Proposals:
    """Tables with the same headings are read alike, unless something else is said of one worksheet's."""
    known = [table for mapping in options.mappings for table in mapping.tables]
    by_headings, proposals = defaultdict(list), _Proposals()
    for table in tables:
        by_headings[signature(table.mapping.columns), "" if table.headings else table.worksheet].append(table)
    for alike in by_headings.values():
        columns, shared = alike[0].mapping.columns, dict[int, str]()
        for table in alike:
            shared |= by_letter(options.columns, table, "columns")
        said = [
            (stated_table(known, columns, table.worksheet), shared | by_letter(options.columns, table, "column"))
            for table in alike
        ]
        are_alike = all(one == said[0] for one in said)
        for own, (stated, lettered) in zip([alike] if are_alike else [[one] for one in alike], said, strict=False):
            proposal = Chooser(own, options).proposal(stated, by_heading(options.columns, columns) | lettered)
            is_for_one_worksheet = not are_alike or (own[0].prefix and not own[0].headings)
            mapping = proposal.mapping.model_copy(
                update={"worksheet": own[0].worksheet if is_for_one_worksheet else ""}
            )
            proposals[tuple(own)] = proposal._replace(mapping=mapping, is_stated=bool(stated or lettered))
    return proposals


def _detail(mapping: TableMapping) -> int:
    """2 for a table of games, 1 for figures by round or of who met whom, and 0 for figures by night."""
    if mapping.shape not in ("cards", "cross table", "home and away"):
        return 2
    return int(
        any(
            one.meaning in ("round", "game") or one.of.keys() & {"round", "game", "opponents"}
            for one in mapping.columns
        )
    )


def _leave_out_the_unlikely(proposals: _Proposals) -> None:
    """Beside results that are plain, a table that only may be more, or that sums them up, is left unexplained."""
    has_plain = any(one.is_meant and one.mapping.is_read for one in proposals.values())
    best = max(proposals.values(), key=lambda one: (one.is_our_export, one.mapping.is_read), default=None)
    summaries = _summaries(proposals)
    for own, proposal in proposals.items():
        if own in summaries or not (proposal.is_meant or proposal.is_stated or (proposal is best and not has_plain)):
            proposals[own] = TableProposal(own[0].mapping.model_copy(update={"worksheet": proposal.mapping.worksheet}))


def _summaries(proposals: _Proposals) -> list[tuple[SheetTable, ...]]:
    """Tables, such as standings, whose names and nights another table has in more detail."""
    read = {
        own: _detail(one.mapping)
        for own, one in proposals.items()
        if one.mapping.is_read and one.mapping.shape != "teams"
    }
    if len(set(read.values())) < 2:
        return []
    names, days = defaultdict[object, set[str]](set), defaultdict[object, set[str]](set)
    for own in read:
        for line in (line for table in own for line in lines_of(replace(table, mapping=proposals[own].mapping))):
            names[own] |= {name_key(name) for text in line.names for name in split_pair(text)}
            days[own].add(sameness("date", line.text("date")))
    found = []
    for own in (own for own in read if not proposals[own].is_stated):
        finer = [
            one for one in read if read[one] > read[own] and ("" in days[own] | days[one] or days[own] & days[one])
        ]
        if len(names[own] & {name for one in finer for name in names[one]}) * 2 > len(names[own]):
            found.append(own)
    return found
