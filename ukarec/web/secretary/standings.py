"""The club's table, and the other tables of statistics."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.events import say_team
from ukarec.app.games.lines import stored_line
from ukarec.app.standings.scope import filters_sentence
from ukarec.archive.keys import Role
from ukarec.stats.standings import sides_of_unknown_team
from ukarec.web.forms import once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import chosen_games, doubt_count, editing
from ukarec.web.secretary.tables import shown
from ukarec.web.site import done

blueprint = Blueprint("standings", __name__)

_MOST_ROWS, _MOST_ASKED = 1_000, 10
_TABS = {"": "Standings", "nights": "Night by night", "loners": "Loners", "player": "Player figures"}
# Luck takes minutes to work out, and is left to the command line.
_OTHER_VIEWS = {
    "standings": "Standings of players",
    "pair-standings": "Standings of pairs",
    "team-standings": "Standings of teams",
    "partnership": "Partnerships",
    "head-to-head": "Head to head",
    "skill": "Skill, in reviewed games",
    "outcome": "How hands end",
    "seat": "Calls by seat",
    "round": "Calls by round of bidding",
    "turn-up": "Calls by turn-up",
    "trumps": "Calls by trumps held",
    "alone": "Going alone",
    "dealer": "The dealer's advantage",
}
VIEWS_SHOWN = _TABS | _OTHER_VIEWS


@blueprint.get("/standings")
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    by = request.args.get("by", "")
    if by not in VIEWS_SHOWN:
        return redirect(url_for(".index"), 303)
    with chosen_games(latest_season_first=True) as chosen:
        selection, tables = chosen.selection, chosen.tables
        table = tables.table(by) if by else tables.standings
        is_of_teams = any(column.name == "team" for column in table.columns)
        page = render_template(
            "secretary/standings.html",
            chosen=chosen,
            by=by,
            doubts=doubt_count(selection),
            unknown_teams=[
                (side, stored_line(selection, side.game))
                for side in (sides_of_unknown_team(selection, tables.league)[:_MOST_ASKED] if is_of_teams else ())
            ],
            tabs=_TABS,
            other_views=_OTHER_VIEWS,
            table=table,
            grid=shown(table, _MOST_ROWS),
            scope=tables.scope,
            filtered=filters_sentence(selection) if chosen.arguments.keys() - {"season"} else "",
        )
    return page, chosen.form.status


@blueprint.post("/standings/team")
@allow(Role.SECRETARY)
@once
def name_team() -> ResponseReturnValue:
    game, team = request.form.get("game", 0, type=int), request.form.get("team", "")
    with editing() as archive:
        say_team(archive, game, request.form.get("side", ""), team)
    return done(f"They played for {team} in game {game}.", ".index", by="team-standings")
