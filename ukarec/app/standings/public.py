"""Statistics and facts, as the public API offers them."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

from ukarec.analysis.facts.tables import TABLES
from ukarec.app.club.league import RANKING_SETTINGS, one_of, parse_league
from ukarec.app.club.settings import Club
from ukarec.app.notices import Notice
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input, find_inputs
from ukarec.app.reading.stated import ANSWERS, Stated
from ukarec.app.standings.figures import fact_rows, stats_table
from ukarec.app.standings.keywords import FilterKeywords, Keywords, Path, RankingKeywords
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Selection
from ukarec.formats.json.records import json_line
from ukarec.model.errors import UkarecError, counted
from ukarec.model.problems import refused_in_words
from ukarec.model.record import Game, validated_copy
from ukarec.stats import VIEWS
from ukarec.stats.totals import notes_on

Source = Path | Game | Iterable[Path | Game]
_GAMES = "<games>"


class Rows(list[dict[str, Any]]):
    """A list of dicts that all have the same keys."""

    def __init__(self, rows: Iterable[dict[str, Any]] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        #: What was assumed, pooled or left out: all that the command says on standard error.
        self.notes = list(notes)


def _inputs(source: Source) -> list[str | Input]:
    """The paths as they are. Games become one file in memory, so that they are counted just as a file's are."""
    is_one = isinstance(source, str | bytes | Game | Mapping) or not isinstance(source, Iterable)
    several: Any = [source] if is_one else source
    inputs: list[str | Input] = []
    lines: list[bytes] = []
    for item in several:
        if isinstance(item, str) and (item.startswith("{") or "\n" in item):
            raise UkarecError("This looks like a game's text, and not a path. Give ukarec.loads(text).")
        if isinstance(item, str | os.PathLike):
            inputs.append(os.fspath(item))
        elif not isinstance(item, Game):
            raise UkarecError(f"A source is a path, a Game or several of them, and not {type(item).__name__}.")
        else:
            with refused_in_words(Game, f"Game {len(lines) + 1}: "):
                lines.append(json_line(validated_copy(item)).encode("utf-8", "backslashreplace"))
    if not (inputs or lines):
        raise UkarecError("No games were given. If they came from an iterator, it may have been used up already.")
    return [*inputs, Input(_GAMES, data=b"\n".join(lines))] if lines else inputs


class Query:
    """One call's sources and keywords. It keeps its notices, where a command would print them."""

    def __init__(self, source: Source, keywords: Keywords, asks_for_rules: bool = True) -> None:
        self.keywords, self.notices = keywords, list[Notice]()
        inputs = _inputs(source)
        paths = [given for given in inputs if isinstance(given, str)]
        if (club_file := keywords.text("club")) is not None:
            find_inputs([club_file])
        stated, chosen = Stated(paths, club_file), keywords.reading()
        options = replace(stated.read_options(chosen, paths), ask_for_rules=asks_for_rules)
        club = stated.club or Club()
        self.filters = club.filters(keywords.filters(), chosen.date_order)
        self.league = parse_league(base=club.league, **{name: keywords.given.get(name) for name in RANKING_SETTINGS})
        self.batch = Batch(inputs, options, self.notices.append)
        self.held = 0

    def _worded(self, notice: Notice) -> str:
        source, finding = notice.origin or (None, None)
        place = "" if finding is None else f"{source}, line {finding.line}: " if finding.line else f"{source}: "
        return place + self.keywords.worded(notice.text, notice.suggestion)

    @property
    def notes(self) -> list[str]:
        return list(map(self._worded, self.notices))

    def _notes_of(self, severity: str) -> list[str]:
        return [self._worded(one) for one in self.notices if one.origin and one.origin[1].severity == severity]

    def refuse_as_unreadable(self) -> UkarecError:
        return UkarecError((self._notes_of("error") or self.notes or ["No game could be read."])[0])

    @contextmanager
    def selection(self) -> Iterator[Selection]:
        with selected(self.batch, self.filters, self.keywords.choice("answer", ANSWERS)) as selection:
            if self.batch.unreadable and not Selection(selection.archive).count:
                raise self.refuse_as_unreadable()
            yield selection
            self.held = len(selection.held)

    def warn_of_games_left_out(self) -> None:
        """Rows alone would not show it."""
        warnings_given = []
        if unreadable := self.batch.unreadable:
            why = " ".join(self._notes_of("error")[:1])
            warnings_given.append(f"Left out {counted(unreadable, 'game')} that could not be read. {why}")
        if self.held:
            warnings_given.append(f"Left out {counted(self.held, 'held game')}. {self.notes[-1]}")
        if warnings_given:
            warnings.warn(" ".join(warnings_given), stacklevel=5)


@contextmanager
def query(source: Source, given: Mapping[str, Any], allowed: type, asks_for_rules: bool = True) -> Iterator[Query]:
    """Errors come out with their remedies worded as keywords. `allowed` is the TypedDict of those."""
    keywords = Keywords(given, allowed.__annotations__)
    try:
        yield (made := Query(source, keywords, asks_for_rules))
    except UkarecError as error:
        raise UkarecError(keywords.worded(str(error), error.suggestion)) from None
    made.warn_of_games_left_out()


def statistics(source: Source, by: str = "player", **options: Unpack[RankingKeywords]) -> Rows:
    """The rows of `ukarec stats --format json`. Each option is one of the command's, with underscores for hyphens."""
    by = one_of(VIEWS, "by", str(by).replace("_", "-"))
    with query(source, options, RankingKeywords) as asked, asked.selection() as selection:
        found = stats_table(selection, by, asked.league, asked.keywords.worded, notify=asked.notices.append)
    return Rows(map(found.flat, found.rows), [*asked.notes, *found.notes])


def facts(source: Source, per: str = "hand", **filters: Unpack[FilterKeywords]) -> Rows:
    """The rows of `ukarec facts --format json`: one for each `game`, `player`, `hand`, `seat` or `bid`."""
    table = TABLES[one_of(TABLES, "per", per)]
    with query(source, filters, FilterKeywords) as asked, asked.selection() as selection:
        found = fact_rows(selection, table, asked.league.called_on_time)
        rows = Rows(dict(zip(table.columns, row, strict=True)) for row in found)
        notes = notes_on(selection, "with_errors", pools=False)
    rows.notes = [*asked.notes, *notes]
    return rows
