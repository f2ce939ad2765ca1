"""The referee's pages. The piles travel in the address, so that reload and Back lose nothing."""

from datetime import date
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.night import disputes, running
from ukarec.app.night.card_play import pack_of
from ukarec.app.night.entries import enter_loose_ruling
from ukarec.app.night.scorecard import Scorecard
from ukarec.archive import nights
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.model.rules import Rules
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.night.access import card_at, own_night
from ukarec.web.night.sending import claim_entry, night_form, read_details, received, table_entry, unless_seen
from ukarec.web.night.table import GAME, card_page, place_of
from ukarec.web.site import site

blueprint = Blueprint("referee", __name__)
_REFEREES = (Role.REFEREE, Role.SECRETARY)


@blueprint.get("/referee")
@allow(*_REFEREES, home=True)
def index() -> ResponseReturnValue:
    with site().reading() as archive:
        night, stamp = own_night(archive), str(archive.stamp.anything)
        tables = running.tables_now(archive, night) if night else []
        calls = nights.calls(archive, night.number) if night else []
    values = {"night": night, "tables": tables, "calls": calls, "stamp": stamp}
    return unless_seen(stamp, lambda: render_template("night/referee.html", **values))


@blueprint.route(f"{GAME}/dispute", methods=["GET", "POST"])
@blueprint.route(f"{GAME}/hand/<int:hand>/dispute", methods=["GET", "POST"])
@allow(*_REFEREES)
def dispute(night: int, table: int, number: int, hand: int | None = None) -> ResponseReturnValue:
    then = url_for("table.game", night=night, table=table, number=number)
    form = table_entry(night, table, then)
    with site().reading() as archive:
        card = card_at(archive, night, table, number)
    last = len(card.game.hands) if card.replay.finished else card.hand_in_play
    hands = [one for one in range(1, last + 1) if not card.hand_or_new(one).gap]
    if not hands:
        # There is only a final score, which the table's page corrects.
        return redirect(then, 303)
    if (hand := hand or hands[-1]) not in hands:
        abort(404)
    here = {"endpoint": ".dispute", "hand": hand, **place_of(card)}
    return _step(card, hand, form, here, then=then, hands=hands)


def _rules(archive: Archive) -> Rules:
    night = own_night(archive)
    return night.rules if night else running.club_rules(archive)


@blueprint.route("/referee/hand", methods=["GET", "POST"])
@allow(*_REFEREES)
def loose() -> ResponseReturnValue:
    """A hand from nothing."""

    def take(archive: Archive, form: Form) -> None:
        if claim_entry(archive, form):
            ruled = read_details(form, disputes.HandRuling)
            enter_loose_ruling(archive, _rules(archive), date.today().isoformat(), form.text("id"), ruled)

    then = url_for(".index", ruled=1)
    form = received(take, then)
    with site().reading() as archive:
        card = disputes.loose_card(_rules(archive))
    return _step(card, 1, form, {"endpoint": ".loose"}, then=then, hands=[])


def _fields_of(piles: disputes.Piles) -> dict[str, str]:
    return night_form(piles.model_dump(exclude_defaults=True)).values


def _step(card: Scorecard, number: int, form: Form, here: dict[str, Any], **values: Any) -> ResponseReturnValue:
    """The piles to tap in, or once they are in, the audit with its ruling."""
    rules = card.game.rules
    names = night_form(disputes.Piles(pile={seat: [] for seat in rules.seats}).model_dump()).values
    given = {name: request.args[name] for name in names if request.args.get(name)}
    is_on_record = disputes.has_own_cards(card.hand_or_new(number)) or not rules.has_card_play
    step = request.args.get("step") or ("audit" if is_on_record else "piles")
    values |= {"number": number, "given": given, "address": lambda **more: url_for(**here, **more)}
    if step == "audit":
        with form.checking():
            piles = read_details(night_form(given), disputes.Piles)
            audit = disputes.audit_of(card, number, piles)
            hand = audit.hands[0]
            form.values = night_form({"points": hand.scores["suggested"] or hand.hand.points}).values | form.values
            values |= {"fixes": disputes.fixes_in(audit, piles), "tricks": disputes.cards_shown(hand.hand)}
            return card_page("ruling", card, form, audit=audit, hand=hand, fields_of=_fields_of, **values)
    form.values = given or _fields_of(disputes.known_of(card, number))
    return card_page("piles", card, form, pack=pack_of(rules), most=disputes.MOST_IN_A_PILE, **values)
