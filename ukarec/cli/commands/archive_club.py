"""The `archive` commands that list and correct members, events and sources."""

import click

from ukarec.cli.commands.archive_upkeep import NUMBER, archive_argument, say_lines
from ukarec.cli.console import notify, say_json, tell, write_output
from ukarec.cli.options import choice_option, format_option
from ukarec.model.errors import UkarecError, counted, listed, quoted

_FROM_THE_GAMES = "games"


@click.command("members")
@archive_argument
@click.option("--add", "names", multiple=True, metavar="NAME", help="Put a new member on the roster. Repeatable.")
@format_option()
def members(path: str, names: tuple[str, ...], kind: str) -> None:
    """List the members, with their numbers and other spellings. `alias` renames or joins them.

    If a new member's name was once another's, that one keeps the games already stored under it.
    """
    from ukarec.app.club.members import enrol, list_members
    from ukarec.app.games.changes import changing
    from ukarec.archive.members import LAST_MEMBER
    from ukarec.archive.selection import opened

    if names:
        with changing(path, notify) as archive:
            last = archive.number(LAST_MEMBER)
            added = [enrol(archive, name) for name in names]
        return say_lines(
            *(f"{one.name} is {'now' if one.number > last else 'already'} member {one.number}." for one in added)
        )
    with opened(path) as archive:
        for one in list_members(archive):
            also = f" (also {listed(one.spellings)})" if one.spellings else ""
            say_json(one._asdict()) if kind == "json" else say_lines(f"{one.member}  {one.name}{also}")
    return None


@click.command("events")
@archive_argument
@format_option()
def events(path: str, kind: str) -> None:
    """List the events, the latest first: each night, with whom it ranks and its play-offs."""
    from ukarec.app.club.events import list_events
    from ukarec.archive.selection import opened

    with opened(path) as archive:
        found = list_events(archive)
    for one in found:
        parts = [f"{one.day or 'undated'} {one.name}".strip(), counted(len(one.games), "record")]
        parts += [f"ranks {one.ranks}"] if one.ranks else []
        parts += [f"play-offs: {listed(one.playoffs)}"] if one.playoffs else []
        say_json(one._asdict()) if kind == "json" else say_lines(f"{one.event}  {'; '.join(parts)}")


def _iso_day(path: str, typed: str | None) -> str | None:
    from ukarec.app.club.settings import read_club
    from ukarec.formats.dates import parse_date

    return typed and parse_date(typed, read_club(path).date_order)[:10]


@click.command("event")
@archive_argument
@click.argument("number", metavar="N", type=NUMBER)
@click.option("--name", metavar="TEXT", help="What it is called.")
@click.option("--day", metavar="DATE", help="The night on which it was played.")
@choice_option(
    "--ranks", of=("players", "pairs", "teams", _FROM_THE_GAMES), help="Whom it ranks; `games` lets them say."
)
@click.option(
    "--playoff", "playoffs", multiple=True, metavar="ROUND", help="A round that is a play-off. Give them all."
)
@click.option("--no-playoffs", is_flag=True, help="Every round is of the league.")
@click.option("--into", type=NUMBER, metavar="N", help="It is the same night as this other event.")
def event(
    path: str,
    number: int,
    name: str | None,
    day: str | None,
    ranks: str | None,
    playoffs: tuple[str, ...],
    no_playoffs: bool,
    into: int | None,
) -> None:
    """Correct an event. No record is changed."""
    from ukarec.app.club.events import change_event, join_events
    from ukarec.app.games.changes import changing

    rounds = playoffs if playoffs or no_playoffs else None
    if (name, day, ranks, rounds, into) == (None,) * 5:
        raise UkarecError("Say what to change, such as --name or --ranks. `ukarec archive events` lists the events.")
    iso_day = _iso_day(path, day)
    with changing(path, notify) as archive:
        change_event(archive, number, name, iso_day, "" if ranks == _FROM_THE_GAMES else ranks, rounds)
        if into:
            join_events(archive, number, into)
    say_lines(f"{path}: event {number} is " + (f"now part of event {into}." if into else "changed."))


def _two_parts(typed: str, example: str) -> tuple[str, str]:
    one, equals, other = typed.partition("=")
    if not equals:
        raise UkarecError(f"{quoted(typed)} has no = in it. Write it like {example}.")
    return one.strip(), other.strip()


def _label(typed: str | None) -> int | str | None:
    return int(typed) if typed and typed.isascii() and typed.isdigit() and len(typed) < 10 else typed


@click.command("assign")
@archive_argument
@click.argument("games", metavar="N...", type=NUMBER, nargs=-1, required=True)
@click.option("--event", "number", type=NUMBER, metavar="N", help="The event that they are of.")
@click.option("--new-event", metavar="NAME", help="Make them an event of their own, on the same night.")
@click.option("--round", "round_", metavar="N|NAME", help="Their round in the draw.")
@click.option("--table", metavar="N|NAME", help="Their table in the draw.")
@click.option("--player", metavar="WRITTEN=MEMBER", help="The member whom a name in these games stands for.")
@click.option("--team", metavar="SIDE=TEAM", help="The team that a side played for, such as NS=Owls.")
def assign(
    path: str,
    games: tuple[int, ...],
    number: int | None,
    new_event: str | None,
    round_: str | None,
    table: str | None,
    player: str | None,
    team: str | None,
) -> None:
    """Say which event, place, member or team some games belong to. No record is changed."""
    from ukarec.app.club import events, members
    from ukarec.app.games.changes import changing
    from ukarec.app.games.editing import current_game
    from ukarec.archive.events import night_of

    if not any((number, new_event, round_, table, player, team)) or (number and new_event):
        raise UkarecError("Say what they belong to: --event or --new-event, --round, --table, --player or --team.")
    with changing(path, notify) as archive:
        if new_event:
            number = events.add_event(archive, new_event, night_of(current_game(archive, games[0]).date))
        if number:
            events.move_games(archive, games, number)
        for game in games:
            events.place_game(archive, game, _label(round_), _label(table))
            if player:
                written, name = _two_parts(player, '"Sam=Sam Lee"')
                members.say_who_played(archive, game, written, members.member_named(archive, name))
            if team:
                side, name = _two_parts(team, "NS=Owls")
                events.say_team(archive, game, side.upper(), name)
    say_lines(f"{path}: assigned {counted(len(games), 'game')}" + (f" to event {number}." if number else "."))


@click.command("sources")
@archive_argument
@format_option()
def sources(path: str, kind: str) -> None:
    """List the files, pastes, forms and nights at the tables that games came from, with their imports."""
    from ukarec.app.importing.adding import list_sources
    from ukarec.archive.selection import opened

    with opened(path) as archive:
        for one in list_sources(archive):
            imports = f"; imported {listed(time[:10] for time in one.imports)}" if one.imports else ""
            line = f"{one.source}: {counted(len(one.games), 'record')}{imports}"
            say_json(one._asdict()) if kind == "json" else say_lines(line)


@click.command("upgraded")
@archive_argument
@click.option("--dismiss", is_flag=True, help="They have been read, and need not be shown again.")
def upgraded(path: str, dismiss: bool) -> None:
    """Say how the standings differ from those that an earlier release gave, and why."""
    from ukarec.app.games.changes import changing
    from ukarec.archive.selection import opened
    from ukarec.archive.upgrading import dismiss_upgrade_notes, upgrade_notes

    with opened(path) as archive:
        notes = upgrade_notes(archive)
    say_lines(*notes) if notes else tell("Nothing is counted differently.")
    if dismiss:
        with changing(path) as archive:
            dismiss_upgrade_notes(archive)


@click.command("mappings")
@archive_argument
@click.argument("key", required=False)
@click.option("--forget", is_flag=True, help="Forget the mapping with this KEY.")
@format_option()
def mappings(path: str, key: str | None, forget: bool, kind: str) -> None:
    """List how the club's sheets are read. With a KEY, print that mapping as TOML.

    To change one, add a sheet with --mapping or an amendment such as --column.
    """
    from ukarec.app.club.sheet_mappings import forget_mapping, mapping_with_key, read_mappings
    from ukarec.app.games.changes import changing
    from ukarec.archive import database
    from ukarec.formats.sheets.mapping.text import mapping_text

    if forget and not key:
        raise UkarecError("Give the key of the mapping to forget. `ukarec archive mappings` lists them.")
    if key and forget:
        with changing(path, notify) as archive:
            forget_mapping(archive, key)
        say_lines("It is forgotten. The games that were read by it stay as they are.")
    elif key:
        with database.reading(path) as archive:
            write_output(None, [mapping_text(mapping_with_key(archive, key).mapping)])
    for one in () if key else read_mappings(path):
        row = {"key": one.key, "source": one.source, "headings": one.headings}
        say_json(row) if kind == "json" else say_lines(f"{one.key}  {one.source}: {', '.join(one.headings)}")


OF_THE_CLUB = [members, events, event, assign, sources, mappings, upgraded]
