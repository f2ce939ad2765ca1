from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import click

from ukarec.app.importing.across_files import AcrossFiles
from ukarec.app.reading.checking import MOST_JOBS, GameVerdict, check_input, verdict_on
from ukarec.app.reading.sources import Input
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import out_style, say, say_json, tell
from ukarec.cli.options import format_option, read_options, sources_argument
from ukarec.cli.suggestions import worded
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import counted, listed
from ukarec.model.record import UNPLAYED_KINDS
from ukarec.render.findings_text import outcome_lines

_ON_READING = ("assumed", "not_read")


@click.command("validate")
@sources_argument
@format_option()
@click.option("--strict", is_flag=True, help="Also check each record against the JSON Schema.")
@click.option("-q", "--quiet", is_flag=True, help="Print only the games that have findings.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, MOST_JOBS),
    metavar="N",
    help="Processes for large JSON input. [default: all cores]",
)
@read_options
def command(
    sources: tuple[str, ...], kind: str, strict: bool, quiet: bool, jobs: int | None, options: ReadOptions
) -> None:
    """Check games against their rules, and say what is wrong."""
    options = replace(options, strict=strict)
    batch = TerminalBatch(sources, options, streams_output=not quiet)
    style, unplayed = out_style(), Counter[str]()
    across = AcrossFiles(batch.inputs, options)

    def verdicts_of(given: Input) -> Iterator[GameVerdict]:
        if options.pick:
            return map(verdict_on, batch.entries_of(given))
        verdicts = check_input(given, options, jobs, batch.notice_skip, batch.watch, across.is_needed)
        return across.warned(given, verdicts) if across.is_needed else verdicts

    for verdict in batch.over_inputs(verdicts_of):
        batch.notice_rules(verdict.source, verdict.rules, verdict.states_rules)
        if is_unplayed := verdict.outcome.kind in UNPLAYED_KINDS:
            unplayed[verdict.outcome.kind] += 1
        else:
            batch.games += 1
        findings = verdict.outcome.findings
        if any(not quiet or one.severity != "note" or one.code not in _ON_READING for one in findings):
            batch.invalid += verdict.outcome.errors > 0
            findings[:] = worded(findings)
        elif quiet or is_unplayed:
            continue
        if kind == "json":
            say_json(verdict.to_dict())
        else:
            say(outcome_lines(verdict.source, verdict.number, verdict.outcome, verdict.valid_under, style))
    if kind == "text" and (batch.games > 1 or quiet):
        tell(f"{counted(batch.games, 'game')}: {batch.games - batch.invalid:,} valid, {batch.invalid:,} with errors.")
    if unplayed:
        tell(f"Kept, but not counted as games: {listed(counted(count, what) for what, count in unplayed.items())}.")
    batch.exit()
