"""What a double-click does: open the club in the browser, from the one server that this person has running.

Nothing heavy is imported before it is known that this is the first copy, and that a failure can be explained.
"""

import logging
import platform
import secrets
import threading
import time
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ukarec.model.errors import UkarecError
from ukarec.model.version import __version__
from ukarec.web.desktop.places import Places
from ukarec.web.desktop.telling import open_in_browser, tell_of_failure
from ukarec.web.logs import log_to

#: They are tried in order, so that the tables' codes still work after a restart.
_PORTS = range(8524, 8544)
_SECONDS_TO_WAIT_FOR_THE_OTHER = 60
_SECONDS_BETWEEN_LOOKS = 0.1
_LOG_BYTES = 1_000_000
#: The build lists the program's files in this one.
LIST_OF_PARTS = "parts.txt"
_log = logging.getLogger("ukarec")


def _keep_a_log(path: Path) -> None:
    handler = RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace")
    log_to(handler, "%(asctime)s %(levelname)s %(message)s")
    # With no console, these would be lost.
    logging.captureWarnings(True)
    threading.excepthook = lambda failure: _log.error("A thread failed", exc_info=failure.exc_value)
    _log.setLevel(logging.INFO)
    _log.info("Starting ukarec %s on %s", __version__, platform.platform())


def _check_all_there(parts: Path) -> None:
    """Some are first needed in the middle of a night, and an unpacking that was cut short should be found now."""
    for name in (parts / LIST_OF_PARTS).read_text("utf-8").splitlines():
        if not (parts / name).exists():
            raise FileNotFoundError(name)


def _serve(places: Places, parts: Path) -> None:
    places.running.unlink(missing_ok=True)
    _keep_a_log(places.log)
    if places.program:
        _check_all_there(parts)

    from ukarec.app.files import atomic_write
    from ukarec.web.addresses import Reach
    from ukarec.web.desktop.switchboard import Switchboard
    from ukarec.web.listening import HttpServer

    with (
        closing(HttpServer([*_PORTS, 0], Reach())) as server,
        closing(Switchboard(server, places, parts / "samples", secrets.token_hex(16))) as switchboard,
    ):
        link = f"http://{server.host}{switchboard.root}/"
        try:
            with atomic_write(places.running) as file:
                file.write(link.encode())
            # A text-mode browser would not return until it was closed.
            threading.Thread(target=open_in_browser, args=(link,), daemon=True).start()
            switchboard.open_last()
            server.run(switchboard)
        finally:
            places.running.unlink(missing_ok=True)
    _log.info("Stopped")


def _serve_unless_running(places: Places, parts: Path) -> None:
    """Another copy that is starting or quitting is waited for."""
    from filelock import FileLock, Timeout

    # The system lets go of it however the program ends.
    lock = FileLock(places.lock)
    give_up = time.monotonic() + _SECONDS_TO_WAIT_FOR_THE_OTHER
    while not lock.is_locked:
        try:
            lock.acquire(timeout=_SECONDS_BETWEEN_LOOKS)
        except Timeout:
            if places.running.exists():
                return open_in_browser(places.running.read_text("ascii"))
            if time.monotonic() > give_up:
                raise UkarecError("It is running already, but is not answering.") from None
    try:
        _serve(places, parts)
    finally:
        lock.release()


def start(parts: Path) -> int:
    """Returns the exit code. `parts` is the folder of the built program's files, or else the checkout."""
    places = Places.of_this_user()
    try:
        places.own.mkdir(mode=0o700, parents=True, exist_ok=True)
        _serve_unless_running(places, parts)
    except Exception as error:
        tell_of_failure(error, places)
        return 2
    return 0
