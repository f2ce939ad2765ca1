"""What every view needs: the archive, the visitor's key, and links for other people."""

import secrets
from contextlib import AbstractContextManager
from typing import Any

from flask import current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ukarec.app.standings.shared_tables import SharedTables
from ukarec.archive import database
from ukarec.archive.connection import Archive
from ukarec.archive.keys import AccessKey
from ukarec.web.addresses import Reach
from ukarec.web.recent import Recent

#: Every address that needs a key starts with this, and then the key.
KEYED = "/k/"
#: Seconds to wait for another writer. Waiting out a long import would use up the server's threads.
PATIENCE = 3


class Site:
    """One archive, being served."""

    def __init__(self, path: str, reach: Reach) -> None:
        self.path, self.reach = path, reach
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


def link_for(key: AccessKey) -> str:
    """The whole address that a key opens, as another device should use it if any can."""
    return f"{site().reach.for_phones(request.host) or f'http://{request.host}'}{KEYED}{key.token}/"


def done(message: str, endpoint: str, **values: Any) -> Response:
    """End a change by going to a page that shows `message`, so that a reload changes nothing. It needs no cookie."""
    name = secrets.token_hex(4)
    site().messages.put(name, message)
    return redirect(url_for(endpoint, said=name, **values), 303)
