"""Blank score sheets for a club to fill in."""

import io

from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.model.rules import Rules

_HANDS_WITHOUT_A_COUNT = 20
_MOST_HANDS = 150


def blank_headings(layout: str, rules: Rules) -> list[str]:
    """The headings for a row per `game`, `hand` or `player`."""
    seats = [SEAT_NAMES[seat] for seat in rules.seats]
    if layout == "game":
        size, word = len(rules.sides[0]), "Pair" if rules.players == 4 else "Team"
        players = [f"{word} {side} player {n + 1}" for side in "12" for n in range(size)] if size > 1 else seats
        scores = [f"{name} score" for name in ([f"{word} 1", f"{word} 2"] if size > 1 else seats)]
        return ["Date", "Round", "Table", *players, *scores, "Notes"]
    if layout == "hand":
        calls = ["Dealer", "Caller", "Trump", *["Alone"] * (rules.players >= 4), "Tricks"]
        return ["Date", "Game", *seats, "Hand", *calls, *(f"{side} points" for side in rules.sides), "Notes"]
    count = rules.deals or _HANDS_WITHOUT_A_COUNT
    if rules.players != 4 or count > _MOST_HANDS:
        message = f"A row per player suits four players and up to {_MOST_HANDS} deals. Choose a row per hand."
        raise UkarecError(message, suggestion=Suggestion("layout", ("hand",)))
    hands = [f"Hand {number} {kind}" for number in range(1, count + 1) for kind in ("score", "called")]
    return ["Date", "Round", "Name", "Partner", "Opponent 1", "Opponent 2", *hands, "Total"]


def blank_csv(headings: list[str]) -> bytes:
    # The byte-order mark makes Excel keep the macrons that are typed in later.
    return (",".join(headings) + "\r\n").encode("utf-8-sig")


def blank_workbook(headings: list[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Scores", "A2"
    sheet.append(headings)
    for cell, heading in zip(sheet[1], headings, strict=True):
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        is_narrow = heading.startswith(("Hand", "Round", "Table", "Game", "Total")) or heading.endswith("points")
        sheet.column_dimensions[cell.coordinate[:-1]].width = 8 if is_narrow else 16
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
