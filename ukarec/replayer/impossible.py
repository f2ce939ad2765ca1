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
from ukarec.replayer.walk import SEAT_NUMBER, Walk
from ukarec.replayer.wording import Words


def _not_in_deck(table: Table, cards: list[str]) -> str:
    deck = f"{table.rules.deck}-card deck" + (" with a joker" if table.rules.joker else "")
    return f"not in the {deck} of these rules" if len(cards) == 1 else f"none of which is in the {deck} of these rules"


def deal_findings(table: Table, hand: Hand, words: Words) -> list[Finding]:
    """What is impossible in the cards as dealt."""
    piles = [(f"{words.name(SEAT_NUMBER[seat])}'s hand", SEAT_NUMBER[seat], cards) for seat, cards in hand.deal.items()]
    piles += [("the kitty", NOBODY, hand.kitty), ("the turn-up", NOBODY, [hand.turn_up] if hand.turn_up else [])]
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
        sentence = f"the deal has {listed(map(card_phrase, strangers))}, {_not_in_deck(table, strangers)}"
        stranger = words.finding("card_not_in_deck", sentence, evidence=[Evidence(card) for card in strangers])
        # A bigger deck also makes a bigger kitty, which is no second fault.
        findings = [stranger, *(finding for finding in findings if finding.seat)]
    repeats = {card: where for card, where in places.items() if BIT[card] and len(where) > 1}
    if repeats and not any(finding.code == "wrong_hand_size" for finding in findings):
        for card, where in repeats.items():
            sentence = f"{card_phrase(card)} is listed more than once: in {listed(where)}".replace(
                "in the turn", "as the turn"
            )
            findings.append(words.finding("duplicate_card", sentence, evidence=[Evidence(card)]))
    if not findings and match([MASK[card] & table.deck for _, _, cards in piles for card in cards]) is None:
        findings.append(words.finding("duplicate_card", "the deal lists more cards of one suit or rank than there are"))
    return findings


def first_impossible_move(walk: Walk) -> int | None:
    """The first move that the cards recorded before it rule out."""

    def is_possible(prefix: Walk) -> bool:
        seen = prefix.seen()
        return fits(seen, gather(seen))

    if is_possible(walk):
        return None
    return next((number for number in range(1, walk.followed) if not is_possible(walk.up_to(number))), walk.followed)


def impossible_move_finding(walk: Walk, number: int, words: Words) -> Finding:
    move = walk.moves[number - 1]
    code, why, evidence = _why_impossible(walk, number, words)
    return words.finding(code, f"{words.did(move)}, {why}", move.seat, number, walk.trick_of(number), evidence)


def _why_impossible(walk: Walk, number: int, words: Words) -> tuple[str, str, list[Evidence]]:
    hand, auction, move = walk.hand, walk.auction, walk.moves[number - 1]
    if strangers := [card for card in move.cards if not MASK[card] & auction.table.deck]:
        return (
            "card_not_in_deck",
            f"but {card_phrase(strangers[0])} is {_not_in_deck(auction.table, strangers[:1])}",
            [],
        )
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
                return (
                    code,
                    f"but {words.name(other.seat)} had already {describe_move(other)}{when}",
                    [Evidence(card, earlier)],
                )
    dealt = hand.deal.get(SEATS[move.seat], [])
    if dealt:
        why = f"which does not fit the cards that player was dealt ({' '.join(map(card_phrase, dealt))}) and had played"
        return "card_not_held", why, [Evidence(card) for card in dealt]
    return "card_not_held", "but the other cards recorded leave no way for that player to have held it", []


def without_the_disputed_cards(walk: Walk, number: int) -> Walk:
    """The walk up to an impossible move, with whatever else may be the mistyped card made unknown.

    Either side of a clash may be the slip, so neither may be used to prove anything.
    """
    hand, move = walk.hand, walk.moves[number - 1]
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
        if other.bit & disputed and other.verb != "swap" and other.cards[0] not in hand.deal.get(SEATS[other.seat], ()):
            return replace(other, mask=ANY_CARD, bit=0, player=NOBODY)
        return other

    moves = [*map(blurred, walk.moves[: number - 1]), *walk.moves[number - 1 :]]
    return Walk(walk.auction.table, hand.model_copy(update={"deal": deal}), moves, number - 1, walk.rejoined)
