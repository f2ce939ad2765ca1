"""One hand, replayed and scored."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ukarec.cards import NOBODY, SEATS
from ukarec.engine.table import TRICKS, TRICKS_TO_MAKE, Points, Table
from ukarec.errors import counted, listed
from ukarec.findings import IMPOSSIBILITIES, Finding, Severity
from ukarec.moves import parse_moves
from ukarec.record import Game, Hand
from ukarec.replayer.readings import Reading, only_reading, readings_of
from ukarec.replayer.screen import is_plainly_sound
from ukarec.replayer.summary import OUTCOME_WORDS, summary_findings
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words, award_text

if TYPE_CHECKING:
    from ukarec.replayer.steps import Step

_T = TypeVar("_T")
#: The infractions whose suggested remedy is the renege penalty.
PENALISED = ("renege", "call_without_suit", "turn_up_discarded")


def _only(values: set[_T]) -> _T | None:
    return next(iter(values)) if len(values) == 1 else None


def _seat(number: int | None) -> str | None:
    return None if number is None or number == NOBODY else SEATS[number]


class HandReplay:
    """What happened in one hand. Whatever the record cannot tell is None."""

    __slots__ = (
        "computed", "counted", "deal_is_possible", "findings", "game", "number", "readings", "record", "total",
        "unplayed", "walk", "written",
    )  # fmt: skip

    def __init__(self, table: Table, game: Game, hand: Hand, number: int) -> None:
        self.game, self.record, self.number = game, hand, number
        self.findings: list[Finding] = []
        self.deal_is_possible = True
        walk = Walk(table, hand, parse_moves(hand.moves))
        if not is_plainly_sound(walk):
            from ukarec.replayer.examine import examine

            walk, self.findings, self.deal_is_possible = examine(walk, Words(game, number))
        self.walk = walk
        #: Points by side: as the moves and summary give them, as the table wrote them, and as they count.
        self.computed: Points | None
        self.written: Points | None = None if (points := hand.points) is None else table.as_points(points)
        self.counted: Points | None = None
        #: The game's score after this hand, when it is known. The ledger sets it.
        self.total: Points | None = None
        auction, play = walk.auction, walk.play
        self.unplayed = auction.outcome
        self.readings: tuple[Reading, ...]
        if (
            play
            and walk.in_order
            and walk.call_move
            and len(play.winners) == TRICKS
            and not (hand.summary or walk.rejoined)
        ):
            tricks = play.maker_tricks()[0]
            self.readings = only_reading(table, auction.maker, auction.alone, auction.lone_defender, tricks)
            self.computed = self.readings[0].points
        else:
            self._read_result(table)
        if self.computed is not None and self.written in (self.computed, None):
            self.counted = self.computed
        elif not hand.gap:
            self._weigh_written_points(table)
        if ruling := hand.ruling:
            self.counted = table.as_points(ruling.points)

    def __repr__(self) -> str:
        return f"<HandReplay number={self.number} maker={self.maker!r} trump={self.trump!r} points={self.points}>"

    def _read_result(self, table: Table) -> None:
        walk, summary = self.walk, self.record.summary
        self.readings, self.computed = (), None
        if summary:
            found = summary_findings(walk, summary, Words(self.game, self.number))
            self.findings += found
            if any(finding.code == "wrong_tricks" for finding in found):
                summary = None if walk.moves or summary.outcome else summary.model_copy(update={"trick_winners": []})
            self.unplayed = self.unplayed or (summary and summary.outcome) or ""
        if self.unplayed:
            self.computed = table.no_points
            return
        if not self.record.gap:
            self.readings = readings_of(walk, summary)
            self.computed = _only({reading.points for reading in self.readings if reading.plain})

    @property
    def reachable(self) -> set[Points]:
        """The points the hand could have ended with. With no sign that it was played, that includes none."""
        table, summary = self.walk.auction.table, self.record.summary
        past_a_redeal = self.walk.play or table.rules.no_face_redeal == "off"
        played = (self.walk.auction.trump and past_a_redeal) or (
            summary and (summary.tricks is not None or summary.trick_winners)
        )
        return {reading.points for reading in self.readings} | (
            set() if played and self.readings else {table.no_points}
        )

    def _weigh_written_points(self, table: Table) -> None:
        """Score a hand whose written points are not simply what its moves and summary give."""
        written, computed = self.written, self.computed
        if written is None:
            return
        if not self.walk.is_complete and (self.walk.auction.outcome or self._has_an_absentee(table)):
            # The table played another hand than the moves declare, which has been reported.
            self.computed, self.counted = None, written
            return
        says = f"the table wrote {award_text(self.game, table, written)}"
        if written in self.reachable:
            self.counted = written
            if computed is not None and not self.walk.rejoined:
                self._report(
                    f"{says}, which is right only if someone played alone; the record should say so", "warning"
                )
            return
        stopped_early = self.walk.play is not None and self.walk.is_complete
        self.counted = computed if computed is not None or stopped_early else written
        if self._follows_from_an_earlier_finding(table, written):
            return
        if computed is not None:
            earned = f"{self.description}, which gives {award_text(self.game, table, computed)}"
        else:
            options = sorted(self.reachable)
            values = listed(sorted({max(points) for points in options if any(points)}), "or")
            earned = f"this hand can give only {listed((award_text(self.game, table, p) for p in options), 'or')}"
            earned = earned if len(options) <= 3 else f"this hand can give only {values}, to one side"
            if len(options) > 3 and sum(map(bool, written)) == 1 and max(written) in map(max, options):
                earned = "no result of this hand gives that"
        if self._is_the_renege_penalty(table, written):
            self._report(f"{says}, but {earned}. If that was a penalty, record it as a ruling", "warning")
        else:
            self._report(f"{says}, but {earned}", "error")

    def _has_an_absentee(self, table: Table) -> bool:
        return Walk(table, self.record, self.walk.moves).absentee != NOBODY

    def _follows_from_an_earlier_finding(self, table: Table, written: Points) -> bool:
        """Whether the points are right for a summary that has already been found wrong."""
        if not any(finding.code == "wrong_tricks" for finding in self.findings):
            return False
        summary, auction = self.record.summary, self.walk.auction
        assert summary
        if summary.outcome:
            return not any(written)
        known = {"maker": _seat(auction.maker), "alone": auction.alone, "lone_defender": _seat(auction.lone_defender)}
        alone = summary.model_copy(update=known | summary.model_dump(exclude_defaults=True))
        as_told = Walk(table, Hand.model_construct(summary=alone), [])
        return any(reading.points == written for reading in readings_of(as_told, alone))

    def _is_the_renege_penalty(self, table: Table, written: Points) -> bool:
        offence = next((finding for finding in self.findings if finding.code in PENALISED), None)
        return offence is not None and offence.seat is not None and written == self.penalty_against(offence.seat)

    def penalty_against(self, seat: str) -> Points:
        """The suggested points when this seat reneges. With three players only the maker is an opponent of both."""
        auction, offender = self.walk.auction, SEATS.index(seat)
        table = auction.table
        lone = auction.alone or auction.lone_defender != NOBODY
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
            if covered and finding.severity != "note" and finding.code not in (*IMPOSSIBILITIES, "hand_after_game_end"):
                self.findings[place] = replace(
                    finding, severity="note", message=f"{finding.message} A ruling settled it."
                )

    def _by_side(self, points: Points | None) -> dict[str, int] | None:
        return None if points is None else self.walk.auction.table.by_side(points)

    @property
    def fitting(self) -> list[Reading]:
        """The readings that agree with the points the hand earned at the table, before any ruling."""
        written_fits = any(reading.points == self.written for reading in self.readings)
        earned = self.written if written_fits else self.computed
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
        return _seat(self.walk.auction.dealer)

    @property
    def maker(self) -> str | None:
        return _seat(self.walk.auction.maker)

    @property
    def trump(self) -> str | None:
        return self.walk.trump

    @property
    def alone(self) -> bool | None:
        """Whether the maker played alone. A summary that counts the tricks and does not say so means no."""
        auction, summary = self.walk.auction, self.record.summary
        if auction.round or auction.alone:
            return auction.alone
        if summary and summary.alone is not None:
            return summary.alone and auction.table.partnerships
        options = {reading.alone for reading in self.fitting}
        return False if len(options) == 2 and self.computed is not None else _only(options)

    @property
    def lone_defender(self) -> str | None:
        return _seat(self.walk.auction.lone_defender)

    @property
    def maker_tricks(self) -> int | None:
        return _only({reading.tricks for reading in self.fitting})

    @property
    def trick_winners(self) -> list[str | None]:
        """Who won each trick that was played to its end."""
        winners = self.walk.play.winners if self.walk.play else []
        return [SEATS[seats.bit_length() - 1] if seats.bit_count() == 1 else None for seats in winners]

    @property
    def outcome(self) -> str | None:
        """`made`, `march`, `euchred`, `thrown_in`, `redeal` or `misdeal`, as played and before any ruling."""
        if self.unplayed or not self.walk.auction.trump:
            return self.unplayed or None
        table = self.walk.auction.table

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

    def steps(self) -> list["Step"]:
        """The table after the deal and after each move that could be followed."""
        from ukarec.replayer.steps import steps_of

        return steps_of(self)
