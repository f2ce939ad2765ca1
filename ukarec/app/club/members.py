"""List, add, rename and join the club's members. No record is changed."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ukarec.app.games.changes import changing, notify_of_held
from ukarec.app.games.editing import counting, keeping
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.archive import decisions, filings, revisions
from ukarec.archive.adding import Adder
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.holding import hold_lookalikes
from ukarec.archive.members import Member, Members, spelling_key
from ukarec.archive.people import People, people_in
from ukarec.archive.revisions import storable
from ukarec.archive.selection import opened
from ukarec.model import limits
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.names import NameKind, name_key, read_name


class Alias(NamedTuple):
    spelling: str
    name: str
    #: The two only look alike, and have not been joined.
    suggested: bool


class ListedMember(NamedTuple):
    member: int
    name: str
    id: str | None
    spellings: list[str]


def list_members(archive: Archive) -> list[ListedMember]:
    people = People(archive)
    spellings: dict[str, list[str]] = {person.key: [] for person in people}
    for spelling in people.members.aliases():
        if (member := people.members.spelt(spelling)) and member.key in spellings:
            spellings[member.key].append(spelling)
    return [ListedMember(person.number, person.label, person.id, spellings[person.key]) for person in people]


class NameChanges(NamedTuple):
    """What can be undone. Each is a name, and the member whom it now stands for."""

    #: The name that each renamed member had last, unless it has become another's.
    renamed: list[tuple[str, str]]
    #: The names of members who were joined to another, and mere spellings.
    joined: list[tuple[str, str]]


def _former_name(members: Members, member: Member) -> str | None:
    return member.names[-2] if member.names[1:] and members.spelt(member.names[-2]) == member else None


def name_changes(archive: Archive) -> NameChanges:
    members, found = Members(archive), NameChanges([], [])
    for spelling in members.aliases():
        owner, member = members.owner_of(spelling_key(spelling)), members.spelt(spelling)
        assert owner and member
        if spelling == _former_name(members, member):
            found.renamed.append((spelling, members.label(member)))
        elif spelling not in owner.names[:-1]:
            found.joined.append((spelling, members.label(member)))
    return found


def undo_rename(archive: Archive, former: str) -> Member:
    """Give a member back the name that they had last. The newer one stays their spelling, so no game leaves them."""
    members = Members(archive)
    member = members.spelt(former)
    if member is None or _former_name(members, member) != former:
        raise UkarecError(f"Nobody was last renamed from {quoted(former)}. It may have been undone already.")
    return members.store(member._replace(names=member.names[:-1]))


def _pair_subject(one: str, other: str) -> str:
    return "\n".join(sorted(map(name_key, (one, other))))


def lookalikes(archive: Archive) -> list[tuple[str, str]]:
    """Names that look alike, until the secretary says that they are two people. The rarer spelling comes first."""
    alike = People(archive).likely_aliases()
    return [two for two in alike if not decisions.value_of(archive, Kind.TOLD_APART, _pair_subject(*two))]


def tell_apart(archive: Archive, one: str, other: str) -> None:
    if (one, other) in lookalikes(archive):
        decisions.decide(archive, Kind.TOLD_APART, _pair_subject(one, other), True)


def tell_new_member_apart(archive: Archive, name: str, others: Iterable[str]) -> None:
    """For a name that the secretary has just said is none of these members, so that it is not asked again."""
    for other in others:
        decisions.decide(archive, Kind.TOLD_APART, _pair_subject(name, other), True)


def list_aliases(path: str) -> list[Alias]:
    """The aliases in force, and then the likely ones."""
    with opened(path) as archive:
        joined = [Alias(spelling, name, False) for spelling, name in Members(archive).aliases().items()]
        return joined + [Alias(spelling, name, True) for spelling, name in lookalikes(archive)]


def members_name(typed: str) -> str:
    """The name tidied. Raises if it stands for a guest, a bye or nobody."""
    kind, name = read_name(storable(typed))
    if kind is not NameKind.MEMBER:
        what = {NameKind.GUEST: "a guest", NameKind.BYE: "a bye", NameKind.UNKNOWN: "nobody known"}[kind]
        raise UkarecError(f"{quoted(typed)} stands for {what}, so it cannot be a member's name. Give another.")
    if len(name) > limits.NAME_CHARACTERS:
        raise UkarecError(f"A name has at most {limits.NAME_CHARACTERS} characters. Shorten it.")
    return name


def member_named(archive: Archive, typed: str) -> Member:
    people = People(archive)
    if member := people.members.one_named(typed):
        return member
    raise UkarecError(f"No member is called {quoted(typed)}.{did_you_mean(typed, people.labels)} Check the name.")


def enrol_all(archive: Archive, typed: Iterable[str]) -> list[Member]:
    """Put names on the roster. If one is another member's former name, they keep the games already stored under it."""
    members, enrolled = Members(archive), []
    for name in map(members_name, typed):
        if found := members.going_by(name):
            member = found[0] if found[0].is_enrolled else members.store(found[0]._replace(is_enrolled=True))
        elif members.spelt(name):
            with keeping(archive) as keeper:
                member = keeper.add_namesake(name)
            members = Members(archive)
        else:
            member = members.add(name, is_enrolled=True)
        enrolled.append(member)
    return enrolled


def enrol(archive: Archive, typed: str) -> Member:
    return enrol_all(archive, [typed])[0]


def count_as(archive: Archive, spelling: str, name: str, notify: Notify = ignore) -> str:
    """Rename a member, or join them to the one who has that name. Returns the name that they now go by."""
    if not spelling.strip() or not name.strip():
        raise UkarecError("An alias needs two names: the odd spelling, then the right one.")
    name, adder = members_name(name), Adder(archive)
    people = People(archive)
    odd, right = people.members.one_named(spelling), people.members.one_named(name)
    if odd and odd != right and name_key(spelling) in map(name_key, people.members.aliases()):
        # Only this spelling moves, not the member whom it stood for.
        part(archive, spelling)
        return count_as(archive, spelling, name, notify)
    if odd is None:
        notify(Notice(f"Nobody is called {quoted(spelling)} so far.{did_you_mean(spelling, people.labels)}"))
    if odd and odd == right and name_key(name) == name_key(odd.name) != name_key(spelling):
        return odd.name
    games: set[int] = set()
    others: set[int] = set()
    if odd and right and odd != right:
        games, others = sorted((people.games_of([odd]), people.games_of([right])), key=len)
    if together := games & others:
        raise UkarecError(f"{spelling} and {name} both played in game {min(together)}, so they are two people.")
    member = people.members.count_as(odd, spelling, name)
    if games:
        adder.keeper.reconsider(games)
        adder.finish()
        notify_of_held(hold_lookalikes(adder, games, others.__contains__), notify)
    return people.members.label(member)


def part(archive: Archive, spelling: str) -> None:
    with keeping(archive) as keeper:
        people = People(archive)
        games = people.games_of(people.members.named(spelling))
        people.members.part(spelling)
        keeper.reconsider(games)


def add_alias(path: str, spelling: str, name: str, notify: Notify = ignore, totals: bool = True) -> str:
    with changing(path, notify, totals=totals) as archive:
        return count_as(archive, spelling, name, notify)


def remove_alias(path: str, spelling: str, notify: Notify = ignore, totals: bool = True) -> None:
    with changing(path, notify, totals=totals) as archive:
        part(archive, spelling)


def keep_who_was_seated(archive: Archive, number: int, seated: Mapping[str, str]) -> None:
    """For a game just stored. `seated` is as in `Filing.members`, from before any of its names became another's."""
    members, filing = people_in(archive).members, filings.of(archive, number)

    def has_moved(spelling: str, key: str) -> bool:
        owner = members.owner_of(spelling)
        return owner is not None and members.with_key(key) not in (None, members.with_key(owner.key))

    if moved := {spelling: key for spelling, key in seated.items() if has_moved(spelling, key)}:
        with keeping(archive) as keeper:
            keeper.refile(number, filing._replace(members={**filing.members, **moved}))


def forget_who_played(archive: Archive, number: int, names: Iterable[str]) -> None:
    """For names that are typed into a game afresh: whom they stood for in an earlier revision no longer holds."""
    filing, keys = filings.of(archive, number), set(map(spelling_key, names))
    if keys & filing.members.keys():
        meant = {key: member for key, member in filing.members.items() if key not in keys}
        with keeping(archive) as keeper:
            keeper.refile(number, filing._replace(members=meant))


def say_who_played(archive: Archive, number: int, written: str, member: Member) -> None:
    """Have a name in one game stand for this member."""
    game, filing = revisions.current_of(counting(archive, number)).read(), filings.of(archive, number)
    names = {seat: game.read_player(seat).name for seat in game.players if game.read_player(seat).kind == "member"}
    seat = next((seat for seat, name in names.items() if name_key(name) == name_key(written)), None)
    if seat is None:
        raise UkarecError(f"Game {number} has no {quoted(written)}. Its record names {listed(names.values())}.")
    people = People(archive)
    if any(people.member_at(game, other, filing) == member for other in names if other != seat):
        raise UkarecError(f"{member.name} has another seat in game {number}. Choose someone else.")
    meant = {**filing.members, spelling_key(names[seat], game.player_id(seat)): member.key}
    with keeping(archive) as keeper:
        keeper.refile(number, filing._replace(members=meant))
