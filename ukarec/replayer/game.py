"""A whole game, replayed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ukarec.engine.table import table_for
from ukarec.model.findings import Finding
from ukarec.model.record import Game, validated_copy
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.ledger import Ledger

if TYPE_CHECKING:
    from ukarec.replayer.steps import Step


class Replay:
    """What happened in a game, and what is wrong with its record. Get one from `ukarec.replay`."""

    __slots__ = ("_table", "ended_at", "findings", "finished", "game", "hands", "score", "score_known", "winner")

    def __init__(self, game: Game) -> None:
        self._table = table = table_for(game.rules)
        ledger = Ledger(table, game)
        self.game = game
        self.hands: list[HandReplay] = []
        #: In order of play.
        self.findings: list[Finding] = []
        for number, record in enumerate(game.hands, 1):
            hand = HandReplay(table, game, record, number)
            ledger.enter(hand)
            self.hands.append(hand)
            self.findings += hand.findings
        self.findings += ledger.close()
        #: By side. When a gap or an unscored hand leaves `score_known` False, the sum of the points that are known.
        self.score: dict[str, int] = table.by_side(ledger.total)
        self.score_known: bool = ledger.exact
        self.finished: bool = ledger.finished
        #: The winning side, or None for a drawn or unfinished game.
        self.winner: str | None = ledger.winner
        #: The hand at which a ruling or the final score ends the game, if others follow. They add nothing to `score`.
        self.ended_at: int | None = ledger.ended_at

    def __repr__(self) -> str:
        return f"<Replay hands={len(self.hands)} score={self.score} valid={self.valid} finished={self.finished}>"

    @property
    def valid(self) -> bool:
        """Whether no finding is an error."""
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def points(self) -> list[dict[str, int] | None]:
        """Each hand's points by side, or None where they are not known."""
        by_side = self._table.by_side
        return [None if hand.counted is None else by_side(hand.counted) for hand in self.hands]

    def score_before(self, hand: int) -> dict[str, int] | None:
        """The running score as a hand is dealt, when it is known."""
        if hand > 1:
            return self.hands[hand - 2].score
        table, first = self._table, self.hands[0]
        if self.game.start_score or first.record.score_after is None:
            return table.by_side(table.as_points(self.game.start_score or {}))
        # An excerpt's start is known only from the running score after its first hand.
        if first.total is None or first.counted is None:
            return None
        return table.by_side(tuple(total - points for total, points in zip(first.total, first.counted, strict=True)))

    def steps(self) -> Iterator["Step"]:
        """The table after each deal and each move."""
        for hand in self.hands:
            yield from hand.steps()


def replay(game: Game) -> Replay:
    """Walk a game through its rules. Faults never raise: they are the result's `findings`."""
    try:
        return Replay(game)
    except (KeyError, AttributeError):
        # Checking every game again would double the time, so only one that was changed into a bad shape pays.
        return Replay(validated_copy(game))
