"""Write the benchmarks' inputs: `python -m benchmarks.data FOLDER NAME...`.

Simulating a million hands would take longer than every benchmark together, so each simulated game is also written
with its suits and seats turned. That gives 32 different legal games for each.
"""

import json
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import ukarec

#: The rules that OpenSpiel's euchre plays.
RULES = ukarec.Rules.of("euchre", all_pass="stick")
SIMULATED_GAMES = 3_200
PLAYERS = [f"Bot {number}" for number in range(1, 61)]
SEATS, SUITS = "NESW", "CDHS"
#: The orders of the suits that keep each beside the other of its colour.
SUIT_ORDERS = ("CDHS", "SDHC", "CHDS", "SHDC", "DCSH", "HCSD", "DSCH", "HSCD")

Record = dict[str, Any]


def turned(game: Record, suits: str, turn: int) -> Record:
    suit, seat = dict(zip(SUITS, suits, strict=True)), {s: SEATS[(n + turn) % 4] for n, s in enumerate(SEATS)}

    def card(text: str) -> str:
        return text[0] + suit[text[1]]

    def move(text: str) -> str:
        who, verb, *rest = text.split()
        return " ".join([seat[who], verb, *(card(word) if len(word) == 2 else suit.get(word, word) for word in rest)])

    def score(points: Record) -> Record:
        return {"NS": points["EW"], "EW": points["NS"]} if turn % 2 else points

    hands = [
        {
            "dealer": seat[hand["dealer"]],
            "turn_up": card(hand["turn_up"]),
            "deal": {seat[who]: list(map(card, cards)) for who, cards in hand["deal"].items()},
            "kitty": list(map(card, hand["kitty"])),
            "moves": list(map(move, hand["moves"])),
            "points": score(hand["points"]),
        }
        for hand in game["hands"]
    ]
    return game | {"hands": hands, "final_score": score(game["final_score"])}


def games(folder: Path, hands: int) -> Iterator[Record]:
    simulated = folder / "simulated.jsonl"
    if not simulated.exists():
        ukarec.write(ukarec.simulate(RULES, SIMULATED_GAMES), simulated)
    base, random = [json.loads(line) for line in simulated.read_text("utf-8").splitlines()], Random(1)
    for number, (suits, turn, game) in enumerate(product(SUIT_ORDERS, range(4), base), 1):
        if hands <= 0:
            return
        hands -= len(game["hands"])
        yield turned(game, suits, turn) | {
            "id": f"bench-{number}",
            "date": str(date(2020, 1, 1) + timedelta(days=number // 60)),
            "players": dict(zip(SEATS, random.sample(PLAYERS, 4), strict=True)),
        }
    raise SystemExit("Too few simulated games for that many hands.")


def undealt(game: Record) -> Record:
    hidden = [{key: hand[key] for key in ("dealer", "turn_up", "moves", "points")} for hand in game["hands"]]
    return game | {"hands": [hand | {"moves": [m for m in hand["moves"] if "discard" not in m]} for hand in hidden]}


def annotated(game: Record) -> Record:
    """The game as a club's program keeps it: with running scores, a note on every third hand, and player ids."""
    hands, score = [], {"NS": 0, "EW": 0}
    for number, hand in enumerate(game["hands"]):
        score = {side: points + hand["points"].get(side, 0) for side, points in score.items()}
        notes = {"notes": [{"move": 1, "text": 'Hēmi: "a close call" {see 2:1}'}]} if number % 3 == 0 else {}
        hands.append(hand | {"score_after": score} | notes)
    players = {seat: {"name": name, "id": f"club:{PLAYERS.index(name)}"} for seat, name in game["players"].items()}
    text = {"event": 'Winter league: "Tūī Cup" {A}', "notes": "Simulated; started 19:30, ended 20:10."}
    return game | text | {"players": players, "hands": hands}


def openspiel_actions(hand: Record) -> list[int]:
    def card(text: str) -> int:
        return "9TJQKA".index(text[0]) * 4 + SUITS.index(text[1])

    dealer = SEATS.index(hand["dealer"])
    actions = [dealer, *(card(hand["deal"][SEATS[(dealer + n) % 4]][n // 4]) for n in range(20)), card(hand["turn_up"])]
    alone_or_not = 30
    for _, verb, *rest in map(str.split, hand["moves"]):
        if verb in ("order", "call"):
            actions.append(25 + SUITS.index(hand["turn_up"][1] if verb == "order" else rest[0]))
            alone_or_not = 29 if "alone" in rest else 30
        else:
            actions.append(24 if verb == "pass" else card(rest[0]))
        # OpenSpiel asks the maker about going alone after any discard.
        actions += [alone_or_not] if verb in ("call", "discard") else []
    return actions


INPUTS = {
    "one": (1, dict),
    "dealt": (100_000, dict),
    "undealt": (100_000, undealt),
    "annotated": (100_000, annotated),
    "actions": (100_000, lambda game: list(map(openspiel_actions, game["hands"]))),
    "million": (1_000_000, dict),
}


def main(folder: Path, names: list[str]) -> None:
    for name in names:
        hands, form = INPUTS[name]
        partial = folder / f"{name}.part"
        with partial.open("w", encoding="utf-8") as file:
            for game in games(folder, hands):
                file.write(json.dumps(form(game), ensure_ascii=False, separators=(",", ":")) + "\n")
        partial.replace(folder / f"{name}.jsonl")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
