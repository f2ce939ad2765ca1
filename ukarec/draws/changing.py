"""Change a round that is drawn: by hand, or around the tables that have begun."""

from collections.abc import Collection, Sequence
from itertools import count

from ukarec.draws.rounds import DrawnRound, Pairing, entrants_in, sit_out, sitters_of, tables_of
from ukarec.model.errors import UkarecError


def exchanged(drawn: DrawnRound, one: str, other: str, present: Collection[str], is_first: bool) -> DrawnRound:
    """Somebody who is not in the round takes the place of the other, who sits out if they are still `present`.

    After the first round of its stage, nobody can change their section, or have another's bye in a knock-out.
    """
    places = {entrant: pairing for pairing in drawn for entrant in pairing.entrants}
    first, second = places.get(one), places.get(other)
    if not any(pairing and pairing.table for pairing in (first, second)):
        raise UkarecError(f"Neither {one} nor {other} is at a table in this round. Choose one who is.")
    is_knock_out, is_at_tables = bool(drawn[0].stage), all(pairing and pairing.table for pairing in (first, second))
    if is_knock_out and not (first and second and first.stage == second.stage and (is_first or is_at_tables)):
        raise UkarecError("In a knock-out, only two who are playing in the same stage can change places.")
    if drawn[0].section and not is_first and not (first and second and first.section == second.section):
        raise UkarecError("After the first round, only two of one section can change places.")
    instead = {one: other, other: one}
    after = [
        pairing._replace(sides=tuple(tuple(instead.get(name, name) for name in side) for side in pairing.sides))
        for pairing in drawn
    ]
    after += [
        sit_out(instead[name], section=(first or second or after[0]).section) for name in instead if name not in places
    ]
    gone = {name for name in instead if name not in present and not is_knock_out}
    return tuple(pairing for pairing in after if pairing.table or gone.isdisjoint(pairing.entrants))


def around(begun: Sequence[Pairing], fresh: DrawnRound) -> DrawnRound:
    """The tables that have begun, and as much of a fresh draw as fits around them.

    A seat whose player is busy goes to somebody whom the fresh draw had at one of those tables.
    """
    busy, taken = entrants_in(begun), {table.table for table in begun}
    others = tables_of(fresh)
    for table in begun:
        # Each stands for the fresh table that has most of its players.
        nearest = max(others, key=lambda one: len(set(one.entrants) & set(table.entrants)), default=None)
        if nearest and not busy.isdisjoint(nearest.entrants):
            others.remove(nearest)
    spare = [name for table in tables_of(fresh) if table not in others for name in table.entrants if name not in busy]
    spare += [name for name in sitters_of(fresh) if name not in busy]
    numbers, tables = (number for number in count(1) if number not in taken), list(begun)
    for table in others:
        if sum(name in busy for name in table.entrants) > len(spare):
            spare += [name for name in table.entrants if name not in busy]
            continue
        sides = tuple(tuple(spare.pop(0) if name in busy else name for name in side) for side in table.sides)
        tables.append(table._replace(table=next(numbers), sides=sides))
    sitting = {pairing.entrants[0]: pairing for pairing in fresh if pairing.table is None}
    return (
        *sorted(tables, key=lambda table: table.table or 0),
        *(sitting.get(name) or sit_out(name) for name in spare),
    )
