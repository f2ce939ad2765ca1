"""The HTTP server: one that is fit for a hall full of phones, and lets them in or shuts them out as it runs."""

import errno
import gc
import math
import socket
import sys
import time
from collections.abc import Iterable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from waitress import wasyncore
from waitress.server import create_server

from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.web.addresses import THIS_COMPUTER, Reach

if TYPE_CHECKING:
    from _typeshed.wsgi import WSGIApplication

_THREADS = 8
# A save lets go of the interpreter at each call to SQLite. While another thread works out the standings, it would
# wait Python's usual 5 ms to get it back each time, with the archive locked.
_SECONDS_A_THREAD_RUNS = 0.0005
# Windows takes seconds to refuse a connection, where a server on this computer accepts one at once.
_SECONDS_TO_ACCEPT = 0.2
#: Long enough for the page that says goodbye to load its styles.
_SECONDS_TO_STOP = 1
_SECONDS_A_TURN = 0.5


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
        return probe.connect_ex((THIS_COMPUTER, port)) == 0


def _listener(port: int, shared: bool) -> socket.socket:
    listener = socket.create_server(("" if shared else THIS_COMPUTER, port), backlog=1024)
    listener.setblocking(False)
    return listener


def _cause(error: OSError) -> str:
    return (error.strerror or "").partition(" (")[0]


def _first_free(ports: Iterable[int], shared: bool) -> socket.socket:
    for port in ports:
        try:
            # Windows and macOS would let a shared server and an unshared one listen on the same port.
            if port and _is_answering(port):
                raise OSError(errno.EADDRINUSE, "Address already in use")
            return _listener(port, shared)
        except OSError as error:
            failure = f"Cannot listen on port {port}: {_cause(error)}."
    raise UkarecError(f"{failure} If ukarec is already running, use that one; otherwise choose another port.")


class HttpServer:
    """Holds the first free port from the moment it is made. Browsers that come before `run` are kept waiting."""

    def __init__(self, ports: Iterable[int], reach: Reach) -> None:
        self.reach = reach
        self._listener = _first_free(ports, reach.shared)
        self.port: int = self._listener.getsockname()[1]
        self._stop_at = math.inf

    @property
    def host(self) -> str:
        return f"{THIS_COMPUTER}:{self.port}"

    def run(self, application: "WSGIApplication") -> None:
        """Answer until stopped or interrupted."""
        sys.setswitchinterval(_SECONDS_A_THREAD_RUNS)
        sockets: dict[int, Any] = {}
        self._waitress: Any = create_server(
            application,
            map=sockets,
            sockets=[self._listener],
            threads=_THREADS,
            connection_limit=_most_connections(),
            # A little over the app's own limit, so that the app gets to explain a near miss.
            max_request_body_size=2 * limits.WEB_UPLOAD_BYTES,
            # Bodies stay in memory. With no room for a temporary file, waitress would drop the connection.
            inbuf_overflow=sys.maxsize,
            outbuf_overflow=sys.maxsize,
            # It then notices a browser that has stopped waiting.
            channel_request_lookahead=1,
            ident="ukarec",
        )
        # All that is loaded by now lasts, and looking through it for cycles would halt every table.
        gc.freeze()
        try:
            while time.monotonic() < self._stop_at:
                wasyncore.loop(_SECONDS_A_TURN, use_poll=True, map=sockets, count=1)
        except KeyboardInterrupt:
            pass
        finally:
            self._waitress.task_dispatcher.shutdown()
            wasyncore.close_all(sockets)

    def stop(self) -> None:
        self._stop_at = time.monotonic() + _SECONDS_TO_STOP

    def close(self) -> None:
        self._listener.close()

    def share(self, wanted: bool) -> None:
        """Listen on every network, or only on this computer. It is for a request's thread to call."""
        outcome: Future[None] = Future()

        def change() -> None:
            try:
                self._listen_again(wanted)
            except OSError as error:
                advice = "Another program may be using the port. Quit ukarec, and start it again."
                outcome.set_exception(UkarecError(f"Cannot listen on port {self.port}: {_cause(error)}. {advice}"))
            else:
                outcome.set_result(None)

        # Only waitress's own thread may touch its sockets.
        self._waitress.trigger.pull_trigger(change)
        outcome.result()

    def _listen_again(self, shared: bool) -> None:
        if shared == self.reach.shared:
            return
        self._waitress.del_channel()
        self._listener.close()
        try:
            self._listener = _listener(self.port, shared)
        except OSError:
            self._listener = _listener(self.port, not shared)
            raise
        finally:
            self._waitress.set_socket(self._listener)
        self.reach.shared = shared
        self.reach.first_visits.clear()
        for connection in self._waitress.active_channels.values():
            # A phone would otherwise go on using the connection that it has.
            if connection.addr[0] != THIS_COMPUTER:
                connection.will_close = True
