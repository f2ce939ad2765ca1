"""Expand `*` and `?` in the names of sources, which the shells of Windows leave to the program.

Click would do it to every argument, names and notes included, and would take `round[1].json` for `round1.json`.
"""

import os
import sys

import click

from ukarec.app.reading.sources import is_hidden


def _matching(pattern: str) -> list[str]:
    """A pattern that matches nothing is kept, to be refused by name."""
    drive, rest = os.path.splitdrive(pattern)
    if sys.platform != "win32" or not {"*", "?"} & set(rest):
        return [pattern]
    from glob import glob

    found = glob(drive + rest.replace("[", "[[]"), recursive=True)
    return sorted(path for path in found if not is_hidden(path)) or [pattern]


def all_matching(_context: click.Context, _argument: click.Parameter, patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(path for pattern in patterns for path in _matching(pattern))


def one_matching(_context: click.Context, _argument: click.Parameter, pattern: str | None) -> str | None:
    if not pattern:
        return pattern
    if len(found := _matching(pattern)) > 1:
        raise click.BadParameter(f"{pattern} matches {len(found):,} files, and this command takes one. Name it.")
    return found[0]
