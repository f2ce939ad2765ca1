"""The rules and the bidding model, put as data for the kernel's trials."""

from collections.abc import Callable, Iterator
from functools import cache

from ukarec.engine.auction import YES, Auction, step
from ukarec.engine.kernel.habits import Scale
from ukarec.engine.kernel.trials import Call, Contract, Turn
from ukarec.engine.legal import call_needs
from ukarec.engine.play import seating_of
from ukarec.engine.ranking import trumps
from ukarec.engine.solver import layout_for, position_for
from ukarec.engine.table import TRICKS, Points, hand_points
from ukarec.model.cards import CARDS, MASK, NOBODY, SUITS, TRUMPS, indexes, spelling_of
from ukarec.model.moves import Act
from ukarec.model.rules import Rules
from ukarec.simulator.players import (
    DEFEND_ALONE,
    NAMING_BONUS,
    TURN_UP_SHARE,
    VOID_BONUS,
    card_worth,
    strengths_needed,
)

_UNMODELLED = {"farmer": "off", "no_face_redeal": "off", "partners_best": False}


def unmodelled_rules(rules: Rules) -> list[str]:
    """The keys in force that change what a bid is worth in ways that the model leaves out."""
    return [key for key, unused in _UNMODELLED.items() if getattr(rules, key) != unused]


def _hundredths(strength: float) -> int:
    return round(100 * strength)


@cache
def scale_for(trump: str) -> Scale:
    # At no trump a hand never has two trumps, so the side suits do not matter.
    side_suits = [MASK["?" + suit] & ~trumps(trump) for suit in SUITS if suit != trump][:3]
    worths = [_hundredths(card_worth(card, trump)) for card in CARDS]
    return Scale(layout_for(trump), worths, side_suits, trumps(trump), _hundredths(VOID_BONUS))


class HandModel:
    """Contracts and turns to bid for one hand, paying what they are worth to `side`.

    `win_after` gives that side's chance of winning the game after a hand that scores some points.
    """

    def __init__(self, turn_up: int, side: int, win_after: Callable[[Points], float] = lambda points: 0.0) -> None:
        self._turn_up, self._side, self._win_after = turn_up, side, cache(win_after)
        #: Every contract made so far.
        self.contracts: list[Contract] = []

    def under_way(self, auction: Auction, leader: int = NOBODY) -> Contract:
        """The contract once the exchange is over and any lone defender has spoken."""
        seating, table = seating_of(auction), auction.table
        leader = seating.first_leader if leader == NOBODY else leader
        contract = Contract(
            position_for(seating), scale_for(auction.trump), table.deck, auction.maker, leader, seating.active
        )
        results = [
            hand_points(table, auction.maker, tricks, auction.alone, auction.lone_defender)
            for tricks in range(TRICKS + 1)
        ]
        contract.alone = auction.alone
        contract.points = [float(net_points(points, self._side)) for points in results]
        contract.wins = [self._win_after(points) for points in results]
        self.contracts.append(contract)
        return contract

    def just_made(self, auction: Auction) -> Contract:
        """The contract with the dealer's discard, and any lone defence, still to come."""
        contract = self.under_way(auction)
        contract.taker = auction.dealer if auction.picked_up == YES else NOBODY
        for seat in indexes(auction.table.everyone & ~auction.table.team(auction.maker)):
            fault, defended = step(auction, Act(seat, "defend"))
            if fault is None:
                defence = self.under_way(defended)
                defence.lone_defender, defence.defend_at = seat, _hundredths(DEFEND_ALONE)
                contract.lone_defences.append(defence)
        return contract

    def _call(self, auction: Auction, act: Act) -> Call:
        made = step(auction, act)[1]
        together = self.just_made(made)
        fault, lone = step(auction, act._replace(alone=True))
        alone = together if fault or made.alone else self.just_made(lone)
        takes, bonus = 0, NAMING_BONUS
        if made.picked_up == YES and act.seat == auction.dealer:
            takes, bonus = self._turn_up, 0.0
        elif made.picked_up == YES:
            share = TURN_UP_SHARE if auction.table.team(act.seat) >> auction.dealer & 1 else -TURN_UP_SHARE
            bonus = share * card_worth(spelling_of(self._turn_up), made.trump)
        return Call(together, alone, call_needs(made), takes, _hundredths(bonus))

    def _turn(self, auction: Auction) -> tuple[Turn, dict[Act, Call]]:
        seat = auction.turn
        acts = [Act(seat, "order"), *(Act(seat, "call", trump) for trump in TRUMPS)]
        calls = {act: self._call(auction, act) for act in acts if step(auction, act)[0] is None}
        may_pass = step(auction, Act(seat, "pass"))[0] is None
        call_at, alone_at = map(_hundredths, strengths_needed(auction.table.rules))
        return Turn(seat, list(calls.values()), may_pass, call_at, alone_at), calls

    def turns_from(self, auction: Auction) -> Iterator[Turn]:
        """The turns to bid that are left, if everyone passes."""
        while not auction.outcome:
            yield self._turn(auction)[0]
            auction = step(auction, Act(auction.turn, "pass"))[1]

    def heard(self, auction: Auction, act: Act) -> Turn:
        """A bid that was made, as evidence of the bidder's cards."""
        turn, calls = self._turn(auction)
        turn.made, turn.went_alone = calls.get(act._replace(alone=False)), act.alone
        return turn

    def unheard_call(self, auction: Auction) -> Turn:
        """For bidding that was not recorded: that the maker had cards to make this trump on."""
        together = self.under_way(auction)
        call = Call(together, self.under_way(auction), 0, 0, _hundredths(NAMING_BONUS))
        may_be_forced = auction.dealer in (auction.maker, NOBODY) and "redeal" not in auction.table.rules.all_pass
        call_at, alone_at = map(_hundredths, strengths_needed(auction.table.rules))
        turn = Turn(auction.maker, [call], not may_be_forced, call_at, alone_at)
        turn.made, turn.went_alone = call, auction.alone
        return turn


def net_points(points: Points, side: int) -> int:
    """A side's points less the most that another side got."""
    return points[side] - max(points[:side] + points[side + 1 :])
