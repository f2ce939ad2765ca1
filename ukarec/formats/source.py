"""A file or stream as people really save it: perhaps gzipped, and in any of the usual encodings."""

import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any, BinaryIO

from ukarec.formats.encoding import in_utf8, wide_encoding
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError

_HEAD_BYTES = 1 << 16


class Unreadable(UkarecError):
    """The rest of a source cannot be read. It becomes a `malformed` finding."""

    def __init__(self, message: str, line: int | None = None, suggestion: Suggestion | None = None) -> None:
        super().__init__(message, suggestion=suggestion)
        self.line = line


class _Joined(io.RawIOBase):
    """Blocks of bytes as a stream."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._rest or next(self._blocks, b"")
        data, self._rest = block[: len(buffer)], block[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)


def _stream_of(blocks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Joined(blocks), _HEAD_BYTES)


def _while_utf8(recoded: Iterator[tuple[bytes, bool]]) -> Iterator[bytes]:
    line = 1
    for block, was_utf8 in recoded:
        if not was_utf8:
            raise Unreadable(
                "Strict checking reads only UTF-8, and stopped at this line, which is not. Save the file as UTF-8.",
                line,
            )
        line += block.count(b"\n")
        yield block


class Source:
    """One input. Look at `head` freely, then call one of `data`, `text`, `stream` or `lines`, once."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self.name = name
        #: How far into the file on disk reading has got.
        self.bytes_read = 0
        #: Whether text in any other encoding is refused.
        self.utf8_only = False
        blocks = self._counted(file)
        self.head_bytes = next(blocks, b"")
        if self.head_bytes.startswith(b"\x1f\x8b"):
            blocks = self._unpacked(chain([self.head_bytes], blocks))
            self.head_bytes = next(blocks, b"")
        self._blocks = chain([self.head_bytes], blocks)

    def _counted(self, file: BinaryIO) -> Iterator[bytes]:
        while block := file.read(_HEAD_BYTES):
            self.bytes_read += len(block)
            yield block

    def _unpacked(self, packed: Iterator[bytes]) -> Iterator[bytes]:
        """What can be unpacked is given before any failure is, so that the games before the damage are read."""
        import gzip
        import zlib

        file, block, size = gzip.GzipFile(fileobj=_stream_of(packed)), b"", 0
        try:
            while piece := file.read1(_HEAD_BYTES - len(block)):
                block, size = block + piece, size + len(piece)
                if size > max(limits.GZIP_FREE_BYTES, limits.GZIP_RATIO * self.bytes_read):
                    raise Unreadable(
                        f"The gzip file unpacks past the limit of {limits.GZIP_RATIO} times its size. "
                        "If it really holds games, unpack it first."
                    )
                if len(block) == _HEAD_BYTES:
                    yield block
                    block = b""
        except (EOFError, OSError, zlib.error) as error:
            if block:
                yield block
            raise Unreadable(f"The gzip file is damaged or cut short ({error}). Copy or pack it again.") from None
        yield block

    def _as_text(self, blocks: Iterator[bytes], utf8_only: bool) -> io.TextIOWrapper:
        recoded = in_utf8(blocks, wide_encoding(self.head_bytes))
        return io.TextIOWrapper(
            _stream_of(_while_utf8(recoded) if utf8_only else (block for block, _ in recoded)), "utf-8-sig"
        )

    @cached_property
    def head(self) -> str:
        """The first 64 kB as text, for recognising the format."""
        return self._as_text(iter([self.head_bytes]), False).read()

    @property
    def is_binary(self) -> bool:
        return "\0" in self.head[:1024]

    def data(self) -> bytes:
        """The whole file, for a format that cannot be streamed."""
        data = _stream_of(self._blocks).read(limits.WHOLE_FILE_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise Unreadable(
                f"The file is past the limit of {limits.WHOLE_FILE_BYTES // limits.MEGABYTE} MB for its format. "
                "Split it into smaller files."
            )
        return data

    def text(self) -> str:
        """The whole file as text, with every line ending made `\\n`."""
        return self._as_text(iter([self.data()]), self.utf8_only).read()

    def stream(self) -> io.TextIOWrapper:
        return self._as_text(self._blocks, self.utf8_only)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its ending. A line past the record limit is cut just past it."""
        read, most = self.stream().readline, limits.RECORD_CHARACTERS + 1
        number = last_with_text = 0
        while line := read(most):
            number += 1
            if not line.isspace():
                last_with_text = number
            elif number - last_with_text > limits.UNREADABLE_LINES_IN_A_ROW:
                raise Unreadable(
                    f"Past the limit of {limits.UNREADABLE_LINES_IN_A_ROW:,} blank lines in a row, "
                    "so nothing after this line was read. Remove them.",
                    number,
                )
            yield number, line.removesuffix("\n")
            while len(line) == most and not line.endswith("\n"):
                line = read(most)
