"""A disputed hand, from the piles on the table to a ruling."""

from typing import NamedTuple

from pydantic import Field

from ukarec.analysis.audit.changes import Change
from ukarec.analysis.audit.report import GameAudit, audit_game
from ukarec.app.inputs import InputModel, InvalidValueError, LongText, ShortText, require_one_of
from ukarec.app.night.outcomes import AtHand, as_chosen, trump_choices
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import PointsBySide, hand_number
from ukarec.engine.table import HAND_SIZE, table_for
from ukarec.model.cards import SEATS, SUIT_NAMES, card_label
from ukarec.model.fields import Card, Seat
from ukarec.model.moves import NO_SIX_HANDED_PLAY
from ukarec.model.record import Game, Hand, Ruling, Summary
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.piles import PileError, with_piles
from ukarec.replayer.steps import PlayedCard, tricks_of

#: A pile may show a sixth card.
MOST_IN_A_PILE = HAND_SIZE + 1


class Piles(InputModel):
    """What the referee finds at the table: the contract, and each seat's cards in the order played."""

    dealer: Seat | None = None
    maker: Seat | None = None
    trump: str | None = None
    alone: bool = False
    lone_defender: Seat | None = None
    turn_up: Card | None = None
    pile: dict[Seat, list[Card]] = Field(default_factory=dict)


class HandRuling(Piles, AtHand):
    """A ruling, with any piles that were read for it. A side that is left out of `points` gets none."""

    points: PointsBySide = Field(default_factory=dict)
    by: ShortText | None = None
    reason: LongText | None = None


class Fix(NamedTuple):
    """A slip that the audit points to, and the piles with it put right: one set for each way, by its words."""

    message: str
    ways: dict[str, Piles]


def loose_card(rules: Rules) -> Scorecard:
    """A card for a hand that is no table's. Nobody is named, so it moves nobody in the standings."""
    return Scorecard(0, 0, 0, Game(rules=rules, players=dict.fromkeys(rules.seats), event="A referee's ruling"))


def known_of(card: Scorecard, number: int) -> Piles:
    """What the table has already entered."""
    if number > len(card.game.hands):
        return Piles(dealer=card.dealer_of(number))
    known = as_chosen(card.replay.hands[number - 1])
    return Piles(dealer=card.dealer_of(number), maker=known.maker, trump=known.trump, alone=known.alone)


def has_own_cards(hand: Hand) -> bool:
    """Whether a hand's play is on record already, and so is audited as it stands."""
    return any(" play " in move for move in hand.moves)


def disputed_hand(card: Scorecard, number: int, found: Piles) -> Hand:
    """The hand with the piles in it, if any were given. What the table said of its result is kept."""
    rules, hand = card.game.rules, card.hand_or_new(number)
    piles = {seat: pile for seat in rules.seats if (pile := found.pile.get(seat))}
    if not piles:
        return hand
    if not rules.has_card_play:
        raise InvalidValueError({"": NO_SIX_HANDED_PLAY})
    if overfull := [seat for seat, pile in piles.items() if len(pile) > MOST_IN_A_PILE]:
        raise InvalidValueError({f"pile.{seat}": f"A pile has at most {MOST_IN_A_PILE} cards." for seat in overfull})
    if found.lone_defender:
        require_one_of(rules.seats, found.lone_defender, "lone_defender", "Choose a player.")
    contract = {
        "maker": require_one_of(rules.seats, found.maker, "maker", "Tap who made trump."),
        "trump": require_one_of(trump_choices(rules), found.trump, "trump", "Tap the trump suit."),
        "alone": found.alone if table_for(rules).has_loners else None,
        "lone_defender": found.lone_defender,
        "outcome": None,
    }
    update = {
        "dealer": require_one_of(rules.seats, found.dealer, "dealer", "Tap who dealt: the first lead follows from it."),
        "turn_up": found.turn_up or hand.turn_up,
        "summary": (hand.summary or Summary()).model_copy(update=contract),
        "moves": [move for move in hand.moves if move.split()[1] not in ("play", "retract", "claim", "concede")],
        "inspection": None,
    }
    try:
        return with_piles(rules, hand.model_copy(update=update), piles)
    except PileError as error:
        message = "This pile is short. Add its missing cards, or the face-down card for any that nobody can tell."
        raise InvalidValueError({f"pile.{error.seat}": message} if error.seat else {"maker": str(error)}) from None


def audit_of(card: Scorecard, number: int, found: Piles) -> GameAudit:
    """The audit of the hand as if it had no ruling yet."""
    hand = disputed_hand(card, number, found).model_copy(update={"ruling": None})
    replay = Replay(card.with_hand(number, hand).game)
    return audit_game(replay, [replay.hands[number - 1]])


def cards_shown(hand: HandReplay) -> list[tuple[PlayedCard, ...]]:
    """The cards by trick, with any that the replay could not follow, since a slip may be among them."""
    tricks = tricks_of(hand)
    for number, move in enumerate(hand.moves[hand.followed :], hand.followed + 1):
        if move.verb == "play":
            seat, card = SEATS[move.seat], move.cards[0]
            place = sum(one.seat == seat for trick in tricks for one in trick)
            tricks += [()] * (place + 1 - len(tricks))
            tricks[place] += (PlayedCard(seat, card, number, "recorded" if move.bit else "unknown"),)
    return tricks


def _with_changes(found: Piles, changes: list[Change]) -> Piles | None:
    """None if one of the changes is to something that `Piles` does not hold."""
    for spot, new in changes:
        if spot.place in ("dealer", "trump", "turn_up"):
            found = found.model_copy(update={spot.place: new})
        elif spot.place in ("pile", "held") and spot.seat and (pile := list(found.pile.get(spot.seat, ()))):
            place = spot.position - 1 + (HAND_SIZE if spot.place == "held" else 0)
            pile[place : place + 1] = [new] if new else []
            found = found.model_copy(update={"pile": found.pile | {spot.seat: pile}})
        else:
            return None
    return found


def fixes_in(audit: GameAudit, found: Piles) -> list[Fix]:
    """The slips that would explain the hand, likeliest first. None is put right until the referee says so."""
    fixes = []
    for slip in audit.hands[0].likeliest_first:
        ways = {"That is what happened": list(slip.changes)}
        if len(slip.changes) == 1 and slip.changes[0].spot.place in ("pile", "turn_up") and slip.instead:
            spot = slip.changes[0].spot
            ways = {card_label(one): [Change(spot, one)] for one in slip.instead}
        elif len(slip.changes) == 1 and slip.changes[0].spot.place == "trump":
            ways = {f"It was {SUIT_NAMES[str(slip.changes[0].replacement)]}": list(slip.changes)}
        fixed = {words: piles for words, changes in ways.items() if (piles := _with_changes(found, changes))}
        fixes.append(Fix(slip.message, fixed))
    return fixes


def rule_on(card: Scorecard, ruled: HandRuling) -> Scorecard:
    number, sides = hand_number(card, ruled, or_next=True), card.game.rules.sides
    if not ruled.points.keys() & sides:
        raise InvalidValueError({f"points.{sides[0]}": "Give the points for at least one side, even if they are 0."})
    ruling = Ruling(points={side: ruled.points.get(side, 0) for side in sides}, by=ruled.by, reason=ruled.reason)
    return card.with_hand(number, disputed_hand(card, number, ruled).model_copy(update={"ruling": ruling}))
