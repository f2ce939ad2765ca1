"""The roster, each player's page, and joining or renaming players."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec import stats
from ukarec.app.club.members import (
    add_alias,
    list_members,
    lookalikes,
    members_name,
    name_changes,
    remove_alias,
    tell_apart,
    undo_rename,
)
from ukarec.app.games.lines import stored_line
from ukarec.app.standings.club_tables import entrant_name
from ukarec.app.standings.member_pages import MemberPages
from ukarec.archive.keys import Role
from ukarec.archive.selection import Selection, opened
from ukarec.model.names import name_key
from ukarec.render.report_tables import cell_of
from ukarec.web.forms import Form, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import chosen_games, club, editing, roster
from ukarec.web.secretary.held import held_now, with_newly_held
from ukarec.web.site import done, site

blueprint = Blueprint("players", __name__)

_LATEST = 10


@blueprint.get("/players")
@allow(Role.SECRETARY)
def index() -> str:
    with chosen_games() as chosen:
        games = {row["player"]: row["games"] for row in stats.table(chosen.selection, "player", club().league).rows}
        archive = chosen.selection.archive
        members, alike, changes = list_members(archive), lookalikes(archive), name_changes(archive)
    return render_template(
        "secretary/players.html", members=members, games=games, alike=alike, changes=changes, form=Form()
    )


def _page(name: str, form: Form) -> ResponseReturnValue:
    with chosen_games(latest_season_first=True) as chosen:
        pages, columns = MemberPages(chosen.tables), chosen.tables.table("player").columns
    with opened(site().path, briefly=True) as archive:
        everything = Selection(archive)
        people = sorted(everything.people.named(name), key=lambda person: person.label != name)
        if not people:
            abort(404, "No player has that name. They may have been renamed, or their games withdrawn.")
        name = people[0].label
        member = pages.page_of(name, everything)
        figures = member.figures if member else None
        page = render_template(
            "secretary/player.html",
            name=name,
            chosen=chosen,
            form=form,
            member=member,
            ranked_as=entrant_name(member.standing) if member and member.standing else name,
            figures=[
                (column, cell_of(figures[column.name], column))
                for column in columns
                if figures and column.group and figures[column.name] is not None
            ],
            latest=[stored_line(everything, game.number) for game in member.games[:_LATEST]] if member else [],
            spellings=[odd for odd, usual in everything.people.members.aliases().items() if usual == name],
        )
    return page, form.status


@blueprint.get("/player")
@allow(Role.SECRETARY)
def show() -> ResponseReturnValue:
    return _page(request.args.get("name", ""), Form())


@blueprint.post("/player")
@allow(Role.SECRETARY)
@once
def rename() -> ResponseReturnValue:
    """A new name renames the player, and another player's name joins the two."""
    form = Form.sent_or()
    name, right = form.text("name"), form.text("right")
    known, held_before = set(map(name_key, roster())), held_now()
    if name_key(name) in known and right and right != name:
        with form.checking("right"):
            right = add_alias(site().path, name, members_name(right), totals=False)
            joined = name_key(right) in known - {name_key(name)}
            said = f"{name} and {right} now count as one player." if joined else f"{name} is now called {right}."
            said = with_newly_held(said, held_before)
            if form.text("then") == "roster":
                return done(said, ".index")
            return done(said, ".show", name=right)
    form.refuse("right", "Type another name for this player.")
    return _page(name, form)


@blueprint.post("/players/rename-back")
@allow(Role.SECRETARY)
@once
def rename_back() -> ResponseReturnValue:
    with editing() as archive:
        member = undo_rename(archive, request.form.get("former", ""))
    return done(f"{member.name} has that name again, and keeps every game.", ".show", name=member.name)


@blueprint.post("/players/part")
@allow(Role.SECRETARY)
@once
def part() -> ResponseReturnValue:
    spelling = request.form.get("spelling", "")
    remove_alias(site().path, spelling, totals=False)
    return done(f"{spelling} is parted: any games under that name are a player’s of their own.", ".index")


@blueprint.post("/players/apart")
@allow(Role.SECRETARY)
def keep_apart() -> ResponseReturnValue:
    with site().writing() as archive:
        tell_apart(archive, request.form.get("one", ""), request.form.get("other", ""))
    return done("They stay two players, and you will not be asked again.", ".index")
