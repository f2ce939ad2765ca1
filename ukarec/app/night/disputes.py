"""A disputed hand, from the piles on the table to a ruling."""

from typing import NamedTuple

from ukarec.analysis.audit.changes import Change
from ukarec.analysis.audit.report import GameAudit, audit_game
from ukarec.app.night.outcomes import as_chosen, trump_choices
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import hand_number
from ukarec.app.night.typed import FieldError, Typed, about
from ukarec.engine.table import HAND_SIZE, table_for
from ukarec.model import limits
from ukarec.model.cards import SEATS, SUIT_NAMES, card_label, parse_card
from ukarec.model.moves import NO_SIX_HANDED_PLAY
from ukarec.model.record import Game, Hand, Ruling, Summary
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.piles import PileError, with_piles
from ukarec.replayer.steps import PlayedCard, tricks_of

#: A pile may show a sixth card.
MOST_IN_A_PILE = HAND_SIZE + 1


class Fix(NamedTuple):
    """A slip that the audit points to, and the fields with it put right: one set for each way, by its words."""

    message: str
    ways: dict[str, Typed]


def loose_card(rules: Rules) -> Scorecard:
    """A card for a hand that is no table's. Nobody is named, so it moves nobody in the standings."""
    return Scorecard(0, 0, 0, Game(rules=rules, players=dict.fromkeys(rules.seats), event="A referee's ruling"))


def known_of(card: Scorecard, number: int) -> Typed:
    """The fields that the table has already filled in."""
    known = as_chosen(card.replay.hands[number - 1]) if number <= len(card.game.hands) else Typed()
    known.pop("went", None)
    return Typed(known, dealer=card.dealer_of(number) or "")


def has_own_cards(hand: Hand) -> bool:
    """Whether a hand's play is on record already, and so is audited as it stands."""
    return any(" play " in move for move in hand.moves)


def _pile(typed: Typed, seat: str) -> list[str]:
    with about(field := f"pile_{seat}"):
        words = typed[field].replace(",", " ").split()
        pile = [parse_card(word) for word in words[: MOST_IN_A_PILE + 1]]
    if len(pile) > MOST_IN_A_PILE:
        raise FieldError(field, f"A pile has at most {MOST_IN_A_PILE} cards.")
    return pile


def disputed_hand(card: Scorecard, number: int, typed: Typed) -> Hand:
    """The hand with the piles in it, if any were given. What the table said of its result is kept."""
    rules, hand = card.game.rules, card.hand_or_new(number)
    piles = {seat: pile for seat in rules.seats if (pile := _pile(typed, seat))}
    if not piles:
        return hand
    if not rules.has_card_play:
        raise FieldError("", NO_SIX_HANDED_PLAY)
    contract = {
        "maker": typed.choice("maker", rules.seats, "Tap who made trump."),
        "trump": typed.choice("trump", trump_choices(rules), "Tap the trump suit."),
        "alone": bool(typed["alone"]) if table_for(rules).has_loners else None,
        "lone_defender": typed.choice("lone_defender", ("", *rules.seats), "Choose a player.") or None,
        "outcome": None,
    }
    with about("turn_up"):
        turn_up = parse_card(typed["turn_up"]) if typed["turn_up"] else hand.turn_up
    update = {
        "dealer": typed.choice("dealer", rules.seats, "Tap who dealt: the first lead follows from it."),
        "turn_up": turn_up,
        "summary": (hand.summary or Summary()).model_copy(update=contract),
        "moves": [move for move in hand.moves if move.split()[1] not in ("play", "retract", "claim", "concede")],
        "inspection": None,
    }
    try:
        return with_piles(rules, hand.model_copy(update=update), piles)
    except PileError as error:
        message = "This pile is short. Add its missing cards, or the face-down card for any that nobody can tell."
        raise FieldError(f"pile_{error.seat}", message) if error.seat else FieldError("maker", str(error)) from None


def audit_of(card: Scorecard, number: int, typed: Typed) -> GameAudit:
    """The audit of the hand as if it had no ruling yet."""
    hand = disputed_hand(card, number, typed).model_copy(update={"ruling": None})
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


def _changed(typed: Typed, changes: list[Change]) -> Typed | None:
    """None if the form has no field for one of the changes."""
    typed = Typed(typed)
    for spot, new in changes:
        if spot.place in ("dealer", "trump", "turn_up"):
            typed[spot.place] = new or ""
        elif spot.place in ("pile", "held") and spot.seat and (pile := _pile(typed, spot.seat)):
            place = spot.position - 1 + HAND_SIZE * (spot.place == "held")
            pile[place : place + 1] = [new] if new else []
            typed[f"pile_{spot.seat}"] = " ".join(pile)
        else:
            return None
    return typed


def fixes_in(audit: GameAudit, typed: Typed) -> list[Fix]:
    """The slips that would explain the hand, likeliest first. None is put right until the referee says so."""
    fixes = []
    for slip in audit.hands[0].likeliest_first:
        ways = {"That is what happened": list(slip.changes)}
        if len(slip.changes) == 1 and slip.changes[0].spot.place in ("pile", "turn_up") and slip.instead:
            spot = slip.changes[0].spot
            ways = {card_label(one): [Change(spot, one)] for one in slip.instead}
        elif len(slip.changes) == 1 and slip.changes[0].spot.place == "trump":
            ways = {f"It was {SUIT_NAMES[str(slip.changes[0].replacement)]}": list(slip.changes)}
        fixed = {words: fields for words, changes in ways.items() if (fields := _changed(typed, changes))}
        fixes.append(Fix(slip.message, fixed))
    return fixes


def rule_on(card: Scorecard, typed: Typed) -> Scorecard:
    """With the referee's ruling, and any piles that were read for it."""
    number, sides = hand_number(card, typed, or_next=True), card.game.rules.sides
    awarded = [side for side in sides if typed[f"points_{side}"].strip()] or sides
    ruling = Ruling(
        points={side: typed.whole(f"points_{side}", 0, limits.POINTS) if side in awarded else 0 for side in sides},
        by=typed.text("by", limits.NAME_CHARACTERS) or None,
        reason=typed.text("reason", limits.TEXT_CHARACTERS) or None,
    )
    hand = disputed_hand(card, number, typed).model_copy(update={"ruling": ruling})
    return card.with_hand(number, hand)
