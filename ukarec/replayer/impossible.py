"""Find what cannot have happened as written."""

from collections import defaultdict
from dataclasses import replace

from ukarec.cards import ANY_CARD, BIT, MASK, NOBODY, SEATS, UNKNOWN, card_phrase, mask_of
from ukarec.engine.auction import NO
from ukarec.engine.table import HAND_SIZE, Table
from ukarec.errors import listed
from ukarec.findings import Evidence, Finding
from ukarec.knowledge.gather import fits, gather
from ukarec.knowledge.matching import match
from ukarec.moves import Move, describe_move
from ukarec.record import Hand
from ukarec.replayer.opening import SEAT_NUMBER
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words

_TURN_UP = "the turn-up"


def _not_in_deck(table: Table, cards: list[str]) -> str:
    deck = f"{table.rules.deck} cards and {'a' if table.rules.joker else 'no'} joker"
    return f"{'is' if len(cards) == 1 else 'are'} not in the deck: these rules use {deck}"


def deal_findings(table: Table, hand: Hand, words: Words) -> list[Finding]:
    """What is impossible in the cards as dealt."""
    piles = [(f"{words.name(SEAT_NUMBER[seat])}'s hand", SEAT_NUMBER[seat], cards) for seat, cards in hand.deal.items()]
    piles += [("the kitty", NOBODY, hand.kitty), (_TURN_UP, NOBODY, [hand.turn_up] if hand.turn_up else [])]
    findings = []
    places = defaultdict(list)
    for place, seat, cards in piles:
        most = HAND_SIZE if seat != NOBODY else table.kitty_size
        if len(cards) > most:
            sentence = f"{len(cards)} cards are listed for {place}, which is dealt {most}"
            advice = (
                " (the turn-up is not part of it)" if seat == NOBODY else " (list them as dealt, before any pick-up)"
            )
            findings.append(words.finding("wrong_hand_size", sentence + advice, seat))
        for card in cards:
            places[card].append(place)
    if strangers := [card for card in places if not MASK[card] & table.deck]:
        sentence = f"the deal has {listed(map(card_phrase, strangers))}, which {_not_in_deck(table, strangers)}"
        stranger = words.finding("card_not_in_deck", sentence, evidence=[Evidence(card) for card in strangers])
        # A bigger deck also makes a bigger kitty, which is no second fault.
        findings = [stranger, *(finding for finding in findings if finding.seat)]
    repeats = {card: where for card, where in places.items() if BIT[card] and len(where) > 1}
    if repeats and not any(finding.code == "wrong_hand_size" for finding in findings):
        for card, where in repeats.items():
            spots = listed(f"as {place}" if place == _TURN_UP else f"in {place}" for place in dict.fromkeys(where))
            sentence = f"{card_phrase(card)} is listed more than once, {spots}"
            findings.append(words.finding("duplicate_card", sentence, evidence=[Evidence(card)]))
    if not findings and match([MASK[card] & table.deck for _, _, cards in piles for card in cards]) is None:
        findings.append(words.finding("duplicate_card", "the deal lists more cards of one suit or rank than there are"))
    return findings


def first_impossible_move(walk: Walk) -> int | None:
    """The first move that the cards recorded before it rule out, or 0 if the summary alone is ruled out."""

    def is_possible(prefix: Walk) -> bool:
        seen = prefix.seen()
        return fits(seen, gather(seen))

    if is_possible(walk):
        return None
    return next((number for number in range(walk.followed) if not is_possible(walk.up_to(number))), walk.followed)


def impossible_move_finding(walk: Walk, number: int, words: Words) -> Finding:
    if not number or not walk.moves[number - 1].cards:
        sentence = "the turn-up was taken, but every card it could be is listed somewhere else"
        return words.finding("duplicate_card", sentence, move=number)
    move = walk.moves[number - 1]
    code, why, evidence = _why_impossible(walk, number, words)
    return words.finding(code, f"{words.did(move)}, {why}", move.seat, number, walk.trick_of(number), evidence)


def _why_impossible(walk: Walk, number: int, words: Words) -> tuple[str, str, list[Evidence]]:
    hand, auction, move = walk.hand, walk.auction, walk.moves[number - 1]
    if strangers := [card for card in move.cards if not MASK[card] & auction.table.deck]:
        which = "which" if len(move.cards) == 1 else f"but {listed(map(card_phrase, strangers))}"
        evidence = [Evidence(card, number) for card in strangers]
        return "card_not_in_deck", f"{which} {_not_in_deck(auction.table, strangers)}", evidence
    for card in filter(BIT.get, move.cards):
        it = card_phrase(card) if len(move.cards) > 1 else "it"
        if move.cards.count(card) > 1:
            return "duplicate_card", f"which names {it} twice", [Evidence(card, number)]
        owner = next((SEAT_NUMBER[seat] for seat, cards in hand.deal.items() if card in cards), move.seat)
        if (owner != move.seat and move.seat != auction.maker) or owner not in (move.seat, auction.giver):
            return "card_not_held", f"but {it} was dealt to {words.name(owner)}", [Evidence(card)]
        if card in hand.kitty and move.seat != auction.swapper:
            return "card_not_held", f"but {it} was in the kitty", [Evidence(card)]
        if card == hand.turn_up and (auction.picked_up == NO or auction.dealer not in (move.seat, NOBODY)):
            fate = (
                "was never picked up"
                if auction.picked_up == NO
                else f"went to the dealer, {words.name(auction.dealer)}"
            )
            return "card_not_held", f"but {it} was the turn-up, which {fate}", [Evidence(card)]
        for earlier in range(number - 1, 0, -1):
            other = walk.moves[earlier - 1]
            if card in other.cards and not (other.verb == "retract" and other.seat == move.seat):
                trick = walk.trick_of(earlier)
                when = f" in trick {trick}" if trick else ""
                code = "duplicate_card" if other.verb == "play" else "card_not_held"
                who = "" if other.seat == move.seat else f"{words.name(other.seat)} "
                return code, f"but {who}had already {describe_move(other)}{when}", [Evidence(card, earlier)]
    dealt = hand.deal.get(SEATS[move.seat], [])
    if dealt:
        cards = listed(map(card_phrase, dealt))
        why = f"but was dealt {cards}"
        if mask_of(dealt).bit_count() < HAND_SIZE:
            why = f"which does not fit in one hand with the cards already shown and those in the deal ({cards})"
        elif move.verb == "play" and not move.bit:
            why = f"but had no such card left, having been dealt {cards}"
        return "card_not_held", why, [Evidence(card) for card in dealt]
    return "card_not_held", "but the other cards recorded leave no way for that player to have held it", []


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
