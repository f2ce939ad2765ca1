"""A step drawn for a notebook: no script, no ids and no style sheet, so nothing can reach the rest of the notebook."""

from ukarec.frames.story import chapter_of
from ukarec.frames.wire import place_of
from ukarec.render.markup import render
from ukarec.replayer.hand import HandReplay


def step_html(hand: HandReplay, move: int) -> str:
    """The table after a move of a hand. Move 0 is the deal."""
    chapter = chapter_of(hand, hand.findings, {})
    reel = chapter.reel
    is_last = move == hand.walk.followed
    return str(
        render(
            "step.html",
            game=hand.game,
            chapter=chapter,
            frame=reel.frames[move],
            asides=reel.asides[move] + (reel.asides[move + 1] if is_last else []),
            result=reel.frames[-1].caption if is_last else "",
            place_of=place_of,
        )
    )
