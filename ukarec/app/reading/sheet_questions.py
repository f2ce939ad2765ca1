"""Put a sheet's open questions to someone in turn, until its mapping is settled."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ukarec.app.reading.sources import Input, open_source
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import is_a_sheet
from ukarec.formats.source import Unreadable

if TYPE_CHECKING:
    from ukarec.formats.sheets.mapping import SheetMapping
    from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion

_MOST_QUESTIONS = 30
Choose = Callable[["SheetQuestion"], "AnswerChoice | None"]


class SettledSheet(NamedTuple):
    mapping: "SheetMapping"
    #: The mapping that it started from, if one was given or remembered.
    stated: "SheetMapping | None"
    answers: list[tuple["SheetQuestion", "AnswerChoice"]]


def likeliest(question: "SheetQuestion") -> "AnswerChoice":
    return question.choices[0]


def settled_sheet(given: Input, options: ReadOptions, choose: Choose) -> SettledSheet | None:
    """None if the file is no sheet, or cannot be read. `choose` gives None to leave the rest unanswered."""
    if given.is_archive_or_backup:
        return None
    try:
        with open_source(given.path, given.data) as source:
            if not is_a_sheet(source, options, is_named=not given.in_folder):
                return None
            from ukarec.formats.sheets import proposal_for

            proposal, answers = proposal_for(source, options), list[tuple["SheetQuestion", "AnswerChoice"]]()
            while proposal.questions and len(answers) < _MOST_QUESTIONS and (choice := choose(proposal.questions[0])):
                answers.append((proposal.questions[0], choice))
                options = options.answered(choice.answer)
                proposal = proposal_for(source, options)
            return SettledSheet(proposal.mapping, proposal.stated, answers)
    except Unreadable:
        return None


def with_answers(options: ReadOptions, settled: SettledSheet) -> ReadOptions:
    """The options, with what was answered as a mapping, so that it holds only for sheets with those headings."""
    if not settled.answers:
        return options
    if options.mapping and settled.stated is options.mapping:
        return replace(options, mapping=settled.mapping)
    return replace(options, remembered=(settled.mapping, *options.remembered), remembers=True)
