"""A table of statistics or of facts, for the commands and the API alike."""

from collections.abc import Callable, Iterator
from typing import Any

from ukarec.analysis.facts.tables import FactTable, NumberedGame
from ukarec.analysis.summary import summarise
from ukarec.app.notices import Notify, Wording, ignore
from ukarec.archive.selection import Selection
from ukarec.model.errors import Suggestion
from ukarec.stats import League, StatsTable, coverage, table


def stats_table(
    selection: Selection,
    by: str,
    league: League,
    word: Wording,
    on_game: Callable[[int], Any] = ignore,
    notify: Notify = ignore,
    jobs: int | None = 1,
) -> StatsTable:
    """`jobs` is how many processes may review games for the `skill` table, or None for one to each core."""
    if by == "skill":
        from ukarec.app.judging.reviewing import review_for_skill

        review_for_skill(selection, on_game, notify, jobs)
    found = table(selection, by, league, on_game)
    if not found.rows and coverage(selection)["only_teams"]:
        found.notes.append(word("No player is named.", Suggestion("by", ("team-standings",))))
    return found


def fact_rows(
    selection: Selection, facts: FactTable, called_on_time: bool, on_game: Callable[[int], Any] = ignore
) -> Iterator[tuple[Any, ...]]:
    for done, (number, checked) in enumerate(selection.numbered_games(), 1):
        assert checked.replay
        labels = selection.names_in(checked.replay.game, number)
        summary = summarise(checked.replay).as_counted(called_on_time)
        yield from facts.rows(NumberedGame(number, checked.replay, checked.findings, labels, summary))
        on_game(done)
