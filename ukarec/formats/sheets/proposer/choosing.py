"""Choose how to read the tables that have the same headings, and what to ask about them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.mapping.meanings import UNEXPLAINED
from ukarec.formats.sheets.proposer import clues, guessed_cards, guessed_games, words
from ukarec.formats.sheets.proposer.arranging import DECIDING, Arrangement, arranged
from ukarec.formats.sheets.proposer.columns import COUNT, NAME, NAMES, SCORES, SeenColumn, having, seen_columns
from ukarec.formats.sheets.proposer.questions import (
    SheetQuestion,
    Trial,
    own_points_question,
    reading_question,
    rivals,
    with_meanings,
)
from ukarec.formats.sheets.proposer.stated import by_heading, meanings_from, signature
from ukarec.formats.sheets.proposer.vocabulary import FIGURES
from ukarec.formats.sheets.reader.lines import is_a_total_word
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.sheets.reader.titles import context_of, said_by
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding, malformed

_ROWS_SAMPLED, _CELLS_SAMPLED, _MOST_GUESSES = 200, 6_000, 20
#: A reading that fits less is not proposed. One that fits more is surely of games.
_POSSIBLE, _CONVINCING, _NEAR = 0.45, 0.85, 0.15
_FULL = 0.5
_LACKS = {
    "pair 1": "the first side", "pair 2": "the second side", "score 1": "the first side's score",
    "score 2": "the second side's score", "name": "whose row it is", "partner": "the partner", "score": "the score",
}  # fmt: skip
_OF_STANDINGS = {"played", "won", "wins", "lost", "losses", "p", "pld", "gp", "w", "l"}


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


def sampled(rows: Sequence[Row], width: int) -> list[Row]:
    """The first rows that are neither titles nor totals."""
    most = max(min(_ROWS_SAMPLED, _CELLS_SAMPLED // width), 20)
    firsts = ((row, row.filled[0]) for row in rows[:most])
    return [
        row
        for row, first in firsts
        if (first.lower() == "final" or not is_a_total_word(first)) and (row.filled[1:] or not said_by(first, True))
    ]


def is_nearly_usual(usual: Arrangement) -> bool:
    """Whether its headings have too many of a score sheet's words to be anything else."""
    names = sum(
        1 + (one.kind == "pairs")
        for one in having(usual.columns, "side", "pair", "name", "partner", "player", "seat", "opponents")
        if one.kind != COUNT
    )
    sided = [one for one in having(usual.columns, *FIGURES) if one.side or one.number]
    is_told = any(one.is_told and one.role in DECIDING for one in usual.columns)
    return (
        names >= 3
        or is_told
        or (usual.shape == "game" and len(sided) == 2)
        or len(having(usual.columns, "dealer", "caller", "trump", "tricks")) > 1
    )


class Chooser:
    def __init__(self, tables: Sequence[SheetTable], options: ReadOptions) -> None:
        self.tables, self.options = tables, options
        self.table = max(tables[:20], key=lambda table: min(len(table.rows), 8))
        self.rules, self.has_occasion = options.fallback_rules, bool(context_of(self.table.worksheet, self.table.above))
        self.stated_words: Mapping[str, str] = options.words

    def proposal(self, stated: TableMapping | None, amendments: dict[int, str]) -> TableProposal:
        blank = self.table.mapping
        self.stated_words = {**(stated.words if stated else {}), **self.options.words}
        if stated and signature(stated.columns) == signature(blank.columns) and not amendments:
            return TableProposal(self._with_words(stated))
        rows = [row for table in self.tables for row in table.rows[:_ROWS_SAMPLED] if row.line not in table.repeats]
        told = by_heading(self.options.club_columns, blank.columns) | meanings_from(stated, blank.columns) | amendments
        columns = seen_columns(blank.columns, sampled(rows, len(blank.columns)), told)
        usual = arranged(columns, self.rules, self.has_occasion)
        counts = {one.words for one in columns if one.kind == COUNT and not one.is_told}
        # The standings that ukarec itself writes have a column for each night.
        is_standings = {"place", "match points"} <= counts or (not usual.is_usual and len(counts & _OF_STANDINGS) > 1)
        if usual.is_usual and not (is_standings and usual.shape == "cards"):
            return self._usual(usual, columns)
        is_for_two = (
            usual.lacks == ["side 1 player 2", "side 2 player 2"]
            and not having(columns, "name")
            and all(one.role for one in columns if one.kind == NAME)
        )
        trials = [] if is_standings or is_for_two else self._trials([usual, *self._guesses(columns)])
        if not trials:
            unread = usual.mapping().model_copy(update={"shape": UNEXPLAINED})
            refusal = self._refusal(usual, is_standings)
            return TableProposal(unread, refusal=refusal, is_meant=is_nearly_usual(usual) and not is_standings)
        best = trials[0]
        if question := own_points_question(self.table, best):
            return TableProposal(question.table or best.mapping, question)
        trials = [one for one in trials if one.fullness > _FULL or best.fullness <= _FULL]
        others = [Trial(self.table, rival, self.options) for rival in rivals(best.mapping)]
        question = reading_question(self.table, [best, *others, *trials[1:]], self._why(usual))
        return TableProposal(best.mapping, question, is_meant=best.fit > _CONVINCING or is_nearly_usual(usual))

    def _with_words(self, mapping: TableMapping) -> TableMapping:
        found = words.side_words(self.tables, mapping) | words.verbs(self.tables, mapping) if mapping.is_read else {}
        return mapping.model_copy(update={"words": found | dict(self.stated_words)})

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
        return (arranged(guess, self.rules, self.has_occasion) for guess in guesses)

    def _trials(self, arrangements: Sequence[Arrangement]) -> list[Trial]:
        """The one that fits best, and those that come near. A later one must fit better than an earlier."""
        whole = {repr(one.mapping()): one for one in arrangements if not one.lacks and one.shape != "ignore"}
        ranked = []
        for rank, one in enumerate(whole.values()):
            trial = Trial(self.table, self._with_words(one.mapping()), self.options)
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
        trial = Trial(self.table, mapping, self.options)
        if mapping.shape in ("cross table", "home and away") and trial.first and not trial.fit:
            unread = mapping.model_copy(update={"shape": UNEXPLAINED})
            return TableProposal(unread, refusal=self._refusal(usual), is_meant=False)
        if question := own_points_question(self.table, trial):
            return TableProposal(question.table or mapping, question)
        if fuller := [one for one in self._fuller_readings(usual, trial, columns, is_open) if one.fit > _CONVINCING]:
            return TableProposal(fuller[0].mapping, reading_question(self.table, [fuller[0], trial], self._why(usual)))
        return TableProposal(mapping)

    def _fuller_readings(
        self, usual: Arrangement, trial: Trial, columns: list[SeenColumn], is_open: bool
    ) -> list[Trial]:
        """Opponents or scores may be in a column that is not understood, and opponents in the next row."""
        more = arranged(guessed_games.with_more_games(columns, self.rules), self.rules, self.has_occasion)
        if usual.shape == "game" and more.is_guessed:
            return self._trials([more])
        if trial.fullness > _FULL or clues.has_games(usual.columns):
            return []
        found = self._trials([one for one in self._guesses(columns) if one.is_guessed]) if is_open else []
        if usual.shape != "hand" and (not having(usual.columns, "name") or having(usual.columns, "partner")):
            paired = with_meanings(trial.mapping, {"score": "paired score"}).model_copy(update={"shape": "pair"})
            found += [one for one in [Trial(self.table, paired, self.options)] if len(one.scores) > 1]
        return [one for one in found if one.fullness > _FULL]

    def _why(self, usual: Arrangement) -> str:
        odd = list(dict.fromkeys(quoted(one.title) for one in usual.columns if one.title and not one.role))
        if odd:
            return f"Headings not understood: {listed(odd[:8])}."
        if usual.lacks == ["round"]:
            return "Nothing shows which game or night these points are from."
        return "The headings can be read in more than one way." if self.table.headings else "There are no headings."

    def _refusal(self, usual: Arrangement, is_standings: bool = False) -> Finding:
        place = self.table.place(self.table.line)
        if "side 2 player 2" in usual.lacks:
            message = "A game has only two players here. Add the others or, if the games were for two, say so."
            return malformed(message, *place, Suggestion("rule", ("players=2",)))
        if is_standings:
            return malformed(
                "These look like standings, which do not show the games. Give the games that they sum up.", *place
            )
        if usual.lacks and is_nearly_usual(usual):
            lacks = listed(_LACKS.get(one, one) for one in usual.lacks)
            what = f"This looks like a score sheet, but it has no column for {lacks}."
        else:
            what = "A score sheet needs columns for who played, and for the winner or a score that a game can have."
        message = f"{self._why(usual)} {what} Add what is missing, or say what each column means."
        return malformed(
            message.removeprefix("The headings can be read in more than one way. "), *place, Suggestion("column")
        )


def word_questions(tables: Sequence[SheetTable], mapping: TableMapping, options: ReadOptions) -> list[SheetQuestion]:
    mapped = [replace(table, mapping=mapping) for table in tables]
    found = [question for table in mapped for question in words.footer_questions(table)]
    if {"won by", "outcome", "won"} & {one.meaning for one in mapping.columns} and mapping.shape != "hand":
        found += words.unknown_word_questions(Trial(tables[0], mapping, options))
    return list({question.choices[0].answer: question for question in reversed(found)}.values())[::-1]
