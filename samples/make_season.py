"""Make season.jsonl.gz, a simulated club season. The players are made up and bots play their cards.

Run `python samples/make_season.py [FILE]`.
"""

import sys
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import ukarec
from ukarec import Game
from ukarec.replayer.hand import HandReplay

PLAYERS = ["Aroha", "Ben", "Hēmi", "Mere", "Tāne", "Ruth", "Wiremu", "Sione", "Mārama", "Colin", "Ngaire", "Pānia"]
FIRST_NIGHT = date(2026, 3, 6)
NIGHTS, ROUNDS, TABLES = 8, 3, 3
#: How much was written down, by round and table.
DETAIL = [["cards", "summaries", "summaries"], ["onlooker", "summaries", "score"], ["cards", "onlooker", "summaries"]]
#: By night, round and table. The referee rules on the first; the others stay open.
FAULTS = {(3, 1, 1): "renege", (5, 2, 1): "renege", (8, 3, 1): "wrong_points"}
RULED = (3, 1, 1)


def summary_of(hand: HandReplay) -> dict[str, Any]:
    played = {"maker": hand.maker, "trump": hand.trump, "alone": hand.alone, "tricks": hand.maker_tricks}
    summary = {"outcome": hand.unplayed} if hand.unplayed else played
    return {"dealer": hand.dealer, "summary": summary, "points": hand.points}


def add_ruling(record: dict[str, Any], game: Game) -> None:
    """The referee lets the points stand, so the rest of the game is as it was played."""
    (renege,) = ukarec.replay(game).findings
    hand = record["hands"][renege.hand - 1]
    hand["ruling"] = {
        "points": hand["points"],
        "by": "The club captain",
        "reason": "It was noticed only after the next deal, so the points stand.",
    }


def one_game(night: int, round_number: int, table: int, names: list[str]) -> Game:
    place, detail = (night, round_number, table), DETAIL[round_number - 1][table - 1]
    seed = night * 100 + round_number * 10 + table
    (game,) = ukarec.simulate("uka", seed=seed, fault=FAULTS.get(place), onlooker=detail == "onlooker")
    record = game.to_dict() | {
        "id": f"night{night}-round{round_number}-table{table}",
        "event": "Sample autumn season (simulated)",
        "date": str(FIRST_NIGHT + timedelta(weeks=night - 1)),
        "round": round_number,
        "table": table,
        "players": dict(zip("NESW", names, strict=True)),
    }
    if detail == "summaries":
        record["hands"] = [summary_of(hand) for hand in ukarec.replay(game).hands]
    elif detail == "score":
        del record["hands"]
    if place == RULED:
        add_ruling(record, game)
    return Game.model_validate(record)


def season() -> Iterator[Game]:
    draw = Random(2026)
    for night, round_number in product(range(1, NIGHTS + 1), range(1, ROUNDS + 1)):
        seated = draw.sample(PLAYERS, len(PLAYERS))
        for table in range(1, TABLES + 1):
            yield one_game(night, round_number, table, seated[4 * table - 4 : 4 * table])


if __name__ == "__main__":
    ukarec.write(season(), sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("season.jsonl.gz"))
