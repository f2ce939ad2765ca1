"""The loop of live entry: prompt, read a line, save, and say what it showed."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import cast

from ukarec.app.live.recorder import Recorder
from ukarec.cli.console import ALL_WELL, SOME_ERROR, notify, tell
from ukarec.cli.recording import prompts
from ukarec.cli.suggestions import with_flags
from ukarec.formats.entry import ReadOptions
from ukarec.formats.source import Unreadable, text_stream
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted
from ukarec.model.rule_words import rules_in_words
from ukarec.render.findings_text import result_line
from ukarec.render.terminal import is_terminal

_UNDO, _QUIT, _HELP = ("undo", "u", "oops"), ("quit", "q", "exit", "stop", "done"), ("help",)


class Dialogue:
    def __init__(self, path: str, options: ReadOptions) -> None:
        self.options, self.is_typed = options, is_terminal(sys.stdin)
        self.recorder = Recorder(path, options, self.is_typed, notify)
        self.lines_refused = 0

    def run(self) -> int:
        """Returns the exit code."""
        self._greet()
        lines = enumerate(_typed_lines() if self.is_typed else _piped_lines(), 1)
        try:
            tell(prompts.prompt(self.recorder.session))
            for number, text in lines:
                if text.strip().lower() in _QUIT:
                    break
                if text.strip():
                    self._answer(number, text)
                    tell(prompts.prompt(self.recorder.session))
        except (KeyboardInterrupt, EOFError):
            tell("")
        return self._take_leave()

    def _greet(self) -> None:
        store, game = self.recorder.store, self.recorder.session.game
        doing = f"Resuming game {len(store.games)} of {store.path}" if store.games else f"Recording to {store.path}"
        rules = rules_in_words(game.rules)
        tell(f'{doing}, under the rules of {rules}. Every line is saved. Commands: "help", "undo", "quit".')
        if self.options.rules not in (None, game.rules):
            tell("A resumed game keeps its own rules, so --rules and --rule were not used.")

    def _answer(self, number: int, text: str) -> None:
        word = text.strip().lower()
        try:
            if word in _HELP:
                for line in prompts.HELP:
                    tell(line)
            elif word in _UNDO:
                self.recorder.undo()
            else:
                news = self.recorder.enter(text)
                for line in prompts.news_lines(self.recorder.session.game, news):
                    tell(line)
        except UkarecError as error:
            self.lines_refused += not self.is_typed
            why = with_flags(str(error), error.suggestion)
            tell(f"Not entered: {why}" if self.is_typed else f"Line {number} was not entered: {why}")

    def _take_leave(self) -> int:
        session, path = self.recorder.session, self.recorder.store.path
        if session.piles_wanted:
            tell("The last hand's piles were not all given, so they are saved as notes until the rest are.")
        if self.lines_refused:
            tell(f"{counted(self.lines_refused, 'line')} could not be entered, so check the moves that came after.")
        if self.recorder.is_saved:
            go_on = "" if session.replay.finished else " Run the same command to go on."
            tell(f"Saved in {path}: {result_line(session.replay)}.{go_on}")
        else:
            tell(f"Nothing was entered, so {path} was not written.")
        return ALL_WELL if self.recorder.is_valid and not self.lines_refused else SOME_ERROR


def _typed_lines() -> Iterator[str]:
    # Importing readline gives input() its editing keys. Windows has its own.
    with suppress(ImportError):
        import_module("readline")
    while True:
        # Bytes that the terminal's encoding lacks come as lone surrogates, which could not be saved.
        yield input("> ").encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _piped_lines() -> Iterator[str]:
    """Each line as soon as it arrives, which a Source, reading ahead to tell the format, would not give."""
    if not sys.stdin:
        return
    read_available = cast(io.BufferedIOBase, sys.stdin.buffer).read1
    stream = text_stream(iter(lambda: read_available(limits.MEGABYTE), b""))
    try:
        while line := stream.readline(limits.RECORD_CHARACTERS):
            yield line.removesuffix("\n")
    except Unreadable as error:
        raise UkarecError(f"Line {error.line} was not entered: {error}") from None
