"""The referee's pages. The cards travel in the address, so that reload and Back lose nothing."""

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
from ukarec.web.night.sending import claim_entry, night_form, read_details, received, table_entry
from ukarec.web.night.table import GAME, card_page, place_of
from ukarec.web.site import site, unless_seen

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
    if not (hands := disputes.hands_to_dispute(card)) or card.cancelled:
        # There is only a final score, which the table's page corrects.
        return redirect(then, 303)
    if hand is None and len(hands) > 1:
        return card_page("which_hand", card, form, hands=hands)
    if (hand := hand or hands[0]) not in hands:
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
    """The cards to tap in, or once they are in, the audit with its ruling."""
    rules, known = card.game.rules, disputes.known_of(card, number)
    empty: dict[str, list[str]] = {seat: [] for seat in rules.seats}
    names = night_form(disputes.Piles(pile=empty, held=empty).model_dump()).values
    given = {name: request.args[name] for name in names if request.args.get(name)} or _fields_of(known)
    hand = card.hand_or_new(number)
    step = request.args.get("step") or ("audit" if known.pile or hand.ruling or not rules.has_card_play else "piles")
    values |= {"number": number, "given": given, "address": lambda **more: url_for(**here, **more)}
    if step == "audit":
        with form.checking():
            audit = disputes.audit_of(card, number, read_details(night_form(given), disputes.Piles)).hands[0]
            ruled = hand.ruling.model_dump(include={"points", "by", "reason"}) if hand.ruling else {}
            points = {"points": audit.scores["suggested"] or audit.hand.points or {}}
            form.values = night_form(points | ruled).values | form.values
            values |= {"fixes": disputes.fixes_in(audit), "tricks": disputes.cards_shown(audit.hand)}
            return card_page("ruling", card, form, hand=audit, fields_of=_fields_of, **values)
    form.values = given
    values |= {"pack": pack_of(rules), "most": disputes.MOST_IN_HAND, "has_bids": disputes.has_bids(hand)}
    return card_page("piles", card, form, **values)
