import sys
from functools import partial

import click

from ukarec.archive.selection import Filters
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.commands.archive_club import OF_THE_CLUB
from ukarec.cli.commands.archive_upkeep import UPKEEP, archive_argument, list_withdrawn
from ukarec.cli.console import ALL_WELL, SOME_ERROR, notify, out_style, progress, say, say_json, tell, write_output
from ukarec.cli.filters import chosen_league, filter_options
from ukarec.cli.options import answer_option, format_option, game_option, output_option, read_options, sources_argument
from ukarec.formats.entry import ReadOptions
from ukarec.formats.writing import pieces
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.render.terminal import is_terminal


@click.group("archive", commands=[*UPKEEP, *OF_THE_CLUB])
def command() -> None:
    """Keep a club's games in one file.

    Every command that reads games also takes an archive as its SOURCE.
    """


@command.command("add")
@archive_argument
@sources_argument
@click.option(
    "--replace",
    is_flag=True,
    help="Make the games from each file exactly what it now says; with a backup, undo what was changed since.",
)
@answer_option
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@format_option()
@read_options
def add(
    path: str,
    sources: tuple[str, ...],
    replace: bool,
    answer: str | None,
    dry_run: bool,
    kind: str,
    options: ReadOptions,
) -> None:
    """Add games, or restore a backup. The archive is made if need be.

    A game that is already there adds nothing. A longer, corrected or ruled copy becomes a revision.
    One that only looks like a game there is held, and not counted.
    If the command is stopped, nothing is added.
    """
    from ukarec.app.importing.adding import import_games
    from ukarec.archive.holding import Answer
    from ukarec.cli.additions import Teller, tell_of_import

    batch, teller = TerminalBatch(sources, options), Teller(kind == "json")
    imported = import_games(path, batch, teller, replace, dry_run, Answer(answer) if answer else None)
    teller.finish(path, imported.tally)
    tell_of_import(path, imported)
    if dry_run:
        tell("This was a dry run: nothing was changed.")
    batch.exit()


@command.command("list")
@archive_argument
@click.option("--withdrawn", is_flag=True, help="List the games that were withdrawn or merged instead.")
@format_option()
@game_option
@filter_options
def list_games(path: str, withdrawn: bool, kind: str, pick: str | None, filters: Filters) -> None:
    """List the games, a line each."""
    from ukarec.app.games.browsing import stored_games
    from ukarec.archive.listing import listing
    from ukarec.render.archive_text import list_lines

    if withdrawn:
        if pick is not None or filters != Filters():
            raise UkarecError("Withdrawn games cannot be filtered. Give --withdrawn alone.")
        return list_withdrawn(path, kind)
    on_time = chosen_league().called_on_time
    with stored_games(path, filters, pick, notify) as selection:
        if kind == "text":
            say(list_lines(listing(selection, on_time), out_style()))
        for game in listing(selection, on_time) if kind == "json" else ():
            say_json(game.to_dict())


@command.command("show")
@archive_argument
@click.argument("pick", metavar="N|ID")
@click.option("--revision", "wanted", type=click.IntRange(min=1), metavar="N", help="This one, not the current one.")
@click.option("--record", "part", flag_value="record", help="Print only the record, as JSON.")
@click.option("--source", "part", flag_value="source", help="Print only the game's original text.")
@format_option()
def show(path: str, pick: str, wanted: int | None, part: str | None, kind: str) -> None:
    """Show one game, its findings and its revisions."""
    from ukarec.app.games.browsing import stored_game
    from ukarec.render.archive_text import game_lines, history_rows

    revision, checked, history = stored_game(path, pick, wanted, notify)
    text = checked.entry.text.rstrip("\n")
    if part == "source" and is_terminal(sys.stdout):
        say(map(out_style().line, text.expandtabs().split("\n")))
    elif part:
        write_output(None, [text + "\n"] if part == "source" else pieces([revision.read()], "json", tell))
    elif kind == "json":
        extra = {"revision": revision.number, "revisions": history_rows(history), "record": revision.read().to_dict()}
        say_json(checked.to_dict() | extra)
    else:
        say(game_lines(checked, history, out_style()))
    sys.exit(ALL_WELL if checked.valid else SOME_ERROR)


@command.command("export")
@archive_argument
@click.option("--full", is_flag=True, help="A backup: everything but the web app's keys. `archive add` restores it.")
@click.option("--salvage", is_flag=True, help="From a damaged archive, whatever records can still be read.")
@output_option
@game_option
@filter_options
def export(path: str, full: bool, salvage: bool, output: str | None, pick: str | None, filters: Filters) -> None:
    """Write the current records as JSON Lines.

    An output whose name ends in .gz is gzipped.
    """
    from ukarec.app.files import format_for
    from ukarec.app.games.browsing import export_lines, salvaged_lines, stored_games

    format_for(output, dict.fromkeys([".jsonl", ".json"] if full else [".jsonl"], "jsonl"), "jsonl")
    if salvage:
        if full or pick is not None or filters != Filters():
            raise UkarecError("A damaged archive cannot be filtered or backed up. Give --salvage alone.")
        return write_output(output, salvaged_lines(path, notify), [path])
    with stored_games(path, filters, pick, notify) as selection:
        write_output(output, export_lines(selection, full, partial(progress, streams_output=not output)), [path])


@command.command("verify")
@archive_argument
@click.option("--rebuild", is_flag=True, help="First derive the facts again from the records.")
@format_option()
def verify(path: str, rebuild: bool, kind: str) -> None:
    """Check that nothing has been altered or damaged.

    Exit code 1 means that something has. The games' own findings are for `ukarec validate`.
    """
    from ukarec.app.upkeep.verifying import verify_archive

    games, found = verify_archive(path, rebuild, notify, progress)
    for problem in found:
        say_json(problem._asdict()) if kind == "json" else say([out_style().line(problem.message)])
    sys.stdout.flush()
    tell(f"{path}: {counted(len(found), 'problem')}." if found else f"{path} is intact: {counted(games, 'game')}.")
    sys.exit(SOME_ERROR if found else ALL_WELL)


@command.command("remove")
@archive_argument
@click.argument("picks", metavar="N|ID...", nargs=-1, required=True)
def remove(path: str, picks: tuple[str, ...]) -> None:
    """Delete games for good, with all their revisions, after a backup. `withdraw` keeps them on record."""
    from ukarec.app.games.changes import remove_games

    games = remove_games(path, picks, notify)
    say([out_style().line(f"{path}: removed game{'s' * (len(games) > 1)} {listed(games)}.")])


@command.command("alias")
@archive_argument
@click.argument("spelling", required=False)
@click.argument("name", required=False)
@click.option("--remove", "parting", is_flag=True, help="Count SPELLING as a player of its own again.")
@format_option()
def alias(path: str, spelling: str | None, name: str | None, parting: bool, kind: str) -> None:
    """Count SPELLING as the member NAME, which renames them if nobody has that name. No record is changed.

    With no names, list the aliases and suggest likely ones.
    """
    from ukarec.app.club.members import add_alias, list_aliases, remove_alias
    from ukarec.cli.additions import alias_suggestion

    if (spelling is None and parting) or (spelling is not None and parting == (name is not None)):
        raise UkarecError("Give the odd spelling and then the right name, or --remove and the spelling alone.")
    if spelling is not None and name is not None:
        tell(f"{spelling} now counts as {add_alias(path, spelling, name, notify)}.")
    elif spelling is not None:
        remove_alias(path, spelling, notify)
        tell(f"{spelling} is a player of its own again.")
    elif kind == "json":
        for one in list_aliases(path):
            say_json(one._asdict())
    elif aliases := list_aliases(path):
        for odd, usual, suggested in aliases:
            say([out_style().line(alias_suggestion(path, odd, usual) if suggested else f"{odd} counts as {usual}.")])
    else:
        tell("There are no aliases, and no two names look alike.")
