"""An archive as a source of games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ukarec.archive import database, derived, doubts, revisions
from ukarec.archive.backup import BackupReader
from ukarec.archive.connection import Damaged
from ukarec.archive.selection import Selection
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import labelled
from ukarec.formats.source import Source
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.model.findings import Finding, malformed

_SETTLE = Suggestion("archive_doubts")


def archive_entries(path: str, options: ReadOptions, data: bytes | None = None) -> Iterator[Entry]:
    """Each game's current record, under the number that `archive list` shows."""
    with database.snapshot(path, data) as archive:
        if options.pick is not None:
            derived.bring_up_to_date(archive)
        chosen = "1" if options.pick is None else Selection(archive, pick=options.pick).kept
        warnings = warnings_of(doubts.unsettled(archive))
        for revision, digest in revisions.stored(archive, f"{chosen} AND {revisions.CURRENT}"):
            if revision.digest == digest:
                entry = _under_chosen_rules(revisions.entry_in(archive, revision), options)
                entry.findings += warnings.get(revision.game, ())
            else:
                entry = Entry(None, [malformed(str(Damaged(path, "this game is not as it was stored")))])
            yield labelled(entry, path, revision.game, "archive", options)


def backup_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    """The same for a backup. Damage is a `malformed` finding, and ends it."""
    number = 0
    try:
        reader = BackupReader(source)
        warnings = warnings_of(row for row in reader.head.doubts if row.state == doubts.OPEN)
        # A doubt stands only while both games count, which for a later game is not yet known; so the later has it.
        counted: set[int] = set()
        for history in reader.histories():
            if not revisions.withdrawal_of(history):
                current = revisions.current_of(history)
                entry, number = _under_chosen_rules(revisions.stored_entry(current, source.name), options), current.game
                entry.findings += [one for one in warnings.get(number, ()) if int(one.about or 0) in counted]
                counted.update([number] if number in warnings else ())
                yield labelled(entry, source.name, number, "archive", options)
    except UkarecError as error:
        yield Entry(None, [malformed(str(error))], source=source.name, number=number + 1)


def warnings_of(rows: Iterable[doubts.DoubtRow]) -> dict[int, list[Finding]]:
    """By game. Each is `about` the other game of its pair."""
    found = defaultdict(list)
    for row in rows:
        for game, other in (row[:2], row[1::-1]):
            finding = doubts.finding_of(row, f"game {other}", is_the_held_one=game == row.other)
            found[game].append(replace(finding, about=str(other), suggestion=_SETTLE))
    return found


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
