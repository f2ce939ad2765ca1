"""What the grammar makes of a line: who did what."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ukarec.formats.textlog.text import LineError
from ukarec.formats.textlog.vocabulary import PAST_TENSE
from ukarec.model.errors import UkarecError

BID_VERBS = frozenset({"pass", "turn_down", "all_pass", "order", "call"})
CARD_VERBS = frozenset({"play", "lead", "ruff"})
#: What comes before the first lead.
OPENING_VERBS = BID_VERBS | {"alone", "discard", "give", "swap", "defend", "redeal"}
HOLDING_VERBS = frozenset({"holds", "held", "expose", "no_discard"})


@dataclass(slots=True)
class Clause:
    """A seat that is not named is left open, and a role such as `dealer` stands for its seat."""

    #: The name that the grammar gives the form.
    verb: str
    line: int
    seat: str | None = None
    #: The words that gave the verb, in lower case. Bare cards and a bare suit have none.
    phrase: str = ""
    cards: Sequence[str] = ()
    suit: str | None = None
    alone: bool | None = None
    count: int | None = None
    #: The players of a list; or a score's numbers and players, in the order written.
    items: Sequence[str | int] = ()
    tricks: Sequence[int] = ()
    #: How or when, by the grammar's name for it, such as `out_of_turn`.
    manner: str | None = None

    @property
    def is_one_bare_card(self) -> bool:
        return self.verb == "play" and len(self.cards) == 1 and not (self.seat or self.phrase)

    @property
    def is_in_the_past(self) -> bool:
        return not PAST_TENSE.isdisjoint(self.phrase.split())

    @property
    def is_a_taking_up(self) -> bool:
        """`Picks it up` may be said of a dealer whom another has ordered up. `Pick it up` is always the order."""
        return self.verb == "order" and self.phrase.startswith(("picks", "picked", "takes", "took"))


def names_the_dealer(clauses: Iterable[Clause]) -> bool:
    return any(clause.verb == "dealer" for clause in clauses)


def for_each(clauses: Iterable[Clause], handle: Callable[[Clause], None]) -> None:
    """An error that has no line yet is given its clause's."""
    try:
        for clause in clauses:
            handle(clause)
    except UkarecError as error:
        raise error if isinstance(error, LineError) else LineError(str(error), clause.line) from None
