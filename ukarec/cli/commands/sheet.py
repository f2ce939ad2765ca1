import os

import click

from ukarec.cli.console import output_file, tell
from ukarec.cli.options import chosen_rules, output_option, rule_option, rules_option
from ukarec.errors import UkarecError


@click.command("sheet")
@click.option(
    "--layout",
    type=click.Choice(["game", "hand", "player"], case_sensitive=False),
    default="hand",
    show_default=True,
    help="What each row is for.",
)
@rules_option("The rules, which decide the seats and the number of hands")
@rule_option
@output_option
def command(layout: str, preset: str | None, settings: tuple[str, ...], output: str | None) -> None:
    """Write a blank score sheet to fill in.

    It is a workbook if the output's name ends in .xlsx, and otherwise CSV.
    """
    from ukarec.formats.sheets.blank import blank_csv, blank_headings, blank_workbook

    headings = blank_headings(layout, chosen_rules(preset, settings))
    if output and os.path.isfile(output) and os.path.getsize(output):
        raise UkarecError(f"{output} already exists, and may hold scores. Choose another name, or delete it first.")
    with output_file(output) as file:
        file.write((blank_workbook if (output or "").lower().endswith(".xlsx") else blank_csv)(headings))
    if output not in (None, "-"):
        same_rules = " with the same --rules and --rule" if preset or settings else ""
        tell(f"Wrote {output}. Fill in a row per {layout}, then check it with `ukarec validate`{same_rules}.")
