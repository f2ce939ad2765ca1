"""Options that several commands share."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from ukarec.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.formats.entry import ReadOptions
from ukarec.formats.source import Source
from ukarec.rules import PRESETS, Rules, RulesError, parse_setting

_F = TypeVar("_F", bound=Callable[..., Any])
_PATH = click.Path(allow_dash=True, readable=False)

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=_PATH)
source_argument = click.argument("source", type=_PATH)
hand_option = click.option("--hand", type=click.IntRange(min=1), metavar="N", help="Only this hand, counted from 1.")
output_option = click.option("-o", "--output", type=_PATH, metavar="FILE", help="Write here, not to standard output.")
rule_option = click.option(
    "--rule", "settings", multiple=True, metavar="KEY=VALUE", help="Change one rule. Repeatable."
)


date_order_option = click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"], case_sensitive=False),
    help="Whether 03/04/2026 has the day or the month first, where the file does not settle it.",
)


def format_option(*kinds: str) -> Callable[[_F], _F]:
    """`--format`, passed as `kind`. The first is the default."""
    choices = click.Choice(kinds or ("text", "json"), case_sensitive=False)
    return click.option(
        "--format", "kind", type=choices, default=choices.choices[0], show_default=True, help="How to print."
    )


def rules_option(meaning: str) -> Callable[[_F], _F]:
    return click.option(
        "--rules",
        "preset",
        metavar="PRESET|FILE",
        help=f"{meaning}: {listed([*PRESETS, 'a rules file'], 'or')}. Default: uka.",
        shell_complete=lambda _context, _option, typed: [name for name in PRESETS if name.startswith(typed)],
    )


def _named_rules(preset: str) -> Rules:
    if preset.strip().lower() in PRESETS:
        return Rules.of(preset)
    if not os.path.isfile(preset):
        raise UkarecError(
            f"{quoted(preset)} is neither a preset nor a rules file.{did_you_mean(preset, PRESETS)} "
            f"The presets are {listed(PRESETS)}."
        )
    from ukarec.formats.rules_file import read_rules

    with open(preset, "rb") as file:
        return read_rules(Source(preset, file))


def chosen_rules(preset: str | None, settings: Sequence[str]) -> Rules:
    """The rules that `--rules` and `--rule` ask for."""
    return (_named_rules(preset) if preset else Rules.of()).changed(**dict(map(parse_setting, settings)))


def _rules_for_sources(preset: str | None, settings: Sequence[str], forced: bool) -> Rules | None:
    try:
        return chosen_rules(preset, settings) if preset or settings else None
    except RulesError:
        if preset or not forced:
            raise
        # Forced keys change each game's own rules, so they need not suit Uka's deck, as farmer=mixed does not.
        chosen_rules("euchre", settings)
        return None


def _columns(mappings: Sequence[str]) -> dict[str, str]:
    for mapping in mappings:
        if "=" not in mapping:
            raise UkarecError(f'{quoted(mapping)} does not map a column. Write it like --column "Who bid=caller".')
    return {odd.strip(): usual.strip() for odd, _, usual in (mapping.rpartition("=") for mapping in mappings)}


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that reads games. The command gets them as one `options: ReadOptions`."""

    @click.option("--game", "--id", "pick", metavar="N|ID", help="Only the game with this number or id.")
    @rules_option("The rules for sources that state none")
    @rule_option
    @click.option(
        "--force-rules", is_flag=True, help="Apply --rules and --rule even to sources that state their rules."
    )
    @date_order_option
    @click.option(
        "--column", "columns", multiple=True, metavar="ODD=USUAL", help="Read a sheet's odd heading as a usual one."
    )
    @functools.wraps(command)
    def with_options(
        pick: str | None,
        preset: str | None,
        settings: tuple[str, ...],
        force_rules: bool,
        date_order: str | None,
        columns: tuple[str, ...],
        **others: Any,
    ) -> None:
        options = ReadOptions(
            rules=_rules_for_sources(preset, settings, force_rules),
            force_rules=force_rules,
            preset=chosen_rules(preset, ()) if preset else None,
            changes=dict(map(parse_setting, settings)),
            date_order=date_order,
            columns=_columns(columns),
            pick=pick,
        )
        command(options=options, **others)

    return with_options
