"""Options that several commands share."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from ukarec.app.files import STDIN
from ukarec.app.reading.stated import ANSWERS, ReadingChoices, Stated, amendments, read_mapping
from ukarec.cli import asking
from ukarec.cli.console import RULES_FILES
from ukarec.cli.wildcards import all_matching, one_matching
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import listed
from ukarec.model.rules import PRESETS, Rules, parse_setting

if TYPE_CHECKING:
    from ukarec.app.club.settings import Club

_CLUB_FILE, _STATED = "ukarec.club_file", "ukarec.stated"
_SOURCES = ("source", "sources")
#: The parameters in which a command may be given an archive.
_MAY_BE_ARCHIVES = ("path", "archive", *_SOURCES, "named")
_Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_PATH = click.Path(allow_dash=True, readable=False)

sources_argument = click.argument(
    "sources", nargs=-1, required=True, metavar="SOURCE...", type=_PATH, callback=all_matching
)
source_argument = click.argument("source", type=_PATH, callback=one_matching)
hand_option = click.option("--hand", type=click.IntRange(min=1), metavar="N", help="Only this hand, counted from 1.")
seat_option = click.option("--seat", metavar="SEAT|NAME", help="Put in the page only what this player could see.")
chances_option = click.option("--chances", is_flag=True, help="Show each side's chance of winning, hand by hand.")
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
        _note_rules_file(path)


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


def _note_rules_file(path: str) -> None:
    click.get_current_context().meta.setdefault(RULES_FILES, []).append(path)


def _given_in(names: Iterable[str]) -> list[str]:
    values = [click.get_current_context().params.get(name) or () for name in names]
    return [path for value in values for path in ([value] if isinstance(value, str) else value)]


def _files_in(names: Iterable[str]) -> list[str]:
    return [path for path in _given_in(names) if path != STDIN]


def _stated() -> Stated:
    meta = click.get_current_context().meta
    if _STATED not in meta:
        meta[_STATED] = Stated(_files_in(_MAY_BE_ARCHIVES), meta.get(_CLUB_FILE), _note_rules_file)
    stated: Stated = meta[_STATED]
    return stated


def chosen_club() -> "Club | None":
    """The settings of `--club`, or else of the first archive named that has any."""
    return _stated().club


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


def chosen_rules(preset: str | None, settings: Sequence[str]) -> Rules:
    """The rules that `--rules` and `--rule` ask for. Without `--rules`, they start from the club's."""
    return _stated().rules(preset, dict(map(parse_setting, settings)))


def with_club(options: ReadOptions) -> ReadOptions:
    return _stated().with_club(options)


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
        if mapping and mapping != others.get("saved"):
            _note_rules_file(mapping)
        chosen = ReadingChoices(
            pick=pick,
            preset=preset,
            changes=dict(map(parse_setting, settings)),
            force_rules=force_rules,
            date_order=date_order,
            mapping=read_mapping(mapping) if mapping else None,
            words=amendments(words, '--word "Green=side 1"'),
            columns=amendments(columns, '--column "Who bid=caller"'),
            sheets=sheets,
            teams=teams,
        )
        options = _stated().read_options(chosen, _given_in(_SOURCES))
        if asking.is_interactive():
            options = asking.with_questions_asked(_files_in(_SOURCES), options)
        command(options=options, **others)

    return with_options


answer_option = choice_option(
    "--answer", of=ANSWERS, help="What a file's games are, if they would be held. See `archive answer`."
)
