"""The standings for the hall's screen and for watching phones, worked out once for all of them."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from ukarec.app.drawing.papers import round_sheet
from ukarec.app.drawing.prize_list import brackets_of
from ukarec.app.drawing.progress import Progress
from ukarec.app.night.hall import LONG_REST, REST, SEASON_REST, SharedWork, hall_standings, usual_entrants
from ukarec.app.night.running import tables_now
from ukarec.archive import competitions, database, nights
from ukarec.archive.events import Events
from ukarec.archive.keys import Role
from ukarec.archive.nights import ClubNight
from ukarec.archive.selection import opened
from ukarec.web.guard import allow
from ukarec.web.night.access import own_place
from ukarec.web.site import site, unless_seen

blueprint = Blueprint("hall", __name__)
T = TypeVar("T")


class _Panel(NamedTuple):
    html: Markup
    stamp: int


def _panel(template: str, **values: Any) -> _Panel:
    """It holds no address, since an address holds a key and everyone gets the same panel."""
    html = current_app.jinja_env.get_template(f"night/{template}.html").render(values)
    return _Panel(Markup(html), crc32(html.encode()))


def _shared(name: Hashable, stamp: Callable[[], object], work: Callable[[], T], rest: int = REST) -> T:
    shared: dict[Hashable, SharedWork[T]] = current_app.extensions.setdefault("ukarec.hall", {})
    return shared.setdefault(name, SharedWork(rest=rest)).get(stamp, work)


def _tables(number: int | None) -> tuple[ClubNight | None, str | None, _Panel, _Panel]:
    """The night, the number of its event, its tables, and any draw."""
    with opened(site().path, briefly=True) as archive:
        night = nights.numbered(archive, number) if number else next(iter(nights.latest(archive)), None)
        tables = tables_now(archive, night) if night else []
        event = Events(archive).with_key(night.event_key) if night else None
        competition = competitions.with_token(archive, night.competition) if night else None
        sheet, brackets = None, []
        if competition and competition.called:
            progress = Progress(archive, competition)
            sheet, brackets = round_sheet(competition, competition.called, progress.match), brackets_of(progress)
    panels = (
        _panel("hall_tables", night=night, tables=tables, competition=competition, sheet=sheet),
        _panel("hall_draw", sheet=sheet if night and not night.ended else None, brackets=brackets),
    )
    return night, str(event.number) if event else None, *panels


def _standings(event: str | None, entrants: str) -> _Panel:
    return _panel("hall_standings", standings=hall_standings(site().tables, event, entrants))


@blueprint.get("/hall")
@allow(*Role, home=True)
def index() -> ResponseReturnValue:
    path, number = site().path, next(iter(own_place()), None)
    night, event, tables, draw = _shared(
        ("tables", number), lambda: database.stamp(path).anything, lambda: _tables(number)
    )
    day = night.date if night and "season" not in request.args else None
    event = event if day else None
    entrants = _shared("entrants", lambda: database.stamp(path).games, lambda: usual_entrants(site().tables), LONG_REST)
    standings = _shared(
        ("standings", event),
        lambda: (database.stamp(path).games, entrants),
        lambda: _standings(event, entrants),
        REST if day else SEASON_REST,
    )
    stamp = f"{standings.stamp} {tables.stamp} {draw.stamp}"
    values = {"night": night, "day": day, "standings": standings.html, "tables": tables.html, "stamp": stamp}
    return unless_seen(stamp, lambda: render_template("night/hall.html", draw=draw.html, **values))
