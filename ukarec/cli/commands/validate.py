import os
from collections.abc import Iterator
from dataclasses import replace

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import out_style, say, tell
from ukarec.cli.options import format_option, read_options, sources_argument
from ukarec.cli.verdicts import Judge, Verdicts, of_json_lines
from ukarec.errors import counted
from ukarec.formats.entry import ReadOptions
from ukarec.formats.json_text import is_json_lines
from ukarec.formats.source import Unreadable
from ukarec.sources import Input, holds_games, open_source


@click.command("validate")
@sources_argument
@format_option()
@click.option("--strict", is_flag=True, help="Also check each record against the JSON Schema.")
@click.option("-q", "--quiet", is_flag=True, help="Print only the games that have findings.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 60), default=1, metavar="N", help="Processes to use for JSON Lines files."
)
@read_options
def command(sources: tuple[str, ...], kind: str, strict: bool, quiet: bool, jobs: int, options: ReadOptions) -> None:
    """Check games against their rules, and say what is wrong."""
    options = replace(options, strict=strict)
    batch = Batch(sources, options, streams_output=not quiet)
    judge = Judge(options, kind == "json", quiet, out_style())

    def verdicts_of(given: Input) -> Iterator[Verdicts]:
        if options.pick is None and _is_json_lines(given, options):
            with open_source(given.path) as source:
                batch.watch(source)
                yield from of_json_lines(judge, source, jobs)
        else:
            yield from (judge.add(Verdicts(), entry) for entry in batch.entries_of(given))

    for verdicts in batch.over_inputs(verdicts_of):
        if verdicts.sample:
            batch.tell_about_rules(verdicts.sample)
        if verdicts.lines:
            say(["\n".join(verdicts.lines)])
        batch.games += verdicts.games
        batch.invalid += verdicts.invalid
    if kind == "text" and (batch.games > 1 or quiet):
        tell(f"{counted(batch.games, 'game')}: {batch.games - batch.invalid:,} valid, {batch.invalid:,} with errors.")
    batch.exit()


def _is_json_lines(given: Input, options: ReadOptions) -> bool:
    """Whether the input is a file of JSON Lines. A pipe cannot be looked at twice."""
    if not os.path.isfile(given.path):
        return False
    try:
        with open_source(given.path) as source:
            return is_json_lines(source.head) and (not given.in_folder or holds_games(source, options))
    except Unreadable:
        return False
