import os
from itertools import chain

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import output_file, tell
from ukarec.cli.options import output_option, read_options, sources_argument
from ukarec.errors import UkarecError, listed
from ukarec.formats import writing
from ukarec.formats.entry import ReadOptions

# JSON under one of these names would only be found wanting later, by the program that opens it.
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv", ".ptn", ".egnb", ".db", ".parquet", ".html", ".pdf", ".zip")


@click.command("convert")
@sources_argument
@click.option(
    "--to",
    "kind",
    type=click.Choice(writing.FORMATS, case_sensitive=False),
    help="The format to write. Default: what the output's name implies, else json.",
)
@output_option
@read_options
def command(sources: tuple[str, ...], kind: str | None, output: str | None, options: ReadOptions) -> None:
    """Write games in another format, illegal moves and all.

    An output whose name ends in .gz is gzipped.
    """
    suffix = os.path.splitext(output or "")[1].lower()
    if not kind and suffix in _NEVER_WRITTEN:
        raise UkarecError(f"convert cannot write {suffix}. End the name in {listed(writing.SUFFIXES, 'or')}.")
    batch = Batch(sources, options, streams_output=output is None)
    games = (replay.game for _, replay in batch.readable())
    # With nothing to write, an existing output is left as it is.
    if first := next(games, None):
        kind = kind or writing.format_of(output or "") or "json"
        text = writing.pieces(chain([first], games), kind, lambda loss: tell(f"Warning: {loss}"))
        with output_file(output, batch.paths) as file:
            writing.write_pieces(file, text, output or "")
    batch.tell_of_errors()
    batch.exit()
