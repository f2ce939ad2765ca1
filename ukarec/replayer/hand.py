"""One hand, replayed and scored."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ukarec.engine.play import Play
from ukarec.engine.state import HandState
from ukarec.engine.table import TRICKS, TRICKS_TO_MAKE, Points, Table
from ukarec.model.cards import NOBODY, SEATS, only_seat, seat_name
from ukarec.model.errors import counted, listed
from ukarec.model.findings import MISSED_DISCARD, Finding, Severity
from ukarec.model.moves import Move, parse_moves
from ukarec.model.record import Game, Hand
from ukarec.replayer.card_check import is_plainly_sound
from ukarec.replayer.knowledge.gather import Seen
from ukarec.replayer.opening import Opening
from ukarec.replayer.readings import Reading, only_reading, readings_of
from ukarec.replayer.summary import OUTCOME_WORDS, summary_findings
from ukarec.replayer.walk import Walk, as_played_alone
from ukarec.replayer.wording import Words, award_text

if TYPE_CHECKING:
    from ukarec.replayer.steps import Step

_T = TypeVar("_T")
_PENALISED = ("renege", "call_without_suit", "turn_up_discarded")


def _only(values: set[_T]) -> _T | None:
    return next(iter(values)) if len(values) == 1 else None


class HandReplay:
    """What happened in one hand. Whatever the record cannot tell is None."""

    __slots__ = (
        "_walk", "auction", "computed", "counted", "deal_is_possible", "findings", "game", "number", "readings",
        "record", "total", "unplayed", "written",
    )  # fmt: skip

    def __init__(self, table: Table, game: Game, hand: Hand, number: int) -> None:
        self.game, self.record, self.number = game, hand, number
        self.findings: list[Finding] = []
        self.deal_is_possible = True
        walk = Walk(table, hand, parse_moves(hand.moves))
        if hand.inspection or not is_plainly_sound(walk):
            from ukarec.replayer.examine import examine

            walk, self.findings, self.deal_is_possible = examine(walk, Words(game, number))
        self._walk = walk
        #: Points by side: as the moves and summary give them, as the table wrote them, and as they count.
        self.computed: Points | None
        self.written: Points | None = None if (points := hand.points) is None else table.as_points(points)
        self.counted: Points | None = None
        #: The game's score after this hand, when it is known. The ledger sets it.
        self.total: Points | None = None
        self.auction = auction = walk.auction
        self.unplayed = auction.outcome
        self.readings: tuple[Reading, ...]
        tricks = walk.in_order[2] if walk.in_order and walk.play and len(walk.play.winners) == TRICKS else None
        if tricks is not None and walk.opening.call_move and not (hand.summary or walk.rejoined):
            # The bids and five whole tricks leave nothing open.
            self.readings = only_reading(table, auction.maker, auction.alone, auction.lone_defender, tricks)
            self.computed = self.readings[0].points
        else:
            self._read_result()
        if self.computed is not None and (self.written == self.computed or self.written is None):
            self.counted = self.computed
        elif not hand.gap:
            self._weigh_written_points()
        if ruling := hand.ruling:
            self.counted = table.as_points(ruling.points)

    def __repr__(self) -> str:
        return f"<HandReplay number={self.number} maker={self.maker!r} trump={self.trump!r} points={self.points}>"

    def _read_result(self) -> None:
        walk, summary = self._walk, self.record.summary
        self.readings, self.computed = (), None
        if summary:
            found = summary_findings(walk, summary, Words(self.game, self.number))
            self.findings += found
            if any(finding.code == "wrong_tricks" for finding in found):
                summary = None if walk.moves or summary.outcome else summary.model_copy(update={"trick_winners": []})
            self.unplayed = self.unplayed or (summary and summary.outcome) or ""
        if self.unplayed:
            self.computed = self.table.no_points
            return
        if not self.record.gap:
            self.readings = readings_of(walk if walk.is_complete else as_played_alone(walk) or walk, summary)
            self.computed = _only({reading.points for reading in self.readings if reading.plain})

    @property
    def reachable(self) -> set[Points]:
        """The points the hand could have ended with. With no sign that it was played, that includes none."""
        table, summary = self.table, self.record.summary
        past_a_redeal = self.play or table.rules.no_face_redeal == "off"
        played = (self.auction.trump and past_a_redeal) or (
            summary and (summary.tricks is not None or summary.trick_winners)
        )
        return {reading.points for reading in self.readings} | (
            set() if played and self.readings else {table.no_points}
        )

    def _weigh_written_points(self) -> None:
        """Score a hand whose written points are not simply what its moves and summary give."""
        table, written, computed = self.table, self.written, self.computed
        if written is None:
            return
        if not self.is_complete and (self.auction.outcome or Walk(table, self.record, self.moves).absentee != NOBODY):
            # The table played another hand than the moves declare, which has been reported.
            self.computed, self.counted = None, written
            return
        says = f"the table wrote {award_text(self.game, table, written)}"
        if written in self.reachable:
            # Where a partner played who should not have, the written points are part of that one fault.
            self.counted = computed if self._walk.rejoined and computed else written
            if computed is not None and not self._walk.rejoined:
                self._report(
                    f"{says}, which is right only if someone played alone; the record should say so", "warning"
                )
            return
        stopped_early = self.play is not None and self.is_complete
        self.counted = computed if computed is not None or stopped_early else written
        if self._follows_from_an_earlier_finding(table, written):
            return
        sentence = f"{says}, but {self._what_was_earned(written)}"
        if self._is_the_renege_penalty(written):
            self._report(f"{sentence}. If that was a penalty, record it as a ruling", "warning")
        else:
            self._report(sentence, "error")

    def _what_was_earned(self, written: Points) -> str:
        if self.computed is not None:
            return f"{self.description}, which gives {award_text(self.game, self.table, self.computed)}"
        options = sorted(self.reachable)
        if len(options) <= 3:
            return f"this hand can give only {listed((award_text(self.game, self.table, p) for p in options), 'or')}"
        if sum(map(bool, written)) == 1 and max(written) in map(max, options):
            return "no result of this hand gives that"
        values = sorted({max(points) for points in options if any(points)})
        return f"this hand can give only {listed(values, 'or')}, to one side"

    def _follows_from_an_earlier_finding(self, table: Table, written: Points) -> bool:
        """Whether the points are right for a summary that has already been found wrong."""
        if not any(finding.code == "wrong_tricks" for finding in self.findings):
            return False
        summary, auction = self.record.summary, self.auction
        assert summary
        if summary.outcome:
            return not any(written)
        known = {
            "maker": seat_name(auction.maker),
            "alone": auction.alone,
            "lone_defender": seat_name(auction.lone_defender),
        }
        alone = summary.model_copy(update=known | summary.model_dump(exclude_defaults=True))
        as_told = Walk(table, Hand.model_construct(summary=alone), [])
        return any(reading.points == written for reading in readings_of(as_told, alone))

    def _is_the_renege_penalty(self, written: Points) -> bool:
        offence = next((found for found in self.findings if self.is_penalised(found.code, found)), None)
        return offence is not None and offence.seat is not None and written == self.penalty_against(offence.seat)

    def is_penalised(self, code: str, finding: Finding | None) -> bool:
        """Whether the suggested remedy for a fault is the renege penalty."""
        if code == "sitting_out" and finding and finding.move:
            return self.moves[finding.move - 1].verb == "play"
        return code in _PENALISED or bool(finding and finding.about == MISSED_DISCARD)

    def penalty_against(self, seat: str) -> Points:
        """The suggested points when this seat reneges. With three players only the maker is an opponent of both."""
        auction, offender = self.auction, SEATS.index(seat)
        table = auction.table
        lone = auction.alone or auction.lone_defender != NOBODY or auction.sitting_out
        value = table.rules.renege_points_alone if lone else table.rules.renege_points
        if auction.maker != NOBODY and not table.team(auction.maker) >> offender & 1:
            return table.award(auction.maker, value)
        return table.award(offender, -value)

    def _report(self, sentence: str, severity: Severity) -> None:
        self.findings.append(Words(self.game, self.number).finding("wrong_points", sentence, severity=severity))

    def apply_ruling(self) -> None:
        """Make a note of each finding that the hand's ruling settles."""
        ruling = self.record.ruling
        assert ruling
        for place, finding in enumerate(self.findings):
            covered = ruling.moves is None or finding.move in ruling.moves or finding.code == "wrong_points"
            is_late = finding.code == "hand_after_game_end"
            if covered and finding.severity != "note" and not (finding.is_impossibility or is_late):
                message, sentence = (f"{said} A ruling settled it." for said in (finding.message, finding.sentence))
                self.findings[place] = replace(finding, severity="note", message=message, sentence=sentence)

    def _by_side(self, points: Points | None) -> dict[str, int] | None:
        return None if points is None else self.table.by_side(points)

    @property
    def fitting(self) -> list[Reading]:
        """The readings that agree with the points the hand earned at the table, before any ruling."""
        written_fits = any(reading.points == self.written for reading in self.readings)
        earned = self.written if written_fits and not (self._walk.rejoined and self.computed) else self.computed
        return [reading for reading in self.readings if earned in (None, reading.points)]

    @property
    def points(self) -> dict[str, int] | None:
        """The hand's score by side: its ruling, else what the moves or summary give, else the written points."""
        return self._by_side(self.counted)

    @property
    def computed_points(self) -> dict[str, int] | None:
        return self._by_side(self.computed)

    @property
    def score(self) -> dict[str, int] | None:
        """The running score after this hand."""
        return self._by_side(self.total)

    @property
    def dealer(self) -> str | None:
        return seat_name(self.auction.dealer)

    @property
    def maker(self) -> str | None:
        return seat_name(self.auction.maker)

    @property
    def trump(self) -> str | None:
        return self._walk.trump

    @property
    def alone(self) -> bool | None:
        """Whether the maker played alone. A summary that counts the tricks and does not say so means no."""
        auction, summary = self.auction, self.record.summary
        if auction.round or auction.alone:
            return auction.alone or (not self.is_complete and any(reading.alone for reading in self.readings))
        if summary and summary.alone is not None:
            return summary.alone and auction.table.partnerships
        options = {reading.alone for reading in self.fitting}
        return False if len(options) == 2 and self.computed is not None else _only(options)

    @property
    def lone_defender(self) -> str | None:
        return seat_name(self.auction.lone_defender)

    @property
    def maker_tricks(self) -> int | None:
        return _only({reading.tricks for reading in self.fitting})

    @property
    def trick_winners(self) -> list[str | None]:
        """Who won each trick that was played to its end."""
        winners = self.play.winners if self.play else []
        return [only_seat(seats) for seats in winners]

    @property
    def outcome(self) -> str | None:
        """`made`, `march`, `euchred`, `thrown_in`, `redeal` or `misdeal`, as played and before any ruling."""
        if self.unplayed or not self.auction.trump:
            return self.unplayed or None
        table = self.table

        def outcome_of(reading: Reading) -> str:
            value = table.hand_value(reading.tricks, reading.alone, reading.lone_defender)
            if value < 0 or (not value and reading.tricks < TRICKS_TO_MAKE):
                return "euchred"
            return "march" if reading.tricks == TRICKS else "made"

        fitting = self.fitting
        return _only({outcome_of(reading) for reading in [r for r in fitting if r.plain] or fitting})

    @property
    def has_result(self) -> bool:
        """Whether anything is known of how the hand came out."""
        return bool(self.unplayed) or 0 < len({reading.tricks for reading in self.fitting}) <= TRICKS

    @property
    def description(self) -> str:
        """The result as a clause: `Hēmi went alone and took 2 tricks`."""
        if self.unplayed:
            return f"the hand was {OUTCOME_WORDS[self.unplayed]}"
        maker, counts = self.maker, sorted({reading.tricks for reading in self.fitting})
        if maker is None:
            who = "the makers"
        elif self.alone:
            who = f"{self.game.seat_label(maker)} went alone and"
        else:
            who = self.game.side_label(self.game.rules.side_of(maker)) + " made trump and"
        if not self.has_result or (maker is None and len(counts) > 1):
            return "the tricks were not recorded"
        span = f"{counts[0]} {'or' if len(counts) == 2 else 'to'} {counts[-1]} tricks"
        took = counted(counts[0], "trick") if len(counts) == 1 else span
        against = f" against {self.game.seat_label(self.lone_defender)} alone" if self.lone_defender else ""
        return f"{who} took {took}{against}"

    # For the rest of ukarec, in the engine's terms: seats as numbers and cards as masks. Not part of the public API.

    @property
    def table(self) -> Table:
        return self.auction.table

    @property
    def play(self) -> Play | None:
        return self._walk.play

    @property
    def moves(self) -> list[Move]:
        """Every recorded move, parsed, with partly known cards narrowed to what they can have been."""
        return self._walk.moves

    @property
    def followed(self) -> int:
        """How many of the moves could be followed."""
        return self._walk.followed

    @property
    def is_complete(self) -> bool:
        return self._walk.is_complete

    @property
    def opening(self) -> Opening:
        """Which moves made trump, exchanged cards and led."""
        return self._walk.opening

    @property
    def played_in_order(self) -> list[int] | None:
        """The cards each seat played, if all are known and were played in turn."""
        return self._walk.in_order[0] if self._walk.in_order else None

    def state_after(self, move: int | None = None) -> HandState:
        """The hand after this many moves, or after all that could be followed."""
        return self._walk if move is None else self._walk.up_to(move)

    def states(self) -> Iterator[HandState]:
        """The hand at the deal and after each move followed. Each is good only until the next is asked for."""
        return self._walk.states()

    def trick_of(self, move: int) -> int | None:
        """The trick that a move's card was played to, counted from 1."""
        return self._walk.trick_of(move)

    def seen(self) -> Seen:
        return self._walk.seen()

    def steps(self) -> list["Step"]:
        """The table after the deal and after each move that could be followed."""
        from ukarec.replayer.steps import steps_with_states

        return [step for step, _ in steps_with_states(self)]
