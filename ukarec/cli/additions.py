"""What `archive add` says of the games and names that it meets."""

import sys
from collections import Counter
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from ukarec.app.games.lines import summary_of
from ukarec.app.importing.adding import Imported
from ukarec.app.importing.doubts import ImportQuestion
from ukarec.archive.adding import HELD, Outcome
from ukarec.archive.doubts import REASONS
from ukarec.archive.revising import ADDED, KEPT_ASIDE, KNOWN, REVISED, WITHDRAWN
from ukarec.cli.console import out_style, say, tell, to_json
from ukarec.model.errors import counted, quoted

_MOST_TOLD = 20
_JSON_BYTES_IN_MEMORY = 16_000_000


def _message(outcome: Outcome) -> str | None:
    game, entry = outcome.game, outcome.checked.entry
    was = summary_of(outcome.before.replay) if outcome.before and outcome.before.replay else ""
    if outcome.is_restored and outcome.action == WITHDRAWN:
        return f"Game {game} does not count in the backup, so it is withdrawn, and kept on record: {was}."
    if outcome.is_restored and outcome.action == REVISED:
        return f"Game {game} is now as the backup has it. The record that it replaces is kept: {was}."
    if outcome.is_restored and outcome.is_back and not outcome.resembles:
        return f"Game {game} counts again, as in the backup."
    if outcome.action == WITHDRAWN:
        return f"Game {game} is not in the newer record, so it is withdrawn, and kept on record: {was}."
    if outcome.resembles:
        what = f"is like game {outcome.resembles}, so it is held as game {game}. {REASONS[outcome.reason]}"
    elif outcome.stays_withdrawn:
        what = f"is game {game}, which was withdrawn and does not count. `ukarec archive restore` brings it back."
    elif outcome.action == REVISED:
        what = f"is now the current revision of game {game}. The earlier one is kept: {was}."
    elif outcome.action == KEPT_ASIDE:
        what = f"differs from game {game} but leaves out much of it, so it is kept aside and the game is unchanged."
    elif outcome.is_back:
        what = f"is game {game}, which was withdrawn and now counts again."
    elif outcome.is_overruled:
        what = f"differs from game {game}, which you said stands. `ukarec archive ask-again` takes that answer back."
    elif outcome.outdated:
        what = f"is an earlier revision of game {game}, which is unchanged. To go back to it, add --replace."
    else:
        return None
    return f"{entry.source}, game {entry.number}, {what}"


class Teller:
    """Says what became of the games that were not simply added."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: Counter[str] = Counter()
        self.marked = self._untold = 0
        # A line that says "added" waits until that is so: whatever stops the import before then undoes it.
        self._json = SpooledTemporaryFile(_JSON_BYTES_IN_MEMORY, "w+", encoding="utf-8")  # noqa: SIM115

    def __call__(self, outcome: Outcome) -> None:
        action, checked = outcome.action, outcome.checked
        entry = checked.entry
        self.marked += action in (ADDED, REVISED) and any(one.severity != "note" for one in checked.findings)
        if self._as_json:
            place = {"source": entry.source, "source_game": entry.number, "action": ADDED if action == HELD else action}
            doubt = {"held": action == HELD, "resembles": outcome.resembles}
            print(to_json(place | {"game": outcome.game} | doubt | {"valid": checked.valid}), file=self._json)
        if message := _message(outcome):
            self._told[action] += 1
            # Every result that leaves the standings is named.
            if self._told[action] <= _MOST_TOLD or action == WITHDRAWN:
                tell(message)
            else:
                self._untold += 1

    def finish(self, path: str, tally: Counter[str]) -> None:
        with self._json as lines:
            lines.seek(0)
            for line in lines:
                sys.stdout.write(line)
        if not self._as_json:
            others = {
                HELD: "held",
                REVISED: "revised",
                WITHDRAWN: "withdrawn",
                KEPT_ASIDE: "kept aside",
                KNOWN: "already there",
            }
            rest = "".join(f", {tally[action]:,} {words}" for action, words in others.items() if tally[action])
            say([out_style().line(f"{path}: {counted(tally[ADDED], 'game')} added{rest}.")])
        sys.stdout.flush()
        if untold := self._untold:
            tell(f"The like is true of {counted(untold, 'more game')}. --format json gives a line for each.")
        if self.marked:
            tell(f"Kept as written, and marked: {counted(self.marked, 'game')} with findings. See `ukarec validate`.")


def _lacking_lines(question: ImportQuestion) -> list[str]:
    return [f"  Not in this: game {line.number}, {line.text}" for line in question.lacking[:_MOST_TOLD]]


def _question_lines(path: str, question: ImportQuestion) -> Iterator[str]:
    if not question.held:
        # What a file has lost since its own last import has a notice already.
        if question.earlier_sources != [question.source]:
            yield f"{question.sentence} To withdraw what it lacks, add it again with --answer replaces."
            yield from _lacking_lines(question)
        return
    yield f"{question.sentence} Until you say what they are, they are not counted."
    for pair in [pair for pair in question.pairs if not pair.agrees][:_MOST_TOLD]:
        yield f"  Game {pair.stored.number} has {pair.stored.text}"
        yield f"    but this has {pair.held.text}"
    if question.agreeing:
        yield f"  Just the same in both: {counted(question.agreeing, 'result')}."
    yield from _lacking_lines(question)
    meanings = {"corrects": "Does it correct them?"}
    if question.lacking:
        meanings["replaces"] = f"Does it replace them, withdrawing the {question.lacking_count:,} that it lacks?"
    meanings |= {"same": "Is it the same games from another hand?", "more": "Is it more games?"}
    yield from (f'{ask}  ukarec archive answer "{path}" {word} {question.number}' for word, ask in meanings.items())


def tell_of_import(path: str, imported: Imported) -> None:
    if imported.unreadable:
        tell(f"Left out {counted(imported.unreadable, 'game')} that could not be read.")
    for odd, usual in imported.likely_aliases[:_MOST_TOLD]:
        tell(alias_suggestion(path, odd, usual))
    for question in imported.questions[:_MOST_TOLD]:
        for line in _question_lines(path, question):
            tell(line)


def alias_suggestion(path: str, odd: str, usual: str) -> str:
    return f'{odd} may be {usual}. If so: ukarec archive alias "{path}" {quoted(odd, 400)} {quoted(usual, 400)}'
