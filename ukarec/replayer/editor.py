"""A game as it is played: a record that grows and shrinks a move at a time."""

from collections.abc import Mapping
from random import Random
from typing import Any

from ukarec.engine.auction import open_auction
from ukarec.engine.open_hand import OpenHand
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE, table_for
from ukarec.model import limits
from ukarec.model.cards import BIT, SEAT_NUMBER, SEATS, indexes, mask_of, parse_seat, seat_name
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.findings import Finding
from ukarec.model.moves import NO_SIX_HANDED_PLAY, parse_move, parse_moves
from ukarec.model.problems import refused_in_words
from ukarec.model.record import Game, Hand, check_fit, validated_copy
from ukarec.model.seeds import generator_of
from ukarec.replayer.card_check import is_plainly_sound
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.options import legal_moves_after
from ukarec.replayer.running import RunningReplay
from ukarec.replayer.seat_view import SeatView, view_of
from ukarec.replayer.steps import Step, last_step
from ukarec.replayer.walk import Walk, as_played_on


def _with_moves(record: Hand, more: list[str]) -> Hand:
    return record.model_copy(update={"moves": [*record.moves, *more]})


def _has_no_result(game: Game, hand: Hand) -> bool:
    """Whether nothing is written that a move could turn out to contradict."""
    written = (hand.summary, hand.inspection, hand.points, hand.score_after, hand.ruling, game.final_score)
    return all(part is None for part in written)


def _as_open_hand(hand: HandReplay) -> OpenHand | None:
    """The hand, if it is a whole deal with only legal moves."""
    record, table = hand.record, hand.table
    held, kitty = [mask_of(record.deal.get(SEATS[seat], ())) for seat in table.chairs], mask_of(record.kitty)
    has_hands = all(held[seat].bit_count() == HAND_SIZE for seat in table.seats)
    has_kitty = table.rules.farmer == "off" or kitty.bit_count() == table.kitty_size
    if hand.findings or not (has_hands and has_kitty and record.dealer and record.turn_up and BIT[record.turn_up]):
        return None
    state = HandState(open_auction(table, SEAT_NUMBER[record.dealer], record.turn_up))
    opened = OpenHand(state, record.turn_up, held, kitty)
    for move in map(parse_move, record.moves):
        if not opened.is_legal(move):
            return None
        opened.make(move)
    return opened


class GameEditor:
    """Adds hands and moves to a copy of a game. An illegal move stands, as it would at the table."""

    def __init__(self, game: Game) -> None:
        with refused_in_words(Game):
            self._running = RunningReplay(validated_copy(game))
        self._rules = self._running.game.rules
        self._table = table_for(self._rules)
        #: How many of the last hand's moves were pushed, and did not come with it.
        self._pushed = 0
        # Where no result is written, a plainly legal move can bring no finding, so it is replayed only when the score
        # is asked for. If all the cards are known, they are followed here. A property test holds both to the replay.
        self._has_no_result = False
        self._open: OpenHand | None = None
        self._not_replayed: list[str] = []
        self._choose_shortcuts()

    def __repr__(self) -> str:
        return f"<GameEditor hands={len(self._running.hands)} score={self.score} turn={self.turn!r}>"

    @property
    def game(self) -> Game:
        """A copy of the record so far."""
        return validated_copy(self._replay.game)

    @property
    def findings(self) -> list[Finding]:
        """The whole game's, in order of play."""
        return self._replay.findings

    @property
    def score(self) -> dict[str, int]:
        """By side, as in a `Replay`: the sum of the points that are known."""
        return self._table.by_side(self._replay.result.total)

    @property
    def finished(self) -> bool:
        """As in a `Replay`, this is true as soon as the cards still to be played cannot change the last points."""
        return self._replay.result.finished

    @property
    def winner(self) -> str | None:
        return self._replay.result.winner

    @property
    def hand_is_over(self) -> bool:
        """Whether the last hand has been played to its end, or there is none."""
        if self._open:
            return self._open.state.is_over
        return not self._running.hands or bool(self.hand.unplayed) or self.hand.record.gap or self.state.is_over

    @property
    def turn(self) -> str | None:
        """Who must act next. None between hands, after a move that cannot be followed, and if that is not known."""
        if self.hand_is_over or not (self._open or self.hand.is_complete):
            return None
        state = self.state
        seat = self.seat_to("play") if state.phase == "play" else seat_name(state.turn)
        if seat is None or (self._rules.no_face_redeal == "automatic" and state.phase == "play" and not state.play):
            # Cards can tell what an onlooker cannot: who won a trick, or who must ask for a redeal.
            moves = [parse_move(text) for text in self.legal_moves()]
            players = {SEATS[move.seat] for move in moves if move.verb == "play"}
            if len(players) == 1:
                return players.pop()
            if not players:
                return next((SEATS[move.seat] for move in moves if move.verb == "redeal"), seat)
        return seat

    @property
    def next_dealer(self) -> str | None:
        """Who deals after the last hand, if its dealer is known."""
        if not self._running.hands or not (dealer := self.hand.record.dealer):
            return None
        return seat_name(self._table.next_dealer(SEAT_NUMBER[dealer], self.hand.unplayed))

    @property
    def step(self) -> Step:
        """The table now, with every known card on view."""
        return last_step(self.hand)

    def view(self, seat: str) -> SeatView:
        """What one seat can see of the last hand, and nothing else."""
        seat, record = self._seat(seat), self._record_with_cards()
        own = self._open.held[SEAT_NUMBER[seat]] if self._open else None
        score = self._table.by_side(self._running.ledgers[-2].total)
        return view_of(self._running.game, _with_moves(record, self._not_replayed), seat, own, score)

    def legal_moves(self) -> list[str]:
        """Whatever the rules offer any seat now. There are none after a move that could not be followed."""
        if self._open:
            return [move.text for move in self._open.legal()]
        if self.hand_is_over or not self.hand.is_complete:
            return []
        return legal_moves_after(self.hand, self.hand.followed)

    def start_hand(self, hand: Hand | Mapping[str, Any]) -> list[Finding]:
        """Add a hand, with as much or as little as is known of it. Returns the findings that this brings."""
        if len(self._running.hands) >= limits.HANDS:
            raise UkarecError(f"A game can have at most {limits.HANDS:,} hands. Start another game.")
        findings = self._replay.add_hand(self._checked(hand))
        self._pushed = 0
        self._choose_shortcuts()
        return findings

    def deal(self, random: Random | int | None = None, dealer: str | None = None) -> list[Finding]:
        """Shuffle, by this generator or seed, and start a hand. The dealer is the next in turn, or else drawn."""
        if not self._rules.has_card_play:
            raise UkarecError(NO_SIX_HANDED_PLAY)
        random = generator_of(random)
        dealer = self._seat(dealer) if dealer else self.next_dealer or random.choice(self._rules.seats)
        hands, turn_up, kitty = self._table.deal_out(self._table.shuffled_deck(random))
        deal = {SEATS[seat]: cards for seat, cards in hands.items()}
        return self.start_hand({"dealer": dealer, "turn_up": turn_up, "deal": deal, "kitty": kitty})

    def push(self, move: str) -> list[Finding]:
        """Make a move in the last hand, legal or not. Returns the findings that it brings, of any move in the hand."""
        record = self._record_with_cards()
        if not isinstance(move, str):
            raise UkarecError(f'{quoted(move)} is not a move. Give its text, such as "E play 9D".')
        parsed = parse_move(move)
        self._seat(parsed.text[0])
        if len(record.moves) >= limits.MOVES:
            raise UkarecError(f"A hand can have at most {limits.MOVES} moves. Take some back, or start the next hand.")
        self._pushed += 1
        if self._open and self._open.is_legal(parsed):
            self._open.make(parsed)
        else:
            self._open = None
            moves = [*parse_moves(record.moves + self._not_replayed), parsed]
            if not (self._has_no_result and is_plainly_sound(Walk(self._table, record, moves))):
                return self._replay.change_hand(_with_moves(self.hand.record, [parsed.text]))
        self._not_replayed.append(parsed.text)
        return []

    def pop(self) -> str:
        """Take back the last hand's last move, and return it."""
        record = self.hand.record
        if not record.moves:
            raise UkarecError(f"Hand {self.hand.number} has no move to take back. Use pop_hand to remove the hand.")
        shorter = record.model_copy(update={"moves": record.moves[:-1]})
        self._running.change_hand(shorter if self._pushed else self._without_notes_of_unplayed_tricks(shorter))
        self._pushed = max(self._pushed - 1, 0)
        self._choose_shortcuts()
        return record.moves[-1]

    def pop_hand(self) -> Hand:
        """Remove the last hand, and return it."""
        record = self.hand.record
        self._running.remove_hand()
        self._pushed = 0
        self._choose_shortcuts()
        return record

    # For the rest of ukarec. Not part of the public API.

    @property
    def hand(self) -> HandReplay:
        """The last hand."""
        self._require_a_hand()
        return self._replay.hands[-1]

    @property
    def state(self) -> HandState:
        """The last hand as the table has gone on with it, past whatever the replay could not follow."""
        return self._open.state if self._open else as_played_on(self._table, self.hand.record)

    def seat_to(self, verb: str) -> str | None:
        """Who would make such a move, if it were made in turn."""
        state, summary = self.state, self._running.hands[-1].record.summary
        auction = state.auction
        if verb == "discard":
            return seat_name(auction.discarder)
        if verb == "give":
            return seat_name(self._table.partner(auction.maker)) if auction.may_give else None
        if verb != "play" or not auction.trump:
            return seat_name(state.turn)
        play = state.current_play()
        seats, done = [SEATS[seat] for seat in indexes(play.to_play)], len(play.winners)
        # Where unknown cards leave a lead open, the table's own list of winners may settle it.
        if len(seats) > 1 and summary and done and not play.open_trick:
            seats = [seat for seat in summary.trick_winners[done - 1 : done] if seat in seats]
        return seats[0] if len(seats) == 1 and not state.is_over else None

    @property
    def _replay(self) -> RunningReplay:
        if self._not_replayed:
            self._running.change_hand(_with_moves(self._running.hands[-1].record, self._not_replayed))
            self._not_replayed = []
        return self._running

    def _choose_shortcuts(self) -> None:
        record = self.hand.record if self._running.hands else None
        self._has_no_result = record is not None and _has_no_result(self._running.game, record)
        self._open = _as_open_hand(self.hand) if self._has_no_result else None

    def _seat(self, typed: str) -> str:
        seats = self._rules.seats
        if (seat := typed if typed in seats else parse_seat(str(typed))) not in seats:
            raise UkarecError(f"Nobody sits at {seat} in this game. Its seats are {listed(seats)}.")
        return seat

    def _require_a_hand(self) -> None:
        if not self._running.hands:
            raise UkarecError("The game has no hand yet. Begin one with start_hand or deal.")

    def _record_with_cards(self) -> Hand:
        """The last hand, less any moves that are not replayed yet."""
        if not self._rules.has_card_play:
            raise UkarecError(NO_SIX_HANDED_PLAY)
        self._require_a_hand()
        if (hand := self._running.hands[-1]).record.gap:
            raise UkarecError(f"Hand {hand.number} is a gap, which has no moves. Begin a hand with start_hand or deal.")
        return hand.record

    def _checked(self, hand: Hand | Mapping[str, Any]) -> Hand:
        data = hand.model_dump(exclude_defaults=True, warnings=False) if isinstance(hand, Hand) else hand
        with refused_in_words(Hand, f"Hand {len(self._running.hands) + 1}: "):
            record = Hand.model_validate(data)
        check_fit(self._running.game.model_copy(update={"hands": [record]}))
        return record

    def _without_notes_of_unplayed_tricks(self, record: Hand) -> Hand:
        if not (found := record.inspection):
            return record
        play = as_played_on(self._table, record).play
        begun = play.tricks_begun if play else 0
        leads = [trick for trick in found.unknown_leads if trick <= begun]
        found = found.model_copy(update={"unknown_leads": leads, "from_piles": found.from_piles and begun > 0})
        return record.model_copy(update={"inspection": found if found.model_dump(exclude_defaults=True) else None})
