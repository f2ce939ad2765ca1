"""Gather one hand from its lines."""

import re
from collections.abc import Callable
from typing import Any

from ukarec import limits
from ukarec.cards import SAME_COLOUR, SEATS, UNKNOWN
from ukarec.engine.table import TRICKS, partner, table_for
from ukarec.errors import UkarecError, listed, quoted
from ukarec.formats.textlog.clauses import DEALER, Clause, read_clauses
from ukarec.formats.textlog.layout import Row
from ukarec.formats.textlog.people import People
from ukarec.formats.textlog.seating import Seater, suit_meant
from ukarec.formats.textlog.text import LineError, read_text, uncommented, whole_number, words_of
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.values import read_extra, read_score
from ukarec.formats.textlog.vocabulary import BOWERS, card_named
from ukarec.moves import UNKNOWN_SUIT, parse_move
from ukarec.record import GRADES
from ukarec.rules import Rules

_DEAL_VERBS = ("dealer", "turn_up", "holds", "kitty")
_SUMMARY_VERBS = ("made", "maker", "trump", "took", "march", "euchred", "partnered", "winners", "thrown_in", "sat_out")
#: These are checked against the rest of the summary, so are taken after it.
_TOLD_LAST = {"sat_out": 1, "took": 2, "euchred": 3}
_BIDS = ("pass", "all_pass", "order", "call")
#: Ways of putting a bid that tell who made trump, and not that it was the hand's first bid.
_LOOKING_BACK = ("", "called", "named", "went", "played", "ordered", "picked", "took")
_NOTE_DETAIL = re.compile(r"(?:on\s+(?P<on>[^()]*))?(?:\((?P<grade>[^()]*)\))?", re.I)
_RULED_BY = re.compile(r"\sby\s", re.I)
_MOST_CARDS_AND_CLAUSES = 5 * limits.MOVES


class HandDraft:
    """Takes a hand's lines in any order. Only `finish` makes the moves, since a seat can hang on a later line."""

    def __init__(self, rules: Rules, people: People, line: int, data: dict[str, Any] | None = None) -> None:
        self.rules, self.people, self.line = rules, people, line
        self.data: dict[str, Any] = data or {}
        #: The line that gave each key of the hand, and each move by its number.
        self.lines: dict[str | int, int] = {}
        self.warnings: list[LineError] = []
        self._clauses: list[Clause] = []
        self._told: list[Clause] = []
        self._remarks: list[Row] = []
        self._size = 0

    def read(self, row: Row) -> None:
        if row.kind in ("points", "score_after"):
            self._set(self.data, row.kind, read_score(row.value, self.rules, self.people), row.number)
        elif row.kind == "extra":
            self._set(self.data, "extra", read_extra(row.value, row.number), row.number)
        elif row.kind in ("ruling", "by", "reason", "settles"):
            self._read_ruling(row)
        elif row.kind in ("note", "alternative", "alternative_note"):
            self._remarks.append(row)
        elif row.kind == "summary":
            self.data.setdefault("summary", {})
            self._told += read_clauses(row.value, self.people, row.number)
        else:
            self.add(read_clauses(row.value, self.people, row.number))
        if len(self._told) > _MOST_CARDS_AND_CLAUSES or len(self._remarks) > limits.NOTES * limits.LINES:
            raise UkarecError(f"The hand is past the limit of {limits.NOTES} notes. Shorten it.")

    def add(self, clauses: list[Clause]) -> None:
        for clause in clauses:
            self._size += len(clause.cards) or 1
            if clause.verb == "dealer" and clause.seat != DEALER:
                self._set(self.data, "dealer", clause.seat, clause.line)
            elif clause.verb == "turn_up":
                if clause.cards[0] in BOWERS:
                    raise UkarecError("No card is a bower until trump is made. Write the turn-up like JH.")
                self._set(self.data, "turn_up", clause.cards[0], clause.line)
            elif clause.verb in _SUMMARY_VERBS or (clause.verb in ("misdeal", "redeal") and not clause.seat):
                self._told.append(clause)
            else:
                self._clauses.append(clause)
        if self._size > _MOST_CARDS_AND_CLAUSES:
            raise UkarecError(f'The hand is past the limit of {limits.MOVES} moves. Start each with a "Hand" line.')

    def _set(self, target: dict[str, Any], key: str, value: Any, line: int) -> None:
        if value is None:
            return
        if target.get(key, value) != value:
            what = {"score_after": "score", "by": "referee", **dict.fromkeys(SEATS, "holding for that player")}
            raise LineError(
                f"This hand already has another {what.get(key, key.replace('_', '-'))} ({quoted(target[key])}). "
                'Keep the right one, or start a new hand with a "Hand" line.',
                line,
            )
        target[key] = value
        self.lines.setdefault(key, line)

    def _read_ruling(self, row: Row) -> None:
        if row.kind == "ruling":
            score, *referee = _RULED_BY.split(row.value, 1)
            points = read_score(score, self.rules, self.people)
            if points is None:
                raise UkarecError('A ruling gives points. Write it like "Ruling: 0-2".')
            self.lines["ruling"] = row.number
            ruling = self.data.setdefault("ruling", {})
            if ruling.setdefault("points", points) != points:
                raise UkarecError("This hand already has a ruling. Keep the right one.")
            self._set(ruling, "by", read_text(referee[0]) if referee and "#" not in score else None, row.number)
        elif "ruling" not in self.data:
            raise UkarecError('This line belongs to a ruling. Put a line such as "Ruling: 0-2" above it.')
        elif row.kind == "settles":
            words = [word.lower() for word in words_of(uncommented(row.value))]
            moves = [whole_number(word) for word in words if word not in ("move", "moves", ",", "and", "none")]
            if None in moves or not words or re.search(r"\d\s*[-–]", row.value):
                raise UkarecError('List each move that the ruling settles by its number, like "Settles: moves 7, 9".')
            self._set(self.data["ruling"], "moves", moves, row.number)
        else:
            self._set(self.data["ruling"], row.kind, read_text(row.value), row.number)

    def finish(self, seats_known: bool) -> None:
        """Raises LineError."""
        for clause in (*self._clauses, *self._told):
            self._on_its_line(self._name_the_dealer, clause)
        for clause in self._clauses:
            self._on_its_line(self._name_the_bowers, clause)
            self._on_its_line(self._note_cards, clause)
        actions = self._without_told([clause for clause in self._clauses if clause.verb not in _DEAL_VERBS])
        for clause in sorted(self._told, key=lambda clause: _TOLD_LAST.get(clause.verb, 0)):
            self._on_its_line(self._tell, clause)
        seater = Seater(self.rules, self.people, self.data, self.data.get("moves", []))
        seater.take(actions)
        if seater.first_pile and not seats_known:
            message = 'The order of these piles turns on who sat where. List the players clockwise after "Players:".'
            raise LineError(message, seater.first_pile.line)
        if seater.moves:
            self.data["moves"] = seater.moves
        self.lines.update(seater.lines.items())
        for row in self._remarks:
            try:
                self._remark(row)
            except UkarecError as error:
                raise LineError(str(error), row.number) from None

    @staticmethod
    def _on_its_line(handle: Callable[[Clause], None], clause: Clause) -> None:
        try:
            handle(clause)
        except UkarecError as error:
            raise LineError(str(error), clause.line) from None

    def _name_the_dealer(self, clause: Clause) -> None:
        if clause.seat == DEALER:
            clause.seat = self.data.get("dealer")
            if not clause.seat:
                raise UkarecError(f'The dealer is not given. Add "{self.people.label("N")} deals", or write the name.')

    def _name_the_bowers(self, clause: Clause) -> None:
        if set(clause.cards).isdisjoint(BOWERS):
            return
        turn_up, moves = self.data.get("turn_up"), self.data.get("moves", ())
        said = [other for other in (*self._clauses, *self._told) if other.suit or other.verb == "order"]
        suits = {suit_meant(other.suit, turn_up) if other.suit else (turn_up or UNKNOWN)[1] for other in said}
        suits.add(Turns(self.rules, self.data, moves).after_bidding.auction.trump)
        if len(suits := suits & SAME_COLOUR.keys()) != 1:
            raise UkarecError("Which jack is a bower turns on the trump suit. Give that, or write the card like JH.")
        [trump] = suits
        jacks = dict(zip(BOWERS, ("J" + trump, "J" + SAME_COLOUR[trump]), strict=True))
        clause.cards = [jacks.get(card, card) for card in clause.cards]

    def _note_cards(self, clause: Clause) -> None:
        if clause.verb == "kitty":
            self._set(self.data, "kitty", clause.cards, clause.line)
        elif clause.verb == "holds":
            if not clause.seat:
                raise UkarecError(f'Say who holds these cards, as in "{self.people.label("N")} holds".')
            self._set(self.data.setdefault("deal", {}), clause.seat, clause.cards, clause.line)
        elif clause.verb == "order" and clause.cards:
            self._set(self.data, "turn_up", clause.cards[0], clause.line)
        elif clause.verb == "order" and clause.suit and self.data.get("turn_up", UNKNOWN)[1] == UNKNOWN_SUIT:
            self._told.append(Clause("trump", clause.line, suit=clause.suit))

    def _without_told(self, actions: list[Clause]) -> list[Clause]:
        """Move to the summary whatever reports the bidding rather than being a bid."""
        bids = [clause for clause in actions if clause.verb in _BIDS]
        if len(bids) == 1 and not self.data.get("moves") and self._reports_the_maker(bid := bids[0]):
            actions = [clause for clause in actions if clause is not bid]
            suit = bid.suit or self.data.get("turn_up", UNKNOWN).replace("JK", UNKNOWN)[1]
            self._told.append(Clause("made", bid.line, bid.seat, suit=suit, alone=bid.alone))
            bids = []
        made = any(bid.verb in ("order", "call") for bid in bids)
        made = made or any(parse_move(move).verb in ("order", "call") for move in self.data.get("moves", ()))
        has_maker = "summary" in self.data or any(c.verb in ("made", "maker", "trump") for c in self._told)
        kept = []
        for clause in actions:
            is_report = clause.verb == "alone" and (has_maker or (not bids and self._reports_the_maker(clause)))
            is_report = is_report or clause.phrase == "defended alone"
            if is_report and not made:
                self._told.append(clause)
            else:
                kept.append(clause)
        return kept

    def _reports_the_maker(self, bid: Clause) -> bool:
        if bid.verb in ("pass", "all_pass") or not bid.seat or self.data.get("moves"):
            return False
        if bid.verb == "order" and bid.seat == Turns(self.rules, self.data).bidder:
            return False
        with_result = any(c.line == bid.line and c.verb in ("took", "march", "euchred") for c in self._told)
        return with_result or bid.phrase.partition(" ")[0] in _LOOKING_BACK

    def _tell(self, clause: Clause) -> None:
        verb, facts = clause.verb, dict[str, Any]()
        if verb in ("made", "maker", "trump", "call", "alone"):
            suit = clause.suit and suit_meant(clause.suit, self.data.get("turn_up"))
            facts = {"maker": clause.seat, "trump": None if suit == UNKNOWN_SUIT else suit, "alone": clause.alone}
        elif verb == "sat_out":
            facts = self._who_was_alone(clause)
        elif verb == "partnered":
            facts = {"alone": False}
        elif verb in ("took", "march"):
            self._check_is_a_maker(clause)
            facts = {"tricks": TRICKS if verb == "march" else clause.count}
        elif verb == "defend" and clause.seat:
            facts = {"lone_defender": clause.seat}
        elif verb == "winners":
            facts = {"trick_winners": clause.seats or None}
        elif verb in ("thrown_in", "redeal", "misdeal"):
            facts = {"outcome": verb}
        elif verb == "euchred":
            self._note_a_euchre(clause)
        else:
            raise UkarecError('A summary says who made what and how it went, like "North made hearts, took 3".')
        for key, value in facts.items():
            if value is not None:
                self._set(self.data.setdefault("summary", {}), key, value, clause.line)
                self.lines.setdefault("summary", clause.line)

    @property
    def _maker(self) -> str | None:
        bidders = [c.seat for c in self._clauses if c.verb in ("order", "call")]
        bidders += [move[0] for move in self.data.get("moves", ()) if parse_move(move).verb in ("order", "call")]
        return self.data.get("summary", {}).get("maker") or next(iter(bidders), None)

    def _who_was_alone(self, clause: Clause) -> dict[str, Any]:
        if not (clause.seat and self._maker) or clause.seat == self._maker or self.rules.players < len(SEATS):
            raise UkarecError('Only the partner of a lone player sits out. Write it like "North made hearts alone".')
        lone = SEATS[partner(SEATS.index(clause.seat))]
        return {"alone": True} if lone == self._maker else {"lone_defender": lone}

    def _check_is_a_maker(self, clause: Clause) -> None:
        if clause.seat and clause.seat != self._maker:
            raise UkarecError(
                f"The tricks counted are the makers', and {self.people.label(clause.seat)} is not given as the maker. "
                'Write it like "North made hearts, took 3".'
            )

    def _note_a_euchre(self, clause: Clause) -> None:
        """The record has no key for a euchre without its tricks, so the word is kept as a note."""
        self._check_is_a_maker(clause)
        summary = self.data.get("summary", {})
        if "tricks" in summary:
            if table_for(self.rules).hand_value(summary["tricks"], summary.get("alone", True)) > 0:
                raise UkarecError(f"Makers who took {summary['tricks']} were not euchred. Keep the right one.")
            return
        self.data.setdefault("notes", []).append({"text": "Euchred"})
        if not self.data.keys() & {"points", "score_after", "ruling", "moves"} and not any(
            clause.cards for clause in self._clauses if clause.verb in ("play", "lead", "pile")
        ):
            message = '"Euchred" is kept as a note and scores nothing. Add the tricks ("took 2") or a "Points:" line.'
            self.warnings.append(LineError(message, clause.line))

    def _remark(self, row: Row) -> None:
        moves = self.data.get("moves", [])
        if row.kind == "note":
            self.data.setdefault("notes", []).append(_note(row, moves))
        elif row.kind == "alternative_note":
            if not self.data.get("lines"):
                raise UkarecError('This note belongs to an alternative. Put an "Alternative from move N:" line above.')
            alternative = self.data["lines"][-1]
            alternative.setdefault("notes", []).append(_note(row, alternative["moves"]))
        elif len(self.data.setdefault("lines", [])) >= limits.LINES:
            raise UkarecError(f"The hand is past the limit of {limits.LINES} alternatives. Leave some out.")
        else:
            start = _move_named(row.detail[len("from") :], moves)
            clauses = read_clauses(row.value, self.people, row.number)
            for clause in clauses:
                self._name_the_dealer(clause)
                self._name_the_bowers(clause)
                if clause.verb in (*_DEAL_VERBS, *_SUMMARY_VERBS):
                    raise UkarecError('An alternative holds only moves, like "Alternative from move 4: Ben plays 7D".')
            seater = Seater(self.rules, self.people, self.data, moves[: start - 1], most=limits.MOVES + start - 1)
            seater.take(clauses)
            self.data["lines"].append({"move": start, "moves": seater.moves[len(moves[: start - 1]) :]})


def moves_with(card: str, moves: list[str]) -> list[int]:
    """The numbers of the moves that play or discard a card."""
    return [number for number, move in enumerate(moves, 1) if move.endswith(f" {card}") and " swap " not in move]


def _move_named(text: str, moves: list[str]) -> int:
    """A move from `move 7` or from its card."""
    words = text.lower().split()
    if words[:1] == ["move"] and len(words) == 2 and (number := whole_number(words[1])):
        return number
    if (card := card_named(text)) and len(numbers := moves_with(card, moves)) == 1:
        return numbers[0]
    raise UkarecError(
        f'Cannot tell which move {quoted(text.strip())} is. Write its number, like "move 7", or a card played once.'
    )


def _note(row: Row, moves: list[str]) -> dict[str, Any]:
    detail = _NOTE_DETAIL.fullmatch(row.detail)
    if not detail or detail["grade"] not in (None, *GRADES):
        raise UkarecError(f'Write a note like "Note on move 7 (!): text". The grades are {listed(GRADES)}.')
    move = None if detail["on"] is None else _move_named(detail["on"], moves)
    return {"move": move, "text": read_text(row.value) or "", "grade": detail["grade"]}
