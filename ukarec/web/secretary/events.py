"""List and correct the club's events, and list the sources that games came from."""

from math import ceil
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.club import events
from ukarec.app.club.events import ListedEvent
from ukarec.app.games.lines import stored_line
from ukarec.app.importing.adding import list_sources
from ukarec.app.inputs import InputModel, InvalidValueError, LongText, with_remedy
from ukarec.app.standings.scope import day_text, moment_text
from ukarec.archive.connection import Archive, Damaged
from ukarec.archive.keys import Role
from ukarec.archive.selection import Selection, opened
from ukarec.archive.taking_back import answered_doubts
from ukarec.formats.dates import parse_date
from ukarec.model.errors import UkarecError, counted
from ukarec.web.forms import Form, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import club, editing
from ukarec.web.site import done, site

blueprint = Blueprint("events", __name__)

_A_PAGE = 100
_NEW_EVENT = "new"


class _Details(InputModel):
    name: LongText = ""
    day: str = ""
    ranks: Annotated[Literal["", "players", "pairs", "teams"], with_remedy("Choose from the list.")] = ""


def _read_details(form: Form, prefix: str = "") -> _Details:
    return form.read(_Details, prefix, day=lambda text: parse_date(text, club().date_order)[:10])


@blueprint.app_template_global()
def event_title(event: ListedEvent) -> str:
    day = day_text(event.day) if event.day else "no date"
    return f"{event.name or 'Club night'}, {day}"


def _event_or_404(archive: Archive, number: int) -> ListedEvent:
    try:
        return events.describe_event(archive, number)
    except Damaged:
        raise
    except UkarecError:
        abort(404, f"There is no event {number}.")


def _paging(total: int) -> tuple[int, int, slice]:
    """The page that is asked for, how many there are, and its part of the list."""
    pages = max(1, ceil(total / _A_PAGE))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return page, pages, slice((page - 1) * _A_PAGE, page * _A_PAGE)


@blueprint.get("/events")
@allow(Role.SECRETARY)
def index() -> str:
    with opened(site().path, briefly=True) as archive:
        found = events.list_events(archive)
    page, pages, shown = _paging(len(found))
    return render_template("secretary/events.html", events=found[shown], page=page, pages=pages)


def _page(number: int, form: Form) -> ResponseReturnValue:
    with opened(site().path, briefly=True) as archive:
        event, selection = _event_or_404(archive, number), Selection(archive)
        page, pages, shown = _paging(len(event.games))
        lines = [stored_line(selection, game) for game in event.games[shown]]
        others = [one for one in events.list_events(archive) if one.event != event.event]
    day = day_text(event.day) if event.day else ""
    drawn = {"name": event.name, "day": day, "ranks": (event.ranks_stated and event.ranks) or "", "new-day": day}
    form.values = drawn | form.values
    html = render_template(
        "secretary/event.html",
        event=event,
        form=form,
        lines=lines,
        others=[(one.event, f"{event_title(one)} ({counted(len(one.games), 'result')})") for one in others],
        new_event=_NEW_EVENT,
        playoffs=request.form.getlist("playoff") if "ranks" in request.form else event.playoffs,
        ticked=request.form.getlist("game", type=int),
        page=page,
        pages=pages,
    )
    return html, form.status


@blueprint.route("/events/<int:number>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def show(number: int) -> ResponseReturnValue:
    form = Form.sent_or()
    if "ranks" in form.values:
        with form.checking():
            details, playoffs = _read_details(form), request.form.getlist("playoff")
            with editing() as archive:
                # Rounds that were left as they are drawn go on following their names.
                is_as_drawn = set(playoffs) == set(_event_or_404(archive, number).playoffs)
                events.change_event(
                    archive, number, details.name, details.day, details.ranks, None if is_as_drawn else playoffs
                )
            return done("The event is saved. No game’s record is altered.", ".show", number=number)
    return _page(number, form)


def _other_event(archive: Archive, form: Form, field: str, event: ListedEvent) -> ListedEvent:
    others = {str(one.event): one for one in events.list_events(archive) if one.event != event.event}
    if form.text(field) not in others:
        raise InvalidValueError({field: "Choose an event from the list."})
    return others[form.text(field)]


@blueprint.post("/events/<int:number>/move")
@allow(Role.SECRETARY)
@once
def move(number: int) -> ResponseReturnValue:
    form, games, details = Form.sent_or(), sorted(set(request.form.getlist("game", type=int))), None
    if not games:
        form.refuse("", "Nothing was moved: tick the games to move first.")
    if form.text("to") == _NEW_EVENT:
        with form.checking("new-"):
            details = _read_details(form, "new-")
    if form.problems:
        return _page(number, form)
    with form.checking(), editing() as archive:
        event = _event_or_404(archive, number)
        if not set(games) <= set(event.games):
            raise UkarecError("Nothing was moved: some of those games have left this event. Check it again.")
        if details:
            target = events.add_event(archive, details.name, details.day)
        else:
            target = _other_event(archive, form, "to", event).event
        events.move_games(archive, games, target)
        return done(f"Moved {counted(len(games), 'result')} to this event.", ".show", number=target)
    return _page(number, form)


@blueprint.post("/events/<int:number>/join")
@allow(Role.SECRETARY)
@once
def join(number: int) -> ResponseReturnValue:
    form = Form.sent_or()
    with form.checking(), editing() as archive:
        event = _event_or_404(archive, number)
        other = _other_event(archive, form, "same", event)
        events.join_events(archive, event.event, other.event)
        return done(f"{event_title(event)} is now part of this event.", ".show", number=other.event)
    return _page(number, form)


@blueprint.get("/sources")
@allow(Role.SECRETARY)
def sources() -> str:
    with opened(site().path, briefly=True) as archive:
        found = sorted(list_sources(archive), key=lambda one: max(one.games, default=0), reverse=True)
        page, pages, shown = _paging(len(found))
        answered = {one.key for one in found[shown] if answered_doubts(archive, one.key)}
    rows = [
        one._replace(source=PureWindowsPath(one.source).name, imports=list(map(moment_text, one.imports)))
        for one in found[shown]
    ]
    return render_template("secretary/sources.html", sources=rows, answered=answered, page=page, pages=pages)
