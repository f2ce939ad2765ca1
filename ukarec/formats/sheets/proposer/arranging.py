"""From the columns' roles to a shape, and a meaning for each."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ukarec.formats.sheets.mapping import Shape, TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE, IGNORE_TABLE, UNEXPLAINED, is_meaning
from ukarec.formats.sheets.proposer import grids, one_side, two_sides
from ukarec.formats.sheets.proposer.columns import COUNT, SeenColumn, having
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, WHO
from ukarec.model.rules import Rules

OF_A_HAND = ("dealer", "caller", "trump", "alone", "tricks", "turn-up")
#: The roles that bear on who won.
DECIDING = (*WHO, *FIGURES, "surname", "opponents", "against", "outcome", "won", "won by", "side of")


class Arrangement(NamedTuple):
    shape: Shape
    columns: list[SeenColumn]
    #: The usual headings without which it cannot be read.
    lacks: Sequence[str] = ()

    @property
    def is_guessed(self) -> bool:
        return any(one.is_guessed and one.role in DECIDING and one.meaning != UNEXPLAINED for one in self.columns)

    @property
    def is_usual(self) -> bool:
        return not (self.lacks or self.is_guessed)

    def mapping(self) -> TableMapping:
        return TableMapping(shape=self.shape, columns=tuple(column.mapped() for column in self.columns))


def copied(columns: Sequence[SeenColumn]) -> list[SeenColumn]:
    return [replace(column, labels=dict(column.labels)) for column in columns]


def _is_of_hands(columns: list[SeenColumn]) -> bool:
    roles = {column.role for column in columns if not column.labels}
    if having(columns, "name") and any("hand" in one.labels or one.role == "mark" for one in columns):
        return False
    figures = having(columns, *FIGURES) or [one for one in having(columns, "side") if one.kind != "name"]
    signs = len(roles & {"hand", "game", *OF_A_HAND}) + min(len(figures), 2)
    has_result = (figures or "tricks" in roles) and roles & {"hand", "caller"}
    has_enough = signs >= 3 or (signs == 2 and has_result)
    return bool(roles & {"hand", *OF_A_HAND} and has_enough and len(having(columns, "caller")) < 2)


def arranged(given: Sequence[SeenColumn], rules: Rules, titled: Collection[str]) -> Arrangement:
    """`titled` has the fields that a title or the worksheet's name gives, such as the date or whose card it is."""
    columns = copied(given)
    if having(columns, IGNORE_TABLE) or len(having(columns, IGNORE)) == len(columns):
        return Arrangement("ignore", columns)
    grids.label_names_across(columns, rules)
    shape: Shape
    if _is_of_hands(columns):
        shape, lacks = "hand", two_sides.arrange_hands(columns, rules)
    elif one_side.has_one_side(columns, rules) or one_side.is_titled_card(columns, titled):
        shape, lacks = one_side.arrange(columns, rules, titled)
    else:
        shape, lacks = "game", two_sides.arrange_games(columns, rules)
    _settle_the_rest(columns, shape)
    return Arrangement(shape, columns, lacks)


def _settle_the_rest(columns: list[SeenColumn], shape: str) -> None:
    """Any other role is a meaning as it stands. Of two columns with one meaning, the first has it, or a told one."""
    of_hands = (*OF_A_HAND, "hand", "euchred", "lone defender", "ruling")
    taken = set()
    for column in sorted(columns, key=lambda one: not one.is_told):
        is_out_of_place = (column.role in of_hands and shape != "hand") or (column.role == "loners" and shape == "game")
        # A bare number does not say whose deduction it is.
        is_out_of_place |= column.role == "deduction" and column.kind == COUNT and not column.is_told
        if column.meaning == UNEXPLAINED and column.role not in (*DECIDING, "tricks") and not is_out_of_place:
            column.meaning = column.role
        key = (column.meaning, *column.mapped().of.items())
        if not is_meaning(column.meaning) or (key in taken and column.meaning != IGNORE):
            column.meaning = UNEXPLAINED
        taken.add(key)
