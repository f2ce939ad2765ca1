"""A line per pair or team: join the lines of each meeting into a line for the game."""

from collections import defaultdict
from collections.abc import Iterator

from ukarec.formats.sheets.reader.cells import says_nothing
from ukarec.formats.sheets.reader.layout import OCCASION
from ukarec.formats.sheets.reader.lines import SheetLine, sameness, side_key
from ukarec.formats.sheets.reader.titles import Cell

#: What each of a line's fields is in the game's line, by the number of its side.
_OWN = {name: name + " {}" for name in ("pair", "team name", "score", "outcome")}
_OWN |= {"name": "side {} player 1", "partner": "side {} player 2"}
_OTHERS = {"opponents": "pair 2", "opposing team": "team name 2", "score against": "score 2"}
_AS_FIRST_SIDE = {name: field.format(1) for name, field in _OWN.items()} | _OTHERS


def _sides(line: SheetLine) -> tuple[frozenset[str], frozenset[str]]:
    """The keys of a line's own side, and of any opponents that it names."""
    fields = ("team name", "pair", "name") if line.has("opposing team") else ("pair", "name", "team name")
    own, other = next(filter(None, map(line.text, fields)), ""), line.text("opposing team") or line.text("opponents")
    return side_key(own), side_key("" if says_nothing(other) else other)


def joined(lines: list[SheetLine], sides: int) -> Iterator[SheetLine]:
    """Each line meets the side that it names, or else the other at its table, or else the next line's."""
    meetings: defaultdict[object, list[SheetLine]] = defaultdict(list)
    for index, line in enumerate(lines):
        key: object = line
        if (named := _sides(line))[1]:
            key = frozenset(named)
        elif line.meaning("score") == "paired score":
            key = index // sides
        elif line.text("table") or line.text("game"):
            key = "table"
        meetings[line.occasion, key].append(line)
    for group in meetings.values():
        keys = [_sides(line)[0] for line in group]
        # Where each row has both scores, the rows are whole games, and are compared as such later.
        is_whole = all(_sides(line)[1] and line.text("score against") for line in group)
        starts = range(0, len(group), sides)
        fits = not is_whole and all(len(set(keys[at : at + sides])) == len(set(keys)) == sides for at in starts)
        yield from map(_as_a_game, [group[at : at + sides] for at in starts] if fits else [[line] for line in group])


def _as_a_game(rows: list[SheetLine]) -> SheetLine:
    first = rows[0]
    names = _AS_FIRST_SIDE | ({} if first.has("pair") else {"opponents": "team name 2"})
    columns = {names.get(name, name): at for name, at in first.columns.items()}
    given = {names.get(name, name): cell for name, cell in first.given.items()}
    for side, other in enumerate(rows[1:], 2):
        for name in (*OCCASION, "opponents", "opposing team"):
            other.take(name)
            first.take(name)
        for name in (name for name in _OWN if name in other.columns):
            given[_OWN[name].format(side)] = Cell(other.text(name), other.row, other.columns[name])
            columns[_OWN[name].format(side)] = other.columns[name]
        for one, two in ((first, other), (other, first)):
            if sameness("", one.text("score against")) == sameness("", two.text("score")):
                one.take("score against")
    return SheetLine(first.table, first.row, columns, given)
