"""Weigh the cards that a referee found still in hand, or saw exposed."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ukarec.engine.auction import NO
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, MASK, NOBODY, SEAT_NUMBER, SEATS, UNKNOWN, card_phrase
from ukarec.model.errors import counted, listed
from ukarec.model.findings import MISSED_DISCARD, Evidence, Finding
from ukarec.model.moves import describe_move
from ukarec.model.record import Hand
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words

Held = Mapping[str, list[str]]


def with_exposed_cards_dealt(walk: Walk) -> Hand:
    """The hand with each exposed card in its player's deal, where it can have come from nowhere else."""
    hand, auction, rules = walk.hand, walk.auction, walk.auction.table.rules
    if not (hand.inspection and hand.inspection.exposed) or rules.partners_best or rules.farmer != "off":
        return hand
    deal = dict(hand.deal)
    for seat, cards in hand.inspection.exposed.items():
        may_pick_up = auction.picked_up != NO and auction.dealer in (SEAT_NUMBER[seat], NOBODY)
        for card in filter(BIT.get, cards):
            dealt = [other for other in deal.get(seat, ()) if other != UNKNOWN]
            if not any(MASK[other] & BIT[card] for other in [*dealt, *[hand.turn_up or UNKNOWN] * may_pick_up]):
                deal[seat] = [*dealt, card]
    return hand.model_copy(update={"deal": deal})


def with_held_cards_checked(walk: Walk, words: Words) -> tuple[Walk, list[Finding]]:
    """The walk with only those cards in hand that can be trusted, and what is wrong with the others."""
    found = walk.hand.inspection
    if not (found and found.held):
        return walk, []
    bare = _holding(walk, {})
    if not bare.is_complete or bare.auction.outcome == "misdeal" or not bare.cards_are_possible():
        return bare, []
    findings, trusted = [], {}
    for seat, cards in found.held.items():
        count = card_count(walk, seat)
        if _may_owe_a_discard(walk, seat) and count <= HAND_SIZE + 1 and not _has_begun_to_play(walk, seat):
            continue
        if count > HAND_SIZE:
            findings.append(_too_many(walk, seat, count, words))
        else:
            trusted[seat] = cards
    if not (checked := _holding(walk, trusted)).cards_are_possible():
        return bare, [*findings, next(_misplaced(bare, trusted, words))]
    return checked, findings


def card_count(walk: Walk, seat: str) -> int:
    """How many cards a seat has played and still holds."""
    verbs = Counter(move.verb for move in walk.moves if SEATS[move.seat] == seat)
    held = walk.hand.inspection.held.get(seat, ()) if walk.hand.inspection else ()
    return verbs["play"] - verbs["retract"] + len(held)


def _holding(walk: Walk, held: Held) -> Walk:
    assert walk.hand.inspection
    hand = walk.hand.model_copy(update={"inspection": walk.hand.inspection.model_copy(update={"held": held})})
    return Walk(walk.auction.table, hand, walk.moves, rejoined=walk.rejoined)


def _may_owe_a_discard(walk: Walk, seat: str) -> bool:
    auction = walk.auction
    is_dealer = auction.dealer in (SEAT_NUMBER[seat], NOBODY)
    return is_dealer and auction.picked_up != NO and not auction.dealer_discarded


def _has_begun_to_play(walk: Walk, seat: str) -> bool:
    """Whether a card has been led in a hand that this seat takes part in."""
    play = walk.play
    return bool(play and play.cards and play.seating.active >> SEAT_NUMBER[seat] & 1)


def _too_many(walk: Walk, seat: str, count: int, words: Words) -> Finding:
    assert walk.hand.inspection
    held, name = walk.hand.inspection.held[seat], words.name(SEAT_NUMBER[seat])
    known = [card for card in held if card != UNKNOWN]
    left = listed(map(card_phrase, held)) if known == held else counted(len(held), "card")
    cards = f"{count - len(held)} played, and {left} still in hand"
    if count == HAND_SIZE + 1 and _may_owe_a_discard(walk, seat):
        sentence, about = f"{name} has six cards, so took the turn-up and did not discard: {cards}", MISSED_DISCARD
    else:
        sentence, about = f"{name} has {count} cards, but a hand has {HAND_SIZE}: {cards}", "held"
    return words.finding("wrong_hand_size", sentence, SEAT_NUMBER[seat], evidence=map(Evidence, known), about=about)


def _misplaced(bare: Walk, held: Held, words: Words) -> Iterator[Finding]:
    """The first card in hand that the rest of the record rules out."""
    so_far: dict[str, list[str]] = {}
    for seat, cards in held.items():
        for card in cards:
            so_far[seat] = [*so_far.get(seat, ()), card]
            if not _holding(bare, so_far).cards_are_possible():
                code, why, move = _why_not_held(bare, seat, card, held, words)
                sentence = f"{words.name(SEAT_NUMBER[seat])} is said to hold {card_phrase(card)} still, but {why}"
                yield words.finding(code, sentence, SEAT_NUMBER[seat], evidence=[Evidence(card, move)], about="held")


def _why_not_held(bare: Walk, seat: str, card: str, held: Held, words: Words) -> tuple[str, str, int | None]:
    if not MASK[card] & bare.auction.table.deck:
        return "card_not_in_deck", "it is not in the deck that these rules use", None
    for number, move in enumerate(bare.moves, 1) if BIT[card] else ():
        if card in move.cards and move.verb in ("play", "discard"):
            when = f" in trick {trick}" if (trick := bare.trick_of(number)) else ""
            return "duplicate_card", f"{words.name(move.seat)} {describe_move(move)}{when}", number
    if BIT[card] and sum(cards.count(card) for cards in held.values()) > 1:
        return "duplicate_card", "it is listed twice among the cards in hand", None
    return "card_not_held", "the turn-up and the other cards recorded leave no way for that", None
