"""A progressive draw, in which the winners move on a table, the losers stay, and all change partners."""

from collections.abc import Sequence
from random import Random

from ukarec.draws.rounds import DrawnRound, Tallies, round_of, tables_of


def next_table(table: int, tables: int) -> int:
    return table % tables + 1


def _after_moving(last: DrawnRound, chance: Random) -> tuple[list[list[str]], set[str]]:
    """Who is at each table, those who stayed first; and who moved. Where nobody won, a side moves by lot."""
    tables = tables_of(last)
    staying, arriving = list[tuple[str, ...]](), dict[int, tuple[str, ...]]()
    for number, table in enumerate(tables, 1):
        lot = chance.randrange(2)
        winner = lot if table.winner is None else table.winner
        staying.append(table.sides[1 - winner])
        arriving[next_table(number, len(tables))] = table.sides[winner]
    groups = [[*stayed, *arriving[number]] for number, stayed in enumerate(staying, 1)]
    return groups, {player for side in arriving.values() for player in side}


def _in_new_partnerships(four: list[str], before: Tallies, last: Tallies) -> list[str]:
    """Never the last round's partners, and otherwise those who have been partners least."""
    a, b, c, d = four

    def repeats(seats: list[str]) -> tuple[int, ...]:
        sides = frozenset(seats[:2]), frozenset(seats[2:])
        return tuple(sum(tallies.partnered[side] for side in sides) for tallies in (last, before))

    return min([[a, c, b, d], [a, d, b, c], [a, b, c, d]], key=repeats)


def progressive(entrants: Sequence[str], past: Sequence[DrawnRound], seed: int) -> DrawnRound:
    """All sit out in turn, a loser before a winner. Those who come in take the seats that are left empty."""
    chance, before, last = Random(f"{seed} {len(past)}"), Tallies(past), Tallies(past[-1:])
    players = chance.sample(sorted(entrants), len(entrants))
    groups, moved = _after_moving(past[-1], chance) if past else ([], set())

    def turn_to_sit_out(player: str) -> tuple[int, bool, bool, int]:
        sat_out, played = before.turn_to_sit_out(player)
        return sat_out, not last.played[player], player in moved, played

    away = sorted(players, key=turn_to_sit_out)[: len(players) % 4]
    playing, tables = set(players).difference(away), len(players) // 4
    groups = [[player for player in group if player in playing] for group in groups[:tables]]
    groups += [[] for _ in range(tables - len(groups))]
    unseated = playing.difference(*groups)
    waiting = [player for player in players if player in unseated]
    for group in groups:
        group += [waiting.pop() for _ in range(4 - len(group))]
    return round_of((_in_new_partnerships(group, before, last) for group in groups), away)
