"""Hold the one club that is open, and pass each request to it or to the page on which a club is chosen."""

import logging
import os
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Flask

from ukarec.app.upkeep import club_files
from ukarec.app.upkeep.sample_club import make_sample_club
from ukarec.model.errors import UkarecError
from ukarec.web.desktop.chooser import create_chooser
from ukarec.web.desktop.opening import checked_address
from ukarec.web.desktop.places import Places
from ukarec.web.server import open_club
from ukarec.web.site import KEYED, Desktop, ServerControls, Site

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIEnvironment

_log = logging.getLogger("ukarec")


class Switchboard:
    """A WSGI application. `token` is the key to the chooser, and lasts while the program runs."""

    def __init__(self, server: ServerControls, places: Places, samples: Path, token: str) -> None:
        self.server, self.places, self.token, self.root = server, places, token, KEYED + token
        self.open_path: Path | None = None
        #: Why the club of last time did not open.
        self.trouble: UkarecError | None = None
        self._samples, self._chooser = samples, create_chooser(self)
        self._club: Flask | None = None
        self._while_open, self._one_at_a_time = ExitStack(), threading.RLock()

    def __call__(self, environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        is_for_chooser = environ.get("PATH_INFO", "").startswith(f"{self.root}/")
        return (self._chooser if is_for_chooser or not self._club else self._club)(environ, start_response)

    def way_in(self) -> str:
        """The secretary's address in the club that is open."""
        assert self.open_path
        return checked_address(self.open_path, is_new=False)

    def open(self, path: Path, is_new: bool = False) -> None:
        """The club that was open stays so if this one is refused."""
        path = Path(os.path.realpath(path))
        is_sample = path == Path(os.path.realpath(self.places.sample))
        with self._one_at_a_time:
            if path == self.open_path and not is_new:
                return
            self._refuse_in_program(path)
            checked_address(path, is_new)
            self.close()
            desktop = Desktop(f"{self.root}/clubs", self.places.log, is_sample)
            self._club = self._while_open.enter_context(open_club(Site(str(path), self.server, desktop)))
            self.open_path, self.trouble = path, None
            if not is_sample:
                self._remember(path)

    def _refuse_in_program(self, path: Path) -> None:
        if self.places.is_in_program(path):
            raise UkarecError(
                f"A club cannot be kept in {self.places.program}, which is the program's own folder: an upgrade "
                "would take it away. Move its file among your documents, or start it there."
            )

    def _remember(self, path: Path) -> None:
        try:
            club_files.remember_club(self.places.remembered, path)
        except UkarecError as error:
            _log.warning("The club is open, but will not open by itself next time. %s", error)

    def open_new(self, folder: Path) -> None:
        with self._one_at_a_time:
            self._refuse_in_program(folder)
            self.open(club_files.place_for_new_club(folder), is_new=True)

    def open_restored(self, lost: Path) -> None:
        """Open a new club made from the latest backup of one that is lost or damaged, which is left as it is."""
        with self._one_at_a_time:
            self.open(club_files.restore_beside(lost))

    def open_sample(self) -> None:
        with self._one_at_a_time:
            # It is kept as it was left, since someone may have scored a real game in it.
            if not self.places.sample.exists():
                make_sample_club(self.places.sample, self._samples)
            self.open(self.places.sample)

    def open_last(self) -> None:
        for path in club_files.remembered_clubs(self.places.remembered)[:1]:
            try:
                self.open(path)
            except UkarecError as error:
                _log.warning("%s %s", error, error.__cause__ or "")
                self.trouble = error
            except Exception:
                # Otherwise one club could keep the program from ever starting again.
                _log.exception("%s did not open", path)
                self.trouble = UkarecError(
                    f"{path} did not open, through a fault in ukarec. Send the log, named below."
                )

    def close(self) -> None:
        self._while_open.close()
