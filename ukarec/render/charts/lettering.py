"""Users' text made fit to draw, and the fonts that can draw it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import wcwidth
from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from ukarec.model.names import short_names
from ukarec.render.terminal import printable

#: It comes with matplotlib, so a chart looks the same everywhere.
FONT = "DejaVu Sans"
POINTS_AN_INCH = 72
_SHORTEST_NAME, _LONGEST_NAME = 6, 60
# XML has no way to hold these two.
_NOT_XML = re.compile("[\ufffe\uffff]")


def drawable(text: str, most: int | None = None) -> str:
    """One line with no control characters. A long one loses its middle, since names often differ only at the end."""
    text = _NOT_XML.sub("\ufffd", printable(" ".join(text.split())))
    if most is None or wcwidth.width(text) <= most:
        return text
    keep = max(3, min(most - 1, len(text) * (most - 1) // wcwidth.width(text)))
    return f"{text[: keep - keep // 3]}…{text[-(keep // 3) :]}"


def inches_of(text: str, size: float) -> float:
    return _inches_in(tuple(rcParams["font.family"]), text, size)


@lru_cache(maxsize=4096)
def _inches_in(families: tuple[str, ...], text: str, size: float) -> float:
    font = FontProperties(family=list(families), size=size)
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))
    return float(max(widths)) / POINTS_AN_INCH


def are_cut(labels: Iterable[str]) -> bool:
    """Whether some name lost more than initials do, so that its owner might not know it."""
    return any("…" in label for label in labels)


def fitted(labels: Sequence[str], size: float, inches: float, between: str = " & ") -> list[str]:
    """Drawable labels that are no wider than this. The names in them are shortened so that no two become alike."""
    parts = [drawable(label).split(" & ") for label in labels]
    names = {name for part in parts for name in part}
    most = min(max(map(len, names), default=0), _LONGEST_NAME)
    while True:
        short = short_names(names, most)
        drawn = [between.join(map(short.__getitem__, part)) for part in parts]
        widest = max((inches_of(label, size) for label in drawn), default=0)
        if widest <= inches or most <= _SHORTEST_NAME:
            return drawn
        most = max(min(most - 1, int(most * inches / widest) + 1), _SHORTEST_NAME)


def wrapped(text: str, size: float, inches: float) -> Iterator[str]:
    line, used, space = "", 0.0, inches_of("n n", size) - inches_of("nn", size)
    for word in (drawable(word, 40) for word in text.split()):
        width = inches_of(word, size)
        if line and used + width > inches:
            yield line.rstrip()
            line, used = "", 0.0
        line, used = f"{line}{word} ", used + width + space
    if line:
        yield line.rstrip()


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = FT2Font(path)
    return {character for character in characters if not font.get_char_index(ord(character))}


def fonts_for(texts: Iterable[str]) -> tuple[list[str], str]:
    """The families to try in order, and the characters that no installed font has."""
    families, missing = [FONT], {character for text in texts for character in drawable(text) if not character.isascii()}
    missing = missing and _lacking(font_manager.findfont(FontProperties(family=[FONT])), missing)
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name, font.fname)):
        if not missing:
            break
        # The Last Resort font claims every character, and draws a box for each.
        plain = font.style == "normal" and font.weight in (400, "normal") and "lastresort" not in font.fname.lower()
        if plain and font.name not in families:
            with suppress(OSError, RuntimeError):
                if (still := _lacking(font.fname, missing)) != missing:
                    families, missing = [*families, font.name], still
    return families, "".join(sorted(missing))
