"""Take an entry from the outbox or from a plain form."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from flask import abort, jsonify, make_response, redirect, request

from ukarec.app.inputs import ConflictError, InvalidValueError
from ukarec.app.night.entries import TableEntry, claim_id, details_type, enter
from ukarec.archive.connection import Archive
from ukarec.model.cards import SEATS
from ukarec.web.form_models import ModelT
from ukarec.web.forms import Form
from ukarec.web.night.access import night_at
from ukarec.web.site import current_key, site


def night_form(values: Mapping[str, Any] | None = None) -> Form:
    """The night's fields are named like `score_NS`."""
    return Form(values, separator="_")


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


_PILES = {f"{place}_{seat}": _words for place in ("pile", "held") for seat in SEATS}


def read_details(form: Form, model: type[ModelT]) -> ModelT:
    return form.read(model, **_PILES)


def received(take: Callable[[Archive, Form], object], then: str) -> Form:
    """A posted entry ends the request, once it is on disk or the outbox has been told why not.

    Otherwise this returns the form to show, which has what a plain form sent and what is wrong with it.
    """
    if request.method != "POST":
        return night_form()
    form, is_outbox = night_form(request.form), request.accept_mimetypes.best == "application/json"
    try:
        with site().writing() as archive:
            take(archive, form)
    except InvalidValueError as error:
        form.refuse_values(error)
        field, status = next(iter(form.problems)), 422
    except ConflictError as error:
        # What was chosen was for a game that has since changed.
        form.values.clear()
        form.refuse("", str(error))
        field, status = None, 409
    else:
        abort(jsonify(saved=form.text("id")) if is_outbox else redirect(then, 303))
    if is_outbox:
        abort(make_response(jsonify(error=form.problems[field or ""], field=field), status))
    return form


def claim_entry(archive: Archive, form: Form, *place: int) -> bool:
    """False for an entry that was taken before. Archives hold this JSON, so its shape must not change."""
    return claim_id(archive, form.values.get("id", ""), json.dumps([*place, form.values], sort_keys=True))


def table_entry(night: int, table: int, then: str) -> Form:
    def take(archive: Archive, form: Form) -> None:
        found = night_at(archive, night, table)
        if claim_entry(archive, form, night, table):
            entry = form.read(TableEntry)
            enter(archive, found, table, entry, read_details(form, details_type(entry.action)), current_key().role)

    return received(take, then)


def filled(form: Form, defaults: Mapping[str, Any]) -> Form:
    """The form as it was sent, or else with these values."""
    form.values = form.values or night_form(defaults).values
    return form
