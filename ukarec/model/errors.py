"""The one exception that ukarec raises for bad input, and help with wording it."""

from collections.abc import Iterable
from typing import NamedTuple


class Suggestion(NamedTuple):
    """A setting that may put something right, such as `date_order`, and any values worth trying.

    Each front end words it in its own way: as a flag, or as a question on a form.
    """

    setting: str
    values: tuple[str, ...] = ()


class UkarecError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""

    def __init__(self, *args: object, suggestion: Suggestion | None = None) -> None:
        super().__init__(*args)
        self.suggestion = suggestion


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a slip for."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:80].strip().casefold(), by_folded, n=1, cutoff=0.6)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no choice is close."""
    match = closest(word, choices)
    return f' Did you mean "{match}"?' if match else ""


def quoted(value: object, width: int = 60) -> str:
    """A value as its writer would recognise it, short enough for a message."""
    import json

    text = json.dumps(value[: width * 2] if isinstance(value, str) else value, ensure_ascii=False, default=str)
    ending = '..."' if isinstance(value, str) else "..."
    return text if len(text) <= width else text[: width - len(ending)] + ending


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    """`1 trick`, `2 tricks`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
