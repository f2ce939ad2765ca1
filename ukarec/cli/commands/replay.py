from typing import TYPE_CHECKING

import click

from ukarec.app.files import PAGE_ENDINGS, format_for
from ukarec.app.judging.showing import chances_to_show, remarks_on_hands
from ukarec.app.reading.choosing import chosen_hands, chosen_seat
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import notify, out_style, progress, say, say_json, tell, write_output
from ukarec.cli.options import chances_option, format_option, hand_option, read_options, seat_option, source_argument
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.model.errors import UkarecError
from ukarec.render.replay_text import Remarks, game_lines
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.analysis.review.decisions import Review


@click.command("replay")
@source_argument
@hand_option
@click.option("--step", is_flag=True, help="Go forward and back by key.")
@click.option("--analyse", "--analyze", is_flag=True, help="In hindsight, mark each card that gave away a trick.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Write a page that works offline.")
@click.option("--review", is_flag=True, help="Open the page on the game's costliest decisions, fairly judged.")
@chances_option
@seat_option
@format_option()
@read_options
def command(
    source: str,
    hand: int | None,
    step: bool,
    analyse: bool,
    html: str | None,
    review: bool,
    chances: bool,
    seat: str | None,
    kind: str,
    options: ReadOptions,
) -> None:
    """Show a game move by move."""
    if seat and (analyse or not html):
        raise UkarecError("--seat is for a page with no hindsight in it. Use it with --html, and without --analyse.")
    if (review or chances) and not html:
        raise UkarecError("--review and --chances are for a page. Add --html FILE, or use `ukarec review`.")
    format_for(html, PAGE_ENDINGS, "html")
    batch = TerminalBatch.for_showing(source, options)
    games = [batch.first_game()] if html or step or hand else batch.readable()
    for count, (checked, replay) in enumerate(games):
        hands = chosen_hands(replay, hand)
        remarks = remarks_on_hands(hands) if analyse else {}
        if html:
            from ukarec.render.page import replay_page

            viewer = chosen_seat(replay.game, seat)
            judged = _review(checked.entry, replay, hand, viewer) if review else None
            odds = chances_to_show(replay, notify) if chances else None
            page = replay_page(checked, hands, remarks, viewer, review=judged, chances=odds)
            write_output(html, page.encode(), batch.paths)
            tell(f"Wrote {html}.")
        elif step:
            from ukarec.cli.stepper import step_through

            step_through(hands, remarks)
        elif kind == "json":
            _say_steps(checked.entry.number, replay, hands, remarks)
        else:
            say([*[""] * bool(count), *game_lines(checked, hands, remarks, out_style())])
    batch.exit()


def _review(entry: Entry, replay: Replay, hand: int | None, seat: str | None) -> "Review":
    from ukarec.app.judging.reviewing import reviewer

    with reviewer(jobs=None, notify=notify) as judge, progress("Reviewing", len(replay.hands)) as reach:
        return judge.review(replay, hand, seat, entry.source if entry.format == "archive" else None, reach)


def _say_steps(game: int, replay: Replay, hands: list[HandReplay], remarks: dict[int, Remarks]) -> None:
    for hand in hands:
        for step in hand.steps():
            score = hand.score if step.move == hand.followed else replay.score_before(hand.number)
            said = {"remarks": list(remarks[hand.number].get(step.move, ()))} if remarks else {}
            say_json({"game": game, **step.to_dict(), "score": score, **said})
