"""A table that is too wide for paper is printed as several, each with the names and some of the columns."""

from collections.abc import Iterable, Sequence
from typing import Protocol

# Widths are in digits, but for the page's: what A4 or Letter holds of type 1 point high.
_PAGE_WIDTH, _PADDING = 836, 2
# A longer name wraps. The place stands before it.
_WIDEST_NAME, _PLACE = 22, 4
_SMALL_TYPE = 0.8


class PrintedCell(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def detail(self) -> str: ...


def print_parts(
    names: Iterable[str], headings: Sequence[str], rows: Sequence[Sequence[PrintedCell]], type_size: float
) -> list[range]:
    """The columns of each part, by their positions. `type_size` is in points, as the style sheet prints the table."""
    room = _PAGE_WIDTH / type_size - _PLACE - _PADDING - min(max(map(len, names), default=0), _WIDEST_NAME)
    parts, start, used = [], 0, 0.0
    for at, heading in enumerate(headings):
        texts = [*heading.split(), *(row[at].text for row in rows)]
        details = (_SMALL_TYPE * len(row[at].detail) for row in rows)
        width = _PADDING + max([0, *map(len, texts), *details])
        if used and used + width > room:
            parts.append(range(start, at))
            start, used = at, 0.0
        used += width
    return [*parts, range(start, len(headings))]
