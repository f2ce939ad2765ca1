"""Enter games a line at a time, saving after each, with undo."""

from dataclasses import replace

from ukarec.app.live.session import LiveSession, empty_game
from ukarec.app.live.state import LiveNews, news_between
from ukarec.app.live.store import Store
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.formats.entry import ReadOptions
from ukarec.replayer.game import Replay


class Recorder:
    """Resumes the file's last game, if it has one. A line that raises UkarecError changes nothing."""

    def __init__(self, path: str, options: ReadOptions, is_typed: bool = True, notify: Notify = ignore) -> None:
        self.store, self._notify = Store(path, options), notify
        games = tuple(self.store.games) or (empty_game(options.fallback_rules),)
        self.session = LiveSession(games, options.date_order, is_typed)
        self.is_saved = bool(self.store.games)
        self._history: list[tuple[LiveSession, str]] = []

    @property
    def is_valid(self) -> bool:
        """Whether the games entered or resumed have no error, and no pile is still to come."""
        entered = self.session.games[max(len(self.store.games) - 1, 0) :]
        return not self.session.piles_wanted and all(Replay(game).valid for game in entered)

    def enter(self, text: str) -> LiveNews:
        """Add one line of the text log."""
        before = self.session
        self._move_to(before.entered(text))
        if self.session.games != before.games:
            self._history.append((before, text.strip()))
        return news_between(before, self.session)

    def undo(self) -> None:
        """Take back the last line entered, or else the last thing in the record."""
        if not self._history:
            self._move_to(self.session.shortened())
            return
        earlier, text = self._history[-1]
        self._move_to(replace(earlier, remarks=(Notice(f'Took back "{text}".'),)))
        self._history.pop()

    def _move_to(self, session: LiveSession) -> None:
        """Only what is on disk counts as entered."""
        if session.games != self.session.games:
            backup = self.store.save(session.games)
            self.is_saved = True
            if backup:
                self._notify(
                    Notice(f"Saving rewrites this game without its comments. The file as typed is in {backup}.")
                )
        self.session = session
        for remark in session.remarks:
            self._notify(remark)
