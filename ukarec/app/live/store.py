"""The file that live entry saves to. Its last game is the one being entered; the others are left as they are."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ukarec.app.files import atomic_write, format_for
from ukarec.app.reading.sources import open_source
from ukarec.archive.header import is_database
from ukarec.archive.windows import refuse_unfit_name
from ukarec.formats import writing
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Unreadable
from ukarec.formats.textlog.writer import log_text
from ukarec.model.errors import UkarecError
from ukarec.model.record import Game

_LOSSLESS = ("json", "jsonl", "log")
_ANOTHER_NAME = "It has been left as it is. Record to a new file, whose name ends in .json, .jsonl or .log."


class Store:
    def __init__(self, path: str, options: ReadOptions) -> None:
        self.path, self.kind = path, writing.format_of(path) or "json"
        #: The games in the file when it was opened.
        self.games: list[Game] = []
        self._typed_above, self._needs_backup = "", False
        if self.kind not in _LOSSLESS:
            raise UkarecError(
                f"{path} would be {self.kind.upper()}, which cannot hold every move. "
                "Record to a .json, .jsonl or .log file, and convert it afterwards."
            )
        refuse_unfit_name(path)
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)) or is_database(path):
            raise UkarecError(f"{path} is not a file of games. Name one to save to, such as friday.json.")
        format_for(path, {ending: kind for ending, kind in writing.SUFFIXES.items() if kind in _LOSSLESS}, self.kind)
        if not os.path.isdir(folder := os.path.dirname(os.path.realpath(path))):
            raise UkarecError(f"Cannot write {path}: there is no folder {folder}. Check the name.")
        self._seen = self._signature()
        try:
            if self._seen:
                self._load(options)
        except Unreadable as error:
            raise UkarecError(f"{path}: {error}") from None

    def _signature(self) -> tuple[int, int] | None:
        if not os.path.exists(self.path):
            return None
        status = os.stat(self.path)
        return status.st_mtime_ns, status.st_size

    def _load(self, options: ReadOptions) -> None:
        with open_source(self.path) as source:
            if not source.head.strip() and len(source.head_bytes) < 1024:
                return
            entries = list(read_source(source, options))
        self.games = [self._game_of(entry) for entry in entries]
        if self.kind == "log":
            with open_source(self.path) as source:
                lines = [f"{text}\n" for _, text in source.lines()]
            start = (entries[-1].line or 1) - 1
            self._typed_above = "".join(lines[:start]) if "".join(lines[:start]).strip() else ""
            self._needs_backup = "".join(lines).strip() != "".join(self._log(self.games)).strip()

    def _game_of(self, entry: Entry) -> Game:
        if entry.game is None:
            problem = next(finding for finding in entry.findings if finding.severity == "error")
            message = f"Cannot add to {self.path}, line {problem.line or 1}: {problem.message} {_ANOTHER_NAME}"
            raise UkarecError(message, suggestion=problem.suggestion)
        if entry.format != ("log" if self.kind == "log" else "json"):
            raise UkarecError(f"{self.path} holds {entry.format}, but would be saved as {self.kind}. {_ANOTHER_NAME}")
        return entry.game

    def _log(self, games: Sequence[Game]) -> list[str]:
        pieces, first = [self._typed_above], max(len(self.games), 1)
        for number, game in enumerate(games[first - 1 :], first):
            heading = f"Game {number}\n" if number > 1 or self._typed_above else ""
            pieces.append("\n" * (number > first) + heading + log_text(game))
        return pieces

    def save(self, games: Sequence[Game]) -> str | None:
        """Replace the file. If that loses a typed log's layout, returns the name of the copy that is made first."""
        backup = None
        if self._signature() not in (self._seen, None):
            raise UkarecError(
                f"Something else has changed {self.path}. Quit, and start again to go on from its changes."
            )
        if self._needs_backup and self._signature():
            names = (f"{self.path}.bak{number or ''}" for number in count())
            backup = next(name for name in names if not os.path.lexists(name))
            with atomic_write(backup) as file:
                file.write(Path(self.path).read_bytes())
            self._needs_backup = False
        text = self._log(games) if self.kind == "log" else writing.pieces(games, self.kind, lambda loss: None)
        with atomic_write(self.path) as file:
            writing.write_pieces(file, text, self.path)
        self._seen = self._signature()
        return backup
