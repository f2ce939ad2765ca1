"""Choose how to read the tables that have the same headings, and what to ask about them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.mapping.meanings import UNEXPLAINED
from ukarec.formats.sheets.proposer import clues, footers, guessed_cards, guessed_games, refusals, words
from ukarec.formats.sheets.proposer.arranging import Arrangement, arranged
from ukarec.formats.sheets.proposer.columns import NAMES, SCORES, SeenColumn, having, seen_columns
from ukarec.formats.sheets.proposer.questions import (
    SheetQuestion,
    TrialReading,
    own_points_question,
    reading_question,
    rivals,
    with_meanings,
)
from ukarec.formats.sheets.proposer.stated import by_heading, meanings_from, signature, told_text
from ukarec.formats.sheets.proposer.vocabulary import FIGURES
from ukarec.formats.sheets.reader.lines import is_a_total_word
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.sheets.reader.titles import context_of, said_by
from ukarec.model.findings import Finding

_ROWS_SAMPLED, _CELLS_SAMPLED, _MOST_GUESSES = 200, 6_000, 20
#: A reading that fits less is not proposed. One that fits more is surely of games.
_POSSIBLE, _CONVINCING, _NEAR = 0.45, 0.85, 0.15
#: A reading is of games if more than this share of its records have every side's names and points.
_FULL = 0.5


class TableProposal(NamedTuple):
    mapping: TableMapping
    #: How to read it, if that is open. Other questions wait for the answer.
    question: SheetQuestion | None = None
    #: Why it cannot be read, if it cannot.
    refusal: Finding | None = None
    #: Whether it is plainly meant as results, whatever else the source has.
    is_meant: bool = True
    #: Whether somebody has spoken of this very table.
    is_stated: bool = False
    #: Whether it is standings that ukarec wrote, beside which no guess is likely.
    is_our_export: bool = False


def sampled(rows: Sequence[Row], width: int) -> list[Row]:
    """The first rows that are neither titles nor totals."""
    most = max(min(_ROWS_SAMPLED, _CELLS_SAMPLED // width), 20)
    firsts = ((row, row.filled[0]) for row in rows[:most])
    return [
        row
        for row, first in firsts
        if (first.lower() == "final" or not is_a_total_word(first)) and (row.filled[1:] or not said_by(first, True))
    ]


class Chooser:
    def __init__(self, tables: Sequence[SheetTable], options: ReadOptions) -> None:
        self.tables, self.options = tables, options
        self.table = max(tables[:20], key=lambda table: min(len(table.rows), 8))
        self.rules, self.titled = options.fallback_rules, context_of(self.table.worksheet, self.table.above)
        self.stated_words: Mapping[str, str] = {}
        #: By column.
        self.told: dict[int, str] = {}

    def proposal(self, stated: TableMapping | None, amendments: dict[int, str]) -> TableProposal:
        headings = self.table.mapping.columns
        self.stated_words = stated.words if stated else {}
        if stated and signature(stated.columns) == signature(headings) and not amendments:
            said = {**self._with_words(stated).words, **stated.words, **self.options.words}
            return TableProposal(stated.model_copy(update={"words": said}))
        rows = [row for table in self.tables for row in table.rows[:_ROWS_SAMPLED] if row.line not in table.repeats]
        self.told = by_heading(self.options.club_columns, headings) | meanings_from(stated, headings) | amendments
        columns = seen_columns(headings, sampled(rows, len(headings)), self.told)
        usual = arranged(columns, self.rules, self.titled)
        if refusals.is_standings(usual) or refusals.lacks_players(usual):
            return self._refused(usual, not refusals.is_standings(usual))
        return self._usual(usual, columns) if usual.is_usual else self._guessed(usual, columns)

    def _refused(self, usual: Arrangement, may_be_meant: bool) -> TableProposal:
        unread = usual.mapping().model_copy(update={"shape": UNEXPLAINED})
        is_meant = may_be_meant and refusals.is_nearly_usual(usual)
        return TableProposal(
            unread,
            refusal=refusals.refusal(self.table, usual),
            is_meant=is_meant,
            is_our_export=refusals.is_our_export(usual),
        )

    def _asked(self, usual: Arrangement, trials: list[TrialReading]) -> TableProposal:
        proposed = {one.at: told_text(one) for one in trials[0].mapping.columns if one.meaning != UNEXPLAINED}
        if proposed.items() <= self.told.items():
            return TableProposal(trials[0].mapping)  # This very answer has been given.
        question = reading_question(self.table, trials, refusals.why_unsure(self.table, usual))
        is_meant = trials[0].fit > _CONVINCING or refusals.is_nearly_usual(usual)
        return TableProposal(trials[0].mapping, question, is_meant=is_meant)

    def _guessed(self, usual: Arrangement, columns: list[SeenColumn]) -> TableProposal:
        if not (trials := self._trials([usual, *self._guesses(columns)])):
            return self._refused(usual, True)
        best, *others = trials
        if question := own_points_question(self.table, best):
            return TableProposal(question.table or best.mapping, question)
        others = [one for one in others if one.fullness > _FULL or best.fullness <= _FULL]
        unprovable = [TrialReading(self.table, rival, self.options) for rival in rivals(best.mapping)]
        return self._asked(usual, [best, *unprovable, *others])

    def _with_words(self, mapping: TableMapping) -> TableMapping:
        """Where a heading shows which side a word is, that holds over what it was before the sides were changed."""
        found = words.side_words(self.tables, mapping) | words.verbs(self.tables, mapping) if mapping.is_read else {}
        return mapping.model_copy(update={"words": {**self.stated_words, **found, **self.options.words}})

    def _guesses(self, columns: list[SeenColumn]) -> Iterator[Arrangement]:
        """By the cells, and by parts of the headings. Of two that fit equally, the likelier comes first."""
        bare = clues.with_occasions(columns)
        worded = clues.with_occasions(clues.by_parts_of_headings(columns))
        guesses = chain(
            [bare],
            islice(guessed_games.guesses(bare, self.rules), _MOST_GUESSES),
            [worded],
            islice(guessed_games.guesses(worded, self.rules), _MOST_GUESSES if having(worded, "hand", "caller") else 0),
            guessed_cards.guesses(bare, self.rules),
            guessed_cards.guesses(worded, self.rules),
        )
        return (arranged(guess, self.rules, self.titled) for guess in guesses)

    def _trials(self, arrangements: Sequence[Arrangement]) -> list[TrialReading]:
        """The one that fits best, and those that come near. A later one must fit better than an earlier."""
        whole = {repr(one.mapping()): one for one in arrangements if not one.lacks and one.shape != "ignore"}
        ranked = []
        for rank, one in enumerate(whole.values()):
            trial = TrialReading(self.table, self._with_words(one.mapping()), self.options)
            # Words that are still to be explained are not held against a reading. Names left over are.
            fit = max(trial.fit, 0.8 * any(words.unknown_word_questions(trial)))
            spare = sum(column.meaning == UNEXPLAINED and column.kind in (*NAMES, SCORES) for column in one.columns)
            ranked += [(fit - rank / 200 - min(spare, 3) / 12, trial)] if fit > _POSSIBLE and trial.first else []
        ranked.sort(key=lambda pair: -pair[0])
        return [trial for merit, trial in ranked if merit > ranked[0][0] - _NEAR]

    def _usual(self, usual: Arrangement, columns: list[SeenColumn]) -> TableProposal:
        """Usual headings are believed, unless the cells show that they may mean something else."""
        mapping = self._with_words(usual.mapping())
        is_told = any(one.is_told for one in having(usual.columns, *FIGURES))
        is_open = any(not one.role and not one.is_told and one.filled for one in columns)
        is_plain = mapping.shape in ("game", "hand", "pair") and not is_open
        if is_told or is_plain or mapping.shape in ("ignore", "teams"):
            return TableProposal(mapping)
        trial = TrialReading(self.table, mapping, self.options)
        if mapping.shape in ("cross table", "home and away") and trial.first and not trial.fit:
            return self._refused(usual, False)
        if question := own_points_question(self.table, trial):
            return TableProposal(question.table or mapping, question)
        if fuller := self._fuller_readings(usual, trial, columns, is_open):
            return self._asked(usual, [fuller[0], trial])
        return TableProposal(mapping)

    def _fuller_readings(
        self, usual: Arrangement, trial: TrialReading, columns: list[SeenColumn], is_open: bool
    ) -> list[TrialReading]:
        """Opponents or scores may be in a column that is not understood, and opponents in the next row."""
        more = arranged(guessed_games.with_more_scores(columns, self.rules), self.rules, self.titled)
        if more.is_guessed:
            return self._trials([more])

        if trial.fullness > _FULL or clues.has_games(usual.columns):
            return []
        found = self._trials([one for one in self._guesses(columns) if one.is_guessed]) if is_open else []
        if usual.shape != "hand" and (not having(usual.columns, "name") or having(usual.columns, "partner")):
            paired = with_meanings(trial.mapping, {"score": "paired score"}).model_copy(update={"shape": "pair"})
            found += [one for one in [TrialReading(self.table, paired, self.options)] if len(one.scores) > 1]
        return [one for one in found if one.fullness > _FULL and one.fit > _CONVINCING]


def word_questions(tables: Sequence[SheetTable], mapping: TableMapping, options: ReadOptions) -> list[SheetQuestion]:
    mapped = [replace(table, mapping=mapping) for table in tables]
    found = [question for table in mapped for question in footers.footer_questions(table)]
    if {"won by", "outcome", "won"} & {one.meaning for one in mapping.columns} and mapping.shape != "hand":
        found += words.unknown_word_questions(TrialReading(tables[0], mapping, options))
    return list({question.choices[0].answer: question for question in reversed(found)}.values())[::-1]
