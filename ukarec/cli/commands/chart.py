import os

import click

from ukarec.analysis.validation import Validation
from ukarec.app.files import refuse_overwriting
from ukarec.app.judging.showing import chances_to_show
from ukarec.app.standings.season import Season
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters, Selection
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import notify, tell, write_output
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import answer_option, chances_option, choice_option, read_options, sources_argument
from ukarec.cli.suggestions import with_flags
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.stats import League

# Named here so that --help need not load matplotlib.
KINDS = ("score", "standings", "rating", "points", "calling", "partnerships", "outcomes", "seat", "trumps")
_ENDINGS = (".png", ".svg", ".pdf")


@click.command("chart")
@sources_argument
@choice_option("--kind", of=KINDS, default="score", metavar="KIND", help="One of: {}.")
@click.option(
    "-o", "--output", type=click.Path(), required=True, metavar="FILE", help="The .png, .svg or .pdf file to write."
)
@chances_option
@league_options
@answer_option
@filter_options
@read_options
def command(
    sources: tuple[str, ...],
    kind: str,
    output: str,
    chances: bool,
    league: League,
    answer: str | None,
    filters: Filters,
    options: ReadOptions,
) -> None:
    """Draw a game's running score, or a chart of many games.

    Whatever is pooled or left out is said on the chart and on standard error.
    """
    ending = os.path.splitext(output)[1].lower()
    if ending not in _ENDINGS:
        raise UkarecError(f"Cannot tell what kind of picture {quoted(output)} is. End it in {listed(_ENDINGS, 'or')}.")
    if chances and kind != "score":
        raise UkarecError("--chances is for the running score of one game. Leave out --kind.")
    batch = TerminalBatch(sources, options)
    refuse_overwriting(output, batch.paths)

    from ukarec.render.charts import Chart, chart_of, picture, running_score

    def of_game(checked: Validation) -> Chart:
        return running_score(checked, chances_to_show(checked.replay, notify) if chances and checked.replay else None)

    if kind == "score" and filters == Filters():
        chart = of_game(batch.first_game()[0])
    else:
        with selected(batch, filters, answer) as selection:
            season = Season(selection, league, with_flags)
            chart = of_game(_first_game(batch, selection)) if kind == "score" else chart_of(kind, season)
    drawn = picture(chart, ending[1:])
    write_output(output, drawn.data, batch.paths)
    for note in chart.notes:
        tell(note)
    if drawn.undrawn:
        tell(f"No font here has {quoted(drawn.undrawn)}, so boxes are drawn. Write an .svg, which keeps the text.")
    tell(f"Wrote {output}.")
    batch.exit()


def _first_game(batch: TerminalBatch, selection: Selection) -> Validation:
    checked = next(selection.games())
    batch.invalid = batch.unreadable + (not checked.valid)
    if selection.count > 1:
        which = f"game {checked.entry.number} of {checked.entry.source}"
        tell(f"{selection.count:,} games pass the filters. This is {which}; pick another with --game.")
    return checked
