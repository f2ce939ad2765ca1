"""The club's name, rules and way of ranking: asked on the first run, and changed later."""

from collections.abc import Collection, Sequence

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.club.editing import SettingChange, SettingKey, StaleSettings, save_settings, section_of, stored_settings
from ukarec.app.club.sheet_mappings import forget_mapping, remembered_mappings
from ukarec.archive.keys import Role
from ukarec.model.errors import UkarecError
from ukarec.model.rules import DEFAULT_PRESET, KEYS, PRESETS, Rules
from ukarec.render.rules_text import rules_sections
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.secretary.common import club, editing
from ukarec.web.secretary.settings_form import form_of, numbered_fields, read_edit, rebased, shown_settings
from ukarec.web.site import done, site

blueprint = Blueprint("settings", __name__)


def _page(
    form: Form, is_first_run: bool, meanwhile: Sequence[SettingChange] = (), contested: Collection[SettingKey] = ()
) -> ResponseReturnValue:
    rows = {kind: numbered_fields(form, kind) for kind in ("season", "team", "tie-break")}
    with site().reading() as archive:
        mappings = remembered_mappings(archive)
    page = render_template(
        "secretary/settings.html",
        form=form,
        is_first_run=is_first_run,
        meanwhile=meanwhile,
        contested=contested,
        mappings=mappings,
        presets=PRESETS,
        rule_keys=KEYS,
        columns=section_of(shown_settings(form), "columns"),
        rows={kind: len(fields) for kind, fields in rows.items()},
        filled={kind: sum(1 for field in fields if form.text(field)) for kind, fields in rows.items()},
    )
    return page, 409 if meanwhile else form.status


def _show(is_first_run: bool) -> ResponseReturnValue:
    with site().reading() as archive:
        form = form_of(stored_settings(archive))
    if is_first_run:
        form.values.setdefault("rules.preset", DEFAULT_PRESET)
    return _page(form, is_first_run)


def _save(is_first_run: bool) -> ResponseReturnValue:
    form = Form(request.form)
    form.values.setdefault("shown", "{}")
    edit = read_edit(form)
    if form.problems:
        return _page(form, is_first_run)
    try:
        with editing() as archive:
            save_settings(archive, edit)
    except StaleSettings as stale:
        return _page(rebased(form, stale), is_first_run, stale.changes, stale.contested)
    except UkarecError as error:
        form.refuse("", f"Nothing was saved. {error}")
        return _page(form, is_first_run)
    if is_first_run:
        return done("Your club is set up. You can change any of this under Settings.", "home.index")
    return done("The settings are saved.", ".index")


@blueprint.route("/welcome", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def first_run() -> ResponseReturnValue:
    return _save(is_first_run=True) if request.method == "POST" else _show(is_first_run=True)


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    return _save(is_first_run=False) if request.method == "POST" else _show(is_first_run=False)


@blueprint.post("/settings/mappings/<key>/forget")
@allow(Role.SECRETARY)
def forget_sheet(key: str) -> ResponseReturnValue:
    with editing() as archive:
        if any(one.key == key for one in remembered_mappings(archive)):
            forget_mapping(archive, key)
    return done("That way of reading a sheet is forgotten. Its games stay as they are.", ".index")


@blueprint.get("/rules")
@allow(Role.SECRETARY)
def rules() -> str:
    return render_template("secretary/rules.html", sections=rules_sections(club().rules or Rules.of()))
