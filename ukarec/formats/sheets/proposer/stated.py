"""What has been said already of a table: by a mapping for the same headings, or by an amendment."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ukarec.formats.sheets.mapping import ColumnMapping, TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE, IGNORE_TABLE, UNEXPLAINED
from ukarec.formats.sheets.proposer.columns import titles_of
from ukarec.formats.sheets.proposer.vocabulary import wording_of
from ukarec.formats.sheets.reader.cells import plain
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.names import name_key

#: The meanings that speak of the left side or the right. Plain `score` is what its heading would say anyway.
_BY_ORDER = re.compile(".* reversed|outcome|won")


def told_text(column: ColumnMapping) -> str:
    """A column's meaning as an amendment would give it."""
    return "".join(f"{kind} {text}: " for kind, text in column.of.items()) + column.meaning


def _keyed(columns: Sequence[ColumnMapping]) -> dict[tuple[str, int], ColumnMapping]:
    """Each column by its heading, and by how many before it have the same."""
    seen, keyed = Counter[str](), {}
    for column, title in zip(columns, map(plain, titles_of(columns)), strict=True):
        keyed[title, seen[title]] = column
        seen[title] += 1
    return keyed


def signature(columns: Sequence[ColumnMapping]) -> tuple[tuple[str, str, str], ...]:
    return tuple((one.column, plain(one.above), plain(one.heading)) for one in columns)


def _is_like(stated: TableMapping, columns: Sequence[ColumnMapping]) -> bool:
    """A sheet may gain a column or a week, or lose one that is not read. Columns may move, unless order matters."""
    if not stated.heading_rows or not any(one.heading or one.above for one in columns):
        return signature(stated.columns) == signature(columns)
    old, new = _keyed(stated.columns), _keyed(columns)
    lasting = [key for key, one in old.items() if not one.of and one.meaning not in (IGNORE, UNEXPLAINED)]
    others = [key for key in new if key not in old and not ((own := wording_of(key[0])) and own.labels)]
    has_twins = any(count or not title for title, count in lasting)
    goes_by_order = has_twins or (
        stated.shape in ("game", "hand") and any(_BY_ORDER.fullmatch(one.meaning) for one in stated.columns)
    )
    is_in_order = [key for key in new if key in lasting] == lasting
    is_alike = set(lasting) <= new.keys() and len(others) < len(old.keys() & new.keys())
    return is_alike and (is_in_order or not goes_by_order)


def stated_table(
    tables: Iterable[TableMapping], columns: Sequence[ColumnMapping], worksheet: str
) -> TableMapping | None:
    """The first that is for these very headings, or else for headings like them."""
    like = [
        table
        for table in tables
        if table.shape != UNEXPLAINED
        and name_key(table.worksheet) in ("", name_key(worksheet))
        and _is_like(table, columns)
    ]
    return min(like, key=lambda one: (signature(one.columns) != signature(columns), not one.worksheet), default=None)


def meanings_from(stated: TableMapping | None, columns: Sequence[ColumnMapping]) -> dict[int, str]:
    if stated and stated.shape == "ignore":
        return {columns[0].at: IGNORE_TABLE}
    old = _keyed(stated.columns) if stated else {}
    return {one.at: told_text(old[key]) for key, one in _keyed(columns).items() if key in old}


def by_heading(amendments: Mapping[str, str], columns: Sequence[ColumnMapping]) -> dict[int, str]:
    by_key = {plain(key): meaning for key, meaning in amendments.items() if key}
    titled = zip(columns, titles_of(columns), strict=True) if by_key else ()
    return {one.at: by_key[key] for one, title in titled for key in map(plain, (one.heading, title)) if key in by_key}


def by_letter(amendments: Mapping[str, str], table: SheetTable, word: str) -> dict[int, str]:
    """`column April!F` is of one table, and `columns April!F` of all that have its headings."""
    by_key, found = {plain(key): meaning for key, meaning in amendments.items()}, dict[int, str]()
    for column in table.mapping.columns if by_key else ():
        for worksheet in ("", f"{table.worksheet}!"):
            key = plain(f"{word} {worksheet}{column.column}{'' if table.is_first else table.line}")
            found |= {column.at: by_key[key]} if key in by_key else {}
    return found
