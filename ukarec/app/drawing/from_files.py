"""Make a draw from a list of entrants."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ukarec.app.drawing.entrants import read_entrants, side_size
from ukarec.app.drawing.records import as_entered, record_at
from ukarec.archive.competitions import Competition, Entered
from ukarec.archive.events import PAIRS, PLAYERS
from ukarec.draws import schedule
from ukarec.draws.rounds import Pairing
from ukarec.draws.schedule import KNOCK_OUT, ROUND_ROBIN, SWISS, DrawFormat, EventState
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, counted
from ukarec.model.record import Game
from ukarec.model.rules import Rules

if TYPE_CHECKING:
    from ukarec.formats.entry import ReadOptions


def entrants_from(source: str, form: DrawFormat, rules: Rules) -> list[Entered]:
    """`source` is a count, whose entrants are numbered, or a file's name."""
    noun, size = PLAYERS if form.changes_partners else None, side_size(rules, form.changes_partners)
    if source.isascii() and source.isdigit():
        if len(source) > 9 or int(source) > limits.ENTRANTS:
            raise UkarecError(f"A draw takes up to {limits.ENTRANTS} entrants. Split the event.")
        return read_entrants("\n".join(map(str, range(1, int(source) + 1))), noun, size)
    from ukarec.app.reading.sources import find_inputs, open_source

    find_inputs([source])
    if os.path.isdir(source) or source.lower().endswith((".xlsx", ".xls", ".ods")):
        raise UkarecError(
            f"{source}: The entrants must be a text or CSV file, with one on each line. Save them as one."
        )
    try:
        with open_source(source) as opened:
            return read_entrants(opened.text(), noun, size)
    except UkarecError as error:
        raise UkarecError(f"{source}: {error}") from None


class SoFar(NamedTuple):
    position: EventState
    #: The number of the last round that was played.
    last_round: int = 0
    remarks: Sequence[str] = ()


class FileDraw(NamedTuple):
    #: Its rounds are those played, and then those drawn.
    competition: Competition
    position: EventState
    #: What to add to the place of a round among those, from 1, for its number.
    offset: int
    remarks: list[str]

    @property
    def places(self) -> Iterator[tuple[int, Pairing]]:
        """Each new one, with its round's number."""
        done = len(self.position.past)
        for at, drawn in enumerate(self.competition.rounds[done:], done + 1):
            yield from ((at + self.offset, pairing) for pairing in drawn)

    def fixtures(self) -> Iterator[Game]:
        for number, pairing in self.places:
            kind = "fixture" if pairing.table else "bye"
            yield record_at(self.competition, number, pairing, as_entered, kind=kind)


def refuse_to_replace_results(path: str, options: "ReadOptions") -> None:
    """A file of fixtures is there to be filled in, and may have been since it was last written."""
    if os.path.isfile(path) and os.path.getsize(path):
        from ukarec.app.reading.batch import Batch

        if any(not one.entry.game or one.entry.game.was_played for one in Batch([path], options)):
            raise UkarecError(f"{path} already exists, and may hold scores. Choose another name, or delete it first.")


def _with_length(form: DrawFormat, more: int | None, now: EventState, seed: int) -> DrawFormat:
    """The form for so many rounds `more`. A round robin that is asked for twice its rounds is home and away."""
    if more is None:
        return form
    if form.kind == KNOCK_OUT and more > (most := (len(now.entrants) - 1).bit_length()) > 0:
        raise UkarecError(f"A knock-out of {len(now.entrants)} has {counted(most, 'round')}. Leave out the number.")
    if (
        form.kind == SWISS
        and now.past
        and more > (most := schedule.most_rounds(SWISS, len(now.entrants)) - len(now.past))
    ):
        raise UkarecError(
            f"A Swiss of {len(now.entrants)} has {counted(max(most, 0), 'round')} left before all have met. Ask for "
            "no more, or leave out the number to have a round with rematches."
        )
    if form.kind == ROUND_ROBIN:
        once, twice = (len(schedule.rounds_before_any_knock_out(form._replace(legs=n), now, seed)) for n in (1, 2))
        form = form._replace(legs=2) if more == twice else form
        if more > (once, twice)[form.legs - 1]:
            raise UkarecError(
                f"This round robin has {counted(once, 'round')} to play, or {twice} home and away. Ask for no more.",
                suggestion=Suggestion("home_and_away") if more < twice else None,
            )
    return form._replace(rounds=len(now.past) + more)


def draw(
    entrants: list[Entered], form: DrawFormat, more: int | None, before: SoFar, about: tuple[str, str, Rules], seed: int
) -> FileDraw:
    """`about` is the event's name, its ISO day and its rules."""
    now, (name, day, rules) = before.position, about
    form = _with_length(form, more, now, seed)
    rounds = schedule.next_rounds(form, now, seed)
    remarks = [*before.remarks, *schedule.remarks_on(form, now, rounds)]
    if not rounds:
        remarks.append("Every round has been played, so there is nothing to draw.")
    elif (more or 0) > len(rounds):
        remarks.append("Each later round depends on the results, so only the next is drawn.")
    competition = Competition(
        token="",
        name=name,
        day=day,
        stated_rules=rules.to_dict(),
        form=form,
        ranks=PLAYERS if form.changes_partners else PAIRS,
        seed=seed,
        entrants=tuple(entrants),
        rounds=(*now.past, *rounds),
    )
    return FileDraw(competition, now, before.last_round - len(now.past), remarks)
