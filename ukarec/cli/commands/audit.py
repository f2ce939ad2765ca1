import shutil
import sys

import click

from ukarec.cli.batch import Batch, chosen_hands
from ukarec.cli.console import SOME_ERROR, out_style, output_file, say, say_json, tell
from ukarec.cli.options import format_option, hand_option, read_options, source_argument
from ukarec.cli.seats import chosen_seat, seat_option
from ukarec.errors import UkarecError
from ukarec.formats.entry import ReadOptions


@click.command("audit")
@source_argument
@hand_option
@click.option("--player", metavar="SEAT|NAME", help="With --trick, ask: did this player renege in that trick?")
@click.option("--trick", type=click.IntRange(1, 5), metavar="N", help="The trick that --player is asked about.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Write a page that works offline and prints.")
@seat_option
@format_option()
@read_options
def command(
    source: str,
    hand: int | None,
    player: str | None,
    trick: int | None,
    html: str | None,
    seat: str | None,
    kind: str,
    options: ReadOptions,
) -> None:
    """Settle a dispute: what happened, how sure it is, whether it mattered and what to do."""
    from ukarec.auditor.report import audit_game
    from ukarec.render.audit_text import audit_lines

    if (player is None) != (trick is None):
        raise UkarecError("--player and --trick ask one question together. Give both.")
    if seat and not html:
        raise UkarecError("--seat is for a page. Use it with --html; to ask about a player, use --player and --trick.")
    batch, proven = Batch([source], options, streams_output=True), False
    for count, (checked, replay) in enumerate([batch.first_game()] if html or hand or player else batch.readable()):
        hands, asked = chosen_hands(replay, hand), chosen_seat(replay.game, player)
        if asked and len(hands) != 1:
            raise UkarecError("Say which hand the question is about, with --hand N.")
        audit = audit_game(replay, hands, (asked, trick) if asked and trick else None)
        proven = proven or audit.has_faults
        if html:
            from ukarec.render.page import audit_page

            page = audit_page(checked, audit, chosen_seat(replay.game, seat))
            with output_file(html, batch.paths) as file:
                file.write(page.encode())
            tell(f"Wrote {html}.")
        if kind == "json":
            say_json({"source": checked.entry.source, "game": checked.entry.number, **audit.to_dict()})
        elif not html:
            say([*[""] * bool(count), *audit_lines(checked, audit, len(hands) == 1, out_style(), _width())])
    if proven:
        sys.exit(SOME_ERROR)
    batch.exit()


def _width() -> int | None:
    """Only a terminal's text is wrapped, so that a pipe gets each sentence whole."""
    return min(max(shutil.get_terminal_size().columns - 1, 30), 110) if sys.stdout.isatty() else None
