from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ukarec
from tests.support import brute_force
from tests.support.worked import FOUR_TRICKS, dealt
from ukarec import Game, Rules
from ukarec.analysis.hindsight import mistakes

RULE_SETS = [
    Rules.of("uka"),
    Rules.of("euchre", no_trump=True, farmer="mixed", partners_best=True, loner_lead="left_of_loner"),
    Rules.of("british"),
    Rules.of("two-handed", joker=True, no_trump=True),
    Rules.of("cutthroat", deck=28),
]
PLAYERS = {"N": "Ana", "E": "Ben", "S": "Cy", "W": "Di"}
# Hearts are trumps and East leads. North's partner has nothing to help with.
DEAL = {
    "N": ["JH", "JD", "AH", "AS", "9C"],
    "E": ["AC", "KC", "9S", "TS", "9D"],
    "S": ["QC", "JC", "TC", "QS", "TD"],
    "W": ["KS", "JS", "AD", "KD", "9H"],
}
BIDS = ["E pass", "S pass", "W pass", "N pass", "E pass", "S pass", "W pass", "N call H"]


def hand_of(rules="euchre", **hand):
    return ukarec.replay(Game(rules=rules, players=PLAYERS, hands=[{"dealer": "N", "turn_up": "QD", **hand}])).hands[0]


def played_hands(rules, seed):
    [game] = ukarec.simulate(rules.changed(deals=2), seed=seed, players="random")
    return [hand for hand in ukarec.replay(game).hands if not hand.unplayed]


def position(hand, move):
    """The hands, turn, open trick and makers' tricks after a move, worked out from the moves alone."""
    plays = [(text[0], text[-2:], number) for number, text in enumerate(hand.record.moves, 1) if " play " in text]
    hands = {seat: [c for s, c, number in plays if s == seat and number > move] for seat in "NESW"}
    hands = {seat: cards for seat, cards in hands.items() if any(s == seat for s, _, _ in plays)}
    done = [(seat, card) for seat, card, number in plays if number <= move]
    tricks = [done[start : start + len(hands)] for start in range(0, len(done) + 1, len(hands))]
    makers = hand.game.rules.side_of(hand.maker)
    won = sum(brute_force.winner(trick, hand.trump) in makers for trick in tricks[:-1])
    return (hands, plays[len(done)][0], tricks[-1], hand.trump, makers), won


@settings(max_examples=25)
@given(st.sampled_from(RULE_SETS), st.integers(0, 10_000), st.data())
def test_every_card_has_the_value_that_plain_minimax_gives(rules, seed, data):
    for hand in played_hands(rules, seed):
        plays = [number for number, text in enumerate(hand.record.moves, 1) if " play " in text]
        move = data.draw(st.sampled_from(plays[4 if len(plays) == 20 else 0 :])) - 1
        (hands, turn, trick, trump, makers), won = position(hand, move)
        cards = brute_force.legal(hands[turn], trick, trump)
        expected = {card: won + brute_force.after_card(hands, turn, trick, trump, makers, card) for card in cards}
        solution = ukarec.solve(hand, move)
        assert (solution.turn, solution.cards) == (turn, expected)
        assert solution.maker_tricks == (max if turn in makers else min)(expected.values())


def test_a_full_deal_agrees_with_plain_minimax():
    hand = next(hand for hand in played_hands(Rules.of("euchre"), 0) if not hand.alone)
    first_lead = next(number for number, text in enumerate(hand.record.moves) if " play " in text)
    assert ukarec.solve(hand).maker_tricks == brute_force.minimax(*position(hand, first_lead)[0])


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_the_best_line_is_legal_and_takes_the_tricks_promised(rules):
    for hand in played_hands(rules, 5):
        solution = ukarec.solve(hand)
        record = hand.record.model_copy(
            update={"moves": [*hand.record.moves[: solution.move], *solution.line], "points": None}
        )
        [again] = ukarec.replay(Game(rules=rules, players=hand.game.players, hands=[record])).hands
        assert (again.findings, again.maker_tricks) == ([], solution.maker_tricks)
        assert [mistake for mistake in mistakes(again) if mistake.move > solution.move] == []


def test_a_hand_with_no_dealt_cards_is_solved_from_the_cards_played():
    seen, full = (next(ukarec.simulate("euchre", seed=3, onlooker=hidden)) for hidden in (True, False))
    solved = [[ukarec.solve(hand).maker_tricks for hand in ukarec.replay(game).hands] for game in (seen, full)]
    assert solved[0] == solved[1]
    assert any(tricks is not None for tricks in solved[0])


@pytest.mark.parametrize("seed", range(6))
def test_unknown_cards_give_the_range_over_every_fitting_deal(seed):
    random, pool = Random(seed), brute_force.deck()
    random.shuffle(pool)
    up, deal = pool.pop(), {seat: [pool.pop() for _ in range(5)] for seat in "NESW"}
    trump = next(suit for suit in "HS" if suit != up[1])
    moves, left, turn, trick, won = [*BIDS[:-1], f"N call {trump}"], {s: list(c) for s, c in deal.items()}, "E", [], 0
    voids = {seat: set() for seat in deal}
    for _ in range(12):
        card = random.choice(brute_force.legal(left[turn], trick, trump))
        left[turn].remove(card)
        moves.append(f"{turn} play {card}")
        trick.append((turn, card))
        voids[turn] |= {brute_force.suit_of(trick[0][1], trump)} - {brute_force.suit_of(card, trump)}
        turn = "NESW"[("NESW".index(turn) + 1) % 4]
        if len(trick) == 4:
            turn, trick = brute_force.winner(trick, trump), []
            won += turn in "NS"
    unseen = [*pool, *left["E"], *left["W"]]
    values = {
        won + brute_force.minimax(hands, turn, [], trump, "NS")
        for hands in brute_force.deals(left | {"E": [], "W": []}, unseen, dict.fromkeys("NESW", 2))
        if not any(brute_force.suit_of(card, trump) in voids[seat] for seat in "EW" for card in hands[seat])
    }
    hand = hand_of(turn_up=up, deal={seat: deal[seat] for seat in "NS"}, moves=moves)
    assert ukarec.solve(hand, len(moves)).trick_range == (min(values), max(values))


def test_too_many_deals_give_the_tricks_that_top_trumps_must_win():
    solution = ukarec.solve(hand_of(deal={"N": DEAL["N"]}, moves=BIDS))
    assert (solution.maker_tricks, solution.trick_range) == (None, (3, 5))
    assert "5 of Ben's" in solution.reason


def test_the_dealer_chooses_the_discard_when_solving_from_the_order():
    hand = hand_of(turn_up="KH", deal=DEAL, moves=["E pass", "S order", "N discard AS"])
    solution = ukarec.solve(hand, 2)
    assert (solution.turn, solution.cards["9C"], solution.cards["AS"], solution.maker_tricks) == ("N", 5, 4, 5)
    assert "KH" not in solution.cards
    assert ukarec.solve(hand).maker_tricks == 4


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        ({"moves": [*BIDS[:-1], "N pass"]}, "not played"),
        ({"moves": BIDS[:3]}, "who made what trump"),
        ({"deal": {"N": ["AS"], "E": ["AS"]}, "moves": BIDS}, "impossible"),
    ],
)
def test_a_hand_that_cannot_be_solved_says_why(hand, reason):
    solution = ukarec.solve(hand_of(**hand))
    assert solution.trick_range is None
    assert reason in solution.reason


def test_solve_prints_a_line_for_each_hand(run, samples):
    rows = run("solve", samples / "uka-game.json", "--format", "json").rows()
    [game] = ukarec.read(samples / "uka-game.json")
    assert [(row["game"], row["hand"]) for row in rows] == [(1, n + 1) for n in range(len(game.hands))]
    assert all(row["maker_tricks"] in range(6) for row in rows)
    assert "best play from the first lead" in run("solve", samples / "uka-game.json", "--hand", 1).stdout


def test_a_move_past_the_end_is_refused(run, samples):
    result = run("solve", samples / "uka-game.json", "--hand", 1, "--move", 99)
    assert (result.exit_code, "There is no move 99" in result.stderr) == (2, True)


def analysed(run, **hand):
    text = ukarec.dumps(hand_of(**hand).game)
    return run("replay", "-", "--analyse", input=text).stdout


def test_analyse_marks_a_card_that_gave_away_a_trick_and_a_point(run):
    text = analysed(run, turn_up="KH", deal=DEAL, moves=["E pass", "S order", "N discard AS", "E play AC"])
    assert "Ana's AS gave away 1 trick and 1 point; best was 9C." in text
    assert "Ana holds a Dutchman" in text


def test_analyse_remarks_on_a_perfect_hand(run):
    deal = {"N": ["JH", "JD", "AH", "KH", "QH"]}
    assert "Ana holds a perfect hand" in analysed(run, deal=deal, moves=BIDS)


@pytest.mark.parametrize(
    ("cards", "lead", "remark"),
    [
        (["AC", "KC", "9S", "TS", "9D"], "AC", "usual lead against a loner here is 10S, 9D or 9S"),
        (["AC", "KC", "9S", "TS", "9D"], "9S", "Ben made the usual lead against a loner"),
        (["AC", "AD", "9S", "TS", "9D"], "9S", "usual lead against a loner here is AC or AD"),
    ],
)
def test_analyse_remarks_on_the_lead_against_a_loner(run, cards, lead, remark):
    assert remark in analysed(run, deal={"E": cards}, moves=[*BIDS[:-1], "N call H alone", f"E play {lead}"])


def test_solve_says_why_a_game_has_nothing_to_solve(run):
    def solved(rules, **keys):
        players = dict.fromkeys(ukarec.Rules.of(rules).seats)
        return run("solve", "-", input=ukarec.dumps(ukarec.Game(rules=rules, players=players, **keys)))

    assert "has no hands to solve" in solved("uka", final_score={"NS": 10, "EW": 2}).stderr
    six = solved("six-handed", hands=[{"summary": {"maker": "1", "trump": "H", "tricks": 3}}])
    assert "six-handed play is not recorded or solved" in six.stdout


def test_a_trick_whose_leader_is_unknown_is_not_solved():
    hand = hand_of(**dealt(FOUR_TRICKS, inspection={"unknown_leads": [2]}))
    assert ukarec.solve(hand).reason == "the record does not say who led trick 2"
