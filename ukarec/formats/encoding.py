"""Turn bytes into text with charset-normalizer. It is imported only for bytes that are not plain ASCII."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*\Z")
# A sample may end in the middle of a surrogate pair, so those bytes are masked.
_NO_SURROGATES = bytes.maketrans(bytes(range(0xD8, 0xE0)), b"N" * 8)


def _matches(data: bytes, encodings: list[str], sample: int) -> Any:
    from charset_normalizer import from_bytes

    # No threshold: a line of suit signs looks like noise to the library, and is still text.
    return from_bytes(data, 1, sample, math.inf, encodings, preemptive_behaviour=False)


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 of a file that starts with these bytes, or None. Those show a mark or zero bytes."""
    sample = head[: min(len(head) // 2 * 2, 256)].translate(_NO_SURROGATES)
    best = _matches(sample, _NARROW + _WIDE, len(sample)).best() if 0 in sample or sample >= b"\xfe" else None
    return best.encoding if best and best.encoding in _WIDE else None


def line_text(line: bytes) -> str:
    """A line in UTF-8 or Windows-1252. Each is judged alone, since programs add lines to one another's files."""
    if line.isascii():
        return line.decode()
    return line.decode(min((match.encoding for match in _matches(line, _NARROW, 8)), key=_NARROW.index))


def in_utf8(blocks: Iterable[bytes], wide: str | None) -> Iterator[tuple[bytes, bool]]:
    """The blocks' text in UTF-8, each with whether it was so already."""
    if wide:
        decode = codecs.getincrementaldecoder(wide)("replace").decode
        yield from ((decode(block).encode(), False) for block in blocks)
        return
    for block in _whole_characters(blocks):
        if block.isascii() or _matches(block, ["utf_8"], 8):
            yield block, True
        else:
            for line in block.splitlines(keepends=True):
                yield (text := line_text(line).encode()), text == line


def _whole_characters(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The blocks cut again, so that no UTF-8 character is split between two."""
    rest = b""
    for block in blocks:
        joined = rest + block
        rest = last[0] if (last := _LAST_CHARACTER.search(joined[-4:])) else b""
        yield joined.removesuffix(rest)
    yield rest
