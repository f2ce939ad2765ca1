"""A game's review. It takes seconds or minutes, so it is made in the background while its page waits."""

import threading
from dataclasses import dataclass, field

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from ukarec.analysis.review.decisions import Review
from ukarec.app.games.lines import line_of
from ukarec.app.judging.reviewing import kept_review, review_if_kept
from ukarec.archive.keys import Role
from ukarec.model.errors import UkarecError
from ukarec.render.page import replay_link
from ukarec.render.review_html import review_fragment
from ukarec.replayer.game import Replay
from ukarec.web.errors import WHERE_TO_LOOK
from ukarec.web.guard import allow
from ukarec.web.recent import Recent
from ukarec.web.secretary.games import game_or_404
from ukarec.web.site import site

blueprint = Blueprint("reviews", __name__)

_SECONDS_A_REQUEST_WAITS = 1
# One at a time, so that tables that are scoring are not kept waiting.
_turn = threading.Lock()


@dataclass
class _Job:
    path: str
    replay: Replay
    hands_done: int = 0
    review: Review | None = None
    failure: str = f"The review failed. {WHERE_TO_LOOK}"
    ended: threading.Event = field(default_factory=threading.Event)

    def run(self) -> None:
        try:
            with _turn:
                self.review = kept_review(self.path, self.replay, lambda done: setattr(self, "hands_done", done))
        except UkarecError as error:
            self.failure = str(error)
        finally:
            self.ended.set()


_jobs: Recent[_Job] = Recent(20)


def _job_for(replay: Replay) -> _Job:
    """The job for this very record, given a moment to finish. One that failed is tried afresh next time."""
    name, fresh = (site().path, replay.game.model_dump_json()), _Job(site().path, replay)
    job = _jobs.put(name, fresh)
    if job is fresh:
        threading.Thread(target=job.run, daemon=True).start()
    if job.ended.wait(_SECONDS_A_REQUEST_WAITS) and job.review is None:
        _jobs.forget(name)
        raise UkarecError(job.failure)
    return job


@blueprint.get("/<int:number>/review")
@allow(Role.SECRETARY)
def review(number: int) -> ResponseReturnValue:
    checked = game_or_404(number).checked
    replay, hands_done = checked.replay, 0
    assert replay
    if (made := review_if_kept(site().path, replay)) is None:
        job = _job_for(replay)
        made, hands_done = job.review, job.hands_done

    def link(hand: int, move: int) -> str:
        return url_for("games.replay", number=number) + replay_link(hand=hand, move=move)

    return render_template(
        "secretary/review.html",
        number=number,
        line=line_of(checked),
        fragment=made and review_fragment(made, link),
        hands_done=hands_done,
        hands=len(replay.hands),
    )
