from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from ukarec.checked import Checked
from ukarec.cli.batch import Batch
from ukarec.cli.console import output_file, tell
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import read_options, sources_argument
from ukarec.cli.progress import Progress
from ukarec.errors import UkarecError, quoted
from ukarec.files import refuse_overwriting
from ukarec.formats.entry import ReadOptions

if TYPE_CHECKING:
    from ukarec.archive.selection import Filters
    from ukarec.stats import League


class _WatchedBatch(Batch):
    """Games that cannot be read never reach a Selection, but the report must say where they are."""

    def __init__(self, sources: Sequence[str], options: ReadOptions, on_game: Callable[[Checked], None]) -> None:
        super().__init__(sources, options)
        self._on_game = on_game

    def count(self, checked: Checked) -> Checked:
        self._on_game(checked)
        return super().count(checked)


@click.command("report")
@sources_argument
@click.option(
    "-o", "--output", type=click.Path(allow_dash=True), required=True, metavar="FILE", help="The .html file to write."
)
@click.option("--title", metavar="TEXT", help="The heading. Default: the games' event, if they share one.")
@league_options
@filter_options
@read_options
def command(
    sources: tuple[str, ...], output: str, title: str | None, league: "League", filters: "Filters", options: ReadOptions
) -> None:
    """Write a page of standings, charts, disputes and replays.

    It is one file that works offline, to send round after a club night or a season.
    """
    from ukarec.cli.selecting import selected
    from ukarec.render.charts.scope import require_games
    from ukarec.render.report import STEPS, Unreadable, report_page

    if output != "-" and not output.lower().endswith((".html", ".htm")):
        raise UkarecError(
            f"The report is a web page, so {quoted(output)} should end in .html. For a PDF, print it from a browser."
        )
    unreadable = Unreadable()
    batch = _WatchedBatch(sources, options, unreadable.note)
    inputs = batch.paths
    refuse_overwriting(output, inputs)
    with selected(batch, filters) as selection, Progress("Drawing", STEPS) as progress:
        require_games(selection)
        page, notes = report_page(selection, league, unreadable, title, progress.reach)
    with output_file(output, inputs) as file:
        file.write(page.encode())
    for note in notes:
        tell(note)
    if output != "-":
        tell(f"Wrote {output}.")
    batch.exit()
