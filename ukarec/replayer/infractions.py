"""The infractions that only a player's cards can prove."""

from collections.abc import Iterator

from ukarec.engine.legal import call_needs, cards_against_redeal, hands_with_no_call, swappable
from ukarec.engine.ranking import left_bower
from ukarec.model.cards import ANY_CARD, SEATS, SUIT_NAMES, bits, card_phrase, indexes, spelling_of
from ukarec.model.errors import listed
from ukarec.model.findings import Evidence, Finding
from ukarec.model.moves import Move
from ukarec.replayer.knowledge.gather import Seen, gather
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words, card_with_role, suit_noun


def lawful_holdings(seen: Seen) -> dict[int, Holding]:
    """Each seat's Holding, taking it that the dealer kept the turn-up where the rules say so and the record allows."""
    holdings, auction = gather(seen), seen.auction
    if auction.must_keep_turn_up:
        keeping = holdings[auction.dealer].keeping_turn_up()
        if keeping.is_possible():
            holdings[auction.dealer] = keeping
    return holdings


class Infractions:
    def __init__(self, walk: Walk, words: Words) -> None:
        self.walk, self.words, self.auction = walk, words, walk.auction
        self.seen = walk.seen()
        self.holdings = lawful_holdings(self.seen)

    def __iter__(self) -> Iterator[Finding]:
        yield from self._swap()
        yield from self._call()
        yield from self._turn_up()
        yield from self._redeal()
        yield from self._reneges()

    def _evidence(self, seat: int, cards: int) -> list[Evidence]:
        """These cards, each with the last move that shows it in the seat's hand."""
        shown = {card.cards: card.move for card in self.seen.shown if card.seat == seat}
        return [Evidence(spelling_of(card), shown.get(card)) for card in bits(cards)]

    def _hand_text(self, seat: int, time: int) -> str:
        cards = self.holdings[seat].certain_cards(time)
        whole = cards.bit_count() == self.holdings[seat].size(time)
        return f" (the hand was {listed(card_phrase(spelling_of(card)) for card in bits(cards))})" if whole else ""

    def _swap(self) -> Iterator[Finding]:
        options = swappable(self.auction.table.rules)
        swapped = [card for card in self.seen.shown if card.kind == "swap"]
        if swapped and options and not any(all(card.cards & low for card in swapped) for low in options):
            move = self.walk.moves[swapped[0].move - 1]
            rule = "three 9s or three 10s" if len(options) > 1 else "9s and 10s"
            sentence = f"{self.words.did(move)}, but only {rule} may be swapped"
            yield self.words.finding("move_not_allowed", sentence, move.seat, swapped[0].move)

    def _call(self) -> Iterator[Finding]:
        auction, time = self.auction, self.seen.call_time - 1
        needed = call_needs(auction)
        if not needed:
            return
        holding = self.holdings[auction.maker]
        if holding.could_hold(needed, time):
            return
        if any(holding.could_lack(ANY_CARD & ~useless, time) for useless in hands_with_no_call(auction)):
            return
        suit, cards = SUIT_NAMES[auction.trump], holding.certain_cards(time)
        sentence = f"{self.words.name(auction.maker)} made {suit} trump without holding a {suit[:-1]}"
        sentence += self._hand_text(auction.maker, time)
        if cards & left_bower(auction.trump):
            sentence += "; the left bower does not count under these rules"
        evidence = self._evidence(auction.maker, cards)
        yield self.words.finding(
            "call_without_suit", sentence, auction.maker, self.walk.opening.call_move, evidence=evidence
        )

    def _turn_up(self) -> Iterator[Finding]:
        dealer = self.auction.dealer
        if not self.auction.must_keep_turn_up or self.holdings[dealer].keeping_turn_up().is_possible():
            return
        discard = next((card for card in self.seen.shown if card.kind == "discard"), None)
        card = spelling_of(self.seen.turn_up)
        named = "" if self.walk.hand.turn_up is None else f", {card_phrase(card)}"
        sentence = f"{self.words.name(dealer)} discarded the turn-up{named}, which the dealer must keep"
        evidence = [Evidence(card, discard.move if discard else None)]
        if discard is None or discard.cards.bit_count() > 1:
            held = [card for card in self.seen.held if card.seat == dealer]
            cards = [card for card in self.seen.shown if card.seat == dealer and card.kind == "play"] + held
            evidence = [Evidence(spelling_of(card.cards), card.move or None) for card in cards]
            which = "played and still in hand" if held else "played"
            sentence += f": the cards {which} were {listed(card_phrase(proof.card) for proof in evidence)}"
        yield self.words.finding("turn_up_discarded", sentence, dealer, discard and discard.move, evidence=evidence)

    def _redeal(self) -> Iterator[Finding]:
        auction, walk, time = self.auction, self.walk, self.seen.lead_time
        rule, high = auction.table.rules.no_face_redeal, cards_against_redeal(auction.trump)
        if auction.outcome == "redeal" and rule != "off" and walk.moves and auction.trump:
            move = walk.moves[walk.opening.lead_move - 1]
            if not self.holdings[move.seat].could_lack(high, time):
                cards = self.holdings[move.seat].certain_cards(time) & high
                held = listed(card_phrase(spelling_of(card)) for card in bits(cards)) or "one"
                sentence = (
                    f"{self.words.name(move.seat)} had the hand redealt for no face, no ace, no trump, but held {held}"
                )
                evidence = self._evidence(move.seat, cards)
                yield self.words.finding(
                    "move_not_allowed", sentence, move.seat, walk.opening.lead_move, evidence=evidence
                )
        elif rule == "automatic" and walk.play and walk.followed >= walk.opening.lead_move and walk.trump:
            for seat in indexes(walk.play.seating.active):
                if not self.holdings[seat].could_hold(high, time):
                    sentence = (
                        f"play began although {self.words.name(seat)} had no face card, ace or trump"
                        f"{self._hand_text(seat, time)}, so the hand had to be dealt again"
                    )
                    evidence = self._evidence(seat, self.holdings[seat].certain_cards(time))
                    yield self.words.finding(
                        "redeal_required", sentence, seat, walk.opening.lead_move, evidence=evidence
                    )
                    return

    def _reneges(self) -> Iterator[Finding]:
        play = self.walk.play
        if play is None:
            return
        for position, (move, number) in enumerate(zip(play.cards, play.numbers, strict=True)):
            trick, place = divmod(position, play.seating.size)
            if place and position not in play.holes:
                yield from self._renege(move, number, trick + 1, play.led_suit(trick))
        for card in play.withdrawn:
            yield from self._renege(card.move, card.number, card.trick + 1, card.led, put_right=not card.too_late)

    def _renege(self, move: Move, number: int, trick: int, led: int, put_right: bool = False) -> Iterator[Finding]:
        holding, time = self.holdings[move.seat], number * TICKS_PER_MOVE
        if not led or move.mask & led or holding.could_lack(led, time):
            return
        trump = self.auction.trump
        noun = suit_noun(led, trump)
        held, evidence = self._proof(move.seat, led, time, noun)
        played = card_with_role(move.mask, trump)
        played += "," if "," in played else ""
        sentence = f"{self.words.name(move.seat)} played {played} on a {noun} lead while holding {held}"
        if put_right:
            sentence += ", but took it back before the renege was established"
        yield self.words.finding(
            "renege", sentence, move.seat, number, trick, evidence, "note" if put_right else "error"
        )

    def _how_known(self, seat: int, card: int) -> str:
        found = self.walk.hand.inspection
        if any(held.cards == card for held in self.seen.held):
            return "still in hand"
        if found and spelling_of(card) in found.exposed.get(SEATS[seat], ()):
            return "exposed to the table"
        if card == self.seen.turn_up:
            return "the turn-up, which the dealer must keep" if self.auction.must_keep_turn_up else "the turn-up"
        return "listed in the deal" if card in self.seen.dealt[seat] else "shown by the other cards recorded"

    def _proof(self, seat: int, led: int, time: int, noun: str) -> tuple[str, list[Evidence]]:
        """The card that proves a renege: the first of the suit to be shown later, else one known to be held."""
        holding, trump = self.holdings[seat], self.auction.trump
        for loss in sorted(holding.losses, key=lambda loss: loss.time):
            cards = holding.narrowed(loss)
            if loss.kind == "play" and loss.move and loss.time > time and not cards & ~led:
                text = f"{card_with_role(cards, trump)} (played in trick {self.walk.trick_of(loss.move)})"
                return text, [Evidence(spelling_of(cards), loss.move)]
        if certain := holding.certain_cards(time) & led:
            card = next(bits(certain & ~self.seen.turn_up or certain))
            return f"{card_with_role(card, trump)} ({self._how_known(seat, card)})", self._evidence(seat, card)
        candidates = sum(gain.cards for gain in holding.gains if gain.cards.bit_count() == 1) & led
        candidates &= holding.possible_cards(time)
        if not candidates:
            return f"a {noun} (the cards recorded for that player include one that had not been played)", []
        names = listed((card_phrase(spelling_of(card)) for card in bits(candidates)), "or")
        return f"{names} (they cannot all have left the hand unseen)", self._evidence(seat, candidates)
