"""Plant one fault in a hand, so that it can be proved whether or not the dealt cards are kept."""

from collections.abc import Callable

from ukarec.engine.legal import cards_against_redeal, cards_to_call
from ukarec.model.cards import ANY_CARD, JOKER, MASK, NOBODY, SUITS, cards_in, indexes
from ukarec.model.moves import Move
from ukarec.simulator.dealing import Chooser, Dealt

#: Offers a move out of the ordinary, or None to let the player choose.
Cheat = Callable[[Dealt, list[Move]], Move | None]


def _any_card(hand: Dealt, seat: int, among: int = ANY_CARD) -> Move | None:
    cards = cards_in(hand.held[seat] & among)
    return hand.move(seat, f"play {hand.random.choice(cards)}") if cards else None


def _renege(hand: Dealt, legal: list[Move]) -> Move | None:
    if hand.state.play is None or hand.random.random() < 0.7:
        return None
    return _any_card(hand, legal[0].seat, ~sum(move.bit for move in legal))


def _call_without_suit(hand: Dealt, legal: list[Move]) -> Move | None:
    seat, rules, suit = hand.state.turn, hand.table.rules, hand.state.auction.up
    if hand.state.phase != "bidding" or seat == hand.dealer or hand.state.auction.in_round_two:
        return None
    lacks = rules.call_needs != "nothing" and not hand.held[seat] & cards_to_call(rules, suit)
    return hand.move(seat, "order") if lacks else None


def _all_pass(hand: Dealt) -> Move | None:
    bidding = hand.state.phase == "bidding" and hand.state.auction.up != JOKER
    return hand.move(hand.state.turn, "pass") if bidding else None


def _turned_down_suit(hand: Dealt, legal: list[Move]) -> Move | None:
    seat, suit = hand.state.turn, hand.state.auction.up
    if hand.state.phase != "bidding" or not hand.state.auction.in_round_two or hand.table.rules.name_turned_down:
        return _all_pass(hand) if not hand.state.auction.in_round_two else None
    return hand.move(seat, f"call {suit}") if seat != hand.dealer and hand.held[seat] & MASK["?" + suit] else None


def _turn_up_discarded(hand: Dealt, legal: list[Move]) -> Move | None:
    auction = hand.state.auction
    if hand.state.phase != "exchange" or auction.alone or auction.table.rules.discard_turn_up:
        return None
    return hand.move(hand.dealer, f"discard {hand.turn_up}")


def _out_of_turn(hand: Dealt, legal: list[Move]) -> Move | None:
    play = hand.state.play
    return _any_card(hand, play.seating.left[hand.state.turn]) if play and not play.open_trick else None


def _sitting_out(hand: Dealt, legal: list[Move]) -> Move | None:
    play, out = hand.state.play, indexes(hand.state.auction.sitting_out)
    return _any_card(hand, out[0]) if play and play.open_trick and out else None


def _redeal_required(hand: Dealt, legal: list[Move]) -> Move | None:
    auction = hand.state.auction
    if any(move.verb == "swap" for move in legal):
        return next((move for move in legal if move.verb == "pass"), None)
    if hand.state.phase != "play" or hand.state.play or auction.alone or hand.table.rules.no_face_redeal != "automatic":
        return None
    poor = [seat for seat in hand.table.seats if not hand.held[seat] & cards_against_redeal(auction.trump)]
    return _any_card(hand, hand.state.turn) if poor and not auction.sitting_out else None


def _late_pass(hand: Dealt, legal: list[Move]) -> Move | None:
    auction = hand.state.auction
    just_made = auction.maker != NOBODY and hand.moves[-1].verb in ("order", "call")
    return hand.move(hand.table.left[auction.maker], "pass") if just_made else None


_CHEATS: dict[str, Cheat] = {
    "renege": _renege,
    "out_of_turn": _out_of_turn,
    "sitting_out": _sitting_out,
    "call_without_suit": _call_without_suit,
    "turned_down_suit": _turned_down_suit,
    "dealer_must_call": lambda hand, legal: _all_pass(hand),
    "turn_up_discarded": _turn_up_discarded,
    "redeal_required": _redeal_required,
    "move_not_allowed": _late_pass,
}
_MISRECORDED = ("duplicate_card", "card_not_in_deck", "card_not_held", "wrong_hand_size")
HAND_FAULTS = (*_CHEATS, *_MISRECORDED)


def play_with_fault(hand: Dealt, choose: Chooser, code: str) -> int | None:
    """Play the hand out with the fault in it. Returns the faulty move's number, or None if this deal gave no chance."""
    if code in _MISRECORDED:
        hand.play_out(choose)
        return _misrecord(hand, code) if hand.state.play else None
    planted: list[int] = []

    def cheat_once(hand: Dealt, legal: list[Move]) -> Move:
        move = None if planted else _CHEATS[code](hand, legal)
        if move and move not in legal:
            planted.append(len(hand.moves) + 1)
        return move or choose(hand, legal)

    hand.play_out(cheat_once)
    proved = hand.state.play is not None or code == "dealer_must_call"
    return planted[0] if planted and proved else None


def _misrecord(hand: Dealt, code: str) -> int | None:
    """Write the last card down wrongly, or add a sixth."""
    seat = hand.moves[-1].seat
    first = next(move for move in hand.moves if move.verb == "play" and move.seat == seat)
    could_hold_turn_up = seat == hand.dealer or hand.state.auction.alone or hand.turn_up[1] not in SUITS
    cards = {
        "duplicate_card": list(first.cards),
        "card_not_in_deck": cards_in(ANY_CARD & ~hand.table.deck),
        "card_not_held": [] if could_hold_turn_up else [hand.turn_up],
        "wrong_hand_size": hand.kitty,
    }[code]
    if not cards:
        return None
    if code != "wrong_hand_size":
        hand.moves.pop()
    hand.moves.append(hand.move(seat, f"play {cards[0]}"))
    return len(hand.moves)
