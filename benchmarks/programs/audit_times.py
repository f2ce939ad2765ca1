"""Print the seconds that the slowest audit took, among simulated hands noted down in each of three poor ways."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random
from time import process_time

import ukarec
from ukarec import Game, Hand, Rules, Summary
from ukarec.model.cards import CARDS
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.piles import with_piles

HANDS = 60
#: Each unseen exchange and each rule about the cards held gives the search more to do.
RULES = (
    Rules.of("uka"),
    Rules.of("uka", joker=True, no_face_redeal="automatic", partners_best=True),
    Rules.of("euchre", call_needs="natural", farmer="mixed"),
)


def played_hands(rules: Rules) -> Iterator[HandReplay]:
    for seed in count():
        for game in ukarec.simulate(rules, seed=seed, players="random" if seed % 2 else "sensible"):
            yield from (hand for hand in ukarec.replay(game).hands if len(hand.trick_winners) == 5)


def blurred(card: str, random: Random, share: float) -> str:
    spellings = ["??"] if card == "JK" else ["??", "??", f"?{card[1]}", f"{card[0]}?"]
    return random.choice(spellings) if random.random() < share else card


def half_seen(hand: HandReplay, random: Random) -> Hand:
    record, share = hand.record, random.choice([0.3, 0.5, 0.7])
    deal = {seat: [blurred(card, random, share) for card in cards[:2]] for seat, cards in record.deal.items()}
    moves = [move[:-2] + blurred(move[-2:], random, share) if " play " in move else move for move in record.moves]
    return Hand(dealer=record.dealer, turn_up=record.turn_up, deal=deal, kitty=record.kitty[:3], moves=moves)


def mistyped_piles(hand: HandReplay, random: Random, share: float = 0) -> Hand:
    piles: dict[str, list[str]] = {}
    for move in hand.record.moves:
        if " play " in move:
            piles.setdefault(move[0], []).append(blurred(move[-2:], random, share))
    random.choice(list(piles.values()))[random.randrange(5)] = random.choice(CARDS[:24])
    summary = Summary(maker=hand.maker, trump=hand.trump, alone=hand.alone)
    return with_piles(hand.game.rules, Hand(dealer=hand.dealer, turn_up=hand.record.turn_up, summary=summary), piles)


def seconds(hand: HandReplay, noted: Hand) -> float:
    game, start = Game(rules=hand.game.rules, players=hand.game.players, hands=[noted]), process_time()
    ukarec.audit(ukarec.replay(game)).to_dict()
    return process_time() - start


WAYS: dict[str, Callable[[HandReplay, Random], Hand]] = {
    "half seen": half_seen,
    "mistyped": mistyped_piles,
    "both": lambda hand, random: mistyped_piles(hand, random, 0.3),
}

if __name__ == "__main__":
    for name, note_down in WAYS.items():
        random = Random(1)
        hands = [hand for rules in RULES for hand in islice(played_hands(rules), HANDS)]
        print(name, max(seconds(hand, note_down(hand, random)) for hand in hands), sep="\t")
