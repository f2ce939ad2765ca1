"""What each option is worth from one player's view, over the same sample of deals."""

from collections.abc import Callable, Sequence
from math import fsum, sqrt
from operator import mul, sub
from typing import NamedTuple
from zlib import crc32

from ukarec.analysis.review.chances import Standing, chances_under, why_no_chances
from ukarec.analysis.review.model import HandModel, scale_for
from ukarec.analysis.review.views import View
from ukarec.engine.auction import YES, step
from ukarec.engine.kernel.search import distinct
from ukarec.engine.kernel.trials import Dealer, Option, Trial
from ukarec.engine.play import seating_of
from ukarec.engine.ranking import leads
from ukarec.engine.solver import layout_for
from ukarec.engine.table import Points, add_points
from ukarec.model.cards import NOBODY, bits
from ukarec.model.moves import Move

#: How much of an option's value comes from solving each deal open-handed. The rest is from playing it out by habit.
OPEN_SHARES = {"bid": 0.5, "discard": 0.5, "play": 0.5}


class Results(NamedTuple):
    """What an option gave on each deal. `wins` is None where the chances of winning the game are not known."""

    points: Sequence[float]
    wins: Sequence[float] | None


def mean_of(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def error_of(values: Sequence[float]) -> float:
    """The standard error of the mean."""
    count = len(values)
    return sqrt(max(fsum(map(mul, values, values)) - fsum(values) ** 2 / count, 0.0) / (count * (count - 1)))


def error_between(first: Sequence[float], second: Sequence[float]) -> float:
    return error_of(list(map(sub, first, second)))


def _out_of_play(view: View) -> int:
    """The cards that the player knows can never meet one of their own in a trick."""
    size = seating_of(view.auction).size
    gathered = sum(move.bit for move in view.plays[: len(view.plays) - len(view.plays) % size])
    turned_down = 0 if view.auction.picked_up == YES and _dealer_plays(view) else view.turn_up
    return gathered | view.discard | turned_down


def _dealer_plays(view: View) -> bool:
    return not view.auction.sitting_out >> view.auction.dealer & 1 if view.turn_up else False


def equivalents(view: View) -> dict[Move, Move]:
    """Each option with the one that stands for it: itself, or another that the player knows to be just as good."""
    if view.kind == "bid":
        by_result = {step(view.auction, move.act)[1]: move for move in reversed(view.options)}
        return {move: by_result[step(view.auction, move.act)[1]] for move in view.options}
    if view.kind == "discard" and not _dealer_plays(view):
        return dict.fromkeys(view.options, view.options[0])
    layout = layout_for(view.auction.trump)
    by_place = {layout.places[move.index]: move for move in view.options}
    rivals = view.auction.table.deck & ~view.cards & ~_out_of_play(view)
    lowest = list(bits(distinct(sum(by_place), layout.ranked(rivals))))
    return {move: by_place[max(low for low in lowest if low <= place)] for place, move in by_place.items()}


def _voids(view: View) -> list[int]:
    """By seat, the cards of suits that it has shown out of and not played since."""
    barred, size = [0] * len(view.auction.table.chairs), seating_of(view.auction).size
    for place, move in enumerate(view.plays):
        by_card = leads(view.auction.trump)
        led = by_card[view.plays[place - place % size].index].suit
        barred[move.seat] = (barred[move.seat] | led) & ~by_card[move.index].suit
    return barred


def _dealer_for(view: View, model: HandModel, seed: int) -> Dealer:
    auction, table = view.auction, view.auction.table
    known, barred = [0] * len(table.chairs), _voids(view) if view.plays else [0] * len(table.chairs)
    known[view.seat] = view.cards & ~view.turn_up if view.kind == "discard" else view.cards
    for move in view.plays:
        known[move.seat] |= move.bit
    # A dealer who has shown out of trumps, or played five other cards, must have put the turn-up down again.
    took = view.kind == "play" and auction.picked_up == YES and _dealer_plays(view)
    if took and not known[auction.dealer] & view.turn_up:
        took = not barred[auction.dealer] & view.turn_up and known[auction.dealer].bit_count() < 5
        known[auction.dealer] |= view.turn_up if took else 0
    unseen = table.deck & ~(sum(known) | view.turn_up | view.discard)
    seats = sorted(table.seats, key=lambda seat: -(barred[seat] & unseen).bit_count())
    dealer = Dealer(_seed_for(view, seed), seats, known, barred, unseen, view.turn_up)
    if took:
        dealer.taker, dealer.discard, dealer.scale = auction.dealer, view.discard, scale_for(auction.trump)
    dealer.heard = [model.heard(before, move.act) for before, move in view.bids if move.seat != view.seat]
    if auction.trump and not is_call_heard(view) and auction.maker != view.seat:
        dealer.heard.append(model.unheard_call(auction))
    return dealer


def is_call_heard(view: View) -> bool:
    return bool(view.bids) and view.bids[-1][1].verb != "pass"


def _seed_for(view: View, seed: int) -> int:
    """From the view alone, so that a decision gets the same deals wherever its record is and whatever else it has."""
    moves = [move.text for move in (*(bid for _, bid in view.bids), *view.plays)]
    return crc32(repr((seed, view.seat, view.cards, view.turn_up, moves)).encode())


def _option_for(view: View, model: HandModel) -> Callable[[Move], Option]:
    auction = view.auction
    if view.kind == "discard":
        made = model.just_made(auction)
        return lambda move: Option([], made, move.bit, ())
    if view.kind == "play":
        contract = model.under_way(auction, view.plays[0].seat if view.plays else view.seat)
        places = layout_for(auction.trump).places
        return lambda move: Option([], contract, 0, [places[card.index] for card in (*view.plays, move)])

    def after_bid(move: Move) -> Option:
        after = step(auction, move.act)[1]
        if after.trump:
            return Option([], model.just_made(after), 0, ())
        return Option(list(model.turns_from(after)), None, 0, ())

    return after_bid


def _win_after(view: View, standing: Standing | None) -> Callable[[Points | None], float] | None:
    """The player's chance of the game after a hand with these points, or after one thrown in (None)."""
    table, dealer = view.auction.table, view.auction.dealer
    if standing is None or dealer == NOBODY or why_no_chances(table.rules) or table.is_over(*standing):
        return None
    chances, side = chances_under(table.rules), table.side_of[view.seat]

    def win_after(points: Points | None) -> float:
        if points is None:
            return chances.of_side(side, standing.score, table.next_dealer(dealer, "thrown_in"), standing.hands_played)
        score = add_points(standing.score, points)
        return chances.of_side(side, score, table.next_dealer(dealer), standing.hands_played + 1)

    return win_after


def results_of(
    view: View, standing: Standing | None, samples: int, seed: int, open_share: float | None = None
) -> dict[Move, Results] | None:
    """Every legal option's results on the same deals, or None if no deal fits what the player saw."""
    side, win_after = view.auction.table.side_of[view.seat], _win_after(view, standing)
    model = HandModel(view.turn_up, side, win_after) if win_after else HandModel(view.turn_up, side)
    stand_ins, option_for = equivalents(view), _option_for(view, model)
    options = {move: option_for(move) for move in dict.fromkeys(stand_ins.values())}
    share = OPEN_SHARES[view.kind] if open_share is None else open_share
    trial = Trial(_dealer_for(view, model, seed), view.seat, share, win_after(None) if win_after else 0.0)
    if not trial.run(list(options.values()), samples):
        return None
    results = {move: Results(option.points, option.wins if win_after else None) for move, option in options.items()}
    return {move: results[stand_ins[move]] for move in view.options}
