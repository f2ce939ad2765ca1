"""Give out links, and revoke them."""

from typing import Annotated, Literal

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.inputs import InputModel, InvalidValueError, ShortText, with_remedy
from ukarec.archive import keys
from ukarec.archive.keys import Role
from ukarec.web.forms import Form, once
from ukarec.web.guard import allow
from ukarec.web.site import KEYED, done, site

blueprint = Blueprint("links", __name__, url_prefix="/links")

_GIVEN_HERE = [
    (Role.REFEREE, "A referee", "Audits a disputed hand and records a ruling."),
    (Role.WATCHER, "A watcher", "Sees the live standings, and changes nothing."),
]


class _NewLink(InputModel):
    role: Annotated[Literal["referee", "watcher"], with_remedy("Choose who the link is for.")]
    label: ShortText = ""


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def index() -> ResponseReturnValue:
    form = Form.sent_or({"role": Role.REFEREE})
    if request.method == "POST":
        try:
            link = form.read(_NewLink)
        except InvalidValueError as error:
            form.refuse_values(error)
        else:
            with site().writing() as archive:
                keys.issue(archive, Role(link.role), label=link.label)
            return done("The link is ready. Show its code, or copy it into a message.", ".index")
    with site().reading() as archive:
        given = [key for key in reversed(keys.in_force(archive)) if key.role is not Role.SECRETARY]
    return render_template("secretary/links.html", form=form, roles=_GIVEN_HERE, given=given), form.status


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
    answer = done("Your old link no longer opens anything. ukarec uses the new one whenever it starts.", ".index")
    return redirect(answer.location.replace(request.script_root, KEYED + key.token, 1), 303)
