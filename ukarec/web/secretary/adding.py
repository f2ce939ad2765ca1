"""Drop in a file, see how it is read and what it would change, and only then save it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.editing import remember_date_order
from ukarec.app.games.lines import line_of
from ukarec.app.importing.uploads import add_file, standings_of
from ukarec.app.reading.preview import Preview, preview
from ukarec.app.reading.sheet_questions import likeliest, settled_sheet, with_answers
from ukarec.app.reading.sources import Input
from ukarec.archive.keys import Role
from ukarec.formats.entry import ReadOptions
from ukarec.formats.sheets.mapping.meanings import IGNORE_TABLE, MEANING_GROUPS, MEANINGS, UNEXPLAINED
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted
from ukarec.model.rules import PRESETS, Rules
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.recent import Recent
from ukarec.web.secretary.backups import restoring
from ukarec.web.secretary.common import club, editing
from ukarec.web.secretary.held import held_now, outcome_sentence, read_answer, with_newly_held
from ukarec.web.secretary.sheet_choices import MEANING, OTHER_CHOICES, WORD, SheetChoices
from ukarec.web.secretary.tables import shown
from ukarec.web.site import done, site

blueprint = Blueprint("add", __name__, url_prefix="/add")

_FOR_FOUR = [preset for preset in PRESETS if Rules.of(preset).players == Rules.of().players]
_OTHER_MEANINGS = {UNEXPLAINED: "Not explained", IGNORE_TABLE: "Leave out the whole table"}
_ROWS_READ, _FIRST_ROWS, _MOST_ROWS_WITH_SLIPS = 2_000, 12, 60
_FIRST_GAMES, _FIRST_PLACES, _MOST_GAMES_RANKED = 5, 8, 5_000
#: The files of each upload, which are checked and saved one at a time.
_uploads: Recent[Sequence[Input]] = Recent(4)


def _limit_pasted_rows() -> None:
    """This page takes a body as large as a file, and Werkzeug limits the fields only of a multipart form."""
    if request.mimetype != "multipart/form-data":
        request.max_content_length = limits.WEB_FORM_BYTES
        if (request.content_length or 0) > limits.WEB_FORM_BYTES:
            most = limits.WEB_FORM_BYTES // limits.MEGABYTE
            abort(413, f"That is more than the {most} MB that can be pasted. Save the rows as a file, and add that.")


def _uploaded(form: Form) -> list[Input]:
    # Some browsers send the whole path.
    names = ((file, PureWindowsPath(file.filename).name) for file in request.files.getlist("file") if file.filename)
    if files := [Input(name[-limits.NAME_CHARACTERS :] or "upload", data=file.read()) for file, name in names]:
        return files
    if form.text("pasted"):
        return [Input(f"rows pasted on {datetime.now():%Y-%m-%d at %H.%M.%S}", data=form.values["pasted"].encode())]
    form.refuse(
        *(("pasted", "Paste some rows first.") if "pasted" in form.values else ("file", "Choose a file first."))
    )
    return []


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


def _remember_date_order(choices: SheetChoices) -> str:
    try:
        if choices.date_order:
            with editing() as archive:
                remember_date_order(archive, choices.date_order)
    except UkarecError as error:
        # The games are saved by now, which an error page would deny.
        return f" The order of dates could not be remembered. {error}"
    return ""


def _save(given: Input, choices: SheetChoices, form: Form, following: dict[str, Any]) -> ResponseReturnValue | None:
    """None if the form is refused. `following` is the address of the upload's next file, if it has one."""
    options = choices.options()
    seen = preview(given, options, games=0, rows=0)
    if seen.rules_questions or any(question.table for question in seen.questions):
        # The club's rules or mappings may have been changed since the page was drawn.
        arguments: dict[str, Any] = {**choices.fields, **(request.view_args or {})}
        wanted = "say which rules were played" if seen.rules_questions else "answer the question"
        return done(f"Not saved yet: {wanted}.", ".check", **arguments)
    question = add_file(site().path, given, options, dry_run=True).question
    answer = read_answer(form, question, may_wait=True)
    if form.problems:
        return None
    held_before, remembers = held_now(), bool(request.form.get("remember"))
    plan = add_file(site().path, given, replace(options, remembers=remembers), dry_run=False, answer=answer)
    said = with_newly_held(outcome_sentence(f"Saved {given.path}", plan), held_before)
    if plan.unreadable:
        said += f" {counted(plan.unreadable, 'game')} could not be read: mend the file and add it again."
    if remembers:
        said += (
            " Your choices are remembered for next time. Sheets saved before stay as they are." * plan.is_remembered
            + _remember_date_order(choices)
        )
    return done(said, ".check", **following) if following else done(said, "games.index")


def _grids(seen: Preview) -> dict[str, Any]:
    """Each table's first rows, and any others with a slip. Of those that are read alike, one is enough."""
    by_cell, grids = seen.by_cell(), []
    slips = {cell for cell, findings in by_cell.items() if any(one.severity != "note" for one in findings)}
    for table in seen.tables:
        marked = [row for row in table.rows if not slips.isdisjoint(row.places)][:_MOST_ROWS_WITH_SLIPS]
        first = [] if table.is_repeat else table.rows[:_FIRST_ROWS]
        if first or marked or not table.is_repeat:
            grids.append((table, first + [row for row in marked if row not in first]))
    in_view = {place for _, rows in grids for row in rows for place in row.places}
    return {"grids": grids, "by_cell": by_cell, "in_view": in_view}


def _offers(seen: Preview, choices: SheetChoices) -> dict[str, Any]:
    """What the findings suggest, as things to choose on the form."""
    offered = {name: list(choices.fields.get(name, ())) for name in OTHER_CHOICES}
    for finding in seen.findings:
        if finding.suggestion:
            offered.setdefault(finding.suggestion.setting, []).extend(finding.suggestion.values)
    offered["sheet"] += seen.worksheets
    keys = {column.key for table in seen.tables for column in table.columns}
    return {
        "asks_about_teams": any(one.suggestion and one.suggestion.setting == "team" for one in seen.findings),
        "with_rules": {preset: choices.fields | {"rules": [preset]} for preset in (*seen.fitting_presets, *_FOR_FOUR)},
        "offered": {name: sorted(set(values)) for name, values in offered.items()},
        # The choices that have no list or box of their own on the page.
        "carried": {
            name: values
            for name, values in choices.fields.items()
            if name.startswith(WORD)
            or name == "afresh"
            or (name.startswith(MEANING) and name.removeprefix(MEANING) not in keys)
        },
    }


def _outcome(given: Input, options: ReadOptions, seen: Preview) -> dict[str, Any]:
    """The games and the table that a sheet gives, with the likeliest answer to any question that is open."""
    if any(question.table for question in seen.questions) and (settled := settled_sheet(given, options, likeliest)):
        options = with_answers(options, settled)
        seen = preview(given, options, games=_FIRST_GAMES, rows=0)
    count = seen.counts.total() - seen.counts["unreadable"]
    table = standings_of(given, options, club().league) if seen.tables and 0 < count <= _MOST_GAMES_RANKED else None
    return {
        "first_games": [line_of(one, 0) for one in seen.games if seen.tables],
        "record_count": count,
        "ranking": table
        and table.rows
        and shown(table, _FIRST_PLACES, without=("win_rate", "points_against", "difference")),
    }


@blueprint.route("/<upload>", methods=["GET", "POST"], defaults={"place": 0})
@blueprint.route("/<upload>/<int:place>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def check(upload: str, place: int) -> ResponseReturnValue:
    files = _uploads.get(upload) or ()
    if place >= len(files):
        abort(404, "That file is no longer waiting to be saved. Add it again.")
    given, here = files[place], dict[str, Any](upload=upload, place=place)
    following = here | {"place": place + 1} if files[place + 1 :] else {}
    if given.is_archive_or_backup:
        if files[1:]:
            abort(400, f"{given.path} is a backup or an archive. Add it by itself.")
        return restoring(given, f"Restore {given.path}", url_for(".check", **here))
    sent = request.form if request.method == "POST" else request.args
    choices, form = SheetChoices.of(sent), Form(sent)
    if request.method == "POST":
        arguments: dict[str, Any] = choices.fields | {"_anchor": sent.get("reread") or None}
        if "reread" in sent:
            return redirect(url_for(".check", **here, **arguments), 303)
        if sent.get("shown") != mark_of(choices.fields):
            said = "Not saved yet: you changed how the file is read. Check what that does, and then save."
            return done(said, ".check", **here, **arguments)
        if saved := _save(given, choices, form, following):
            return saved
    options, status, plan = choices.options(), form.status, None
    seen = preview(given, options, games=_FIRST_GAMES, rows=_ROWS_READ)
    is_open = seen.rules_questions or any(question.table for question in seen.questions)
    if seen.counts.total() > seen.counts["unreadable"] and not is_open:
        with form.checking():
            plan = add_file(site().path, given, options, dry_run=True)
    page = render_template(
        "secretary/check.html",
        here=here,
        following=following,
        files=files,
        name=given.path,
        form=form,
        choices=choices,
        shown=mark_of(choices.fields),
        seen=seen,
        plan=plan,
        asked=mark_of(plan.question if plan else None),
        club=club(),
        meanings=MEANING_GROUPS | {"Otherwise": _OTHER_MEANINGS},
        listed_meanings={*MEANINGS, *_OTHER_MEANINGS},
        meaning_of=MEANING,
        presets=PRESETS,
        **_grids(seen),
        **_offers(seen, choices),
        **_outcome(given, options, seen),
    )
    return page, status
