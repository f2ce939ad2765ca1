import shutil
import sys
from collections.abc import Iterable

import click

from ukarec.app.standings.figures import stats_table
from ukarec.app.standings.scope import games_covered
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import notify, out_style, output_format, progress, say, tell, to_json, write_output
from ukarec.cli.filters import filter_options, league_options
from ukarec.cli.options import answer_option, choice_option, output_option, read_options, sources_argument
from ukarec.cli.suggestions import with_flags
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError
from ukarec.render.tables_text import table_csv_lines, table_lines
from ukarec.render.terminal import Style, is_terminal
from ukarec.render.workbook import tables_workbook
from ukarec.stats import VIEWS, League, StatsTable, coverage

_ENDINGS = {".txt": "text", ".csv": "csv", ".xlsx": "xlsx", ".json": "json", ".jsonl": "json", ".ndjson": "json"}


@click.command("stats")
@sources_argument
@choice_option("--by", of=VIEWS, default="player", metavar="TABLE", help="One of: {}.")
@choice_option("--format", "kind", of=["text", "json", "csv", "xlsx"], help="Default: by the output's name, else text.")
@output_option
@league_options
@answer_option
@filter_options
@read_options
def command(
    sources: tuple[str, ...],
    by: str,
    kind: str | None,
    output: str | None,
    league: League,
    answer: str | None,
    filters: Filters,
    options: ReadOptions,
) -> None:
    """Count results, calls and outcomes, from files or an archive.

    A game met twice counts once. Whatever is pooled or left out is said on standard error.
    """
    kind = output_format(output, kind, _ENDINGS, "text")
    to_file = output not in (None, "-")
    if kind == "xlsx" and not to_file:
        raise UkarecError("A workbook is not text, so it needs a file. Add -o standings.xlsx.")
    batch = TerminalBatch(sources, options)
    label = "Reviewing" if by == "skill" else "Solving"
    with selected(batch, filters, answer) as selection, progress(label, coverage(selection)["games"]) as reach:
        found = stats_table(selection, by, league, with_flags, reach, notify, jobs=None)
        workbook = tables_workbook([found], [games_covered(selection)]) if kind == "xlsx" else None
    if kind == "text" and output is None:
        say(table_lines(found, out_style(), _width()))
    else:
        write_output(output, workbook or _lines(found, kind, to_file), batch.paths)
    sys.stdout.flush()
    under_the_table = (found.sentence, *found.champions) if kind == "text" and found.rows else ()
    for note in found.notes:
        if note not in under_the_table:
            tell(note)
    if batch.invalid > batch.unreadable:
        tell("`ukarec validate` lists the errors.")
    batch.exit()


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _lines(found: StatsTable, kind: str, to_file: bool) -> Iterable[str]:
    if kind == "csv":
        return table_csv_lines(found, to_file, on_terminal=not to_file and is_terminal(sys.stdout))
    if kind == "json":
        return (to_json(found.flat(row)) + "\n" for row in found.rows)
    return (line + "\n" for line in table_lines(found, Style(), _width()))
