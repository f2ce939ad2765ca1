"""Tricks given by number, in any order, with some of them or some of their cards missing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ukarec.engine.table import table_for
from ukarec.formats.textlog.clause import CARD_VERBS, OPENING_VERBS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import Seater, check_cards_on_a_line, short_trick
from ukarec.formats.textlog.text import LineError
from ukarec.formats.textlog.turns import Turns
from ukarec.model.cards import NOBODY, SEAT_NUMBER, SEATS, UNKNOWN
from ukarec.model.errors import UkarecError, listed
from ukarec.model.moves import parse_move
from ukarec.replayer.walk import played_on_regardless

_FEWEST_TRICKS_IN_COLUMNS = 3


@dataclass
class _Trick:
    line: int
    #: A clause for each card, and for anything else that happened in the trick.
    steps: list[Clause] = field(default_factory=list)
    leader: str | None = None

    @property
    def plays(self) -> list[Clause]:
        return [step for step in self.steps if step.verb in CARD_VERBS]

    @property
    def seats(self) -> list[str | None]:
        return [play.seat for play in self.plays]

    def size(self, active: Sequence[str]) -> int:
        """How many cards stand in it, but for any from a player who is sitting out."""
        return sum(seat in (None, *active) for seat in self.seats) - sum(step.verb == "retract" for step in self.steps)


def reopened_plays(hand: Gathered) -> list[Clause]:
    """Take the plays back out of a hand that is being added to, so that a numbered trick can go among them."""
    moves, unknown_leads = hand.data.get("moves", []), hand.data.get("inspection", {}).get("unknown_leads", ())
    first = next((at for at, move in enumerate(moves) if " play " in move), len(moves))
    if not all(" play " in move for move in moves[first:]) or hand.data.get("inspection", {}).get("from_piles"):
        return []
    turns, clauses = Turns(hand.rules, hand.data, moves[:first]), []
    for move in map(parse_move, moves[first:]):
        trick = turns.tricks_done + 1
        verb = "lead" if turns.at_a_lead and trick not in unknown_leads else "play"
        clauses.append(Clause(verb, 0, move.text[0], cards=move.cards, tricks=(trick,)))
        turns.follow(move.text)
    del moves[first:], hand.move_lines[first:]
    if unknown_leads and len(hand.data["inspection"]) == 1:
        del hand.data["inspection"]
    elif unknown_leads:
        del hand.data["inspection"]["unknown_leads"]
    noted = {clause.tricks for clause in clauses if clause.cards != (UNKNOWN,)}
    return [c for c in clauses if c.cards != (UNKNOWN,) or (c.verb == "lead" and c.tricks in noted)]


class NumberedTricks:
    def __init__(self, seater: Seater) -> None:
        self._seater, self._hand, self._label = seater, seater.hand, seater.hand.people.label
        self._tricks: dict[int, _Trick] = {}
        self._endings: list[Clause] = []
        self._current = 1
        self._has_met_a_number = False
        self._clauses: Sequence[Clause] = ()

    def play(self, clauses: Sequence[Clause]) -> None:
        self._seater.take([clause for clause in clauses if clause.verb in OPENING_VERBS])
        self._clauses = [clause for clause in clauses if clause.verb not in OPENING_VERBS]
        self._current = self._seater.turns.tricks_done + 1
        self._see_who_played()
        self._active = self._seater.turns.active
        for_each(self._clauses, self._sort)
        last = max((number for number, trick in self._tricks.items() if trick.steps or trick.leader), default=0)
        missing = [n for n in range(self._seater.turns.tricks_done + 1, last) if n not in self._tricks]
        in_columns = self._are_in_columns()
        for number in range(self._seater.turns.tricks_done + 1, last + 1):
            trick = self._tricks.get(number) or _Trick(self._tricks[last].line)
            try:
                self._play(number, trick, number == last, in_columns)
            except UkarecError as error:
                raise error if isinstance(error, LineError) else LineError(str(error), trick.line) from None
        if missing:
            are = "Tricks {} are" if len(missing) > 1 else "Trick {} is"
            self._hand.assume(f"{are.format(listed(missing))} not given, so taken as unknown.", self._tricks[last].line)
        self._seater.take(self._endings)

    def _see_who_played(self) -> None:
        """Go by the names on the tricks where they show a lone hand, or a lone player's partner playing on."""
        turns = self._seater.turns
        auction = turns.after_bidding.auction
        plays = [clause for clause in self._clauses if clause.verb in CARD_VERBS and clause.cards]
        numbers = {number for clause in plays for number in clause.tricks}
        if turns.bidding.play or not all(play.seat and len(play.cards) == 1 for play in plays):
            return
        counts = Counter(SEAT_NUMBER[play.seat] for play in plays)
        if auction.sitting_out:
            rejoined = played_on_regardless(auction.sitting_out, {**counts, NOBODY: max(numbers, default=0)})
            turns.sitting_out = auction.sitting_out & ~rejoined if rejoined else None
        elif len(numbers) > 1 and set(counts.values()) == {len(numbers)}:
            self._see_who_sat_out(counts, plays[0].line)

    def _see_who_sat_out(self, counts: Counter[int], line: int) -> None:
        turns, table = self._seater.turns, table_for(self._hand.rules)
        auction = turns.after_bidding.auction
        absent = [seat for seat in table.seats if seat not in counts]
        is_unsaid = not auction.round and "alone" not in self._hand.data.get("summary", {})
        if not (absent and is_unsaid and table.has_loners):
            return
        most = 1 if self._hand.rules.defend_alone == "off" else 2
        has_loners = len({table.side_of[seat] for seat in absent}) == len(absent) <= most
        if has_loners and (auction.maker == NOBODY or table.partner(auction.maker) in absent):
            turns.sitting_out = sum(1 << seat for seat in absent)
            names = listed(self._label(SEATS[seat]) for seat in absent)
            message = f"No trick has a card from {names}, who is taken to have sat out. If not, write ?? for the cards."
            self._hand.assume(message, line)

    def _sort(self, clause: Clause) -> None:
        if clause.verb == "won":
            for number in clause.tricks or [self._current]:
                self._seater.note_winner(number, clause)
        elif clause.verb == "misdeal" or (clause.verb in ("claim", "concede") and not clause.tricks):
            self._endings.append(clause)
        else:
            self._move_on(clause)
            for step in _card_by_card(clause):
                self._put(step)

    def _is_full(self, number: int) -> bool:
        trick = self._tricks.get(number)
        return number <= self._seater.turns.tricks_done or bool(trick and trick.size(self._active) >= len(self._active))

    def _move_on(self, clause: Clause) -> None:
        """Turn to the trick that a clause is in."""
        if clause.tricks:
            self._current, self._has_met_a_number = clause.tricks[0], True
        elif (trick := self._tricks.get(self._current)) and trick.size(self._active):
            self._current += clause.verb == "lead" or len(clause.cards) >= len(self._active)

    def _put(self, step: Clause) -> None:
        is_a_card = bool(step.cards) and step.verb in CARD_VERBS
        if is_a_card and self._is_told_again(step):
            step = replace(step, verb="lead" if step.verb == "lead" else "trick", cards=())
        elif is_a_card and step.seat in (None, *self._active):
            self._make_room_for(step)
        trick = self._tricks.setdefault(self._current, _Trick(step.line))
        if is_a_card and step.seat and not (step.tricks or trick.steps) and self._has_met_a_number:
            message = f"This line gives no trick's number, so is taken as trick {self._current}. If not, put it first."
            self._hand.assume(message, step.line, "warning")
        self._add_to(trick, step)

    def _make_room_for(self, step: Clause) -> None:
        if self._is_full(self._current):
            if step.tricks:
                raise UkarecError(f"Trick {self._current} already has its {len(self._active)} cards. Check the number.")
            if step.line in (play.line for play in self._tricks.get(self._current, _Trick(0)).plays):
                on_the_line = [c for c in self._clauses if c.line == step.line and c.verb in CARD_VERBS]
                check_cards_on_a_line(sum(len(clause.cards) for clause in on_the_line), len(self._active))
            self._current += 1
        if self._is_full(self._current):
            raise UkarecError(f"Trick {self._current} is given elsewhere. Put this trick's number first.")

    def _is_told_again(self, step: Clause) -> bool:
        """Whether the trick already has this card from this player. Another card is more likely another trick's."""
        trick = self._tricks.get(self._current)
        if not trick or step.seat not in self._active or step.manner == "out_of_turn":
            return False
        own = [other for other in trick.steps if other.seat == step.seat and other.verb in (*CARD_VERBS, "retract")]
        if not own or own[-1].verb == "retract":
            return False
        is_the_same = own[-1].cards[0] == step.cards[0] != UNKNOWN
        if self._is_full(self._current):
            return is_the_same and bool(step.tricks or step.phrase)
        if not is_the_same:
            raise UkarecError(
                f"{self._label(step.seat)} already has a card in trick {self._current}. Correct the name, or give this "
                'card its own trick\'s number. If both were played to one trick, add "out of turn" after the second.'
            )
        return True

    def _add_to(self, trick: _Trick, step: Clause) -> None:
        if step.verb == "lead" and step.seat:
            if trick.leader not in (None, step.seat):
                raise UkarecError(f"Trick {self._current} already has another leader. Keep the right one.")
            trick.leader = step.seat
        elif step.verb == "retract" and trick.size(self._active) == 1:
            trick.leader = None
        if step.verb != "trick" and (step.cards or step.verb != "lead"):
            # In "Ben played 8C on a spade lead" the lead is told last.
            trick.steps.insert(0 if step.verb == "lead" and not step.seat else len(trick.steps), step)

    def _are_in_columns(self) -> bool:
        """Whether every trick lists the players in one order, as a table of the cards would, whoever led."""
        orders = [tuple(trick.seats) for trick in self._tricks.values() if trick.steps]
        is_one_order = len(orders) >= _FEWEST_TRICKS_IN_COLUMNS and len(set(orders)) == 1
        return is_one_order and set(orders[0]) == set(self._active)

    def _play(self, number: int, trick: _Trick, is_last: bool, in_columns: bool) -> None:
        turns, plays = self._seater.turns, trick.plays
        told = self._seater.winners.get(number - 1)
        due = told.seat if told and told.seat in self._active else turns.player
        if not turns.after_bidding.auction.trump:
            raise self._seater.no_player(plays[0].cards[0] if plays else UNKNOWN)
        if plays and not plays[0].seat:
            plays[0].seat = trick.leader = trick.leader or due
            if not plays[0].seat:
                raise UkarecError(f'Cannot tell who led trick {number}. Write it like "{self._label("N")} led" first.')
            if plays == trick.steps and any(play.seat == trick.leader and not play.manner for play in plays[1:]):
                raise UkarecError(f"This card falls in trick {number}, which is given elsewhere. Name its player.")
        elif len(plays) > 1 and not plays[1].seat:
            trick.leader = trick.leader or plays[0].seat
        is_whole = trick.size(self._active) >= len(self._active)
        if not is_whole and not is_last and None in trick.seats:
            raise short_trick(len(self._active), f"Trick {number}")
        if self._is_as_typed(trick, is_whole and not in_columns):
            self._play_as_typed(number, trick, due, is_last)
        else:
            self._play_in_turn(number, trick, trick.leader or due, is_last)

    def _is_as_typed(self, trick: _Trick, is_in_order: bool) -> bool:
        plays, seats = trick.plays, trick.seats
        if any(step.verb == "retract" or step.manner == "out_of_turn" for step in trick.steps):
            return True
        if None in seats or len(set(seats)) < len(seats):
            return True
        return is_in_order and trick.leader in (None, plays[0].seat)

    def _play_as_typed(self, number: int, trick: _Trick, due: str | None, is_last: bool) -> None:
        turns, first = self._seater.turns, trick.steps[0]
        if not trick.leader and first.seat != due and first.seat in self._active and not first.manner:
            advice = f'write "{self._label(due)} led"' if due else 'write "led" after the leader\'s name'
            message = f"{self._label(first.seat)} is named first in trick {number}, so is taken to have led."
            self._hand.assume(f"{message} If not, {advice}.", first.line, "warning" if due else "note")
        self._tell_if_not_clockwise(number, trick)
        if trick.leader and trick.leader not in trick.seats:
            self._seater.add(trick.leader, f"play {UNKNOWN}", trick.line)
        self._seater.take(trick.steps)
        while not is_last and turns.tricks_done < number and turns.player:
            self._seater.add(turns.player, f"play {UNKNOWN}", trick.line)

    def _tell_if_not_clockwise(self, number: int, trick: _Trick) -> None:
        """Cards or players that were only listed by pairs would show as a card out of turn."""
        seats = [seat for seat in trick.seats if seat]
        if sorted(seats) != sorted(self._active) or any(step.manner == "out_of_turn" for step in trick.steps):
            return
        if "".join(seats) not in "".join(sorted(seats, key=SEATS.index)) * 2:
            message = f"Trick {number} is taken as played in the order typed, which is not clockwise. "
            self._hand.assume(message + 'Check that order, and the one after "Players:".', trick.line, "warning")

    def _play_in_turn(self, number: int, trick: _Trick, leader: str | None, is_last: bool) -> None:
        """Play the named cards clockwise from the leader, with an unknown card for each player passed over."""
        table, by_seat = table_for(self._hand.rules), {play.seat: play for play in trick.plays}
        clockwise = table.clockwise(table.right_of(SEAT_NUMBER[leader])) if leader else table.seats
        order = [SEATS[seat] for seat in clockwise if SEATS[seat] in (*self._active, *by_seat)]
        if is_last:
            wanted = [at for at, seat in enumerate(order, 1) if seat in (*by_seat, trick.leader)]
            order = order[: max(wanted, default=0)] if leader else [seat for seat in order if seat in by_seat]
        if order and not leader:
            self._seater.turns.lose_the_lead()
            self._hand.part("inspection").setdefault("unknown_leads", []).append(number)
        self._tell_of_the_order(number, trick, leader, order)
        for seat in order:
            play = by_seat.get(seat)
            self._seater.add(seat, f"play {play.cards[0] if play else UNKNOWN}", play.line if play else trick.line)
        self._seater.take([step for step in trick.steps if step.verb not in CARD_VERBS])

    def _tell_of_the_order(self, number: int, trick: _Trick, leader: str | None, order: list[str]) -> None:
        if not trick.plays:
            return
        if not leader:
            message = f"Nobody is given as leading trick {number}, so it shows only who had these cards. If you know, "
            self._hand.assume(f'{message}write "led" after the name.', trick.line)
        elif order != trick.seats:
            unnoted = [self._label(seat) for seat in order if seat not in trick.seats]
            gap = f", with an unknown card from {listed(unnoted)}" if unnoted else ""
            message = f"Trick {number} is taken as played in turn from {self._label(leader)}{gap}. "
            self._hand.assume(message + 'If not, add "out of turn" after the early card.', trick.line)


def _card_by_card(clause: Clause) -> Iterator[Clause]:
    """Of several cards after one name, only the first is that player's."""
    if clause.verb not in CARD_VERBS or len(clause.cards) < 2:
        yield clause
        return
    yield replace(clause, cards=clause.cards[:1])
    for card in clause.cards[1:]:
        yield Clause("play", clause.line, cards=[card])
