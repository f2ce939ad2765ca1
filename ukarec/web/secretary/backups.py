"""The club's own backups, and restoring one of them or an uploaded one."""

from collections.abc import Collection

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.games.changes import backup_trouble
from ukarec.app.reading.sources import Input
from ukarec.app.standings.scope import day_text
from ukarec.app.upkeep.backups import Restoration, list_backups, restore_backup
from ukarec.archive import backup_folder
from ukarec.archive.header import backups_folder_of
from ukarec.archive.keys import Role
from ukarec.archive.restoring import Undo, Undoing
from ukarec.model.errors import counted, listed
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.secretary.held import held_now, with_newly_held
from ukarec.web.site import done, site

blueprint = Blueprint("backups", __name__, url_prefix="/backups")

_GAME_OUTCOMES = {"added": "brought back", "revised": "changed", "withdrawn": "withdrawn", "held": "held"}


@blueprint.get("")
@allow(Role.SECRETARY)
def index() -> str:
    path = site().path
    return render_template(
        "secretary/backups.html",
        trouble=backup_trouble(path),
        backups=list_backups(path),
        folder=backups_folder_of(path),
        newest_kept=backup_folder.NEWEST_KEPT,
        days_kept=backup_folder.DAYS_KEPT,
    )


def _later_changes(plan: Restoration) -> str:
    """A mark of all that the page offers to undo."""
    return mark_of((plan.later_counts, plan.later_games, plan.later_names, plan.later_settings))


def _summary(restored: Restoration) -> str:
    tally = restored.games.tally
    parts = [f"{counted(tally[action], 'game')} {words}" for action, words in _GAME_OUTCOMES.items() if tally[action]]
    if restored.games_in_play:
        parts.append(f"{counted(restored.games_in_play, 'game')} in play")
    if restored.names:
        parts.append(f"{counted(len(restored.names), 'name')} changed")
    if restored.settings:
        parts.append("the settings")
    said = f"The backup is restored: {listed(parts)}." if parts else "The backup is restored. No result has changed."
    return " ".join([said, *restored.games.remarks])


def restoring(given: Input, title: str, address: str, ticked: Collection[Undo] = ()) -> ResponseReturnValue:
    """Show what a restore would change, or make it once that has been seen. `ticked` is what to undo by default."""
    form, plan = Form.sent_or(dict.fromkeys(ticked, "yes")), None
    with form.checking():
        plan = restore_backup(site().path, given, dry_run=True)
    if plan and request.method == "POST":
        spared = [
            one.line.number
            for games in plan.later_games.values()
            for one in games
            if form.text(f"leave-{one.line.number}")
        ]
        undo = Undoing([kind for kind in Undo if form.text(kind)], spared)
        if undo.kinds and form.text("shown") != _later_changes(plan):
            form.refuse("", "Not restored yet: the club has changed since this page was made. Check it again.")
        else:
            held_before = held_now()
            said = _summary(restore_backup(site().path, given, undo))
            return done(with_newly_held(said, held_before), "games.index")
    shown = _later_changes(plan) if plan else ""
    page = render_template("secretary/restore.html", title=title, address=address, form=form, plan=plan, shown=shown)
    return page, form.status


@blueprint.route("/<name>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def restore(name: str) -> ResponseReturnValue:
    backup = next((one for one in backup_folder.backups_of(site().path) if one.path.name == name), None)
    if backup is None:
        abort(404, "That backup is no longer there. Choose another under Backups.")
    title = f"Restore the backup of {day_text(backup.day)}, {backup.made:%H:%M} ({backup.occasion.words})"
    return restoring(Input(str(backup.path)), title, url_for(".restore", name=name), ticked=[Undo.WITHDRAWALS])
