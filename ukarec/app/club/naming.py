"""Find the typed names of which it must be asked who is meant."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ukarec.archive import filings
from ukarec.archive.connection import Archive
from ukarec.archive.members import Members
from ukarec.archive.people import People
from ukarec.model.names import NameKind, look_alike, name_key, name_letters
from ukarec.model.record import Game

_MOST_OFFERED = 4


class NameQuestion(NamedTuple):
    """Is this name one of these members, or a new one?"""

    name: str
    members: list[str]
    #: Whether it has stood for the one member until now. If not, it only looks like theirs.
    is_theirs: bool


def question_on_name(members: Members, name: str, roster: Iterable[str] = ()) -> NameQuestion | None:
    """For a member's former name or other spelling, or a new name that looks like one on the `roster`.

    A spelling that is already known to be a member's name without its macrons or marks is not asked about.
    """
    if members.going_by(name):
        return None
    if member := members.spelt(name):
        is_same_name = name_letters(name) == name_letters(member.name)
        return None if is_same_name else NameQuestion(name, [members.label(member)], is_theirs=True)
    alike = [other for other in roster if look_alike(name, other)]
    if not alike or name_key(name) in map(name_key, alike):
        return None
    return NameQuestion(name, alike[:_MOST_OFFERED], is_theirs=False)


def questions_on_names(members: Members, names: Iterable[str], roster: Collection[str] = ()) -> list[NameQuestion]:
    """A name that comes twice is asked about once."""
    distinct = {name_key(name): name for name in names}
    return [question for name in distinct.values() if (question := question_on_name(members, name, roster))]


def names_typed_in(game: Game, before: Game | None = None) -> dict[str, str]:
    """By seat, the members' names that were not in the game `before`. An id already says who is meant."""
    old = set()
    if before:
        old = {name_key(name) for kind, name in map(before.read_player, before.players) if kind is NameKind.MEMBER}
    players = {seat: game.read_player(seat) for seat in game.players if not game.player_id(seat)}
    return {
        seat: name for seat, (kind, name) in players.items() if kind is NameKind.MEMBER and name_key(name) not in old
    }


def second_seats(
    archive: Archive, people: People, game: Game, new: Collection[str], number: int = 0, before: Game | None = None
) -> dict[str, str]:
    """Each seat of a member who has another, and that member. The names in `new` are about to be new members'.

    For a correction, `number` and `before` are the stored game's.
    """
    typed, filing, new_keys = names_typed_in(game, before), filings.of(archive, number), set(map(name_key, new))
    seated, found = set(), {}
    # The seats that were just typed come last, so that they are the ones refused.
    for seat in sorted(game.players, key=lambda seat: seat in typed):
        if seat in typed and name_key(typed[seat]) in new_keys:
            continue
        if member := people.member_at(game, seat, filings.AS_RECORDED if seat in typed else filing):
            if member.key in seated:
                found[seat] = people.members.label(member)
            seated.add(member.key)
    return found
