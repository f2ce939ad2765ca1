"""The bookkeeping across hands: the deal's rotation, the running score and the end of the game."""

from operator import sub

from ukarec.engine.auction import THROW_IN_RULES
from ukarec.engine.table import Points, Table, add_points
from ukarec.model.cards import NOBODY, SEAT_NUMBER, indexes
from ukarec.model.errors import counted, listed
from ukarec.model.findings import Finding, Severity
from ukarec.model.record import Game
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import Words, score_text

_MOST_TOTALS = 2_000


def _was_played_for_nothing(hand: HandReplay) -> bool:
    return not hand.record.ruling and any(not any(reading.points) for reading in hand.readings)


class Ledger:
    def __init__(self, table: Table, game: Game) -> None:
        self.table, self.game = table, game
        #: The sum of the points that are known. It is the score when `exact`.
        self.total = table.as_points(game.start_score) if game.start_score else table.no_points
        self.exact = True
        #: Other totals that the table may have been keeping, because of a slip already reported, a ruling or an
        #: unscored hand. They keep one cause from giving a second finding. None after a gap, when any total may be.
        self.others: set[Points] | None = set()
        self.scored_hands = 0
        #: Whether `scored_hands` misses none.
        self.all_counted = not any(self.total)
        self.dealers = table.everyone
        self.finished = False
        self.winner: str | None = None
        #: The hand at which a ruling or the final score shows that the game ended, and the score then.
        self._ending: tuple[int, Points] | None = None
        #: That hand, once another has followed it.
        self.ended_at: int | None = None
        self._seats_known = game.seats_known
        self._reported_late_hand = False
        self._totals_at_the_end: set[Points] = set()
        if game.start_score and table.is_over(self.total, 0):
            self._finish()

    def copy(self) -> "Ledger":
        """No set is ever changed in place, so the two can share them."""
        twin = object.__new__(Ledger)
        vars(twin).update(vars(self))
        return twin

    def enter(self, hand: HandReplay) -> None:
        """Add a hand to the score, and add to its findings whatever is wrong with its place in the game."""
        record, points, table = hand.record, hand.counted, self.table
        ruling, written_total = record.ruling, record.score_after
        after = None if written_total is None else table.as_points(written_total)
        if self._ending:
            self.ended_at = self._ending[0]
        if self.finished and not self._reported_late_hand:
            self._check_late_hand(hand)
        self._check_dealer(hand)
        if points is None and after is not None and not record.gap:
            points = self._points_from_running_score(hand, after)
        if points is None or self.others or ruling or (hand.written != points and hand.written is not None):
            self._track_other_totals(hand)
        if points is None:
            self.exact = self.all_counted = False
        else:
            self.total = add_points(self.total, points)
            self.scored_hands += points != table.no_points or _was_played_for_nothing(hand)
        if after is not None and not (self.exact and after == self.total):
            self._check_running_score(hand, after)
        hand.total = self._ending[1] if self._ending else self.total if self.exact else None
        if ruling:
            hand.apply_ruling()
        if table.is_over(self.total, self.scored_hands):
            if self.exact and not self.finished and self._stops_at(hand.number):
                self._ending = hand.number, self.total
            self._finish()

    def _stops_at(self, number: int) -> bool:
        """Otherwise hands past the end still count, since the table may have been playing to other rules."""
        game = self.game
        is_written = game.final_score is not None and self.table.as_points(game.final_score) == self.total
        return is_written or any(hand.ruling for hand in game.hands[:number])

    def _finish(self) -> None:
        rules = self.table.rules
        # With three sides, points that are not known may have left the lead shared.
        may_be_level = not self.exact and rules.target and len(rules.sides) > 2
        if not (self.finished or may_be_level):
            self.finished = True
            self.winner = self.table.leader(self.total) if self.exact or rules.target else None

    def _check_late_hand(self, hand: HandReplay) -> None:
        table, rules = self.table, self.table.rules
        if rules.target and (self.others is None or not all(table.is_over(total, 0) for total in self.others)):
            return
        self._reported_late_hand = True
        self._totals_at_the_end = {self.total, *(self.others or ())}
        if rules.target and self.winner:
            why = (
                f"{self.game.side_label(self.winner)} had reached {rules.target} ({score_text(self.game, self.total)})"
            )
        else:
            why = f"{counted(rules.deals or 0, 'hand')} had been scored"
        advice = ". Check the starting score" if any((self.game.start_score or {}).values()) else ""
        sentence = f"this hand was played after the game had ended: {why}{advice}"
        hand.findings.insert(0, Words(self.game, hand.number).finding("hand_after_game_end", sentence))

    def _check_dealer(self, hand: HandReplay) -> None:
        dealer, expected = SEAT_NUMBER[hand.record.dealer], self.dealers
        if dealer == NOBODY or not self._seats_known:
            self.dealers = self.table.everyone
            return
        self.dealers = self._next_dealers(hand, dealer)
        if (by_the_moves := hand.auction.dealer) != dealer:
            self.dealers |= self._next_dealers(hand, by_the_moves)
            if expected >> by_the_moves & 1 and not expected >> dealer & 1:
                # Only the dealer's name is wrong, so the first bid was in turn after all.
                hand.findings[:] = [f for f in hand.findings if (f.code, f.move) != ("out_of_turn", 1)]
        if not expected >> dealer & 1:
            words = Words(self.game, hand.number)
            sentence = (
                f"{words.name(dealer)} dealt, but it was {listed(map(words.name, indexes(expected)), 'or')}'s deal"
            )
            hand.findings.insert(0, words.finding("wrong_dealer", sentence, dealer))
            # The deal moves on from whoever dealt, but the slip may have been only in the writing.
            for seat in indexes(expected):
                self.dealers |= self._next_dealers(hand, seat)

    def _next_dealers(self, hand: HandReplay, dealer: int) -> int:
        """The seats that may deal next. Where the record or the rules leave it open, the dealer may deal again."""
        if hand.unplayed == "thrown_in":
            settled = self.table.rules.all_pass in THROW_IN_RULES
        elif hand.unplayed:
            settled = hand.unplayed == "redeal" and not hand.findings
        elif hand.counted is None:
            settled = bool(hand.auction.trump and hand.play and hand.is_complete)
        else:
            settled = any(hand.counted)
        return (
            1 << self.table.next_dealer(dealer, hand.unplayed)
            if settled
            else 1 << dealer | 1 << self.table.left[dealer]
        )

    def _points_from_running_score(self, hand: HandReplay, after: Points) -> Points | None:
        """A running score gives the hand's points as surely as writing them down does."""
        points = tuple(map(sub, after, self.total))
        opens_excerpt = hand.number == 1 and self.game.start_score is None and not any(points)
        if self.exact and hand.written is None and points in hand.reachable and not opens_excerpt:
            hand.counted = hand.written = points
        return hand.counted

    def _track_other_totals(self, hand: HandReplay) -> None:
        if self.others is None or hand.record.gap:
            self.others = None
            return
        options = {points for points in (hand.counted, hand.written, hand.computed) if points is not None}
        if hand.counted is None:
            options |= {*hand.reachable, self.table.no_points}
        totals = {add_points(total, points) for total in {self.total, *self.others} for points in options}
        self.others = totals if len(totals) <= _MOST_TOTALS else None

    def _is_explained(self, written: Points) -> bool:
        return self.others is None or written in {self.total, *self.others, *self._totals_at_the_end}

    def _check_running_score(self, hand: HandReplay, written: Points) -> None:
        opens_excerpt = hand.number == 1 and self.game.start_score is None and min(map(sub, written, self.total)) >= 0
        if not opens_excerpt and not self._is_explained(written):
            sentence = f"the running score is written as {score_text(self.game, written)}, but {self._sum_text()}"
            if not any(finding.code == "wrong_points" for finding in hand.findings):
                finding = Words(self.game, hand.number).finding("wrong_points", sentence, about="score_after")
                hand.findings.append(finding)
            if self.exact and self.others is not None:
                self.others = self.others | {written}
        if not self.exact or (opens_excerpt and written != self.total and not self._is_explained(written)):
            self.all_counted = False
            self.total, self.exact, self.others = written, True, set()

    def _sum_text(self) -> str:
        total = score_text(self.game, self.total)
        if self.exact:
            return f"the hands add up to {total}"
        return f"the hands cannot add up to that (those scored make {total})"

    def close(self) -> list[Finding]:
        """Take in the final score and the result. Returns the findings about them."""
        game, findings = self.game, []
        if game.final_score is not None:
            written = self.table.as_points(game.final_score)
            if not game.hands:
                self.exact, self.all_counted, self.others = False, False, None
            if not self.exact or written != self.total:
                findings = self._check_final_score(written)
        elif game.partial_score is not None:
            self.total, self.exact = self.table.as_points(game.partial_score), False
        elif not game.hands and (game.kind != "game" or (game.result and game.result.reason == "reported")):
            self.exact = False
        if self._ending and self.ended_at:
            self.total, self.exact, self.finished = self._ending[1], True, True
            self.winner = self.table.leader(self.total)
        if game.result:
            self.finished, self.winner = True, game.result.winner
        return findings

    def _check_final_score(self, written: Points) -> list[Finding]:
        game = self.game
        # A forfeit or a referee may set any score.
        awarded = game.result is not None and game.result.reason in ("forfeit", "conceded", "ruling")
        why = "" if self._is_explained(written) else self._sum_text()
        if self.others is None:
            why = self._why_unreachable(written)
        severity: Severity = "note" if awarded else "error"
        if self.exact and not why and any(hand.ruling for hand in game.hands):
            why, severity = f"with the ruling the score is {score_text(self.game, self.total)}", "note"
        if not self.exact and (not why or not game.hands or awarded):
            self._take_final_score(written)
        message = f"The final score is written as {score_text(self.game, written)}, but {why}."
        return [Finding("wrong_final_score", severity, message)] if why and not (awarded and not game.hands) else []

    def _take_final_score(self, written: Points) -> None:
        self.total, self.exact = written, True
        if self.table.rules.deals is None:
            self.finished = self.table.is_over(written, 0)
        elif not self.all_counted:
            self.finished = self.finished or self._could_be_all_deals(written)
        self.winner = self.table.leader(written) if self.finished else None

    def _hand_values(self) -> list[int]:
        rules = self.table.rules
        values = [*rules.score, *(rules.score_alone if self.table.has_loners else ())]
        return [abs(value) for value in values] + ([rules.score_lone_defender] if rules.defend_alone != "off" else [])

    def _could_be_all_deals(self, score: Points) -> bool:
        deals = self.table.rules.deals or 0
        enough_hands = (
            self.others is None or len(self.game.hands) >= deals or any((self.game.start_score or {}).values())
        )
        return enough_hands and sum(score) >= deals * min(self._hand_values())

    def _why_unreachable(self, score: Points) -> str:
        """Why no game under these rules could end so, whatever its hands were."""
        rules, best_hand = self.table.rules, max(self._hand_values())
        if any(hand.ruling for hand in self.game.hands):
            return ""
        start = self.table.as_points(self.game.start_score or {})
        if min(map(sub, score, start)) < 0:
            return "a side's score never goes down"
        if rules.deals and max(map(sub, score, start)) > rules.deals * best_hand:
            return f"{counted(rules.deals, 'hand')} cannot give that many points"
        if len(rules.sides) > 2:
            return ""
        if rules.deals and sum(score) - sum(start) > rules.deals * best_hand:
            return f"{counted(rules.deals, 'hand')} cannot give that many points"
        if rules.target and min(score) >= rules.target:
            return f"the game ends when one side reaches {rules.target}, so both cannot"
        if rules.target and max(score) >= rules.target + best_hand:
            return f"the game ends at {rules.target} and no hand gives more than {best_hand}"
        return ""
