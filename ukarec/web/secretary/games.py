"""Browse the games, and open one: its hands, slips and history, the replayer and the audit."""

from math import ceil

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from ukarec.analysis.audit.report import audit_game
from ukarec.analysis.summary import GameSummary
from ukarec.app.games.browsing import StoredGame, stored_game, withdrawn_games
from ukarec.app.games.history import happenings
from ukarec.app.games.lines import latest_lines, line_of
from ukarec.archive.connection import Damaged
from ukarec.archive.doubts import unsettled
from ukarec.archive.keys import Role
from ukarec.archive.listing import record_count
from ukarec.archive.people import People
from ukarec.archive.selection import opened
from ukarec.model.errors import UkarecError
from ukarec.render.page import audit_page, replay_link, replay_page
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.secretary.common import chosen_games, club, doubt_count, whole_page
from ukarec.web.site import site

blueprint = Blueprint("games", __name__, url_prefix="/games")

_A_PAGE = 50


@blueprint.app_template_filter()
def as_counted(summary: GameSummary) -> GameSummary:
    """Every list of games draws its lines through this, so that each says what the standings count."""
    try:
        return summary.as_counted(club().league.called_on_time)
    except UkarecError:
        # Games are also listed by the page that restores a club whose settings cannot be read.
        return summary


def game_or_404(number: int) -> StoredGame:
    try:
        stored = stored_game(site().path, str(number))
        # A number that no game has may still be some game's id.
        if stored.revision.game == number:
            return stored
    except Damaged:
        raise
    except UkarecError:
        pass
    abort(404, f"There is no game {number}.")


@blueprint.get("")
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    with chosen_games() as chosen:
        total = record_count(chosen.selection)
        pages = max(1, ceil(total / _A_PAGE))
        page = min(max(request.args.get("page", 1, type=int), 1), pages)
        html = render_template(
            "secretary/games.html",
            chosen=chosen,
            lines=latest_lines(chosen.selection, _A_PAGE, (page - 1) * _A_PAGE),
            total=total,
            page=page,
            pages=pages,
            doubts=doubt_count(chosen.selection),
        )
    return html, chosen.form.status


@blueprint.get("/withdrawn")
@allow(Role.SECRETARY)
def withdrawn() -> str:
    found = sorted(withdrawn_games(site().path), key=lambda one: one.history[-1].added, reverse=True)
    lines = [line_of(one.checked, one.revision.game) for one in found]
    return render_template("secretary/withdrawn.html", lines=lines)


@blueprint.get("/<int:number>")
@allow(Role.SECRETARY)
def show(number: int) -> str:
    stored = game_or_404(number)
    game = stored.revision.read()
    with opened(site().path, briefly=True) as archive:
        people, pairs = People(archive), [row[:2] for row in unsettled(archive) if number in row[:2]]
        names = {game.read_player(seat).name: label for seat, label in people.labels_in(game, number).items()}
        line = line_of(stored.checked, number, people)
    return render_template(
        "secretary/game.html",
        number=number,
        stored=stored,
        game=game,
        line=line._replace(is_held=any(held == number for _, held in pairs)),
        joined={written: name for written, name in names.items() if written and written != name},
        history=list(happenings(stored.history)),
        doubts=pairs,
        roster=people.labels if names else [],
        form=Form(),
        replay_link=replay_link,
    )


@blueprint.get("/<int:number>/replay")
@allow(Role.SECRETARY)
def replay(number: int) -> Response:
    checked = game_or_404(number).checked
    assert checked.replay
    return whole_page(replay_page(checked, checked.replay.hands, {}, back=_back_to(number)))


@blueprint.get("/<int:number>/audit")
@allow(Role.SECRETARY)
def audit(number: int) -> Response:
    checked = game_or_404(number).checked
    assert checked.replay
    return whole_page(audit_page(checked, audit_game(checked.replay, checked.replay.hands), back=_back_to(number)))


def _back_to(number: int) -> tuple[str, str]:
    return f"Back to game {number}", url_for(".show", number=number)
