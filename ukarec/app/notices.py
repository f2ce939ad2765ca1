"""How a job tells its front end what the user should know, and how far it has got."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from ukarec.model.errors import Suggestion
from ukarec.model.findings import Finding


class Notice(NamedTuple):
    """Something the user should know, which does not stop the job."""

    text: str
    #: What the user might do about it, for the front end to word.
    suggestion: Suggestion | None = None
    #: The source and the finding that it comes from, if it is about a place in a file.
    origin: tuple[str, Finding] | None = None


#: How a front end words a note and its suggestion, for text that goes into a chart or a page.
Wording = Callable[[str, Suggestion], str]
Notify = Callable[[Notice], None]
#: Given a label and a total, opens a function that takes the amount done so far.
Meter = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


def ignore(_: object) -> None:
    """The callback of a caller who is not listening."""


def unmetered(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(ignore)
