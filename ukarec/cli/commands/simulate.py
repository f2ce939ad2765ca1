from collections.abc import Iterator
from typing import Any

import click

from ukarec.app.files import format_for
from ukarec.cli.console import progress, tell, write_output
from ukarec.cli.options import chosen_rules, output_option, rules_options
from ukarec.formats import writing
from ukarec.model.record import Game
from ukarec.simulator.games import FAULTS, simulate
from ukarec.simulator.players import PLAYERS


@click.command("simulate")
@click.option("-n", "--games", type=click.IntRange(min=1), default=1, show_default=True, help="How many games.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same games.")
@click.option(
    "--players", type=click.Choice(list(PLAYERS)), default="sensible", show_default=True, help="How they play."
)
@click.option("--names", metavar="A,B,C,D,...", help="Names from which each game's players are drawn.")
@click.option(
    "--fault", type=click.Choice(FAULTS), metavar="CODE", help=f"Plant one in each game: {', '.join(FAULTS)}."
)
@click.option("--onlooker", is_flag=True, help="Leave out the cards that an onlooker would not see.")
@rules_options("The rules to play by")
@output_option
def command(
    games: int, names: str | None, preset: str | None, settings: tuple[str, ...], output: str | None, **how: Any
) -> None:
    """Write simulated games as JSON Lines, or in the format that the output's name implies."""
    kind = format_for(output, writing.SUFFIXES, "jsonl")
    pool = [name.strip() for name in (names or "").split(",") if name.strip()]
    made = simulate(chosen_rules(preset, settings), games, names=pool, **how)

    def with_progress() -> Iterator[Game]:
        with progress("Playing", games, streams_output=not output) as reach:
            for done, game in enumerate(made, 1):
                reach(done)
                yield game

    write_output(output, writing.pieces(with_progress(), kind, lambda loss: tell(f"Warning: {loss}")))
