"""Give out links, and revoke them."""

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.archive import keys
from ukarec.archive.keys import Role
from ukarec.model import limits
from ukarec.web.forms import Form, once
from ukarec.web.guard import allow
from ukarec.web.site import KEYED, done, site

blueprint = Blueprint("links", __name__, url_prefix="/links")

_GIVEN_HERE = [
    (Role.REFEREE, "A referee", "Audits a disputed hand and records a ruling."),
    (Role.WATCHER, "A watcher", "Sees the live standings, and changes nothing."),
]


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def index() -> ResponseReturnValue:
    form = Form.sent_or({"role": Role.REFEREE})
    if request.method == "POST":
        if form.text("role") not in [choice[0] for choice in _GIVEN_HERE]:
            form.refuse("role", "Choose who the link is for.")
        if len(form.text("label")) > limits.NAME_CHARACTERS:
            form.refuse("label", f"This is over {limits.NAME_CHARACTERS} characters. Shorten it.")
        if not form.problems:
            with site().writing() as archive:
                keys.issue(archive, Role(form.text("role")), label=form.text("label"))
            return done("The link is ready. Show its code, or copy it into a message.", ".index")
    with site().reading() as archive:
        given = [key for key in reversed(keys.in_force(archive)) if key.role is not Role.SECRETARY]
    is_shared = site().reach.for_phones(request.host) is not None
    page = render_template("secretary/links.html", form=form, roles=_GIVEN_HERE, given=given, is_shared=is_shared)
    return page, form.status


@blueprint.post("/<int:number>/revoke")
@allow(Role.SECRETARY)
def revoke(number: int) -> ResponseReturnValue:
    with site().writing() as archive:
        ending = [key for key in keys.in_force(archive) if key.number == number]
        if any(key.role is Role.SECRETARY for key in ending):
            abort(409, "The secretary's link can be replaced, but not just revoked.")
        keys.revoke(archive, *ending)
    return done("That link no longer opens anything.", ".index")


@blueprint.post("/secretary")
@allow(Role.SECRETARY)
def replace_own() -> ResponseReturnValue:
    with site().writing() as archive:
        keys.revoke(archive, *(key for key in keys.in_force(archive) if key.role is Role.SECRETARY))
        key = keys.issue(archive, Role.SECRETARY)
    answer = done("Your old link no longer opens anything. The server prints the new one when it starts.", ".index")
    return redirect(answer.location.replace(request.script_root, KEYED + key.token, 1), 303)
