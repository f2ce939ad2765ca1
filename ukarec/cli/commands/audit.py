import shutil
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ukarec.app.reading.choosing import chosen_hands, chosen_seat
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import SOME_ERROR, out_style, say, say_json, tell, write_output
from ukarec.cli.options import format_option, hand_option, read_options, seat_option, source_argument
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError
from ukarec.render.terminal import is_terminal

if TYPE_CHECKING:
    from ukarec.analysis.audit.report import GameAudit
    from ukarec.analysis.validation import Validation
    from ukarec.replayer.game import Replay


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
    from ukarec.render.audit_text import audit_lines

    _check_flags(player, trick, seat, html)
    batch, proven = TerminalBatch.for_showing(source, options), False
    games = [batch.first_game()] if html or hand or player else _readable(batch, kind)
    for count, (checked, replay) in enumerate(games):
        if kind == "json" and not (replay.game.was_played or options.pick or html or player):
            continue
        audit = _audited(replay, hand, player, trick)
        proven = proven or audit.has_faults
        if html:
            from ukarec.render.page import audit_page

            page = audit_page(checked, audit, chosen_seat(replay.game, seat))
            write_output(html, page.encode(), batch.paths)
            tell(f"Wrote {html}.")
        if kind == "json":
            say_json({"source": checked.entry.source, "game": checked.entry.number, **audit.to_dict()})
        elif not html:
            say([*[""] * bool(count), *audit_lines(checked, audit, bool(hand), out_style(), _width())])
    if proven:
        sys.exit(SOME_ERROR)
    batch.exit()


def _check_flags(player: str | None, trick: int | None, seat: str | None, html: str | None) -> None:
    if (player is None) != (trick is None):
        raise UkarecError("--player and --trick ask one question together. Give both.")
    if seat and not html:
        raise UkarecError("--seat is for a page. Use it with --html; to ask about a player, use --player and --trick.")


def _readable(batch: TerminalBatch, kind: str) -> Iterator[tuple["Validation", "Replay"]]:
    """The games that could be read. A text audit opens with what the reader said, so that gets no notice as well."""
    for checked in batch:
        if kind == "json" or checked.replay is None:
            batch.notice_unread(checked)
        if checked.replay:
            yield checked, checked.replay


def _audited(replay: "Replay", hand: int | None, player: str | None, trick: int | None) -> "GameAudit":
    from ukarec.analysis.audit.report import audit_game

    hands, asked = chosen_hands(replay, hand), chosen_seat(replay.game, player)
    if asked and not hands:
        raise UkarecError("No hands are recorded, so there is no trick to ask about.")
    if asked and len(hands) != 1:
        raise UkarecError("Say which hand the question is about, with --hand N.")
    return audit_game(replay, hands, (asked, trick) if asked and trick else None)


def _width() -> int | None:
    """Only a terminal's text is wrapped, so that a pipe gets each sentence whole."""
    return min(max(shutil.get_terminal_size().columns - 1, 30), 110) if is_terminal(sys.stdout) else None
