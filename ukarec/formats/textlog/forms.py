"""A clause, and the parts that each verb's clause can have. A part that its verb has no place for is refused."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ukarec.formats.textlog.text import LineError
from ukarec.model import limits
from ukarec.model.errors import UkarecError


@dataclass(slots=True)
class Clause:
    """Who did what. A seat that is not named is left open, and a role such as `dealer` stands for its seat."""

    verb: str
    line: int
    seat: str | None = None
    #: The words that gave the verb: empty for bare cards or a bare suit, and ":" for `Ben: 9D 8D`.
    phrase: str = ""
    cards: Sequence[str] = ()
    suit: str | None = None
    alone: bool | None = None
    count: int | None = None
    #: What the count is of, where the line says.
    unit: str | None = None
    #: The players of a list; or a score's numbers and players, in the order written.
    items: Sequence[str | int] = ()
    tricks: Sequence[int] = ()
    manner: str | None = None
    #: The seat is carried over from earlier in the line.
    implied: bool = False

    @property
    def is_one_bare_card(self) -> bool:
        return self.verb == "play" and len(self.cards) == 1 and not (self.seat or self.phrase)


class SentenceForm(NamedTuple):
    #: Which of `who` (before the verb), `whom` (after it), `side`, `suit`, `alone`, `count`, `items` and `tricks`.
    parts: frozenset[str]
    most_cards: int
    manners: frozenset[str]


def _form(parts: str, most_cards: int = 0, manners: str = "") -> SentenceForm:
    return SentenceForm(frozenset(parts.split()), most_cards, frozenset(manners.split()))


_MANY = 5 * limits.MOVES + 1
_OF_A_BID = "out_of_turn first_bid round_one round_two forced"
FORMS = {
    "": _form("who side suit tricks", _MANY, f"{_OF_A_BID} later before after rest twice"),
    "pass": _form("who side", 0, "out_of_turn round_one round_two"),
    "turn_down": _form("who suit", 1, "out_of_turn round_one"),
    "all_pass": _form("", 0, "twice round_one round_two"),
    "order": _form("who suit alone", 1, _OF_A_BID),
    "tell": _form("who"),
    "call": _form("who suit alone", 0, _OF_A_BID),
    "alone": _form("who suit alone", 0, _OF_A_BID),
    "made": _form("who side suit alone count", 0, "round_one round_two forced"),
    "maker": _form("who whom alone"),
    "trump": _form("who suit alone", 1),
    "dealer": _form("who whom"),
    "turn_up": _form("who suit", 1),
    "discard": _form("who tricks", 1),
    "play": _form("who tricks", _MANY, "out_of_turn later forced"),
    "ruff": _form("who tricks", 1, "out_of_turn later"),
    "lead": _form("who suit tricks", _MANY, "out_of_turn later"),
    "pile": _form("who", _MANY),
    "retract": _form("who tricks", 1),
    "give": _form("who", 1),
    "swap": _form("who", 3),
    "holds": _form("who count tricks", _MANY, "later"),
    "held": _form("who count tricks", _MANY, "later"),
    "expose": _form("who tricks", _MANY, "later"),
    "kitty": _form("", _MANY),
    "claim": _form("who count tricks", 0, "rest"),
    "concede": _form("who tricks", 0, "rest"),
    "took": _form("who side count tricks", 1, "rest"),
    "march": _form("who side"),
    "euchred": _form("who side"),
    "winners": _form("items"),
    "points": _form("who side items"),
    "score": _form("who side items", 0, "before after"),
    "stopped": _form("count tricks"),
    "unnoted": _form("who tricks", 0, "rest"),
    "thrown_in": _form(""),
    **dict.fromkeys(("partnered", "no_discard", "defend", "redeal", "misdeal", "sat_out"), _form("who")),
}
#: Two verbs in a row that make one, as in `made hearts trumps` and `still has`.
JOINS = {
    **{(first, "trump"): first for first in ("call", "made", "alone", "order")},
    **{("trump", second): "made" for second in ("call", "made")},
    **{(first, second): "held" for first in ("holds", "held") for second in ("holds", "held")},
    **{(first, "march"): "march" for first in ("made", "took")},
    **{(verb, verb): verb for verb in ("holds", "expose", "unnoted", "points", "turn_up", "stopped", "took")},
    ("holds", "dealer"): "dealer",
    ("holds", "pile"): "pile",
    ("holds", "play"): "play",
    ("holds", "lead"): "lead",
    ("holds", "expose"): "expose",
    ("holds", "alone"): "alone",
    ("turn_up", "expose"): "turn_up",
    ("turn_up", "turn_down"): "turn_down",
    ("order", "turn_up"): "order",
    ("tell", "order"): "order",
    ("pile", "play"): "pile",
    ("play", "pile"): "pile",
    ("play", "lead"): "lead",
    ("took", "points"): "points",
    ("took", "euchred"): "euchred",
}


def for_each(clauses: Iterable[Clause], *handlers: Callable[[Clause], None]) -> None:
    """Handle each clause. An error that has no line yet is given that clause's."""
    try:
        for clause in clauses:
            for handle in handlers:
                handle(clause)
    except UkarecError as error:
        raise error if isinstance(error, LineError) else LineError(str(error), clause.line) from None
