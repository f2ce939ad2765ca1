"""A table's headings, with the field of each column and the layout that they make."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ukarec.formats.dates import is_date
from ukarec.formats.sheets.cells import looks_numeric, plain, split_pair, verdict_in, whole_number
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.vocabulary import day_in, field_of, heading_words, side_named_first

PER_GAME, PER_HAND, PER_PLAYER, PER_PAIR = (f"a row per {what}" for what in ("game", "hand", "player", "pair or team"))
SQUADS = "a list of teams and their players"
SCORE_KINDS = ("final", "score", "points", "total")
OCCASION = ("date", "event", "round", "table", "game", "id")
MOST_HEADINGS, ROWS_SAMPLED = 400, 20

OF_A_HAND = {"dealer", "caller", "trump", "alone", "tricks", "tricks 1", "tricks 2", "turn-up"}
_OF_STANDINGS = {"played", "won", "win", "p", "pld", "gp", "l"}
OPPONENTS = {"opponent", "opponents", "opponent 1", "opponent 2"}
NAME_FIELD = re.compile(r"name|partner|pair|opponents?|(?:seat|player|pair|opponent|third) \w")

Columns = dict[str, int]


@dataclass
class Header:
    """`layout` is None if the headings are not understood. `lacks` then has what is missing, if they nearly are."""

    rows: Sequence[Row]
    headings: Sequence[str]
    #: The first cells under each heading.
    samples: Sequence[list[str]]
    #: The usual heading that the user gave a column.
    told: Mapping[int, str]
    #: The columns for each game of a row, by a label such as `round 2`, or by "" when a row has only one.
    groups: dict[str, Columns] = field(default_factory=dict)
    shared: Collection[int] = ()
    #: The two pairs, when their names head the score columns.
    pairs: Sequence[str] = ()
    layout: str | None = None
    lacks: Sequence[str] = ()
    #: What is missing, however far off the headings are.
    missing: Sequence[str] = ()

    @property
    def columns(self) -> Columns:
        return next(iter(self.groups.values()))

    @cached_property
    def fields(self) -> dict[int, str]:
        """The field of each column that has one. One that is not `shared` by a row's games has its label."""
        return {
            column: name if column in self.shared else f"{label}: {name}"
            for label, columns in self.groups.items()
            for name, column in columns.items()
        }

    @cached_property
    def days(self) -> dict[int, str]:
        """The date in each heading such as `Round 1 (13/3/2026)`, if it is that game's only one."""
        days: dict[int, str] = {}
        for columns in self.groups.values():
            own = {at: day for at in columns.values() if at not in self.shared and (day := day_in(self.headings[at]))}
            if "date" not in columns and len(set(own.values())) == 1:
                days |= {at: day for at, day in own.items() if is_date(day)}
        return days

    @cached_property
    def name_fields(self) -> list[str]:
        return sorted(filter(NAME_FIELD.fullmatch, self.columns), key=self.columns.__getitem__)

    @cached_property
    def team_fields(self) -> list[str]:
        """In a list of teams, the fields for a team's number and name."""
        columns = {name: at for name, at in self.columns.items() if name in ("team", "pair", "won by")}
        return [name for name, at in columns.items() if name == "team" or "team" in self.words(at)] or list(columns)

    @cached_property
    def hand_numbers(self) -> list[int]:
        """The hands that have columns of their own."""
        return sorted({int(name.split()[1]) for name in self.columns if re.match(r"hand \d", name)})

    @cached_property
    def pairs_1_with_3(self) -> bool:
        return any(re.findall("[0-9]+", heading_words(heading))[:2] == ["1", "3"] for heading in self.headings)

    @cached_property
    def has_winners(self) -> bool:
        """Whether the first side's column is headed Winners."""
        words = (self.words(self.columns.get(name)) for name in ("pair 1", "player 1", "team 1"))
        return any(one.startswith(("winn", "won")) for one in words)

    @cached_property
    def is_home_and_away(self) -> bool:
        return any("home" in self.words(self.columns.get(name)).split() for name in ("pair 1", "player 1", "team 1"))

    def puts_side_2_first(self, column: int | None) -> bool:
        """Whether a column's scores are in the order of `Away, Home`, by its own heading or else by the sides'."""
        sides = sorted(at for name, at in self.columns.items() if name.startswith(("pair ", "team ", "player ")))
        seats = "".join(name[-1] for name in self.name_fields if name.startswith("seat"))
        named = filter(None, (side_named_first(self.words(at)) for at in (column, *sides)))
        return next(named, "2" * seats.startswith(("EW", "WE"))) == "2"

    @cached_property
    def _repeats(self) -> dict[str, list[str]]:
        return {plain(row.filled[0]): list(map(plain, row.filled)) for row in self.rows}

    def is_repeated_by(self, row: Row) -> bool:
        words = self._repeats.get(plain(next(filter(None, row.cells))))
        return words is not None and words == list(map(plain, row.filled))

    @property
    def has_names_across(self) -> bool:
        return next(iter(self.groups)).startswith("name ")

    @property
    def has_opponents_across(self) -> bool:
        return next(iter(self.groups)).startswith("opponents ")

    def words(self, column: int | None) -> str:
        return "" if column is None else heading_words(self.told.get(column) or self.headings[column])

    def has_scores(self, kind: str) -> bool:
        return kind in self.columns or sum(f"{kind} {side}" in self.columns for side in "12NES") >= 2

    def holds_numbers(self, column: int) -> bool:
        figures = [figure for cell in self.samples[column] if (figure := verdict_in(cell).figures)]
        return sum(map(looks_numeric, figures)) * 2 > len(figures)

    def holds_counts(self, column: int) -> bool:
        return sum(whole_number(cell) is not None for cell in self.samples[column]) * 2 > len(self.samples[column])

    def holds_dates(self, column: int) -> bool:
        return bool(self.samples[column]) and all(map(is_date, self.samples[column]))

    def is_of_standings(self, column: int) -> bool:
        words = self.words(column)
        return (words in _OF_STANDINGS or field_of(words) == "standing") and self.holds_counts(column)

    def holds_pairs(self, column: int) -> bool:
        """Under Name or Player, `Lee, Ann` is one person."""
        joiner = " " if self.words(column) in ("name", "player", "player name", "member") else ","
        cells = [cell.replace(",", joiner) for cell in self.samples[column]]
        return sum(len(split_pair(cell)) > 1 for cell in cells) * 2 > len(cells)
