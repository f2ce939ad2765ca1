"""Users' text made fit to draw, and the fonts that can draw it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from ukarec.render.terminal import printable, width_of

#: It comes with matplotlib, so a chart looks the same everywhere.
FONT = "DejaVu Sans"
POINTS_AN_INCH = 72
# XML has no way to hold these two.
_NOT_XML = re.compile("[\ufffe\uffff]")


def drawable(text: str, most: int | None = None) -> str:
    """One line with no control characters. A long one loses its middle, since names often differ only at the end."""
    text = _NOT_XML.sub("\ufffd", printable(" ".join(text.split())))
    if most is None or width_of(text) <= most:
        return text
    keep = max(3, min(most - 1, len(text) * (most - 1) // width_of(text)))
    return f"{text[: keep - keep // 3]}…{text[-(keep // 3) :]}"


def inches_of(text: str, size: float) -> float:
    font = FontProperties(family=rcParams["font.family"], size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) / POINTS_AN_INCH


def fitted(text: str, size: float, inches: float) -> str:
    """Drawable, and shortened if it is wider than this."""
    most = 60
    while (width := inches_of(short := drawable(text, most), size)) > inches and most > 4:
        most = min(most - 1, int(width_of(short) * inches / width) + 1)
    return short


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
