"""Add a member, and say which member a name in one game stands for."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.club.members import enrol, member_named, members_name, say_who_played
from ukarec.app.club.naming import NameQuestion, questions_on_names
from ukarec.archive.keys import Role
from ukarec.archive.people import People
from ukarec.web.forms import Form, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import editing, roster
from ukarec.web.secretary.games import game_or_404
from ukarec.web.site import done
from ukarec.web.who_is_meant import enrol_as_new, said_to_be_new

blueprint = Blueprint("members", __name__)


@blueprint.route("/players/add", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def add() -> ResponseReturnValue:
    form = Form.sent_or()
    questions: list[NameQuestion] = []
    if request.method == "POST" and not form.text("name"):
        form.refuse("name", "Type the new member’s name.")
    elif request.method == "POST":
        with form.checking("name"), editing() as archive:
            name, people = members_name(form.text("name")), People(archive)
            questions = questions_on_names(people.members, [name], people.labels)
            if not questions and (known := people.named(name)):
                form.refuse("name", f"{min(known).label} is a member already. If there are two, add an initial.")
            new = said_to_be_new(form, questions)
            if not form.problems:
                if questions and not new:
                    return done("Nobody was added, since they are a member already.", "players.index")
                enrol_as_new(archive, new)
                member = enrol(archive, name)
                return done(f"{member.name} is member {member.number}.", "players.index")
    return render_template("secretary/add_member.html", form=form, questions=questions), form.status


@blueprint.post("/games/<int:number>/who")
@allow(Role.SECRETARY)
@once
def who_played(number: int) -> ResponseReturnValue:
    form, game = Form.sent_or(), game_or_404(number).revision.read()
    if not form.text("member"):
        form.refuse("member", "Choose a member.")
    else:
        with form.checking("member"), editing() as archive:
            member = member_named(archive, form.text("member"))
            say_who_played(archive, number, form.text("written"), member)
            return done(f"In this game, “{form.text('written')}” is {member.name}.", "games.show", number=number)
    page = render_template("secretary/who_played.html", form=form, number=number, game=game, roster=roster())
    return page, form.status
