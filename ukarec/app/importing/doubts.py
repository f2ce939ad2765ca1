"""Show the games that are held, and settle them: a pair at a time, or with one answer for a whole import."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from ukarec.analysis.validation import check
from ukarec.app.games.changes import changing
from ukarec.app.games.differences import Difference, differences
from ukarec.app.games.editing import counting
from ukarec.app.games.lines import GameLine, line_of, summary_of
from ukarec.app.notices import Notify, ignore
from ukarec.archive import doubts, holding, revisions, taking_back
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.backup_folder import Occasion
from ukarec.archive.connection import Archive
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.finding import Finder
from ukarec.archive.holding import Answer, HeldImport
from ukarec.archive.likeness import FULLNESS
from ukarec.archive.revisions import Revision
from ukarec.archive.selection import opened
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.replayer.game import Replay

_MOST_SHOWN = 60


class Doubt(NamedTuple):
    #: The one that counts, and the one that is held.
    games: tuple[int, int]
    reason: str
    #: Each game in a line, and where it came from.
    summaries: tuple[str, str]
    sources: tuple[str, str]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"held": self.games[1]}


def place_of(revision: Revision) -> str:
    return f"{revision.source}, game {revision.source_game}"


def doubts_in(archive: Archive) -> Iterator[Doubt]:
    for row in doubts.unsettled(archive):
        one, other = revisions.current_in(archive, row.game), revisions.current_in(archive, row.other)
        summaries = summary_of(Replay(one.read())), summary_of(Replay(other.read()))
        yield Doubt((row.game, row.other), row.why, summaries, (place_of(one), place_of(other)))


def list_doubts(path: str) -> list[Doubt]:
    with opened(path) as archive:
        return list(doubts_in(archive))


def held_games(archive: Archive) -> set[int]:
    return {row.other for row in doubts.unsettled(archive)}


class HeldPair(NamedTuple):
    stored: GameLine
    held: GameLine
    #: Whether they agree on who played, on which night, in which round, and on the score.
    agrees: bool
    why: str
    #: From the stored record to the held one.
    differences: list[Difference]


class ImportQuestion(NamedTuple):
    """What to ask about one import, with what each answer would change. Long lists are cut short."""

    #: That of its first held game, by which it is answered. 0 if none is held, and it only lacks some games.
    number: int
    source: str
    earlier_sources: list[str]
    held: int
    agreeing: int
    #: Those that differ come first.
    pairs: list[HeldPair]
    #: The earlier sources' games of the same nights that it does not have.
    lacking: list[GameLine]
    lacking_count: int

    @property
    def sentence(self) -> str:
        earlier = listed(self.earlier_sources) or "the archive"
        if not self.held:
            return f"{self.source} has the games of {earlier}, all but {self.lacking_count:,}."
        like = "looks like one" if self.held == 1 else "look like ones"
        return f"{counted(self.held, 'result')} in {self.source} {like} already here, from {earlier}."


def _source_name(first: Revision) -> str:
    """Without a computer's folders."""
    if first.content == "-":
        return "the tables" if first.is_from_a_table else "the typed results"
    return PureWindowsPath(first.source).name


def _line(finder: Finder, game: int) -> GameLine:
    return line_of(check(revisions.current_in(finder.archive, game).entry()), game)


def _agrees(finder: Finder, row: DoubtRow) -> bool:
    two = finder.compare(revisions.current_in(finder.archive, row.game), finder.outline_of(row.other))
    return bool(two and two.agrees)


def _pair(finder: Finder, row: DoubtRow, agrees: bool) -> HeldPair:
    stored, held = (revisions.current_in(finder.archive, game).read() for game in (row.game, row.other))
    return HeldPair(_line(finder, row.game), _line(finder, row.other), agrees, row.why, differences(stored, held))


def question_about(archive: Archive, source: str, rows: list[DoubtRow], lacking: list[int]) -> ImportQuestion:
    finder = Finder(archive, 0)
    compared = sorted(((_agrees(finder, row), row) for row in rows), key=lambda pair: pair[0])
    earlier = (revisions.history(archive, game)[0] for game in [row.game for row in rows] or lacking)
    held = {row.other for row in rows}
    return ImportQuestion(
        number=min(held, default=0),
        source=_source_name(revisions.history(archive, min(held))[0]) if held else PureWindowsPath(source).name,
        earlier_sources=[name for name, _ in Counter(map(_source_name, earlier)).most_common(3)],
        held=len(held),
        agreeing=len({row.other for agrees, row in compared if agrees}),
        pairs=[_pair(finder, row, agrees) for agrees, row in compared[:_MOST_SHOWN]],
        lacking=[_line(finder, game) for game in lacking[:_MOST_SHOWN]],
        lacking_count=len(lacking),
    )


def questions_in(archive: Archive) -> Iterator[ImportQuestion]:
    """One for each import that has games held, the earliest first."""
    for held in holding.held_imports(archive):
        yield question_about(archive, held.source, held.doubts, holding.lacking_from(archive, held))


def question_on(archive: Archive, game: int) -> ImportQuestion | None:
    """That of the import that this game came in with, if the game is held."""
    for held in holding.held_imports(archive):
        if any(row.other == game for row in held.doubts):
            return question_about(archive, held.source, held.doubts, holding.lacking_from(archive, held))
    return None


def _imports_with(archive: Archive, game: int | None) -> list[HeldImport]:
    found = [one for one in holding.held_imports(archive) if game in (None, *(row.other for row in one.doubts))]
    if game is not None and not found:
        raise UkarecError(f"Game {game} is not held, so there is nothing to answer. It may have been settled already.")
    return found


def answer_question(
    path: str,
    answer: Answer,
    game: int | None = None,
    on_outcome: Callable[[Outcome], None] = ignore,
    notify: Notify = ignore,
    totals: bool = True,
) -> Counter[str]:
    """Settle the import that this held game came in with, or every import. Returns how many games met each action."""
    backup = Occasion.REPLACEMENT if answer is Answer.REPLACES else None
    with changing(path, notify, totals=totals, backup=backup) as archive:
        adder = Adder(archive, on_outcome)
        found = _imports_with(archive, game)
        while found:
            for held in found:
                holding.settle(adder, held, answer)
            # A merged game passes its other doubts on to the one that stands for it.
            found = holding.held_imports(archive) if game is None else []
        return adder.tally


def ask_again(archive: Archive, source_key: str) -> int:
    """Take back the last answer about a source. Returns how many of its games are held again."""
    if not (rows := taking_back.answered_doubts(archive, source_key)):
        raise UkarecError("No answer about that source stands, so there is none to take back.")
    taking_back.take_back(Adder(archive), rows)
    return len({row.other for row in rows})


def _two(archive: Archive, one: int, other: int) -> tuple[list[Revision], list[Revision]]:
    if one == other:
        raise UkarecError(f"Game {one} is named twice. Give the numbers of two games.")
    return counting(archive, one), counting(archive, other)


class Merger(NamedTuple):
    #: Each record in a line.
    stands: str
    leaves: str
    #: From the record that leaves to the one that stands.
    differences: list[Difference]


def merge_games(path: str, keep: int, other: int, notify: Notify = ignore, totals: bool = True) -> Merger:
    """Count two games as one, with the number and record of `keep`."""
    with changing(path, notify, totals=totals) as archive:
        stands, leaves = (revisions.current_of(history).read() for history in _two(archive, keep, other))
        if FULLNESS.get(stands.kind, -1) < FULLNESS.get(leaves.kind, -1):
            raise UkarecError(
                f"Game {keep} is only a {stands.kind}, and game {other} tells more. "
                f"Keep game {other}, or withdraw it if it is wrong."
            )
        holding.merge(adder := Adder(archive), keep, other, "merged by hand")
        adder.finish()
        return Merger(summary_of(Replay(stands)), summary_of(Replay(leaves)), differences(leaves, stands))


def separate_pairs(
    path: str, pairs: Iterable[tuple[int, int]] | None, notify: Notify = ignore, totals: bool = True
) -> int:
    """Settle that each pair is two games; or, for None, every pair in doubt. Returns how many there were."""
    with changing(path, notify, totals=totals) as archive:
        settled = [row[:2] for row in doubts.unsettled(archive)] if pairs is None else list(pairs)
        for one, other in settled:
            _two(archive, one, other)
            doubts.separate(archive, one, other)
    return len(settled)


def separate_games(path: str, one: int, other: int, notify: Notify = ignore, totals: bool = True) -> None:
    separate_pairs(path, [(one, other)], notify, totals)
