"""Check that nothing in an archive has been altered or damaged."""

from ukarec.app.changes import changing
from ukarec.app.notices import Meter, Notice, Notify, ignore, unmetered
from ukarec.archive import database, derived, revisions
from ukarec.archive.verify import REBUILD, RESTORE, Damage, problems
from ukarec.model.errors import Suggestion
from ukarec.stats.totals import kept_totals_are_right


def verify_archive(
    path: str, rebuild: bool = False, notify: Notify = ignore, meter: Meter = unmetered
) -> tuple[int, list[Damage]]:
    """The number of games, and any damage. With `rebuild`, the facts are first derived again from the records."""
    games = 0
    found: list[Damage] = []
    try:
        if rebuild:
            with changing(path, notify) as archive, meter("Rebuilding", archive.setting("last_game", 0)) as reach:
                derived.rebuild(archive, reach)
        with database.reading(path) as archive, meter("Checking", archive.setting("last_game", 0)) as reach:
            found.extend(problems(archive, reach))
            games = revisions.game_count(archive)
            if not derived.is_current(archive):
                notify(Notice("Another release of ukarec derived this archive's facts.", Suggestion("rebuild")))
            elif not found and not kept_totals_are_right(archive):
                found.append(Damage(None, f"The totals kept for the standings are not what the games give. {REBUILD}"))
    except database.DamagedTotals as error:
        found.append(Damage(None, str(error)))
    except database.Damaged as error:
        found.append(Damage(None, f"The file is damaged: {error.why}. {RESTORE}"))
    return games, found
