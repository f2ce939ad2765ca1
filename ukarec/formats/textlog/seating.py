"""Turn clauses into moves in the order given, with a seat for each."""

from collections.abc import Sequence

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog.clause import CARD_VERBS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.vocabulary import NEXT
from ukarec.model import limits
from ukarec.model.cards import SAME_COLOUR, SUIT_NAMES, card_label, seat_name
from ukarec.model.errors import UkarecError
from ukarec.model.moves import parse_move

#: These say which round a bid was in, so that whoever spoke before it had passed.
PLACED_BIDS = ("round_one", "round_two", "forced")


def suit_meant(suit: str, turn_up: str | None) -> str:
    if suit != NEXT:
        return suit
    if not turn_up or turn_up[1] not in SAME_COLOUR:
        raise UkarecError('"Next" is the other suit of the turn-up\'s colour. Give the turn-up, or name the suit.')
    return SAME_COLOUR[turn_up[1]]


class Seater:
    """Adds moves after those it is given. `lines` has the line of each move that it added."""

    def __init__(self, hand: Gathered, moves: Sequence[str], most: int = limits.MOVES) -> None:
        self.hand, self._most = hand, most
        self.moves = list(moves)
        self.lines: list[int] = []
        self.turns = Turns(hand.rules, hand.data, moves)
        #: Who is said to have won each trick, by its number.
        self.winners: dict[int, Clause] = {}
        self._clauses: Sequence[Clause] = ()
        self._line: int | None = None
        self._leader: str | None = None
        self._line_began_at_a_lead = True
        #: The passes so far were told in the lump, so the next bidder need not follow on from the last.
        self._passes_are_lumped = False

    def take(self, clauses: Sequence[Clause]) -> None:
        self._clauses = clauses
        for_each(clauses, self._take)

    def add(self, seat: str, action: str, line: int) -> None:
        if len(self.moves) >= self._most:
            message = f'The hand is past the limit of {limits.MOVES} moves. Start each hand with a "Hand" line.'
            raise UkarecError(message)
        self.moves.append(move := f"{seat} {action}")
        self.lines.append(line)
        self.turns.follow(move)

    def restart(self) -> None:
        """Follow the moves afresh, after a change to them or to the hand."""
        self.turns = Turns(self.hand.rules, self.hand.data, self.moves)

    def _take(self, clause: Clause) -> None:
        verb, turns = clause.verb, self.turns
        if verb in CARD_VERBS:
            self._play(clause)
        elif verb in ("pass", "turn_down", "order", "call"):
            self._bid(clause)
        elif verb == "all_pass":
            self._all_pass(clause)
        elif verb == "alone":
            self._go_alone(clause)
        elif verb == "discard":
            seat = clause.seat or (None if turns.bidding.play else seat_name(turns.after_bidding.auction.discarder))
            self.add(self.known(seat, clause), f"discard {clause.cards[0]}", clause.line)
        elif verb == "claim":
            count = TRICKS - turns.tricks_done if clause.count is None else clause.count
            self.add(self.known(clause.seat, clause), f"claim {count}", clause.line)
        elif verb == "won":
            if not turns.tricks_done or not turns.at_a_lead:
                raise UkarecError(f'Cannot tell which trick this is. Write it like "{self._name} won trick 2".')
            self.note_winner(turns.tricks_done, clause)
        else:
            action = "defend alone" if verb == "defend" else " ".join([verb, *clause.cards])
            self.add(self.known(clause.seat, clause), action, clause.line)

    @property
    def _name(self) -> str:
        return self.hand.people.label(self.hand.rules.seats[0])

    def known(self, seat: str | None, clause: Clause) -> str:
        if not seat:
            example = f"{self._name} {clause.phrase}"
            raise UkarecError(f'Cannot tell who "{clause.phrase}" is said of. Put the name first, as in "{example}".')
        return seat

    def note_winner(self, trick: int, clause: Clause) -> None:
        if self.winners.setdefault(trick, clause).seat != clause.seat:
            raise UkarecError(f"Trick {trick} already has another winner. Keep the right one.")

    def _bidder(self, clause: Clause) -> str:
        if seat := clause.seat or self.turns.bidder:
            return seat
        why = "the dealer is not given" if self.turns.bidding.phase == "bidding" else "the bidding is over"
        raise UkarecError(f"Cannot tell whose bid this is, because {why}. Put the player's name first.")

    def _all_pass(self, clause: Clause) -> None:
        """`All away` is the rest of the round, but for a dealer who goes on to end it."""
        seats, passes = len(self.hand.rules.seats), self.turns.bidding.auction.passes
        rounds = 2 if clause.manner in ("twice", "round_two") else passes // seats + 1
        later = self._clauses[next(at for at, other in enumerate(self._clauses) if other is clause) + 1 :][:1]
        ends_the_round = any(
            bid.seat == self.hand.data.get("dealer") and bid.verb in ("order", "turn_down", "call")[: rounds + 1]
            for bid in later
        )
        for _ in range(rounds * seats - passes - ends_the_round):
            self.add(self._bidder(clause), "pass", clause.line)
        self._passes_are_lumped = True

    def _pass_up_to(self, seat: str, in_round_two: bool, line: int) -> None:
        """Add the passes that must have come before a bid whose round is known."""
        turns, before = self.turns, len(self.moves)
        while (bidder := turns.bidder) and (bidder != seat or in_round_two > turns.bidding.auction.in_round_two):
            if bidder == self.hand.data.get("dealer") and not in_round_two > turns.bidding.auction.in_round_two:
                break
            self.add(bidder, "pass", line)
        if len(self.moves) > before:
            name = self.hand.people.label(seat)
            self.hand.assume(f'Those who bid before {name} are taken to have passed. If not, add "out of turn".', line)

    def _place(self, clause: Clause) -> None:
        dealer, manner = self.hand.data.get("dealer"), clause.manner
        if clause.verb == "turn_down" and not clause.seat and clause.is_in_the_past and not self.moves:
            clause.seat = dealer
        is_turned_down = clause.verb == "turn_down" and clause.seat == dealer
        if clause.seat and manner not in ("out_of_turn", "first_bid"):
            if manner in PLACED_BIDS or is_turned_down or self._passes_are_lumped:
                self._pass_up_to(clause.seat, manner in ("round_two", "forced"), clause.line)
        elif manner == "round_two" and (bidder := self.turns.bidder):
            self._pass_up_to(bidder, True, clause.line)
        self._passes_are_lumped = is_turned_down

    def _bid(self, clause: Clause) -> None:
        if clause.manner or clause.verb == "turn_down" or self._passes_are_lumped:
            self._place(clause)
        action = "pass" if clause.verb == "turn_down" else clause.verb
        if action == "call":
            action += " " + suit_meant(clause.suit or "", self.hand.data.get("turn_up"))
        elif action == "order" and (clause.suit or clause.is_a_taking_up) and not self._is_an_order(clause):
            return
        self.add(self._bidder(clause), action + " alone" * bool(clause.alone), clause.line)

    def _is_an_order(self, clause: Clause) -> bool:
        """False for a dealer who only takes the card that another has ordered."""
        auction = self.turns.after_bidding.auction
        is_taking = clause.is_a_taking_up and clause.seat in (None, self.hand.data.get("dealer"))
        if is_taking and not clause.alone and self.turns.bidding.auction.trump:
            return False
        if is_taking and not self.moves and auction.trump == auction.up:
            return False
        if clause.suit and auction.up in SUIT_NAMES and clause.suit != auction.up:
            raise UkarecError(
                f"An order makes the turn-up's suit trump, and the turn-up is {card_label(self.hand.data['turn_up'])}. "
                'Correct the turn-up, or write "calls" for a suit named in the second round.'
            )
        return True

    def _go_alone(self, clause: Clause) -> None:
        """`Going alone` finishes the bid before it, or in the first round is itself an order."""
        auction = self.turns.bidding.auction
        if not auction.trump and (
            not auction.in_round_two or (auction.at_last_bid and self.hand.rules.all_pass == "pick_up")
        ):
            self._place(clause)
            self.add(self._bidder(clause), "order alone", clause.line)
            return
        if not auction.trump:
            raise UkarecError('In the second round a lone player names a suit. Write it like "hearts alone".')
        if clause.seat not in (None, seat_name(auction.maker)) or self.turns.bidding.play or not auction.round:
            raise UkarecError('Only the maker goes alone, before the first lead. A defender "defends alone".')
        bid = next(at for at, move in enumerate(self.moves) if parse_move(move).verb in ("order", "call"))
        self.moves[bid] = self.moves[bid].removesuffix(" alone") + " alone"
        self.restart()

    def _play(self, clause: Clause) -> None:
        self._leader = clause.seat or self._leader
        has_room = len(self.moves) + len(clause.cards) <= self._most
        is_unnamed_line = not self._leader and clause.line != self._line and has_room
        if is_unnamed_line and (moves := self.turns.follow_trick(clause.cards)):
            self._line, self._line_began_at_a_lead = clause.line, True
            self.moves += moves
            self.lines += [clause.line] * len(moves)
            return
        for card in clause.cards:
            if clause.line != self._line:
                self._line, self._line_began_at_a_lead = clause.line, self.turns.at_a_lead
            elif self.turns.at_a_lead and not self._leader:
                self._check_whole_tricks(clause.line)
            seat, self._leader = self._leader or self.turns.player or self._told_leader(), None
            if not seat:
                raise self.no_player(card)
            self.add(seat, f"play {card}", clause.line)

    def _told_leader(self) -> str | None:
        told = self.winners.get(self.turns.tricks_done)
        return told.seat if told and self.turns.at_a_lead else None

    def no_player(self, card: str) -> UkarecError:
        return UkarecError(f"Cannot tell who played {card_label(card)}, because {self.turns.why_no_player()}.")

    def _check_whole_tricks(self, line: int) -> None:
        """A card too few or too many would move every later card to another player."""
        size = len(self.turns.active)
        if not self._line_began_at_a_lead:
            raise short_trick(size)
        check_cards_on_a_line(sum(len(c.cards) for c in self._clauses if c.line == line and c.verb in CARD_VERBS), size)


def short_trick(size: int, which: str = "The trick before this line") -> UkarecError:
    return UkarecError(
        f"{which} is short of its {size} cards, so these cannot be given to players. "
        'Write ?? for a card nobody noted, or add "alone" to the bid if someone sat out.'
    )


def check_cards_on_a_line(count: int, size: int) -> None:
    if count % size and count < 2 * size:
        raise UkarecError(
            f"This line has {count} cards, but a trick of this hand has {size}. Put each trick on its own line, "
            "and name the player of any extra card."
        )
