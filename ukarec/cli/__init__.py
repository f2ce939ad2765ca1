"""The `ukarec` command. Each module in `commands` defines one `command`, and is imported only when it is run."""

import errno
import gc
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

from ukarec import __version__
from ukarec.archive.disk import DiskFull, cause_and_remedy, is_disk_full
from ukarec.cli.console import COULD_NOT_RUN, tell
from ukarec.cli.suggestions import with_flags
from ukarec.model.errors import UkarecError, did_you_mean

COMMANDS = (
    "serve", "validate", "preview", "replay", "audit", "ruling", "solve", "review", "chances", "record", "draw",
    "sheet", "convert", "archive", "stats", "facts", "chart", "report", "rules", "simulate", "schema",
)  # fmt: skip
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command {cmd_name!r}.{did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"ukarec.cli.commands.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # --help and --version print from here.
        with _explaining_failures(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _explaining_failures(ctx):
            return super().invoke(ctx)


@contextmanager
def _explaining_failures(ctx: click.Context) -> Iterator[None]:
    """Turn a failure into a message and an exit code."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        tell("Stopped.")
        ctx.exit(_INTERRUPTED)
    except UkarecError as error:
        _give_up(ctx, with_flags(str(error), error.suggestion))
    except MemoryError:
        _give_up(ctx, "out of memory. Try fewer games at a time.")
    except OSError as error:
        is_closed_pipe = _is_closed_pipe(error)
        _drop(sys.stdout)
        if is_closed_pipe:
            ctx.exit(_PIPE_CLOSED)
        if is_disk_full(error):
            _give_up(ctx, str(DiskFull(f"Cannot write {error.filename or 'the output'}")))
        why = cause_and_remedy(error, str(error.filename or ""), remedy="")
        _give_up(ctx, f"cannot use {error.filename or 'the input or output'}: {why}")


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
        # Windows calls a write to a closed pipe an invalid argument.
        with suppress(OSError):
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _give_up(ctx: click.Context, why: str) -> NoReturn:
    try:
        tell(f"Error: {why}")
    except OSError:
        # Messages go to a full disk too, so only the exit code can tell.
        _drop(sys.stderr)
    ctx.exit(COULD_NOT_RUN)


def _drop(stream: TextIO) -> None:
    """Keep Python from failing again when it flushes a dead stream at exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _buffer_standard_output() -> None:
    """Under PYTHONUNBUFFERED, Python drops in silence the part of a write that the disk had no room for."""
    out = sys.stdout
    if out and isinstance(out.buffer, io.FileIO):
        whole_writes = io.BufferedWriter(io.FileIO(out.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(whole_writes, out.encoding, out.errors, line_buffering=True)


def _show_version(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from ukarec.engine.kernel import DESCRIPTION

        click.echo(f"ukarec, version {__version__}\n{DESCRIPTION}")
        ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def main() -> None:
    """Check, replay, audit, archive and chart games of Uka and euchre.

    A SOURCE is a file in any format that ukarec reads, a folder, an archive, or - for standard input.
    Exit code 0 means all is well, 1 that some game has an error, and 2 that the command could not run.
    """


def _arguments() -> list[str]:
    """Given these, click expands nothing: see `wildcards`. The shells of Windows pass on the ~ of the home folder."""
    home = ("~/", "~\\") if sys.platform == "win32" else ()
    return [os.path.expanduser(word) if word.startswith(home) else word for word in sys.argv[1:]]


def run() -> NoReturn:
    # Records hold few cycles, so looking for them less often, and not at all on the way out, only saves time.
    gc.set_threshold(20_000)
    _buffer_standard_output()
    try:
        main.main(_arguments(), prog_name="ukarec")
    finally:
        gc.freeze()
