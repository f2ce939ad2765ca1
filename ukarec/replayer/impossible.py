"""Find what cannot have happened as written."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ukarec.engine.auction import NO
from ukarec.engine.table import HAND_SIZE, Table
from ukarec.model.cards import ANY_CARD, BIT, MASK, NOBODY, SEAT_NUMBER, SEATS, UNKNOWN, card_phrase, mask_of
from ukarec.model.errors import listed
from ukarec.model.findings import Evidence, Finding
from ukarec.model.moves import Move, describe_move
from ukarec.model.record import Hand
from ukarec.replayer.knowledge.matching import match
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words

_TURN_UP, _KITTY = "the turn-up", "the kitty"


class _Reason(NamedTuple):
    """Why a move cannot have been made: a finding's code, the end of its sentence, and what it rests on."""

    code: str
    why: str
    evidence: list[Evidence]
    about: str | None = None


def _not_in_deck(table: Table, cards: list[str]) -> str:
    deck = f"{table.rules.deck} cards and {'a' if table.rules.joker else 'no'} joker"
    return f"{'is' if len(cards) == 1 else 'are'} not in the deck: these rules use {deck}"


def deal_findings(table: Table, hand: Hand, words: Words) -> list[Finding]:
    """What is impossible in the cards as dealt."""
    piles = [(f"{words.name(SEAT_NUMBER[seat])}'s hand", SEAT_NUMBER[seat], cards) for seat, cards in hand.deal.items()]
    piles += [(_KITTY, NOBODY, hand.kitty), (_TURN_UP, NOBODY, [hand.turn_up] if hand.turn_up else [])]
    findings = [
        _too_many(table, place, seat, len(cards), words)
        for place, seat, cards in piles
        if len(cards) > (table.kitty_size if seat == NOBODY else HAND_SIZE)
    ]
    places = defaultdict(list)
    for place, _, cards in piles:
        for card in cards:
            places[card].append(place)
    if strangers := [card for card in places if not MASK[card] & table.deck]:
        sentence = f"the deal has {listed(map(card_phrase, strangers))}, which {_not_in_deck(table, strangers)}"
        stranger = words.finding("card_not_in_deck", sentence, evidence=[Evidence(card) for card in strangers])
        # A bigger deck also makes a bigger kitty, which is no second fault.
        findings = [stranger, *(finding for finding in findings if finding.seat)]
    if not any(finding.code == "wrong_hand_size" for finding in findings):
        findings += _repeats(places, words)
    if not findings and match([MASK[card] & table.deck for _, _, cards in piles for card in cards]) is None:
        findings.append(words.finding("duplicate_card", "the deal lists more cards of one suit or rank than there are"))
    return findings


def _too_many(table: Table, place: str, seat: int, count: int, words: Words) -> Finding:
    sentence = f"{count} cards are listed for {place}, which is dealt"
    if seat == NOBODY:
        sentence += f" {table.kitty_size} (the turn-up is not part of it)"
        return words.finding("wrong_hand_size", sentence, about="kitty")
    return words.finding("wrong_hand_size", f"{sentence} {HAND_SIZE} (list them as dealt, before any pick-up)", seat)


def _repeats(places: dict[str, list[str]], words: Words) -> Iterator[Finding]:
    for card, where in places.items():
        if BIT[card] and len(where) > 1:
            spots = listed(f"as {place}" if place == _TURN_UP else f"in {place}" for place in dict.fromkeys(where))
            sentence, about = (
                f"{card_phrase(card)} is listed more than once, {spots}",
                "kitty" if _KITTY in where else None,
            )
            yield words.finding("duplicate_card", sentence, evidence=[Evidence(card)], about=about)


def first_impossible_move(walk: Walk) -> int | None:
    """The first move that the cards recorded before it rule out, or 0 if the summary alone is ruled out."""
    if walk.cards_are_possible():
        return None
    return next(
        (number for number in range(walk.followed) if not walk.up_to(number).cards_are_possible()), walk.followed
    )


def impossible_move_finding(walk: Walk, number: int, words: Words) -> Finding:
    if not number or not walk.moves[number - 1].cards:
        sentence = "the turn-up was taken, but every card it could be is listed somewhere else"
        return words.finding("duplicate_card", sentence, move=number)
    move = walk.moves[number - 1]
    code, why, evidence, about = _why_impossible(walk, number, words)
    sentence = f"{words.did(move)}, {why}"
    return words.finding(code, sentence, move.seat, number, walk.trick_of(number), evidence, about=about)


def _why_impossible(walk: Walk, number: int, words: Words) -> _Reason:
    table, move = walk.auction.table, walk.moves[number - 1]
    if strangers := [card for card in move.cards if not MASK[card] & table.deck]:
        which = "which" if len(move.cards) == 1 else f"but {listed(map(card_phrase, strangers))}"
        evidence = [Evidence(card, number) for card in strangers]
        return _Reason("card_not_in_deck", f"{which} {_not_in_deck(table, strangers)}", evidence)
    for card in filter(BIT.get, move.cards):
        if move.cards.count(card) > 1:
            return _Reason("duplicate_card", f"which names {card_phrase(card)} twice", [Evidence(card, number)])
        if reason := _dealt_elsewhere(walk, move, card, words) or _gone_already(walk, number, card, words):
            return reason
    dealt = walk.hand.deal.get(SEATS[move.seat], [])
    cards = listed(map(card_phrase, dealt))
    if not dealt:
        why = "but the other cards recorded leave no way for that player to have held it"
    elif mask_of(dealt).bit_count() < HAND_SIZE:
        why = f"which does not fit in one hand with the cards already shown and those in the deal ({cards})"
    elif move.verb == "play" and not move.bit:
        why = f"but had no such card left, having been dealt {cards}"
    else:
        why = f"but was dealt {cards}"
    return _Reason("card_not_held", why, [Evidence(card) for card in dealt])


def _dealt_elsewhere(walk: Walk, move: Move, card: str, words: Words) -> _Reason | None:
    hand, auction = walk.hand, walk.auction
    it = card_phrase(card) if len(move.cards) > 1 else "it"
    owner = next((SEAT_NUMBER[seat] for seat, cards in hand.deal.items() if card in cards), move.seat)
    if owner != move.seat and (move.seat, owner) != (auction.maker, auction.giver):
        return _Reason("card_not_held", f"but {it} was dealt to {words.name(owner)}", [Evidence(card)])
    if card in hand.kitty and move.seat != auction.swapper:
        return _Reason("card_not_held", f"but {it} was in the kitty", [Evidence(card)], "kitty")
    if card == hand.turn_up and (auction.picked_up == NO or auction.dealer not in (move.seat, NOBODY)):
        fate = "was never picked up" if auction.picked_up == NO else f"went to the dealer, {words.name(auction.dealer)}"
        return _Reason("card_not_held", f"but {it} was the turn-up, which {fate}", [Evidence(card)])
    return None


def _gone_already(walk: Walk, number: int, card: str, words: Words) -> _Reason | None:
    seat = walk.moves[number - 1].seat
    for earlier in range(number - 1, 0, -1):
        other = walk.moves[earlier - 1]
        if card in other.cards and not (other.verb == "retract" and other.seat == seat):
            trick = walk.trick_of(earlier)
            when = f" in trick {trick}" if trick else ""
            code = "duplicate_card" if other.verb == "play" else "card_not_held"
            who = "" if other.seat == seat else f"{words.name(other.seat)} "
            return _Reason(code, f"but {who}had already {describe_move(other)}{when}", [Evidence(card, earlier)])
    return None


def without_the_disputed_cards(walk: Walk, number: int) -> Walk:
    """The walk up to an impossible move, with whatever else may be the mistyped card made unknown.

    Either side of a clash may be the slip, so neither may be used to prove anything.
    """
    hand = walk.hand
    if not number:
        return Walk(walk.auction.table, hand.model_copy(update={"deal": {}, "kitty": []}), walk.moves, 0)
    move = walk.moves[number - 1]
    disputed = mask_of(move.cards)

    def confirmed(seat: str, card: str) -> bool:
        return any(card in other.cards and other.seat == SEAT_NUMBER[seat] for other in walk.moves)

    deal = {
        seat: [
            UNKNOWN if (SEAT_NUMBER[seat] == move.seat or BIT[card] & disputed) and not confirmed(seat, card) else card
            for card in cards
        ]
        for seat, cards in hand.deal.items()
    }

    def blurred(other: Move) -> Move:
        dealt = mask_of(hand.deal.get(SEATS[other.seat], ())) if other.seat != move.seat else 0
        if other.bit & disputed & ~dealt and other.verb != "swap":
            return replace(other, mask=ANY_CARD, bit=0, player=NOBODY)
        return other

    moves = [*map(blurred, walk.moves[: number - 1]), *walk.moves[number - 1 :]]
    return Walk(walk.auction.table, hand.model_copy(update={"deal": deal}), moves, number - 1, walk.rejoined)
