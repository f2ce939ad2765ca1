"""The organiser chooses a kind of event, and ticks off who has come."""

from datetime import date
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.club.naming import NameQuestion, questions_on_names
from ukarec.app.drawing import calling, organising
from ukarec.app.drawing.entrants import read_entrant, read_entrants
from ukarec.app.drawing.progress import Progress
from ukarec.app.inputs import InputModel, InvalidValueError
from ukarec.app.night.running import club_rules
from ukarec.archive.competitions import Competition, Entered, Participant
from ukarec.archive.connection import Archive
from ukarec.archive.events import PLAYERS
from ukarec.archive.keys import Role
from ukarec.archive.people import People
from ukarec.formats.dates import parse_date
from ukarec.model.errors import counted
from ukarec.model.names import name_key
from ukarec.model.rule_words import rules_in_words
from ukarec.model.rules import PRESETS
from ukarec.web import who_is_meant
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.night.drawn import changing, looking_at
from ukarec.web.secretary.common import club, editing
from ukarec.web.site import done, site

blueprint = Blueprint("setup", __name__)


class KindOfEvent(NamedTuple):
    title: str
    words: str
    #: The kind of draw, and then the fields that it asks for, with what they start as.
    fields: dict[str, object]


_OF_SIDES = {"teams": "", "games": 1, "minutes": ""}
_ENDING = {"plate": "", "third": ""}
KINDS_OF_EVENT = {
    "progressive": KindOfEvent(
        "Progressive night",
        "Players come alone. Winners move on a table, and everyone changes partners.",
        {"kind": "progressive", "rounds": "", "minutes": ""},
    ),
    "rotation": KindOfEvent(
        "A new partner each round",
        "Players come alone. A chart gives each their tables and partners for the whole night.",
        {"kind": "rotation", "rounds": 8, "minutes": ""},
    ),
    "round-robin": KindOfEvent(
        "All play all",
        "Pairs or teams. Each meets each other once: a round robin.",
        {"kind": "round-robin", **_OF_SIDES},
    ),
    "swiss": KindOfEvent(
        "Winners meet winners",
        "Pairs or teams, too many to all meet. Nobody is knocked out: a Swiss.",
        {"kind": "swiss", "rounds": 5, "through": 0, **_OF_SIDES, **_ENDING},
    ),
    "knock-out": KindOfEvent(
        "Knock-out",
        "Pairs or teams. Losers go out, or play on for a plate.",
        {"kind": "knock-out", **_OF_SIDES, **_ENDING},
    ),
    "sections": KindOfEvent(
        "Sections, then a knock-out",
        "Pairs or teams. All play all in small groups, and the best go through.",
        {"kind": "round-robin", "sections": 2, "through": 2, **_OF_SIDES, **_ENDING},
    ),
    "league": KindOfEvent(
        "A league's season",
        "Teams with squads play matches, home and away, over many weeks.",
        {"kind": "round-robin", "days": 7, "games": 9, "returns": True, "sections": 1},
    ),
}


def rule_choices(archive: Archive) -> list[tuple[str, str]]:
    return [("", f"The club's: {rules_in_words(club_rules(archive))}"), *((name, name) for name in PRESETS)]


@blueprint.route("/draws/new/<name>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def new(name: str) -> ResponseReturnValue:
    kind = KINDS_OF_EVENT.get(name) or abort(404)
    form = Form.sent_or(kind.fields | {"date": date.today()})
    if request.method == "POST":
        form.values["kind"] = str(kind.fields["kind"])
        if "days" in kind.fields and not form.text("days"):
            form.refuse("days", "Say how many days there are between rounds, such as 7.")
        with form.checking():
            plan = form.read(organising.EventPlan, date=lambda text: parse_date(text, club().date_order)[:10])
            if not form.problems:
                with editing() as archive:
                    token = organising.set_up(archive, plan).token
                return redirect(url_for(".check_in", token=token), 303)
    with site().reading() as archive:
        presets = rule_choices(archive)
    return render_template("draws/new.html", form=form, kind=kind, presets=presets), form.status


class _Length(InputModel):
    rounds: organising.Rounds | None = None


def _typed_entrants(form: Form, competition: Competition) -> list[Entered]:
    typed = []
    with form.checking("typed"):
        typed += read_entrants(form.text("typed"), competition.ranks, len(competition.rules.sides[0]))
    with form.checking("guests"):
        for one in read_entrants(form.text("guests"), PLAYERS, 1):
            typed.append(read_entrant(f"{one.label} (guest)", PLAYERS, 1) if one.players[0].member else one)
    return typed


def _as_answered(archive: Archive, form: Form, typed: list[Entered], asked: list[NameQuestion]) -> list[Entered]:
    """Add to `asked` each new name that may be a member's. Once all are answered, each is the member who is meant."""
    people = People(archive)
    names = (player.name for one in typed for player in one.players if player.member)
    asked += questions_on_names(people.members, names, people.labels)
    new = who_is_meant.said_to_be_new(form, asked)
    if form.problems:
        raise InvalidValueError({"": "Nothing was saved: say who is meant, below."} if asked else {})
    who_is_meant.enrol_as_new(archive, new)
    meant = {name_key(one.name): who_is_meant.member_chosen(form, one) for one in asked if one not in new}

    def as_meant(player: Participant) -> Participant:
        return player._replace(name=meant.get(name_key(player.name), player.name)) if player.member else player

    return [one._replace(players=tuple(map(as_meant, one.players))) for one in typed]


def _saved(progress: Progress, form: Form, asked: list[NameQuestion]) -> tuple[Competition, str]:
    archive, competition = progress.archive, progress.competition
    if form.text("seen") != mark_of(competition.present):
        form.values["seen"] = mark_of(competition.present)
        raise InvalidValueError(
            {"": "Nothing was saved: the list was changed on another page. Check it, and save again."}
        )
    rounds, typed = form.read_valid(_Length).rounds, _typed_entrants(form, competition)
    typed = _as_answered(archive, form, typed, asked)
    competition, has_new_rounds = organising.check_in(archive, competition, request.form.getlist("here"), typed, rounds)
    said = f"Here: {counted(len(competition.present), competition.ranks.removesuffix('s'))}."
    if form.text("then") == "draw" and not competition.called:
        return calling.call_next_round(archive, competition, by_lot=bool(form.text("by_lot"))), said
    if has_new_rounds:
        said += " The rounds that have not begun are drawn again, so print them again if you had."
    if competition.called and not competition.is_league:
        said += " The round now called is as it was. To change it too, choose Change this round."
    return competition, said


@blueprint.route("/draws/<token>/entrants", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def check_in(token: str) -> ResponseReturnValue:
    form, asked = Form.sent_or(), list[NameQuestion]()
    if request.method == "POST":
        with form.checking(), changing(token) as progress:
            said = _saved(progress, form, asked)[1]
        if not form.problems:
            return done(said, "night.draws.desk", token=token)
    with looking_at(token) as progress:
        competition = progress.competition
        candidates = organising.candidates(progress.archive, competition)
    ticked = request.form.getlist("here") if request.method == "POST" else competition.present
    form.values = form.values or Form({"rounds": competition.form.rounds, "seen": mark_of(competition.present)}).values
    values = {"competition": competition, "candidates": candidates, "ticked": set(ticked), "asked": asked}
    return render_template("draws/check_in.html", form=form, **values), form.status
