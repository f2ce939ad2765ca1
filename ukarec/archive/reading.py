"""An archive as a source of games."""

from collections.abc import Iterator
from dataclasses import replace

from ukarec.archive import database, revisions
from ukarec.archive.selection import Selection, opened
from ukarec.errors import UkarecError
from ukarec.findings import malformed
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import labelled


def archive_entries(path: str, options: ReadOptions) -> Iterator[Entry]:
    """Each game's current record, under the number that `archive list` shows."""
    with database.reading(path) if options.pick is None else opened(path) as archive:
        chosen = "1" if options.pick is None else Selection(archive, pick=options.pick).chosen
        for revision, digest in revisions.stored(archive, f"{chosen} AND {revisions.CURRENT}"):
            if revision.digest == digest:
                entry = _under_chosen_rules(revisions.entry_in(archive, revision), options)
            else:
                entry = Entry(None, [malformed(str(database.Damaged(path, "this game is not as it was stored")))])
            yield labelled(entry, path, revision.game, "archive", options)


def _under_chosen_rules(entry: Entry, options: ReadOptions) -> Entry:
    if not options.force_rules or entry.game is None:
        return entry
    try:
        rules = options.rules_for(entry.game.rules)
    except UkarecError as error:
        return Entry(None, [malformed(str(error))])
    if rules.players != entry.game.rules.players:
        problem = f"The game has {entry.game.rules.players} players, but the forced rules are for {rules.players}."
        return Entry(None, [malformed(f"{problem} Force other rules.")])
    return replace(entry, game=entry.game.model_copy(update={"rules": rules}))
