"""Which games a chart or a report covers, in words, so that a filtered one never passes for the whole."""

from datetime import date

from ukarec.archive.selection import Filters, Selection
from ukarec.errors import UkarecError, counted, listed, quoted

# Not strftime, whose names follow the locale.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MOST_RULE_SETS = 3


def day_text(iso: str) -> str:
    day = date.fromisoformat(iso[:10])
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def require_games(selection: Selection) -> None:
    if not selection.count:
        why = "There are no games to show." if selection.is_everything else "No game passes the filters."
        raise UkarecError(" ".join([why, *selection.notes, "Check the sources and the options."]))


def sole_event(selection: Selection) -> str | None:
    """The event, when every game has the same one."""
    events = selection.archive.execute(f"SELECT DISTINCT event FROM game WHERE {selection.chosen} LIMIT 2").fetchall()
    return events[0][0] if len(events) == 1 else None


def scope_of(selection: Selection) -> str:
    """`72 games of uka, 6 Mar 2026 to 24 Apr 2026`."""
    execute, games = selection.archive.execute, f"FROM game WHERE {selection.chosen}"
    rules = [name for (name,) in execute(f"SELECT DISTINCT rules {games} ORDER BY 1 LIMIT {_MOST_RULE_SETS + 1}")]
    first, last, dated = execute(f"SELECT min(date), max(date), count(date) {games}").fetchone()
    parts = [f"{counted(selection.count, 'game')} of {'many rule sets' if rules[_MOST_RULE_SETS:] else listed(rules)}"]
    if dated:
        undated = f" ({selection.count - dated:,} with no date)" * (dated < selection.count)
        parts.append(" to ".join(dict.fromkeys(map(day_text, (first, last)))) + undated)
    return ", ".join(parts)


def filters_sentence(filters: Filters) -> str:
    conditions = [
        filters.players and f"played by {listed(filters.players)}",
        filters.partner and f"with {filters.partner} as partner",
        filters.opponents and f"against {listed(filters.opponents)}",
        filters.since and f"from {day_text(filters.since)}",
        filters.until and f"until {day_text(filters.until)}",
        filters.event and f"whose event contains {quoted(filters.event)}",
        filters.preset and f"under {filters.preset} rules",
        filters.outcomes and f"with {listed(f'a {outcome}' for outcome in filters.outcomes)}",
        filters.findings is not None and ("with findings" if filters.findings else "with no findings"),
    ]
    said = ", ".join(condition for condition in conditions if isinstance(condition, str))
    return said and f"Only games {said}."
