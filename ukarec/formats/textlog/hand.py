"""Gather one hand from its lines."""

from typing import Any

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog import reports
from ukarec.formats.textlog.clause import CARD_VERBS, HOLDING_VERBS, OPENING_VERBS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.hand_keys import move_named, read_keyed_line, read_note
from ukarec.formats.textlog.holdings import Holdings, give_up_held, note_as_dealt
from ukarec.formats.textlog.layout import HAND, OTHER, LogLine
from ukarec.formats.textlog.parser import read_clauses
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.piles import PilePlay, piles_among
from ukarec.formats.textlog.seating import Seater
from ukarec.formats.textlog.standins import check_the_ruffs, name_the_bowers, name_the_roles
from ukarec.formats.textlog.text import LineError
from ukarec.formats.textlog.tricks import NumberedTricks, reopened_plays
from ukarec.formats.textlog.vocabulary import BOWERS, DEALER
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.model.moves import NO_SIX_HANDED_PLAY
from ukarec.model.rules import Rules

_MOST_CARDS_AND_CLAUSES = 5 * limits.MOVES
_MOVE_VERBS = OPENING_VERBS | CARD_VERBS | {"retract", "claim", "concede", "misdeal"}
_ACTION_VERBS = _MOVE_VERBS | {"pile", "won", "trick"}
#: What the lines of a name and some cards mean under each heading.
_HEADINGS = {"piles_heading": "pile", "deal_heading": "dealt", "held_heading": "held", "moves_heading": None}


class HandDraft(Gathered):
    """Takes a hand's lines in any order. Only `finish` makes the moves, since a seat can hang on a later line."""

    def __init__(self, rules: Rules, people: SeatNames, line: int, data: dict[str, Any] | None = None) -> None:
        super().__init__(rules, people, data or {})
        self.line = line
        #: The score as the hand was dealt, if a line gives it, and that line.
        self.score_before: tuple[dict[str, int], int] | None = None
        self._has_play = any(" play " in move for move in self.data.get("moves", ()))
        self._clauses: list[Clause] = []
        self._actions: list[Clause] = []
        self._dealt: list[Clause] = []
        self._holdings: list[Clause] = []
        self._reports: list[Clause] = []
        self._results: list[Clause] = []
        self._remarks: list[LogLine] = []
        #: The verb of a heading such as `Still in hand:`, which the lines of cards under it take.
        self._heading: str | None = None
        self._has_stopped = False
        self._size = 0

    def read(self, row: LogLine) -> None:
        if row.kind in (OTHER, HAND):
            self.add(read_clauses(row.value, self.people, row.number))
        elif row.kind in ("note", "alternative", "alternative_note"):
            self._remarks.append(row)
            if len(self._remarks) > limits.NOTES * limits.LINES:
                raise UkarecError(f"The hand is past the limit of {limits.NOTES} notes. Shorten it.")
        elif row.kind == "summary":
            self.data.setdefault("summary", {})
            for clause in self._counted(read_clauses(row.value, self.people, row.number)):
                (self._results if clause.verb in reports.RESULT_VERBS else self._reports).append(clause)
        else:
            read_keyed_line(self, row)

    def _counted(self, clauses: list[Clause]) -> list[Clause]:
        self._clauses += clauses
        for clause in clauses:
            self._size += len(clause.cards) or 1
        if self._size > _MOST_CARDS_AND_CLAUSES:
            raise UkarecError(f'The hand is past the limit of {limits.MOVES} moves. Start each with a "Hand" line.')
        return clauses

    def add(self, clauses: list[Clause]) -> None:
        """Take the clauses of one line."""
        for clause in self._counted(clauses):
            self._take_its_place_into_account(clause)
            verb = clause.verb
            if verb in _ACTION_VERBS and (clause.seat or verb not in ("misdeal", "redeal")):
                self._actions.append(clause)
                self._has_play = self._has_play or verb in CARD_VERBS or verb == "pile"
            elif verb in ("kitty", "dealt") or (verb == "holds" and not self._is_during_the_play(clause)):
                self._dealt.append(clause)
            elif verb in HOLDING_VERBS:
                self._holdings.append(clause)
            elif verb in reports.RESULT_VERBS:
                self._results.append(clause)
            elif verb in reports.CONTRACT_VERBS or verb in ("misdeal", "redeal"):
                self._reports.append(clause)
            else:
                self._take_at_once(clause)

    def _number_the_rest(self, clause: Clause) -> None:
        """In `Ben won the rest`, they are the tricks after the last whose winner is given."""
        last = max((trick for other in self._actions if other.verb == "won" for trick in other.tricks), default=0)
        if not 0 < last < TRICKS:
            raise UkarecError('Say which tricks are the rest, as in "Ben won tricks 3 to 5".')
        clause.tricks = range(last + 1, TRICKS + 1)

    def _is_during_the_play(self, clause: Clause) -> bool:
        return self._has_play or self._has_stopped or clause.count is not None

    def _take_its_place_into_account(self, clause: Clause) -> None:
        """Some words mean one thing under a heading or after the lead, and another elsewhere."""
        is_a_list = clause.verb == "play" and clause.seat and not (clause.phrase or clause.tricks)
        if is_a_list and self._heading:
            clause.verb = clause.phrase = self._heading
            return
        self._heading = None
        if is_a_list and not (self._actions or self._reports or "moves" in self.data):
            if self.people.find(["kitty"], 0)[0] == {clause.seat}:
                clause.verb = "kitty"  # Before any bid, "Kitty:" is not the player of that name.
        elif clause.verb == "call" and not clause.phrase and self._has_play:
            raise UkarecError('A suit by itself is a bid, and the play has begun. Put any remark after "Note:".')
        elif clause.verb == "won" and clause.manner == "rest":
            self._number_the_rest(clause)
        elif clause.verb == "discard" and clause.is_in_the_past and self._has_play:
            by_another = clause.seat not in (None, DEALER, self.data.get("dealer", clause.seat))
            if by_another and not self.rules.partners_best:
                raise UkarecError('Only the dealer discards. For a card thrown off, write "Trick 3: Ben played 8C".')

    def _take_at_once(self, clause: Clause) -> None:
        if clause.verb in _HEADINGS:
            self._heading = _HEADINGS[clause.verb]
        elif clause.verb == "stopped":
            self._has_stopped = True
            if clause.tricks:
                when = "after" if clause.phrase.endswith("after") else "at"
                self.keep_as_a_note(f"Play stopped {when} trick {clause.tricks[0]}")
        else:
            self._note_the_deal(clause)

    def _note_the_deal(self, clause: Clause) -> None:
        """`Ben deals`, `turn-up JS`, or both at once."""
        if clause.seat not in (None, DEALER, *self.rules.seats):
            raise UkarecError("Write the dealer's name.")
        self.set("dealer", None if clause.seat == DEALER else clause.seat, clause.line)
        self._note_the_turn_up(clause)

    def _note_the_turn_up(self, clause: Clause) -> None:
        for card in clause.cards:
            if card in BOWERS.values():
                raise UkarecError("No card is a bower until trump is made. Write the turn-up like JH.")
            self.set("turn_up", card, clause.line)

    def finish(self, seats_known: bool) -> None:
        """Complete `data` with the moves, summary and notes. Raises LineError."""
        name_the_roles(self, self._clauses)
        for_each([clause for clause in self._actions if clause.verb == "order"], self._note_the_card_ordered)
        name_the_bowers(self, self._clauses, self._clauses)
        for_each(self._dealt, lambda clause: note_as_dealt(self, clause))
        reports.sort_out_the_bids(self, self._actions, self._reports, self._results)
        reports.note_the_contract(self, self._reports, self._actions)
        seater = self._seated(seats_known)
        if self._holdings:
            for_each(sorted(self._holdings, key=_is_a_count), Holdings(seater).note)
        if seater.winners:
            reports.note_the_winners(seater)
        if self._results:
            self.score_before = reports.note_the_results(seater, self._results)
        for row in self._remarks:
            try:
                self._remark(row)
            except UkarecError as error:
                raise LineError(str(error), row.number) from None

    def _note_the_card_ordered(self, clause: Clause) -> None:
        self._note_the_turn_up(clause)
        if clause.suit and self.data.get("turn_up", "??")[1] == "?":
            self._reports.append(Clause("made", clause.line, suit=clause.suit))

    def _seated(self, seats_known: bool) -> Seater:
        actions = self._actions
        if actions and not self.rules.has_card_play:
            raise LineError(NO_SIX_HANDED_PLAY, actions[0].line)
        named = [c for c in actions if (c.seat or c.tricks or c.verb == "pile") and c.verb not in OPENING_VERBS]
        if named and (piles := piles_among(actions, self)):
            seater = self._from_piles(piles, actions, seats_known)
        else:
            seater = self._from_tricks(actions, named)
        if seater.moves:
            self.data["moves"] = seater.moves
        self.move_lines += seater.lines
        check_the_ruffs(seater, actions)
        return seater

    def _from_piles(self, piles: list[Clause], actions: list[Clause], seats_known: bool) -> Seater:
        if not seats_known:
            message = 'The order of these piles turns on who sat where. List the players clockwise after "Players:".'
            raise LineError(message, piles[0].line)
        seater = Seater(self, self.data.pop("moves", ()))
        PilePlay(seater, piles).play(actions, self._has_stopped or bool(self._holdings))
        return seater

    def _from_tricks(self, actions: list[Clause], named: list[Clause]) -> Seater:
        if named and (any(clause.tricks for clause in named) or self._is_one_trick()):
            earlier = reopened_plays(self)
            seater = Seater(self, self.data.pop("moves", ()))
            NumberedTricks(seater).play([*earlier, *actions])
        else:
            seater = Seater(self, self.data.pop("moves", ()))
            seater.take(_in_order_of_play(actions))
        if "inspection" in self.data:
            added = seater.moves[len(seater.moves) - len(seater.lines) :]
            give_up_held(self, [move[0] for move in added if " play " in move])
        return seater

    def _is_one_trick(self) -> bool:
        """`Mere led AH, Ben played 8C` tells of part of a trick, and need not name everyone in between."""
        plays = [clause for clause in self._actions if clause.verb in CARD_VERBS]
        is_told = (
            len(plays) > 1 and plays[0].phrase == "led" and all(play.seat and len(play.cards) == 1 for play in plays)
        )
        return (
            is_told
            and len({play.seat for play in plays}) == len(plays) < len(self.rules.seats)
            and "moves" not in self.data
        )

    def _remark(self, row: LogLine) -> None:
        moves = self.data.get("moves", [])
        if row.kind == "note":
            self.data.setdefault("notes", []).append(read_note(row, moves))
        elif row.kind == "alternative_note":
            if not self.data.get("lines"):
                raise UkarecError('This note belongs to an alternative. Put an "Alternative from move N:" line above.')
            alternative = self.data["lines"][-1]
            alternative.setdefault("notes", []).append(read_note(row, alternative["moves"]))
        elif len(self.data.setdefault("lines", [])) >= limits.LINES:
            raise UkarecError(f"The hand is past the limit of {limits.LINES} alternatives. Leave some out.")
        else:
            start = move_named(row.detail[len("from") :], moves)
            clauses = read_clauses(row.value, self.people, row.number)
            if any(clause.verb not in _MOVE_VERBS or clause.tricks for clause in clauses):
                raise UkarecError('An alternative holds only moves, like "Alternative from move 4: Ben plays 7D".')
            name_the_roles(self, clauses)
            name_the_bowers(self, clauses, self._clauses)
            seater = Seater(self, moves[: start - 1], most=limits.MOVES + start - 1)
            seater.take(clauses)
            self.data["lines"].append({"move": start, "moves": seater.moves[len(moves[: start - 1]) :]})


def _is_a_count(clause: Clause) -> bool:
    return clause.count is not None or clause.verb == "no_discard"


def _in_order_of_play(actions: list[Clause]) -> list[Clause]:
    """A discard that is told afterwards was still made before the first lead."""
    told = [clause for clause in actions if clause.verb in ("discard", "give") and clause.is_in_the_past]
    rest = [clause for clause in actions if clause.verb != "trick"]
    if not told:
        return rest
    lead = next((at for at, clause in enumerate(rest) if clause.verb in CARD_VERBS), len(rest))
    return [*rest[:lead], *(c for c in rest[lead:] if c in told), *(c for c in rest[lead:] if c not in told)]
