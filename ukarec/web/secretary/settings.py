"""The club's name, rules and way of ranking: asked on the first run, and changed later."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.club import Club, SettingError, club_from_data, store_club
from ukarec.app.league import RANKING_SETTINGS
from ukarec.archive.keys import Role
from ukarec.model import limits
from ukarec.model.rules import KEYS, PRESETS, Rules, setting_text
from ukarec.render.rules_text import rules_sections
from ukarec.stats.league import BYES, TIE_BREAKS
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.secretary.common import club, editing, has_comments, settings_text
from ukarec.web.site import done

blueprint = Blueprint("settings", __name__)

#: The ranking settings that are one field each.
_RANKING = [key for key in RANKING_SETTINGS if key not in ("match_points", "bye", "tie_breaks")]
_FEWEST_TIE_BREAKS = 3
#: By its kind, the least that a rule which is one number may be.
_LEAST = {"count": 1, "points": 0}


def fields_of(now: Club) -> dict[str, Any]:
    """The club as the form's fields. A field that holds one setting is named as that setting is."""
    league, data = now.league, now.to_data()
    values = {"name": now.name, "date_order": now.date_order, "rules.preset": Rules.of().preset}
    values |= {f"rules.{key}": setting_text(value).strip("[]") for key, value in data.get("rules", {}).items()}
    values |= {f"ranking.{key}": getattr(league, key) or "" for key in _RANKING}
    values["counted"] = "wins" if league.match_points else "score"
    values["ranking.match_points"] = ", ".join(f"{points:g}" for points in league.match_points or (2, 1, 0))
    values["bye"], values["ranking.bye"] = (league.bye, "") if league.bye in BYES else ("set", f"{league.bye:g}")
    values |= {f"tie-break-{place}": name for place, name in enumerate(league.tie_breaks, 1)}
    for row, (name, days) in enumerate(now.seasons.items(), 1):
        values |= {f"season-{row}": name, f"season-{row}-from": days.first, f"season-{row}-until": days.last}
    for row, (name, members) in enumerate(league.teams, 1):
        values |= {f"team-{row}": name, f"team-{row}-players": ", ".join(members)}
    return values


def _rows(form: Form, kind: str) -> list[str]:
    """The first field of each numbered row."""
    return list(takewhile(form.values.__contains__, (f"{kind}-{row}" for row in count(1))))


def _named_rows(form: Form, kind: str, *parts: str) -> Iterator[tuple[str, list[str]]]:
    names = set()
    for field in _rows(form, kind):
        name, rest = form.text(field), [form.text(f"{field}-{part}") for part in parts]
        if name in names or (any(rest) and not name):
            form.refuse(field, f"Give this {kind} a name of its own, or empty the whole line.")
        elif name:
            names.add(name)
            yield name, rest


def _data(form: Form, before: Club) -> dict[str, Any]:
    ranking = {key: form.text(f"ranking.{key}") for key in _RANKING}
    ranking["match_points"] = "score" if form.text("counted") == "score" else form.text("ranking.match_points")
    ranking["bye"] = form.text("ranking.bye") if form.text("bye") == "set" else form.text("bye")
    if (form.text("bye") == "set") != bool(form.text("ranking.bye")):
        form.refuse("ranking.bye", "Choose “A set number of points” and type the number here, or do neither.")
    if tie_breaks := _rows(form, "tie-break"):
        ranking["tie_breaks"] = " ".join(map(form.text, tie_breaks)).strip() or "none"
    forgotten = request.form.getlist("forget")
    return {
        "name": form.text("name"),
        "date_order": form.text("date_order"),
        "rules": {key: form.text(f"rules.{key}") for key in ("preset", *KEYS)},
        "ranking": ranking,
        "seasons": {
            name: {"from": first, "until": last} for name, (first, last) in _named_rows(form, "season", "from", "until")
        },
        "teams": {
            name: [player for player in players.split(",") if player.strip()]
            for name, (players,) in _named_rows(form, "team", "players")
        },
        "columns": {heading: meaning for heading, meaning in before.columns.items() if heading not in forgotten},
    }


def _field_of(setting: str, form: Form) -> str:
    part, _, name = setting.partition(".")
    if part in ("seasons", "teams"):
        rows = _rows(form, part.removesuffix("s"))
        return next((field for field in rows if form.text(field)[:60] == name), "")
    return setting if setting in form.values else ""


def _check_rule_numbers(form: Form) -> None:
    """The rules would refuse these too, but in the words of a settings file."""
    numbers = {
        key: form.number(f"rules.{key}", _LEAST[rule.kind], limits.POINTS)
        for key, rule in KEYS.items()
        if rule.kind in _LEAST and form.text(f"rules.{key}") != "none"
    }
    if numbers.get("target") and numbers.get("deals"):
        form.refuse("rules.deals", "A game ends one way or the other. Give the points or the hands, not both.")


def _saved(form: Form) -> bool:
    if not form.text("name"):
        form.refuse("name", "Type the club's name. It heads the standings and the report.")
    _check_rule_numbers(form)
    try:
        changed = club_from_data(_data(form, club()))
    except SettingError as error:
        form.refuse(_field_of(error.key, form), error.reason)
    if not form.problems and changed != club():
        with editing() as archive:
            store_club(archive, changed)
    return not form.problems


def _page(form: Form, is_first_run: bool) -> ResponseReturnValue:
    page = render_template(
        "secretary/settings.html",
        form=form,
        is_first_run=is_first_run,
        presets=PRESETS,
        rule_keys=KEYS,
        setting_text=setting_text,
        byes=BYES,
        tie_breaks=TIE_BREAKS,
        columns=club().columns,
        commented=settings_text() if has_comments() else "",
        rows={kind: sum(map(bool, map(form.text, _rows(form, kind)))) for kind in ("season", "team", "tie-break")},
        least_rows={kind: len(_rows(form, kind)) for kind in ("season", "team")} | {"tie-break": _FEWEST_TIE_BREAKS},
    )
    return page, form.status


@blueprint.route("/welcome", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def first_run() -> ResponseReturnValue:
    form = Form.sent_or(fields_of(club()))
    if request.method == "POST" and _saved(form):
        return done("Your club is set up. You can change any of this under Settings.", "home.index")
    return _page(form, is_first_run=True)


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    form = Form.sent_or(fields_of(club()))
    if request.method == "POST" and _saved(form):
        return done("The settings are saved.", ".index")
    return _page(form, is_first_run=False)


@blueprint.get("/rules")
@allow(Role.SECRETARY)
def rules() -> str:
    return render_template("secretary/rules.html", sections=rules_sections(club().rules or Rules.of()))
