"""The checks: slips, doubles and totals that show only across a source's games. They report, and change nothing."""

from collections.abc import Sequence

from ukarec.formats.entry import ReadOptions
from ukarec.formats.sheets.checks import doubles, names, results, times
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.notes import Notes


def report_on(drafts: Sequence[Draft], options: ReadOptions, notes: Notes) -> None:
    # An exported game is as it was recorded.
    typed = [draft for draft in drafts if draft.readable and not draft.states_rules]
    doubles.report_copies(drafts)
    doubles.report_double_bookings(typed)
    names.report_near_misses(drafts)
    names.report_odd_names(typed, notes)
    results.report_short_scores(typed, options, notes)
    results.report_remarks(typed)
    results.report_row_totals(typed, notes)
    times.report_early_hours(typed)
    times.report_swapped_dates(typed, notes)
