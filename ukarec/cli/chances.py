"""`--chances`, for the pages and charts of one game."""

from typing import TYPE_CHECKING

import click

from ukarec.cli.console import tell
from ukarec.replayer.game import Replay

if TYPE_CHECKING:
    from ukarec.analysis.review.chances import GameChances

chances_option = click.option("--chances", is_flag=True, help="Show each side's chance of winning, hand by hand.")


def chances_of(replay: Replay) -> "GameChances | None":
    """The game's chances. If it has none, the user is told why."""
    from ukarec.analysis.review.chances import game_chances, why_no_chances

    chances = game_chances(replay)
    if chances is None:
        tell(f"No chances are shown: {why_no_chances(replay.game.rules) or 'no hand was recorded'}.")
    return chances
