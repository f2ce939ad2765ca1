import click

from ukarec.cli.batch import Batch, chosen_hands
from ukarec.cli.console import out_style, output_file, say, say_json, tell
from ukarec.cli.options import format_option, hand_option, read_options, source_argument
from ukarec.cli.seats import chosen_seat, seat_option
from ukarec.errors import UkarecError
from ukarec.formats.entry import ReadOptions
from ukarec.render.replay_text import Remarks, game_lines
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay


@click.command("replay")
@source_argument
@hand_option
@click.option("--step", is_flag=True, help="Go forward and back by key.")
@click.option("--analyse", "--analyze", is_flag=True, help="Mark each card that gave away a trick or a point.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Write a page that works offline.")
@seat_option
@format_option()
@read_options
def command(
    source: str,
    hand: int | None,
    step: bool,
    analyse: bool,
    html: str | None,
    seat: str | None,
    kind: str,
    options: ReadOptions,
) -> None:
    """Show a game move by move."""
    if seat and (analyse or not html):
        raise UkarecError("--seat is for a page with no hindsight in it. Use it with --html, and without --analyse.")
    batch = Batch([source], options, streams_output=True)
    games = [batch.first_game()] if html or step or hand else batch.readable()
    for count, (checked, replay) in enumerate(games):
        hands = chosen_hands(replay, hand)
        remarks = _remarks(hands) if analyse else {}
        if html:
            from ukarec.render.page import replay_page

            page = replay_page(checked, hands, remarks, chosen_seat(replay.game, seat))
            with output_file(html, batch.paths) as file:
                file.write(page.encode())
            tell(f"Wrote {html}.")
        elif step:
            from ukarec.cli.stepper import step_through

            step_through(hands, remarks)
        elif kind == "json":
            _say_steps(checked.entry.number, replay, hands, remarks)
        else:
            say([*[""] * bool(count), *game_lines(checked, hands, remarks, out_style())])
    batch.exit()


def _remarks(hands: list[HandReplay]) -> dict[int, Remarks]:
    from ukarec.auditor.remarks import remarks_on

    return {hand.number: remarks_on(hand) for hand in hands}


def _say_steps(game: int, replay: Replay, hands: list[HandReplay], remarks: dict[int, Remarks]) -> None:
    for hand in hands:
        for step in hand.steps():
            score = hand.score if step.move == hand.walk.followed else replay.score_before(hand.number)
            said = {"remarks": list(remarks[hand.number].get(step.move, ()))} if remarks else {}
            say_json({"game": game, **step.to_dict(), "score": score, **said})
