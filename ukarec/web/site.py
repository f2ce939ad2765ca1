"""What every view needs: the archive, the visitor's key, and links for other people."""

import os
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit
from zlib import crc32

from flask import current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from ukarec.app.standings.shared_tables import SharedTables
from ukarec.archive import database
from ukarec.archive.connection import Archive
from ukarec.archive.keys import AccessKey
from ukarec.web.addresses import PhoneAccess, Reach
from ukarec.web.recent import Recent

#: Every address that needs a key starts with this, and then the key.
KEYED = "/k/"
#: Stands in an address for the key in the browser's cookie.
IN_COOKIE = "me"
#: Seconds to wait for another writer. Waiting out a long import would use up the server's threads.
PATIENCE = 3


class ServerControls(Protocol):
    reach: Reach

    def share(self, wanted: bool) -> None: ...

    def stop(self) -> None: ...


class Desktop(NamedTuple):
    """What the pages know of the program, when it was started by a double-click."""

    #: The address of the page on which a club is chosen. It holds the program's own key.
    chooser: str
    log: Path
    is_sample: bool


class Site:
    """One archive, being served."""

    def __init__(self, path: str, server: ServerControls, desktop: Desktop | None = None) -> None:
        self.path, self.server, self.reach, self.desktop = path, server, server.reach, desktop
        # The program opens one club after another at one port, and a page left open in one must never change the next.
        self.in_cookie = f"{IN_COOKIE}-{crc32(os.fsencode(path)):08x}" if desktop else IN_COOKIE
        self.messages: Recent[str] = Recent(500)
        self.tables = SharedTables(path)

    def reading(self) -> AbstractContextManager[Archive]:
        return database.reading(self.path)

    def writing(self) -> AbstractContextManager[Archive]:
        """The archive, for one transaction. It is on disk when the block ends."""
        return database.writing(self.path, patience=PATIENCE)


def site() -> Site:
    served: Site = current_app.extensions["ukarec"]
    return served


def current_key() -> AccessKey:
    """The visitor's key, which the guard has checked."""
    key: AccessKey = g.key
    return key


def phone_access() -> PhoneAccess:
    return site().reach.phone_access(request.host)


def link_for(key: AccessKey) -> str:
    """The whole address that a key opens, as another device should use it if any can."""
    return f"{site().reach.for_phones(request.host) or f'http://{request.host}'}{KEYED}{key.token}/"


def done_at(address: str, message: str) -> Response:
    """End a change by going to a page that shows `message`, so that a reload changes nothing. It needs no cookie."""
    name = secrets.token_hex(4)
    site().messages.put(name, message)
    parts = urlsplit(address)
    return redirect(parts._replace(query="&".join(filter(None, [f"said={name}", parts.query]))).geturl(), 303)


def done(message: str, endpoint: str, **values: Any) -> Response:
    return done_at(url_for(endpoint, **values), message)


def unless_seen(stamp: str, page: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Nothing, for a page that is asking whether it has changed and has not."""
    if request.method == "GET" and request.headers.get("X-Stamp") == stamp:
        return Response(status=204, headers={"Cache-Control": "no-store"})
    return page()
