from dataclasses import replace

import click

from ukarec.app.reading.preview import preview
from ukarec.app.reading.sources import find_inputs
from ukarec.cli.console import ALL_WELL, SOME_ERROR, out_style, say, say_json, tell
from ukarec.cli.options import format_option, read_options, source_argument
from ukarec.cli.suggestions import with_flags, worded
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.render.preview_text import preview_lines


@click.command("preview")
@source_argument
@format_option()
@click.option("--games", type=click.IntRange(min=0), default=5, show_default=True, metavar="N", help="Games to show.")
@read_options
def command(source: str, kind: str, games: int, options: ReadOptions) -> None:
    """Show how a source is read.

    Gives each column's meaning, what was assumed, what was left out, and the first games.
    """
    previews = [preview(given, options, games) for given in find_inputs([source])]
    if not (previews := [seen for seen in previews if seen.counts]):
        raise UkarecError(f"There is no game in {source}. Check the name.")
    for seen in previews:
        if seen.rules_assumed:
            tell(with_flags(f"{seen.source} states no rules, so uka is assumed.", Suggestion("rules")))
        shown = replace(seen, findings=worded(seen.findings))
        if kind == "json":
            say_json(shown.to_dict() | {"suggested": seen.suggested})
        else:
            say(preview_lines(shown, out_style()))
    raise SystemExit(SOME_ERROR if any(seen.has_errors for seen in previews) else ALL_WELL)
