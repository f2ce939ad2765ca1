"""What a replay or a chart may show beside a game. Each loads the solver, so only when it is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ukarec.app.notices import Notice, Notify, ignore
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.analysis.review.chances import GameChances


def chances_to_show(replay: Replay, notify: Notify = ignore) -> "GameChances | None":
    """Each side's chance of winning, hand by hand. If the game has none, there is a notice of why."""
    from ukarec.analysis.review.chances import game_chances, why_no_chances

    chances = game_chances(replay)
    if chances is None:
        notify(Notice(f"No chances are shown: {why_no_chances(replay.game.rules) or 'no hand was recorded'}."))
    return chances


def remarks_on_hands(hands: Sequence[HandReplay]) -> dict[int, Mapping[int, Sequence[str]]]:
    """By hand and move, what hindsight has to say."""
    from ukarec.analysis.audit.remarks import remarks_on

    return {hand.number: remarks_on(hand) for hand in hands}
