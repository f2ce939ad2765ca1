"""Ask a sheet's questions at a terminal, before any game is read."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import click

from ukarec.app.reading.sheet_questions import settled_sheet, with_answers
from ukarec.app.reading.sources import find_inputs
from ukarec.cli.console import tell
from ukarec.formats.entry import ReadOptions
from ukarec.render.terminal import is_terminal

if TYPE_CHECKING:
    from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion


def is_interactive() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stderr)


def ask(path: str, question: "SheetQuestion") -> "AnswerChoice | None":
    tell(f"{path}: {question.why}")
    tell(question.text)
    for number, choice in enumerate(question.choices, 1):
        tell(f"  {number}. {choice.label}")
    tell("  0. I do not know")
    choices = {str(number): choice for number, choice in enumerate(question.choices, 1)}
    choices |= {
        word: one
        for one in question.choices
        if one.label.startswith("Yes") and one is question.choices[0]
        for word in ("y", "yes")
    }
    while (typed := click.prompt("Answer", err=True).strip().lower()) not in (*choices, "0"):
        tell(f"Type a number from 0 to {len(question.choices)}.")
    return choices.get(typed)


def with_questions_asked(sources: Iterable[str], options: ReadOptions) -> ReadOptions:
    """A pipe can be read only once, so it is not looked into."""
    for given in find_inputs(path for path in sources if os.path.isfile(path) or os.path.isdir(path)):
        if settled := settled_sheet(given, options, partial(ask, given.path)):
            options = with_answers(options, settled)
    return options
