"""The `archive` commands that settle doubts, withdraw and restore games, keep the settings and list backups."""

import sys

import click

from ukarec.app.reading.stated import ANSWERS
from ukarec.cli.console import notify, out_style, say, say_json, tell, write_output
from ukarec.cli.options import format_option
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.render.terminal import is_terminal

archive_argument = click.argument("path", metavar="ARCHIVE", type=click.Path(readable=False))
NUMBER = click.IntRange(min=1)
_MOST_DIFFERENCES = 10


def say_lines(*lines: str) -> None:
    say(map(out_style().line, lines))


@click.command("doubts")
@archive_argument
@format_option()
def doubts(path: str, kind: str) -> None:
    """List each held game beside the one that it looks like. It is not counted until that is settled."""
    from ukarec.app.importing.doubts import list_doubts

    found = list_doubts(path)
    for doubt in found:
        if kind == "json":
            say_json(doubt.to_dict())
        else:
            games = zip(doubt.games, doubt.summaries, doubt.sources, strict=True)
            say_lines(
                f"Games {listed(doubt.games)}: {doubt.reason}", *(f"  {n}  {line} ({at})" for n, line, at in games)
            )
    sys.stdout.flush()
    how = "`ukarec archive answer` settles a whole import, and `merge` or `separate` one pair."
    tell(f"{counted(len(found), 'doubt')}. {how}" if found else "There are no doubts.")


def _answer(path: str, word: str, game: int | None, kind: str = "text") -> None:
    from ukarec.app.importing.doubts import answer_question
    from ukarec.archive.holding import Answer
    from ukarec.cli.additions import Teller

    teller = Teller(kind == "json")
    teller.finish(path, answer_question(path, Answer(word), game, teller, notify))


@click.command("answer")
@archive_argument
@click.argument("word", metavar="|".join(ANSWERS), type=click.Choice(ANSWERS, case_sensitive=False))
@click.argument("game", metavar="[N]", type=NUMBER, required=False)
@click.option("--all", "every", is_flag=True, help="Every import that has games held.")
@format_option()
def answer(path: str, word: str, game: int | None, every: bool, kind: str) -> None:
    """Say what the import that brought the held game N is.

    It `corrects` the earlier games; `replaces` them, so that those it lacks are withdrawn too; is the `same` games
    from another hand, so the earlier records stand; or is `more` games.
    """
    if every == (game is not None):
        raise UkarecError("Give the number of a held game, or --all. `ukarec archive doubts` lists them.")
    _answer(path, word, game, kind)


@click.command("ask-again")
@archive_argument
@click.argument("name", metavar="SOURCE")
def ask_again(path: str, name: str) -> None:
    """Take back the last answer about a source, so that its games are held again. Name it by its file or its key."""
    from ukarec.app.games.changes import changing
    from ukarec.app.importing import doubts as held_imports
    from ukarec.app.importing.adding import source_named

    with changing(path, notify) as archive:
        count = held_imports.ask_again(archive, source_named(archive, name))
    say_lines(f"{path}: {counted(count, 'record')} held again. `ukarec archive answer` takes a new answer.")


@click.command("merge")
@archive_argument
@click.argument("games", metavar="[KEEP OTHER]", type=NUMBER, nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every held game, into the one that it looks like.")
def merge(path: str, games: tuple[int, ...], every: bool) -> None:
    """Count two games as one, with the number and result of KEEP. OTHER stays on record."""
    from ukarec.app.importing.doubts import merge_games

    if len(games) != (0 if every else 2):
        raise UkarecError("Give the numbers of two games, or --all. `ukarec archive doubts` lists the pairs.")
    if every:
        return _answer(path, "same", None)
    keep, other = games
    stands, leaves, differences = merge_games(path, keep, other, notify)
    say_lines(f"{path}: game {other} is merged into game {keep}, which stands: {stands}.")
    say_lines(f"Game {other} leaves the standings: {leaves}.")
    for what, gone, kept in differences[:_MOST_DIFFERENCES]:
        say_lines(f"  {what}: {kept or 'none'} in game {keep}, but {gone or 'none'} in game {other}")
    if more := differences[_MOST_DIFFERENCES:]:
        say_lines(f"  and {counted(len(more), 'more difference')}")
    say_lines(f'To undo this: ukarec archive restore "{path}" {other}')


@click.command("separate")
@archive_argument
@click.argument("games", metavar="[N N]", type=NUMBER, nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every pair that is in doubt.")
def separate(path: str, games: tuple[int, ...], every: bool) -> None:
    """Settle that two games are two, so that both count."""
    from ukarec.app.importing.doubts import separate_pairs

    if len(games) != (0 if every else 2):
        raise UkarecError("Give the numbers of two games, or --all. `ukarec archive doubts` lists the pairs.")
    count = separate_pairs(path, None if every else [(games[0], games[1])], notify)
    say_lines(
        f"{path}: {counted(count, 'pair')} separated." if every else f"{path}: games {listed(games)} are two games."
    )


@click.command("withdraw")
@archive_argument
@click.argument("games", metavar="N...", type=NUMBER, nargs=-1, required=True)
def withdraw(path: str, games: tuple[int, ...]) -> None:
    """Take games out of the standings, and keep them on record."""
    from ukarec.app.games.changes import withdraw_games

    withdraw_games(path, numbers := sorted(set(games)), notify)
    say_lines(f"{path}: withdrew game{'s' * (len(numbers) > 1)} {listed(numbers)}.")


@click.command("restore")
@archive_argument
@click.argument("game", metavar="N", type=NUMBER)
@click.option("--revision", type=NUMBER, metavar="N", help="Make this revision the current one.")
def restore(path: str, game: int, revision: int | None) -> None:
    """Bring back a withdrawn or merged game, or go back to an earlier revision."""
    from ukarec.app.games.changes import changing, notify_of_held
    from ukarec.app.games.editing import restore_game
    from ukarec.archive.doubts import unsettled

    with changing(path, notify) as archive:
        current = restore_game(archive, game, revision)
        pairs = [row for row in unsettled(archive) if game in row[:2]]
    is_held = any(row.other == game for row in pairs)
    say_lines(f"{path}: game {game} {'is back' if is_held else 'counts'}, at revision {current}.")
    notify_of_held(pairs, notify)


def list_withdrawn(path: str, kind: str) -> None:
    from ukarec.app.games.browsing import withdrawn_games
    from ukarec.app.games.lines import summary_of
    from ukarec.render.archive_text import history_rows

    for revision, checked, history in withdrawn_games(path):
        assert checked.replay
        state = [row["state"] for row in history_rows(history) if row["state"] != "kept aside"][-1]
        if kind == "json":
            say_json({"game": revision.game, "state": state, "summary": summary_of(checked.replay)})
        else:
            say_lines(f"{revision.game}  {summary_of(checked.replay)} ({state})")


@click.command("club")
@archive_argument
@click.argument("file", required=False, type=click.Path(readable=False))
def club(path: str, file: str | None) -> None:
    """Keep the club's settings from a TOML FILE in the archive, which is made if need be; or print them."""
    from ukarec.app.club.settings import parse_club, read_club_text
    from ukarec.app.games.changes import changing
    from ukarec.archive import club_text, database
    from ukarec.archive.backup_folder import Occasion

    if file is not None:
        parse_club(text := read_club_text(file), file)
        with changing(path, notify, may_create=True, backup=Occasion.SETTINGS) as archive:
            club_text.set_club_text(archive, text if text.strip() else None)
        return tell(f"{path} now has the settings of {file}. Games already there keep their rules.")
    with database.reading(path) as archive:
        stored = club_text.club_text(archive)
    if stored is None:
        tell(f"{path} has no settings. Name a TOML file after it to store them.")
    elif is_terminal(sys.stdout):
        say_lines(*stored.expandtabs().splitlines())
    else:
        write_output(None, [stored])


@click.command("backups")
@archive_argument
@format_option()
def backups(path: str, kind: str) -> None:
    """List the backups that ukarec has made by itself, the newest first. `archive add` restores one."""
    from ukarec.app.upkeep.backups import list_backups

    found = list_backups(path)
    for one in found:
        if kind == "json":
            say_json(one.to_dict())
        else:
            say_lines(f"{one.backup.path}  {one.holds}")
    if not found:
        tell(f"{path} has no backups yet.")


UPKEEP = [doubts, answer, ask_again, merge, separate, withdraw, restore, club, backups]
