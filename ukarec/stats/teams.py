"""Which team each side played for, so that a team keeps its place when a substitute plays."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ukarec.archive.people import People
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants, SeatedSide, seating_in
from ukarec.stats.split_sides import questions_on, split_sides

#: A club's teams: each one's name and members.
Squads = tuple[tuple[str, tuple[str, ...]], ...]

_MOST_NAMED = 5
# Partners are fixed if no more than one side in this many is nobody's team.
_STRAY_SIDES = 10


def _seatings(selection: Selection) -> Iterator[tuple[SeatedSide, int]]:
    """Each line-up with any team that its record names, and its number of games. The earliest comes first."""
    rows = selection.archive.execute(
        f"""SELECT {PLAYERS.seating_columns}, count(*) FROM seat
        WHERE {selection.kept} AND seat = substr(side, 1, 1) GROUP BY 2, 3, 4, 5, 1 ORDER BY min(game)"""
    )
    return ((seating_in(selection, row), row[-1]) for row in rows)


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
    regular line-up. A side that is split between teams is never an entrant of its own.
    """

    noun, keys, needs = "teams", ("team",), "known team"
    _names_guests = True

    def __init__(self, selection: Selection, squads: Squads) -> None:
        self._sides, people = list(_seatings(selection)), selection.people
        #: The teams that the club or a record names, by the key of the name.
        self._labels = {name_key(name): name for name, _ in squads}
        for team in sorted({one.team for one, _ in self._sides if one.team}, key=lambda name: (name.islower(), name)):
            self._labels.setdefault(name_key(team), team)
        declared = [(one.label, team) for team, members in squads for name in members for one in people.named(name)]
        self._teams_of: dict[str, set[str]] = defaultdict(set)
        for memberships in (declared, self._recorded(), self._inferred()):
            self._enrol(memberships)
        self._notes_on_squads = list(self._squad_notes(people, squads, {name for name, _ in declared}))
        has_split_sides = any(self._candidates(seating)[1:] for seating, _ in self._sides)
        self.unknown_sides = split_sides(selection, self._candidates) if has_split_sides else []
        self._likelier = {(one.game, one.players): one.likelier for one in self.unknown_sides}
        self.special_games = {one.game for one in self.unknown_sides}

    def _label(self, team: str) -> str:
        return self._labels.get(name_key(team), team)

    def _recorded(self) -> Iterator[tuple[str, str]]:
        for seating, _ in self._sides:
            if seating.team:
                yield from ((name, self._label(seating.team)) for name in seating.members)

    def _inferred(self) -> Iterator[tuple[str, str]]:
        line_ups = Counter[tuple[str, ...]]()
        for seating, games in self._sides:
            if not seating.team and len(names := seating.members) == len(seating.line_up) > 1:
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

    def _candidates(self, seating: SeatedSide) -> tuple[str, ...]:
        """The team of a side, or each that it may be of. Players from two mere line-ups are a new one, of no team."""
        if seating.team:
            return (self._label(seating.team),)
        votes = Counter(one for name in seating.members for one in self._teams_of.get(name, ()))
        most = sorted((team for team in votes if votes[team] == max(votes.values())), key=name_key)
        return tuple(most) if len(most) == 1 or any(name_key(team) in self._labels for team in most) else ()

    def _team(self, seating: SeatedSide) -> str | None:
        teams = self._candidates(seating)
        return teams[0] if len(teams) == 1 else None

    def of_side(self, seating: SeatedSide) -> list[Entrant | None]:
        """A side of no team is an entrant of its own, if it has a member and nobody is unnamed."""
        teams, members = self._candidates(seating), seating.members
        label = None
        if teams[1:]:
            label = self._likelier.get((seating.game or 0, members))
        elif teams:
            label = teams[0]
        elif members and (seating.guest or all(seating.line_up)):
            label = " & ".join(filter(None, [*members, seating.guest]))
        return [(label,) if label else None]

    def of_seat(self, seating: SeatedSide, is_first: bool) -> list[tuple[Entrant, bool]]:
        return [(entrant, is_first) for entrant in self.of_side(seating) if entrant]

    @cached_property
    def are_fixed(self) -> bool:
        """Whether nearly every side is a team, as it is not where partners change from round to round."""
        named = [(seating, games) for seating, games in self._sides if seating.team or seating.members]
        strays = sum(games for seating, games in named if not self._team(seating))
        return bool(named) and strays * _STRAY_SIDES <= sum(games for _, games in named)

    @property
    def are_plain_pairs(self) -> bool:
        """Whether every team is just two players, with no name and no substitute."""
        return all(
            len(seating.line_up) == 2 and self._team(seating) == " & ".join(seating.members)
            for seating, _ in self._sides
            if seating.team or seating.members
        )

    def _substitutes(self) -> list[str]:
        sides = ((seating, self._team(seating)) for seating, _ in self._sides if not seating.team)
        found = (
            f"{name} for {team}"
            for seating, team in sides
            for name in seating.members
            if team and team not in self._teams_of.get(name, ())
        )
        return list(dict.fromkeys(found))

    @property
    def have_substitutes(self) -> bool:
        return self.are_fixed and bool(self._substitutes())

    def _squad_notes(self, people: People, squads: Squads, declared: set[str]) -> Iterator[str]:
        for name in sorted(declared, key=name_key):
            if len(teams := self._teams_of[name]) > 1:
                yield f"{name} is in the squads of {listed(sorted(teams))}, so their partners decide each game's team."
        others = [name for name in people.labels if name not in declared]
        for team, members in squads:
            for name in members:
                if not people.named(name) and (hint := did_you_mean(name, others)):
                    yield f"{quoted(name)} is a member of {team}, but is in no game.{hint}"

    def notes(self) -> Iterator[str]:
        """Sentences on what was inferred or must be asked, and on members in two squads or perhaps mistyped."""
        yield from questions_on(self.unknown_sides)
        if substitutes := self._substitutes():
            if more := substitutes[_MOST_NAMED:]:
                substitutes[_MOST_NAMED:] = [f"{len(more):,} more"]
            yield f"Taken as a substitute: {listed(substitutes)}."
        if strays := sum(games for seating, games in self._sides if seating.members and not self._candidates(seating)):
            yield f"Of no one team, so in a row of its own if its players are named: {counted(strays, 'side')}."
        yield from self._notes_on_squads


def teams_of(selection: Selection, squads: Squads) -> Teams:
    if (key := f"teams {squads}") not in selection.memo:
        selection.memo[key] = Teams(selection, squads)
    teams: Teams = selection.memo[key]
    return teams
