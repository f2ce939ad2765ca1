"""Words that stand for a seat or a card until the hand says which: `dealer`, `maker`, `left bower`."""

from collections.abc import Sequence

from ukarec.engine.ranking import trumps
from ukarec.formats.textlog.clause import Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import Seater, suit_meant
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.vocabulary import BOWERS, DEALER, MAKER
from ukarec.model.cards import MASK, SAME_COLOUR, SEATS, UNKNOWN, card_label
from ukarec.model.errors import UkarecError

_BOWERS = frozenset(BOWERS.values())


def maker_among(hand: Gathered, clauses: Sequence[Clause]) -> str | None:
    named = [c.seat for c in clauses if c.verb in ("made", "order", "call", "alone") and c.seat in SEATS]
    bids = [move[0] for move in hand.data.get("moves", ()) if move[2:].startswith(("order", "call"))]
    return next(filter(None, (hand.data.get("summary", {}).get("maker"), *bids, *named)), None)


def name_the_roles(hand: Gathered, clauses: Sequence[Clause]) -> None:
    def name(clause: Clause) -> None:
        role = clause.seat
        clause.seat = hand.data.get("dealer") if role == DEALER else maker_among(hand, clauses)
        if not clause.seat:
            raise UkarecError(f"The {role} is not given. Write the player's name.")

    for role in (DEALER, MAKER):
        for_each([clause for clause in clauses if clause.seat == role], name)


def name_the_bowers(hand: Gathered, clauses: Sequence[Clause], evidence: Sequence[Clause]) -> None:
    """`evidence` is what may give the trump suit."""

    def name(clause: Clause) -> None:
        turn_up = hand.data.get("turn_up")
        said = [other for other in evidence if other.suit or other.verb == "order"]
        suits = {suit_meant(other.suit, turn_up) if other.suit else (turn_up or UNKNOWN)[1] for other in said}
        suits.add(Turns(hand.rules, hand.data, hand.data.get("moves", ())).after_bidding.auction.trump)
        if len(suits := suits & SAME_COLOUR.keys()) != 1:
            raise UkarecError("Which card that is turns on the trump suit. Give that, or write the card like JH.")
        [trump] = suits
        jacks = {BOWERS["right"]: "J" + trump, BOWERS["left"]: "J" + SAME_COLOUR[trump]}
        clause.cards = [jacks.get(card, card) for card in clause.cards]

    for_each([clause for clause in clauses if not _BOWERS.isdisjoint(clause.cards)], name)


def check_the_ruffs(seater: Seater, clauses: Sequence[Clause]) -> None:
    """`Trumped with` a card that is no trump shows a slip in the card or in the suit."""
    for clause in [clause for clause in clauses if clause.verb == "ruff"]:
        trump, card = seater.turns.after_bidding.trump, clause.cards[0]
        if trump and not MASK[card] & trumps(trump):
            message = f"{card_label(card)} is no trump, and is taken as written. Check the card and the trump suit."
            seater.hand.assume(message, clause.line, "warning")
