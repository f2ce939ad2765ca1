"""Take in another archive's members and events. Each keeps the number that it has here."""

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import DatedDecision, Kind, text_of
from ukarec.archive.events import LAST_EVENT, Events
from ukarec.archive.members import LAST_MEMBER, Member
from ukarec.archive.proposing import follow_event


def _numbered(decision: DatedDecision, number: int) -> DatedDecision:
    return decision._replace(text=text_of(decision.value | {"number": number}))


def _adopt_numbered(archive: Archive, other: Archive, kind: Kind, counter: str) -> None:
    ours = {decision.subject: decision.value["number"] for decision in decisions.in_force(archive, kind)}
    last = archive.number(counter)
    for decision in sorted(decisions.in_force(other, kind), key=lambda decision: decision.value["number"]):
        if decision.subject not in ours:
            ours[decision.subject] = last = max(decision.value["number"], last + 1)
        decisions.adopt(archive, _numbered(decision, ours[decision.subject]))
    archive.set(counter, last)


def adopt_members(archive: Archive, other: Archive) -> None:
    _adopt_numbered(archive, other, Kind.MEMBER, LAST_MEMBER)
    for decision in decisions.of_kind(other, Kind.SPELLING):
        decisions.adopt(archive, decision)


def adopt_events(archive: Archive, other: Archive) -> None:
    _adopt_numbered(archive, other, Kind.EVENT, LAST_EVENT)
    events = Events(archive)
    for filed in events.every():
        follow_event(archive, filed.key, events.with_key(filed.key) or filed)


def put_back_members(archive: Archive, backup: Archive, only_its_own: bool) -> None:
    """Undo the renames and joinings made since a backup: with `only_its_own`, just of the members whom it has."""
    for ours in decisions.in_force(archive, Kind.MEMBER):
        member, theirs = Member.from_stored(ours.subject, ours.value), decisions.find(backup, Kind.MEMBER, ours.subject)
        if theirs:
            wanted = Member.from_stored(ours.subject, theirs.value)._replace(number=member.number)
        else:
            wanted = member if only_its_own else member._replace(names=member.names[:1], joined_to=None)
        if wanted != member:
            decisions.decide(archive, Kind.MEMBER, member.key, wanted.to_stored())
    for ours in decisions.of_kind(archive, Kind.SPELLING):
        spelling = decisions.value_of(backup, Kind.SPELLING, ours.subject)
        if spelling != ours.value and (spelling or not (only_its_own or ours.decided == decisions.PROPOSED)):
            decisions.decide(archive, Kind.SPELLING, ours.subject, spelling)
