"""The secretary starts a night, hands out its codes, watches its tables and ends it."""

from datetime import date

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.settings import club_of
from ukarec.app.night import running
from ukarec.archive import backup_folder, nights
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.formats.dates import parse_date
from ukarec.model.errors import UkarecError, counted
from ukarec.model.rules import PRESETS
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.night.access import night_at
from ukarec.web.night.sending import filled, received, unless_seen
from ukarec.web.site import done, site

blueprint = Blueprint("night", __name__)
_EARLIER_NIGHTS = 12


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _start(archive: Archive, form: Form) -> None:
    order = club_of(archive).date_order
    plan = form.read(running.NightPlan, date=lambda text: parse_date(text, order)[:10], newcomers=_lines)
    running.start_night(archive, plan)


@blueprint.route("/night", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    form = received(_start, url_for(".index"))
    with site().reading() as archive:
        earlier, rules = nights.latest(archive, _EARLIER_NIGHTS), running.club_rules(archive)
    if earlier and not earlier[0].ended:
        return _overview(earlier[0].number)
    defaults = {"date": date.today(), "tables": 10}
    if earlier:
        defaults.update(event=earlier[0].event, tables=earlier[0].tables)
    presets = [("", f"The club's: {rules}"), *((name, name) for name in PRESETS)]
    page = render_template("night/start.html", form=filled(form, defaults), earlier=earlier, presets=presets)
    return page, form.status


@blueprint.get("/night/<int:night>")
@allow(Role.SECRETARY)
def show(night: int) -> ResponseReturnValue:
    return _overview(night)


def _overview(number: int) -> ResponseReturnValue:
    with site().reading() as archive:
        night, stamp = night_at(archive, number), str(archive.stamp.anything)
        tables = running.tables_now(archive, night)
    return unless_seen(stamp, lambda: render_template("night/overview.html", night=night, tables=tables, stamp=stamp))


@blueprint.route("/night/<int:night>/tables", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def more(night: int) -> ResponseReturnValue:
    def change(archive: Archive, form: Form) -> None:
        running.change_night(archive, night_at(archive, night), form.read(running.Attendance, newcomers=_lines))

    form = received(change, url_for(".codes", night=night))
    with site().reading() as archive:
        found = night_at(archive, night)
    defaults = {"tables": found.tables, "newcomers": "\n".join(found.newcomers)}
    return render_template("night/more.html", form=filled(form, defaults), night=found), form.status


@blueprint.get("/night/<int:night>/codes")
@allow(Role.SECRETARY)
def codes(night: int) -> ResponseReturnValue:
    with site().reading() as archive:
        found = night_at(archive, night)
        keys = running.night_keys(archive, found)
    is_shared = site().reach.for_phones(request.host) is not None
    return render_template("night/codes.html", night=found, keys=keys, is_shared=is_shared)


def _back_up() -> str:
    try:
        backup_folder.back_up(site().path, backup_folder.Occasion.NIGHT_END)
    except UkarecError as error:
        return f"Its games are saved, but are not backed up. {error}"
    return "It is backed up."


@blueprint.route("/night/<int:night>/end", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def end(night: int) -> ResponseReturnValue:
    if request.method == "POST":
        with site().writing() as archive:
            unfinished = running.end_night(archive, night_at(archive, night))
        kept = f" Kept as unfinished: {counted(unfinished, 'game')}." if unfinished else ""
        return done(f"The night has ended, and the tables' codes with it.{kept} {_back_up()}", ".show", night=night)
    with site().reading() as archive:
        found = night_at(archive, night)
        games = [game for table in running.tables_now(archive, found) for game in table.games]
    return render_template("night/end.html", night=found, games=games)
