"""Run the web app on a server that is fit for a hall full of phones."""

import errno
import gc
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import closing

from waitress.server import create_server

from ukarec.app.games.changes import changing
from ukarec.app.upkeep.backups import backing_up
from ukarec.archive import keys
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.web.addresses import Reach, public_origin
from ukarec.web.application import create_app
from ukarec.web.site import KEYED

_THREADS = 8
# A save lets go of the interpreter at each call to SQLite. While another thread works out the standings, it would
# wait Python's usual 5 ms to get it back each time, with the archive locked.
_SECONDS_A_THREAD_RUNS = 0.0005
# Windows takes seconds to refuse a connection, where a server on this computer accepts one at once.
_SECONDS_TO_ACCEPT = 0.2


class _WithoutKeys(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return keys.TOKEN.sub("KEY", super().format(record))


def _log_without_keys() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutKeys())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # It warns whenever a request has to queue.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def _most_connections() -> int:
    """Each phone keeps a connection open, and the system limits how many there can be."""
    if sys.platform == "win32":
        return 500
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4096 if hard == resource.RLIM_INFINITY else min(4096, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted // 2


def _is_answering(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(_SECONDS_TO_ACCEPT)
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _listening(port: int, share: bool) -> socket.socket:
    try:
        # Windows and macOS would let a shared server and an unshared one listen on the same port.
        if port and _is_answering(port):
            raise OSError(errno.EADDRINUSE, "Address already in use")
        return socket.create_server(("" if share else "127.0.0.1", port), backlog=1024)
    except OSError as error:
        raise UkarecError(
            f"Cannot listen on port {port}: {(error.strerror or '').partition(' (')[0]}. "
            "If ukarec is already running, use that one; otherwise choose another port."
        ) from error


def serve(
    path: str, port: int, share: bool, public_url: str | None, on_ready: Callable[[str, str | None], None]
) -> None:
    """Serve an archive, making it if need be, until interrupted.

    `on_ready` is given the secretary's link, and the address at which other devices reach the server, if they can.
    """
    reach = Reach(share, public_origin(public_url) if public_url else None)
    with _listening(port, share) as listener:
        # This also derives the facts of an older release's archive, which every page would otherwise do for itself.
        with changing(path, may_create=True, totals=False) as archive:
            key = keys.ensure(archive, keys.Role.SECRETARY)
        _log_without_keys()
        sys.setswitchinterval(_SECONDS_A_THREAD_RUNS)
        server = create_server(
            create_app(path, reach),
            sockets=[listener],
            threads=_THREADS,
            connection_limit=_most_connections(),
            asyncore_use_poll=True,
            # A little over the app's own limit, so that the app gets to explain a near miss.
            max_request_body_size=2 * limits.WEB_UPLOAD_BYTES,
            # Bodies stay in memory. With no room for a temporary file, waitress would drop the connection.
            inbuf_overflow=sys.maxsize,
            outbuf_overflow=sys.maxsize,
            # It then notices a browser that has stopped waiting.
            channel_request_lookahead=1,
            ident="ukarec",
        )
        with closing(server), backing_up(path, logging.getLogger("ukarec").warning):
            host = f"127.0.0.1:{listener.getsockname()[1]}"
            on_ready(f"http://{host}{KEYED}{key.token}/", reach.for_phones(host))
            # All that is loaded by now lasts, and looking through it for cycles would halt every table.
            gc.freeze()
            server.run()
