from itertools import chain

import click

from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import output_format, tell, write_output
from ukarec.cli.options import choice_option, output_option, read_options, sources_argument
from ukarec.formats import writing
from ukarec.formats.entry import ReadOptions


@click.command("convert")
@sources_argument
@choice_option(
    "--to", "kind", of=writing.FORMATS, help="The format to write. Default: what the output's name implies, else json."
)
@output_option
@read_options
def command(sources: tuple[str, ...], kind: str | None, output: str | None, options: ReadOptions) -> None:
    """Write games in another format, illegal moves and all.

    An output whose name ends in .gz is gzipped.
    """
    kind = output_format(output, kind, writing.SUFFIXES, "json")
    batch = TerminalBatch(sources, options, streams_output=output is None)
    games = (replay.game for _, replay in batch.readable())
    # With nothing to write, an existing output is left as it is.
    if first := next(games, None):
        text = writing.pieces(chain([first], games), kind, lambda loss: tell(f"Warning: {loss}"))
        write_output(output, text, batch.paths)
    batch.tell_of_errors()
    batch.exit()
