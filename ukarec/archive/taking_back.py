"""Undo the answer that was given about an import, so that its games are held and asked about again."""

from ukarec.archive import doubts, revisions, sources
from ukarec.archive.adding import Adder
from ukarec.archive.connection import Archive
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.holding import hold_lookalikes
from ukarec.archive.keeping import Keeper
from ukarec.archive.revisions import REVISION, WITHDRAWN, Revision


def undo_correction_by(keeper: Keeper, merged: list[Revision]) -> None:
    """If a merged game's record was given to the game that stands for it, that one gets its earlier record back."""
    kept, own = revisions.merged_into(keeper.archive, merged), revisions.current_of(merged)
    if kept and not revisions.withdrawal_of(kept):
        *earlier, current = (one for one in kept if one.kind == REVISION)
        if earlier and (current.origin, current.record) == (own.origin, own.record):
            keeper.follow(kept, earlier[-1])


def _merged_side(archive: Archive, row: DoubtRow) -> list[Revision] | None:
    """The history of whichever of the two was merged into the other."""
    for game, other in ((row.game, row.other), (row.other, row.game)):
        if revisions.original_of(history := revisions.history(archive, game)) == other:
            return history
    return None


def answered_doubts(archive: Archive, source_key: str) -> list[DoubtRow]:
    """The settled doubts of this source's last import that had any, but for those whose game was withdrawn since."""
    by_import: dict[str, list[DoubtRow]] = {}
    for row in doubts.holding_any_of(archive, sources.games_from(archive, source_key)):
        first = revisions.history(archive, row.other)[0]
        counting = len(revisions.not_withdrawn(archive, row[:2]))
        are_counted_apart = row.state == doubts.SEPARATE and counting == 2
        if first.file == source_key and (are_counted_apart or (counting and _merged_side(archive, row))):
            by_import.setdefault(first.origin, []).append(row)
    return next(reversed(by_import.values()), [])


def hold_if_entered_again(adder: Adder, game: int, withdrawn_at: str) -> None:
    """For a game that counts again, whose result may have been entered afresh while it was out."""
    archive = adder.archive
    hold_lookalikes(adder, [game], lambda other: revisions.history(archive, other)[0].added >= withdrawn_at)


def take_back(adder: Adder, rows: list[DoubtRow]) -> None:
    """Given some `answered_doubts`. The games that their import withdrew count again too."""
    archive, keeper, withdrawn_at = adder.archive, adder.keeper, {}
    for row in rows:
        if merged := _merged_side(archive, row):
            undo_correction_by(keeper, merged)
            keeper.follow(merged, revisions.current_of(merged))
        doubts.reopen(archive, row)
    first = revisions.history(archive, rows[0].other)[0]
    for history in list(revisions.withdrawn_histories(archive)):
        ending = revisions.withdrawal_of(history)
        if ending and (ending.kind, ending.source) == (WITHDRAWN, first.source) and ending.added >= first.added:
            keeper.follow(history, revisions.current_of(history))
            withdrawn_at[ending.game] = ending.added
    adder.finish()
    for game, time in withdrawn_at.items():
        hold_if_entered_again(adder, game, time)
