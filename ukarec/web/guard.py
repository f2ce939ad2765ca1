"""Who may do what. Every request passes here, and a view that names no role is open to nobody."""

import re
import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from flask import Flask, current_app, g, redirect, request
from werkzeug.exceptions import BadRequest, Forbidden, RequestEntityTooLarge, ServiceUnavailable, TooManyRequests
from werkzeug.wrappers import Response

from ukarec.archive import keys
from ukarec.archive.keys import AccessKey, Role
from ukarec.model import limits
from ukarec.web.addresses import Reach
from ukarec.web.rates import RateLimit
from ukarec.web.recent import Recent
from ukarec.web.site import IN_COOKIE, KEYED, site

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment

View = TypeVar("View", bound=Callable[..., Any])

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    # With no-referrer, a browser would also hide the Origin of our own forms.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_KEYED_PATH = re.compile(f"{KEYED}([^/]+)(/.*)?", re.DOTALL)
_COOKIE_SECONDS = 365 * 24 * 3600
#: Styles, scripts and pictures, which hold nothing of the club's.
NEED_NO_KEY = ("static", "shared_style")
_SAFE_METHODS = ("GET", "HEAD")
#: How many of the server's 8 threads the secretary's own pages may hold, and the referee's. The tables keep the rest.
_THREADS_FOR_A_ROLE = 3
_KEYS_REMEMBERED = 20


def allow(*roles: Role, home: bool = False, uploads: bool = False) -> Callable[[View], View]:
    """Open a view to these roles. Any limit of a key's scope is for the view to check.

    With `home`, their links open on it. With `uploads`, it takes a body as large as a file.
    """

    def mark(view: View) -> View:
        vars(view).update(roles=frozenset(roles), is_home=home, takes_uploads=uploads)
        return view

    return mark


def roles_of(view: Callable[..., Any]) -> frozenset[Role]:
    return getattr(view, "roles", frozenset())


def key_as_root(application: "WSGIApplication") -> "WSGIApplication":
    """Move the key from the path to the app's root: routes never see it, and `url_for` always keeps it."""

    def moved(environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        if match := _KEYED_PATH.fullmatch(environ.get("PATH_INFO", "")):
            environ.update({"ukarec.token": match[1], "SCRIPT_NAME": KEYED + match[1], "PATH_INFO": match[2] or "/"})
        return application(environ, start_response)

    return moved


def _cookie_name() -> str:
    # Cookies ignore ports, and one computer may serve two clubs.
    return f"ukarec-{request.environ['SERVER_PORT']}"


def check_sender(reach: Reach) -> None:
    if not reach.answers_to(request.environ.get("HTTP_HOST", "")):
        raise BadRequest(
            "This server does not answer to that name. Use the link that it printed when it started. "
            "A reverse proxy's address must be given when the server is started."
        )
    if request.method in _SAFE_METHODS:
        return
    own = (None, f"http://{request.host}".lower(), reach.public)
    if request.origin not in own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        raise Forbidden("That was sent from another web site, so nothing was changed.")


def add_safe_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


class Guard:
    def __init__(self, app: Flask) -> None:
        # A hall's phones may share one address and one key, so wrong keys never slow the right ones.
        self._wrong_keys = RateLimit(*limits.WEB_WRONG_KEYS)
        self._reads, self._changes = RateLimit(*limits.WEB_READS), RateLimit(*limits.WEB_CHANGES)
        self._secretary_threads = threading.BoundedSemaphore(_THREADS_FOR_A_ROLE)
        self._referee_threads = threading.BoundedSemaphore(_THREADS_FOR_A_ROLE)
        self._keys_just_seen: Recent[AccessKey] = Recent(_KEYS_REMEMBERED)
        app.before_request(self._admit)
        app.after_request(self._finish)
        app.teardown_request(_give_back_thread)

    def _admit(self) -> Response | None:
        check_sender(site().reach)
        site().reach.note_visit(request.host, request.remote_addr or "")
        if request.endpoint in NEED_NO_KEY:
            return None
        key = g.key = self._key()
        if not (self._reads if request.method in _SAFE_METHODS else self._changes).allows(key.number):
            raise TooManyRequests("This link is being used too fast. Wait a moment and try again.", retry_after=2)
        if request.endpoint is None:
            return None  # Flask goes on to say that there is no such page.
        view = current_app.view_functions[request.endpoint]
        if key.role not in roles_of(view):
            raise Forbidden("Your link does not open this page. Ask the secretary if you need it.")
        most = limits.WEB_UPLOAD_BYTES if getattr(view, "takes_uploads", False) else limits.WEB_FORM_BYTES
        request.max_content_length = most
        if (request.content_length or 0) > most:
            raise RequestEntityTooLarge(f"That is more than the {most // limits.MEGABYTE} MB that this page takes.")
        self._take_thread(roles_of(view))
        return _without_key_in_address(key)

    def _take_thread(self, roles: frozenset[Role]) -> None:
        """Slow pages, however often they are asked for, must leave threads for the pages that tables use."""
        if Role.TABLE in roles:
            return
        threads = self._referee_threads if Role.REFEREE in roles else self._secretary_threads
        if not threads.acquire(blocking=False):
            raise ServiceUnavailable(
                "Earlier pages are still being made, so this was not started. Wait a moment, then reload this page.",
                retry_after=2,
            )
        g.threads = threads

    def _find(self, token: str) -> AccessKey | None:
        """A hall of phones looks at the standings with one key, so for a second a look need not open the archive."""
        just_now, name = self._keys_just_seen, (token, int(time.monotonic()))
        if request.method in _SAFE_METHODS and (key := just_now.get(name)):
            return key
        with site().reading() as archive:
            key = keys.find(archive, token)
        if key and key.role is Role.WATCHER:
            just_now.put(name, key)
        return key

    def _key(self) -> AccessKey:
        token, key = request.environ.get("ukarec.token"), None
        if token == site().in_cookie:
            token = request.cookies.get(_cookie_name())
        if token:
            key = self._find(token)
        if key and not key.revoked:
            return key
        if not self._wrong_keys.allows(request.remote_addr):
            raise TooManyRequests("Too many wrong links have been tried. Wait a moment.", retry_after=10)
        if key:
            raise Forbidden("This link has ended. Ask the secretary for a new one.")
        if site().desktop and token and token.startswith(IN_COOKIE):
            raise Forbidden("This page is from another club than the one that is open now, so nothing was changed.")
        way_in = "by double-clicking ukarec again" if site().desktop else "by the link that the server printed"
        raise Forbidden(
            "This page needs a link to the club that is open now. Scan the code on your table, or ask the secretary. "
            f"The secretary gets back in {way_in}."
        )

    def _finish(self, response: Response) -> Response:
        key = g.get("key")
        if key and key.role is Role.SECRETARY and request.method not in _SAFE_METHODS:
            # The change may have revoked one.
            self._keys_just_seen = Recent(_KEYS_REMEMBERED)
        if key and key.role is Role.SECRETARY and request.cookies.get(_cookie_name()) != key.token:
            is_https = (site().reach.public or "").startswith(f"https://{request.host}")
            response.set_cookie(
                _cookie_name(), key.token, _COOKIE_SECONDS, path=KEYED, secure=is_https, httponly=True, samesite="Lax"
            )
        return response


def _give_back_thread(_error: BaseException | None) -> None:
    if threads := g.pop("threads", None):
        threads.release()


def _without_key_in_address(key: AccessKey) -> Response | None:
    """The secretary's screen is shown to the hall, and a printed page carries its address.

    So a browser that has kept the secretary's key as a cookie moves to addresses without it.
    """
    in_both = request.environ["ukarec.token"] == key.token == request.cookies.get(_cookie_name())
    if not (in_both and request.method in _SAFE_METHODS):
        return None
    query = request.query_string.decode("latin-1")
    return redirect(f"{KEYED}{site().in_cookie}{quote(request.path)}{'?' if query else ''}{query}", 303)
