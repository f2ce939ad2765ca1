"""Make text safe and fit for a terminal, a pipe or a narrow code page."""

import io
import os
import re
import sys
import unicodedata
from dataclasses import dataclass
from typing import TextIO

import click

from ukarec.model.cards import SUIT_SIGNS

# Control characters, line separators, lone surrogates and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CARD = re.compile("(10|[789JQKA?])([♣♦♥♠])")
_LETTERS = {sign: suit for suit, sign in SUIT_SIGNS.items()}
_SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def printable(text: str) -> str:
    """One line in which nothing can move the cursor or change the terminal."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def encodable(text: str, encoding: str) -> str:
    """Text that the encoding can hold: a macron is dropped where it must be, and anything else is escaped."""

    def fitted(char: str) -> str:
        for option in (char, unicodedata.normalize("NFKD", char)[0], {"–": "-", "·": "-", "→": ">"}.get(char, char)):
            if option.encode(encoding, "ignore"):
                return option
        return char.encode("ascii", "backslashreplace").decode()

    return text if text.isascii() else "".join(map(fitted, text))


def is_terminal(stream: TextIO | None) -> bool:
    if not stream or not stream.isatty():
        return False
    if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
        # There every device passes for a terminal, NUL included. Python opens only a console with a class of its own.
        return not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO)
    return True


@dataclass(frozen=True)
class Style:
    """Colour and suit signs when `fancy`, else plain letters."""

    fancy: bool = False

    @staticmethod
    def of(stream: TextIO) -> "Style":
        capable = is_terminal(stream) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Style(capable and (stream.encoding or "").lower().startswith("utf"))

    def line(self, text: str, colour: str | None = None, bold: bool = False, dim: bool = False) -> str:
        """One line of output. Everything from a record must pass through here."""
        if not self.fancy and text.isascii() and text.isprintable():
            return text
        text = printable(text)
        if not self.fancy:
            return _CARD.sub(lambda card: card[1] + _LETTERS[card[2]], text)
        if colour or bold or dim:
            return click.style(text, fg=colour, bold=bold or None, dim=dim or None)
        return _CARD.sub(lambda card: click.style(card[0], fg="red") if card[2] in "♦♥" else card[0], text)

    def severity(self, severity: str) -> str:
        return self.line(severity, _SEVERITY_COLOURS[severity], bold=True)
