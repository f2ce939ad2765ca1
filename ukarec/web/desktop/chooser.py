"""The program's first page: start a club, open one, or look round the sample.

It shows this computer's folders, so it needs the program's own key, and answers no other device.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.upkeep import club_files
from ukarec.archive import database, nights
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.web.addresses import THIS_COMPUTER
from ukarec.web.application import blank_app
from ukarec.web.desktop.opening import ClubLost
from ukarec.web.guard import NEED_NO_KEY, check_sender

if TYPE_CHECKING:
    from ukarec.web.desktop.switchboard import Switchboard

blueprint = Blueprint("chooser", __name__)


def _switchboard() -> "Switchboard":
    switchboard: Switchboard = current_app.extensions["ukarec"]
    return switchboard


def _admit() -> None:
    check_sender(_switchboard().server.reach)
    has_key = compare_digest(request.environ.get("ukarec.token", "").encode(), _switchboard().token.encode())
    if request.endpoint not in NEED_NO_KEY and not (has_key and request.remote_addr == THIS_COMPUTER):
        abort(403, "This page has no club open. Double-click ukarec again, on the computer that runs it.")


def _games_in_play() -> int:
    if path := _switchboard().open_path:
        with suppress(UkarecError), database.reading(str(path)) as archive:
            return nights.games_in_play(archive)
    return 0


def _page_values() -> dict[str, Any]:
    return {
        "key": None,
        "menu": None,
        "said": None,
        "way_back": None,
        "secretary_pages": [blueprint.name],
        "desktop": True,
    }


def _choices(problem: UkarecError | None = None) -> ResponseReturnValue:
    switchboard, places = _switchboard(), _switchboard().places
    shown = problem or switchboard.trouble
    page = render_template(
        "desktop/clubs.html",
        problem=str(shown or ""),
        lost=shown if isinstance(shown, ClubLost) else None,
        places=places,
        open_path=switchboard.open_path,
        playing=_games_in_play(),
        clubs=club_files.known_clubs(club_files.remembered_clubs(places.remembered), places.clubs),
    )
    return page, 422 if problem else 200


def _go_in(opening: Callable[[], None] = lambda: None) -> ResponseReturnValue:
    try:
        opening()
        return redirect(_switchboard().way_in(), 303)
    except UkarecError as error:
        return _choices(error)


def _typed_path(text: str) -> Path:
    # Windows' "Copy as path" adds the quotes.
    typed = text.strip().strip('"')
    if "\0" in typed:
        abort(400, "That is not the name of a file or a folder.")
    return _switchboard().places.documents / os.path.expanduser(typed)


@blueprint.get("/")
def front_door() -> ResponseReturnValue:
    if _switchboard().trouble:
        # Its drive may have been put back since.
        _switchboard().open_last()
    return _go_in() if _switchboard().open_path else redirect(url_for(".clubs"), 303)


@blueprint.get("/clubs")
def clubs() -> ResponseReturnValue:
    return _choices()


@blueprint.post("/new")
def new() -> ResponseReturnValue:
    folder = _typed_path(request.form.get("folder") or str(_switchboard().places.clubs))
    return _go_in(lambda: _switchboard().open_new(folder))


@blueprint.post("/open")
def open_file() -> ResponseReturnValue:
    path = _typed_path(request.form.get("path", ""))
    if os.path.isdir(path) or not (path.suffix or os.path.exists(path)):
        return redirect(url_for(".folder", at=path), 303)
    return _go_in(lambda: _switchboard().open(path))


@blueprint.post("/restore")
def restore() -> ResponseReturnValue:
    return _go_in(lambda: _switchboard().open_restored(_typed_path(request.form.get("path", ""))))


@blueprint.post("/sample")
def sample() -> ResponseReturnValue:
    return _go_in(_switchboard().open_sample)


@blueprint.get("/folder")
def folder() -> ResponseReturnValue:
    documents = _switchboard().places.documents
    at = _typed_path(request.args.get("at") or str(documents if os.path.isdir(documents) else Path.home()))
    try:
        contents, problem = club_files.contents_of_folder(at), ""
    except UkarecError as error:
        contents, problem = club_files.FolderContents([], []), str(error)
    page = render_template("desktop/folder.html", at=at, contents=contents, problem=problem, playing=_games_in_play())
    return page, 422 if problem else 200


@blueprint.post("/quit")
def quit_program() -> ResponseReturnValue:
    if _games_in_play():
        return _choices(UkarecError("Tables are playing, so go back to the club and quit from there."))
    _switchboard().server.stop()
    return render_template("stopped.html")


def create_chooser(switchboard: "Switchboard") -> Flask:
    app = blank_app()
    app.extensions["ukarec"] = switchboard
    app.config["MAX_CONTENT_LENGTH"] = limits.WEB_FORM_BYTES
    app.context_processor(_page_values)
    app.before_request(_admit)
    app.register_blueprint(blueprint)
    return app
