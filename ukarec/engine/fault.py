"""What the engine says about a move that breaks the rules."""

from typing import NamedTuple


class Fault(NamedTuple):
    """A finding's code, and the end of a sentence that begins with the player and the move.

    `why` may name `{turn}`, `{dealer}` and `{maker}`. After a `fatal` fault the hand cannot be followed.
    """

    code: str
    why: str
    fatal: bool = False


def not_allowed(why: str, fatal: bool = False) -> Fault:
    return Fault("move_not_allowed", why, fatal)


SITTING_OUT = Fault("sitting_out", " while sitting out a lone hand")
HAND_IS_OVER = not_allowed(" after the hand had ended", fatal=True)
