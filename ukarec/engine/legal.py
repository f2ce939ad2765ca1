"""The rules that depend on what a player holds, and the list of legal moves."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ukarec.engine.auction import NO, PICK_UP_RULES, YES, Auction, step
from ukarec.engine.ranking import left_bower, playable, trumps
from ukarec.engine.state import HandState
from ukarec.model.cards import JOKER, MASK, NOBODY, SEATS, SUITS, TRUMPS, cards_in
from ukarec.model.moves import UNKNOWN_SUIT, Move, parse_move
from ukarec.model.rules import Rules

_FACES_AND_ACES = MASK["J?"] | MASK["Q?"] | MASK["K?"] | MASK["A?"]


def cards_to_call(rules: Rules, suit: str) -> int:
    """The cards of which a caller must hold one."""
    return MASK["?" + suit] | (left_bower(suit) if rules.call_needs == "natural_or_left" else 0)


def call_needs(auction: Auction) -> int:
    """The cards of which the maker had to hold one, or 0 if the maker was, or may have been, free of that."""
    rules = auction.table.rules
    if rules.call_needs == "nothing" or auction.trump not in tuple(SUITS) or auction.maker == NOBODY:
        return 0
    if auction.dealer in (auction.maker, NOBODY) and auction.picked_up != NO:
        may_be_joker = auction.up == JOKER or (
            auction.up == UNKNOWN_SUIT and rules.dealer_names_joker and not auction.round
        )
        round_unknown = not auction.round or auction.muddled
        if may_be_joker or auction.forced or (round_unknown and rules.all_pass in PICK_UP_RULES):
            return 0
        if rules.dealer_exempt and auction.round != 2:
            return 0
    return cards_to_call(rules, auction.trump)


def hands_with_no_call(auction: Auction) -> list[int]:
    """For a stuck dealer: the sets of cards that leave no suit to name, and so free the dealer to name any."""
    rules = auction.table.rules
    may_be_stuck = auction.forced or (
        (not auction.round or auction.muddled) and auction.dealer in (auction.maker, NOBODY)
    )
    if rules.all_pass != "stick" or not may_be_stuck or rules.name_turned_down:
        return []
    options = []
    for down in SUITS if auction.up == UNKNOWN_SUIT else auction.up.replace(JOKER, ""):
        useless = MASK["?" + down] | MASK[JOKER]
        for suit in SUITS.replace(down, ""):
            useless &= ~cards_to_call(rules, suit)
        options.append(useless)
    return options


def swappable(rules: Rules) -> list[int]:
    """The sets of cards from which a farmer's three must all come."""
    nines, tens = MASK["9?"], MASK["T?"]
    return {"off": [], "clean": [nines, tens], "mixed": [nines | tens]}[rules.farmer]


def cards_against_redeal(trump: str) -> int:
    """The cards that deny a player a no face, no ace, no trump redeal."""
    return _FACES_AND_ACES | (trumps(trump) if trump in TRUMPS else MASK[JOKER])


def legal_moves(state: HandState, held: Sequence[int], maybe: Sequence[int], turn_up: int) -> list[Move]:
    """Every move the rules offer now, given each seat's certain and possible cards.

    Misdeals, claims, concessions and taking a card back are irregular, and left out.
    """
    if state.is_over:
        return []
    offers = _bids(state.auction, held, maybe) if state.phase == "bidding" else _after_bids(state, held, maybe, turn_up)
    moves = (parse_move(f"{SEATS[seat]} {action}") for seat, action in offers)
    return [move for move in moves if state.check(move) is None]


def _bids(auction: Auction, held: Sequence[int], maybe: Sequence[int]) -> Iterator[tuple[int, str]]:
    for seat in auction.table.seats if auction.turn == NOBODY else [auction.turn]:
        cards = held[seat] | maybe[seat]
        yield seat, "pass"
        for bid in ("order", *(f"call {trump}" for trump in TRUMPS)):
            after = step(auction, parse_move(f"{SEATS[seat]} {bid}").act)[1]
            needed = call_needs(after)
            if not needed or cards & needed or any(not held[seat] & ~useless for useless in hands_with_no_call(after)):
                yield seat, bid
                yield seat, f"{bid} alone"
        for low_cards in swappable(auction.table.rules):
            yield from ((seat, "swap " + " ".join(three)) for three in combinations(cards_in(cards & low_cards), 3))


def _after_bids(state: HandState, held: Sequence[int], maybe: Sequence[int], turn_up: int) -> Iterator[tuple[int, str]]:
    auction, rules = state.auction, state.auction.table.rules
    if state.play is None:
        yield from ((seat, "defend alone") for seat in auction.table.seats)
        if (seat := auction.discarder) != NOBODY:
            kept = turn_up if auction.picked_up == YES and auction.giver == NOBODY and not rules.discard_turn_up else 0
            yield from _with_each_card(seat, "discard", (held[seat] | maybe[seat]) & ~kept)
            return
        if auction.may_give:
            seat = auction.table.partner(auction.maker)
            yield from _with_each_card(seat, "give", held[seat] | maybe[seat])
        if rules.no_face_redeal != "off":
            high = cards_against_redeal(auction.trump)
            poor = [seat for seat in auction.table.seats if not (held[seat] & high or auction.sitting_out >> seat & 1)]
            yield from ((seat, "redeal") for seat in poor)
            if rules.no_face_redeal == "automatic" and any(not maybe[seat] & high for seat in poor):
                return
    for seat in state.to_play:
        yield from _with_each_card(seat, "play", playable(held[seat], state.current_play().led, maybe[seat]))


def _with_each_card(seat: int, verb: str, cards: int) -> Iterator[tuple[int, str]]:
    return ((seat, f"{verb} {card}") for card in cards_in(cards))
