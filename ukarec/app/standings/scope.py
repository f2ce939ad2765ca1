"""Which games a chart or a report covers, in words, so that a filtered one never passes for the whole."""

from contextlib import suppress
from datetime import date, datetime

from ukarec.archive.listing import overview, rule_sets
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, listed, quoted
from ukarec.stats import coverage
from ukarec.stats.history import night_label

# Not strftime, whose names follow the locale.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MOST_RULE_SETS = 3


def day_text(iso: str) -> str:
    day = date.fromisoformat(iso[:10])
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def moment_text(iso: str) -> str:
    """A stored time, in this computer's zone."""
    time = datetime.fromisoformat(iso)
    # Windows has no zone for a time before 1970 or after 3000, which a wrong clock can leave.
    with suppress(OSError, OverflowError):
        time = time.astimezone()
    return f"{day_text(time.isoformat())}, {time:%H:%M}"


def night_text(label: str) -> str:
    """A night's label, or any heading, as people say it: an ISO day at its start is put in words."""
    day, space, rest = label.partition(" ")
    try:
        return day_text(day) + space + rest if len(day) == len("2026-03-13") else label
    except ValueError:
        return label


def scope_of(selection: Selection) -> str:
    """The games in a phrase: `72 games of uka, 6 Mar 2026 to 24 Apr 2026`."""
    rules, games = rule_sets(selection), overview(selection)
    found = coverage(selection)
    # A tally or a night's total is one player's score, not a table's game.
    scores = found["tallies"] + found["night_totals"]
    counts = [counted(count, noun) for count, noun in ((selection.count - scores, "game"), (scores, "score")) if count]
    parts = [f"{listed(counts) or '0 games'} of {'many rule sets' if rules[_MOST_RULE_SETS:] else listed(rules)}"]
    if games.dated:
        undated = f" ({selection.count - games.dated:,} with no date)" * (games.dated < selection.count)
        parts.append(" to ".join(dict.fromkeys(map(day_text, (games.first, games.last)))) + undated)
    return ", ".join(parts)


def filters_sentence(selection: Selection) -> str:
    filters = selection.filters
    conditions = [
        filters.players and f"played by {listed(filters.players)}",
        filters.partner and f"with {filters.partner} as partner",
        filters.opponents and f"against {listed(filters.opponents)}",
        filters.season and f"of the season {quoted(filters.season)}",
        filters.night and f"of the night {night_text(night_label(selection.archive, filters.night))}",
        filters.rounds and f"of round {listed(filters.rounds, 'or')}",
        filters.since and f"from {day_text(filters.since)}",
        filters.until and f"until {day_text(filters.until)}",
        filters.event and f"whose event contains {quoted(filters.event)}",
        filters.ruleset and f"under {filters.ruleset} rules",
        filters.outcomes and f"with {listed(f'a {outcome}' for outcome in filters.outcomes)}",
        filters.findings is not None and ("with findings" if filters.findings else "with no findings"),
        filters.errors and "with an error",
    ]
    said = ", ".join(condition for condition in conditions if isinstance(condition, str))
    return said and f"Only games {said}."


def games_covered(selection: Selection) -> str:
    """The scope and any filters as sentences, for a file that will be read away from the page that made it."""
    scope = scope_of(selection) if selection.count else "no games"
    return f"Covers {scope}. {filters_sentence(selection)}".strip()
