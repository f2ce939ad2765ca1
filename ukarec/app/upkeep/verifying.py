"""Check that nothing in an archive has been altered or damaged."""

from ukarec.app.notices import Meter, Notice, Notify, ignore, unmetered
from ukarec.archive import database, derived, files, revisions
from ukarec.archive.connection import Damaged
from ukarec.archive.kept_totals import DamagedTotals
from ukarec.archive.verify import REBUILD, RESTORE, Damage, problems
from ukarec.model.errors import Suggestion
from ukarec.stats.totals import keep_ready, kept_totals_are_right


def _rebuild(path: str, meter: Meter) -> None:
    with files.locked_for_reading(path) as archive:
        last_game = archive.number("last_game")
    with meter("Rebuilding", last_game) as reach, database.writing(path, rebuilding=reach) as archive:
        keep_ready(archive)


def verify_archive(
    path: str, rebuild: bool = False, notify: Notify = ignore, meter: Meter = unmetered
) -> tuple[int, list[Damage]]:
    """The number of games, and any damage. With `rebuild`, the facts are first derived again from the records."""
    games = 0
    found: list[Damage] = []
    try:
        if rebuild:
            _rebuild(path, meter)
        with (
            database.snapshot(path, even_damaged=True) as archive,
            meter("Checking", archive.number("last_game")) as reach,
        ):
            found.extend(problems(archive, reach))
            games = revisions.game_count(archive)
            if not derived.is_current(archive):
                notify(Notice("Another release of ukarec derived this archive's facts.", Suggestion("rebuild")))
            elif not found and not kept_totals_are_right(archive):
                found.append(Damage(None, f"The totals kept for the standings are not what the games give. {REBUILD}"))
    except DamagedTotals as error:
        found.append(Damage(None, str(error)))
    except Damaged as error:
        found.append(Damage(None, f"The file is damaged: {error.why}. {RESTORE}"))
    return games, found
