"""A hand tapped in bid by bid and card by card. An illegal move stands, and the replay flags it."""

from typing import NamedTuple

from ukarec.app.night.outcomes import trump_choices
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import hand_number
from ukarec.app.night.typed import ConflictError, FieldError, Typed, about
from ukarec.engine.table import TRICKS, table_for
from ukarec.model import limits
from ukarec.model.cards import JOKER, RANKS, SEATS, SUITS, UNKNOWN, cards_in, seat_name
from ukarec.model.moves import NO_SIX_HANDED_PLAY, ONE_CARD_VERBS, describe_move, parse_move
from ukarec.model.rules import Rules
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.steps import PlayedCard, tricks_of

_BIDS = ("pass", "order", "call")
_IRREGULAR = ("defend alone", "swap ?? ?? ??", "redeal", "misdeal", "concede")


class Prompt(NamedTuple):
    """What a hand is waiting for."""

    #: `bidding`, `play` or `over`.
    phase: str
    turn: str | None
    #: The bids that the rules offer, and the rest, each without its seat.
    bids: list[str]
    other_bids: list[str]
    #: What a tapped card may be besides a play: `discard` or `give`, with whose it is.
    exchanges: dict[str, str]
    tricks: list[tuple[PlayedCard, ...]]
    #: The cards that cannot be played again.
    gone: set[str]


def pack_of(rules: Rules) -> list[list[str]]:
    """The deck as it is laid out to tap: a row for each suit, then any joker and the card that nobody saw."""
    deck = cards_in(table_for(rules).deck)
    rows = [[rank + suit for rank in RANKS if rank + suit in deck] for suit in SUITS]
    return [*rows, [*[JOKER] * rules.joker, UNKNOWN]]


def irregular_moves() -> list[tuple[str, str]]:
    """Moves that have no button, each with its words."""
    actions = (*_IRREGULAR, *(f"claim {count}" for count in range(1, TRICKS + 1)))
    return [(action, describe_move(parse_move(f"N {action}"))) for action in actions]


def _seat_for(hand: HandReplay, verb: str) -> str | None:
    """Who would make this move if it were made in turn."""
    state = hand.state_after()
    if verb == "discard":
        return seat_name(state.auction.discarder)
    if verb == "give":
        return seat_name(hand.table.partner(state.auction.maker)) if state.auction.may_give else None
    if verb == "play" and state.auction.trump:
        return SEATS[state.to_play[0]] if len(state.to_play) == 1 else None
    return seat_name(state.turn)


def prompt_for(hand: HandReplay) -> Prompt:
    state, rules = hand.state_after(), hand.game.rules
    phase = "over" if state.is_over or hand.unplayed else "bidding" if state.phase == "bidding" else "play"
    turn = _seat_for(hand, "play")
    bids = ["pass", "order", *(f"call {trump}" for trump in trump_choices(rules))]
    legal = [bid for bid in bids if not state.check(parse_move(f"{turn or rules.seats[0]} {bid}"))]
    exchanges = {verb: seat for verb in ("discard", "give") if not state.play and (seat := _seat_for(hand, verb))}
    gone = {move.cards[0] for move in state.open_cards() if move.bit}
    return Prompt(phase, turn, legal, [bid for bid in bids if bid not in legal], exchanges, tricks_of(hand), gone)


def _hand_with_cards(card: Scorecard, typed: Typed, or_next: bool = False) -> int:
    if not card.game.rules.has_card_play:
        raise ConflictError(NO_SIX_HANDED_PLAY)
    return hand_number(card, typed, or_next)


def _tapped(rules: Rules, typed: Typed) -> str:
    return typed.choice("card", [one for row in pack_of(rules) for one in row], "Choose a card from the pack.")


def turn_up(card: Scorecard, typed: Typed) -> Scorecard:
    number = _hand_with_cards(card, typed, or_next=True)
    hand = card.hand_or_new(number).model_copy(update={"turn_up": _tapped(card.game.rules, typed)})
    return card.with_hand(number, hand)


def add_move(card: Scorecard, typed: Typed) -> Scorecard:
    number, rules = _hand_with_cards(card, typed), card.game.rules
    hand, action = card.replay.hands[number - 1], typed["move"]
    if typed["card"]:
        verb = typed.choice("verb", ("", *ONE_CARD_VERBS), "Say what was done with the card.") or "play"
        action = f"{verb} {_tapped(rules, typed)}"
    verb = action.partition(" ")[0]
    action += " alone" * bool(typed["alone"] and verb in _BIDS[1:])
    seat = typed.choice("seat", ("", *rules.seats), "Choose a player.") or _seat_for(hand, verb)
    if not seat and not hand.state_after().is_over:
        raise FieldError("seat", "The record cannot tell whose turn it is. Choose the player, then tap again.")
    with about("move"):
        move = parse_move(f"{seat or rules.seats[0]} {action}")
    if len(hand.record.moves) >= limits.MOVES:
        raise ConflictError(f"A hand can have at most {limits.MOVES} moves.")
    after = card.with_hand(number, hand.record.model_copy(update={"moves": [*hand.record.moves, move.text]}))
    replayed = after.replay.hands[number - 1]
    if hand.state_after().is_over and move.verb not in ("retract", "misdeal"):
        raise ConflictError(f"Hand {number} is over, so it takes no more moves.")
    if not replayed.is_complete:
        why = [found.message for found in replayed.findings if found.move == len(replayed.moves)]
        raise ConflictError(" ".join([*why[:1], "The hand could not be followed past that, so it was not entered."]))
    return after


def take_back(card: Scorecard, typed: Typed) -> Scorecard:
    """Without the hand's last move, or its turn-up once the moves are gone."""
    number = _hand_with_cards(card, typed)
    hand = card.game.hands[number - 1]
    update = {"moves": hand.moves[:-1], "turn_up": hand.turn_up if hand.moves else None, "inspection": None}
    return card.with_hand(number, hand.model_copy(update=update))


def change_card(card: Scorecard, typed: Typed) -> Scorecard:
    """With one mistapped card put right. Who played it, and when, stay as they were."""
    number = _hand_with_cards(card, typed)
    hand, moves = card.game.hands[number - 1], list(card.game.hands[number - 1].moves)
    with_cards = [str(place) for place, text in enumerate(moves) if parse_move(text).verb in ONE_CARD_VERBS]
    place = int(typed.choice("place", with_cards, "Choose the card that is wrong."))
    moves[place] = f"{moves[place].rpartition(' ')[0]} {_tapped(card.game.rules, typed)}"
    return card.with_hand(number, hand.model_copy(update={"moves": moves}))
