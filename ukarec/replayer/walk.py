"""Follow a hand's moves through the engine, noting each fault an onlooker could see."""

from collections.abc import Iterator, Mapping

from ukarec.engine.auction import open_auction
from ukarec.engine.fault import Fault
from ukarec.engine.play import InOrder, Play
from ukarec.engine.state import HandState
from ukarec.engine.table import Table
from ukarec.model.cards import MASK, NOBODY, SEAT_NUMBER, SEATS, UNKNOWN, indexes
from ukarec.model.moves import CARD_PLAY_VERBS, Move, parse_move, parse_moves
from ukarec.model.record import Hand
from ukarec.replayer.knowledge.gather import Seen, Shown, fits, gather
from ukarec.replayer.opening import SUIT_OF, Slip, follow_opening, plain_opening


class Walk(HandState):
    """The state after a hand's first `stop` moves, or after all that can be followed."""

    __slots__ = ("followed", "hand", "in_order", "moves", "opening", "rejoined", "slips")

    def __init__(self, table: Table, hand: Hand, moves: list[Move], stop: int | None = None, rejoined: int = 0) -> None:
        self.hand, self.moves = hand, moves
        #: Seats that should have sat out but played the hand through.
        self.rejoined = rejoined
        self.play = None
        #: What `Play.play_in_order` returned, if it took the cards.
        self.in_order: InOrder | None = None
        if stop is not None:
            moves = moves[:stop]
        lead = 0
        for move in moves:
            if move.verb in CARD_PLAY_VERBS:
                break
            lead += 1
        if (summary := hand.summary) or rejoined:
            auction = open_auction(table, SEAT_NUMBER[hand.dealer], hand.turn_up)
            opening = follow_opening(auction, moves[:lead], summary, self.moves, rejoined)
        else:
            opening = plain_opening(table, hand.dealer, SUIT_OF[hand.turn_up], *moves[:lead])
        self.opening, self.auction = opening, opening.auction
        self.followed, self.slips = opening.followed, opening.slips
        if self.followed < lead or lead == len(moves):
            return
        if seating := opening.seating:
            if hand.inspection and (tricks := hand.inspection.unknown_leads):
                self.play = Play(seating._replace(unknown_leads=tuple(trick - 1 for trick in tricks)))
            else:
                self.play = Play(seating)
                self.in_order = self.play.play_in_order(moves[lead:], lead + 1)
        if self.in_order:
            self.followed = len(moves)
        else:
            self._follow_card_by_card(moves)

    def up_to(self, stop: int) -> "Walk":
        return Walk(self.auction.table, self.hand, self.moves, stop, self.rejoined)

    def states(self) -> Iterator[HandState]:
        """The hand at the deal and after each move followed. From the first lead on it is one object, changed."""
        state = self.up_to(0)
        yield state
        for number, move in enumerate(self.moves[: self.followed], 1):
            if state.play:
                state.apply(move, number)
            else:
                state = self.up_to(number)
            yield state

    def _follow_card_by_card(self, moves: list[Move]) -> None:
        for move in moves[self.followed :]:
            fault = self.follow(move, self.followed + 1)
            if fault and fault.fatal:
                return
            self.followed += 1

    def _note(self, move: Move, fault: Fault) -> None:
        self.slips += (Slip(self.followed + 1, self._trick_for(move), fault, tuple(self.to_play)),)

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

    def trick_of(self, number: int) -> int | None:
        """The trick that a move's card was played to, counted from 1."""
        play = self.play
        if play is None:
            return None
        if number in play.numbers:
            return play.numbers.index(number) // play.seating.size + 1
        return next((card.trick + 1 for card in play.withdrawn if card.number == number), None)

    def cards_are_possible(self) -> bool:
        """Whether the cards could have been held as the followed moves and the deal show them."""
        seen = self.seen()
        return fits(seen, gather(seen))

    def seen(self) -> Seen:
        """What the followed moves and the deal show about the cards."""
        hand, moves = self.hand, self.moves
        shown = []
        for number, kind in self.opening.exchanges:
            move = moves[number - 1]
            masks = [MASK[card] for card in move.cards] if kind == "swap" else [move.mask]
            shown += [Shown(move.seat, kind, cards, number) for cards in masks]
        taken_back = {card.number: card.move.mask for card in self.play.withdrawn} if self.play else {}
        on_table = set(self.play.numbers) if self.play else set()
        for number, move in enumerate(moves[: self.followed], 1):
            if move.verb == "play":
                # A card from a player who is sitting out joins no trick, but does show what that player held.
                kind = "play" if number in on_table and number not in taken_back else "withdrawn"
                shown.append(Shown(move.seat, kind, taken_back.get(number, move.mask), number))
        held = hand.inspection.held.items() if hand.inspection else ()
        return Seen(
            self.auction,
            MASK[hand.turn_up or UNKNOWN],
            [[MASK[card] for card in hand.deal.get(seat, ())] for seat in SEATS[: len(self.auction.table.chairs)]],
            [MASK[card] for card in hand.kitty],
            shown,
            self.opening.call_move,
            self.opening.lead_move,
            [
                Shown(SEAT_NUMBER[seat], "kept", MASK[card], 0)
                for seat, cards in held
                for card in cards
                if card != UNKNOWN
            ],
        )


def as_written(table: Table, hand: Hand) -> Walk:
    """Follow a record exactly as it stands, where a replay would set aside the cards that cannot be right."""
    return Walk(table, hand, parse_moves(hand.moves))


def as_played_on(table: Table, hand: Hand) -> Walk:
    """As written, but passing over each move that cannot be followed, for a table that is still entering the hand."""
    walk = as_written(table, hand)
    while not walk.is_complete:
        walk = Walk(table, hand, [*walk.moves[: walk.followed], *walk.moves[walk.followed + 1 :]])
    return walk


def as_played_alone(walk: Walk) -> Walk | None:
    """Where the bids omit that someone was alone, the hand with that said, if it then has no fault at all."""
    table, call = walk.auction.table, walk.opening.call_move
    whole = Walk(table, walk.hand, walk.moves)
    if not call or whole.absentee == NOBODY:
        return None
    moves, lone = list(walk.moves), table.partner(whole.absentee)
    if lone == whole.auction.maker:
        moves[call - 1] = parse_move(f"{moves[call - 1].text} alone")
    else:
        moves.insert(call, parse_move(f"{SEATS[lone]} defend alone"))
    said = Walk(table, walk.hand, moves)
    return said if not said.slips and said.cards_are_possible() else None


def played_on_regardless(sitting_out: int, counts: Mapping[int, int]) -> int:
    """The seats that should have sat out but played about as many cards as the rest. `counts` is by seat."""
    enough = max(2, max(counts.values(), default=0) - 1)
    return sum(1 << seat for seat in indexes(sitting_out) if counts.get(seat, 0) >= enough)
