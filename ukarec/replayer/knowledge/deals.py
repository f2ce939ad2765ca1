"""Search every deal that fits a hand's record.

A Holding reasons about one player at a time. Here the players are taken together, so that each card is in exactly one
place: choose how each player's gains pair with losses, then match the deck to those pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ukarec.engine.auction import NO
from ukarec.model import limits
from ukarec.model.cards import ANY_CARD, bits
from ukarec.replayer.knowledge.gather import Seen, known
from ukarec.replayer.knowledge.holding import NO_CARD, Holding, Transfer
from ukarec.replayer.knowledge.matching import match


class SearchLimit(Exception):
    """The search reached its bound, so it proves nothing either way."""


class Stay(NamedTuple):
    """One card's time in one player's hand, and the cards it could be."""

    seat: int
    gain: Transfer
    loss: Transfer
    cards: int

    def covers(self, time: int) -> bool:
        return self.gain.time <= time < self.loss.time


class Lacks(NamedTuple):
    """The seat holds none of these cards just after `time`."""

    seat: int
    time: int
    cards: int


class Holds(NamedTuple):
    """The seat holds one or more of these cards just after `time`."""

    seat: int
    time: int
    cards: int


class Parts(NamedTuple):
    """The card that the seat parts with at `time` is one of these."""

    seat: int
    time: int
    cards: int


Condition = Lacks | Holds | Parts
Stays = tuple[Stay, ...]


class Deals:
    """The deals that fit one hand. Once `steps` are spent, every search raises SearchLimit."""

    def __init__(self, seen: Seen, holdings: dict[int, Holding], steps: int = limits.AUDIT_SEARCH_STEPS) -> None:
        self._holdings, self.steps_left = holdings, steps
        self._pairings: dict[int, list[Stays]] = {}
        self._narrowed: dict[object, list[Stays]] = {}
        auction = seen.auction
        untouched = [] if auction.swapper >= 0 or seen.swap_may_be_unseen else list(seen.kitty)
        untouched += [seen.turn_up] if auction.picked_up == NO else []
        free = auction.table.deck & ~known([seen.turn_up, *seen.kitty])
        #: Cards outside every hand that are partly known, and so use up one of their kind.
        self._outside = [cards & free for cards in untouched if cards.bit_count() > 1 and cards != ANY_CARD]

    def _spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise SearchLimit

    def _pairings_of(self, seat: int) -> list[Stays]:
        """Each distinct way to pair the seat's gains with its losses."""
        if seat in self._pairings:
            return self._pairings[seat]
        holding = self._holdings[seat]
        shared = {(gain, loss): cards for gain, loss, cards in holding.pairs}
        gains = sorted(holding.gains, key=lambda gain: (gain.cards.bit_count(), gain))
        found: list[Stays] = []

        def extend(stays: Stays, losses: list[Transfer]) -> None:
            self._spend()
            if not losses:
                found.append(stays)
                return
            gain = gains[len(stays)]
            twins_left = gains[len(stays) :].count(gain)
            for place, loss in enumerate(losses[: len(losses) - twins_left + 1]):
                # Equal gains take their losses in order, and equal losses are tried once.
                in_order = not stays or stays[-1].gain != gain or _order(stays[-1].loss) <= _order(loss)
                if in_order and (gain, loss) in shared and loss not in losses[:place]:
                    extend((*stays, Stay(seat, gain, loss, shared[gain, loss])), losses[:place] + losses[place + 1 :])

        extend((), sorted(holding.losses, key=_order))
        # Those with fewest unseen exchanges need fewest cards, and so fit soonest.
        found.sort(key=lambda stays: sum(not stay.cards & NO_CARD for stay in stays))
        self._pairings[seat] = found
        return found

    def _options(self, seat: int, conditions: tuple[Condition, ...]) -> list[Stays]:
        """The seat's pairings, narrowed to meet these conditions on it. A search adds them one by one."""
        if not conditions:
            return self._pairings_of(seat)
        key = tuple((type(condition), condition) for condition in conditions)  # As tuples, Holds can equal Lacks.
        if key not in self._narrowed:
            options = self._options(seat, conditions[:-1])
            self._spend(len(options))
            met = dict.fromkeys(met for stays in options for met in _meeting(stays, conditions[-1]))
            self._narrowed[key] = list(met)
        return self._narrowed[key]

    def _domains(self, stays: Stays) -> list[int]:
        """What each stay's card could be. A gift is one card with two stays, so the second stands aside."""
        domains = [stay.cards for stay in stays]
        given = next((place for place, stay in enumerate(stays) if stay.loss.kind == "give"), None)
        received = next((place for place, stay in enumerate(stays) if stay.gain.kind == "give"), None)
        if given is not None and received is not None:
            domains[received] &= domains[given]
            domains[given] = NO_CARD
        # Any number of stays may be no card at all, so each gets a bit of its own for that.
        own = (cards & ANY_CARD | (cards & NO_CARD) << place for place, cards in enumerate(domains))
        return [*own, *self._outside]

    def _structures(self, conditions: Sequence[Condition]) -> Iterator[Stays]:
        by_seat = {seat: tuple(one for one in conditions if one.seat == seat) for seat in self._holdings}
        choices = sorted((self._options(seat, own) for seat, own in by_seat.items()), key=len)

        def extend(stays: Stays, depth: int) -> Iterator[Stays]:
            if depth == len(choices):
                yield stays
                return
            for option in choices[depth]:
                self._spend()
                more = stays + option
                nothing_to_prune = depth + 1 < len(choices) and len(choices[depth + 1]) == 1
                if nothing_to_prune or match(self._domains(more)) is not None:
                    yield from extend(more, depth + 1)

        self._spend()
        return extend((), 0)

    def allow(self, conditions: Sequence[Condition] = ()) -> bool:
        """Whether some fitting deal meets all the conditions."""
        return next(self._structures(conditions), None) is not None

    def allow_one_of_each(self, choices: Sequence[Sequence[Sequence[Condition]]]) -> bool:
        """Whether some fitting deal meets one alternative from each choice."""
        fixed = [condition for choice in choices if len(choice) == 1 for condition in choice[0]]
        open_choices = [choice for choice in choices if len(choice) != 1]

        dead_ends = [0] * len(open_choices)

        def extend(conditions: list[Condition], left: list[int]) -> bool:
            if not self.allow(conditions):
                return False
            if not left:
                return True
            # The choice that has failed most goes first, so that a clash is not found afresh under unrelated choices.
            choice = max(left, key=dead_ends.__getitem__)
            rest = [other for other in left if other != choice]
            entered = dead_ends.copy()
            if any(extend([*conditions, *alternative], rest) for alternative in open_choices[choice]):
                return True
            dead_ends[choice] += entered == dead_ends
            return False

        return all(choices) and extend(fixed, list(range(len(open_choices))))

    def each(self, conditions: Sequence[Condition], matters: Callable[[Stay], bool]) -> Iterator[Stays]:
        """The stays that matter, filled in every way that fits. The same filling may come more than once."""
        for stays in self._structures(conditions):
            places = [place for place, stay in enumerate(stays) if matters(stay) and stay.loss.kind != "give"]
            for domains in self._fillings(stays, self._domains(stays), places):
                yield tuple(stays[place]._replace(cards=domains[place] & ANY_CARD) for place in places)

    def _fillings(self, stays: Stays, domains: list[int], places: list[int]) -> Iterator[list[int]]:
        place = next((place for place in places if domains[place].bit_count() > 1), None)
        if place is None:
            yield domains
            return
        for card in bits(domains[place]):
            self._spend()
            # Stays that are alike take their cards in order.
            narrowed = [
                cards & -card if other > place and other < len(stays) and stays[other] == stays[place] else cards
                for other, cards in enumerate(domains)
            ]
            narrowed[place] = card
            if match(narrowed) is not None:
                yield from self._fillings(stays, narrowed, places)


def _order(loss: Transfer) -> tuple[int, int]:
    return loss.time, loss.cards


def _meeting(stays: Stays, condition: Condition) -> Iterator[Stays]:
    """The ways to narrow one seat's stays so that a condition holds."""
    _, time, cards = condition
    if isinstance(condition, Holds):
        for place, stay in enumerate(stays):
            if stay.covers(time) and stay.cards & cards and stay not in stays[:place]:
                yield (*stays[:place], stay._replace(cards=stay.cards & cards), *stays[place + 1 :])
        return
    if isinstance(condition, Lacks):
        narrowed = tuple(stay._replace(cards=stay.cards & ~cards) if stay.covers(time) else stay for stay in stays)
    else:
        narrowed = tuple(stay._replace(cards=stay.cards & cards) if stay.loss.time == time else stay for stay in stays)
    if all(stay.cards for stay in narrowed):
        yield narrowed
