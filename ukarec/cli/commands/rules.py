import textwrap

import click

from ukarec.cli.console import out_style, say, say_json
from ukarec.cli.options import chosen_rules, format_option, rules_options
from ukarec.formats.rules_file import rules_file_text
from ukarec.render.rules_text import rules_sections

_UKA_CAVEAT = (
    "These follow one published description of Uka, not an official rulebook. Where it is silent they are ukarec's "
    "choice: see call_needs, name_turned_down, loner_lead and renege_points in `ukarec rules --format file`."
)


@click.command("rules")
@click.argument("named", required=False, metavar="[PRESET|FILE|ARCHIVE]")
@rules_options("The same as the argument")
@format_option("file")
def command(named: str | None, preset: str | None, settings: tuple[str, ...], kind: str) -> None:
    """Print the rules in force in plain words.

    --format file prints a rules file to edit and give to --rules.
    """
    rules = chosen_rules(named or preset, settings)
    if kind == "json":
        say_json(rules.to_dict())
    elif kind == "file":
        say(rules_file_text(rules).splitlines())
    else:
        style = out_style()
        say(style.line(line, bold=True) for line in textwrap.wrap(f"Rules: {rules}", 78))
        for title, sentences in rules_sections(rules):
            say(["", style.line(title, bold=True)])
            say(textwrap.fill(sentence, 78, initial_indent="  - ", subsequent_indent="    ") for sentence in sentences)
        if rules.preset == "uka":
            say(["", textwrap.fill(_UKA_CAVEAT, 78)])
