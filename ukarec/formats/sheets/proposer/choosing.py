"""Choose how to read the tables that have the same headings, and what to ask about them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.mapping.meanings import UNEXPLAINED
from ukarec.formats.sheets.proposer import contents, words
from ukarec.formats.sheets.proposer.arranging import DECIDING, Arrangement, arranged
from ukarec.formats.sheets.proposer.columns import COUNT, NAME, NAMES, SCORES, SeenColumn, having, seen_columns
from ukarec.formats.sheets.proposer.questions import SheetQuestion, Trial, reading_question, rivals, with_meanings
from ukarec.formats.sheets.proposer.stated import by_heading, meanings_from, signature
from ukarec.formats.sheets.proposer.vocabulary import FIGURES
from ukarec.formats.sheets.reader.lines import is_a_total_word
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.sheets.reader.titles import context_of, said_by
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding, malformed

_ROWS_SAMPLED, _CELLS_SAMPLED, _MOST_GUESSES = 200, 6_000, 24
#: A reading that fits less is not proposed. One that fits more is surely of games.
_POSSIBLE, _CONVINCING, _NEAR = 0.45, 0.85, 0.15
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
        is_for_two = usual.lacks == ["side 1 player 2", "side 2 player 2"] and all(
            one.role for one in columns if one.kind == NAME
        )
        trials = [] if is_standings or is_for_two else self._trials([usual, *self._guesses(columns)])
        if not trials:
            unread = usual.mapping().model_copy(update={"shape": UNEXPLAINED})
            refusal = self._refusal(usual, is_standings)
            return TableProposal(unread, refusal=refusal, is_meant=is_nearly_usual(usual) and not is_standings)
        best = trials[0]
        others = [Trial(self.table, rival, self.options) for rival in rivals(best.mapping)]
        question = reading_question(self.table, [best, *others, *trials[1:]], self._why(usual))
        return TableProposal(best.mapping, question, is_meant=best.fit > _CONVINCING or is_nearly_usual(usual))

    def _with_words(self, mapping: TableMapping) -> TableMapping:
        found = words.side_words(self.tables, mapping) | words.verbs(self.tables, mapping) if mapping.is_read else {}
        return mapping.model_copy(update={"words": found | dict(self.stated_words)})

    def _guesses(self, columns: list[SeenColumn]) -> Iterator[Arrangement]:
        for guess in islice(contents.guesses(columns, self.rules), _MOST_GUESSES):
            yield arranged(guess, self.rules, self.has_occasion)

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
        scores = [one for one in usual.columns if one.meaning == "score"]
        if mapping.shape not in ("cards", "player", "cross table", "home and away") or any(
            one.is_told for one in scores
        ):
            return TableProposal(mapping)
        trial = Trial(self.table, mapping, self.options)
        if not trial.first:
            return TableProposal(mapping)
        if mapping.shape in ("cross table", "home and away") and not trial.fit:
            return TableProposal(
                mapping.model_copy(update={"shape": UNEXPLAINED}), refusal=self._refusal(usual), is_meant=False
            )
        if own := self._as_own_points(trial):
            return TableProposal(
                own.mapping, reading_question(self.table, [own, trial], "Partners have different points.")
            )
        if any(draft.kind == "game" for draft in trial.drafts):
            return TableProposal(mapping)
        # One side's figures may be a game's, with the opponents in a column that is not understood or in the next row.
        is_open = any(not one.role and one.filled for one in columns) and not any(one.labels for one in scores)
        games = self._trials(list(self._guesses(columns))) if is_open else []
        if len(scores) == 1 and not scores[0].labels and (not having(columns, "name") or having(columns, "partner")):
            paired = with_meanings(mapping, {"score": "paired score"}).model_copy(update={"shape": "pair"})
            games += [one for one in [Trial(self.table, paired, self.options)] if len(one.scores) > 1]
        if games := [one for one in games if one.fit > _CONVINCING]:
            question = reading_question(self.table, [games[0], trial], "The rows may show who played whom.")
            return TableProposal(games[0].mapping, question)
        return TableProposal(mapping)

    def _as_own_points(self, trial: Trial) -> Trial | None:
        """A few partners who disagree are slips. Many keep their own points, as with a bonus for going alone."""
        if trial.mapping.shape != "player" or trial.table.layout.hand_numbers:
            return None
        differ = 0
        for draft in trial.drafts:
            scores = {
                (frozenset(map(str.casefold, (one.text("name"), one.text("partner")))), one.text("score"))
                for one in draft.lines
            }
            differ += len(scores) > len({pair for pair, _ in scores}) and draft.lines[0].has("partner")
        if differ * 2 < len(trial.drafts) and (differ < 2 or differ * 6 < len(trial.drafts)):
            return None
        own = with_meanings(trial.mapping, {"score": "own score"}).model_copy(update={"shape": "cards"})
        return found if (found := Trial(self.table, own, self.options)).first else None

    def _why(self, usual: Arrangement) -> str:
        odd = [quoted(one.title) for one in usual.columns if one.title and not one.role]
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
            what = f"This looks like a score sheet, but it has no column for {listed(usual.lacks)}."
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
