"""Stop the server from a page."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.night.running import running_night
from ukarec.archive import nights
from ukarec.archive.keys import Role
from ukarec.model.errors import UkarecError
from ukarec.web.guard import allow
from ukarec.web.site import site

blueprint = Blueprint("quit", __name__)


@blueprint.route("/quit", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    if site().reach.public:
        abort(409, "This server is behind a proxy, and nobody here could start it again. Stop it where it was started.")
    try:
        with site().reading() as archive:
            night, playing = running_night(archive), nights.games_in_play(archive)
    except UkarecError:
        # A club whose file has gone must still be able to quit.
        night, playing = None, 0
    if request.method == "POST" and (request.form.get("warned") or not playing):
        site().server.stop()
        return render_template("stopped.html", menu=None)
    page = render_template("secretary/quit.html", night=night, playing=playing)
    return page, 409 if request.method == "POST" else 200
