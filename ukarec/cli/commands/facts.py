import sys

import click

from ukarec.archive.selection import Filters
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import output_file, output_format, progress, tell, to_json, write_output
from ukarec.cli.filters import chosen_league, filter_options
from ukarec.cli.options import answer_option, choice_option, output_option, read_options, sources_argument
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError
from ukarec.render.parquet import require_parquet, write_parquet
from ukarec.render.tables_text import csv_lines
from ukarec.render.terminal import is_terminal
from ukarec.render.workbook import rows_workbook

_ENDINGS = {".csv": "csv", ".parquet": "parquet", ".xlsx": "xlsx", ".json": "json", ".jsonl": "json", ".ndjson": "json"}


@click.command("facts")
@sources_argument
@choice_option(
    "--per",
    of=["game", "player", "hand", "seat", "bid"],
    default="hand",
    help="What each row is. A player is one in one game, and a seat one in one hand.",
)
@choice_option(
    "--format", "kind", of=["csv", "parquet", "xlsx", "json"], help="Default: by the output's name, else csv."
)
@output_option
@answer_option
@filter_options
@read_options
def command(
    sources: tuple[str, ...],
    per: str,
    kind: str | None,
    output: str | None,
    answer: str | None,
    filters: Filters,
    options: ReadOptions,
) -> None:
    """Export a flat table of facts, for a spreadsheet, DuckDB or Polars."""
    from ukarec.analysis.facts.tables import TABLES
    from ukarec.app.standings.figures import fact_rows
    from ukarec.app.standings.scope import games_covered
    from ukarec.app.standings.selecting import selected
    from ukarec.stats.totals import notes_on

    kind, to_file = output_format(output, kind, _ENDINGS, "csv"), output not in (None, "-")
    if kind == "parquet":
        require_parquet()
    if kind in ("parquet", "xlsx") and not to_file:
        raise UkarecError(
            f"{'Parquet' if kind == 'parquet' else 'A workbook'} is not text, so it needs a file. Add -o facts.{kind}."
        )
    batch, table, on_time = TerminalBatch(sources, options), TABLES[per], chosen_league().called_on_time
    with selected(batch, filters, answer) as selection, progress("Writing", selection.count, not output) as reach:
        names, rows = list(table.columns), fact_rows(selection, table, on_time, reach)
        if kind == "parquet":
            with output_file(output, batch.paths) as file:
                write_parquet(file, table.columns, rows)
        elif kind == "xlsx":
            write_output(output, rows_workbook(f"Facts per {per}", names, rows, games_covered(selection)), batch.paths)
        elif kind == "json":
            write_output(output, (to_json(dict(zip(names, row, strict=True))) + "\n" for row in rows), batch.paths)
        else:
            write_output(output, csv_lines(names, rows, False, not to_file and is_terminal(sys.stdout)), batch.paths)
        for note in notes_on(selection, "with_errors", pools=False):
            tell(note)
    batch.exit()
