from contextlib import suppress
from dataclasses import replace

import click

from ukarec import limits
from ukarec.cli.batch import Batch, chosen_hands
from ukarec.cli.console import output_file, tell
from ukarec.cli.options import output_option, read_options, source_argument
from ukarec.errors import UkarecError, counted, quoted
from ukarec.findings import Finding
from ukarec.formats import writing
from ukarec.formats.entry import ReadOptions
from ukarec.record import Game, Ruling
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text
from ukarec.sources import is_archive


@click.command("ruling")
@source_argument
@click.option("--hand", type=click.IntRange(min=1), metavar="N", help="The hand ruled on, if there is more than one.")
@click.option("--points", metavar="0-2|EW=2", help="The points awarded: NS-EW, or by side.")
@click.option("--suggested", is_flag=True, help="Award the points that the audit suggests.")
@click.option("--by", metavar="NAME", help="Who ruled.")
@click.option("--reason", metavar="TEXT", help="Why.")
@click.option(
    "--move", "moves", type=click.IntRange(min=1), multiple=True, metavar="N", help="Settle only this move. Repeatable."
)
@click.option("--replace", "replacing", is_flag=True, help="Replace a ruling that the hand already has.")
@output_option
@read_options
def command(
    source: str,
    hand: int | None,
    points: str | None,
    suggested: bool,
    by: str | None,
    reason: str | None,
    moves: tuple[int, ...],
    replacing: bool,
    output: str | None,
    options: ReadOptions,
) -> None:
    """Write a copy of a source with a referee's decision added. The moves are left untouched.

    From an archive only the ruled game is written; `archive add` then stores it as a revision.
    """
    if bool(points) == suggested:
        raise UkarecError("Give the decision with either --points or --suggested.")
    kind = writing.format_of(output or "") or "json"
    if kind in ("egn", "csv"):
        raise UkarecError(f"{output} could not hold the ruling and the moves. Name the output .json, .jsonl or .log.")
    batch = Batch([source], options if is_archive(source) else replace(options, pick=None))
    entries = list(batch)
    picked = [checked for checked in entries if checked.entry.is_picked(options.pick)]
    if len(picked) != 1:
        raise UkarecError(f"{source} has {counted(len(entries), 'game')}. Pick one of them with --game.")
    if lost := next((one for one in entries if any(map(_is_unreadable, one.findings))), None):
        raise UkarecError(
            f"Game {lost.entry.number} cannot be read whole, so a copy would lose it. See `ukarec validate`."
        )
    assert picked[0].replay
    hands = chosen_hands(picked[0].replay, hand)
    if len(hands) != 1 or hands[0].record.gap:
        raise UkarecError("Say which recorded hand the ruling is for, with --hand N.")
    [ruled] = hands
    _check_ruling(ruled, moves, replacing, by, reason)
    awarded = _typed_points(ruled.game, points) if points else _suggested_points(ruled)
    ruled.record.ruling = Ruling(points=awarded, by=by, reason=reason, moves=list(moves) or None)
    for note in (found for one in entries for found in one.findings if found.code == "malformed"):
        tell(f"Line {note.line}: {note.message}" if note.line else note.message)
    games = [checked.replay.game for checked in entries if checked.replay]
    with output_file(output, batch.paths) as file:
        writing.write_pieces(file, writing.pieces(games, kind, tell), output or "")
    table = ruled.walk.auction.table
    tell(f"Hand {ruled.number} is ruled: {award_text(ruled.game, table, table.as_points(awarded))}.")


def _is_unreadable(finding: Finding) -> bool:
    return finding.code == "malformed" and finding.severity == "error"


def _check_ruling(
    hand: HandReplay, moves: tuple[int, ...], replacing: bool, by: str | None, reason: str | None
) -> None:
    if hand.record.ruling and not replacing:
        raise UkarecError(f"Hand {hand.number} already has a ruling. Add --replace to replace it.")
    if moves and max(moves) > len(hand.record.moves):
        raise UkarecError(f"There is no move {max(moves)}: the hand has {counted(len(hand.record.moves), 'move')}.")
    for option, text, most in (("--by", by, limits.NAME_CHARACTERS), ("--reason", reason, limits.TEXT_CHARACTERS)):
        if text and len(text) > most:
            raise UkarecError(f"{option} is past the limit of {most:,} characters. Shorten it.")
        if text and text != text.encode(errors="replace").decode():
            raise UkarecError(f"{option} has a character that this terminal did not send as text. Retype it.")


def _suggested_points(hand: HandReplay) -> dict[str, int]:
    from ukarec.auditor.report import audit_hand

    table = hand.walk.auction.table
    unruled = HandReplay(table, hand.game, hand.record.model_copy(update={"ruling": None}), hand.number)
    points = audit_hand(unruled).remedy.points
    if points is None:
        raise UkarecError(f"The audit suggests no points for hand {hand.number}. Give the decision with --points.")
    return table.by_side(points)


def _typed_points(game: Game, text: str) -> dict[str, int]:
    from ukarec.formats.textlog.people import People
    from ukarec.formats.textlog.values import read_score

    sides = game.rules.sides
    with suppress(UkarecError):
        given = read_score(text, game.rules, People(game.players))
        if given and max(map(abs, given.values())) <= limits.POINTS:
            return dict.fromkeys(sides, 0) | given
    example = "-".join(["0"] * (len(sides) - 1) + ["2"])
    raise UkarecError(f"{quoted(text)} is not points. Write {'-'.join(sides)} like {example}, or {sides[-1]}=2.")
