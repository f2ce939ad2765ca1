"""Enter, correct, withdraw and restore games by number, inside the caller's `changing`. Nothing is erased."""

from collections.abc import Iterator
from contextlib import contextmanager

from ukarec.archive import doubts, entering, revisions, sources
from ukarec.archive.adding import Adder
from ukarec.archive.connection import Archive
from ukarec.archive.holding import hold_lookalikes
from ukarec.archive.keeping import Keeper
from ukarec.archive.nights import ClubNight
from ukarec.archive.revisions import REVISION, Revision
from ukarec.archive.taking_back import hold_if_entered_again, undo_correction_by
from ukarec.model.errors import Suggestion, UkarecError, counted
from ukarec.model.record import Game

TYPED_IN = "typed in"


@contextmanager
def keeping(archive: Archive) -> Iterator[Keeper]:
    keeper = Keeper(archive)
    yield keeper
    keeper.finish()


def history_of(archive: Archive, number: int) -> list[Revision]:
    """All of a game's revisions, whether or not it still counts."""
    if 0 < number < 1 << 62 and (history := revisions.history(archive, number)):
        return history
    raise UkarecError(f"There is no game {number} in {archive.name}.", suggestion=Suggestion("archive_list"))


def counting(archive: Archive, number: int) -> list[Revision]:
    """The revisions of a game that has not been withdrawn or merged."""
    history = history_of(archive, number)
    if ending := revisions.withdrawal_of(history):
        what = f"merged into game {ending.source_game}" if ending.kind == revisions.MERGED else "withdrawn"
        raise UkarecError(f"Game {number} was {what}, so it does not count. Restore it first.")
    return history


def current_game(archive: Archive, number: int) -> Game:
    """Raises if the game was withdrawn, merged or removed."""
    return revisions.current_of(counting(archive, number)).read()


def store_game(archive: Archive, game: Game, source: str = TYPED_IN, filling: str = "") -> int:
    """Store a typed game, in its fixture's place if it has one. `filling` tells one form from another."""
    with keeping(archive) as keeper:
        return entering.enter(keeper, game, source, sources.typed_origin(archive, source, filling or keeper.now))


def store_table_game(archive: Archive, game: Game, night: ClubNight, table: int | str) -> int:
    origin = sources.typed_origin(archive, f"the tables on {night.date}", night.started)
    with keeping(archive) as keeper:
        return entering.enter(keeper, game, f"table {table}", origin, night.event_key)


def correct_game(archive: Archive, number: int, game: Game, source: str = TYPED_IN) -> int:
    """Make this the game's current record. Returns the number of its revision, which is new unless nothing differs."""
    history = counting(archive, number)
    if (current := revisions.current_of(history)).read() == game:
        return current.number
    with keeping(archive) as keeper:
        return keeper.follow(history, *keeper.typed(game, source))


def withdraw_game(archive: Archive, number: int, source: str = "withdrawn by hand") -> None:
    """Any games that were held as its copies then count, unless they look like each other."""
    counting(archive, number)
    adder = Adder(archive)
    adder.withdraw(number, source)
    adder.finish()
    released = {row.other for row in doubts.rows(archive, "game = ?", number) if row.state == doubts.OPEN}
    if len(released) > 1:
        hold_lookalikes(adder, released, released.__contains__)


def revision_of(history: list[Revision], wanted: int | None) -> Revision:
    """The revision with this number, or the current one for None."""
    if wanted is not None and not 0 < wanted <= len(history):
        has = counted(len(history), "revision")
        raise UkarecError(f"There is no revision {wanted}: game {history[0].game} has {has}.")
    return history[wanted - 1] if wanted else revisions.current_of(history)


def restore_game(archive: Archive, number: int, revision: int | None = None) -> int:
    """Bring back a withdrawn or merged game, or an earlier revision. Returns the current revision.

    A game that was held before it was merged is held again.
    """
    history = history_of(archive, number)
    wanted = revision_of(history, revision)
    if wanted.kind not in (REVISION, revisions.COPY):
        wanted = revisions.current_of(history[: wanted.number])
    if wanted is revisions.current_of(history) and not revisions.withdrawal_of(history):
        return wanted.number
    adder, ending = Adder(archive), revisions.withdrawal_of(history)
    undo_correction_by(adder.keeper, history)
    current = adder.keeper.follow(history, wanted._replace(kind=REVISION))
    adder.finish()
    if ending and ending.kind != revisions.MERGED:
        hold_if_entered_again(adder, number, ending.added)
    return current
