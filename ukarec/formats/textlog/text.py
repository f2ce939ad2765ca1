"""The smallest parts of a log: comments, free text, quoted text and words."""

import json
import re
import unicodedata

from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.model.names import tidy_name

DASHES = "-‐‑‒–—―−"
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
QUOTED = r'"(?:[^"\\]|\\.)*+"|“[^”]*+”'

# In free text "#3" is a number, not a comment.
_COMMENT = re.compile(r"(?:^|\s)#(?!\d)")
_WHOLLY_QUOTED = re.compile(rf"({QUOTED})\s*+(?:#.*)?", re.DOTALL)
_WORD = re.compile(rf'[,;:|/&]|[^{DASHES}\s,;:|/&()\[\]="“”]+')
_WHOLE_NUMBER = re.compile(r"([0-9]{1,10})(?:\.0+)?")


class LineError(UkarecError):
    """A problem that shows only once later lines have been read, and the line it belongs to."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def bounded(text: str) -> str:
    if len(text) > limits.LOG_LINE_CHARACTERS:
        raise UkarecError(f"The line is past the limit of {limits.LOG_LINE_CHARACTERS:,} characters. Split it.")
    return text


def uncommented(text: str) -> str:
    return bounded(text.partition("#")[0].strip())


def is_quoted(value: str) -> bool:
    return bool(_WHOLLY_QUOTED.fullmatch(value.strip()))


def read_text(value: str) -> str | None:
    """Quoted text exactly; other text tidied and without its comment. None for nothing or `?`."""
    value = value.strip()
    if match := _WHOLLY_QUOTED.fullmatch(value):
        if value[0] != '"':
            return match[1][1:-1]
        try:
            text: str = json.loads(match[1], strict=False)
            text.encode()
        except ValueError:
            raise UkarecError(
                'The quoted text has a bad escape. Inside quotes write \\\\ for \\ and \\" for ".'
            ) from None
        return text
    text = tidy_name(_COMMENT.split(value, 1)[0])
    return None if text in ("", "?") else text


def json_text(value: object) -> str:
    """JSON on one line, with whatever an editor would hide or alter escaped."""
    text = json.dumps(value, ensure_ascii=False)
    if text.isprintable() and unicodedata.is_normalized("NFC", text):
        return text
    return "".join(c if c.isprintable() and not unicodedata.combining(c) else json.dumps(c)[1:-1] for c in text)


def written_text(text: str) -> str:
    """Text as it stands if that reads back the same, else quoted."""
    plain = text.isprintable() and not text.startswith(('"', "“")) and read_text(text) == text
    return text if plain else json_text(text)


def whole_number(word: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(word)
    return int(match[1]) if match else None


def words_of(text: str) -> list[str]:
    """Words and separators as typed. Dashes, brackets, quotes and full stops only keep words apart."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(INVISIBLE)).replace("’", "'").replace("‘", "'")
    return [word for found in _WORD.findall(text) if (word := found.strip(".!'"))]


def folded(word: str) -> str:
    return word.casefold().removesuffix("'s")
