"""Keep text from being run as a formula when a spreadsheet opens a CSV file."""

import re

# A spreadsheet may skip spaces first, and some take the full-width signs. Leading apostrophes are counted in so that
# text which already has one comes back with it.
_LIKE_A_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
# Some spreadsheets split at a semicolon or a tab too, which the csv module would leave unquoted.
_SPLITS_A_CELL = re.compile('[",;\t\r\n]')


def as_text_cell(text: str) -> str:
    """Text for a cell, with an apostrophe in front if it starts like a formula. Write numbers without this."""
    return "'" + text if _LIKE_A_FORMULA.match(text) else text


def csv_field(text: str) -> str:
    """Text as it stands in a line of CSV: not a formula, and in quotes if a spreadsheet could split it."""
    cell = as_text_cell(text)
    return '"' + cell.replace('"', '""') + '"' if _SPLITS_A_CELL.search(cell) else cell


def from_text_cell(cell: str) -> str:
    """The text that `as_text_cell` was given."""
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell) else cell
