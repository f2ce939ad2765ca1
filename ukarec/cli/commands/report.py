import click

from ukarec.app.files import refuse_overwriting
from ukarec.app.report import SECTIONS, club_report, this_season
from ukarec.app.report.games import UnreadGames
from ukarec.app.standings.season import Season
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import notify, progress, tell, write_output
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import answer_option, choice_option, chosen_club, read_options, sources_argument
from ukarec.cli.suggestions import with_flags
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError, quoted
from ukarec.stats import League


@click.command("report")
@sources_argument
@click.option(
    "-o", "--output", type=click.Path(allow_dash=True), required=True, metavar="FILE", help="The .html file to write."
)
@click.option("--title", metavar="TEXT", help="The heading. Default: the club's name, or the games' event.")
@choice_option("--without", of=SECTIONS, multiple=True, metavar="SECTION", help="Leave out one of: {}. Repeatable.")
@click.option("--short", is_flag=True, help="Only the latest night, the table and the highlights, to print.")
@click.option("--skill", is_flag=True, help="First review the games, for each member's error rates and luck.")
@league_options
@answer_option
@filter_options
@read_options
def command(
    sources: tuple[str, ...],
    output: str,
    title: str | None,
    without: tuple[str, ...],
    short: bool,
    skill: bool,
    league: League,
    answer: str | None,
    filters: Filters,
    options: ReadOptions,
) -> None:
    """Write a page for members: the latest night, the season's table, charts and replays.

    It is one file that works offline, to send round after a club night or a season.
    """
    from ukarec.app.judging.reviewing import review_for_skill
    from ukarec.render.report import STEPS, report_page

    if output != "-" and not output.lower().endswith((".html", ".htm")):
        raise UkarecError(
            f"The report is a web page, so {quoted(output)} should end in .html. For a PDF, print it from a browser."
        )
    batch, unreadable = TerminalBatch(sources, options), UnreadGames()
    batch.on_game = unreadable.note
    refuse_overwriting(output, batch.paths)
    with selected(batch, filters, answer) as selection, progress("Drawing", STEPS) as reach:
        club = chosen_club()
        season = Season(this_season(selection, club), league, with_flags)
        if skill:
            with progress("Reviewing", season.selection.count) as reviewed:
                review_for_skill(season.selection, reviewed, notify, jobs=None)
        report = club_report(season, unreadable, title or (club.name if club else None), without, short)
        page = report_page(report, reach)
    write_output(output, page.encode(), batch.paths)
    for note in report.notes:
        tell(note)
    if output != "-":
        tell(f"Wrote {output}.")
    batch.exit()
