"""The options that choose among games and rank players, shared by archive, stats, facts, chart and report."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ukarec.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.rules import PRESETS

if TYPE_CHECKING:
    from ukarec.stats import League


def _day(text: str | None, option: str) -> str | None:
    from ukarec.formats.dates import parse_date

    try:
        return text and parse_date(text, click.get_current_context().params.get("date_order"))[:10]
    except UkarecError as error:
        raise UkarecError(f"{option}: {error}") from None


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one `filters: Filters`."""

    @click.option("--player", "players", multiple=True, metavar="NAME", help="Only games with this player. Repeatable.")
    @click.option("--partner", metavar="NAME", help="Only games in which the player had this partner.")
    @click.option(
        "--opponent", "opponents", multiple=True, metavar="NAME", help="Only games against this opponent. Repeatable."
    )
    @click.option("--since", "--from", metavar="DATE", help="Only games on or after this day.")
    @click.option("--until", "--to", metavar="DATE", help="Only games on or before this day.")
    @click.option("--event", metavar="TEXT", help="Only games whose event contains this.")
    @click.option(
        "--ruleset", type=click.Choice(list(PRESETS), case_sensitive=False), help="Only games under this preset."
    )
    @click.option(
        "--outcome",
        "outcomes",
        multiple=True,
        type=click.Choice(["march", "euchre", "loner"], case_sensitive=False),
        help="Only games with such a hand. Repeatable.",
    )
    @click.option(
        "--has-findings/--no-findings", "findings", default=None, help="Only games with findings, or without."
    )
    @functools.wraps(command)
    def with_filters(
        players: tuple[str, ...],
        partner: str | None,
        opponents: tuple[str, ...],
        since: str | None,
        until: str | None,
        event: str | None,
        ruleset: str | None,
        outcomes: tuple[str, ...],
        findings: bool | None,
        **others: Any,
    ) -> None:
        from ukarec.archive.selection import Filters

        first, last = _day(since, "--since"), _day(until, "--until")
        if first and last and first > last:
            raise UkarecError(f"--since {first} is after --until {last}. Swap them.")
        command(filters=Filters(players, partner, opponents, first, last, event, ruleset, outcomes, findings), **others)

    return with_filters


def _match_points(text: str) -> tuple[float, float, float] | None:
    if text.strip().lower() == "score":
        return None
    try:
        win, draw, loss = map(float, text.replace(",", " ").split())
        if all(math.isfinite(points) and abs(points) < 1e6 for points in (win, draw, loss)):
            return win, draw, loss
    except ValueError:
        pass
    raise UkarecError(
        f"--match-points cannot be {quoted(text)}. Give the points for a win, a draw and a loss, such as 3,1,0, "
        'or "score" to rank by points scored.'
    )


def _league(match_points: str, tie_breaks: str) -> "League":
    from ukarec.stats.standings import TIE_BREAKS, League

    names = [name for name in tie_breaks.lower().replace("-", "_").replace(",", " ").split() if name != "none"]
    for name in names:
        if name not in TIE_BREAKS:
            raise UkarecError(
                f"{quoted(name)} is not a tie-break.{did_you_mean(name, TIE_BREAKS)} They are {listed(TIE_BREAKS)}."
            )
    return League(_match_points(match_points), tuple(dict.fromkeys(names)))


def league_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one `league: League`."""

    @click.option(
        "--match-points",
        default="2,1,0",
        show_default=True,
        metavar="WIN,DRAW,LOSS|score",
        help="What a game earns in the standings. `score` ranks by the points scored.",
    )
    @click.option(
        "--tie-breaks",
        default="difference,points_for",
        show_default=True,
        metavar="A,B,...",
        help="In order, from difference, points_for, points_against, wins, head_to_head and opponents; or none.",
    )
    @functools.wraps(command)
    def with_league(match_points: str, tie_breaks: str, **others: Any) -> None:
        command(league=_league(match_points, tie_breaks), **others)

    return with_league
