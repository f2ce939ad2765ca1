import os

import click

from ukarec.app.files import format_for
from ukarec.cli.console import tell, write_output
from ukarec.cli.options import choice_option, chosen_rules, output_option, rules_options
from ukarec.model.errors import UkarecError


@click.command("sheet")
@choice_option("--layout", of=["game", "hand", "player"], default="hand", help="What each row is for.")
@rules_options("The rules, which decide the seats and the number of hands")
@output_option
def command(layout: str, preset: str | None, settings: tuple[str, ...], output: str | None) -> None:
    """Write a blank score sheet to fill in.

    It is a workbook if the output's name ends in .xlsx, and otherwise CSV.
    """
    from ukarec.formats.blank_sheet import blank_csv, blank_headings, blank_workbook

    kind = format_for(output, {".csv": "csv", ".xlsx": "xlsx"}, "csv")
    headings = blank_headings(layout, chosen_rules(preset, settings))
    if output and os.path.isfile(output) and os.path.getsize(output):
        raise UkarecError(f"{output} already exists, and may hold scores. Choose another name, or delete it first.")
    write_output(output, {"csv": blank_csv, "xlsx": blank_workbook}[kind](headings))
    if output not in (None, "-"):
        same_rules = " with the same --rules and --rule" if preset or settings else ""
        tell(f"Wrote {output}. Fill in a row per {layout}, then check it with `ukarec validate`{same_rules}.")
