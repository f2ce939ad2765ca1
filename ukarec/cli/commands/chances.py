import sys

import click

from ukarec.cli.console import say, say_json, tell
from ukarec.cli.options import chosen_rules, format_option, rules_options


@click.command("chances")
@rules_options("The rules in force")
@format_option()
def command(preset: str | None, settings: tuple[str, ...], kind: str) -> None:
    """Print the chance that the side about to deal wins the game, from each score."""
    from ukarec.analysis.review.chances import chances_under

    chances = chances_under(rules := chosen_rules(preset, settings))
    if kind == "json":
        for chance in chances.every_score():
            say_json(chance._asdict() | {"win": round(chance.win, 6)})
    else:
        from ukarec.render.review_text import chances_lines

        say(chances_lines(list(chances.every_score())))
    sys.stdout.flush()
    tell(chances.source + (" A draw counts as half a win." if rules.deals else ""))
