import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import realpath
from typing import TYPE_CHECKING

import click

from ukarec.cli.batch import Batch
from ukarec.cli.console import ALL_WELL, SOME_ERROR, out_style, output_file, say, say_json, tell
from ukarec.cli.filters import filter_options
from ukarec.cli.options import format_option, output_option, read_options, sources_argument
from ukarec.cli.progress import Progress
from ukarec.errors import UkarecError, counted, did_you_mean, listed, quoted
from ukarec.files import refuse_overwriting
from ukarec.formats.entry import ReadOptions
from ukarec.formats.writing import pieces, write_pieces

if TYPE_CHECKING:
    from ukarec.archive.database import Archive
    from ukarec.archive.selection import Filters, Selection

archive_argument = click.argument("path", metavar="ARCHIVE", type=click.Path(readable=False))
game_option = click.option("--game", "--id", "pick", metavar="N|ID", help="Only the game with this number or id.")


@click.group("archive")
def command() -> None:
    """Keep a club's games in one file.

    Every command that reads games also takes an archive as its SOURCE.
    """


@contextmanager
def _changing(path: str, may_create: bool = False) -> Iterator["Archive"]:
    from ukarec.archive import database, derived
    from ukarec.stats.totals import keep_ready

    with database.writing(path, may_create, lambda: tell(f"Waiting for another writer of {path}.")) as archive:
        derived.bring_up_to_date(archive)
        yield archive
        keep_ready(archive)


@contextmanager
def _chosen(path: str, filters: "Filters", pick: str | None) -> Iterator["Selection"]:
    from ukarec.archive.selection import Selection, opened
    from ukarec.stats.totals import notes_on

    with opened(path) as archive:
        if pick is not None:
            _one_game(archive, pick, or_several=True)
        selection = Selection(archive, filters, pick)
        yield selection
        sys.stdout.flush()
        for note in notes_on(selection, pools=False):
            tell(note)


def _one_game(archive: "Archive", pick: str, or_several: bool = False) -> int:
    from ukarec.archive.selection import numbers_of

    numbers = numbers_of(archive, pick)
    if not numbers:
        raise UkarecError(f"There is no game {pick} in {archive.name}. `ukarec archive list` shows its games.")
    if len(numbers) > 1 and not or_several:
        raise UkarecError(f"Games {listed(numbers[:10])} have the id {quoted(pick)}. Give the number of one.")
    return numbers[0]


@command.command("add")
@archive_argument
@sources_argument
@format_option()
@read_options
def add(path: str, sources: tuple[str, ...], kind: str, options: ReadOptions) -> None:
    """Add games, or restore a backup. The archive is made if need be.

    A game that is already there adds nothing. A longer, corrected or ruled copy becomes a revision.
    If the command is stopped, nothing is added.
    """
    from ukarec.archive.people import People
    from ukarec.cli.additions import Teller
    from ukarec.cli.selecting import load

    batch, teller = Batch(sources, options), Teller(kind == "json")
    refuse_overwriting(path, [given.path for given in batch.inputs if not given.in_folder])
    batch.inputs = [given for given in batch.inputs if not _is_part_of(path, given.path)]
    with _changing(path, may_create=True) as archive:
        known = set(People(archive).labels)
        tally = load(archive, batch, teller).tally
        likely = [two for two in People(archive).likely_aliases() if not known.issuperset(two)]
    teller.finish(path, tally, batch.unreadable, likely)
    batch.exit()


def _is_part_of(archive: str, path: str) -> bool:
    """Closing any handle on a database drops this process's locks on it, so a folder's scan must not open it."""
    return realpath(path).removesuffix("-wal").removesuffix("-shm").removesuffix("-journal") == realpath(archive)


@command.command("list")
@archive_argument
@format_option()
@game_option
@filter_options
def list_games(path: str, kind: str, pick: str | None, filters: "Filters") -> None:
    """List the games, a line each."""
    from ukarec.archive.listing import listing
    from ukarec.render.archive_text import list_lines

    with _chosen(path, filters, pick) as selection:
        if kind == "text":
            say(list_lines(listing(selection), out_style()))
        for game in listing(selection) if kind == "json" else ():
            say_json(game)


@command.command("show")
@archive_argument
@click.argument("pick", metavar="N|ID")
@click.option("--revision", "wanted", type=click.IntRange(min=1), metavar="N", help="This one, not the current one.")
@click.option("--record", "part", flag_value="record", help="Print only the record, as JSON.")
@click.option("--source", "part", flag_value="source", help="Print only the game's original text.")
@format_option()
def show(path: str, pick: str, wanted: int | None, part: str | None, kind: str) -> None:
    """Show one game, its findings and its revisions."""
    from ukarec.archive import revisions
    from ukarec.archive.selection import opened
    from ukarec.checked import check
    from ukarec.render.archive_text import game_lines, history_rows

    with opened(path) as archive:
        history = revisions.history(archive, _one_game(archive, pick))
        if wanted and wanted > len(history):
            raise UkarecError(f"There is no revision {wanted}: game {pick} has {counted(len(history), 'revision')}.")
        revision = history[wanted - 1] if wanted else revisions.current_of(history)
        checked = check(revisions.entry_in(archive, revision))
    text = checked.entry.text.rstrip("\n")
    if part == "source" and sys.stdout.isatty():
        say(map(out_style().line, text.expandtabs().split("\n")))
    elif part:
        with output_file(None) as file:
            write_pieces(file, [text + "\n"] if part == "source" else pieces([revision.read()], "json", tell))
    elif kind == "json":
        extra = {"revision": revision.number, "revisions": history_rows(history), "record": revision.read().to_dict()}
        say_json(checked.to_dict() | extra)
    else:
        say(game_lines(checked, history, out_style()))
    sys.exit(ALL_WELL if checked.valid else SOME_ERROR)


@command.command("export")
@archive_argument
@click.option("--full", is_flag=True, help="A backup, with revisions, sources and aliases. `archive add` restores it.")
@output_option
@game_option
@filter_options
def export(path: str, full: bool, output: str | None, pick: str | None, filters: "Filters") -> None:
    """Write the current records as JSON Lines.

    An output whose name ends in .gz is gzipped.
    """
    from ukarec.archive.backup import backup_lines

    with _chosen(path, filters, pick) as selection, output_file(output, [path]) as file:
        games = (revision.read() for revision in selection.records())
        lines = backup_lines(selection) if full else pieces(games, "jsonl", tell)
        with Progress("Exporting", selection.count, bool(output) or not sys.stdout.isatty()) as progress:

            def watched() -> Iterator[str]:
                for done, line in enumerate(lines):
                    progress.reach(done)
                    yield line

            write_pieces(file, watched(), output or "")


@command.command("verify")
@archive_argument
@click.option("--rebuild", is_flag=True, help="First derive the facts again from the records.")
@format_option()
def verify(path: str, rebuild: bool, kind: str) -> None:
    """Check that nothing has been altered or damaged.

    Exit code 1 means that something has. The games' own findings are for `ukarec validate`.
    """
    from ukarec.archive import database, derived
    from ukarec.archive.verify import REBUILD, RESTORE, Problem, problems
    from ukarec.stats.totals import kept_totals_are_right

    found = games = 0

    def report(problem: Problem) -> None:
        nonlocal found
        found += 1
        say_json(problem._asdict()) if kind == "json" else say([out_style().line(problem.message)])

    try:
        if rebuild:
            with _changing(path) as archive, Progress("Rebuilding", archive.setting("last_game", 0)) as progress:
                derived.rebuild(archive, progress.reach)
        with database.reading(path) as archive, Progress("Checking", archive.setting("last_game", 0)) as progress:
            for problem in problems(archive, progress.reach):
                report(problem)
            games = archive.value("SELECT count(DISTINCT game) FROM revision")
            if not derived.is_current(archive):
                tell("Another release of ukarec derived this archive's facts. Add --rebuild, and reading is quicker.")
            elif not found and not kept_totals_are_right(archive):
                report(Problem(None, f"The totals kept for the standings are not what the games give. {REBUILD}"))
    except database.Damaged as error:
        report(Problem(None, f"The file is damaged: {error.why}. {RESTORE}"))
    sys.stdout.flush()
    tell(f"{path}: {counted(found, 'problem')}." if found else f"{path} is intact: {counted(games, 'game')}.")
    sys.exit(SOME_ERROR if found else ALL_WELL)


@command.command("remove")
@archive_argument
@click.argument("picks", metavar="N|ID...", nargs=-1, required=True)
def remove(path: str, picks: tuple[str, ...]) -> None:
    """Delete games for good, with all their revisions."""
    from ukarec.archive import adding

    with _changing(path) as archive:
        games = sorted({_one_game(archive, pick) for pick in picks})
        adding.remove(archive, games)
    say([out_style().line(f"{path}: removed game{'s' * (len(games) > 1)} {listed(games)}.")])


@command.command("alias")
@archive_argument
@click.argument("spelling", required=False)
@click.argument("name", required=False)
@click.option("--remove", "parting", is_flag=True, help="Count SPELLING as a player of its own again.")
@format_option()
def alias(path: str, spelling: str | None, name: str | None, parting: bool, kind: str) -> None:
    """Count SPELLING as the player NAME. No record is changed.

    With no names, list the aliases and suggest likely ones.
    """
    from ukarec.archive import people
    from ukarec.archive.selection import opened
    from ukarec.cli.additions import alias_suggestion

    if (spelling is None and parting) or (spelling is not None and parting == (name is not None)):
        raise UkarecError("Give the odd spelling and then the right name, or --remove and the spelling alone.")
    if spelling is None:
        with opened(path) as archive:
            joined, likely = list(people.aliases_of(archive).items()), list(people.People(archive).likely_aliases())
        if kind == "json":
            for odd, usual in joined + likely:
                say_json({"spelling": odd, "name": usual, "suggested": (odd, usual) in likely})
        elif lines := [f"{odd} counts as {usual}." for odd, usual in joined] + [
            alias_suggestion(path, *two) for two in likely
        ]:
            say(map(out_style().line, lines))
        else:
            tell("There are no aliases, and no two names look alike.")
        return
    with _changing(path) as archive:
        everyone = people.People(archive)
        if name is None:
            people.part(archive, spelling)
            return tell(f"{spelling} is a player of its own again.")
        if not everyone.named(spelling):
            tell(f"Nobody is called {quoted(spelling)} so far.{did_you_mean(spelling, everyone.labels)}")
        elif together := everyone.games_together(spelling, name):
            raise UkarecError(f"{spelling} and {name} both played in game {together[0]}, so they are two people.")
        name = people.join(archive, spelling, name)
    tell(f"{spelling} now counts as {name}.")
