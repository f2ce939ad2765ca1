"""The rounds that some games were played in, for a draw that carries on from files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ukarec.analysis.facts.rounds import is_for_third, is_of_a_plate
from ukarec.analysis.summary import WIN
from ukarec.archive.competitions import Entered
from ukarec.archive.derived import PLAY_ORDER
from ukarec.archive.listing import result_column
from ukarec.archive.selection import Selection
from ukarec.draws.knock_out import PLATE, THIRD_PLACE
from ukarec.draws.rounds import DrawnRound, Pairing, entrants_in, sit_out, sitters_of
from ukarec.model.errors import UkarecError
from ukarec.model.names import name_key
from ukarec.stats.entrants import PLAYERS, Entrants, seating_in
from ukarec.stats.teams import teams_of


class _Record(NamedTuple):
    kind: str
    night: str
    round: int | str | None
    table: int | str | None
    section: str | None
    is_playoff: bool
    sides: tuple[tuple[str, ...], ...]
    winner: int | None
    is_decided: bool


class PlayedRound(NamedTuple):
    #: As the records have it. None if they give none.
    label: int | str | None
    pairings: DrawnRound
    is_playoff: bool
    #: Its tables that have no result yet.
    unplayed: list[Pairing]


def entrants_among(selection: Selection, listed: Sequence[Entered], changes_partners: bool) -> Entrants:
    """A pair or a team may be written as a team, or by its players."""
    if changes_partners:
        return PLAYERS
    return teams_of(selection, tuple((one.label, (one.label, *(name for name, _ in one.players))) for one in listed))


def labels_among(selection: Selection, listed: Sequence[Entered]) -> dict[str, str]:
    """By the `name_key` of what the tables call them, the entrants as they are listed."""
    members = {name_key(person.label): one.label for one in listed for person in selection.people.named(one.label)}
    return members | {name_key(one.label): one.label for one in listed}


def _records(selection: Selection, entrants: Entrants, labels: dict[str, str], on_time: bool) -> Iterator[_Record]:
    rows = selection.archive.execute(
        f"""SELECT game, record_kind, night, round, table_label, section, is_playoff, side, {result_column(on_time)},
            seat.guest, {entrants.seating_columns}
        FROM game CROSS JOIN seat USING (game) WHERE {selection.kept} AND record_kind IN ('game', 'bye', 'fixture')
        ORDER BY {PLAY_ORDER}, instr('NS EW S 135 246', side), seat"""
    )
    for (_, kind, night, label, table, section, is_playoff), seats in groupby(rows, itemgetter(slice(7))):
        sides, results = [], []
        for (_, result), own in groupby(seats, itemgetter(7, 8)):
            first, *others = own
            names = [one[0] for one in entrants.of_side(seating_in(selection, first[10:])) if one]
            guests = (row[9] for row in (first, *others) if row[9] and entrants is PLAYERS)
            names += [labels.get(name_key(f"{name} (guest)"), name) for name in guests]
            sides.append(tuple(labels.get(name_key(name), name) for name in names))
            results.append(result)
        if len(sides) == 2:
            winner, is_decided = results.index(WIN) if WIN in results else None, results[0] is not None
            yield _Record(kind, night, label, table, section, is_playoff, tuple(sides), winner, is_decided)


def _by_round(records: Iterator[_Record]) -> list[list[_Record]]:
    """Among games with no round, a new one begins when somebody is seated again, against other opponents."""
    rounds: dict[object, list[_Record]] = defaultdict(list)
    unnumbered, met = 0, dict[str, frozenset[object]]()
    for record in records:
        match, names = frozenset(map(frozenset, record.sides)), [name for side in record.sides for name in side]
        if record.round is None:
            if any(met.get(name, match) != match for name in names):
                unnumbered, met = unnumbered + 1, {}
            met |= dict.fromkeys(names, match)
        rounds[record.night, record.round, unnumbered if record.round is None else None].append(record)
    return [records for records in rounds.values() if any(record.kind == "game" for record in records)]


def _stage(record: _Record) -> str:
    label = str(record.round)
    if not record.is_playoff:
        return ""
    return THIRD_PLACE if is_for_third(label) else f"{PLATE} {label}" if is_of_a_plate(label) else label


def _played_round(records: list[_Record]) -> PlayedRound:
    """The games between two sides in one round are one match."""
    matches: dict[object, list[_Record]] = defaultdict(list)
    for record in (one for one in records if one.kind != "bye" and all(one.sides)):
        matches[frozenset(map(frozenset, record.sides))].append(record)
    in_order = sorted(matches.values(), key=lambda games: games[0].table if isinstance(games[0].table, int) else 0)
    tables, unplayed = [], []
    for number, games in enumerate(in_order, 1):
        first, winners = games[0], [set(game.sides[game.winner]) for game in games if game.winner is not None]
        wins = [winners.count(set(side)) for side in first.sides]
        winner = None if wins[0] == wins[1] else wins.index(max(wins))
        tables.append(Pairing(number, first.sides, _stage(first), first.section or "", winner))
        if not any(game.is_decided for game in games):
            unplayed.append(tables[-1])
    byes = (one for one in records if one.kind == "bye")
    sitters = [sit_out(name, _stage(one), one.section or "") for one in byes for side in one.sides for name in side]
    return PlayedRound(records[0].round, (*tables, *sitters), records[0].is_playoff, unplayed)


def rounds_played(selection: Selection, entrants: Entrants, labels: dict[str, str], on_time: bool) -> list[PlayedRound]:
    """Those with at least one game, in order."""
    found = map(_played_round, _by_round(_records(selection, entrants, labels, on_time)))
    if not (rounds := [one for one in found if one.pairings and one.pairings[0].table]):
        raise UkarecError(
            "There is no played game between two named sides to carry on from. Fill in the results first."
        )
    return rounds


def with_unwritten_sit_outs(past: list[DrawnRound], entrants: Sequence[str]) -> list[DrawnRound]:
    """Where no bye is written, whoever missed a round sat out. But one who missed the first two came late."""
    if sitters_of(*past):
        return past
    seated = [entrants_in(drawn) for drawn in past]
    first = {one: next((at for at, names in enumerate(seated) if one in names), len(past)) for one in entrants}
    return [
        (*drawn, *(sit_out(one) for one in entrants if one not in names and (at > first[one] or first[one] == 1)))
        for at, (drawn, names) in enumerate(zip(past, seated, strict=True))
    ]
