"""Follow a hand's moves through the engine, noting each fault an onlooker could see."""

from typing import NamedTuple

from ukarec.cards import MASK, NOBODY, SEATS, TRUMPS, UNKNOWN, indexes
from ukarec.engine.auction import Auction, assume_contract, open_auction, step
from ukarec.engine.fault import Fault
from ukarec.engine.play import Play, seating_of
from ukarec.engine.state import HandState
from ukarec.engine.table import Table, partner
from ukarec.knowledge.gather import Seen, Shown
from ukarec.moves import BIDS, CARD_PLAY_VERBS, UNKNOWN_SUIT, Move
from ukarec.record import Hand, Summary

SEAT_NUMBER: dict[str | None, int] = {None: NOBODY, **{seat: number for number, seat in enumerate(SEATS)}}
_BEFORE_TRUMP = frozenset({*BIDS, "swap", "misdeal"})


class Slip(NamedTuple):
    """A fault, the move it was found at, its trick (0 before the play), and the seats whose turn it was."""

    number: int
    trick: int
    fault: Fault
    turn: tuple[int, ...]


class Walk(HandState):
    """The state after a hand's first `stop` moves, or after all that can be followed."""

    __slots__ = ("call_move", "exchanges", "followed", "hand", "in_order", "lead_move", "moves", "rejoined", "slips")

    def __init__(self, table: Table, hand: Hand, moves: list[Move], stop: int | None = None, rejoined: int = 0) -> None:
        self.hand, self.moves = hand, moves
        #: Seats that should have sat out but played the hand through.
        self.rejoined = rejoined
        self.play = None
        self.slips: list[Slip] = []
        #: The cards that moved before the first lead: (move number, kind of Transfer).
        self.exchanges: list[tuple[int, str]] = []
        #: What `Play.play_in_order` returned, if it took the cards.
        self.in_order: tuple[list[int], list[int]] | None = None
        if stop is not None:
            moves = moves[:stop]
        if self._follow_auction(open_auction(table, SEAT_NUMBER[hand.dealer], hand.turn_up), moves):
            self._follow_play(moves)

    def up_to(self, stop: int) -> "Walk":
        return Walk(self.auction.table, self.hand, self.moves, stop, self.rejoined)

    def _follow_auction(self, auction: Auction, moves: list[Move]) -> bool:
        summary = self.hand.summary
        number = call_move = 0
        can_go_on = True
        for move in moves:
            if move.verb in CARD_PLAY_VERBS:
                break
            if summary and move.verb not in _BEFORE_TRUMP:
                auction = self._completed(auction, summary)
            fault, after = step(auction, move.act)
            if fault:
                self.slips.append(Slip(number + 1, 0, fault, (auction.turn,)))
                if fault.fatal:
                    can_go_on = False
                    break
            number += 1
            if move.cards:
                self.exchanges.append(
                    (number, "return" if after.loner_discarded > auction.loner_discarded else move.verb)
                )
            elif after.trump and not auction.trump:
                call_move = number
            auction = after
        if summary and can_go_on and (number == len(self.moves) or self.moves[number].verb not in _BEFORE_TRUMP):
            auction = self._completed(auction, summary)
        if self.rejoined:
            auction = auction._replace(sitting_out=auction.sitting_out & ~self.rejoined)
        self.auction, self.followed, self.call_move = auction, number, call_move
        self.lead_move = number if auction.outcome == "redeal" else number + 1
        return can_go_on and number < len(moves)

    def _follow_play(self, moves: list[Move]) -> None:
        if self.auction.trump and not self.auction.outcome:
            self.play = Play(seating_of(self.auction))
            self.in_order = self.play.play_in_order(moves[self.followed :], self.followed + 1)
            if self.in_order:
                self.followed = len(moves)
                return
        for move in moves[self.followed :]:
            if fault := self.check(move):
                self.slips.append(Slip(self.followed + 1, self._trick_for(move), fault, tuple(self.to_play)))
                if fault.fatal:
                    return
            self.followed += 1
            self.apply(move, self.followed)

    def _trick_for(self, move: Move) -> int:
        """The trick that the next move belongs to, counted from 1, or 0 outside the play."""
        play, left = self.play, self.auction.table.left
        if play is None:
            return 0
        whole, rest = divmod(len(play.cards), play.seating.size)
        sits_out = move.verb == "play" and not play.seating.active >> move.seat & 1
        # From the seat that would have played last, the card is one more on the trick just finished.
        if sits_out and whole and not rest and left[play.cards[-1].seat] == move.seat:
            return whole
        return 0 if self.is_over else whole + 1

    def _completed(self, auction: Auction, summary: Summary) -> Auction:
        """The auction with what the moves left out taken from the summary."""
        if auction.trump == UNKNOWN_SUIT and summary.trump:
            return auction._replace(trump=summary.trump)
        if auction.trump or auction.outcome or not (summary.trump or summary.maker):
            return auction
        if summary.outcome and all(move.verb in _BEFORE_TRUMP for move in self.moves):
            return auction
        maker, defender = SEAT_NUMBER[summary.maker], SEAT_NUMBER[summary.lone_defender]
        if any(move.verb == "defend" for move in self.moves) or (
            maker != NOBODY and defender in (maker, partner(maker))
        ):
            defender = NOBODY
        trump = summary.trump or UNKNOWN_SUIT
        giver = self._giver(auction) if auction.table.partnerships else NOBODY
        gave = giver != NOBODY
        if maker == NOBODY and gave:
            maker = partner(giver)
        stated = assume_contract(auction, trump, maker, gave if summary.alone is None else summary.alone, defender)
        absent = self._passed_over(stated) if auction.table.partnerships else []
        may_defend_alone = auction.table.rules.defend_alone != "off"
        if maker == NOBODY and summary.alone is not False:
            maker = self._lone_maker(stated, absent, summary)
        if maker == NOBODY:
            return stated._replace(sitting_out=stated.sitting_out | sum(1 << seat for seat in absent[:2]))
        alone = stated.alone or (partner(maker) in absent and summary.alone is not False)
        if defender == NOBODY and may_defend_alone and not any(move.verb == "defend" for move in self.moves):
            defender = next((partner(seat) for seat in absent if seat not in (maker, partner(maker))), NOBODY)
        return assume_contract(auction, trump, maker, alone, defender)

    def _giver(self, auction: Auction) -> int:
        """Who gave a card for partner's best: seen to, or shown by a discard that cannot be the dealer's."""
        for move in self.moves:
            if move.verb == "give":
                return move.seat
        discarders = [move.seat for move in self.moves if move.verb == "discard"]
        if auction.table.rules.partners_best and discarders:
            last = discarders[-1]
            if len(discarders) > 1 or auction.dealer not in (last, NOBODY):
                return partner(last)
        return NOBODY

    def _lone_maker(self, auction: Auction, absent: list[int], summary: Summary) -> int:
        """The maker, where the summary names none but only a lone maker's partner can be the one sitting out."""
        defenders = [move.seat for move in self.moves if move.verb == "defend"] or [auction.lone_defender]
        others = [seat for seat in absent if defenders[0] not in (seat, partner(seat))]
        rule = auction.table.rules.defend_alone
        everyone_showed = len(self._players()) + len(absent) == auction.table.everyone.bit_count()
        needs_a_loner = everyone_showed and (summary.alone or rule == "vs_loner")
        no_other_reason = rule == "off" or defenders[0] != NOBODY or needs_a_loner
        return partner(others[0]) if len(others) == 1 and no_other_reason else NOBODY

    def _players(self) -> set[int]:
        return {move.seat for move in self.moves if move.verb == "play"}

    def _passed_over(self, auction: Auction) -> list[int]:
        """The seats that never play although their turn came, and so were sitting out."""
        players = [move.seat for move in self.moves if move.verb == "play"]
        seating = seating_of(auction)
        turn = seating.first_leader
        if auction.table.rules.loner_lead == "left_of_loner" and not auction.alone:
            turn = NOBODY
        if len(players) > len(set(players)):
            return [seat for seat in indexes(seating.active) if seat not in players]
        skipped = []
        for seat in players:
            while turn not in (seat, NOBODY) and seating.active >> seat & 1:
                skipped.append(turn)
                turn = seating.left[turn]
            turn = seating.left[seat]
        return [seat for seat in dict.fromkeys(skipped) if seat not in players]

    @property
    def is_complete(self) -> bool:
        """Whether every recorded move was followed."""
        return self.followed == len(self.moves)

    @property
    def absentee(self) -> int:
        """A seat that is passed over in the first trick and never plays, though nobody is said to be alone."""
        first = next((slip for slip in self.slips if slip.trick), None)
        if first is None or first.trick > 1 or first.fault.code != "out_of_turn" or not self.auction.table.partnerships:
            return NOBODY
        players = [move.seat for move in self.moves if move.verb == "play"]
        went_on = len(players) - len(set(players)) > 1
        return first.turn[0] if went_on and first.turn[0] not in players else NOBODY

    @property
    def trump(self) -> str | None:
        return self.auction.trump if self.auction.trump in TRUMPS else None

    def trick_of(self, number: int) -> int | None:
        """The trick that a move's card was played to, counted from 1."""
        play = self.play
        if play is None:
            return None
        if number in play.numbers:
            return play.numbers.index(number) // play.seating.size + 1
        return next((card.trick + 1 for card in play.withdrawn if card.number == number), None)

    def seen(self) -> Seen:
        """What the followed moves and the deal show about the cards."""
        hand, moves = self.hand, self.moves
        shown = [
            Shown(moves[number - 1].seat, kind, cards, number)
            for number, kind in self.exchanges
            for cards in (
                [MASK[card] for card in moves[number - 1].cards] if kind == "swap" else [moves[number - 1].mask]
            )
        ]
        taken_back = {card.number: card.move.mask for card in self.play.withdrawn} if self.play else {}
        on_table = set(self.play.numbers) if self.play else set()
        for number, move in enumerate(moves[: self.followed], 1):
            if move.verb == "play":
                # A card from a player who is sitting out joins no trick, but does show what that player held.
                stands = number in on_table and number not in taken_back
                shown.append(
                    Shown(move.seat, "play" if stands else "withdrawn", taken_back.get(number, move.mask), number)
                )
        return Seen(
            self.auction,
            MASK[hand.turn_up or UNKNOWN],
            [[MASK[card] for card in hand.deal.get(seat, ())] for seat in SEATS],
            [MASK[card] for card in hand.kitty],
            shown,
            self.call_move,
            self.lead_move,
        )
