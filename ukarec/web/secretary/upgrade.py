"""Dismiss the notes on how the standings differ from an earlier release's."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ukarec.archive.keys import Role
from ukarec.archive.upgrading import dismiss_upgrade_notes
from ukarec.web.guard import allow
from ukarec.web.secretary.common import editing
from ukarec.web.site import done

blueprint = Blueprint("upgrade", __name__)


@blueprint.post("/upgrade/dismiss")
@allow(Role.SECRETARY)
def dismiss() -> ResponseReturnValue:
    with editing() as archive:
        dismiss_upgrade_notes(archive)
    return done("Those notes will not be shown again.", "home.index")
