"""Review games, on several cores if asked, and keep an archive's reviews in it."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from ukarec.analysis.review.decisions import SAMPLES, SEED, HandReview, Review, gathered, review_hand
from ukarec.analysis.review.views import has_cards
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.app.reading.checking import usable_cores
from ukarec.app.reading.choosing import chosen_hands, chosen_seat
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.record import Game
from ukarec.replayer.game import Replay
from ukarec.replayer.game import replay as replay_of

if TYPE_CHECKING:
    from ukarec.archive.selection import Selection

FEWEST_SAMPLES = 2
# The wait must end: in a copy with no write-ahead log, the lock in the way is that of our own reader.
_SECONDS_TO_WAIT_TO_KEEP = 5
#: Told how many hands, or games, are done.
Progress = Callable[[int], Any]


def _in_worker(game: Game, number: int, **settings: Any) -> HandReview:
    return review_hand(Replay(game), number, **settings)


class Reviewer:
    """Reviews games a hand at a time. Get one from `reviewer`."""

    def __init__(self, pool: Executor | None, samples: int, seed: int, notify: Notify) -> None:
        self._pool, self._samples, self._seed, self._notify = pool, samples, seed, notify
        self._cannot_keep: set[str] = set()

    def review(
        self,
        replay: Replay,
        hand: int | None = None,
        seat: str | None = None,
        archive: str | None = None,
        on_progress: Progress = ignore,
    ) -> Review:
        """`archive` is the path of the one that the game came from. It keeps whole reviews with the usual settings."""
        numbers = [one.number for one in chosen_hands(replay, hand)]
        archive = archive if (self._samples, self._seed) == (SAMPLES, SEED) else None
        if archive and (found := review_if_kept(archive, replay)):
            return found.only(hand, seat)
        settings: dict[str, Any] = {"seat": seat, "samples": self._samples, "seed": self._seed}
        if self._pool and len(numbers) > 1:
            reviews = self._pool.map(partial(_in_worker, replay.game, **settings), numbers)
        else:
            reviews = map(partial(review_hand, replay, **settings), numbers)
        hands = []
        for one in reviews:
            hands.append(one)
            on_progress(len(hands))
        made = gathered(replay.game, hands, self._samples, self._seed)
        if archive and hand is None and seat is None and has_cards(replay.game):
            self._keep(archive, replay.game, made)
        return made

    def _keep(self, path: str, game: Game, review: Review) -> None:
        from ukarec.archive import database, reviews
        from ukarec.archive.connection import Busy

        if path in self._cannot_keep:
            return
        try:
            with database.writing(path, patience=_SECONDS_TO_WAIT_TO_KEEP) as archive:
                reviews.keep(archive, game, review)
        except UkarecError as error:
            self._cannot_keep.add(path)
            why = f"{path} is in use." if isinstance(error, Busy) else error
            self._notify(Notice(f"The review is not kept. {why}"))


@contextmanager
def reviewer(
    samples: int = SAMPLES, seed: int = SEED, jobs: int | None = 1, notify: Notify = ignore
) -> Iterator[Reviewer]:
    """`jobs` is how many processes to use, or None for one to each core. With 1, none is started."""
    if type(samples) is not int or not FEWEST_SAMPLES <= samples <= limits.REVIEW_SAMPLES:
        raise UkarecError(
            f"A review cannot take {quoted(samples)} samples. Choose from {FEWEST_SAMPLES} to {limits.REVIEW_SAMPLES}."
        )
    jobs, pool = jobs or usable_cores(), None
    if jobs > 1:
        pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield Reviewer(pool, samples, seed, notify)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def review(
    game: Game | Replay, hand: int | None = None, seat: str | None = None, *, samples: int = SAMPLES, seed: int = SEED
) -> Review:
    """Value each bid, discard and card by what its player could see. `seat` is a seat or a player's name."""
    replay = game if isinstance(game, Replay) else replay_of(game)
    with reviewer(samples, seed) as one:
        return one.review(replay, hand, chosen_seat(replay.game, seat))


def review_if_kept(path: str, replay: Replay) -> Review | None:
    """The review that this archive has kept of one of its games."""
    from ukarec.archive import database, reviews

    with database.reading(path) as archive:
        return reviews.kept(archive, replay.game)


def kept_review(path: str, replay: Replay, on_progress: Progress = ignore) -> Review:
    """The review of one of this archive's games, made and kept if need be. It starts no process."""
    with reviewer() as one:
        return one.review(replay, archive=path, on_progress=on_progress)


def review_for_skill(selection: "Selection", on_game: Progress, notify: Notify, jobs: int | None) -> None:
    """Review each chosen game that has no kept review, so that the `skill` table covers them all."""
    from ukarec.archive import reviews
    from ukarec.stats.skill import fresh_figures

    archive, fresh = selection.archive, fresh_figures(selection)
    with reviewer(jobs=jobs, notify=notify) as one:
        for done, (number, checked) in enumerate(selection.numbered_games(), 1):
            if (replay := checked.replay) and has_cards(replay.game) and not reviews.kept_figures(archive, replay.game):
                fresh[number] = reviews.figures_of(one.review(replay, archive=archive.name or None))
            on_game(done)
