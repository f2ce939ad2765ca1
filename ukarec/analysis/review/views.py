"""What a player could see at each decision of a recorded hand. Nothing else reaches the valuing of options."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ukarec.analysis.review.model import unmodelled_rules
from ukarec.engine.auction import NO, YES, Auction, open_auction, step
from ukarec.engine.legal import legal_moves
from ukarec.engine.ranking import playable
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, NOBODY, SEAT_NAMES, SEATS, UNKNOWN, cards_in, spelling_of
from ukarec.model.errors import listed
from ukarec.model.findings import IMPOSSIBILITIES
from ukarec.model.moves import BIDS, UNKNOWN_SUIT, Move, parse_move
from ukarec.model.record import Game
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding
from ukarec.replayer.options import knowledge_of

_KINDS = dict.fromkeys(BIDS, "bid") | {"discard": "discard", "play": "play"}
_UNMODELLED_MOVES = {
    "swap": "the swap (farmer) is not modelled",
    "give": "the gift (partners_best) is not modelled",
    "redeal": "a redeal (no_face_redeal) is not modelled",
    "defend": "the choice to defend alone (defend_alone) is not modelled",
}


class View(NamedTuple):
    """All that one player knew on coming to a `bid`, `discard` or `play`."""

    seat: int
    kind: str
    #: The cards in hand, and the player's own discard. That and the turn-up are 0 if not recorded.
    cards: int
    discard: int
    turn_up: int
    auction: Auction
    #: The bids so far, each with the auction that it was made in. They stop short where the record does.
    bids: tuple[tuple[Auction, Move], ...]
    plays: tuple[Move, ...]
    options: tuple[Move, ...]


def view_of(state: HandState, moves: Sequence[Move], kind: str, seat: int, cards: int, discard: int, up: int) -> View:
    """The view of a seat that holds `cards`, after these moves have led to this state. `up` is the turn-up."""
    auction, play = state.auction, state.play
    if kind == "play":
        legal = playable(cards, play.led if play else 0)
        options = [parse_move(f"{SEATS[seat]} play {card}") for card in cards_in(legal)]
    else:
        held = [cards if chair == seat else 0 for chair in auction.table.chairs]
        offered = legal_moves(state, held, [0] * len(held), up)
        options = [move for move in offered if move.seat == seat and _KINDS.get(move.verb) == kind]
    up = 0 if auction.dealer == NOBODY else up
    bids = tuple(lawful_bids(open_auction(auction.table, auction.dealer, spelling_of(up)), moves)) if up else ()
    return View(seat, kind, cards, discard, up, auction, bids, tuple(play.cards if play else ()), tuple(options))


def lawful_bids(auction: Auction, moves: Sequence[Move]) -> Iterator[tuple[Auction, Move]]:
    """Each bid with the auction that it was made in, up to the first that breaks a rule or names no known suit."""
    for move in moves:
        if move.verb in BIDS:
            fault, after = step(auction, move.act)
            if fault or move.act.suit == UNKNOWN_SUIT:
                return
            yield auction, move
            auction = after


class Moment(NamedTuple):
    """A decision: its move's number, and the move made, which is None where the record stops."""

    move: int
    played: Move | None
    view: View


class Skip(NamedTuple):
    """What was not reviewed, and why: one move, or with no `move` the hand or the rest of it."""

    hand: int
    move: int | None
    seat: str | None
    reason: str


def has_cards(game: Game) -> bool:
    """Whether the record could hold anything to review."""
    return any(hand.moves or hand.deal for hand in game.hands)


def why_not_reviewed(hand: HandReplay) -> str | None:
    """Why no decision of the hand can be reviewed."""
    if not hand.table.rules.has_card_play:
        return "six-handed play is not modelled"
    if hand.record.gap:
        return "the hand was not recorded"
    if not hand.moves and not hand.record.deal:
        return "the cards were not recorded"
    if not hand.deal_is_possible or any(finding.code in IMPOSSIBILITIES for finding in hand.findings):
        return "the cards as recorded are impossible"
    if hand.record.inspection and any(hand.record.inspection.exposed.values()):
        return "a card was exposed, and the record does not say when"
    return None


class Moments:
    """Finds the decisions of some seats in a hand."""

    def __init__(self, hand: HandReplay, seats: Collection[int]) -> None:
        self._hand, self._seats, self._rules = hand, seats, hand.table.rules
        self._turn_up = BIT[hand.record.turn_up or UNKNOWN]

    @cached_property
    def _holdings(self) -> dict[int, Holding]:
        return knowledge_of(self._hand)[1]

    def __iter__(self) -> Iterator[Moment | Skip]:
        hand = self._hand
        if why := why_not_reviewed(hand) or (None if self._holdings else "the cards as recorded are impossible"):
            yield Skip(hand.number, None, None, why)
            return
        for number, move in enumerate(hand.moves[: hand.followed], 1):
            state = hand.state_after(number - 1)
            if why := self._why_it_ends(state, move):
                yield Skip(hand.number, None, None, f"from move {number} on, {why}")
                return
            if move.seat not in self._seats:
                continue
            if move.verb in _UNMODELLED_MOVES:
                yield Skip(hand.number, number, SEATS[move.seat], _UNMODELLED_MOVES[move.verb])
            elif move.verb in _KINDS:
                yield self._moment(state, number, _KINDS[move.verb], move.seat, move)
        if hand.is_complete and not hand.unplayed:
            yield from self._still_to_come(hand.state_after(), len(hand.moves) + 1)
        elif not hand.is_complete:
            yield Skip(hand.number, None, None, f"from move {hand.followed + 1} on, the record cannot be followed")

    def _why_it_ends(self, state: HandState, move: Move) -> str | None:
        """Why nothing can be reviewed from this move on."""
        if move.verb == "retract":
            return "a card had been shown and taken back"
        if move.verb != "play":
            return None
        inspection, trick = self._hand.record.inspection, len(state.current_play().winners) + 1
        if not move.bit or (inspection and trick in inspection.unknown_leads):
            return "the cards played are not all known"
        return "the play was out of order" if state.check(move) else None

    def _still_to_come(self, state: HandState, number: int) -> Iterator[Moment | Skip]:
        """The next decision. The lead is next for a player who cannot know what the dealer has to discard from."""
        if state.phase == "bidding" and state.turn in self._seats:
            yield self._moment(state, number, "bid", state.turn, None)
        if state.phase == "exchange" and state.turn in self._seats:
            discard = self._moment(state, number, "discard", state.turn, None)
            yield discard
            if isinstance(discard, Moment):
                return
        if len(seats := state.to_play) == 1 and seats[0] in self._seats:
            yield self._moment(state, number, "play", seats[0], None)

    def _moment(self, state: HandState, number: int, kind: str, seat: int, played: Move | None) -> Moment | Skip:
        def skip(reason: str) -> Skip:
            return Skip(self._hand.number, number, SEATS[seat], reason)

        if why := self._why_not_modelled(state.auction, kind):
            return skip(why)
        holding = self._holdings[seat]
        # An unrecorded discard comes just before the lead.
        time = number * TICKS_PER_MOVE - (1 if kind == "play" else TICKS_PER_MOVE)
        cards, tricks = holding.certain_cards(time), len(state.play.winners) if state.play else 0
        if cards.bit_count() != HAND_SIZE - tricks + (kind == "discard"):
            if played:
                return skip("the record does not show all the cards that the player held")
            name = SEAT_NAMES[SEATS[seat]]
            return skip(f"{name} is next, but the record does not show all the cards that {name} holds")
        discards = [holding.narrowed(loss) for loss in holding.losses if loss.kind == "discard"]
        discard = discards[0] if discards and discards[0].bit_count() == 1 else 0
        if kind == "discard" and played:
            if not discard:
                return skip("the discard was not recorded")
            played = parse_move(f"{SEATS[seat]} discard {spelling_of(discard)}")
        moves = self._hand.moves[: number - 1]
        view = view_of(state, moves, kind, seat, cards, discard if kind == "play" else 0, self._turn_up)
        if kind == "bid" and len(view.bids) < sum(move.verb in BIDS for move in moves):
            return skip("an earlier bid was against the rules")
        if played and played.text not in [option.text for option in view.options]:
            return skip("the move is not one of the legal ones")
        return Moment(number, played, view)

    def _why_not_modelled(self, auction: Auction, kind: str) -> str | None:
        if kind == "bid" and (keys := unmodelled_rules(self._rules)):
            return f"bidding under {listed(keys)} is not modelled"
        if auction.swapper != NOBODY or (self._rules.farmer != "off" and not auction.round):
            return _UNMODELLED_MOVES["swap"]
        if auction.may_give or auction.giver != NOBODY:
            return _UNMODELLED_MOVES["give"]
        if kind == "discard" and self._rules.no_face_redeal != "off":
            return _UNMODELLED_MOVES["redeal"]
        if kind != "play" and (auction.dealer == NOBODY or not self._turn_up):
            return "the record does not give both the dealer and the turn-up"
        return None if kind == "bid" else self._why_no_contract(auction)

    def _why_no_contract(self, auction: Auction) -> str | None:
        if self._hand.trump is None or auction.maker == NOBODY:
            return "the record does not say who made what trump"
        if self._turn_up and auction.dealer != NOBODY and auction.picked_up not in (YES, NO):
            return "the record does not say whether the dealer took the turn-up"
        return None
