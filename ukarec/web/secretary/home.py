"""The secretary's first page: what there is to do, and how things stand."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.members import lookalikes
from ukarec.app.club.settings import Club
from ukarec.app.games.changes import backup_trouble
from ukarec.app.games.lines import latest_lines
from ukarec.app.night.running import running_night
from ukarec.archive.keys import Role
from ukarec.archive.selection import Filters, Selection
from ukarec.archive.upgrading import upgrade_notes
from ukarec.engine import kernel
from ukarec.model.version import __version__
from ukarec.web.guard import allow
from ukarec.web.secretary.common import chosen_games, club, doubt_count
from ukarec.web.secretary.tables import shown
from ukarec.web.site import site

blueprint = Blueprint("home", __name__)

_LEADERS, _LATEST = 10, 5
_DETAILS = ("wins", "draws", "losses", "points_for", "points_against", "difference", "byes", "lone_marches")


@blueprint.get("/home")
@allow(Role.SECRETARY, home=True)
def index() -> ResponseReturnValue:
    with chosen_games(latest_season_first=True) as chosen:
        selection, archive = chosen.selection, chosen.selection.archive
        latest = latest_lines(Selection(archive), _LATEST)
        if not latest and club() == Club():
            return redirect(url_for("settings.first_run"), 303)
        table = chosen.tables.standings
        return render_template(
            "secretary/home.html",
            is_set_up=bool(club().name),
            has_a_night_running=bool(running_night(archive)),
            upgrade_notes=upgrade_notes(archive),
            backup_trouble=backup_trouble(site().path),
            season=selection.filters.season,
            table=table,
            grid=shown(table, _LEADERS, without=_DETAILS),
            period=chosen.period,
            latest=latest,
            doubts=doubt_count(Selection(archive)),
            alike=len(lookalikes(archive)),
            with_errors=Selection(archive, Filters(errors=True)).count,
            version=__version__,
            solver=kernel.DESCRIPTION,
        )
