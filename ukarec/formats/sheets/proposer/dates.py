"""Whether a source's dates have the day or the month first."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from ukarec.formats.dates import is_ambiguous, is_date, parse_date, settle_order
from ukarec.formats.entry import Place
from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.sheets.reader.titles import said_by
from ukarec.model.errors import Suggestion, quoted

_ORDERS = {"dmy": "day first", "mdy": "month first"}


def dates_in(tables: Sequence[SheetTable]) -> dict[str, Place]:
    """Each date as it is written, and where it first is: in a column, a heading, a title or a worksheet's name."""
    found: dict[str, Place] = {}
    for table in tables:
        columns = [one.at for one in table.mapping.columns if one.meaning == "date"]
        found.setdefault(said_by(table.worksheet, True).get("date", ""), Place(table.line))
        for column in table.mapping.columns:
            found.setdefault(column.of.get("date", ""), table.place(table.line, column.at))
        for row in (*table.above, *table.rows):
            is_a_line = row.line < table.line or len(row.cells) - row.cells.count("") <= 2
            for at in range(min(len(row.cells), 20)) if is_a_line else columns:
                text = said_by(row.cell(at), True).get("date", "") if is_a_line else row.cell(at)
                if text not in found:
                    found[text] = table.place(row.line, at)
    return {text: place for text, place in found.items() if is_date(text)}


def date_order(dated: dict[str, Place], tables: Sequence[SheetTable], stated: str | None, notes: Notes) -> str | None:
    """The order that is stated, or that the dates prove, or that a heading such as `Date (dd/mm/yy)` gives."""
    proofs = {order: (text, place) for text, place in reversed(dated.items()) if (order := settle_order([text]))}
    headings = " ".join(one.heading for table in tables for one in table.mapping.columns if one.meaning == "date")
    headed = re.search(r"\b(?:(dd?\W?mm?)|mm?\W?dd?)\W?y", headings.lower())
    order = stated or settle_order(dated) or (("dmy" if headed[1] else "mdy") if headed else None)
    for proved, (text, place) in proofs.items():
        decides = f"{quoted(text)} in {place.cell or 'the worksheet name'} can only be {_ORDERS[proved]}"
        if proved != order and (order or proved == "mdy"):
            notes.assume(
                f"{decides}, and is read so{', although other dates are day first' * (proved == 'mdy')}.", place
            )
        elif proved == order and not stated and any(map(is_ambiguous, dated)):
            other = Suggestion("date_order", tuple(_ORDERS.keys() - {order}))
            notes.assume(
                f"Dates are read {_ORDERS[proved]}, because {decides}. If that is a slip, say so.", place, other
            )
    return order


def order_question(dated: dict[str, Place]) -> SheetQuestion | None:
    """The likelier order puts the dates nearer each other. A game waits only for its date, so no table is held."""
    if not (unclear := [text for text in dated if is_ambiguous(text)]):
        return None
    days = {order: [date.fromisoformat(parse_date(text, order)[:10]) for text in dated] for order in _ORDERS}
    choices = []
    for order in sorted(_ORDERS, key=lambda one: sum(abs((two - first).days) for first, two in pairwise(days[one]))):
        day = date.fromisoformat(parse_date(unclear[0], order)[:10])
        choices.append(AnswerChoice(f"{day.day} {day:%B}: {_ORDERS[order]}", Suggestion("date_order", (order,))))
    place = dated[unclear[0]]
    return SheetQuestion(
        f"Row {place.line}: which day is {quoted(unclear[0])}?", "The dates can be read two ways.", place, choices
    )
