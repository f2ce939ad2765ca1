import click

from ukarec.cli.options import chosen_rules, date_order_option, rules_options, with_club
from ukarec.formats.entry import ReadOptions


@click.command("record")
@click.argument("file", type=click.Path(readable=False))
@rules_options("The rules of a new game")
@date_order_option
def command(file: str, preset: str | None, settings: tuple[str, ...], date_order: str | None) -> None:
    """Enter a game as it is played, or from notes.

    Type moves in the words of the text log, or "help", "undo" or "quit". An illegal move gets a warning and stands.
    FILE is saved after every line: as a text log if its name ends in .log or .txt, as JSON Lines for .jsonl,
    and otherwise as JSON. If FILE exists, its last game is resumed.
    """
    from ukarec.cli.recording.dialogue import Dialogue

    options = ReadOptions(chosen_rules(preset, settings) if preset or settings else None, date_order=date_order)
    click.get_current_context().exit(Dialogue(file, with_club(options)).run())
