"""The chance of winning a game from each score, worked back from how often a hand ends each way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ukarec.analysis.review.model import HandModel, unmodelled_rules
from ukarec.engine.auction import open_auction
from ukarec.engine.kernel.trials import Dealer, Option, Trial
from ukarec.engine.table import Points, Table, table_for
from ukarec.model import limits
from ukarec.model.cards import MASK, NOBODY, SEAT_NUMBER, cards_in
from ukarec.model.errors import UkarecError, listed
from ukarec.model.rule_words import rules_in_words
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay

_DEALS_FOR_EACH_TURN_UP = 500


@dataclass(frozen=True)
class Outcomes:
    """How many hands gave each number of net points to the dealer's side, how many were thrown in, and whose hands."""

    scored: dict[int, int]
    thrown_in: int
    source: str

    @property
    def hands(self) -> int:
        return sum(self.scored.values()) + self.thrown_in

    @property
    def mean(self) -> float:
        return sum(points * count for points, count in self.scored.items()) / self.hands


@lru_cache(maxsize=64)
def simulated_outcomes(rules: Rules) -> Outcomes:
    """The model's players bid and play the same number of deals for each turn-up, with the first seat dealing."""
    table, scored = table_for(rules), Counter[int]()
    dealer, deck = table.seats[0], cards_in(table.deck)
    for seed, card in enumerate(deck):
        model, nothing = HandModel(MASK[card], table.side_of[dealer]), [0] * len(table.chairs)
        bidding = Option(list(model.turns_from(open_auction(table, dealer, card))), None, 0, ())
        cards = Dealer(seed, table.seats, nothing, nothing, table.deck & ~MASK[card], MASK[card])
        Trial(cards, NOBODY, 0.0, 0.0).run([bidding], _DEALS_FOR_EACH_TURN_UP)
        for contract in model.contracts:
            for points, count in zip(contract.points, contract.tally, strict=True):
                scored[int(points)] += count
    hands = len(deck) * _DEALS_FOR_EACH_TURN_UP
    source = f"{hands:,} simulated hands between evenly matched club-level players, under {rules_in_words(rules)}"
    if left_out := unmodelled_rules(rules):
        source += f", who make no use of {listed(left_out, 'or')}"
    return Outcomes(dict(sorted((+scored).items())), hands - scored.total(), source)


def why_no_chances(rules: Rules) -> str | None:
    if not rules.has_card_play:
        return "six-handed play is not modelled"
    if len(rules.sides) > 2:
        return f"with players={rules.players} there are more than two sides, which is not modelled"
    if rules.target is None and rules.deals is None:
        return "with neither a target nor a number of deals, the game never ends"
    if (rules.target or 0) > limits.CHANCES_TARGET or (rules.deals or 0) > limits.CHANCES_DEALS:
        return f"the limit is a target of {limits.CHANCES_TARGET} or {limits.CHANCES_DEALS} deals"
    if not any(rules.score):
        return "a hand played with a partner scores nothing, so the game may never end"
    return None


class Chance(NamedTuple):
    """The chance that the side about to deal wins. `hands_left` is None in a game played to a target."""

    dealers: int
    others: int
    hands_left: int | None
    win: float


class Chances:
    """For a game of two sides. A draw counts as half a win."""

    def __init__(self, table: Table, outcomes: Outcomes) -> None:
        self.table, self.outcomes = table, outcomes
        rules, counts = table.rules, dict(outcomes.scored)
        #: How often the deal passes on with nothing else changed. A hand that the same player deals again is no step.
        idle = outcomes.thrown_in if rules.all_pass == "redeal_next" else 0
        idle += counts.pop(0, 0) if rules.target else 0
        total = idle + sum(counts.values())
        self._idle, self._shares = idle / total, [(points, count / total) for points, count in counts.items()]
        self._known: dict[tuple[int, int, int], float] = {}

    @property
    def source(self) -> str:
        return f"The chances are worked out from {self.outcomes.source}."

    def of_dealers(self, dealers: int, others: int, hands_played: int = 0) -> float:
        """The chance that the side about to deal wins from this score."""
        if self.table.is_over((dealers, others), hands_played) or max(dealers, others) >= (
            self.table.rules.target or float("inf")
        ):
            return (1 + (dealers > others) - (dealers < others)) / 2
        # Only the lead matters in a game of so many deals, and only the score in a game to a target.
        level = min(dealers, others) if self.table.rules.deals else 0
        key = dealers - level, others - level, hands_played if self.table.rules.deals else 0
        if key not in self._known:
            ours, theirs, idle = self._by_scoring(*key), self._by_scoring(key[1], key[0], key[2]), self._idle
            # An idle hand gives the other side this same problem, so the two are solved together.
            self._known[key] = (ours + idle * (1 - theirs - idle)) / (1 - idle * idle)
        return self._known[key]

    def _by_scoring(self, dealers: int, others: int, hands_played: int) -> float:
        chance = 0.0
        for points, share in self._shares:
            chance += share * (
                1 - self.of_dealers(others + max(-points, 0), dealers + max(points, 0), hands_played + 1)
            )
        return chance

    def of_side(self, side: int, score: Points, dealer: int, hands_played: int) -> float:
        """The chance that a side wins, as this seat is about to deal."""
        dealing = self.table.side_of[dealer]
        chance = self.of_dealers(score[dealing], score[1 - dealing], hands_played)
        return chance if side == dealing else 1 - chance

    def every_score(self) -> Iterator[Chance]:
        """Each score short of the target; or, in a game of so many deals, each lead that is not yet safe."""
        target, deals = self.table.rules.target, self.table.rules.deals
        for dealers in range(target or 0):
            for others in range(target or 0):
                yield Chance(dealers, others, None, self.of_dealers(dealers, others))
        most = max(abs(points) for points, _ in self._shares)
        for played in range(deals or 0):
            left = (deals or 0) - played
            reach = min(played, left) * most
            for lead in range(-reach, reach + 1):
                score = max(lead, 0), max(-lead, 0)
                yield Chance(*score, left, self.of_dealers(*score, played))


@lru_cache(maxsize=64)
def chances_under(rules: Rules) -> Chances:
    """Raises UkarecError for rules that have none."""
    if why := why_no_chances(rules):
        raise UkarecError(f"There are no winning chances under {rules_in_words(rules)}: {why}. Choose other rules.")
    return Chances(table_for(rules), simulated_outcomes(rules))


class Standing(NamedTuple):
    """A game as a hand is dealt: the score, and how many hands have been played to a score."""

    score: Points
    hands_played: int


def standings_of(replay: Replay) -> list[Standing | None]:
    """One as each hand is dealt and one after the last, or None where the record cannot tell."""
    table, standings = table_for(replay.game.rules), list[Standing | None]()
    # A game that starts from a score, or has a gap, has had hands that cannot be counted.
    played, countable = 0, not any((replay.game.start_score or {}).values())
    for number in range(1, len(replay.hands) + 2) if replay.hands else ():
        score = replay.score_before(number)
        is_known = score is not None and (countable or table.rules.deals is None)
        standings.append(Standing(table.as_points(score or {}), played) if is_known else None)
        for hand in replay.hands[number - 1 : number]:
            played, countable = played + (not hand.unplayed), countable and not hand.record.gap
    return standings


class GameChances(NamedTuple):
    """Each side's chance as each hand is dealt and after the last, or None where the score is not known."""

    before_hands: list[dict[str, float] | None]
    source: str


def game_chances(replay: Replay) -> GameChances | None:
    """The chances hand by hand, or None under rules that have none. Where the dealer is not known, either may be."""
    rules = replay.game.rules
    if why_no_chances(rules) or not replay.hands:
        return None
    chances, last = chances_under(rules), replay.hands[-1]
    table = chances.table
    dealers = [SEAT_NUMBER[hand.dealer] for hand in replay.hands]
    dealers.append(NOBODY if dealers[-1] == NOBODY else table.next_dealer(dealers[-1], last.unplayed))
    firsts: list[float | None] = []
    for standing, dealer in zip(standings_of(replay), dealers, strict=True):
        seats = table.seats[:2] if dealer == NOBODY else [dealer]
        firsts.append(
            standing and sum(chances.of_side(0, standing[0], seat, standing[1]) for seat in seats) / len(seats)
        )
    if replay.finished and (replay.winner or replay.score_known):
        firsts[-1] = float(replay.winner == table.sides[0]) if replay.winner else 0.5
    by_side = [None if first is None else {table.sides[0]: first, table.sides[1]: 1 - first} for first in firsts]
    return GameChances(by_side, chances.source)
