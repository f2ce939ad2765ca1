"""Gather one hand from its lines."""

from typing import Any

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog import reports
from ukarec.formats.textlog.forms import FORMS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.hand_keys import read_keyed_line
from ukarec.formats.textlog.holdings import Holdings, give_up_held, note_as_dealt
from ukarec.formats.textlog.layout import HAND, OTHER, LogLine
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.piles import PilePlay, is_a_whole_pile, piles_among
from ukarec.formats.textlog.remarks import move_named, read_note
from ukarec.formats.textlog.seating import CARD_VERBS, OPENING_VERBS, Seater
from ukarec.formats.textlog.shapes import read_clauses
from ukarec.formats.textlog.standins import check_the_ruffs, name_the_roles, name_the_trumps
from ukarec.formats.textlog.text import LineError
from ukarec.formats.textlog.tricks import NumberedTricks, reopened_plays
from ukarec.formats.textlog.vocabulary import OF_TRUMPS, card_named
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted, quoted
from ukarec.model.findings import Finding
from ukarec.model.moves import NO_SIX_HANDED_PLAY
from ukarec.model.rules import Rules

_MOST_CARDS_AND_CLAUSES = 5 * limits.MOVES
_HOLDING_VERBS = frozenset({"holds", "held", "expose", "no_discard"})
_MOVE_VERBS = OPENING_VERBS | CARD_VERBS | {"retract", "claim", "concede", "misdeal"}
_ACTION_VERBS = _MOVE_VERBS | {"pile", "won", "trick", "unnoted"}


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
        #: Each line that starts with a bare number: that number's clause, then the rest.
        self._numbered: list[list[Clause]] = []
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
            self.add(read_keyed_line(self, row))

    def _counted(self, clauses: list[Clause]) -> list[Clause]:
        self._clauses += clauses
        for clause in clauses:
            self._size += len(clause.cards) or 1
        if self._size > _MOST_CARDS_AND_CLAUSES:
            raise UkarecError(f'The hand is past the limit of {limits.MOVES} moves. Start each with a "Hand" line.')
        return clauses

    def add(self, clauses: list[Clause]) -> None:
        """Take the clauses of one line."""
        if clauses and clauses[0].verb == "line_number":
            self._note_a_numbered_line(clauses)
        for at, clause in enumerate(self._counted(clauses)):
            if self._heading or clause.verb == "discard" or (at == 1 and clause.verb == "play"):
                self._take_its_place_into_account(clause, clauses[:at])
            verb = clause.verb
            self._name_the_card_taken_back(clause)
            self._number_the_rest(clause)
            if verb in _ACTION_VERBS and (clause.seat or verb not in ("misdeal", "redeal")):
                self._actions.append(clause)
                self._has_play = self._has_play or verb in CARD_VERBS or verb == "pile"
            elif verb == "kitty" or (verb == "holds" and not self._is_during_the_play(clause)):
                self._dealt.append(clause)
            elif verb in _HOLDING_VERBS:
                self._holdings.append(clause)
            elif verb in reports.RESULT_VERBS:
                self._results.append(clause)
            elif verb in reports.CONTRACT_VERBS or verb in ("misdeal", "redeal"):
                self._reports.append(clause)
            else:
                self._take_at_once(clause)

    def _name_the_card_taken_back(self, clause: Clause) -> None:
        """In `Ben took it back`, it is the card just played, which must be Ben's."""
        if clause.verb != "retract" or clause.cards:
            return
        last = self._actions[-1] if self._actions else None
        if not (last and last.verb in CARD_VERBS and len(last.cards) == 1 and last.seat == clause.seat):
            raise UkarecError('Say which card was taken back, as in "Ben took back 8C", straight after that card.')
        clause.cards = last.cards

    def _number_the_rest(self, clause: Clause) -> None:
        """In `Ben won the rest`, they are the tricks after the last whose winner is given."""
        if clause.verb != "won" or clause.manner != "rest":
            return
        last = max((trick for other in self._actions if other.verb == "won" for trick in other.tricks), default=0)
        if not 0 < last < TRICKS or clause.count not in (None, TRICKS - last):
            raise UkarecError('Say which tricks are the rest, as in "Ben won tricks 3 to 5".')
        clause.tricks = range(last + 1, TRICKS + 1)

    def _note_a_numbered_line(self, clauses: list[Clause]) -> None:
        if any(clause.verb == "line_number" for clause in clauses[1:]):
            raise UkarecError("This line starts with two numbers. Keep the trick's, or make the other a card.")
        self._numbered.append(clauses)

    def _is_during_the_play(self, clause: Clause) -> bool:
        return bool(self._has_play or self._has_stopped or clause.tricks or clause.manner == "later" or clause.count)

    def _take_its_place_into_account(self, clause: Clause, before: list[Clause]) -> None:
        """Some words mean one thing under a heading or in a trick, and another elsewhere."""
        if self._heading and clause.verb == "play" and clause.seat and clause.phrase in ("", ":"):
            clause.verb, clause.phrase = self._heading, "was dealt" if self._heading == "holds" else self._heading
            return
        self._heading = None
        if clause.is_one_bare_card and len(before) == 1 and before[0].verb == "dealer":
            clause.verb = "turn_up"  # "Ben deals, JS"
        elif clause.verb == "discard":
            is_thrown_off = clause.seat != self.data.get("dealer", clause.seat) and clause.phrase == "discarded"
            is_in_a_trick = any(other.verb in CARD_VERBS for other in before) or max(clause.tricks, default=0) > 1
            if is_in_a_trick or (is_thrown_off and self._has_play and not self.rules.partners_best):
                clause.verb = "play"

    def _take_at_once(self, clause: Clause) -> None:
        verb, line = clause.verb, clause.line
        if verb == "dealer" and clause.seat in self.rules.seats:
            self.set("dealer", clause.seat, line)
        elif verb == "turn_up":
            if OF_TRUMPS in clause.cards[0]:
                raise UkarecError("No card is a bower until trump is made. Write the turn-up like JH.")
            self.set("turn_up", clause.cards[0], line)
        elif verb == "heading":
            self._heading = None if clause.phrase in CARD_VERBS else clause.phrase
        elif verb == "stopped":
            self._has_stopped = True
            if clause.tricks:
                self.keep_as_a_note(f"Play stopped at trick {clause.tricks[0]}")
            elif clause.count is not None:
                self.keep_as_a_note(f"Play stopped after {counted(clause.count, 'trick')}")
        elif verb == "guess":
            self.assume(
                f"{quoted(clause.phrase)} is taken to be {self.people.label(clause.seat or '')}.", line, "warning"
            )
        elif verb == "remark":
            self.keep_as_a_note(clause.phrase)
            has_cards = any(card_named(word.strip(",.?")) for word in clause.phrase.split() if word not in ("as", "?"))
            advice = " Its cards are no evidence until they are given as played or held." * has_cards
            self.assume(f"{quoted(clause.phrase)} is kept as a note.{advice}", line, "warning" if has_cards else "note")

    def finish(self, seats_known: bool) -> None:
        """Complete `data` with the moves, summary and notes. Raises LineError."""
        if self._numbered:
            self._number_the_tricks()
        name_the_roles(self, self._clauses)
        for_each([clause for clause in self._actions if clause.verb == "order"], self._note_the_card_ordered)
        name_the_trumps(self, self._clauses, self._clauses)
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

    def _number_the_tricks(self) -> None:
        """`3.` numbers a trick, unless the hand's lines are only a numbered list."""

        def is_a_trick(clauses: list[Clause]) -> bool:
            has_play = any(c.verb in (*CARD_VERBS, "unnoted") and not is_a_whole_pile(c) for c in clauses)
            return has_play and 1 <= (clauses[0].count or 0) <= TRICKS and not any(c.tricks for c in clauses)

        if all(map(is_a_trick, self._numbered)):
            for number, *clauses in self._numbered:
                for clause in clauses:
                    if clause.verb == "won" or (clause.verb in FORMS and "tricks" in FORMS[clause.verb].parts):
                        clause.tricks = (number.count or 0,)
            return
        numbers = ", ".join(str(clauses[0].count) for clauses in self._numbered)
        message = (
            f'The numbers that start these lines ({numbers}) are taken as a list\'s. For a trick, write "Trick 3:".'
        )
        self.findings.append(Finding("not_read", "note", message, line=self._numbered[0][0].line))

    def _note_the_card_ordered(self, clause: Clause) -> None:
        if clause.cards:
            self.set("turn_up", clause.cards[0], clause.line)
        elif clause.suit and self.data.get("turn_up", "??")[1] == "?":
            self._reports.append(Clause("trump", clause.line, suit=clause.suit))

    def _seated(self, seats_known: bool) -> Seater:
        actions = self._without_later_cards()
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

    def _without_later_cards(self) -> list[Clause]:
        """A card played `later`, in no trick that is named, is known only to have been held."""
        later = [c for c in self._actions if c.manner == "later" and not c.tricks and c.verb in CARD_VERBS]
        for clause in later:
            clause.verb, clause.phrase = "held", "played"
        self._holdings += later
        return [clause for clause in self._actions if clause.verb != "held"] if later else self._actions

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
            name_the_trumps(self, clauses, self._clauses)
            seater = Seater(self, moves[: start - 1], most=limits.MOVES + start - 1)
            seater.take(clauses)
            self.data["lines"].append({"move": start, "moves": seater.moves[len(moves[: start - 1]) :]})


def _is_a_count(clause: Clause) -> bool:
    return clause.count is not None or clause.verb == "no_discard"


def _in_order_of_play(actions: list[Clause]) -> list[Clause]:
    """A discard that is told afterwards was still made before the first lead."""
    told = [clause for clause in actions if clause.phrase in ("discarded", "buried", "gave")]
    rest = [clause for clause in actions if clause.verb not in ("trick", "unnoted")]
    if not told:
        return rest
    lead = next((at for at, clause in enumerate(rest) if clause.verb in CARD_VERBS), len(rest))
    return [*rest[:lead], *(c for c in rest[lead:] if c in told), *(c for c in rest[lead:] if c not in told)]
