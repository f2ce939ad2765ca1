"""Files and archives alike become a Selection, by way of a temporary archive where need be."""

from collections.abc import Iterator
from contextlib import contextmanager

from ukarec.app.games.browsing import picked_numbers
from ukarec.app.games.changes import notify_of_upgrade
from ukarec.app.games.editing import counting
from ukarec.app.importing.adding import load
from ukarec.app.notices import Notice
from ukarec.app.reading.batch import Batch
from ukarec.archive import database
from ukarec.archive.adding import Adder
from ukarec.archive.holding import Answer
from ukarec.archive.revising import KEPT_ASIDE, KNOWN, REVISED
from ukarec.archive.selection import Filters, Selection, opened
from ukarec.model.errors import Suggestion, counted
from ukarec.stats import coverage


@contextmanager
def selected(batch: Batch, filters: Filters, answer: str | None = None) -> Iterator[Selection]:
    """The batch's games that pass the filters, each counted once. `batch.invalid` counts those with errors.

    Among files, `answer` is the value of an `Answer`, and settles whatever would be held.
    """
    options, inputs = batch.options, batch.inputs
    is_one_archive = len(inputs) == 1 and inputs[0].is_archive and not inputs[0].in_folder and inputs[0].data is None
    if is_one_archive and not options.force_rules:
        with opened(path := inputs[0].path) as archive:
            if options.preset or options.changes:
                batch.notify(Notice(f"{path} states its own rules, so they are used.", Suggestion("ruleset")))
            if options.pick is not None:
                counting(archive, picked_numbers(archive, options.pick, batch.notify)[0])
            selection = Selection(archive, filters, options.pick)
            notify_of_upgrade(archive, batch.notify)
            batch.invalid = coverage(selection)["with_errors"]
            yield selection
        if selection.held:
            batch.notify(Notice(f"{path} has held games to settle.", Suggestion("list_doubts")))
        return
    with database.temporary() as archive:
        load(adder := Adder(archive), batch, answer=Answer(answer) if answer else None)
        selection = Selection(archive, filters)
        remarks = {
            "Could not be read, so left out: {}.": batch.unreadable,
            "Met more than once, and counted once: {}.": adder.tally[KNOWN] + adder.tally[KEPT_ASIDE],
            "Met again, longer or corrected, and counted once, as last met: {}.": adder.tally[REVISED],
        }
        selection.notes += [text.format(counted(games, "game")) for text, games in remarks.items() if games]
        batch.invalid = batch.unreadable + coverage(selection)["with_errors"]
        yield selection
    if selection.held:
        batch.notify(Notice("Say what the held results are.", Suggestion("answer", tuple(Answer))))
