"""Words that stand for a seat or a card until the hand says which: `dealer`, `her partner`, `left bower`."""

from collections.abc import Sequence

from ukarec.engine.ranking import trumps
from ukarec.engine.table import table_for
from ukarec.formats.textlog.forms import Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import Seater, suit_meant
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.vocabulary import DEALER, DEFENDERS, LEFT_BOWER, MAKER, MAKERS, OF_TRUMPS, PARTNER
from ukarec.model.cards import MASK, SAME_COLOUR, SEAT_NUMBER, SEATS, SUIT_NAMES, UNKNOWN, card_label
from ukarec.model.errors import UkarecError

_SEATS = frozenset({*SEATS, None})
#: These may be said of a side, and are read once the maker is known.
_OF_A_SIDE = ("took", "march", "euchred", "points", "score")


def maker_among(hand: Gathered, clauses: Sequence[Clause]) -> str | None:
    named = [
        c.seat for c in clauses if c.verb in ("made", "maker", "trump", "order", "call", "alone") and c.seat in SEATS
    ]
    bids = [move[0] for move in hand.data.get("moves", ()) if move[2:].startswith(("order", "call"))]
    return next(filter(None, (hand.data.get("summary", {}).get("maker"), *bids, *named)), None)


def name_the_roles(hand: Gathered, clauses: Sequence[Clause]) -> None:
    def seat_of(who: str, verb: str) -> str:
        if who in SEATS or (who in (MAKER, MAKERS, DEFENDERS) and verb in _OF_A_SIDE):
            return who
        table, (role, _, of) = table_for(hand.rules), who.partition(" ")
        seat: str | None = hand.data.get("dealer") if role == DEALER else of or maker_among(hand, clauses)
        if role == DEALER and not seat:
            raise UkarecError(
                f'The dealer is not given. Add "{hand.people.label(hand.rules.seats[0])} deals", or write the name.'
            )
        if (
            not seat
            or role not in (DEALER, MAKER, PARTNER)
            or (role == PARTNER and not (table.partnerships and hand.rules.has_card_play))
        ):
            raise UkarecError(f'Cannot tell which player "{role}" is. Write the name.')
        return SEATS[table.partner(SEAT_NUMBER[seat])] if role == PARTNER else seat

    def name(clause: Clause) -> None:
        clause.seat = clause.seat and seat_of(clause.seat, clause.verb)
        clause.items = [seat_of(item, clause.verb) if isinstance(item, str) else item for item in clause.items]
        if clause.verb == "dealer":
            hand.set("dealer", clause.seat, clause.line)
        elif clause.verb == "same" and clause.seat not in clause.items:
            raise UkarecError(
                f"{hand.people.label(clause.seat or '')} is not that player's partner. Check the players."
            )

    if unnamed := [clause for clause in clauses if clause.seat not in _SEATS or clause.items]:
        for_each(sorted(unnamed, key=lambda clause: clause.seat != DEALER), name)


def name_the_trumps(hand: Gathered, clauses: Sequence[Clause], evidence: Sequence[Clause]) -> None:
    """Put cards in place of the bowers, `the ace of trumps` and `a trump`. `evidence` is what may give the suit."""

    def name(clause: Clause) -> None:
        turn_up = hand.data.get("turn_up")
        said = [other for other in evidence if other.suit or other.verb == "order"]
        suits = {suit_meant(other.suit, turn_up) if other.suit else (turn_up or UNKNOWN)[1] for other in said}
        suits.add(Turns(hand.rules, hand.data, hand.data.get("moves", ())).after_bidding.auction.trump)
        if len(suits := suits & SAME_COLOUR.keys()) != 1:
            raise UkarecError("Which card that is turns on the trump suit. Give that, or write the card like JH.")
        [trump] = suits
        if "?" + OF_TRUMPS in clause.cards:
            left = card_label("J" + SAME_COLOUR[trump])
            hand.assume(f"The trump is taken to be a {SUIT_NAMES[trump][:-1]}. If it was {left}, say so.", clause.line)
        clause.cards = [
            "J" + SAME_COLOUR[trump] if card == LEFT_BOWER else card.replace(OF_TRUMPS, trump) for card in clause.cards
        ]

    for_each([clause for clause in clauses if clause.cards and OF_TRUMPS in "".join(clause.cards)], name)


def check_the_ruffs(seater: Seater, clauses: Sequence[Clause]) -> None:
    """`Trumped with` a card that is no trump shows a slip in the card or in the suit."""
    for clause in [clause for clause in clauses if clause.verb == "ruff"]:
        trump, card = seater.turns.after_bidding.trump, clause.cards[0]
        if trump and not MASK[card] & trumps(trump):
            message = f"{card_label(card)} is no trump, and is taken as written. Check the card and the trump suit."
            seater.hand.assume(message, clause.line, "warning")
