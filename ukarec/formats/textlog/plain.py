"""Check that a clause has what its verb needs and nothing else, and put it in the few verbs that a hand is made of."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from ukarec.engine.table import HAND_SIZE, TRICKS
from ukarec.formats.textlog import misreadings
from ukarec.formats.textlog.forms import FORMS, Clause
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.tokens import TRICK_COUNT, Token
from ukarec.formats.textlog.vocabulary import CARD_COUNT, MAKERS, NEXT, OF_TRUMPS, SOMEONE
from ukarec.model.cards import SUITS, UNKNOWN
from ukarec.model.errors import UkarecError

PLAY_VERBS = ("play", "lead", "ruff")
#: With no name of their own, these are said of whoever the line last named.
NEEDS_A_NAME = frozenset({"holds", "held", "expose", "retract", "claim", "concede", "no_discard"})


class _Lacks(Exception):
    """What a clause should have gone on to say."""


def plain_clauses(clause: Clause, following: Token, people: SeatNames) -> list[Clause]:
    """`following` is the token at which the clause ended."""
    if not clause.verb:
        clause.verb = (
            "play" if clause.cards else "call" if clause.suit else "unnoted" if clause.manner == "rest" else ""
        )
    if not clause.verb:
        if clause.seat:
            raise misreadings.no_deed(people.label(clause.seat) if clause.seat in people.names else clause.seat, clause)
        raise UkarecError("The line stops before it says what happened. Finish it, or start a remark with #.")
    if clause.verb == "play" and clause.items and clause.phrase.startswith("follow") and not clause.cards:
        return [replace(clause, seat=str(seat), items=(), cards=[UNKNOWN]) for seat in clause.items]
    _check_parts(clause)
    try:
        return _REWORDINGS[clause.verb](clause) if clause.verb in _REWORDINGS else [clause]
    except _Lacks as lack:
        if str(lack) == "a player":
            raise misreadings.no_player(clause, following, people) from None
        raise misreadings.expected(str(lack), clause, following) from None


def read_together(clauses: list[Clause]) -> list[Clause]:
    """Settle what the clauses of one line mean for each other."""
    for before, clause in pairwise(clauses):
        if before.verb == clause.verb == "score" and (before.manner, clause.manner) == (None, "after"):
            before.manner = "before"
        elif _is_a_bare_suit(before) and clause.verb in ("made", "maker") and not clause.suit:
            before.verb = "trump"
        elif _is_a_bare_suit(clause) and before.verb in (*PLAY_VERBS, *NEEDS_A_NAME, "pile", "made", "maker"):
            raise misreadings.out_of_place("a suit", before)
        elif clause.verb == "heading" and before.verb in (*PLAY_VERBS, *NEEDS_A_NAME, "took"):
            raise misreadings.out_of_place("a second verb without its cards", before)
    return clauses


def _is_a_bare_suit(clause: Clause) -> bool:
    return clause.verb == "call" and not (clause.phrase or clause.seat or clause.alone)


def _check_parts(clause: Clause) -> None:
    parts, _, manners = FORMS[clause.verb]
    if clause.seat and "who" not in parts:
        raise misreadings.out_of_place("a player's name", clause)
    if clause.items and "items" not in parts and "side" not in parts:
        raise misreadings.out_of_place("two names", clause)
    if clause.tricks and "tricks" not in parts:
        raise misreadings.out_of_place("a trick's number", clause)
    if clause.manner and clause.manner not in manners and clause.manner not in ("unnoted", "none"):
        raise misreadings.out_of_place(f'"{clause.manner.replace("_", " ")}"', clause)
    if len(clause.tricks) > 1 and clause.verb not in ("took", "unnoted", "claim"):
        raise UkarecError("These cards are given to several tricks at once. Put each trick on its own line.")
    if (clause.count is not None and "count" not in parts) or (clause.suit and "suit" not in parts):
        raise misreadings.out_of_place("a suit" if clause.suit else "a number", clause)


def _passes(clause: Clause) -> list[Clause]:
    return [replace(clause, seat=str(seat), items=()) for seat in clause.items] if clause.items else [clause]


def _card_of_its_suit(clause: Clause) -> None:
    if clause.suit:
        if clause.cards or clause.suit not in (*SUITS, "?"):
            raise _Lacks("a card")
        clause.cards, clause.suit = ["?" + clause.suit], None


def _turn_down(clause: Clause) -> list[Clause]:
    _card_of_its_suit(clause)
    shown = [Clause("turn_up", clause.line, cards=clause.cards)] if clause.cards else []
    return [*shown, replace(clause, cards=())]


def _turn_up(clause: Clause) -> list[Clause]:
    _card_of_its_suit(clause)
    if not clause.cards:
        raise _Lacks("a card")
    return [Clause("dealer", clause.line, clause.seat, implied=True), clause] if clause.seat else [clause]


def _tell(clause: Clause) -> list[Clause]:
    raise _Lacks('the dealer\'s name and "to pick it up"')


def _alone(clause: Clause) -> list[Clause]:
    clause.verb, clause.alone = "call" if clause.suit else "alone", True
    return [clause]


def _call(clause: Clause) -> list[Clause]:
    if clause.seat == SOMEONE or (not clause.suit and clause.seat and clause.phrase == "called"):
        return _made(replace(clause, verb="made"))
    if not clause.suit:
        raise _Lacks("a suit")
    return [clause]


def _made(clause: Clause) -> list[Clause]:
    if clause.count is not None and clause.unit != TRICK_COUNT and clause.unit != "all":
        raise _Lacks('a suit, or a number with "tricks" or "points"')
    took = [] if clause.count is None else _took(replace(clause, verb="took", suit=None, alone=None))
    if took and not clause.suit and clause.alone is None:
        return took
    if clause.items or clause.seat == MAKERS:
        raise UkarecError('One player makes trump. Name that player, or write "Someone made hearts".')
    clause.seat, clause.count = None if clause.seat == SOMEONE else clause.seat, None
    if clause.manner:
        clause.verb = "call" if clause.suit and clause.seat else "made"
    return [clause, *took]


def _trump(clause: Clause) -> list[Clause]:
    if clause.cards:
        return _play(replace(clause, verb="ruff"))
    if not clause.suit:
        raise _Lacks("a suit")
    return [clause]


def _named(clause: Clause) -> list[Clause]:
    if not clause.seat and not clause.manner:
        raise _Lacks("a player")
    return [clause] if clause.seat or clause.alone is not None else []


def _moved(clause: Clause) -> list[Clause]:
    wanted = FORMS[clause.verb].most_cards
    if not clause.cards and clause.verb == "retract":
        return [clause]  # The hand knows which card was played last.
    if not clause.cards:
        clause.cards = [UNKNOWN] * wanted
    if len(clause.cards) < wanted:
        raise _Lacks("a card" if wanted == 1 else "three cards")
    return [clause]


def _play(clause: Clause) -> list[Clause]:
    _card_of_its_suit(clause)
    if clause.verb == "ruff" and not clause.cards:
        clause.cards = ["?" + OF_TRUMPS]
    if clause.cards or (clause.seat and clause.verb == "lead"):
        return [clause]
    if clause.seat and (clause.tricks or clause.manner or clause.phrase.startswith(("follow", "thr"))):
        return [replace(clause, cards=[UNKNOWN])]
    return _listed(clause)


def _listed(clause: Clause) -> list[Clause]:
    if clause.count is not None and (clause.unit not in (None, CARD_COUNT) or clause.count > 2 * HAND_SIZE):
        raise _Lacks("cards")
    if clause.cards or clause.manner in ("none", "unnoted") or (clause.count is not None and clause.seat):
        return [clause]
    if clause.verb == "expose" and clause.seat:
        return [replace(clause, cards=[UNKNOWN])]
    if clause.verb == "kitty" or (clause.seat and not clause.implied) or clause.count is not None:
        raise _Lacks("cards")
    heading = Clause("heading", clause.line, phrase=clause.verb)
    return [Clause("trick", clause.line, tricks=clause.tricks), heading] if clause.tricks else [heading]


def _tricks_counted(clause: Clause) -> None:
    if clause.unit not in (None, TRICK_COUNT, "all") or (clause.count or 0) > TRICKS:
        raise UkarecError(f'Expected a number of tricks from 0 to {TRICKS} after "{clause.phrase}".')


def _claim(clause: Clause) -> list[Clause]:
    _tricks_counted(clause)
    if clause.tricks[-1:] == (TRICKS,) and clause.count is None:
        clause.count, clause.tricks = len(clause.tricks), clause.tricks[:1]
    elif len(clause.tricks) > 1:
        raise _Lacks('a number of tricks, or "the rest",')
    elif clause.unit == "all":
        clause.count = None
    elif clause.count is None and clause.manner != "rest":
        raise _Lacks(f'a number of tricks from 0 to {TRICKS}, or "the rest",')
    return [clause]


def _took(clause: Clause) -> list[Clause]:
    """`Took` counts the makers' tricks, or says who won one."""
    _tricks_counted(clause)
    if clause.count is not None and clause.phrase in ("got", "gets", "get") and not clause.unit:
        raise UkarecError(f'"{clause.phrase} {clause.count}" could be tricks or points. Write "took" or "pegged".')
    if (clause.count is not None or clause.manner) and clause.manner != "rest":
        if clause.cards or (clause.tricks and clause.count is not None):
            raise misreadings.out_of_place("a count of tricks beside a card or a trick's number", clause)
        return [replace(clause, tricks=())]
    if clause.phrase == "tricks" and not clause.seat:
        return [Clause("heading", clause.line, phrase="play")]
    if not clause.seat:
        raise _Lacks(f"a number of tricks from 0 to {TRICKS}")
    if clause.items:
        raise UkarecError("One player wins a trick. Name that player.")
    played = [replace(clause, verb="play")] if clause.cards else []
    return [*played, replace(clause, verb="won", cards=())]


def _winners(clause: Clause) -> list[Clause]:
    if len(clause.items) > TRICKS or UNKNOWN not in clause.items:
        return [clause]
    seats = enumerate(clause.items, 1)
    return [Clause("won", clause.line, str(seat), tricks=(trick,)) for trick, seat in seats if seat != UNKNOWN]


def _score(clause: Clause) -> list[Clause]:
    if clause.manner == "unnoted":
        return []
    if not any(isinstance(item, int) for item in clause.items):
        raise _Lacks("a score, such as 7-10,")
    if clause.seat and clause.seat not in clause.items:
        clause.items = [clause.seat, *clause.items]
    if clause.verb == "score" and clause.seat and sum(isinstance(item, int) for item in clause.items) == 1:
        clause.verb = "points" if not clause.manner else "score"
    clause.seat = None
    return [clause]


def _stopped(clause: Clause) -> list[Clause]:
    _tricks_counted(clause)
    return [clause]


def _order(clause: Clause) -> list[Clause]:
    if clause.suit == NEXT:
        raise UkarecError('An order makes the turn-up\'s suit trump. Write "calls next" for the other suit.')
    return [clause]


_REWORDINGS: dict[str, Callable[[Clause], list[Clause]]] = {
    "pass": _passes,
    "turn_down": _turn_down,
    "turn_up": _turn_up,
    "order": _order,
    "tell": _tell,
    "alone": _alone,
    "call": _call,
    "made": _made,
    "trump": _trump,
    "claim": _claim,
    "took": _took,
    "winners": _winners,
    "stopped": _stopped,
    **dict.fromkeys(("dealer", "maker"), _named),
    **dict.fromkeys(("discard", "retract", "give", "swap"), _moved),
    **dict.fromkeys(PLAY_VERBS, _play),
    **dict.fromkeys(("pile", "holds", "held", "expose", "kitty"), _listed),
    **dict.fromkeys(("score", "points"), _score),
}
