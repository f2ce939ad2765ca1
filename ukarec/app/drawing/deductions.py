"""Match points that are taken off a side of a drawn match."""

from typing import Annotated

from ukarec.app.drawing.progress import GameNow, MatchNow
from ukarec.app.games.editing import correct_game, current_game
from ukarec.app.inputs import ConflictError, InputModel, ShortText, between, with_remedy
from ukarec.archive.connection import Archive
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.model.record import Adjustment, Game


class Deduction(InputModel):
    side: Annotated[int, between(0, 1, "Choose a side.")]
    points: Annotated[int, between(1, 999)]
    reason: Annotated[ShortText, with_remedy("Give the reason, which is shown under the table.")]


def _sides(record: Game, game: GameNow) -> tuple[str, ...]:
    return record.rules.sides[:: -1 if game.is_turned else 1]


def deductions_in(archive: Archive, match: MatchNow) -> list[tuple[int, Adjustment]]:
    """Each with its side of the draw."""
    records = [(current_game(archive, game.stored.game), game) for game in match.games.values()]
    return [(_sides(record, game).index(one.side), one) for record, game in records for one in record.adjustments]


def deduct(archive: Archive, match: MatchNow, deduction: Deduction) -> None:
    """It is kept in the record of the match's first game."""
    if not match.games:
        raise ConflictError("A deduction goes with a result. Type the match's result, or its walkover, first.")
    game = next(iter(match.games.values()))
    record = current_game(archive, game.stored.game)
    if len(record.adjustments) >= limits.ADJUSTMENTS:
        raise UkarecError(f"A match can have up to {limits.ADJUSTMENTS} deductions. Take one back first.")
    added = Adjustment(side=_sides(record, game)[deduction.side], points=-deduction.points, reason=deduction.reason)
    correct_game(archive, game.stored.game, record.model_copy(update={"adjustments": [*record.adjustments, added]}))


def take_deduction_back(archive: Archive, match: MatchNow, place: int) -> None:
    """`place` counts from 0 in `deductions_in`."""
    for game in match.games.values():
        record = current_game(archive, game.stored.game)
        if 0 <= place < len(record.adjustments):
            kept = [one for at, one in enumerate(record.adjustments) if at != place]
            correct_game(archive, game.stored.game, record.model_copy(update={"adjustments": kept}))
        place -= len(record.adjustments)
