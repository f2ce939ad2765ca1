"""Keep text from being run as a formula when a spreadsheet opens a CSV file."""

import re

# A spreadsheet may skip spaces first, and some take the full-width signs. Leading apostrophes are counted in so that
# text which already has one comes back with it.
_LIKE_A_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_text_cell(text: str) -> str:
    """Text for a cell, with an apostrophe in front if it starts like a formula. Write numbers without this."""
    return "'" + text if _LIKE_A_FORMULA.match(text) else text


def from_text_cell(cell: str) -> str:
    """The text that `as_text_cell` was given."""
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell) else cell
