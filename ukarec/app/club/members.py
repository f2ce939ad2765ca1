"""List, add, rename and join the club's members. No record is changed."""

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
from ukarec.archive.people import People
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


def _pair_subject(one: str, other: str) -> str:
    return "\n".join(sorted(map(name_key, (one, other))))


def lookalikes(archive: Archive) -> list[tuple[str, str]]:
    """Names that look alike, until the secretary says that they are two people. The rarer spelling comes first."""
    alike = People(archive).likely_aliases()
    return [two for two in alike if not decisions.value_of(archive, Kind.TOLD_APART, _pair_subject(*two))]


def tell_apart(archive: Archive, one: str, other: str) -> None:
    if (one, other) in lookalikes(archive):
        decisions.decide(archive, Kind.TOLD_APART, _pair_subject(one, other), True)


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


def enrol(archive: Archive, typed: str) -> Member:
    """Put a name on the roster. If it is another member's former name, they keep the games already stored under it."""
    name, members = members_name(typed), Members(archive)
    if found := members.going_by(name):
        return found[0] if found[0].is_enrolled else members.store(found[0]._replace(is_enrolled=True))
    with keeping(archive) as keeper:
        return keeper.add_namesake(name)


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
