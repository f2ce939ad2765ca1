"""Which team each side played for, so that a team keeps its place when a substitute plays."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.stats.entrants import Entrant, Entrants, LineUp

#: A club's teams: each one's name and members.
Squads = tuple[tuple[str, tuple[str, ...]], ...]

_MOST_NAMED = 5
# Partners are fixed if no more than one side in this many is nobody's team.
_STRAY_SIDES = 10


def _named(line_up: LineUp) -> tuple[str, ...]:
    return tuple(sorted({name for name in line_up if name}, key=lambda name: (name_key(name), name)))


def _line_ups(selection: Selection) -> Iterator[tuple[LineUp, str | None, int]]:
    """Each line-up with any team that its record names, and its number of games. The earliest comes first."""
    people = selection.people.by_spelling
    rows = selection.archive.execute(
        f"""SELECT length(side), spelling, partner, third, team, count(*) FROM seat
        WHERE {selection.kept} AND seat = substr(side, 1, 1) GROUP BY 2, 3, 4, 5, 1 ORDER BY min(game)"""
    )
    for size, *numbers, team, games in rows:
        yield tuple(number and people[number].label for number in numbers[:size]), team, games


def _regular(games: Counter[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """The line-ups in which each player has at least half of their games. A player is in only one of them."""
    played, taken = Counter[str](), set[str]()
    for names, count in games.items():
        played.update(dict.fromkeys(names, count))
    for names, count in games.most_common():
        if taken.isdisjoint(names) and all(2 * count >= played[name] for name in names):
            taken.update(names)
            yield names


class Teams(Entrants):
    """A side plays for the team that its record names; or else the one that most of its players belong to.

    Players belong to the club's squads. Those in none belong to the team that their records name, or else to their
    regular line-up.
    """

    keys = ("team",)

    def __init__(self, selection: Selection, squads: Squads) -> None:
        self._sides, self._people, self._squads = list(_line_ups(selection)), selection.people, squads
        self._labels = {name_key(name): name for name, _ in squads}
        for team in sorted({team for _, team, _ in self._sides if team}, key=lambda name: (name.islower(), name)):
            self._labels.setdefault(name_key(team), team)
        self._teams_of: dict[str, set[str]] = defaultdict(set)
        for memberships in (self._declared(), self._recorded(), self._inferred()):
            self._enrol(memberships)

    def _declared(self) -> Iterator[tuple[str, str]]:
        for team, members in self._squads:
            yield from ((person.label, team) for name in members for person in self._people.named(name))

    def _recorded(self) -> Iterator[tuple[str, str]]:
        for line_up, team, _ in self._sides:
            if team:
                yield from ((name, self._labels[name_key(team)]) for name in _named(line_up))

    def _inferred(self) -> Iterator[tuple[str, str]]:
        line_ups = Counter[tuple[str, ...]]()
        for line_up, team, games in self._sides:
            if not team and len(names := _named(line_up)) == len(line_up) > 1:
                line_ups[names] += games
        for names in _regular(line_ups):
            if self._teams_of.keys().isdisjoint(names):
                yield from ((name, " & ".join(names)) for name in names)

    def _enrol(self, memberships: Iterable[tuple[str, str]]) -> None:
        """Put players in teams, unless they were in one already."""
        settled = set(self._teams_of)
        for name, team in memberships:
            if name not in settled:
                self._teams_of[name].add(team)

    def _team(self, line_up: LineUp, team: str | None) -> str | None:
        if team:
            return self._labels[name_key(team)]
        votes = Counter(one for name in _named(line_up) for one in self._teams_of.get(name, ())).most_common(2)
        return votes[0][0] if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]) else None

    def of_side(self, line_up: LineUp, team: str | None) -> list[Entrant | None]:
        """A side of no team is an entrant of its own, if all its players are named."""
        label = self._team(line_up, team) or (all(line_up) and " & ".join(_named(line_up)))
        return [(label,) if label else None]

    def of_seat(self, line_up: LineUp, team: str | None, is_first: bool) -> list[tuple[Entrant, bool]]:
        return [(entrant, is_first) for entrant in self.of_side(line_up, team) if entrant]

    @property
    def squads(self) -> Squads:
        """Every team with its members, whether declared or inferred."""
        members = defaultdict[str, list[str]](list)
        for name, teams in self._teams_of.items():
            for team in teams:
                members[team].append(name)
        return tuple((team, tuple(members[team])) for team in sorted({*members, *self._labels.values()}))

    @cached_property
    def _strays(self) -> int:
        """How many sides have a named player but no team."""
        return sum(games for line_up, team, games in self._sides if any(line_up) and not self._team(line_up, team))

    @property
    def are_fixed(self) -> bool:
        """Whether nearly every side is a team, as it is not where partners change from round to round."""
        sides = sum(games for line_up, team, games in self._sides if team or any(line_up))
        return bool(sides) and self._strays * _STRAY_SIDES <= sides

    @property
    def are_plain_pairs(self) -> bool:
        """Whether every team is just two players, with no name and no substitute."""
        return all(
            len(line_up) == 2 and self._team(line_up, team) == " & ".join(_named(line_up))
            for line_up, team, _ in self._sides
            if team or any(line_up)
        )

    def _substitutes(self) -> list[str]:
        sides = ((line_up, self._team(line_up, None)) for line_up, stated, _ in self._sides if not stated)
        found = (
            f"{name} for {team}"
            for line_up, team in sides
            for name in _named(line_up)
            if team and team not in self._teams_of.get(name, ())
        )
        return list(dict.fromkeys(found))

    @property
    def have_substitutes(self) -> bool:
        return self.are_fixed and bool(self._substitutes())

    def notes(self) -> Iterator[str]:
        """Sentences on what was inferred, and on members who are in two squads or may be mistyped."""
        if substitutes := self._substitutes():
            more = len(substitutes) - _MOST_NAMED
            yield f"Taken as a substitute: {listed(substitutes[:_MOST_NAMED] + [f'{more:,} more'] * (more > 0))}."
        if strays := self._strays:
            yield f"Of no one team, so in a row of its own if its players are named: {counted(strays, 'side')}."
        declared = {name for name, _ in self._declared()}
        for name in sorted(declared, key=name_key):
            if len(teams := self._teams_of[name]) > 1:
                yield f"{name} is in the squads of {listed(sorted(teams))}, so their partners decide each game's team."
        others = [name for name in self._people.labels if name not in declared]
        for team, members in self._squads:
            for name in members:
                if not self._people.named(name) and (hint := did_you_mean(name, others)):
                    yield f"{quoted(name)} is a member of {team}, but is in no game.{hint}"
