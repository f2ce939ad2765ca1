"""The options that choose among games and rank players, shared by archive, stats, facts, chart and report."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from ukarec.app.club.league import RANKING_SETTINGS, parse_league
from ukarec.app.club.settings import Club
from ukarec.archive.selection import OUTCOMES, Filters
from ukarec.cli.options import choice_option, chosen_club, club_option
from ukarec.model.errors import listed
from ukarec.model.rules import PRESETS
from ukarec.stats.league import BYES, PER, RANKINGS, TABLES, TIE_BREAKS, League


def chosen_league() -> League:
    """The way of counting in the club's settings, or else the default."""
    return (chosen_club() or Club()).league


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose games. The command gets them as one `filters: Filters`."""

    @click.option("--player", "players", multiple=True, metavar="NAME", help="Only games with this player. Repeatable.")
    @click.option("--partner", metavar="NAME", help="Only games in which the player had this partner.")
    @click.option(
        "--opponent", "opponents", multiple=True, metavar="NAME", help="Only games against this opponent. Repeatable."
    )
    @click.option("--since", "--from", metavar="DATE", help="Only games on or after this day.")
    @click.option("--until", "--to", metavar="DATE", help="Only games on or before this day.")
    @click.option("--season", metavar="NAME", help="Only games of one of the club's seasons, or of a year.")
    @click.option("--round", "rounds", multiple=True, metavar="N|NAME", help="Only games of this round. Repeatable.")
    @click.option("--event", metavar="TEXT", help="Only games whose event contains this.")
    @choice_option("--ruleset", of=PRESETS, help="Only games under this preset.")
    @choice_option("--outcome", "outcomes", of=OUTCOMES, multiple=True, help="Only games with such a hand. Repeatable.")
    @click.option(
        "--has-findings/--no-findings", "findings", default=None, help="Only games with findings, or without."
    )
    @functools.wraps(command)
    def with_filters(**arguments: Any) -> None:
        typed = Filters(
            **{field.name: arguments.pop(field.name) for field in fields(Filters) if field.name in arguments}
        )
        date_order = click.get_current_context().params.get("date_order")
        command(filters=(chosen_club() or Club()).filters(typed, date_order), **arguments)

    return club_option(with_filters)


def league_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that rank players. The command gets them, over the club's settings, as one `league: League`."""

    @click.option(
        "--match-points",
        metavar="WIN,DRAW,LOSS|score",
        help="What a game earns in the standings. `score` ranks by the points scored. Default: 2,1,0.",
    )
    @click.option(
        "--tie-breaks",
        metavar="A,B,...",
        help=f"In order, from {listed(TIE_BREAKS)}; or none. Default: difference,points_for.",
    )
    @click.option("--bye", metavar="|".join([*BYES, "N"]), help="What a bye adds to the match points. Default: none.")
    @click.option("--forfeit", metavar="N", help="When ranking by score, what winning a forfeit with no score adds.")
    @click.option("--best", metavar="N|all", help="Count only each player's N best nights.")
    @choice_option("--rank-by", of=RANKINGS, help="All the match points, or match points a game. Default: total.")
    @click.option("--min-games", metavar="N", help="Give a place only to those with this many games.")
    @click.option(
        "--called-on-time/--played-out", default=None, help="Whether a game that stops short goes to the side ahead."
    )
    @click.option(
        "--count-playoffs/--no-count-playoffs",
        default=None,
        help="Whether play-offs add match points and break ties. Default: they do not.",
    )
    @choice_option(
        "--per", of=PER, help="What is won or lost. A match is all the games between two teams on one night."
    )
    @choice_option("--table", of=TABLES, help="Whom the report and the table of nights rank.")
    @functools.wraps(command)
    def with_league(**arguments: Any) -> None:
        typed = {name: arguments.pop(name) for name in RANKING_SETTINGS}
        command(league=parse_league(base=chosen_league(), **typed), **arguments)

    return club_option(with_league)
