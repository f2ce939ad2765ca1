import sys
from collections.abc import Iterator

import click

from ukarec.cli.console import output_file
from ukarec.cli.options import chosen_rules, output_option, rule_option, rules_option
from ukarec.cli.progress import Progress
from ukarec.formats import writing
from ukarec.record import Game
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
@rules_option("The rules to play by")
@rule_option
@output_option
def command(
    games: int,
    seed: int,
    players: str,
    names: str | None,
    fault: str | None,
    onlooker: bool,
    preset: str | None,
    settings: tuple[str, ...],
    output: str | None,
) -> None:
    """Write simulated games as JSON Lines."""
    pool = [name.strip() for name in (names or "").split(",") if name.strip()]
    rules = chosen_rules(preset, settings)
    made = simulate(rules, games, seed=seed, players=players, fault=fault, onlooker=onlooker, names=pool)

    def with_progress() -> Iterator[Game]:
        with Progress("Playing", games, bool(output) or not sys.stdout.isatty()) as progress:
            for done, game in enumerate(made, 1):
                progress.reach(done)
                yield game

    with output_file(output, [preset or ""]) as file:
        writing.write_pieces(file, writing.pieces(with_progress(), "jsonl", print), output or "")
