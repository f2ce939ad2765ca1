"""JSON as text: splitting a file into documents, finding a value's line, and explaining bad syntax."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import jiter

from ukarec.formats.source import Source, Unreadable
from ukarec.model import limits
from ukarec.model.errors import quoted

Path = Sequence[str | int]

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_RECORD_START = r'\{\s*"format"\s*:\s*"ukarec"'
_UNCLOSED_TEXT = re.compile(r'"(?:[^"\\\n]++|\\.)*+\\?')
_LAST_COMMA = re.compile(r",\s*[\]}]")
#: What belongs where the standard parser stopped. Its errors carry no code, so they are known by their wording.
_EXPECTED = {
    "Expecting ',' delimiter": "a comma or a closing bracket",
    "Expecting ':' delimiter": "a colon",
    "Expecting value": "a value (text goes in double quotes)",
    "Expecting property name enclosed in double quotes": "a key in double quotes",
    "Extra data": "the end of the record",
}
TOO_LONG = (
    f"The record is past the limit of {limits.RECORD_CHARACTERS // limits.MEGABYTE} million characters. "
    "Split it into games, one a line."
)


class NotJson(Unreadable):
    """The syntax is broken."""


class Document(NamedTuple):
    """One JSON value's text, and where in its file it starts."""

    text: str
    line: int = 1
    column: int = 1

    def place(self, offset: int) -> tuple[int, int]:
        """The file's line and column at an offset into the text."""
        line_start = self.text.rfind("\n", 0, offset)
        return self.line + self.text.count("\n", 0, offset), offset - line_start + (self.column - 1) * (line_start < 0)

    def line_of(self, path: Path) -> int:
        """The line of the value at `path`, or of as much of the path as exists."""
        return self.line if "\n" not in self.text else self.place(_offset_of(self.text, path))[0]


def _skip_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _members(text: str, at: int) -> Iterator[tuple[str | int, int, int]]:
    """For the valid object or array at `at`: each key or index, where its entry starts and where its value does."""
    is_object, index = text[at] == "{", 0
    at = _skip_space(text, at + 1)
    while text[at] not in "]}":
        key, start = index, at
        if is_object:
            key, at = _DECODER.raw_decode(text, at)
            at = _skip_space(text, _skip_space(text, at) + 1)
        yield key, start, at
        at = _skip_space(text, _DECODER.raw_decode(text, at)[1])
        at, index = _skip_space(text, at + (text[at] == ",")), index + 1


@lru_cache(maxsize=16)
def _places(text: str, at: int) -> dict[str | int, tuple[int, int]]:
    """Kept, or each game of a long match and each finding of a long game would parse all that comes before it."""
    return {key: (start, value) for key, start, value in _members(text, at)} if text[at] in "[{" else {}


def _offset_of(text: str, path: Path) -> int:
    start = at = _skip_space(text, 0)
    for step in path:
        if (found := _places(text, at).get(step)) is None:
            break
        start, at = found
    return start


def _has_a_prefix(line: str) -> bool:
    """Whether a record follows other text on its line, as a logging library writes it."""
    return bool(re.match(r"\s*(?:\w|\[\w)[^{\n]{0,200}" + _RECORD_START, line))


def run_together(document: Document) -> list[Document]:
    """A line that is not JSON, cut where each record starts: a program that died in mid-line may have logged on."""
    text = document.text
    if "\n" in text or not text.startswith("{") or len(text) > limits.RECORD_CHARACTERS:
        return [document]
    starts = [0, *(found.start() for found in re.compile(_RECORD_START).finditer(text, 1))]
    if len(starts) > limits.UNREADABLE_LINES_IN_A_ROW:
        return [document]
    return [
        Document(text[start:end], document.line, document.column + start)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
    ]


def is_json_lines(head: str) -> bool:
    """Whether the file has a record on each line, even if its first lines are broken."""
    lines = [line.strip(" \t\ufeff") for line in head.split("\n") if line.strip()][:20]
    if (
        not lines
        or (lines[0].startswith("[") and len(lines) == 1)
        or lines[0].startswith(("[{", "[ "))
        or lines[0] == "["
    ):
        return False
    if _has_a_prefix(lines[0]):
        return True
    whole_records = [line for line in lines if line.startswith("{") and '"format"' in line and '"ukarec"' in line]
    if lines[0].startswith("{") and lines[0].endswith("}") and lines[0].count("{") == lines[0].count("}"):
        return not re.search(r"\}\s*" + _RECORD_START, lines[0])
    return len(whole_records) > 1 or (bool(whole_records) and whole_records[0] is not lines[0])


def documents(source: Source) -> Iterator[Document]:
    """Each game's text, from JSON Lines, one value, an array, or values one after another. All are streamed."""
    if is_json_lines(source.head):
        # Files joined end to end carry their byte-order marks with them.
        lines = ((number, line.lstrip("\ufeff")) for number, line in source.lines())
        return (Document(line, number) for number, line in lines if line and not line.isspace())
    return iter(_ValueSplitter(source))


class _ValueSplitter:
    def __init__(self, source: Source) -> None:
        self.read = source.stream().read
        self.text, self.at, self.line, self.column = "", 0, 1, 1

    def _advance(self, to: int) -> None:
        self.line, self.column = Document(self.text[self.at : to], self.line, self.column).place(to - self.at)
        self.at = to

    def _peek(self) -> str:
        """The next character that is not space, with a whole record's worth of text after it in hand."""
        while True:
            if len(self.text) - self.at <= limits.RECORD_CHARACTERS and (
                more := self.read(limits.RECORD_CHARACTERS + 1)
            ):
                self.text, self.at = self.text[self.at :] + more, 0
            start = _skip_space(self.text, self.at + self.text.startswith("\ufeff", self.at))
            if start == self.at:
                return self.text[start : start + 1]
            self._advance(start)

    def _document(self) -> tuple[Document, bool]:
        """The next value, and whether it is sound. A broken one runs to where the next game seems to start."""
        try:
            end, sound = _DECODER.raw_decode(self.text, self.at)[1], True
        except (ValueError, RecursionError):
            indent = self.text[max(self.at - self.column + 1, 0) : self.at]
            starts = f"{_RECORD_START}|(?<=\\n{indent})\\{{" if indent.isspace() else _RECORD_START
            following = re.compile(starts).search(self.text, self.at + 1)
            end, sound = following.start() if following else len(self.text), False
        if end - self.at > limits.RECORD_CHARACTERS and not sound:
            raise Unreadable(f"{TOO_LONG} Nothing after this line was read.", self.line)
        document = Document(self.text[self.at : end], self.line, self.column)
        self._advance(end)
        return document, sound

    def __iter__(self) -> Iterator[Document]:
        while first := self._peek():
            if first == "[":
                yield from self._array()
            else:
                yield self._document()[0]

    def _array(self) -> Iterator[Document]:
        self._advance(self.at + 1)
        while (following := self._peek()) not in ("]", ""):
            document, sound = self._document()
            yield document
            following = self._peek()
            if not sound and not following:
                return
            if following == ",":
                self._advance(self.at + 1)
            elif sound and following not in ("]", "{", ""):
                raise Unreadable(f"Found {quoted(following)} between games, where a comma or ] belongs.", self.line)
        if not following:
            raise Unreadable("The list of games has no closing ], so the file may be cut short.", self.line)
        self._advance(self.at + 1)


def _remedy(text: str, error: json.JSONDecodeError) -> str:
    here, before = text[error.pos : error.pos + 1], text[: error.pos].rstrip()[-1:]
    if _has_a_prefix(text):
        return "other text comes before the record. Put each record alone on its line"
    if not text[error.pos :].strip() or _UNCLOSED_TEXT.fullmatch(text, error.pos):
        return "the record stops in the middle. Check for a missing quote or bracket, or a file cut short"
    found = f"found {quoted(text[error.pos :][:20].splitlines()[0] or here)}"
    if here in "“”‘’'":
        return f'{found}. JSON takes only straight double quotes (")'
    if here in "/#":
        return f'{found}. JSON has no comments; put remarks in "notes"'
    if (here in "]}" and before == ",") or _LAST_COMMA.match(text, error.pos):
        return "a comma comes just before a closing bracket. Remove the comma"
    if here == "," and before in ("}", "]"):
        return "a comma follows the record. Remove it, or put [ and ] round all the records"
    if here.isspace() and here not in "\n\t":
        return "found a non-breaking or other special space. Type an ordinary space"
    if here < " ":
        return "a line break or tab is inside quotes. Check for a missing closing quote, or write it as \\n or \\t"
    expected = _EXPECTED.get(error.msg)
    return f"{found} where {expected} belongs" if expected else f"{found} ({error.msg})"


def parse(text: str) -> Any:
    """The value of sound JSON. Raises a bare ValueError for anything else, a repeated key included."""
    return jiter.from_json(text.encode(), catch_duplicate_keys=True, cache_mode="keys")


def load(document: Document) -> Any:
    """The document's value. Raises Unreadable for bad syntax or a repeated key."""
    if len(document.text) > limits.RECORD_CHARACTERS:
        raise Unreadable(TOO_LONG, document.line)
    too_deep = Unreadable(f"The JSON is nested past the limit of {limits.NESTING} levels. Flatten it.", document.line)
    try:
        try:
            value, is_sound = parse(document.text), True
        except ValueError:
            # The standard parser gives the place of a fault. It passes over a repeated key, which is sought below.
            value, is_sound = json.loads(document.text), False
    except json.JSONDecodeError as error:
        line, column = document.place(min(error.pos, len(document.text.rstrip())))
        raise NotJson(
            f"Not valid JSON at line {line}, column {column}: {_remedy(document.text, error)}.", line
        ) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Unreadable("A number has thousands of digits. Write it as text.", document.line) from None
    if _depth(value) > 2 * limits.NESTING:
        raise too_deep
    for key, offset in () if is_sound else _repeated_keys(document.text, _skip_space(document.text, 0)):
        line, column = document.place(offset)
        raise Unreadable(
            f"The key {quoted(key)} is repeated at line {line}, column {column}. Keep the right one.", line
        )
    return value


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _repeated_keys(text: str, at: int) -> Iterator[tuple[str | int, int]]:
    seen = set()
    for key, start, value in _members(text, at) if text[at] in "[{" else ():
        if key in seen:
            yield key, start
        seen.add(key)
        yield from _repeated_keys(text, value)
