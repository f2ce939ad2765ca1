"""Say what a draw could not avoid."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ukarec.draws.rounds import DrawnRound, Tallies, sitters_of, tables_of
from ukarec.model.errors import listed

_MOST_NAMED = 4


def _some(names: Iterable[str]) -> str:
    every = sorted(names)
    return listed([*every[:_MOST_NAMED], f"{len(every) - _MOST_NAMED:,} more"] if every[_MOST_NAMED:] else every)


def _again(new: Counter[frozenset[str]], every: Counter[frozenset[str]], joiner: str, allowed: int = 1) -> str:
    return _some(joiner.join(sorted(two)) for two in new if every[two] > allowed)


def on_partners(past: Sequence[DrawnRound], rounds: Sequence[DrawnRound]) -> Iterator[str]:
    new, every = Tallies(rounds), Tallies([*past, *rounds])
    if again := _again(new.partnered, every.partnered, " & "):
        yield f"Partners more than once: {again}."


def on_opponents(past: Sequence[DrawnRound], rounds: Sequence[DrawnRound]) -> Iterator[str]:
    new, every = Tallies(rounds), Tallies([*past, *rounds])
    if (most := max((every.opposed[two] for two in new.opposed), default=0)) > 2:
        yield f"Opponents {most} times: {_again(new.opposed, every.opposed, ' v ', most - 1)}."


def on_rematches(past: Sequence[DrawnRound], rounds: Sequence[DrawnRound], legs: int) -> Iterator[str]:
    new, every = Tallies(rounds), Tallies([*past, *rounds])
    if again := _again(new.opposed, every.opposed, " v ", legs):
        yield f"Meeting again: {again}."


def on_sit_outs(past: Sequence[DrawnRound], rounds: Sequence[DrawnRound], entrants: Sequence[str]) -> Iterator[str]:
    sat_out = Counter(sitters_of(*past, *rounds))
    fewest = min(sat_out[entrant] for entrant in entrants)
    if more := [entrant for entrant in set(sitters_of(*rounds)) if sat_out[entrant] > fewest]:
        yield f"Sitting out more often than some others: {_some(more)}."


def on_second_byes(past: Sequence[DrawnRound], rounds: Sequence[DrawnRound]) -> Iterator[str]:
    if again := set(sitters_of(*past)) & set(sitters_of(*rounds)):
        yield f"With a bye again: {_some(again)}."


def on_lots(past: Sequence[DrawnRound]) -> Iterator[str]:
    if level := [table.table for table in tables_of(*past[-1:]) if table.winner is None]:
        yield f"Nobody won at table {listed(level)}, so the side that moves on was drawn by lot."
