"""What `archive add` says of the games and names that it meets."""

import sys
from collections import Counter

from ukarec.archive.adding import ADDED, KEPT_ASIDE, KNOWN, REVISED, Outcome
from ukarec.cli.console import out_style, say, say_json, tell
from ukarec.errors import counted, quoted

_MOST_TOLD = 20


class Teller:
    """Says what became of the games that were not simply added."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: Counter[str] = Counter()
        self.marked = 0

    def __call__(self, outcome: Outcome) -> None:
        action, game, checked, resembles, outdated = outcome
        entry = checked.entry
        self.marked += bool(checked.findings) and action in (ADDED, REVISED)
        if self._as_json:
            place = {"source": entry.source, "source_game": entry.number}
            say_json(place | {"action": action, "game": game, "resembles": resembles, "valid": checked.valid})
        if resembles:
            what = (
                f"is like game {resembles}, but not certainly the same, so both are kept. "
                f"If they are one game, `ukarec archive remove` the wrong one: {resembles} or the new {game}."
            )
        elif action == REVISED:
            what = f"is now the current revision of game {game}. The earlier ones are kept."
        elif action == KEPT_ASIDE:
            what = f"differs from game {game} but leaves out much of it, so it is kept aside and the game is unchanged."
        elif outdated:
            what = f"is an earlier revision of game {game}, which is unchanged. To go back, remove the game and add it."
        else:
            return
        self._told[action] += 1
        if self._told[action] <= _MOST_TOLD:
            tell(f"{entry.source}, game {entry.number}, {what}")

    def finish(self, path: str, tally: Counter[str], unreadable: int, likely: list[tuple[str, str]]) -> None:
        if not self._as_json:
            others = {REVISED: "revised", KEPT_ASIDE: "kept aside", KNOWN: "already there"}
            rest = "".join(f", {tally[action]:,} {words}" for action, words in others.items() if tally[action])
            say([out_style().line(f"{path}: {counted(tally[ADDED], 'game')} added{rest}.")])
        sys.stdout.flush()
        if untold := sum(max(count - _MOST_TOLD, 0) for count in self._told.values()):
            tell(f"The like is true of {counted(untold, 'more game')}. --format json gives a line for each.")
        if self.marked:
            tell(f"Kept as written, and marked: {counted(self.marked, 'game')} with findings. See `ukarec validate`.")
        if unreadable:
            tell(f"Left out {counted(unreadable, 'game')} that could not be read.")
        for odd, usual in likely[:_MOST_TOLD]:
            tell(alias_suggestion(path, odd, usual))


def alias_suggestion(path: str, odd: str, usual: str) -> str:
    return f'{odd} may be {usual}. If so: ukarec archive alias "{path}" {quoted(odd, 400)} {quoted(usual, 400)}'
