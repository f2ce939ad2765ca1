"""Dates as people write them, made ISO."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache

from ukarec.model.errors import Suggestion, UkarecError, quoted
from ukarec.model.record import DATE_PATTERN

_LONGEST = 80
# Two-digit years below this are of this century, as in POSIX.
_CENTURY_PIVOT = 69
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, len(name))
}
_FILLER = re.compile(r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|the|of|at|st|nd|rd|th|t")
_TIME = re.compile(
    r"(?<![\d:])(?:(\d\d?):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?)?|(?<=\s)(\d\d?)(?:\.(\d\d))?\s*([ap])\.?m\.?)$"
)
# Forms export the local time with its zone's name. The clock's time is the one kept.
_ZONE_NAME = re.compile(r"(?:(?<=:\d\d)|(?<=[ap]m)) (?:[a-z]{1,2}[sd]t|gmt|utc)(?:[+-]\d\d?(?::\d\d)?)?$")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_IN_A_TITLE = re.compile(
    rf"\b(?:\d{{1,4}}[-/._]\d\d?[-/._]\d{{1,4}}|{_DAY}(?: of)?[- ][a-z]{{3,9}}\.?,?[- ]\d\d(?:\d\d)?"
    rf"|[a-z]{{3,9}}\.? {_DAY},? \d{{4}})\b",
    re.IGNORECASE,
)
_NOT_WHEN_PLAYED = re.compile(r"\b(?:updated|printed|revised|as (?:at|of)|next|until|from|starts?|ends?|to)\b", re.I)


def parse_date(text: str, order: str | None = None) -> str:
    """An ISO date, with its time if it has one. `order`, `dmy` or `mdy`, decides a date that could be either."""
    days, time = _readings(text)
    if re.fullmatch(r"\s*[34][0-9]{4}(?:[.,][0-9]+)?\s*", text):
        raise UkarecError(f"{quoted(text)} is not a date but a spreadsheet's count of days. Format the cell as a date.")
    if not days:
        raise UkarecError(
            f"{quoted(text)} is not a date with a day, month and year. Write it like 2026-03-13 or 13 March 2026."
        )
    if order in days:
        return days[order].isoformat() + time
    if is_ambiguous(text):
        one, other = (f"{day.day} {_MONTHS.split()[day.month - 1].title()}" for day in days.values())
        raise UkarecError(
            f"The date {quoted(text)} could be {one} or {other}. Write it like {days['dmy']}, or say which.",
            suggestion=Suggestion("date_order", tuple(days)),
        )
    return next(iter(days.values())).isoformat() + time


def settle_order(texts: Iterable[str]) -> str | None:
    """The order that a file's dates prove, as 13/03/2026 proves `dmy`. None if they prove neither, or both."""
    proved = {order for text in set(texts) if len(days := _readings(text)[0]) == 1 for order in days} - {"plain"}
    return proved.pop() if len(proved) == 1 else None


def is_date(text: str) -> bool:
    """Whether the text is a date in some order."""
    return bool(_readings(text)[0])


def is_day_of_no_year(text: str) -> bool:
    """Whether the text is like `6 Mar` or `6/3`."""
    return is_date(f"{text} 2000") and bool(re.search(r"[a-zA-Z/]", text))


def date_within(text: str) -> str | None:
    """The date in a title, if it has exactly one."""
    dates = [found for found in _IN_A_TITLE.findall(text[:300]) if is_date(found)]
    return dates[0] if len(dates) == 1 and not _NOT_WHEN_PLAYED.search(text[:300]) else None


def parse_time(text: str) -> str:
    """A time of day as the ending of an ISO date: `T19:30`."""
    if not (time := _readings(f"1 jan 2000 {text}")[1]):
        raise UkarecError(f"{quoted(text)} is not a time of day. Write it like 19:30 or 7.30pm.")
    return time[:6] if time[6:] == ":00" else time


def is_ambiguous(text: str) -> bool:
    """Whether the text is two different days in the two orders."""
    return len(set(_readings(text)[0].values())) > 1


@lru_cache(maxsize=1024)
def _readings(text: str) -> tuple[dict[str, date], str]:
    """The days that the text could mean, under `dmy`, `mdy` or `plain` (no doubt), and its time as an ISO suffix."""
    text = " ".join(unicodedata.normalize("NFKC", text[: _LONGEST * 4]).split())
    if len(text) > _LONGEST:
        return {}, ""
    try:
        # An offset may be as strftime writes it, with no colon.
        iso = re.sub(r"(?<=:\d\d) ?([+-]\d\d):?(\d\d)$", r"\1:\2", text.upper().replace(" ", "T", 1))
        if re.fullmatch(DATE_PATTERN, iso, re.ASCII):
            return {"plain": datetime.fromisoformat(iso).date()}, iso[10:]
        text, time = _without_time(text.lower())
    except ValueError:
        return {}, ""
    days = {}
    for order, (year, month, day) in _arrangements(text).items():
        if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < _CENTURY_PIVOT else 1900
            try:
                days[order] = date(century + int(year), int(month), int(day))
            except ValueError:
                continue
    return days, time


def _without_time(text: str) -> tuple[str, str]:
    text = _ZONE_NAME.sub("", text)
    if not (found := _TIME.search(text)):
        return text, ""
    hour, minute, half = int(found[1] or found[5]), int(found[2] or found[6] or 0), found[4] or found[7]
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    moment = datetime.min.replace(hour=hour, minute=minute, second=int(found[3] or 0))
    return text[: found.start()], "T" + moment.time().isoformat("seconds" if found[3] else "minutes")


def _arrangements(text: str) -> dict[str, tuple[str, str, str]]:
    """The year, month and day, as digits, in each way that the text might be read."""
    if "?" in text or ":" in text:
        return {}
    parts = [part for part in re.findall(r"[0-9]+|[^\W0-9_]+", text) if not _FILLER.fullmatch(part)]
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    if len(parts) == 1 and numbers and len(digits := numbers[0]) == 8:
        return {"plain": (digits[:4], digits[4:6], digits[6:])} if digits[:2] in ("19", "20") else {}
    if len(parts) != 3:
        return {}
    if len(numbers) == 3:
        first, second, third = numbers
        if len(first) == 4:
            return {"plain": (first, second, third)}
        return {"dmy": (third, second, first), "mdy": (third, first, second)}
    months = [_MONTH_NUMBERS[part] for part in parts if part in _MONTH_NUMBERS]
    if len(numbers) != 2 or not months:
        return {}
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return {"plain": (year, str(months[0]), day)}
