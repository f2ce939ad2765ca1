"""A step drawn for a notebook: no script, no ids and no style sheet, so nothing can reach the rest of the notebook."""

from ukarec.analysis.frames.annotated import annotate_hand
from ukarec.render.markup import render
from ukarec.render.page_data import place_of
from ukarec.replayer.hand import HandReplay


def step_html(hand: HandReplay, move: int) -> str:
    """The table after a move of a hand. Move 0 is the deal."""
    annotated = annotate_hand(hand, hand.findings, {})
    frames, asides, is_last = annotated.timeline.frames, annotated.timeline.asides, move == hand.followed
    shown = {
        "frame": frames[move],
        "asides": asides[move] + (asides[move + 1] if is_last else []),
        "result": frames[-1].caption if is_last else "",
    }
    return str(render("step.html", game=hand.game, annotated=annotated, place_of=place_of, **shown))
