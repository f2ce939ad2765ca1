from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ukarec.app.reading.choosing import chosen_hands
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import out_style, say, say_json, tell
from ukarec.cli.options import format_option, hand_option, read_options, source_argument
from ukarec.formats.entry import ReadOptions
from ukarec.model.cards import card_label
from ukarec.model.errors import counted
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.analysis.hindsight import Solution


@click.command("solve")
@source_argument
@hand_option
@click.option("--move", type=click.IntRange(min=0), metavar="N", help="Solve from after this move, not the first lead.")
@format_option()
@read_options
def command(source: str, hand: int | None, move: int | None, kind: str, options: ReadOptions) -> None:
    """Work out best play with every card on view, and the value of each legal card."""
    from ukarec.analysis.hindsight import Solution, solve

    batch, style = TerminalBatch.for_showing(source, options), out_style()
    for checked, replay in [batch.first_game()] if hand else batch.readable():
        if not replay.hands and not hand:
            tell(f"Game {checked.entry.number} has no hands to solve.")
        for one in chosen_hands(replay, hand):
            if move and move > len(one.record.moves) and len(replay.hands) > 1 and not hand:
                solution = Solution(one.number, move, reason=f"it has only {counted(len(one.record.moves), 'move')}")
            else:
                solution = solve(one, move)
            if kind == "json":
                say_json({"game": checked.entry.number, **solution.to_dict()})
            else:
                say(map(style.line, _lines(checked.entry.number, one, solution, move is None)))
    batch.tell_of_errors()
    batch.exit()


def _lines(game: int, hand: HandReplay, solution: "Solution", from_lead: bool) -> Iterator[str]:
    from ukarec.analysis.audit.consequences import line_in_words

    place, names = f"Game {game}, hand {hand.number}", hand.game.seat_label
    if solution.trick_range is None or hand.maker is None:
        yield f"{place}: not solved: {solution.reason}."
        return
    least, most = solution.trick_range
    makers = f"{names(hand.maker)} alone" if hand.alone else hand.game.side_label(hand.game.rules.side_of(hand.maker))
    start = "the first lead" if from_lead else f"after move {solution.move}"
    tricks = counted(least, "trick") if least == most else f"{least} to {most} tricks, as {solution.reason}"
    played = "" if hand.maker_tricks is None else f" As played: {hand.maker_tricks}."
    yield f"{place}: best play from {start} gives the makers ({makers}) {tricks}.{played}"
    if solution.turn:
        values = ", ".join(f"{card_label(card)} {total}" for card, total in solution.cards.items())
        yield f"  The makers' total after each of {names(solution.turn)}'s cards: {values}"
    if solution.line:
        playing = len(hand.game.rules.seats) - hand.auction.sitting_out.bit_count()
        yield f"  A best line: {line_in_words(hand.game, solution.line, playing)}"
