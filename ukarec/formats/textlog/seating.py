"""Turn a hand's clauses into moves, giving each its seat."""

from collections.abc import Sequence
from typing import Any

from ukarec import limits
from ukarec.cards import SAME_COLOUR, SUIT_NAMES, card_label
from ukarec.engine.table import HAND_SIZE, TRICKS
from ukarec.errors import UkarecError, counted
from ukarec.formats.textlog.clauses import Clause
from ukarec.formats.textlog.people import People
from ukarec.formats.textlog.text import LineError
from ukarec.formats.textlog.turns import Turns, seat_of
from ukarec.formats.textlog.vocabulary import NEXT, PICKING_UP
from ukarec.moves import parse_move
from ukarec.rules import Rules

CARD_VERBS = ("play", "lead")
_ENDINGS = ("claim", "concede", "misdeal", "stopped")


def suit_meant(suit: str, turn_up: str | None) -> str:
    if suit != NEXT:
        return suit
    if not turn_up or turn_up[1] not in SAME_COLOUR:
        raise UkarecError('"Next" is the other suit of the turn-up\'s colour. Give the turn-up, or name the suit.')
    return SAME_COLOUR[turn_up[1]]


def is_a_whole_pile(clause: Clause) -> bool:
    """No trick has five cards, so a name and five cards is a pile."""
    return clause.verb == "pile" or (clause.verb == "play" and bool(clause.seat) and len(clause.cards) == HAND_SIZE)


class Seater:
    """Adds moves after those it is given. `lines` has the line of each move that it added."""

    def __init__(
        self, rules: Rules, people: People, hand: dict[str, Any], moves: Sequence[str], most: int = limits.MOVES
    ) -> None:
        self._rules, self._people, self._hand, self._most = rules, people, hand, most
        self.moves = list(moves)
        self.lines: dict[int, int] = {}
        self._turns = Turns(rules, hand, moves)
        self.first_pile: Clause | None = None
        self._line: int | None = None
        self._leader: str | None = None
        self._cards_by_line: dict[int, int] = {}
        self._line_began_at_a_lead = True

    def take(self, clauses: Sequence[Clause]) -> None:
        piles = self._piles_among(clauses)
        for clause in clauses:
            if clause.verb in CARD_VERBS:
                self._cards_by_line[clause.line] = self._cards_by_line.get(clause.line, 0) + len(clause.cards)
                if piles and not clause.cards:
                    self._leader = self._leader or clause.seat
        self.first_pile = next(iter(piles), None)
        pile_ids = set(map(id, piles))
        for clause in clauses:
            try:
                if piles and clause is piles[-1]:
                    self._deal_out(piles, may_stop=any(other.verb in _ENDINGS for other in clauses))
                elif id(clause) not in pile_ids:
                    self._take(clause)
            except LineError:
                raise
            except UkarecError as error:
                raise LineError(str(error), clause.line) from None

    def _add(self, seat: str, action: str, line: int) -> None:
        if len(self.moves) >= self._most:
            raise UkarecError(
                f'The hand is past the limit of {limits.MOVES} moves. Start each hand with a "Hand" line.'
            )
        self.moves.append(parse_move(f"{seat} {action}").text)
        self.lines[len(self.moves)] = line
        self._turns.follow(self.moves[-1])

    def _take(self, clause: Clause) -> None:
        verb, turns = clause.verb, self._turns
        if verb in CARD_VERBS:
            self._play(clause)
        elif verb == "all_pass":
            seats = len(self._rules.seats)
            for _ in range(seats - turns.bidding.auction.passes % seats):
                self._add(self._bidder(clause), "pass", clause.line)
        elif verb == "alone":
            self._go_alone(clause)
        elif verb in ("pass", "order", "call"):
            self._bid(clause)
        elif verb == "discard":
            state = turns.after_bidding
            seat = clause.seat or (seat_of(state.auction.discarder) if not state.play else None)
            self._add(self._known(seat, clause), f"discard {clause.cards[0]}", clause.line)
        elif verb == "claim":
            count = TRICKS - turns.tricks_done if clause.count is None else clause.count
            self._add(self._known(clause.seat, clause), f"claim {count}", clause.line)
        elif verb != "stopped":
            action = "defend alone" if verb == "defend" else " ".join([verb, *clause.cards])
            self._add(self._known(clause.seat, clause), action, clause.line)

    def _known(self, seat: str | None, clause: Clause) -> str:
        if not seat:
            example = f"{self._people.label('N')} {clause.phrase}"
            raise UkarecError(f'Cannot tell who "{clause.phrase}" is said of. Put the name first, as in "{example}".')
        return seat

    def _bidder(self, clause: Clause) -> str:
        if seat := clause.seat or self._turns.bidder:
            return seat
        why = "the dealer is not given" if self._turns.bidding.phase == "bidding" else "the bidding is over"
        raise UkarecError(f"Cannot tell whose bid this is, because {why}. Put the player's name first.")

    def _bid(self, clause: Clause) -> None:
        auction = self._turns.after_bidding.auction
        by_dealer = clause.seat in (None, self._hand.get("dealer"))
        if clause.phrase in PICKING_UP and by_dealer and not clause.alone and self._turns.bidding.auction.trump:
            return
        if clause.phrase in PICKING_UP and by_dealer and not self.moves and auction.trump == auction.up:
            return
        action = clause.verb
        if clause.verb == "call":
            action += " " + suit_meant(clause.suit or "", self._hand.get("turn_up"))
        elif clause.verb == "order" and clause.suit and auction.up in SUIT_NAMES and clause.suit != auction.up:
            raise UkarecError(
                f"An order makes the turn-up's suit trump, and the turn-up is {card_label(self._hand['turn_up'])}. "
                'Correct the turn-up, or write "calls" for a suit named in the second round.'
            )
        self._add(self._bidder(clause), action + " alone" * bool(clause.alone), clause.line)

    def _go_alone(self, clause: Clause) -> None:
        """`Going alone` finishes the bid before it, or in the first round is itself an order."""
        auction = self._turns.bidding.auction
        if not auction.trump and (
            not auction.in_round_two or (auction.at_last_bid and self._rules.all_pass == "pick_up")
        ):
            self._add(self._bidder(clause), "order alone", clause.line)
            return
        if not auction.trump:
            raise UkarecError('In the second round a lone player names a suit. Write it like "hearts alone".')
        if clause.seat not in (None, seat_of(auction.maker)) or self._turns.bidding.play or not auction.round:
            raise UkarecError('Only the maker goes alone, before the first lead. A defender "defends alone".')
        bid = next(at for at, move in enumerate(self.moves) if parse_move(move).verb in ("order", "call"))
        self.moves[bid] = self.moves[bid].removesuffix(" alone") + " alone"
        self._turns = Turns(self._rules, self._hand, self.moves)

    def _play(self, clause: Clause) -> None:
        self._leader = clause.seat or self._leader
        for card in clause.cards:
            if clause.line != self._line:
                self._line, self._line_began_at_a_lead = clause.line, self._turns.at_a_lead
            elif self._turns.at_a_lead and not self._leader:
                self._check_whole_tricks(clause.line)
            seat, self._leader = self._leader or self._turns.player, None
            if not seat:
                raise UkarecError(f"Cannot tell who played {card_label(card)}, because {self._turns.why_no_player()}.")
            self._add(seat, f"play {card}", clause.line)

    def _check_whole_tricks(self, line: int) -> None:
        """A card too few or too many would move every later card to another player."""
        size, count = len(self._turns.active), self._cards_by_line[line]
        if not self._line_began_at_a_lead:
            raise UkarecError(
                f"The trick before this line is short of its {size} cards, so these cannot be given to players. "
                'Write ?? for a card nobody noted, or add "alone" to the bid if someone sat out.'
            )
        if count % size and count < 2 * size:
            raise UkarecError(
                f"This line has {count} cards, but a trick of this hand has {size}. Put each trick on its own line, "
                "and name the player of any extra card."
            )

    def _piles_among(self, clauses: Sequence[Clause]) -> list[Clause]:
        """The clauses that are piles. `Ben: 9D JC 7D` is one only where every player has one such line."""
        with_cards = [clause for clause in clauses if clause.verb in (*CARD_VERBS, "pile") and clause.cards]
        whole = [clause for clause in with_cards if is_a_whole_pile(clause)]
        named = [c for c in with_cards if is_a_whole_pile(c) or (c.seat and c.phrase in (":", "played"))]
        if whole and len(named) < len(with_cards):
            raise LineError(
                'This reads as a pile, but the hand also has tricks. For cards as dealt, write "holds" after the name.',
                whole[0].line,
            )
        if whole:
            bids = (clause for clause in clauses if clause.verb in ("pass", "all_pass", "order", "call"))
            if whole[0].verb != "pile" and any(bid.line > whole[0].line for bid in bids):
                raise LineError(
                    'These could be the cards as dealt or as played. Write "holds" or "pile" after the name.',
                    whole[0].line,
                )
            return named
        if len(named) < len(with_cards) or all(len(clause.cards) == 1 for clause in named):
            return []
        before = Seater(self._rules, self._people, self._hand, self.moves)
        before.take([clause for clause in clauses if clause.line < named[0].line and not clause.cards])
        active = before._turns.active
        if sorted(clause.seat or "" for clause in named) != sorted(active):
            return []
        if all(len(clause.cards) == len(active) for clause in named[:-1]):
            raise LineError('These could be tricks or piles. Write "leads" or "pile" after each name.', named[0].line)
        return named

    def _deal_out(self, piles: list[Clause], may_stop: bool) -> None:
        """Play the piles out in turn. Only a hand that `may_stop` ends inside a trick."""
        turns, label = self._turns, self._people.label
        by_seat: dict[str, Clause] = {}
        for pile in piles:
            seat = self._known(pile.seat, pile)
            if seat in by_seat:
                raise LineError(f"{label(seat)} already has a pile. Give each player one line.", pile.line)
            if seat not in turns.active:
                raise LineError(f"{label(seat)} sat out, so has no pile. Check who went alone.", pile.line)
            if len(pile.cards) > HAND_SIZE:
                raise LineError(f"A pile has at most {HAND_SIZE} cards. Leave out any discard.", pile.line)
            by_seat[seat] = pile
        shortest = min(piles, key=lambda pile: len(pile.cards))
        if not may_stop and any(len(pile.cards) > len(shortest.cards) for pile in piles):
            raise self._too_short(shortest)
        left = {seat: list(pile.cards) for seat, pile in by_seat.items()}
        while any(left.values()):
            player, self._leader = self._leader or turns.told_leader or turns.player, None
            if not player:
                raise LineError(
                    f"Cannot tell the order of these piles, because {turns.why_no_player()}.", piles[0].line
                )
            if player not in by_seat:
                raise LineError(
                    f"{label(player)} has no pile, so the order of play cannot be told. Add it, with ?? for each "
                    'card nobody noted, or add "alone" to the bid if that player sat out.',
                    piles[0].line,
                )
            if not left[player]:
                raise self._too_short(by_seat[player])
            self._add(player, f"play {left[player].pop(0)}", by_seat[player].line)

    def _too_short(self, pile: Clause) -> LineError:
        name = self._people.label(pile.seat or "")
        return LineError(
            f"{name}'s pile has {counted(len(pile.cards), 'card')}, fewer than another's. "
            'Write ?? in the place of a card nobody noted, or add a line "Play stopped" if it stopped inside a trick.',
            pile.line,
        )
