"""Who sat in the seats of an archive's games."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from ukarec.archive import filings
from ukarec.archive.connection import Archive, Damaged
from ukarec.archive.decisions import Kind
from ukarec.archive.members import Member, Members, spelling_key
from ukarec.model.names import NameKind, look_alike, name_key, name_letters
from ukarec.model.record import Game

_MOST_NAMES_COMPARED = 500


class Person(NamedTuple):
    """A member as tables show them. `label` is the name, with the id added where two people share a name."""

    label: str
    id: str | None
    key: str
    number: int


class _BySpelling(dict[int, Person]):
    """The person for each number in the `spelling` table."""

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self._name = archive.name

    def __missing__(self, number: int) -> Person:
        raise Damaged(self._name, "a seat has no player")


class People:
    """The members who have a game or a bye, or were put on the roster."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self.members = archive, Members(archive)
        self.by_spelling = _BySpelling(archive)
        self._spellings: dict[str, list[int]] = defaultdict(list)
        self._people = {member.key: self._person(member) for member in self.members if member.is_enrolled}
        for number, name, identifier, filed in archive.execute("SELECT * FROM spelling"):
            if member := self.members.with_key(filed) or self.members.spelt(name, identifier):
                self.by_spelling[number] = self._people[member.key] = self._person(member)
                self._spellings[member.key].append(number)

    def _person(self, member: Member) -> Person:
        return Person(self.members.label(member), member.id, member.key, member.number)

    def __iter__(self) -> Iterator[Person]:
        return iter(sorted(self._people.values(), key=lambda person: (name_key(person.label), person.number)))

    def member_at(self, game: Game, seat: str, filing: filings.Filing = filings.AS_RECORDED) -> Member | None:
        """The member in a seat, or the likely one if the game is not stored. None for a guest or a stranger."""
        player, identifier = game.read_player(seat), game.player_id(seat)
        if player.kind is not NameKind.MEMBER:
            return None
        filed = filing.members.get(spelling_key(player.name, identifier), "")
        return self.members.with_key(filed) or self.members.likely(player.name, identifier)

    def labels_in(self, game: Game, number: int = 0) -> dict[str, str]:
        """By seat, what the tables call each player who is no guest. `number` is the game's, if it is stored."""
        filing, labels = filings.of(self._archive, number), {}
        for seat in game.players:
            if member := self.member_at(game, seat, filing):
                labels[seat] = self.members.label(member)
            elif (player := game.read_player(seat)).kind is NameKind.MEMBER:
                labels[seat] = player.name
        return labels

    def named(self, typed: str) -> set[Person]:
        """Everyone whom a user may mean by a name or an id."""
        return {self._people[member.key] for member in self.members.named(typed) if member.key in self._people}

    def spellings_of(self, people: Collection[Person | Member]) -> list[int]:
        return [number for person in people for number in self._spellings.get(person.key, ())]

    @property
    def has_other_spellings(self) -> bool:
        """Whether the games write any member in more than one way."""
        return len(self.by_spelling) > len(self._spellings)

    def games_of(self, people: Collection[Person | Member]) -> set[int]:
        query = f"SELECT game FROM seat WHERE spelling IN ({', '.join(map(str, self.spellings_of(people)))})"
        return {game for (game,) in self._archive.execute(query)}

    @property
    def labels(self) -> list[str]:
        return [person.label for person in self]

    def _are_namesakes(self, one: Person, other: Person) -> bool:
        """Whether one has taken a name that the other had, which shows them to be two people."""
        members = [self.members.with_key(person.key) for person in (one, other)]
        ours, theirs = ({name_key(name) for name in member.names} if member else set() for member in members)
        return not (one.id or other.id or ours.isdisjoint(theirs))

    def likely_aliases(self, newer_than: int = 0) -> Iterator[tuple[str, str]]:
        """Pairs of names that look alike and never sat at one table: the rarer spelling, then the commoner.

        With `newer_than`, a member's number, only the pairs with a later member.
        """
        groups: dict[str, list[Person]] = defaultdict(list)
        for person in self:
            # Comparing all with all is too slow for a crowd.
            groups[name_letters(person.label)[: 0 if len(self._people) <= _MOST_NAMES_COMPARED else 3]].append(person)
        for pair in (pair for group in groups.values() for pair in combinations(group[:_MOST_NAMES_COMPARED], 2)):
            one, other = pair
            if max(one.number, other.number) <= newer_than or (one.id and other.id):
                continue
            if look_alike(one.label, other.label) and not self._are_namesakes(one, other):
                games = {person: self.games_of([person]) for person in pair}
                if games[one].isdisjoint(games[other]):
                    rare, common = sorted(pair, key=lambda it: (len(games[it]), not it.label.isascii(), len(it.label)))
                    yield rare.label, common.label


def people_in(archive: Archive) -> People:
    """They are read again only if their rows have changed, since one save at a table asks for them several times."""
    decided = "SELECT group_concat(subject || decided || text) FROM decision WHERE kind IN (?, ?)"
    spelt = "SELECT group_concat(json_array(spelling, name, id, member)) FROM spelling"
    rows = archive.value(decided, Kind.MEMBER, Kind.SPELLING), archive.value(spelt)
    if archive.last_people[0] != rows:
        archive.last_people = rows, People(archive)
    people: People = archive.last_people[1]
    return people
