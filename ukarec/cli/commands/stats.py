import shutil
import sys
from typing import TYPE_CHECKING

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import out_style, output_file, say, tell, to_json
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import format_option, output_option, read_options, sources_argument
from ukarec.cli.progress import Progress
from ukarec.formats.entry import ReadOptions
from ukarec.formats.writing import write_pieces
from ukarec.render.tables_text import csv_lines, table_lines
from ukarec.render.terminal import Style

if TYPE_CHECKING:
    from ukarec.archive.selection import Filters
    from ukarec.stats import League

# Named here so that --help need not load the statistics.
VIEWS = (
    "player", "partnership", "standings", "pair-standings", "head-to-head", "luck",
    "outcome", "seat", "round", "turn-up", "trumps", "rules", "dealer", "alone", "alone-trumps",
)  # fmt: skip


@click.command("stats")
@sources_argument
@click.option(
    "--by",
    type=click.Choice(VIEWS, case_sensitive=False),
    default="player",
    show_default=True,
    metavar="TABLE",
    help=f"One of: {', '.join(VIEWS)}.",
)
@format_option("text", "json", "csv")
@output_option
@league_options
@filter_options
@read_options
def command(
    sources: tuple[str, ...],
    by: str,
    kind: str,
    output: str | None,
    league: "League",
    filters: "Filters",
    options: ReadOptions,
) -> None:
    """Count results, calls and outcomes, from files or an archive.

    A game met twice counts once. Whatever is pooled or left out is said on standard error.
    """
    from ukarec.cli.selecting import selected
    from ukarec.stats import coverage, table

    batch = Batch(sources, options)
    inputs = batch.paths
    with selected(batch, filters) as selection, Progress("Solving", coverage(selection)["games"]) as progress:
        found = table(selection, by, league, progress.reach)
    width = shutil.get_terminal_size((100, 24)).columns
    if kind == "text" and output is None:
        say(table_lines(found, out_style(), width))
    else:
        # Excel needs the mark for macrons, but it trips other programs.
        marked = bool(output) and not all(
            str(row.get("player")).isascii() and str(row.get("partner")).isascii() for row in found.rows
        )
        pieces = {
            "text": (line + "\n" for line in table_lines(found, Style(), width)),
            "json": (to_json(found.flat(row)) + "\n" for row in found.rows),
            "csv": csv_lines(found.flat_names, (found.flat(row).values() for row in found.rows), marked),
        }
        with output_file(output, inputs) as file:
            write_pieces(file, pieces[kind], output or "")
    sys.stdout.flush()
    for note in found.notes:
        tell(note)
    batch.exit()
