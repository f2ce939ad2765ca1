"""Files and archives alike become a Selection, by way of a temporary archive where need be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby

from ukarec.archive import database, people
from ukarec.archive.adding import ADDED, Adder, Outcome
from ukarec.archive.backup import is_backup, restore
from ukarec.archive.database import Archive
from ukarec.archive.selection import Filters, Selection, opened
from ukarec.cli.batch import Batch
from ukarec.cli.console import tell
from ukarec.errors import counted
from ukarec.sources import is_archive, open_source
from ukarec.stats import coverage


def load(archive: Archive, batch: Batch, report: Callable[[Outcome], None]) -> Adder:
    """Add a batch's games to an archive. Backups among its sources are restored first."""
    adder = Adder(archive, batch.options, report)
    for given in batch.inputs:
        if not given.in_folder and is_archive(given.path):
            with database.reading(given.path) as other:
                people.adopt(archive, people.aliases_of(other))
    backups = [given for given in batch.inputs if is_backup(given.path)]
    for given in backups:
        batch.inputs.remove(given)
        if given.in_folder:
            tell(f"{given.path}: skipped: a backup is read only when it is named.")
            continue
        with open_source(given.path) as source:
            restore(adder, source)
    if batch.inputs or all(given.in_folder for given in backups):
        games = (checked for checked, _ in batch.readable())
        # The numbers start again when one file is named twice running.
        last, passes = ("", 0), 0

        def pass_of(source: str, number: int) -> int:
            nonlocal last, passes
            passes += source != last[0] or number <= last[1]
            last = source, number
            return passes

        for _, of_one_source in groupby(games, lambda checked: pass_of(checked.entry.source, checked.entry.number)):
            adder.add_source(of_one_source)
    adder.finish()
    return adder


@contextmanager
def selected(batch: Batch, filters: Filters) -> Iterator[Selection]:
    """The batch's games that pass the filters, each counted once. `batch.exit()` afterwards gives the exit code."""
    options, paths = batch.options, batch.paths
    if len(paths) == 1 and not batch.inputs[0].in_folder and is_archive(paths[0]) and not options.force_rules:
        with opened(paths[0]) as archive:
            if options.rules:
                tell(f"{paths[0]} states its own rules, so they are used. To choose among its games, use --ruleset.")
            selection = Selection(archive, filters, options.pick)
            batch.invalid = coverage(selection)["with_errors"]
            yield selection
        return
    with database.temporary() as archive:
        doubtful = 0

        def count_doubts(outcome: Outcome) -> None:
            nonlocal doubtful
            doubtful += outcome.resembles is not None

        tally = load(archive, batch, count_doubts).tally
        selection = Selection(archive, filters)
        remarks = {
            "Could not be read, so left out: {}.": batch.unreadable,
            "Met more than once, and counted once: {}.": tally.total() - tally[ADDED],
            "Like another game, but not certainly the same, so counted as well: {}.": doubtful,
        }
        selection.notes += [text.format(counted(games, "game")) for text, games in remarks.items() if games]
        batch.invalid = batch.unreadable + coverage(selection)["with_errors"]
        yield selection
