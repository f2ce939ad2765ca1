"""Options that several commands share."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from ukarec.app.files import STDIN
from ukarec.app.reading.sources import Input, open_source
from ukarec.cli import asking
from ukarec.cli.console import RULES_FILES
from ukarec.formats.entry import ReadOptions
from ukarec.formats.source import Source
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.rules import PRESETS, Rules, RulesError, parse_setting

if TYPE_CHECKING:
    from ukarec.app.club.settings import Club
    from ukarec.formats.sheets.mapping import SheetMapping

_CLUB_FILE, _CLUB = "ukarec.club_file", "ukarec.club"
#: The parameters in which a command may be given an archive.
_MAY_BE_ARCHIVES = ("path", "archive", "source", "sources", "named")
_Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_PATH = click.Path(allow_dash=True, readable=False)

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=_PATH)
source_argument = click.argument("source", type=_PATH)
hand_option = click.option("--hand", type=click.IntRange(min=1), metavar="N", help="Only this hand, counted from 1.")
seat_option = click.option("--seat", metavar="SEAT|NAME", help="Put in the page only what this player could see.")
output_option = click.option("-o", "--output", type=_PATH, metavar="FILE", help="Write here, not to standard output.")
game_option = click.option("--game", "--id", "pick", metavar="N|ID", help="Only the game with this number or id.")


def choice_option(*names: str, of: Iterable[str], help: str, **settings: Any) -> _Decorator:
    """An option that takes one of some words, in any case. A `{}` in the help lists them."""
    kind = click.Choice(list(of), case_sensitive=False)
    return click.option(*names, type=kind, show_default=True, help=help.format(", ".join(kind.choices)), **settings)


date_order_option = choice_option(
    "--date-order",
    of=["dmy", "mdy"],
    help="Whether 03/04/2026 has the day or the month first, where the file does not settle it.",
)


def format_option(*others: str) -> _Decorator:
    """`--format`, passed as `kind`: text, json or one of the others."""
    return choice_option("--format", "kind", of=["text", "json", *others], default="text", help="How to print.")


def _note_club_file(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is not None:
        context.meta[_CLUB_FILE] = path
        context.meta.setdefault(RULES_FILES, []).append(path)


def club_option(command: Callable[..., None]) -> Callable[..., None]:
    """`--club`, unless the command has it already. `chosen_club` gives its value."""
    if any(option.name == "club" for option in getattr(command, "__click_params__", ())):
        return command
    return click.option(
        "--club",
        type=click.Path(exists=True, dir_okay=False),
        metavar="FILE",
        expose_value=False,
        callback=_note_club_file,
        help="A club's settings, as TOML or in an archive. Default: those of an archive that is named.",
    )(command)


def chosen_club() -> "Club | None":
    """The settings of `--club`, or else of the first archive named that has any."""
    context = click.get_current_context()
    if _CLUB not in context.meta:
        context.meta[_CLUB] = _find_club(context)
    club: Club | None = context.meta[_CLUB]
    return club


def _given_in(names: Iterable[str]) -> list[str]:
    values = [click.get_current_context().params.get(name) or () for name in names]
    return [path for value in values for path in ([value] if isinstance(value, str) else value) if path != STDIN]


def _club_paths(context: click.Context) -> list[str]:
    if _CLUB_FILE in context.meta:
        return [context.meta[_CLUB_FILE]]
    return [path for path in _given_in(_MAY_BE_ARCHIVES) if Input(path).is_archive_or_backup]


def _remembered() -> "tuple[SheetMapping, ...]":
    """The mappings of the archives that are named, if anything else is."""
    archives = [path for path in _club_paths(click.get_current_context()) if Input(path).is_archive]
    sources = click.get_current_context().params
    if not archives or set(sources.get("sources") or [sources.get("source")]) <= set(archives):
        return ()
    from ukarec.app.club.sheet_mappings import read_mappings

    found: list[SheetMapping] = []
    for path in archives:
        # An archive that cannot be opened is refused when its turn comes.
        with suppress(UkarecError):
            found += [one.mapping for one in read_mappings(path)]
    return tuple(found)


def _mapping(path: str | None) -> "SheetMapping | None":
    if path is None:
        return None
    from ukarec.formats.sheets.mapping.text import parse_mapping

    if click.get_current_context().params.get("saved") != path:
        click.get_current_context().meta.setdefault(RULES_FILES, []).append(path)
    try:
        with open_source(path) as source:
            text = source.text()
    except UkarecError as error:
        raise UkarecError(f"{path}: {error}") from None
    return parse_mapping(text, path)


def _find_club(context: click.Context) -> "Club | None":
    paths = _club_paths(context)
    if not paths:
        return None
    from ukarec.app.club.settings import Club, parse_club, read_club_text

    for path in paths:
        try:
            text = read_club_text(path)
        except UkarecError:
            if _CLUB_FILE in context.meta:
                raise
            # A source that cannot be opened is refused when its turn comes.
            continue
        if (club := parse_club(text, path)) != Club():
            return club
    return None


def rules_options(meaning: str) -> _Decorator:
    """`--rules` and `--rule`, passed as `preset` and `settings`; and `--club`."""
    rules = click.option(
        "--rules",
        "preset",
        metavar="PRESET|FILE",
        help=f"{meaning}: {listed([*PRESETS, 'a rules file'], 'or')}. Default: the club's, or uka.",
        shell_complete=lambda _context, _option, typed: [name for name in PRESETS if name.startswith(typed)],
    )
    rule = click.option("--rule", "settings", multiple=True, metavar="KEY=VALUE", help="Change one rule. Repeatable.")
    return lambda command: club_option(rules(rule(command)))


def _named_rules(preset: str) -> Rules:
    if preset.strip().lower() in PRESETS:
        return Rules.of(preset)
    if not os.path.isfile(preset):
        raise UkarecError(
            f"{quoted(preset)} is neither a preset nor a rules file.{did_you_mean(preset, PRESETS)} "
            f"The presets are {listed(PRESETS)}."
        )
    if Input(preset).is_archive_or_backup:
        from ukarec.app.club.settings import read_club

        if rules := read_club(preset).rules:
            return rules
        raise UkarecError(f"{preset} holds no club's rules. Name a preset, or keep them with `ukarec archive club`.")
    from ukarec.formats.rules_file import read_rules

    click.get_current_context().meta.setdefault(RULES_FILES, []).append(preset)
    with open(preset, "rb") as file:
        return read_rules(Source(preset, file))


def chosen_rules(preset: str | None, settings: Sequence[str]) -> Rules:
    """The rules that `--rules` and `--rule` ask for. Without `--rules`, they start from the club's."""
    club = chosen_club()
    rules = _named_rules(preset) if preset else (club and club.rules) or Rules.of()
    return rules.changed(**dict(map(parse_setting, settings)))


def with_club(options: ReadOptions) -> ReadOptions:
    """The options, with the club's settings for whatever they leave open."""
    club = chosen_club()
    return club.reading(options) if club else options


def _rules_for_sources(preset: str | None, settings: Sequence[str], forced: bool) -> Rules | None:
    try:
        return chosen_rules(preset, settings) if preset or settings else None
    except RulesError:
        if preset or not forced:
            raise
        # Forced keys change each game's own rules, so they need not suit Uka's deck, as farmer=mixed does not.
        chosen_rules("euchre", settings)
        return None


def _amendments(texts: Sequence[str], example: str) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise UkarecError(f"{quoted(text)} does not say what it stands for. Write it like {example}.")
    return {odd.strip(): usual.strip() for odd, _, usual in (text.rpartition("=") for text in texts)}


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that reads games. The command gets them as one `options: ReadOptions`."""

    @game_option
    @rules_options("The rules for sources that state none")
    @click.option(
        "--force-rules", is_flag=True, help="Apply --rules and --rule even to sources that state their rules."
    )
    @date_order_option
    @click.option(
        "--mapping",
        type=click.Path(exists=True, dir_okay=False),
        metavar="FILE",
        help="Read sheets by this mapping, as `preview --save-mapping` writes it.",
    )
    @click.option(
        "--word", "words", multiple=True, metavar="TEXT=MEANING", help="Say what a cell's text stands for. Repeatable."
    )
    @click.option(
        "--column", "columns", multiple=True, metavar="ODD=USUAL", help="Read a sheet's odd heading as a usual one."
    )
    @click.option("--sheet", "sheets", multiple=True, metavar="NAME", help="Read only this worksheet. Repeatable.")
    @click.option(
        "--team", "teams", multiple=True, metavar="NAME", help="Read this name as a team, not as players. Repeatable."
    )
    @functools.wraps(command)
    def with_options(
        pick: str | None,
        preset: str | None,
        settings: tuple[str, ...],
        force_rules: bool,
        date_order: str | None,
        mapping: str | None,
        words: tuple[str, ...],
        columns: tuple[str, ...],
        sheets: tuple[str, ...],
        teams: tuple[str, ...],
        **others: Any,
    ) -> None:
        options = ReadOptions(
            rules=_rules_for_sources(preset, settings, force_rules),
            force_rules=force_rules,
            preset=chosen_rules(preset, ()) if preset else None,
            changes=dict(map(parse_setting, settings)),
            date_order=date_order,
            mapping=_mapping(mapping),
            remembers=bool(mapping or words or columns or sheets or teams),
            words=_amendments(words, '--word "Green=side 1"'),
            columns=_amendments(columns, '--column "Who bid=caller"'),
            sheets=sheets,
            teams=teams,
            pick=pick,
        )
        options = replace(with_club(options), remembered=_remembered())
        if asking.is_interactive():
            options = asking.with_questions_asked(_given_in(("source", "sources")), options)
        command(options=options, **others)

    return with_options


ANSWERS = ("corrects", "replaces", "same", "more")
answer_option = choice_option(
    "--answer", of=ANSWERS, help="What a file's games are, if they would be held. See `archive answer`."
)
