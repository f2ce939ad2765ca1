"""The review's advice against OpenSpiel's ISMCTS, in C++, given the same CPU time, on duplicate deals."""

from collections.abc import Iterator
from time import process_time

import pyspiel

from benchmarks.data import RULES, openspiel_actions
from benchmarks.harness import Figure
from benchmarks.programs.duplicate import advised, gains, interval, scaled, shown
from ukarec.model.cards import SEATS
from ukarec.model.moves import Move
from ukarec.simulator.dealing import Chooser, Dealt

GAME = pyspiel.load_game("euchre")
PASS, ALONE = 24, 29
#: The exploration constant, of about the size of a hand's points.
UCT = 3.0


def _card(action: int) -> str:
    return "9TJQKA"[action // 4] + "CDHS"[action % 4]


def ismcts(simulations: int) -> Chooser:
    rollouts = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.ISMCTSBot(1, rollouts, UCT, simulations, -1, pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT)

    def choose(hand: Dealt, legal: list[Move]) -> Move:
        if len(legal) == 1:
            return legal[0]
        seat, state = hand.state.turn, GAME.new_initial_state()
        deal = {SEATS[holder]: cards for holder, cards in hand.deal.items()}
        moves = [move.text for move in hand.moves]
        for action in openspiel_actions(
            {"dealer": SEATS[hand.dealer], "deal": deal, "turn_up": hand.turn_up, "moves": moves}
        ):
            state.apply_action(action)
        action = bot.step(state)
        if action <= PASS:
            return hand.move(seat, "pass" if action == PASS else f"{legal[0].verb} {_card(action)}")
        # OpenSpiel asks about going alone after the discard, which only a dealer who picks up can see.
        state.apply_action(action)
        if ALONE not in state.legal_actions():
            state.apply_action(bot.step(state) if seat == hand.dealer else state.legal_actions()[0])
        bid = f"call {'CDHS'[action - PASS - 1]}" if hand.state.auction.in_round_two else "order"
        return hand.move(seat, bid + " alone" * (bot.step(state) == ALONE))

    return choose


class Timed:
    """A player, and the CPU time that it has used."""

    def __init__(self, choose: Chooser) -> None:
        self.choose, self.seconds = choose, 0.0

    def __call__(self, hand: Dealt, legal: list[Move]) -> Move:
        start = process_time()
        move = self.choose(hand, legal)
        self.seconds += process_time() - start
        return move


def figures() -> Iterator[Figure]:
    ours, theirs, simulations, points = Timed(advised()), Timed(ismcts(100)), 100.0, []
    gains(RULES, ours, theirs, range(-10, 0))
    for start in range(0, scaled(250), 50):
        # Its allowance is set again every 50 deals, from the times of the last lot, and errs on the generous side.
        simulations *= 1.05 * ours.seconds / theirs.seconds
        ours, theirs = Timed(advised()), Timed(ismcts(round(simulations)))
        points.append((gains(RULES, ours, theirs, range(start, start + 50)), ours.seconds, theirs.seconds))
    every = [gain for lot, _, _ in points for gain in lot]
    our_time, their_time = (sum(lot[place] for lot in points) for place in (1, 2))
    mean, half = interval(every)
    detail = f"{their_time:.0f} s / {our_time:.0f} s, at about {simulations:.0f} simulations a move"
    yield Figure("ismcts: its CPU time against the advice's", their_time / our_time, 1, detail, True)
    yield Figure("ismcts: least points a hand that the advice gains on it", mean - half, 0, shown(every), True)
