"""Count several spellings as one player. No record is changed."""

from typing import NamedTuple

from ukarec.app.games.changes import changing, notify_of_doubts
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.archive import people
from ukarec.archive.rechecking import doubt_after_alias
from ukarec.archive.selection import opened
from ukarec.model.errors import UkarecError, did_you_mean, quoted


class Alias(NamedTuple):
    spelling: str
    name: str
    #: The two only look alike, and have not been joined.
    suggested: bool


def list_aliases(path: str) -> list[Alias]:
    """The aliases in force, and then the likely ones."""
    with opened(path) as archive:
        joined = [Alias(*two, suggested=False) for two in people.aliases_of(archive).items()]
        return joined + [Alias(*two, suggested=True) for two in people.People(archive).likely_aliases()]


def add_alias(path: str, spelling: str, name: str, notify: Notify = ignore) -> str:
    """Count `spelling` as the player `name`. Returns the name it now counts as, since `name` may be an alias too."""
    with changing(path, notify) as archive:
        everyone = people.People(archive)
        odd = everyone.named(spelling)
        games, others = everyone.games_of(odd), everyone.games_of(everyone.named(name) - odd)
        if not odd:
            notify(Notice(f"Nobody is called {quoted(spelling)} so far.{did_you_mean(spelling, everyone.labels)}"))
        elif together := games & others:
            raise UkarecError(f"{spelling} and {name} both played in game {min(together)}, so they are two people.")
        name = people.join(archive, spelling, name)
        notify_of_doubts(doubt_after_alias(archive, games, others), notify)
        return name


def remove_alias(path: str, spelling: str, notify: Notify = ignore) -> None:
    with changing(path, notify) as archive:
        people.part(archive, spelling)
