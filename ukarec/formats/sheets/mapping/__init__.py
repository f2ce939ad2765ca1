"""The mapping: one frozen value that says all of how a sheet is read.

A table is known by its headings, not by its rows' numbers, so one mapping serves every week's sheet.
"""

from collections.abc import Mapping
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ukarec.formats.grids.grid import Grid, column_index
from ukarec.formats.sheets.mapping.meanings import IGNORE, UNEXPLAINED, checked_meaning
from ukarec.model.errors import UkarecError
from ukarec.model.names import name_key
from ukarec.model.rules import parse_rules_text

Shape = Literal["game", "hand", "pair", "player", "cards", "cross table", "home and away", "teams", "ignore", "?"]
SHAPES: dict[str, str] = {
    "game": "a row per game",
    "hand": "a row per hand",
    "pair": "a row per pair or team",
    "player": "a row per player",
    "cards": "each entrant's own figures",
    "cross table": "a cross table, with each game in two cells",
    "home and away": "a cross table of home and away games",
    "teams": "a list of teams and their players",
    IGNORE: "left out",
    UNEXPLAINED: "not explained",
}
#: What the columns of one of a row's several games can say of it. A `part` only keeps them together, and a `side` is
#: the players whose names head a score.
Label = Literal["round", "game", "date", "event", "name", "opponents", "part", "side"]
LABELS: tuple[Label, ...] = get_args(Label)


def _checked_rules(text: str) -> str:
    parse_rules_text(text)
    return text


class _Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


class ColumnMapping(_Frozen):
    column: str = Field(pattern="^[A-Z]{1,3}$")
    heading: str = ""
    #: The cell over the heading, where the headings take two rows.
    above: str = ""
    meaning: Annotated[str, AfterValidator(checked_meaning)] = UNEXPLAINED
    #: Which of a row's games the column is of, such as `{"round": "2"}`. With none, it is of them all.
    of: Mapping[Label, str] = {}

    @property
    def at(self) -> int:
        return column_index(self.column)


class TableMapping(_Frozen):
    """How to read the rows under some headings, wherever they are. With no headings, it is a whole worksheet."""

    #: The only worksheet that it is for, if others have the same headings and are read otherwise.
    worksheet: str = ""
    shape: Shape
    columns: tuple[ColumnMapping, ...] = Field(min_length=1)
    #: What a cell's text stands for: `side 1`, `side 2`, `ignore` for its whole row, or any other text.
    words: Mapping[str, str] = {}

    @model_validator(mode="after")
    def _refuse_repeats(self) -> Self:
        firsts: dict[tuple[object, ...], ColumnMapping] = {}
        for one in (one for one in self.columns if one.meaning not in (IGNORE, UNEXPLAINED)):
            if (first := firsts.setdefault((one.meaning, *one.of.items()), one)) is not one:
                raise UkarecError(f"Columns {first.column} and {one.column} both mean {one.meaning}.")
        return self

    @property
    def heading_rows(self) -> int:
        return any(column.heading for column in self.columns) + any(column.above for column in self.columns)

    @property
    def is_read(self) -> bool:
        return self.shape not in (IGNORE, UNEXPLAINED)


class SheetMapping(_Frozen):
    rules: Annotated[str, AfterValidator(_checked_rules)] | None = None
    date_order: Annotated[str, Field(pattern="^(dmy|mdy)$")] | None = None
    #: Names that are teams, however much they look like players.
    teams: tuple[str, ...] = ()
    #: Any other worksheet is read, unless it is hidden.
    worksheets: Mapping[str, Annotated[str, Field(pattern="^(read|ignore)$")]] = {}
    tables: tuple[TableMapping, ...] = ()

    def reads(self, grid: Grid) -> bool:
        uses = {name_key(name): use for name, use in self.worksheets.items()}
        return uses.get(name_key(grid.name), IGNORE if grid.is_hidden else "read") == "read"
