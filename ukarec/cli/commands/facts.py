from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import output_file, tell
from ukarec.cli.filters import filter_options
from ukarec.cli.options import output_option, read_options, sources_argument
from ukarec.cli.progress import Progress
from ukarec.errors import UkarecError
from ukarec.formats.entry import ReadOptions
from ukarec.formats.writing import write_pieces
from ukarec.render.parquet import require_parquet, write_parquet
from ukarec.render.tables_text import csv_lines

if TYPE_CHECKING:
    from ukarec.archive.selection import Filters


@click.command("facts")
@sources_argument
@click.option(
    "--per",
    type=click.Choice(["game", "hand", "seat", "bid"], case_sensitive=False),
    default="hand",
    show_default=True,
    help="What each row is. A seat is one player in one hand.",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["csv", "parquet"], case_sensitive=False),
    help="Default: parquet if the output's name ends in .parquet, else csv.",
)
@output_option
@filter_options
@read_options
def command(
    sources: tuple[str, ...], per: str, kind: str | None, output: str | None, filters: "Filters", options: ReadOptions
) -> None:
    """Export a flat table of facts, for a spreadsheet, DuckDB or Polars."""
    from ukarec.cli.selecting import selected
    from ukarec.facts.tables import TABLES, Subject
    from ukarec.stats.totals import notes_on

    as_parquet = kind == "parquet" or (kind is None and (output or "").lower().endswith(".parquet"))
    if as_parquet:
        require_parquet()
        if output in (None, "-"):
            raise UkarecError("Parquet is not text, so it needs a file. Add -o facts.parquet.")
    batch, table = Batch(sources, options), TABLES[per]
    inputs = batch.paths
    with selected(batch, filters) as selection, Progress("Writing", selection.count, bool(output)) as progress:

        def rows() -> Iterator[tuple[Any, ...]]:
            for done, (number, checked) in enumerate(selection.numbered_games(), 1):
                assert checked.replay
                game = checked.replay.game
                names = {seat: selection.people.label(game, seat) for seat in game.players}
                yield from table.rows(Subject(number, checked.replay, checked.findings, names))
                progress.reach(done)

        with output_file(output, inputs) as file:
            if as_parquet:
                write_parquet(file, table.columns, rows())
            else:
                write_pieces(file, csv_lines(list(table.columns), rows(), marked=False), output or "")
        for note in notes_on(selection, "with_errors", pools=False):
            tell(note)
    batch.exit()
