"""Data goes to standard output and messages to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO

import click

from ukarec.errors import UkarecError
from ukarec.files import atomic_write, is_database, refuse_overwriting
from ukarec.render.terminal import Style, encodable

ALL_WELL, SOME_ERROR, COULD_NOT_RUN = 0, 1, 2

# ASCII, so that any code page can carry it.
to_json = json.JSONEncoder(check_circular=False).encode


def out_style() -> Style:
    return Style.of(sys.stdout)


def _write(stream: TextIO, text: str) -> None:
    if not text.isascii() and not (stream.encoding or "").lower().startswith("utf"):
        text = encodable(text, stream.encoding or "ascii")
    if "\x1b" in text:
        click.echo(text, stream, nl=False)  # click turns colour on for a Windows console.
    else:
        stream.write(text)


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


@contextmanager
def output_file(path: str | None, inputs: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """A file written atomically and never over an input or an archive; or standard output, for None or `-`."""
    if path in (None, "-"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    refuse_overwriting(path, inputs)
    if is_database(path):
        raise UkarecError(f"{path} is an archive, and would be lost. Choose another name, or use `ukarec archive add`.")
    with atomic_write(path) as file:
        yield file
