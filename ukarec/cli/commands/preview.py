import sys
from dataclasses import replace

import click

from ukarec.app.files import STDIN
from ukarec.app.reading.preview import Preview, preview
from ukarec.app.reading.sheet_questions import likeliest, settled_sheet
from ukarec.app.reading.sources import Input, find_inputs
from ukarec.cli.console import ALL_WELL, SOME_ERROR, out_style, say, say_json, tell, write_output
from ukarec.cli.options import format_option, read_options, source_argument
from ukarec.cli.suggestions import as_options, with_flags, worded
from ukarec.formats.entry import ReadOptions
from ukarec.formats.sheets.mapping.text import mapping_text
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.render.preview_text import preview_lines


@click.command("preview")
@source_argument
@format_option()
@click.option("--games", type=click.IntRange(min=0), default=5, show_default=True, metavar="N", help="Games to show.")
@click.option(
    "--save-mapping",
    "saved",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Write how the sheet is read as TOML, with the likeliest answer to each question.",
)
@read_options
def command(source: str, kind: str, games: int, saved: str | None, options: ReadOptions) -> None:
    """Show how a source is read.

    Gives each column's meaning, any questions, what was assumed, what was left out, and the first games.
    """
    inputs = find_inputs([source])
    if saved:
        if len(inputs) != 1:
            raise UkarecError("A mapping is saved from one sheet. Name its file.")
        if source == STDIN:
            inputs = [Input(STDIN, data=sys.stdin.buffer.read(limits.WHOLE_FILE_BYTES + 1))]
        options = _save_mapping(inputs[0], options, saved)
    previews = [preview(given, options, games) for given in inputs]
    if not (previews := [seen for seen in previews if seen.counts]):
        raise UkarecError(f"There is no game in {source}. Check the name.")
    for seen in previews:
        _show(seen, kind)
    raise SystemExit(SOME_ERROR if any(seen.has_errors for seen in previews) else ALL_WELL)


def _save_mapping(given: Input, options: ReadOptions, path: str) -> ReadOptions:
    """Returns the options under which the preview shows what the saved mapping gives."""
    settled = settled_sheet(given, options, likeliest)
    if not settled or not settled.mapping.tables:
        raise UkarecError(
            f"{given.path} is not a score sheet that can be read, so it has no mapping. Preview it to see why."
        )
    remarks = [f"Guessed: {question.text} {choice.label}." for question, choice in settled.answers]
    write_output(path, [mapping_text(settled.mapping, remarks)], [given.path] * (given.data is None))
    for remark in remarks:
        tell(remark)
    tell(f"Saved {path}. {'Check the guesses, and then read' if remarks else 'Read'} sheets by it with --mapping.")
    return replace(options, mapping=settled.mapping)


def _show(seen: Preview, kind: str) -> None:
    if seen.rules_assumed:
        tell(with_flags(f"{seen.source} states no rules, so uka is assumed.", Suggestion("rules")))
    shown = replace(seen, findings=worded(seen.findings))
    if kind == "json":
        say_json(shown.to_dict() | {"suggested": seen.suggested})
    else:
        say(preview_lines(shown, out_style(), as_options))
