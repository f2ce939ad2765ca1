from dataclasses import replace
from typing import Any

import click

from ukarec.app.reading.sources import Input
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import tell, write_output
from ukarec.cli.options import output_option, read_options, source_argument
from ukarec.formats import writing
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError


@click.command("ruling")
@source_argument
@click.option("--hand", type=click.IntRange(min=1), metavar="N", help="The hand ruled on, if there is more than one.")
@click.option("--points", metavar="0-2|EW=2", help="The points awarded: NS-EW, or by side.")
@click.option("--suggested", is_flag=True, help="Award the points that the audit suggests.")
@click.option("--by", metavar="NAME", help="Who ruled.")
@click.option("--reason", metavar="TEXT", help="Why.")
@click.option(
    "--move", "moves", type=click.IntRange(min=1), multiple=True, metavar="N", help="Settle only this move. Repeatable."
)
@click.option("--replace", "replacing", is_flag=True, help="Replace a ruling that the hand already has.")
@output_option
@read_options
def command(source: str, suggested: bool, output: str | None, options: ReadOptions, **decision: Any) -> None:
    """Write a copy of a source with a referee's decision added. The moves are left untouched.

    From an archive only the ruled game is written; `archive add` then stores it as a revision.
    """
    from ukarec.app.judging.rulings import RulingRequest, rule_in_batch

    request = RulingRequest(**decision)
    if bool(request.points) == suggested:
        raise UkarecError("Give the decision with either --points or --suggested.")
    kind = writing.format_of(output or "") or "json"
    if kind in ("egn", "csv"):
        raise UkarecError(f"{output} could not hold the ruling and the moves. Name the output .json, .jsonl or .log.")
    batch = TerminalBatch([source], options if Input(source).is_archive else replace(options, pick=None))
    games, ruled = rule_in_batch(batch, options.pick, request)
    write_output(output, writing.pieces(games, kind, tell), batch.paths)
    tell(f"Hand {ruled.hand} is ruled: {ruled.award}.")
