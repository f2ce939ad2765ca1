"""The replay of a game whose last hand is still changing."""

from collections.abc import Iterable

from ukarec.engine.table import table_for
from ukarec.model.findings import Finding
from ukarec.model.record import Game, Hand
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.ledger import Ledger


class RunningReplay:
    """It changes the game's list of hands, and replays only the hand that changed."""

    def __init__(self, game: Game) -> None:
        self.game, self.table = game, table_for(game.rules)
        self.hands: list[HandReplay] = []
        #: Before each hand, and after the last.
        self.ledgers = [Ledger(self.table, game)]
        for record in game.hands:
            self._enter(record)
        self._close()

    @property
    def findings(self) -> list[Finding]:
        return [finding for hand in self.hands for finding in hand.findings] + self._of_the_result

    def add_hand(self, record: Hand) -> list[Finding]:
        """Returns the findings that are new."""
        return self._add_hand(record, self._of_the_result)

    def change_hand(self, record: Hand) -> list[Finding]:
        """Replace the last hand. Returns the findings that are new."""
        known = self.hands[-1].findings + self._of_the_result
        self._drop_hand()
        return self._add_hand(record, known)

    def remove_hand(self) -> None:
        self._drop_hand()
        self._close()

    def _add_hand(self, record: Hand, known: list[Finding]) -> list[Finding]:
        self.game.hands.append(record)
        self._enter(record)
        self._close()
        findings = self.hands[-1].findings + self._of_the_result
        return findings and findings_since(known, findings)

    def _drop_hand(self) -> None:
        del self.game.hands[-1], self.hands[-1], self.ledgers[-1]

    def _enter(self, record: Hand) -> None:
        hand, ledger = HandReplay(self.table, self.game, record, len(self.hands) + 1), self.ledgers[-1].copy()
        ledger.enter(hand)
        self.hands.append(hand)
        self.ledgers.append(ledger)

    def _close(self) -> None:
        #: The ledger with the final score and the result taken in.
        self.result = self.ledgers[-1].copy()
        self._of_the_result = self.result.close()


def findings_since(known: Iterable[Finding], findings: list[Finding]) -> list[Finding]:
    """The findings that are new. One is not new for being worded afresh, as when more cards prove it."""

    def identity(finding: Finding) -> tuple[object, ...]:
        return finding.code, finding.severity, finding.hand, finding.move, finding.seat

    told = set(map(identity, known))
    return [finding for finding in findings if identity(finding) not in told]
