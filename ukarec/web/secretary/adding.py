"""Drop in a file, see how it is read and what it would change, and only then save it."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from ukarec.app.club.editing import remember_choices
from ukarec.app.importing.uploads import add_file, meanings_by_heading
from ukarec.app.reading.preview import MEANINGS, Preview, preview
from ukarec.app.reading.sources import Input
from ukarec.archive.keys import Role
from ukarec.formats.entry import ReadOptions
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.model.rules import PRESETS, Rules
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.recent import Recent
from ukarec.web.secretary.backups import restoring
from ukarec.web.secretary.common import club, editing
from ukarec.web.secretary.held import held_now, outcome_sentence, read_answer, with_newly_held
from ukarec.web.site import done, site

blueprint = Blueprint("add", __name__, url_prefix="/add")

#: A field for a column's meaning is this, and then the column's key or heading.
_MEANING = "meaning of "
_OTHER_CHOICES = ("date_order", "rules", "sheet", "team")
_FOR_FOUR = [preset for preset in PRESETS if Rules.of(preset).players == Rules.of().players]
_ROWS_READ, _FIRST_ROWS, _MOST_ROWS_WITH_SLIPS = 2_000, 12, 60
_uploads: Recent[Input] = Recent(4)


@dataclass(frozen=True)
class _Choices:
    """How the secretary has asked for a file to be read. They travel in the page's address, so Back undoes one."""

    fields: dict[str, list[str]]

    @classmethod
    def of(cls, sent: MultiDict[str, str]) -> "_Choices":
        wanted = (name for name in sorted(sent) if name.startswith(_MEANING) or name in _OTHER_CHOICES)
        return cls({name: values for name in wanted if (values := sorted(set(sent.getlist(name)) - {""}))})

    def one(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    @property
    def columns(self) -> dict[str, str]:
        return {name.removeprefix(_MEANING): self.one(name) for name in self.fields if name.startswith(_MEANING)}

    @property
    def date_order(self) -> str | None:
        return self.one("date_order") if self.one("date_order") in ("dmy", "mdy") else None

    def options(self) -> ReadOptions:
        rules = Rules.of(self.one("rules")) if self.one("rules") else None
        sheets, teams = (tuple(self.fields.get(name, ())) for name in ("sheet", "team"))
        given = ReadOptions(rules, date_order=self.date_order, columns=self.columns, sheets=sheets, teams=teams)
        return club().reading(given)


def _limit_pasted_rows() -> None:
    """This page takes a body as large as a file, and Werkzeug limits the fields only of a multipart form."""
    if request.mimetype != "multipart/form-data":
        request.max_content_length = limits.WEB_FORM_BYTES
        if (request.content_length or 0) > limits.WEB_FORM_BYTES:
            most = limits.WEB_FORM_BYTES // limits.MEGABYTE
            abort(413, f"That is more than the {most} MB that can be pasted. Save the rows as a file, and add that.")


def _uploaded(form: Form) -> Input | None:
    file = request.files.get("file")
    if file and file.filename:
        # Some browsers send the whole path.
        return Input(PureWindowsPath(file.filename).name[-limits.NAME_CHARACTERS :] or "upload", data=file.read())
    if form.text("pasted"):
        return Input(f"rows pasted on {datetime.now():%Y-%m-%d at %H.%M.%S}", data=form.values["pasted"].encode())
    form.refuse(
        *(("pasted", "Paste some rows first.") if "pasted" in form.values else ("file", "Choose a file first."))
    )
    return None


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.SECRETARY, uploads=True)
def index() -> ResponseReturnValue:
    _limit_pasted_rows()
    form = Form.sent_or()
    if request.method == "POST" and (given := _uploaded(form)):
        name = secrets.token_hex(6)
        _uploads.put(name, given)
        return redirect(url_for(".check", upload=name), 303)
    return render_template("secretary/add.html", form=form), form.status


def _seen(given: Input, choices: _Choices) -> Preview:
    return preview(given, choices.options(), games=0, rows=_ROWS_READ)


def _remember(given: Input, choices: _Choices) -> str:
    if not (choices.columns or choices.date_order):
        return ""
    meanings, unkept = meanings_by_heading(_seen(given, choices), choices.columns)
    try:
        with editing() as archive:
            remember_choices(archive, meanings, choices.date_order)
    except UkarecError as error:
        # The games are saved by now, which an error page would deny.
        return f" Your choices could not be remembered. {error}"
    but = f", except for column {listed(unkept)}: give it a heading of its own" if unkept else ""
    return f" Your choices are remembered for next time{but}."


def _save(given: Input, choices: _Choices, form: Form) -> ResponseReturnValue | None:
    """None if the form is refused."""
    if not choices.options().rules and _seen(given, choices).rules_questions:
        # The club's rules may have been cleared since the page was drawn.
        arguments: dict[str, Any] = {**choices.fields, **(request.view_args or {})}
        return done("Not saved yet: say which rules were played.", ".check", **arguments)
    question = add_file(site().path, given, choices.options(), dry_run=True).question
    answer = read_answer(form, question, may_wait=True)
    if form.problems:
        return None
    held_before = held_now()
    plan = add_file(site().path, given, choices.options(), dry_run=False, answer=answer)
    said = with_newly_held(outcome_sentence(f"Saved {given.path}", plan), held_before)
    if plan.unreadable:
        said += f" {counted(plan.unreadable, 'game')} could not be read: mend the file and add it again."
    return done(said + (_remember(given, choices) if request.form.get("remember") else ""), "games.index")


def _grids(seen: Preview) -> dict[str, Any]:
    """Each table's first rows, and any others with a slip."""
    by_cell, grids = seen.by_cell(), []
    for table in seen.tables:
        marked = [row for row in table.rows[_FIRST_ROWS:] if not by_cell.keys().isdisjoint(row.places)]
        grids.append((table, table.rows[:_FIRST_ROWS] + marked[:_MOST_ROWS_WITH_SLIPS]))
    in_view = {place for _, rows in grids for row in rows for place in row.places}
    return {"grids": grids, "by_cell": by_cell, "in_view": in_view}


def _questions(seen: Preview, choices: _Choices) -> dict[str, Any]:
    """What the reader suggests, as things to choose on the form."""
    offered = {name: list(choices.fields.get(name, ())) for name in _OTHER_CHOICES}
    for finding in seen.findings:
        if finding.suggestion:
            offered.setdefault(finding.suggestion.setting, []).extend(finding.suggestion.values)
    offered["sheet"] += [table.worksheet for table in seen.tables if table.worksheet]
    keys = {column.key for table in seen.tables for column in table.columns}
    suggested = {_MEANING + heading: [meaning] for heading, meaning in seen.suggested.items()}
    remedies = {one.suggestion.setting for one in seen.problems if one.suggestion}
    return {
        "has_choices": bool(choices.fields or remedies.intersection(_OTHER_CHOICES)),
        "asks_about_teams": any(one.suggestion and one.suggestion.setting == "team" for one in seen.findings),
        "has_unclear_date": "date_order" in remedies,
        "with_order": {order: choices.fields | {"date_order": [order]} for order in ("dmy", "mdy")},
        "with_rules": {preset: choices.fields | {"rules": [preset]} for preset in (*seen.fitting_presets, *_FOR_FOUR)},
        "offered": {name: sorted(set(values)) for name, values in offered.items()},
        "by_heading": {key: meaning for key, meaning in choices.columns.items() if key not in keys},
        "with_suggested": suggested and choices.fields | suggested,
    }


@blueprint.route("/<upload>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def check(upload: str) -> ResponseReturnValue:
    given = _uploads.get(upload) or abort(404, "That file is no longer waiting to be saved. Add it again.")
    if given.is_archive_or_backup:
        return restoring(given, f"Restore {given.path}", url_for(".check", upload=upload))
    sent = request.form if request.method == "POST" else request.args
    choices, form = _Choices.of(sent), Form(sent)
    if request.method == "POST":
        arguments: dict[str, Any] = choices.fields | {"_anchor": sent.get("reread") or None}
        if "reread" in sent:
            return redirect(url_for(".check", upload=upload, **arguments), 303)
        if sent.get("shown") != mark_of(choices.fields):
            said = "Not saved yet: you changed how the file is read. Check what that does, and then save."
            return done(said, ".check", upload=upload, **arguments)
        if saved := _save(given, choices, form):
            return saved
    status, seen, plan = form.status, _seen(given, choices), None
    if seen.counts.total() > seen.counts["unreadable"] and not seen.rules_questions:
        with form.checking():
            plan = add_file(site().path, given, choices.options(), dry_run=True)
    page = render_template(
        "secretary/check.html",
        upload=upload,
        name=given.path,
        form=form,
        choices=choices,
        shown=mark_of(choices.fields),
        seen=seen,
        plan=plan,
        asked=mark_of(plan.question if plan else None),
        club=club(),
        meanings=MEANINGS,
        meaning_of=_MEANING,
        presets=PRESETS,
        **_grids(seen),
        **_questions(seen, choices),
    )
    return page, status
