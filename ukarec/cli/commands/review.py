import sys
from collections.abc import Iterable, Iterator

import click

from ukarec.analysis.review.chances import game_chances
from ukarec.analysis.review.decisions import SAMPLES, SEED, Review
from ukarec.analysis.review.views import has_cards
from ukarec.analysis.validation import Validation
from ukarec.app.files import PAGE_ENDINGS, format_for, refuse_overwriting
from ukarec.app.judging.reviewing import reviewer
from ukarec.app.reading.choosing import chosen_hands, chosen_seat
from ukarec.cli.batch import TerminalBatch
from ukarec.cli.console import notify, out_style, progress, say, say_json, tell, write_output
from ukarec.cli.options import format_option, hand_option, read_options, source_argument
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError, counted, quoted
from ukarec.render.review_words import skipped_sentences
from ukarec.replayer.game import Replay

_GameAndSeat = tuple[Validation, Replay, str | None]


@click.command("review")
@source_argument
@hand_option
@click.option("--seat", metavar="SEAT|NAME", help="Only this player's decisions.")
@click.option("--samples", default=SAMPLES, show_default=True, metavar="N", help="Deals to try for each decision.")
@click.option("--seed", default=SEED, show_default=True, metavar="N", help="The same seed gives the same review.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Write the replay page, opening on the review.")
@format_option()
@read_options
def command(
    source: str,
    hand: int | None,
    seat: str | None,
    samples: int,
    seed: int,
    html: str | None,
    kind: str,
    options: ReadOptions,
) -> None:
    """Judge each bid, discard and card by what its player could see.

    It shows the costliest decisions, or with --hand every one. Where the moves stop, it says what to do now.
    An archive keeps the review of a whole game.
    """
    batch = TerminalBatch.for_showing(source, options)
    if html:
        format_for(html, PAGE_ENDINGS, "html")
        refuse_overwriting(html, batch.paths)
    with reviewer(samples, seed, None, notify) as judge:
        games = _with_the_player([batch.first_game()] if hand or html else batch.readable(), seat)
        for count, (checked, replay, viewer) in enumerate(games if hand or html else _with_cards(games)):
            entry, title = checked.entry, f"Game {checked.entry.number}"
            archive = entry.source if entry.format == "archive" else None
            with progress(f"Reviewing game {entry.number}", len(replay.hands)) as reach:
                review = judge.review(replay, hand, viewer, archive, reach)
            if html:
                from ukarec.render.page import replay_page

                hands, chances = chosen_hands(replay, hand), game_chances(replay)
                page = replay_page(checked, hands, {}, viewer, review=review, chances=chances)
                write_output(html, page.encode(), batch.paths)
                tell(f"Wrote {html}.")
            elif kind == "json":
                for decision in review.decisions:
                    say_json({"game": entry.number, **decision.to_dict()})
            else:
                from ukarec.render.review_text import review_lines

                say([*[""] * bool(count), *review_lines(review, title, hand is not None, out_style())])
            _tell_what_was_skipped(title, review, bool(replay.hands))
    batch.tell_of_errors()
    batch.exit()


def _with_cards(games: Iterable[_GameAndSeat]) -> Iterator[_GameAndSeat]:
    """The games that could hold a decision. The rest, such as all those of a score sheet, are told of in one line."""
    without = 0
    for checked, replay, seat in games:
        if has_cards(replay.game):
            yield checked, replay, seat
        else:
            without += 1
    if without:
        sys.stdout.flush()
        tell(f"Nothing to review in {counted(without, 'game')}, as no cards or bids were recorded.")


def _with_the_player(games: Iterable[tuple[Validation, Replay]], typed: str | None) -> Iterator[_GameAndSeat]:
    """The games that have this player or seat. It is an error only if none has."""
    refusals, found = [], False
    for checked, replay in games:
        try:
            seat = chosen_seat(replay.game, typed)
        except UkarecError as refusal:
            refusals.append(refusal)
            continue
        found = True
        yield checked, replay, seat
    if refusals and not found:
        raise refusals[0]
    if refusals:
        tell(f"Left out {counted(len(refusals), 'game')} in which {quoted(typed)} does not name one player.")


def _tell_what_was_skipped(title: str, review: Review, has_hands: bool) -> None:
    sys.stdout.flush()
    for sentence in skipped_sentences(review) if has_hands else ["Skipped, as no hand was recorded."]:
        tell(f"{title}: {sentence}")
