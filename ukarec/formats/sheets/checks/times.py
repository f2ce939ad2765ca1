"""Dates and times that may not be what was meant."""

import re
from collections.abc import Sequence

from ukarec.formats.dates import is_date, settle_order
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.model.errors import quoted


def report_early_hours(drafts: Sequence[Draft]) -> None:
    """Times with no am or pm are read on the 24-hour clock, which puts 1:30 before 12:30."""
    dates = {draft: date for draft in drafts if "T" in (date := draft.record.get("date", ""))}
    hours = {draft: int(date[11:13]) for draft, date in dates.items()}
    if not hours or max(hours.values()) > 12 or hours[first := min(hours, key=hours.__getitem__)] > 8:
        return
    late = {dates[draft][:10] for draft, hour in hours.items() if hour > 9}
    crossing = [draft for draft, hour in hours.items() if 0 < hour < 6 and dates[draft][:10] in late]
    first = next(iter(crossing), first)
    place = first.lines[0].place("time" if first.lines[0].has("time") else "date")
    message = f"Times are read on the 24-hour clock, so {dates[first][11:16]} is in the morning"
    if crossing:
        first.warn(f"{message}, and this game is put before that day's noon games. If it was later, add pm.", place)
    else:
        first.assume(f"{message}.", place)


def report_swapped_dates(drafts: Sequence[Draft], notes: Notes) -> None:
    """A spreadsheet set to the other order takes 6/3 as 3 June, and leaves 13/3 as text."""
    dated = {draft.lines[0].text("date"): draft.lines[0] for draft in reversed(drafts)}
    stored = {text: found for text in dated if (found := re.match(r"\d{4}-(\d\d)-(\d\d)", text))}
    typed = [text for text in dated if text not in stored and is_date(text)]
    swapped = [text for text, found in stored.items() if found[1] != found[2]]
    are_too_late = typed and all(settle_order([text]) for text in typed)
    if swapped and are_too_late and all(found[2] <= "12" for found in stored.values()):
        message = (
            f"Only days past the 12th are stored as text, such as {quoted(typed[0])}, so the spreadsheet may have "
            f"swapped day and month in the others, such as {swapped[-1]}. They are read as stored: check them."
        )
        notes.add("rows_disagree", "warning", message, dated[swapped[-1]].place("date"))
