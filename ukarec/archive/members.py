"""The club's members, and which spellings stand for each. No record is ever rewritten."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.revisions import storable
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.names import name_key, tidy_name

#: The setting that holds the highest number given to a member.
LAST_MEMBER = "last_member"


class Member(NamedTuple):
    #: The `spelling_key` under which they first played. It is the same in every archive, as their number may not be.
    key: str
    number: int
    #: Each name that they have gone by, the present one last.
    names: tuple[str, ...]
    #: The `id` that records give them.
    id: str | None = None
    #: The key of the member whom they turned out to be.
    joined_to: str | None = None
    #: Whether someone put them on the roster, where they then are even with no game.
    is_enrolled: bool = False

    @property
    def name(self) -> str:
        return self.names[-1]

    @staticmethod
    def from_stored(key: str, value: dict[str, Any]) -> "Member":
        return Member(key, **value)._replace(names=tuple(value["names"]))

    def to_stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "key" and value}


class _Spelling(NamedTuple):
    text: str
    member: str


def spelling_key(name: str, identifier: str = "") -> str:
    """What a player in a record is looked up by. No name holds a tab."""
    return storable(f"id\t{identifier}" if identifier else name_key(name))


class Members:
    """All of an archive's members. Each change is stored as it is made."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._by_key: dict[str, Member] = {}
        self._keys_by_name: dict[str, set[str]] = defaultdict(set)
        #: The spellings that do not stand for the member whose key they are.
        self._spellings = {one.subject: _Spelling(*one.value) for one in decisions.in_force(archive, Kind.SPELLING)}
        #: The keys of those whose name is only ukarec's proposal.
        self.proposed: set[str] = set()
        stored = decisions.in_force(archive, Kind.MEMBER)
        for decision in reversed(stored):
            member = Member.from_stored(decision.subject, decision.value)
            # Two archives may each have joined one of two members to the other. The earlier joining gives way.
            is_a_circle = member.joined_to is not None and self._last_key(member.joined_to) == member.key
            self._index(member._replace(joined_to=None) if is_a_circle else member)
            if decision.decided == decisions.PROPOSED:
                self.proposed.add(member.key)

    def _index(self, member: Member) -> None:
        if old := self._by_key.get(member.key):
            self._keys_by_name[name_key(old.name)].discard(member.key)
        self._by_key[member.key] = member
        if not member.joined_to:
            self._keys_by_name[name_key(member.name)].add(member.key)

    def _last_key(self, key: str) -> str:
        while (member := self._by_key.get(key)) and member.joined_to:
            key = member.joined_to
        return key

    def __iter__(self) -> Iterator[Member]:
        """Those who are not joined to another."""
        return (member for member in self._by_key.values() if not member.joined_to)

    def with_key(self, key: str) -> Member | None:
        """The member, or the one whom they have been joined to."""
        return self._by_key.get(self._last_key(key))

    def owner_of(self, spelling: str) -> Member | None:
        """The member whose own spelling this is, even if they have since been joined to another."""
        return self._by_key.get(self._spellings[spelling].member if spelling in self._spellings else spelling)

    def spelt(self, name: str, identifier: str = "") -> Member | None:
        """The member whom a player in a record stands for, if that is stored."""
        owner = self.owner_of(spelling_key(name, identifier))
        return self.with_key(owner.key) if owner else None

    def going_by(self, name: str) -> list[Member]:
        return [self._by_key[key] for key in sorted(self._keys_by_name.get(name_key(name), ()))]

    def likely(self, name: str, identifier: str = "") -> Member | None:
        """As `spelt`; or else the one member of that name, unless the two have different ids."""
        if member := self.spelt(name, identifier):
            return member
        namesakes = self.going_by(name) or list(filter(None, [self.spelt(name)]))
        return namesakes[0] if len(namesakes) == 1 and not (identifier and namesakes[0].id) else None

    def label(self, member: Member) -> str:
        """The name, with the id or number added where two members share it."""
        namesakes = [other for other in self.going_by(member.name) if other.key != member.key]
        if member.id and namesakes:
            return f"{member.name} ({member.id})"
        is_shared = any(not other.id and other.number < member.number for other in namesakes)
        return f"{member.name} (No. {member.number})" if is_shared else member.name

    def named(self, typed: str) -> list[Member]:
        """Everyone whom a user may mean by a name, a label, an id or another spelling."""
        bare = typed.rpartition(" (")[0]
        labelled = [one for one in self.going_by(bare) if name_key(self.label(one)) == name_key(typed)]
        others = dict.fromkeys([self.spelt(typed), self.spelt("", typed.strip())])
        return self.going_by(typed) or labelled or list(filter(None, others))

    def one_named(self, typed: str) -> Member | None:
        found = self.named(typed)
        exact = [member for member in found if name_key(self.label(member)) == name_key(typed)]
        if len(exact or found) > 1:
            raise UkarecError(f"{quoted(typed)} could be {listed(map(self.label, found), 'or')}. Give one of those.")
        return next(iter(exact or found), None)

    def aliases(self) -> dict[str, str]:
        """Each other spelling, and the name of the member whom it stands for."""
        texts = [name for member in self._by_key.values() for name in member.names]
        texts += [one.text for key, one in self._spellings.items() if key == spelling_key(one.text)]
        named = ((text, self.spelt(text)) for text in texts)
        found = {
            name_key(text): (text, one.name) for text, one in named if one and name_key(text) != name_key(one.name)
        }
        return dict(sorted(found.values()))

    def store(self, member: Member, is_proposal: bool = False) -> Member:
        write = decisions.propose if is_proposal else decisions.decide
        write(self._archive, Kind.MEMBER, member.key, member.to_stored())
        self._index(member)
        return member

    def give_spelling(self, member: Member, name: str, identifier: str = "", is_proposal: bool = False) -> None:
        key = spelling_key(name, identifier)
        if (owner := self.owner_of(key)) is None or owner.key != member.key:
            self._spellings[key] = _Spelling(name, member.key)
            write = decisions.propose if is_proposal else decisions.decide
            write(self._archive, Kind.SPELLING, key, self._spellings[key])

    def _drop_spelling(self, name: str) -> None:
        if self._spellings.pop(spelling_key(name), None):
            decisions.decide(self._archive, Kind.SPELLING, spelling_key(name), None)

    def add(self, name: str, identifier: str = "", is_enrolled: bool = False) -> Member:
        """A new member, for whom this spelling stands from now on, even if it was another's."""
        own = spelling_key(name, identifier)
        key = next(key for n in count(1) if (key := f"{own}\n{n}" if n > 1 else own) not in self._by_key)
        number = self._archive.next_number(LAST_MEMBER)
        member = Member(key, number, (name,), identifier or None, is_enrolled=is_enrolled)
        self.store(member, is_proposal=key == own and not is_enrolled)
        self.give_spelling(member, name, identifier)
        return member

    def _keep_name_as_spelling(self, member: Member) -> None:
        """Someone who is known by an id has no spelling yet."""
        if self.owner_of(spelling_key(member.name)) is None:
            self.give_spelling(member, member.name)

    def rename(self, member: Member, name: str) -> Member:
        """The former name still stands for them."""
        self._keep_name_as_spelling(member)
        if (owner := self.spelt(name)) is None or owner.key != member.key:
            self.give_spelling(member, name)
        former = [old for old in member.names if name_key(old) != name_key(name)]
        return self.store(member._replace(names=(*former, name)))

    def join(self, member: Member, into: Member) -> None:
        self._keep_name_as_spelling(member)
        self.store(member._replace(joined_to=into.key))

    def count_as(self, member: Member | None, spelling: str, name: str) -> Member:
        """Have a spelling, and its member if it has one, count as whoever has `name`. If nobody has, it is a rename."""
        spelling, name = tidy_name(storable(spelling)), tidy_name(storable(name))
        target = self.one_named(name)
        if member is None:
            target = target or self.add(name)
            self.give_spelling(target, spelling)
        elif target is None or target.key == member.key:
            target = self.rename(member, name)
        else:
            self.join(member, target)
        return target

    def part(self, spelling: str) -> None:
        """Undo whatever made this spelling stand for another name: a joining, a rename, or a mere alias."""
        key, owner = name_key(spelling), self.owner_of(spelling_key(spelling))
        if owner is None or (key == name_key(owner.name) and not owner.joined_to):
            hint = did_you_mean(spelling, self.aliases())
            raise UkarecError(f"{quoted(spelling)} is not an alias in {self._archive.name}.{hint}")
        keys = list(map(name_key, owner.names))
        if key not in keys:
            return self._drop_spelling(spelling)
        kept = keys.index(key) + 1
        later = [name for name in owner.names[kept:] if self.owner_of(spelling_key(name)) == owner]
        followers = self._counted_as_since_rename(owner, later[0]) if later else []
        for name in later:
            self._drop_spelling(name)
        self.store(owner._replace(names=owner.names[:kept], joined_to=None))
        for member, text in followers:
            target = self.spelt(owner.name) or self.add(owner.name)
            self.join(member, target) if member else self.give_spelling(target, text)
        return None

    def _counted_as_since_rename(self, member: Member, name: str) -> list[tuple[Member | None, str]]:
        """The members and spellings that were joined to this one under a new name, and so belong with that name."""

        def decided(kind: Kind, subject: str) -> str:
            decision = decisions.find(self._archive, kind, subject)
            return decision.decided if decision else ""

        since, own = decided(Kind.SPELLING, spelling_key(name)), set(map(spelling_key, member.names))
        joined = [one for one in self._by_key.values() if one.joined_to == member.key]
        spellings = [key for key, one in self._spellings.items() if one.member == member.key and key not in own]
        return [
            *((one, one.name) for one in joined if decided(Kind.MEMBER, one.key) >= since),
            *((None, self._spellings[key].text) for key in spellings if decided(Kind.SPELLING, key) >= since),
        ]
