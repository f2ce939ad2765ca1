"""Check who the names in typed or corrected games stand for."""

from typing import NamedTuple

from ukarec.app.club.naming import NameQuestion, names_typed_in, questions_on_names, second_seats
from ukarec.archive.people import People
from ukarec.archive.selection import opened
from ukarec.model.record import Game
from ukarec.web.forms import Form
from ukarec.web.site import site
from ukarec.web.who_is_meant import field_of, said_to_be_new


class TypedNames(NamedTuple):
    questions: list[NameQuestion]
    #: Those that were answered as being a new member's.
    new: list[NameQuestion]
    #: The members' names, and then their other spellings.
    known: list[str]


def check_names(form: Form, games: dict[str, Game], number: int = 0, before: Game | None = None) -> TypedNames:
    """Refuse a name until it is said who is meant, and a member's second seat.

    `games` are by the prefix of their fields. For a correction, `number` and `before` are the stored game's.
    """
    with opened(site().path, briefly=True) as archive:
        people = People(archive)
        typed = (name for game in games.values() for name in names_typed_in(game, before).values())
        questions = questions_on_names(people.members, typed)
        new = said_to_be_new(form, questions)
        may_be_new = [one.name for one in questions if one in new or field_of(one) in form.problems]
        for prefix, game in games.items():
            for seat, member in second_seats(archive, people, game, may_be_new, number, before).items():
                field = f"{prefix}player-{seat}"
                form.refuse(field if field in form.values else "", f"{member} would have two seats in this game.")
    return TypedNames(questions, new, [*people.labels, *people.members.aliases()])
