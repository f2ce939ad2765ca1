"""Let phones join, and find out whether they can."""

import sys

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.archive.keys import Role
from ukarec.web import addresses
from ukarec.web.guard import allow
from ukarec.web.site import done_at, phone_access, site, unless_seen

blueprint = Blueprint("phones", __name__, url_prefix="/phones")


@blueprint.get("")
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    adapters = addresses.adapter_names()
    networks = {address: adapters.get(address, "") for address in addresses.network_addresses()}
    stamp = f"{phone_access().stamp} {' '.join(networks)}"
    values = {"networks": networks, "platform": sys.platform, "stamp": stamp}
    return unless_seen(stamp, lambda: render_template("secretary/phones.html", **values))


@blueprint.post("/share")
@allow(Role.SECRETARY)
def share() -> ResponseReturnValue:
    if site().reach.public:
        abort(409, "This server is behind a proxy, so who can reach it is settled when it is started.")
    site().server.share(bool(request.form.get("wanted")))
    came_from = request.form.get("from", "")
    if came_from.startswith("/") and came_from.isprintable() and came_from != "/phones":
        return done_at(request.script_root + came_from, "Phones may now join. If the firewall asks, allow it.")
    return redirect(url_for(".index"), 303)


@blueprint.post("/address")
@allow(Role.SECRETARY)
def choose_address() -> ResponseReturnValue:
    address = request.form.get("address", "")
    if address not in addresses.network_addresses():
        abort(409, "This computer no longer has that address. Go back, reload the page, and choose again.")
    site().reach.chosen = address
    return redirect(url_for(".index"), 303)
