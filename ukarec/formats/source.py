"""A file or stream as people really save it: perhaps gzipped, and in any of the usual encodings."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any, BinaryIO

from ukarec import limits
from ukarec.errors import UkarecError

_HEAD_BYTES = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Unreadable(UkarecError):
    """The rest of a source cannot be read. It becomes a `malformed` finding."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are what Windows saves as "ANSI". Its five unassigned bytes are kept as they are."""
    assert isinstance(error, UnicodeDecodeError)
    bad = error.object[error.start : error.end]
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in bad), error.end


codecs.register_error("ukarec-1252", _as_windows_1252)


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes, already read, put back. It counts what passes."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = head, rest
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[: len(buffer)] or self._rest.read(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class _Unpacker:
    def __init__(self, packed: _Rejoined) -> None:
        import gzip

        self._packed, self._file, self._count = packed, gzip.GzipFile(fileobj=packed), 0
        self._failure: Unreadable | None = None

    def read(self, size: int) -> bytes:
        """What can be unpacked is given before any failure is, so that the games before the damage are read."""
        import zlib

        data = b""
        while not self._failure and len(data) < size:
            try:
                if not (piece := self._file.read1(size - len(data))):
                    break
                data += piece
            except (EOFError, OSError, zlib.error) as error:
                self._failure = Unreadable(f"The gzip file is damaged or cut short ({error}). Copy or pack it again.")
        if self._failure and not data:
            raise self._failure
        self._count += len(data)
        if self._count > max(limits.GZIP_FREE_BYTES, limits.GZIP_RATIO * self._packed.count):
            raise Unreadable(
                f"The gzip file unpacks past the limit of {limits.GZIP_RATIO} times its size. "
                "If it really holds games, unpack it first."
            )
        return data


class Source:
    """One input. Look at `head` freely, then call one of `data`, `text`, `stream` or `lines`, once."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self.name = name
        self.head_bytes = file.read(_HEAD_BYTES)
        self._raw = self._outer = _Rejoined(self.head_bytes, file)
        if self.head_bytes.startswith(b"\x1f\x8b"):
            unpacker = _Unpacker(self._outer)
            self.head_bytes = unpacker.read(_HEAD_BYTES)
            self._raw = _Rejoined(self.head_bytes, unpacker)

    @property
    def bytes_read(self) -> int:
        """How far into the file on disk reading has got."""
        return self._outer.count

    @cached_property
    def _encoding(self) -> tuple[str, str]:
        for mark, encoding in _MARKS:
            if self.head_bytes.startswith(mark):
                return encoding, "replace"
        sample = self.head_bytes[:256]
        for encoding, zeros, letters in (
            ("utf-16-le", sample[1::2], sample[::2]),
            ("utf-16-be", sample[::2], sample[1::2]),
        ):
            if zeros.count(0) > len(zeros) * 0.7 and not letters.count(0):
                return encoding, "replace"
        return "utf-8-sig", "ukarec-1252"

    @cached_property
    def head(self) -> str:
        """The first 64 kB as text, for recognising the format."""
        return self.head_bytes.decode(*self._encoding).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_binary(self) -> bool:
        return "\0" in self.head[:1024]

    def data(self) -> bytes:
        """The whole file, for a format that cannot be streamed."""
        data = io.BufferedReader(self._raw).read(limits.WHOLE_FILE_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise Unreadable(
                f"The file is past the limit of {limits.WHOLE_FILE_BYTES // limits.MEGABYTE} MB for its format. "
                "Split it into smaller files."
            )
        return data

    def text(self) -> str:
        """The whole file as text, with every line ending made `\\n`."""
        return io.TextIOWrapper(io.BytesIO(self.data()), *self._encoding).read()

    def stream(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(self._raw, _HEAD_BYTES), *self._encoding)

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
