"""Serve a club until the server is stopped."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from flask import Flask

from ukarec.app.games.changes import changing
from ukarec.app.upkeep.backups import backing_up
from ukarec.archive import keys
from ukarec.web.addresses import Reach, public_origin
from ukarec.web.application import create_app
from ukarec.web.listening import HttpServer
from ukarec.web.logs import log_to
from ukarec.web.site import KEYED, Site


def secretary_address(path: str, may_create: bool = False) -> str:
    """The secretary's link, without the server's name."""
    # This also derives the facts of an older release's archive, which every page would otherwise do for itself.
    with changing(path, may_create=may_create, totals=False) as archive:
        return f"{KEYED}{keys.ensure(archive, keys.Role.SECRETARY).token}/"


@contextmanager
def open_club(site: Site) -> Iterator[Flask]:
    """A club's web app. The club is backed up for as long as it is open."""
    with backing_up(site.path, logging.getLogger("ukarec").warning):
        yield create_app(site)


def serve(
    path: str, port: int, share: bool, public_url: str | None, on_ready: Callable[[str, str | None], None]
) -> None:
    """Serve an archive, making it if need be, until interrupted or told to quit.

    `on_ready` is given the secretary's link, and the address at which other devices reach the server, if they can.
    """
    reach = Reach(share, public_origin(public_url) if public_url else None)
    with closing(HttpServer([port], reach)) as server:
        address = secretary_address(path, may_create=True)
        log_to(logging.StreamHandler())
        with open_club(Site(path, server)) as app:
            on_ready(f"http://{server.host}{address}", reach.for_phones(server.host))
            server.run(app)
