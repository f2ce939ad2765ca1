"""Sides whose players are split between teams, and which of those teams each more likely played for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, listed
from ukarec.stats.entrants import PLAYERS, SeatedSide, seating_in

_MOST_ASKED, _MOST_NUMBERS = 5, 6


class SideOfUnknownTeam(NamedTuple):
    game: int
    side: str
    #: Its members, in name order.
    players: tuple[str, ...]
    candidates: tuple[str, ...]
    #: The only candidate not otherwise playing in that round or night. It has the result until somebody says.
    likelier: str | None


class _Slot(NamedTuple):
    """Where a side sat."""

    game: int
    side: str
    night: str
    round: int | str | None


def _only_one_free(candidates: tuple[str, ...], slot: _Slot, busy: list[tuple[_Slot, str]]) -> str | None:
    """`busy` has the night's other sides. Teams are ruled out by the game, then its round, then the whole night."""
    in_the_game = {team for other, team in busy if other.game == slot.game}
    in_the_round = {team for other, team in busy if slot.round is not None and other.round == slot.round}
    free = set(candidates)
    for playing in (in_the_game, in_the_round, {team for _, team in busy}):
        free -= playing
        if len(free) == 1:
            return free.pop()
    return None


def split_sides(selection: Selection, teams_for: Callable[[SeatedSide], tuple[str, ...]]) -> list[SideOfUnknownTeam]:
    """`teams_for` gives the teams that a side may be of. All of a night's games are looked at, chosen or not."""
    rows = selection.archive.execute(
        f"""SELECT {PLAYERS.seating_columns}, {selection.kept}, game, side, night, round
        FROM game JOIN seat USING (game) WHERE seat = substr(side, 1, 1) AND record_kind != 'fixture'
            AND night IN (SELECT night FROM game WHERE {selection.kept}) ORDER BY game, seat"""
    )
    busy: dict[str, list[tuple[_Slot, str]]] = defaultdict(list)
    split = []
    for row in rows:
        seating, is_chosen, slot = seating_in(selection, row), row[7], _Slot(*row[8:])
        teams = teams_for(seating)
        if len(teams) == 1:
            busy[slot.night].append((slot, teams[0]))
        elif teams and is_chosen:
            split.append((slot, seating.members, teams))
    likelier = {slot: _only_one_free(teams, slot, busy[slot.night]) for slot, _, teams in split}
    claims = Counter((slot.game, team) for slot, team in likelier.items())
    # A team does not play itself.
    likelier = {slot: team for slot, team in likelier.items() if claims[slot.game, team] == 1}
    return [SideOfUnknownTeam(slot.game, slot.side, names, teams, likelier.get(slot)) for slot, names, teams in split]


def questions_on(sides: list[SideOfUnknownTeam]) -> Iterator[str]:
    games: dict[SideOfUnknownTeam, list[int]] = defaultdict(list)
    for one in sides:
        games[one._replace(game=0, side="")].append(one.game)
    for one, numbers in list(games.items())[:_MOST_ASKED]:
        if len(numbers) > _MOST_NUMBERS:
            where = f"{len(numbers):,} games from game {numbers[0]}"
        else:
            where = f"{'games' if numbers[1:] else 'game'} {listed(numbers)}"
        meanwhile = f"they count for {one.likelier}, who had no other game" if one.likelier else "they are in no row"
        yield (
            f"Whom did {' & '.join(one.players)} play for in {where}: {listed(one.candidates, 'or')}? "
            f"Until the team is named, {meanwhile}."
        )
    if unasked := sum(map(len, list(games.values())[_MOST_ASKED:])):
        yield f"Also split between teams, with none named: {counted(unasked, 'side')}."
