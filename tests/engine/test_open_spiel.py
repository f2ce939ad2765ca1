"""Play random hands in OpenSpiel's euchre, and find the same legal moves, trick winners and points."""

import sys
from itertools import product
from random import Random

import pytest

from tests.support.worked import replayed
from ukarec import GameEditor

if sys.version_info >= (3, 15):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no build for this Python")
else:
    import pyspiel

COMPASS = "NESW"
SUITS = {"Clubs": "C", "Diamonds": "D", "Hearts": "H", "Spades": "S"}
PASS, ALONE, PARTNER = 24, 29, 30
PHASE = pyspiel.euchre.Phase


def card(action):
    return "9TJQKA"[action // 4] + "CDHS"[action % 4]


def bids(state, seat, passes):
    """OpenSpiel asks about going alone after the call, so each of its calls is two of ours."""
    suits = [SUITS[state.action_to_string(action)] for action in state.legal_actions() if action != PASS]
    calls = [f"{seat} order" if passes < 4 else f"{seat} call {suit}" for suit in suits]
    return {*calls, *(f"{call} alone" for call in calls), *[f"{seat} pass"] * (PASS in state.legal_actions())}


def play_in_open_spiel(random, choose, stick, defend, dealer=None):
    """The finished state, the hand's record, and by move number the moves that were legal."""
    state = pyspiel.load_game("euchre", {"stick_the_dealer": stick, "allow_lone_defender": defend}).new_initial_state()
    state.apply_action(random.randrange(4) if dealer is None else dealer)
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    holders = state.card_holder()
    deal = {name: [card(at) for at in range(24) if holders[at] == seat] for seat, name in enumerate(COMPASS)}
    moves, legal, call = [], {}, None
    while not state.is_terminal():
        seat, action = COMPASS[state.current_player()], choose(state)
        if action < PASS:
            verb = "discard" if state.current_phase() == PHASE.DISCARD else "play"
            legal[len(moves)] = {f"{seat} {verb} {card(option)}" for option in state.legal_actions()}
            moves.append(f"{seat} {verb} {card(action)}")
        elif action == PASS:
            legal[len(moves)] = bids(state, seat, len(moves))
            moves.append(f"{seat} pass")
        elif action < ALONE:
            call = len(moves)
            legal[call] = bids(state, seat, call)
            moves.append(f"{seat} order" if call < 4 else f"{seat} call {SUITS[state.action_to_string(action)]}")
        elif action == ALONE and seat == moves[call][0]:
            moves[call] += " alone"
        elif action == ALONE:
            moves.append(f"{seat} defend alone")
        state.apply_action(action)
    hand = {"dealer": COMPASS[state.dealer()], "turn_up": card(state.upcard()), "deal": deal, "moves": moves}
    return state, hand, legal


def compare(state, record, legal, stick, defend):
    rules = {"preset": "euchre", "all_pass": "stick" if stick else "redeal_next"}
    replay = replayed(record, rules=rules | {"defend_alone": "any" if defend else "off"})
    [hand] = replay.hands
    assert replay.findings == []
    north, east = state.returns()[:2]
    assert hand.points == {"NS": max(north, 0), "EW": max(east, 0)}
    winners = [COMPASS[trick.winner()] for trick in state.tricks() if trick.winner() >= 0]
    assert hand.trick_winners == winners
    steps = hand.steps()
    editor = GameEditor(replay.game.model_copy(update={"hands": []}))
    editor.start_hand(record | {"moves": []})
    for number, move in enumerate(record["moves"]):
        assert move in editor.legal_moves() == steps[number].legal_moves()
        if number in legal:
            assert {move for move in editor.legal_moves() if "defend" not in move} == legal[number]
        assert editor.push(move) == []
    assert (editor.legal_moves(), editor.score) == ([], hand.points)
    assert steps[-1].phase == "over"
    return hand


@pytest.mark.parametrize(("stick", "defend"), list(product([False, True], repeat=2)))
def test_random_hands_agree(stick, defend):
    random = Random(f"{stick}{defend}")

    def choose(state):
        actions = state.legal_actions()
        quiet = [action for action in actions if action in (PASS, PARTNER)]
        return quiet[0] if quiet and random.random() < 0.6 else random.choice(actions)

    outcomes = {compare(*play_in_open_spiel(random, choose, stick, defend), stick, defend).outcome for _ in range(15)}
    assert outcomes >= {"made", "euchred"}


@pytest.mark.parametrize(("maker", "defender"), [(m, d) for m in range(4) for d in (None, (m + 1) % 4, (m + 3) % 4)])
def test_lone_makers_and_defenders_agree_from_every_seat(maker, defender):
    random = Random(f"{maker}{defender}")
    for dealer, alone in product(range(4), [False, True]):
        passes = random.choice([0, 4])

        def choose(state, alone=alone, passes=passes):
            actions, seat = state.legal_actions(), state.current_player()
            if PASS in actions and (seat != maker or state.num_passes() < passes):
                return PASS
            if ALONE in actions:
                return ALONE if seat == defender or (seat == maker and alone) else PARTNER
            return random.choice([action for action in actions if action != PASS])

        state, record, legal = play_in_open_spiel(random, choose, True, True, dealer)
        hand = compare(state, record, legal, True, True)
        assert (hand.maker, hand.alone) == (COMPASS[maker], alone)
        assert hand.lone_defender == (None if defender is None else COMPASS[defender])
        out = {COMPASS[seat] for seat, active in enumerate(state.active_players()) if not active}
        assert set(hand.steps()[-1].sitting_out) == out
