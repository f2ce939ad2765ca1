"""Whose turn it is, for the moves that a log does not give a seat."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ukarec.engine.auction import assume_contract, open_auction, step
from ukarec.engine.play import Seating
from ukarec.engine.state import HandState
from ukarec.engine.table import TRICKS, table_for
from ukarec.model.cards import COMPASS, INDEX, NOBODY, SEAT_NUMBER, SEATS, card_label, indexes, seat_name
from ukarec.model.moves import BIDS, CARD_PLAY_VERBS, UNKNOWN_SUIT, Act, parse_move
from ukarec.model.rules import Rules

_BEFORE_TRUMP = frozenset({*BIDS, "swap", "misdeal"})
_KNOWN_CARDS = frozenset(INDEX)
_PLAYS = [{card: f"{seat} play {card}" for card in INDEX} for seat in COMPASS]


class Turns:
    """Follows a hand without judging it. The reader and the writer share it, so they agree on every unnamed seat."""

    def __init__(self, rules: Rules, hand: Mapping[str, Any], moves: Iterable[str] = ()) -> None:
        self._summary = hand.get("summary") or {}
        self._state = HandState(open_auction(table_for(rules), SEAT_NUMBER[hand.get("dealer")], hand.get("turn_up")))
        self._unknown_leads = [trick - 1 for trick in hand.get("inspection", {}).get("unknown_leads", ())]
        #: Who sits out, where the play shows otherwise than the contract.
        self.sitting_out: int | None = None
        #: The engine is given moves only when it is asked something, which for most tricks it never is.
        self._ahead = list(moves)
        #: The seating, the next leader and the tricks left, for as long as whole tricks follow one another.
        self._run: tuple[Seating, int, int] | None = None

    def follow(self, text: str) -> None:
        self._ahead.append(text)
        self._run = None

    def follow_trick(self, cards: Sequence[str]) -> list[str] | None:
        """The moves of a whole trick of known cards played in turn. None, and no change, if these are not that."""
        if not (run := self._run or self._start_of_a_run()):
            return None
        seating, leader, left = run
        if not left or len(cards) != seating.size or len(_KNOWN_CARDS.intersection(cards)) != seating.size:
            return None
        seats, strength = (leader, *seating.followers[leader]), seating.leads[INDEX[cards[0]]].strength
        moves, best = [], -1
        for place, card in enumerate(cards):
            moves.append(_PLAYS[seats[place]][card])
            if (own := strength[INDEX[card]]) > best:
                best, leader = own, seats[place]
        self._ahead += moves
        self._run = seating, leader, left - 1
        return moves

    def _start_of_a_run(self) -> tuple[Seating, int, int] | None:
        state = self.after_bidding
        if not state.trump or state.auction.outcome or self._unknown_leads:
            return None
        play = state.current_play()
        leaders = play.to_play
        if play.holes or play.doubtful or len(play.cards) % play.seating.size or leaders.bit_count() != 1:
            return None
        return play.seating, leaders.bit_length() - 1, TRICKS - len(play.winners)

    def lose_the_lead(self) -> None:
        """Nobody noted who led the trick to come."""
        self._unknown_leads.append(self.tricks_done)
        self._run = None
        self._mark_unknown_leads()

    def _mark_unknown_leads(self) -> None:
        if play := self._state.play:
            play.seating = play.seating._replace(unknown_leads=tuple(self._unknown_leads))

    @property
    def bidding(self) -> HandState:
        """The hand as its moves alone have it."""
        if not self._ahead:
            return self._state
        moves, self._ahead = self._ahead, []
        for move in map(parse_move, moves):
            state = self._state
            if state.play is None and move.verb not in _BEFORE_TRUMP:
                state = self._state = self._completed(has_gift=move.verb == "give")
            # A move that cannot be followed is passed over here, so that it is the replay that reports it.
            if state.play is None and move.verb not in CARD_PLAY_VERBS:
                state.auction = step(state.auction, move.act)[1]
            else:
                state.follow(move)
                if self._unknown_leads:
                    self._mark_unknown_leads()
        return self._state

    @property
    def after_bidding(self) -> HandState:
        """The hand with any bidding that the moves leave out taken from the summary."""
        state = self.bidding
        return state if state.play else self._completed()

    def _completed(self, has_gift: bool = False) -> HandState:
        auction = self._state.auction
        if said := self._summary:
            maker, defender = SEAT_NUMBER[said.get("maker")], SEAT_NUMBER[said.get("lone_defender")]
            # Only a lone player is given a card.
            auction = assume_contract(auction, said.get("trump"), maker, said.get("alone", has_gift), defender)
        if self.sitting_out is not None:
            auction = auction._replace(sitting_out=self.sitting_out)
        return self._state if auction is self._state.auction else HandState(auction)

    def opens_the_bidding(self, seat: str, verb: str) -> bool:
        """Whether an order or a call could be the hand's first bid, with no pass before it."""
        auction = self.bidding.auction
        if self.bidder == seat and verb == "order":
            return True
        return auction.dealer != NOBODY and not step(auction, Act(SEAT_NUMBER[seat], verb, UNKNOWN_SUIT))[0]

    @property
    def bidder(self) -> str | None:
        return seat_name(self.bidding.auction.turn) if self.bidding.phase == "bidding" else None

    @property
    def player(self) -> str | None:
        """Who plays the next card. Where unknown cards leave a lead open, the table's list of winners may settle it."""
        seats = [SEATS[seat] for seat in self.after_bidding.to_play]
        if self.tricks_done in self._unknown_leads:
            return None
        return seats[0] if len(seats) == 1 else self.told_leader if self.told_leader in seats else None

    @property
    def told_leader(self) -> str | None:
        """Between tricks, the player whom the table gave the last one, rightly or not, and who therefore led."""
        winners: list[str] = self._summary.get("trick_winners", [])
        is_told = self.at_a_lead and 0 < self.tricks_done <= len(winners)
        return winners[self.tricks_done - 1] if is_told and winners[self.tricks_done - 1] in self.active else None

    @property
    def tricks_done(self) -> int:
        return len(self.bidding.play.winners) if self.bidding.play else 0

    @property
    def at_a_lead(self) -> bool:
        return not (self.bidding.play and self.bidding.play.open_trick)

    def could_have_won(self, trick: int) -> list[str]:
        """The seats that the cards allow to have won a trick. All, if it was not finished."""
        play = self.bidding.play
        return (
            [SEATS[seat] for seat in indexes(play.winners[trick - 1])]
            if play and trick <= len(play.winners)
            else self.active
        )

    @property
    def active(self) -> list[str]:
        """The seats that play the hand."""
        auction = self.after_bidding.auction
        return [SEATS[seat] for seat in auction.table.seats if not auction.sitting_out >> seat & 1]

    def why_no_player(self) -> str:
        """Why `player` is None, and what to write."""
        state = self.after_bidding
        if state.is_over:
            return 'the hand is already over. If a new hand starts here, put a "Hand" line above'
        if not state.auction.trump:
            return 'nobody has made trump. Add the bidding, or a line such as "North made hearts"'
        if self.tricks_done in self._unknown_leads:
            return "nobody is given as leading to this trick. Put the player's name first"
        if not self.tricks_done:
            return 'the dealer is not given. Add "North deals", or say who led, as in "East leads"'
        if state.auction.trump == UNKNOWN_SUIT:
            return 'the trump suit is not given. Add the turn-up, or a line such as "Trump: hearts"'
        played = [move.cards[0] for move in state.play.cards if move.bit] if state.play else []
        if twice := next((card for card in played if played.count(card) > 1), None):
            return f"{card_label(twice)} is written twice. Check the cards, and correct one of them"
        return (
            f"an unknown card leaves the winner of trick {self.tricks_done} open. Name the player who led next, "
            'or list who won each trick, as in "Winners: North, East"'
        )
