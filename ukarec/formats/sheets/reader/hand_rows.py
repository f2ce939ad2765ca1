"""A line per hand: find the lines of each game, and put them in order."""

from dataclasses import dataclass, field
from itertools import pairwise

from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.lines import SheetLine, sameness
from ukarec.model.names import name_key

_OF_A_HAND = ("dealer", "turn-up", "caller", "trump", "tricks", "outcome", "ruling", "points", "running score")


@dataclass
class GameRows:
    hands: list[SheetLine] = field(default_factory=list)
    numbers: list[int | None] = field(default_factory=list)
    #: Rows that tell of the game but of no hand.
    others: list[SheetLine] = field(default_factory=list)
    total: SheetLine | None = None
    #: The number before the first hand's, on a sheet that numbers the hands on from one game to the next.
    offset: int = 0

    def in_order(self) -> list[tuple[int | None, SheetLine]]:
        """The rows by hand number. The numbers are kept, to show gaps, only where they can be trusted."""
        numbers = [number - self.offset for number in self.numbers if number is not None]
        is_shuffled = sorted(numbers) == list(range(1, len(numbers) + 1))
        if len(numbers) == len(self.hands) and (is_shuffled or all(one < two for one, two in pairwise(numbers))):
            return sorted(zip(numbers, self.hands, strict=True), key=lambda pair: pair[0] or 0)
        return [(None, row) for row in self.hands]

    def is_followed_by(self, number: int | None) -> bool:
        return number is not None and self.numbers[-1:] == [number - 1]


def games_of(rows: list[SheetLine]) -> list[GameRows]:
    """A game ends where its label or players change, at a total, or where the hands start again from 1."""
    splitter = _Splitter()
    for row in rows:
        splitter.add(row)
    games = splitter.games
    # A total under the last of several games alone adds up the whole sheet.
    if len(games) > 1 and not any(game.total for game in games[:-1]):
        games[-1].total = None
    return games


class _Splitter:
    def __init__(self) -> None:
        self.games: list[GameRows] = []
        self._latest: dict[object, GameRows] = {}
        self._labels: dict[str, str] = {}
        self._game: GameRows | None = None

    def add(self, row: SheetLine) -> None:
        if row.is_total:
            if self._game and not self._game.total:
                self._game.total = row
            return
        label, labels = "game" if row.has("game") else "id", self._labels
        earlier_label = labels.get(label)
        labels |= {name: sameness(name, text) for name in (label, "round", "table") if (text := row.text(name))}
        number = cells.whole_number(row.text("hand"))
        is_hand = any(name.startswith(_OF_A_HAND) and not cells.is_empty(row.text(name)) for name in row.columns)
        if is_hand or _players(row) or row.text("final score") or row.text("rules"):
            game = self._game = self._game_of(row, number, labels.get(label, "") == earlier_label)
            if is_hand or (number is not None and row.text("rules")):
                game.hands.append(row)
                game.numbers.append(number)
            else:
                game.others.append(row)

    def _game_of(self, row: SheetLine, number: int | None, has_same_label: bool) -> GameRows:
        key = (sameness("date", row.text("date")), *sorted(self._labels.items()))
        before, game = self._game, self._latest.get(key)
        goes_on = before is not None and before.is_followed_by(number)
        # A slip in the date, round or table does not end a game.
        if before and goes_on and has_same_label and before is not game:
            return before
        if game is None or game.total or _starts_again(game, row, number):
            game = self._latest[key] = GameRows(offset=number - 1 if number and goes_on else 0)
            self.games.append(game)
        return game


def _players(row: SheetLine) -> set[str]:
    return {name_key(row.text(name)) for name in row.table.layout.name_fields} - {""}


def _starts_again(game: GameRows, row: SheetLine, number: int | None) -> bool:
    if not game.hands or number not in (None, 1):
        return False
    if number == 1 and game.numbers[-1] not in (1, None) and 1 in game.numbers:
        return True
    earlier = _players(game.hands[0])
    return bool(earlier) and not row.text("game") and not _players(row) <= earlier
