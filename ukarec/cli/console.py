"""Data goes to standard output and messages to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TextIO

import click

from ukarec.app.files import atomic_write, format_for
from ukarec.app.notices import Notice, ignore
from ukarec.cli.suggestions import with_flags
from ukarec.model.errors import UkarecError
from ukarec.render.terminal import Style, encodable, is_terminal

ALL_WELL, SOME_ERROR, COULD_NOT_RUN = 0, 1, 2
#: The key in click's `meta` for the rules files that the command has read.
RULES_FILES = "ukarec.rules_files"

# ASCII, so that any code page can carry it.
to_json = json.JSONEncoder(check_circular=False).encode


def out_style() -> Style:
    return Style.of(sys.stdout)


def _write(stream: TextIO, text: str) -> None:
    if not text.isascii() and not (stream.encoding or "").lower().startswith("utf"):
        text = encodable(text, stream.encoding or "ascii")
    if sys.platform == "win32" and "\x1b" in text:
        from colorama import AnsiToWin32

        # A classic console shows escapes raw until it is told to obey them.
        AnsiToWin32(stream).write(text)
    else:
        stream.write(text)


def clear_screen() -> None:
    if is_terminal(sys.stdout):
        _write(sys.stdout, "\x1b[2J\x1b[1;1H")


def say(lines: Iterable[str]) -> None:
    """Print lines that a Style has made safe."""
    for line in lines:
        _write(sys.stdout, line + "\n")


def say_json(value: Any) -> None:
    sys.stdout.write(to_json(value) + "\n")


def tell(message: str) -> None:
    """Print a message for the user, apart from the data."""
    style = Style.of(sys.stderr)
    _write(sys.stderr, ("\r\x1b[K" if style.fancy else "") + style.line(message) + "\n")
    sys.stderr.flush()


def notify(notice: Notice) -> None:
    from ukarec.render.findings_text import place_of

    sys.stdout.flush()
    place = f"{place_of(*notice.origin)}: " if notice.origin else ""
    label = "note: " if notice.origin and notice.origin[1].severity == "note" else ""
    tell(place + label + with_flags(notice.text, notice.suggestion))


@contextmanager
def progress(label: str, total: int, streams_output: bool = False) -> Iterator[Callable[[int], Any]]:
    """A function that takes the amount done. A bar shows on a terminal after a second, unless output streams there."""
    if not total or not is_terminal(sys.stderr) or (streams_output and is_terminal(sys.stdout)):
        yield ignore
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would make forking workers unsafe.
    shape = "{l_bar}{bar}| {remaining} left"
    with tqdm(desc=label, total=total, delay=1, miniters=1, leave=False, bar_format=shape) as bar:
        yield lambda done: bar.update(min(done, total) - bar.n)


def output_format(path: str | None, asked: str | None, endings: Mapping[str, str], default: str) -> str:
    """The format to write: the one asked for, with a warning if the name says otherwise; or else the name's."""
    if asked is None:
        return format_for(path, endings, default)
    with suppress(UkarecError):
        if format_for(path, endings, asked) == asked:
            return asked
    tell(f"Warning: {path} is written as {asked}, as asked, though its name says otherwise.")
    return asked


@contextmanager
def output_file(path: str | None, inputs: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """A file written atomically and never over an input or an archive; or standard output, for None or `-`."""
    if path in (None, "-"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    with atomic_write(path, [*inputs, *click.get_current_context().meta.get(RULES_FILES, ())]) as file:
        yield file


def write_output(path: str | None, content: bytes | Iterable[str], inputs: Iterable[str] = ()) -> None:
    """Write to `output_file`: bytes, or pieces of text as UTF-8; gzipped if the name ends in .gz."""
    from ukarec.formats.writing import write_pieces

    with output_file(path, inputs) as file:
        write_pieces(file, [content] if isinstance(content, bytes) else content, path or "")
