import os
from typing import TYPE_CHECKING

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import output_file, tell
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import read_options, sources_argument
from ukarec.errors import UkarecError, listed, quoted
from ukarec.files import refuse_overwriting
from ukarec.formats.entry import ReadOptions

if TYPE_CHECKING:
    from ukarec.archive.selection import Filters
    from ukarec.render.charts import Chart
    from ukarec.stats import League

# Named here so that --help need not load matplotlib.
KINDS = ("score", "standings", "rating", "points", "calling", "partnerships", "outcomes", "seat", "trumps")
_ENDINGS = (".png", ".svg", ".pdf")


@click.command("chart")
@sources_argument
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default="score",
    show_default=True,
    metavar="KIND",
    help=f"One of: {', '.join(KINDS)}.",
)
@click.option(
    "-o", "--output", type=click.Path(), required=True, metavar="FILE", help="The .png, .svg or .pdf file to write."
)
@league_options
@filter_options
@read_options
def command(
    sources: tuple[str, ...], kind: str, output: str, league: "League", filters: "Filters", options: ReadOptions
) -> None:
    """Draw a game's running score, or a chart of many games.

    Whatever is pooled or left out is said on the chart and on standard error.
    """
    ending = os.path.splitext(output)[1].lower()
    if ending not in _ENDINGS:
        raise UkarecError(f"Cannot tell what kind of picture {quoted(output)} is. End it in {listed(_ENDINGS, 'or')}.")
    batch = Batch(sources, options)
    inputs = batch.paths
    refuse_overwriting(output, inputs)

    from ukarec.render.charts import picture

    chart = _chart(batch, kind, filters, league)
    drawn = picture(chart, ending[1:])
    with output_file(output, inputs) as file:
        file.write(drawn.data)
    for note in chart.notes:
        tell(note)
    if drawn.undrawn:
        tell(f"No font here has {quoted(drawn.undrawn)}, so boxes are drawn. Write an .svg, which keeps the text.")
    tell(f"Wrote {output}.")
    batch.exit()


def _chart(batch: Batch, kind: str, filters: "Filters", league: "League") -> "Chart":
    from ukarec.archive.selection import Filters
    from ukarec.cli.selecting import selected
    from ukarec.render.charts import chart_of, running_score
    from ukarec.render.charts.scope import require_games

    if kind == "score" and filters == Filters():
        return running_score(batch.first_game()[0])
    with selected(batch, filters) as selection:
        require_games(selection)
        if kind != "score":
            return chart_of(kind, selection, league)
        checked = next(selection.games())
        batch.invalid = batch.unreadable + (not checked.valid)
        if selection.count > 1:
            which = f"game {checked.entry.number} of {checked.entry.source}"
            tell(f"{selection.count:,} games pass the filters. This is {which}; pick another with --game.")
        return running_score(checked)
