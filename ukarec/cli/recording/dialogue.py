"""The loop of live entry: prompt, read a line, save, and say what it showed."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from ukarec import limits
from ukarec.cli.console import ALL_WELL, SOME_ERROR, tell
from ukarec.cli.recording import prompts
from ukarec.cli.recording.sitting import Sitting, empty_game
from ukarec.cli.recording.store import Store
from ukarec.errors import UkarecError, counted
from ukarec.formats.entry import ReadOptions
from ukarec.render.findings_text import result_line
from ukarec.replayer.game import Replay

_UNDO, _QUIT, _HELP = ("undo", "u", "oops"), ("quit", "q", "exit", "stop", "done"), ("help",)


class Dialogue:
    def __init__(self, path: str, options: ReadOptions) -> None:
        self.store, self.options = Store(path, options), options
        self.history: list[tuple[Sitting, str]] = []
        self.is_typed = bool(sys.stdin and sys.stdin.isatty())
        games = tuple(self.store.games) or (empty_game(options.fallback_rules),)
        self.sitting = Sitting(games, options.date_order, self.is_typed)
        self.is_saved = bool(self.store.games)
        self.lines_refused = 0

    def run(self) -> int:
        """Returns the exit code."""
        self._greet()
        lines = enumerate(_typed_lines() if self.is_typed else _piped_lines(), 1)
        try:
            tell(prompts.prompt(self.sitting))
            for number, text in lines:
                if text.strip().lower() in _QUIT:
                    break
                if text.strip():
                    self._answer(number, text)
                    tell(prompts.prompt(self.sitting))
        except (KeyboardInterrupt, EOFError):
            tell("")
        return self._take_leave()

    def _greet(self) -> None:
        path, game = self.store.path, self.sitting.game
        doing = f"Resuming game {len(self.store.games)} of {path}" if self.store.games else f"Recording to {path}"
        tell(f'{doing}, under the rules of {game.rules}. Every line is saved. Commands: "help", "undo", "quit".')
        if self.options.rules not in (None, game.rules):
            tell("A resumed game keeps its own rules, so --rules and --rule were not used.")

    def _answer(self, number: int, text: str) -> None:
        word = text.strip().lower()
        try:
            if word in _HELP:
                for line in prompts.HELP:
                    tell(line)
            elif word in _UNDO:
                self._undo()
            else:
                self._enter(text)
        except UkarecError as error:
            self.lines_refused += not self.is_typed
            tell(f"Not entered: {error}" if self.is_typed else f"Line {number} was not entered: {error}")

    def _move_to(self, sitting: Sitting) -> None:
        """Only what is on disk counts as entered."""
        if sitting.games != self.sitting.games:
            had_backup = self.store.backup
            self.store.save(sitting.games)
            self.is_saved = True
            if self.store.backup and not had_backup:
                tell(f"Saving rewrites this game without its comments. The file as typed is in {self.store.backup}.")
        self.sitting = sitting
        for remark in sitting.remarks:
            tell(remark)

    def _enter(self, text: str) -> None:
        before = self.sitting
        after = before.entered(text)
        self._move_to(after)
        if after.games != before.games:
            self.history.append((before, text.strip()))
        findings = prompts.new_findings(before, after)
        for finding in findings:
            tell(f"{'Note' if finding.severity == 'note' else 'Warning'}: {finding.message} [{finding.code}]")
        if any(finding.severity != "note" for finding in findings):
            tell('It stands as entered. If that is not what happened, type "undo".')
        for line in prompts.news(before, after):
            tell(line)

    def _undo(self) -> None:
        if not self.history:
            self._move_to(self.sitting.shortened())
            return
        earlier, text = self.history[-1]
        self._move_to(replace(earlier, remarks=(f'Took back "{text}".',)))
        self.history.pop()

    def _take_leave(self) -> int:
        sitting, path = self.sitting, self.store.path
        if sitting.piles_wanted:
            tell("The last hand's piles were not all given, so they are saved as notes until the rest are.")
        if self.lines_refused:
            tell(f"{counted(self.lines_refused, 'line')} could not be entered, so check the moves that came after.")
        if self.is_saved:
            go_on = "" if sitting.replay.finished else " Run the same command to go on."
            tell(f"Saved in {path}: {result_line(sitting.replay)}.{go_on}")
        else:
            tell(f"Nothing was entered, so {path} was not written.")
        entered = sitting.games[max(len(self.store.games) - 1, 0) :]
        is_well = not self.lines_refused and not sitting.piles_wanted and all(Replay(game).valid for game in entered)
        return ALL_WELL if is_well else SOME_ERROR


def _typed_lines() -> Iterator[str]:
    # Importing readline gives input() its editing keys. Windows has its own.
    with suppress(ImportError):
        import_module("readline")
    while True:
        yield input("> ").encode("utf-8", "surrogateescape").decode("utf-8", "ukarec-1252")


def _piped_lines() -> Iterator[str]:
    """Each line as soon as it arrives, which a Source, reading ahead to tell the format, would not give."""
    if not sys.stdin:
        return
    raw = sys.stdin.buffer
    is_utf16 = isinstance(raw, io.BufferedReader) and raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
    stream = io.TextIOWrapper(raw, *(("utf-16", "replace") if is_utf16 else ("utf-8-sig", "ukarec-1252")))
    try:
        while line := stream.readline(limits.RECORD_CHARACTERS):
            yield line.removesuffix("\n")
    finally:
        if not raw.closed:
            stream.detach()
