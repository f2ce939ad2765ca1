"""The `ukarec` command. Each module in `commands` defines one `command`, and is imported only when it is run."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from ukarec import __version__
from ukarec.cli.console import COULD_NOT_RUN, tell
from ukarec.cli.suggestions import with_flags
from ukarec.model.errors import UkarecError, did_you_mean

COMMANDS = (
    "serve", "validate", "preview", "replay", "audit", "ruling", "solve", "review", "chances", "record",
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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _drop_output()
            ctx.exit(_PIPE_CLOSED)
        except KeyboardInterrupt:
            tell("Stopped.")
            ctx.exit(_INTERRUPTED)
        except UkarecError as error:
            tell(f"Error: {with_flags(str(error), error.suggestion)}")
        except MemoryError:
            tell("Error: out of memory. Try fewer games at a time.")
        except OSError as error:
            _drop_output()
            tell(f"Error: cannot use {error.filename or 'the input or output'}: {error.strerror or error}.")
        ctx.exit(COULD_NOT_RUN)


def _drop_output() -> None:
    """Keep Python from failing again when it flushes a dead standard output at exit."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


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


def run() -> NoReturn:
    # Records hold few cycles, so looking for them less often, and not at all on the way out, only saves time.
    gc.set_threshold(20_000)
    try:
        main.main(prog_name="ukarec")
    finally:
        gc.freeze()
