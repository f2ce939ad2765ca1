"""Put the web app together."""

import io
import mimetypes
import os
import secrets
import time
from typing import IO, Any

import segno
from flask import Flask, Request, current_app, g, redirect, request, url_for
from jinja2 import ChoiceLoader, FunctionLoader, StrictUndefined
from markupsafe import Markup
from werkzeug.exceptions import NotFound
from werkzeug.wrappers import Response

from ukarec.app.night.running import running_night
from ukarec.app.standings.scope import day_text
from ukarec.archive.keys import Role
from ukarec.model import limits
from ukarec.render import markup
from ukarec.stats.league import BYES, TIE_BREAKS
from ukarec.web import night, secretary, who_is_meant
from ukarec.web.addresses import THIS_COMPUTER
from ukarec.web.errors import explain_failures
from ukarec.web.guard import Guard, add_safe_headers, allow, key_as_root, roles_of
from ukarec.web.site import KEYED, Site, current_key, link_for, phone_access, site

BLUEPRINTS = (*secretary.BLUEPRINTS, *night.BLUEPRINTS)
# Windows' registry can give these the wrong type, and a browser then refuses the script, style or picture.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _RequestInMemory(Request):
    """An upload is read whole anyway, and a temporary file would fail on a full disk."""

    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        return io.BytesIO()


@allow(*Role)
def _front_door() -> Response:
    """Every link opens here, and leads to its role's own page. The secretary's is any event that they are running."""
    if current_key().role is Role.SECRETARY:
        with site().reading() as archive:
            if (tonight := running_night(archive)) and tonight.competition:
                return redirect(url_for("night.draws.desk", token=tonight.competition), 303)
    for endpoint, view in current_app.view_functions.items():
        if getattr(view, "is_home", False) and current_key().role in roles_of(view):
            return redirect(url_for(endpoint), 303)
    raise NotFound


def _shared_style(name: str) -> Response:
    return Response(markup.asset(f"{name}.css"), mimetype="text/css")


def _qr_code(text: str) -> Markup:
    return Markup(segno.make_qr(text, error="m").svg_inline(omitsize=True, light="#fff", svgclass="qr", border=3))


def _shown(value: Any) -> Any:
    if value is None:
        return ""
    return markup.harmless(value) if type(value) is str else value


def _page_values() -> dict[str, Any]:
    key = g.get("key")
    return {
        "key": key,
        "secretary_pages": [blueprint.name for blueprint in secretary.BLUEPRINTS],
        "said": key and site().messages.get(request.args.get("said")),
        "menu": secretary.menu() if key and key.role is Role.SECRETARY else None,
        "desktop": site().desktop,
        # It opens only for a browser that has the secretary's cookie.
        "way_back": f"{KEYED}{site().in_cookie}/" if site().desktop and request.cookies else None,
        "is_on_this_computer": request.remote_addr == THIS_COMPUTER,
    }


def blank_app() -> Flask:
    """An app with the templates, styles, headers and error pages, but no page of its own and no guard."""
    for ending, content_type in _STATIC_TYPES.items():
        mimetypes.add_type(content_type, ending)
    app = Flask(__package__)
    app.request_class = _RequestInMemory
    app.config.update(
        MAX_FORM_MEMORY_SIZE=limits.WEB_FORM_BYTES, MAX_FORM_PARTS=20_000, PROVIDE_AUTOMATIC_OPTIONS=False
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True, "finalize": _shown}
    templates = app.jinja_env
    # Templates may also use the cards of the replay page.
    templates.loader = ChoiceLoader([app.create_global_jinja_loader(), FunctionLoader(markup.asset)])
    templates.globals = markup.TEMPLATE_GLOBALS | templates.globals
    templates.globals.update(link_for=link_for, day=day_text, qr_code=_qr_code, new_id=lambda: secrets.token_hex(8))
    templates.globals.update(server_time=time.time, BYES=BYES, TIE_BREAKS=TIE_BREAKS, who_is_meant=who_is_meant)
    app.add_url_rule("/static/<any(cards, event, review):name>.css", "shared_style", _shared_style)
    app.wsgi_app = key_as_root(app.wsgi_app)  # type: ignore[method-assign, assignment]
    app.after_request(add_safe_headers)
    explain_failures(app)
    return app


def create_app(served: Site) -> Flask:
    """The web app on an archive that exists."""
    app = blank_app()
    app.extensions["ukarec"] = served
    app.jinja_env.globals.update(phone_access=phone_access, club_file=os.path.abspath(served.path))
    app.context_processor(_page_values)
    Guard(app)
    app.add_url_rule("/", "front_door", _front_door)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
