"""The secretary starts a night, hands out its codes, watches its tables and ends it."""

from datetime import date
from typing import TypeVar

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.naming import NameQuestion, questions_on_names
from ukarec.app.club.settings import club_of
from ukarec.app.drawing.progress import Progress
from ukarec.app.importing.doubts import held_games
from ukarec.app.inputs import InvalidValueError
from ukarec.app.night import running
from ukarec.archive import backup_folder, competitions, nights
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.archive.people import People
from ukarec.formats.dates import parse_date
from ukarec.model.errors import UkarecError, counted
from ukarec.model.names import name_key
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.night.access import night_at
from ukarec.web.night.sending import filled, received
from ukarec.web.night.setting_up import KINDS_OF_EVENT, rule_choices
from ukarec.web.site import done, phone_access, site, unless_seen
from ukarec.web.who_is_meant import enrol_as_new, said_to_be_new

blueprint = Blueprint("night", __name__)
_EARLIER_NIGHTS = 12
_Attendance = TypeVar("_Attendance", bound=running.Attendance)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _without_asked_names(
    archive: Archive, form: Form, attendance: _Attendance, asked: list[NameQuestion]
) -> _Attendance:
    """Add to `asked` each new name that may be a member's. Once all are answered, those that are new are enrolled."""
    people, names = People(archive), running.newcomers_of(attendance)
    asked += questions_on_names(people.members, names, people.labels)
    new = said_to_be_new(form, asked)
    if form.problems:
        raise InvalidValueError({"": "Nothing was saved: say who is meant, below."})
    enrol_as_new(archive, new)
    answered = {name_key(question.name) for question in asked}
    return attendance.model_copy(update={"newcomers": [name for name in names if name_key(name) not in answered]})


@blueprint.route("/night", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    asked: list[NameQuestion] = []

    def start(archive: Archive, form: Form) -> None:
        order = club_of(archive).date_order
        plan = form.read(running.NightPlan, date=lambda text: parse_date(text, order)[:10], newcomers=_lines)
        running.start_night(archive, _without_asked_names(archive, form, plan, asked))

    form = received(start, url_for(".index"))
    with site().reading() as archive:
        earlier, presets = nights.latest(archive, _EARLIER_NIGHTS), rule_choices(archive)
        leagues = competitions.leagues(archive)
    is_running = bool(earlier) and not earlier[0].ended
    if is_running and "other" not in request.args:
        return _overview(earlier[0].number)
    defaults = {"date": date.today(), "tables": 10}
    if earlier:
        defaults.update(event=earlier[0].event, tables=earlier[0].tables)
    values = {"earlier": earlier, "presets": presets, "asked": asked, "leagues": leagues, "is_running": is_running}
    return render_template("night/start.html", form=filled(form, defaults), kinds=KINDS_OF_EVENT, **values), form.status


@blueprint.get("/night/<int:night>")
@allow(Role.SECRETARY)
def show(night: int) -> ResponseReturnValue:
    return _overview(night)


def _overview(number: int) -> ResponseReturnValue:
    with site().reading() as archive:
        night, stamp = night_at(archive, number), str(archive.stamp.anything)
        if night.competition:
            return redirect(url_for("night.draws.desk", token=night.competition, said=request.args.get("said")), 303)
        tables, held = running.tables_now(archive, night), held_games(archive)
    return unless_seen(
        stamp, lambda: render_template("night/overview.html", night=night, tables=tables, held=held, stamp=stamp)
    )


@blueprint.route("/night/<int:night>/tables", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def more(night: int) -> ResponseReturnValue:
    asked: list[NameQuestion] = []

    def change(archive: Archive, form: Form) -> None:
        found, attendance = night_at(archive, night), form.read(running.Attendance, newcomers=_lines)
        running.change_night(archive, found, _without_asked_names(archive, form, attendance, asked))

    form = received(change, url_for(".codes", night=night))
    with site().reading() as archive:
        found = night_at(archive, night)
    form = filled(form, {"tables": found.tables})
    return render_template("night/more.html", form=form, night=found, asked=asked), form.status


@blueprint.get("/night/<int:night>/codes")
@allow(Role.SECRETARY)
def codes(night: int) -> ResponseReturnValue:
    with site().reading() as archive:
        found = night_at(archive, night)
        keys = running.night_keys(archive, found)
    # The page keeps up with the first phone, and with the laptop's address.
    stamp = f"{[key.number for key in keys]} {phone_access().stamp}"
    return unless_seen(stamp, lambda: render_template("night/codes.html", night=found, keys=keys, stamp=stamp))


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
        drawn = competitions.with_token(archive, found.competition)
        missing = sum(not match.is_over for match in Progress(archive, drawn).up_to(drawn.called)) if drawn else 0
    return render_template("night/end.html", night=found, games=games, missing=missing)
