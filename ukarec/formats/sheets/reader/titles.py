"""What a title, a line of its own or a worksheet's name says of the rows below."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ukarec.formats.dates import date_within, is_date, is_day_of_no_year
from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.reader.cells import plain, scores_in

#: The fields by which a title says whose rows are below.
ENTRANTS = ("name", "team name")
_WHOSE = re.compile(r"(?i)(name|player|team) ?: ?(\S.{0,80})")
_SECTION = re.compile(r"(?:(round|table|game|week):? ?#?([0-9]{1,4})\b|date\b)?[-:,( ]*(.*?)\)?")
_NAMED_ROUND = re.compile(
    r"(?:(?:grand |semi[- ]?|quarter[- ]?|plate |consolation )?finals?|semis|play-?offs?|championship"
    r"|consolation(?: round)?|plate|(?:third|3rd) place(?: play-?off)?):?"
)


class Cell(NamedTuple):
    """Text that holds for other rows than its own. With no `row` it is the worksheet's name."""

    text: str
    row: Row | None = None
    column: int = 0


def said_by(text: str, is_title: bool = False) -> dict[str, str]:
    """What `Round 2`, `Date: 13/03/2026` or `Week 3 - 20 March 2026` says of the rows below. A title may say more."""
    if found := _WHOSE.fullmatch(text):
        return {"team name" if found[1].lower() == "team" else "name": found[2]}
    if _NAMED_ROUND.fullmatch(plain(text)):
        return {"round": text.rstrip(":")}
    if is_day_of_no_year(text) and not scores_in(text) and not is_date(text):
        return {"event": text}
    found = _SECTION.fullmatch(plain(text))
    if found and (not found[3] or is_date(found[3])):
        labels, day = [(found[1], found[2])] if found[1] else [], found[3]
    elif is_title:
        labels, day = re.findall(r"\b(round|table|week) ?#?([0-9]{1,3})\b(?![-/.]\d)", plain(text)), date_within(text)
    else:
        return {}
    said = dict(("event", f"Week {number}") if kind == "week" else (kind, number) for kind, number in labels)
    return said | ({"date": day} if day else {})


def said_in(row: Row, is_title: bool) -> dict[str, Cell]:
    """The same for a row, whose label and value may be in two cells."""
    filled = [(column, text) for column, text in enumerate(row.cells) if text]
    if len(filled) == 2 and re.fullmatch("(date|round|table|week):?|(name|player|team):", plain(filled[0][1])):
        row.used |= 1 << filled[0][0]
        filled = [(filled[1][0], " ".join(row.filled))]
    said = [
        (name, Cell(value, row, column))
        for column, text in filled[:20]
        for name, value in said_by(text, is_title).items()
    ]
    is_whole = (is_title and len(filled) < 5) or len({cell.column for _, cell in said}) == len(filled)
    return dict(said) if is_whole and len(dict(said)) == len(said) and not row.filled[0].startswith("#") else {}


def context_of(worksheet: str, above: Sequence[Row]) -> dict[str, Cell]:
    """What the worksheet's name and the titles say of a table."""
    context = {name: Cell(text) for name, text in said_by(worksheet, True).items() if name != "table"}
    for row in above:
        context |= said_in(row, True)
    return context
