"""A league's policy, from what its secretary types: which games count, what they earn, and what parts a tie."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ukarec.archive.selection import Filters
from ukarec.formats.dates import parse_date
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.stats.league import BYES, PER, RANKINGS, TABLES, TIE_BREAKS, League

_MOST = 1_000_000


def _words(value: object) -> list[str]:
    """The words of `a, b` or of a list."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return text.lower().replace(",", " ").split()


def _numbers(value: object) -> list[float]:
    """The numbers typed, or none if anything else is there."""
    with suppress(ValueError):
        numbers = list(map(float, _words(value)))
        if all(abs(number) < _MOST for number in numbers):
            return [int(number) if number.is_integer() else number for number in numbers]
    return []


def _match_points(value: object) -> tuple[float, ...] | None:
    if _words(value) == ["score"]:
        return None
    if len(points := _numbers(value)) == 3:
        return tuple(points)
    raise UkarecError(
        f"The match points cannot be {quoted(value)}. Give the points for a win, a draw and a loss, such as 3,1,0, "
        'or "score" to rank by points scored.'
    )


def _tie_breaks(value: object) -> tuple[str, ...]:
    names = [name.replace("-", "_") for name in _words(value) if name != "none"]
    for name in names:
        if name not in TIE_BREAKS:
            raise UkarecError(
                f"{quoted(name)} is not a tie-break.{did_you_mean(name, TIE_BREAKS)} They are {listed(TIE_BREAKS)}."
            )
    return tuple(dict.fromkeys(names))


def one_of(choices: Iterable[str], what: str, value: object, others: str = "") -> str:
    """The choice that was typed, in any case."""
    if (word := " ".join(_words(value))) in choices:
        return word
    allowed = [*choices, others] if others else choices
    raise UkarecError(f"{what} cannot be {quoted(value)}.{did_you_mean(word, choices)} Give {listed(allowed, 'or')}.")


def _bye(value: object) -> str | float:
    points = _numbers(value)
    return points[0] if len(points) == 1 else one_of(BYES, "A bye's worth", value, "a number of points")


def _forfeit(value: object) -> float:
    if len(points := _numbers(value)) != 1:
        raise UkarecError(f"A forfeit's worth cannot be {quoted(value)}. Give a number of points, such as 10.")
    return points[0]


def _count(what: str, none: int | None, value: object) -> int | None:
    numbers = _numbers(value)
    if numbers == [none] or _words(value) in (["all"], ["none"]):
        return none
    if len(numbers) == 1 and isinstance(numbers[0], int) and numbers[0] > 0:
        return numbers[0]
    raise UkarecError(f"{what} cannot be {quoted(value)}. Give a whole number, such as 5.")


def _yes_or_no(value: object) -> bool:
    return one_of(("true", "false", "yes", "no", "on", "off"), "This", value) in ("true", "yes", "on")


#: How to read each setting of a League, from text or from a TOML value.
RANKING_SETTINGS: dict[str, Callable[[object], Any]] = {
    "match_points": _match_points,
    "tie_breaks": _tie_breaks,
    "bye": _bye,
    "forfeit": _forfeit,
    "best": partial(_count, "The number of nights that count", None),
    "rank_by": partial(one_of, RANKINGS, "The way of ranking"),
    "min_games": partial(_count, "The least number of games", 0),
    "called_on_time": _yes_or_no,
    "count_playoffs": _yes_or_no,
    "per": partial(one_of, PER, "What is won or lost"),
    "table": partial(one_of, TABLES, "Whom the table ranks"),
}


def parse_league(
    match_points: object = None, tie_breaks: object = None, base: League | None = None, **typed: object
) -> League:
    """The league `base` with any of RANKING_SETTINGS changed, such as `match_points="3,1,0"`. None changes nothing."""
    typed |= {"match_points": match_points, "tie_breaks": tie_breaks}
    return replace(
        base or League(), **{name: RANKING_SETTINGS[name](value) for name, value in typed.items() if value is not None}
    )


def parse_filters(typed: Filters, date_order: str | None = None) -> Filters:
    """The filters with their dates, typed in any usual way, as ISO days."""
    try:
        since, until = (day and parse_date(day, date_order)[:10] for day in (typed.since, typed.until))
    except UkarecError as error:
        raise UkarecError(f"Cannot choose games by date. {error}", suggestion=error.suggestion) from None
    if since and until and since > until:
        raise UkarecError(f"The first day asked for, {since}, is after the last, {until}. Swap them.")
    return replace(typed, since=since, until=until)
