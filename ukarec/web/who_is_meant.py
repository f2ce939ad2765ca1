"""Ask, in any form, whether a typed name is a member's or a new member's."""

from collections.abc import Iterable

from ukarec.app.club.members import enrol_all, tell_new_member_apart
from ukarec.app.club.naming import NameQuestion
from ukarec.archive.connection import Archive
from ukarec.model.names import name_key
from ukarec.web.forms import Form, mark_of

_NEW = "new"


def field_of(question: NameQuestion) -> str:
    return f"meant-{mark_of(name_key(question.name))}"


def choices_of(question: NameQuestion) -> list[tuple[str, str, str]]:
    why = f"Also written as {question.name}." if question.is_theirs else "Already a member."
    new = f"{question.members[0]} keeps every game so far." if question.is_theirs else "Keep the name as typed."
    members = [(f"member {label}", label, why) for label in question.members]
    return [*members, (_NEW, f"A new member, {question.name}", new)]


def said_to_be_new(form: Form, questions: Iterable[NameQuestion]) -> list[NameQuestion]:
    """Any question with no answer is refused."""
    new = []
    for question in questions:
        answer = form.text(field_of(question))
        if answer not in [value for value, *_ in choices_of(question)]:
            form.refuse(field_of(question), "Say who is meant.")
        elif answer == _NEW:
            new.append(question)
    return new


def member_chosen(form: Form, question: NameQuestion) -> str:
    """For a question whose answer is one of its members."""
    return form.text(field_of(question)).removeprefix("member ")


def enrol_as_new(archive: Archive, new: list[NameQuestion]) -> None:
    enrol_all(archive, [question.name for question in new])
    for question in new:
        tell_new_member_apart(archive, question.name, question.members)
