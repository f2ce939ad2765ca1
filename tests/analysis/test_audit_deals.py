"""The audit's verdicts against a plain enumeration of every deal."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

import ukarec
from tests.support import brute_force
from tests.support.brute_force import suit_of
from ukarec import Game, Rules

RULES = Rules.of("euchre", call_needs="natural", discard_turn_up=True)
CLOCKWISE = "NESW"


def careless_plays(random, left, trump):
    turn, trick, plays = "E", [], []
    for _ in range(random.randint(9, 17)):
        card = random.choice(left[turn] if random.random() < 0.15 else brute_force.legal(left[turn], trick, trump))
        left[turn].remove(card)
        trick.append((turn, card))
        plays.append((turn, card))
        turn = CLOCKWISE[(CLOCKWISE.index(turn) + 1) % 4]
        if len(trick) == 4:
            turn, trick = brute_force.winner(trick, trump), []
    return plays


def small_case(seed):
    """A hand with careless players, cut short, with a few of its cards forgotten."""
    random, pool = Random(seed), brute_force.deck()
    random.shuffle(pool)
    up, deal = pool.pop(), {seat: [pool.pop() for _ in range(5)] for seat in CLOCKWISE}
    left, ordered = {seat: list(cards) for seat, cards in deal.items()}, random.random() < 0.4
    trump = up[1] if ordered else random.choice([suit for suit in "CDHS" if suit != up[1]])
    moves = ["E order"] if ordered else ["E pass", "S pass", "W pass", "N pass", f"E call {trump}"]
    if ordered:
        left["N"][random.randrange(5)] = up
    plays = careless_plays(random, left, trump)
    unplayed = [
        card
        for card in [*pool, *(c for cards in deal.values() for c in cards)]
        if card not in dict(map(reversed, plays))
    ]
    forgotten = random.sample(unplayed, min(len(unplayed), random.randint(3, 6)))
    hand = {
        "dealer": "N",
        "turn_up": up,
        "deal": {seat: [card for card in cards if card not in forgotten] for seat, cards in deal.items()},
        "kitty": [card for card in pool if card not in forgotten],
        "moves": moves + [f"{seat} play {card}" for seat, card in plays],
    }
    return hand, forgotten, plays, trump, ordered


def faults_in_each_deal(hand, forgotten, plays, trump, ordered):
    piles = hand["deal"] | {"kitty": hand["kitty"]}
    for deal in brute_force.deals(piles, forgotten, dict.fromkeys(CLOCKWISE, 5) | {"kitty": 3}):
        six = [*deal["N"], hand["turn_up"]]
        kept = hand.get("inspection", {}).get("held", {}).get("N", [])
        unseen = [card for card in six if ("N", card) not in plays and card not in kept]
        for discard in unseen if ordered else [hand["turn_up"]]:
            held = {seat: set(deal[seat]) for seat in CLOCKWISE} | {"N": set(six) - {discard}}
            faults = set() if any(card[1] == trump for card in deal["E"]) else {("call_without_suit", "E", None)}
            for place, (seat, card) in enumerate(plays):
                led = suit_of(plays[place - place % 4][1], trump)
                if suit_of(card, trump) != led and any(suit_of(other, trump) == led for other in held[seat]):
                    faults.add(("renege", seat, place // 4 + 1))
                held[seat].remove(card)
            yield faults


def audited(hand):
    return ukarec.audit(ukarec.replay(Game(rules=RULES, players=dict.fromkeys(CLOCKWISE), hands=[hand]))).hands[0]


def expected_verdict(question, worlds):
    guilty = sum(question in faults for faults in worlds)
    return "proven" if guilty == len(worlds) else "undetermined" if guilty else "cleared"


@pytest.fixture(autouse=True)
def _without_explanations(monkeypatch):
    monkeypatch.setattr("ukarec.analysis.audit.report.explanations", lambda *_: [])


def found_at_the_table(case, seed):
    """The same case, and its hand with the unplayed cards known as still in hand or exposed, and not as dealt."""
    hand, _, plays, _, ordered = case
    unplayed = {seat: [card for card in cards if (seat, card) not in plays] for seat, cards in hand["deal"].items()}
    exposed = {"S": unplayed.pop("S")}
    if ordered:
        # One of the dealer's may be the discard, so not all are said to be still in hand.
        room = 5 - sum(seat == "N" for seat, _ in plays)
        Random(seed).shuffle(unplayed["N"])
        unplayed["N"], dealt = unplayed["N"][: max(room - 1, 0)], {"N": hand["deal"]["N"]}
    hand = hand | {"inspection": {"held": unplayed, "exposed": exposed}}
    return (hand, *case[1:]), hand | {"deal": dealt if ordered else {}}


@pytest.mark.parametrize("is_inspected", [False, True])
def test_verdicts_agree_with_enumerating_every_deal(is_inspected):
    met = Counter()
    for seed in range(150):
        case = small_case(seed)
        case, hand = found_at_the_table(case, seed) if is_inspected else (case, case[0])
        worlds, audit = list(faults_in_each_deal(*case)), audited(hand)
        single = {(v.code, v.seat, v.trick): v.verdict for v in audit.verdicts if v.move}
        for question in {*single, *(fault for faults in worlds for fault in faults)}:
            assert single.get(question) == expected_verdict(question, worlds), (seed, question)
            met[single[question]] += 1
        proven = {question for question, verdict in single.items() if verdict == "proven"}
        joint = [verdict for verdict in audit.having("proven") if not verdict.move]
        assert bool(joint) == all(faults - proven for faults in worlds), seed
        for verdict in joint:
            assert all(any(fault[1] in verdict.seats for fault in faults - proven) for faults in worlds), seed
        met["joint"] += len(joint)
    assert min(met[kind] for kind in ("proven", "cleared", "undetermined", "joint")) >= 2


def ways_to_fill(true, hidden, kitty):
    for cards in permutations([*kitty, *(true[at][1] for at in hidden)], len(hidden)):
        yield [(seat, cards[hidden.index(at)] if at in hidden else card) for at, (seat, card) in enumerate(true)]


def reneges_in(plays, trump):
    suits = [(seat, suit_of(card, trump)) for seat, card in plays]
    led = [suits[at - at % 4][1] for at in range(len(suits))]
    return {
        ("renege", s, at // 4 + 1)
        for at, (s, suit) in enumerate(suits)
        if suit != led[at] and (s, led[at]) in suits[at:]
    }


def test_verdicts_on_unknown_plays_agree_with_enumerating_every_card():
    met = Counter()
    for seed in range(25):
        [game] = ukarec.simulate(RULES.changed(deals=1, all_pass="stick"), seed=seed, players="random", fault=None)
        hand = ukarec.replay(game).hands[0]
        places = [place for place, text in enumerate(hand.record.moves) if " play " in text]
        if len(places) < 20 or hand.opening.exchanges:
            continue
        true = [(hand.record.moves[place][0], hand.record.moves[place][-2:]) for place in places]
        hidden = Random(seed).sample(range(20), 3)
        moves = [
            text[:-2] + "??" if place in [places[at] for at in hidden] else text
            for place, text in enumerate(hand.record.moves)
        ]
        worlds = [reneges_in(plays, hand.trump) for plays in ways_to_fill(true, hidden, hand.record.kitty)]
        audit = audited({"dealer": hand.dealer, "turn_up": hand.record.turn_up, "moves": moves})
        single = {(v.code, v.seat, v.trick): v.verdict for v in audit.verdicts if v.code == "renege"}
        for question in {*single, *(fault for faults in worlds for fault in faults)}:
            assert single.get(question) == expected_verdict(question, worlds), (seed, question)
            met[single[question]] += 1
        assert audit.having("proven") == []
    assert min(met["cleared"], met["undetermined"]) >= 5


@pytest.mark.parametrize(
    "rules",
    [
        Rules.of("uka", joker=True, no_face_redeal="automatic"),
        Rules.of("euchre", farmer="mixed", partners_best=True, call_needs="natural", dealer_exempt=False),
        Rules.of("cutthroat", all_pass="stick", call_needs="natural_or_left", no_face_redeal="on_claim"),
        Rules.of("british", partners_best=True, partner_order_alone=True),
    ],
    ids=str,
)
def test_nothing_is_ever_proven_against_legal_play(rules):
    random = Random(1)
    for game in ukarec.simulate(rules.changed(deals=4), 6, players="random"):
        for hand in game.hands:
            hand.deal = {seat: [card for card in cards if random.random() < 0.6] for seat, cards in hand.deal.items()}
            hand.kitty = hand.kitty[: random.randrange(4)]
            moves = [move for move in hand.moves if "discard" not in move or random.random() < 0.5]
            moves = [m[:-2] + "??" if m.split()[1] in ("play", "give") and random.random() < 0.1 else m for m in moves]
            hand.moves = moves[: random.randint(len(moves) // 2, len(moves) + 3)]
        audit = ukarec.audit(ukarec.replay(game))
        assert [*audit.verdicts, *(verdict for hand in audit.hands for verdict in hand.having("proven"))] == []
