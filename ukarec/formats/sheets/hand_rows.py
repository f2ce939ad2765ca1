"""A row per hand: find the rows of each game, and put them in order."""

from dataclasses import dataclass, field
from itertools import pairwise

from ukarec.formats.sheets import cells
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.sheet import Sheet
from ukarec.names import name_key

_OF_A_HAND = ("dealer", "turn-up", "caller", "trump", "tricks", "outcome", "ruling", "points", "score", "total")


@dataclass
class GameRows:
    hands: list[Row] = field(default_factory=list)
    numbers: list[int | None] = field(default_factory=list)
    #: Rows that tell of the game but of no hand.
    others: list[Row] = field(default_factory=list)
    #: Rows that go on with the game although their date, round or table is another.
    strays: list[Row] = field(default_factory=list)
    total: Row | None = None
    #: The number before the first hand's, on a sheet that numbers the hands on from one game to the next.
    offset: int = 0

    def in_order(self) -> list[tuple[int | None, Row]]:
        """The rows by hand number. The numbers are kept, to show gaps, only where they can be trusted."""
        numbers = [number - self.offset for number in self.numbers if number is not None]
        is_shuffled = sorted(numbers) == list(range(1, len(numbers) + 1))
        if len(numbers) == len(self.hands) and (is_shuffled or all(one < two for one, two in pairwise(numbers))):
            return sorted(zip(numbers, self.hands, strict=True), key=lambda pair: pair[0] or 0)
        return [(None, row) for row in self.hands]

    def is_followed_by(self, number: int | None) -> bool:
        return number is not None and self.numbers[-1:] == [number - 1]


def games_of(sheet: Sheet) -> list[GameRows]:
    """A game ends where its label or players change, at a total, or where the hands start again from 1."""
    _settle_what_round_means(sheet)
    hand_fields = [name for name in sheet.header.columns if name.startswith(_OF_A_HAND)]
    label = "game" if sheet.has("game") else "id"
    games: list[GameRows] = []
    latest: dict[object, GameRows] = {}
    labels: dict[str, str] = {}
    game = None
    for row in sheet.body():
        if sheet.is_total(row):
            if game and not game.total:
                game.total = row
            continue
        if sheet.is_remark(row):
            sheet.leave_out_remark(row)
            continue
        if sheet.leave_out_bye(row):
            continue
        earlier_label = labels.get(label)
        for name in (label, "round", "table"):
            if text := sheet.text(row, name):
                labels[name] = str(cells.parse_label(cells.plain(text)))
        number = cells.whole_number(sheet.own(row, "hand"))
        is_hand = any(not cells.is_empty(sheet.own(row, name)) for name in hand_fields)
        if not is_hand and not _players(sheet, row) and not sheet.own(row, "final") and not sheet.own(row, "rules"):
            continue
        key = (sheet.day_of(row), *sorted(labels.items()))
        before, game = game, latest.get(key)
        if before and before is not game and before.is_followed_by(number) and labels.get(label, "") == earlier_label:
            game = before
            game.strays.append(row)
        elif game is None or game.total or _starts_again(sheet, game, row, number):
            game = latest[key] = GameRows(
                offset=number - 1 if number and before and before.is_followed_by(number) else 0
            )
            games.append(game)
        if is_hand or (number is not None and sheet.own(row, "rules")):
            game.hands.append(row)
            game.numbers.append(number)
        else:
            game.others.append(row)
    if len(games) > 1 and not any(game.total for game in games[:-1]):
        # A total under the last of several games alone adds up the whole sheet.
        games[-1].total = None
    return games


def _settle_what_round_means(sheet: Sheet) -> None:
    """Some sheets call a hand a round, and some note the round of bidding. Neither is the event's round."""
    columns = sheet.header.columns
    if "round" not in columns or "rules" in columns:
        return
    numbers = [[cells.whole_number(sheet.own(row, name)) or 0 for name in ("round", "hand")] for row in sheet.body()]
    steps = [(one, two) for one, two in pairwise(pair for pair in numbers if pair[0])]
    if "hand" not in columns and sum(two[0] == one[0] + 1 for one, two in steps) * 2 > len(numbers):
        sheet.reread("round", "hand")
    elif any((one[0], two[0]) == (2, 1) and two[1] == one[1] + 1 for one, two in steps):
        sheet.reread("round", "bidding round")


def _players(sheet: Sheet, row: Row) -> set[str]:
    return {name_key(sheet.own(row, name)) for name in sheet.header.name_fields} - {""}


def _starts_again(sheet: Sheet, game: GameRows, row: Row, number: int | None) -> bool:
    if not game.hands or number not in (None, 1):
        return False
    if number == 1 and game.numbers[-1] not in (1, None) and 1 in game.numbers:
        return True
    earlier = _players(sheet, game.hands[0])
    return bool(earlier) and not sheet.text(row, "game") and not _players(sheet, row) <= earlier
