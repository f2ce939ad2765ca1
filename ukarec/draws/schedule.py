"""The next rounds of any kind of event, or why there can be none."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from math import inf
from types import MappingProxyType
from typing import NamedTuple

from ukarec.draws import remarks
from ukarec.draws.knock_out import PLATE, KnockOut
from ukarec.draws.progressive import progressive
from ukarec.draws.rotation import rotation
from ukarec.draws.round_robin import round_robin
from ukarec.draws.rounds import DrawnRound, Tallies, side_by_side
from ukarec.draws.sections import above_the_cut, in_sections, seeded_apart
from ukarec.draws.swiss import swiss
from ukarec.draws.whist import rounds_in_a_design
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted

ROTATION, PROGRESSIVE, ROUND_ROBIN, SWISS, KNOCK_OUT = KINDS = (
    "rotation", "progressive", "round-robin", "swiss", "knock-out",
)  # fmt: skip


class DrawFormat(NamedTuple):
    kind: str
    #: In all, before any knock-out. None is as many as the kind has, or for some kinds no end.
    rounds: int | None = None
    #: Two for home and away.
    legs: int = 1
    sections: int = 1
    #: How many from each section go on to a knock-out.
    through: int = 0
    plate: bool = False
    third: bool = False

    @property
    def changes_partners(self) -> bool:
        return self.kind in (ROTATION, PROGRESSIVE)

    @property
    def entrants_a_table(self) -> int:
        return 4 if self.changes_partners else 2

    @property
    def is_known_ahead(self) -> bool:
        """Whether its rounds, before any knock-out, can be drawn with no results."""
        return self.kind in (ROTATION, ROUND_ROBIN)


class EventState(NamedTuple):
    """How an event stands."""

    #: Those who are here now, in seeded order.
    entrants: Sequence[str]
    past: Sequence[DrawnRound] = ()
    #: Each entrant's place in their section, which those who are level share, and their match points.
    places: Mapping[str, int] = MappingProxyType({})
    points: Mapping[str, float] = MappingProxyType({})
    #: Those whom the organiser puts through, of some who are level.
    preferred: Sequence[str] = ()


def most_rounds(kind: str, entrants: int) -> int:
    """In a Swiss, or one leg of a round robin; or in a rotation before partners must repeat."""
    return rounds_in_a_design(entrants) if kind == ROTATION else entrants - 1 + entrants % 2


def _check_entrants(form: DrawFormat, now: EventState) -> None:
    sections, count = 1 if now.past else form.sections, len(now.entrants)
    least, noun = (4, "player") if form.changes_partners else (2 * sections, "entrant")
    what = "A draw" if sections == 1 else f"A draw in {sections} sections"
    if count < least:
        remedy = "Add more" if sections == 1 else "Add more, or have fewer sections"
        raise UkarecError(f"{what} needs at least {counted(least, noun)}, and has {count}. {remedy}.")
    if count > limits.ENTRANTS:
        raise UkarecError(f"A draw takes up to {limits.ENTRANTS:,} entrants, and this has {count:,}. Split the event.")


def _rotation(form: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    every = min(most_rounds(ROTATION, len(now.entrants)), limits.ROUNDS)
    left = (form.rounds or max(every, len(now.past) + 1)) - len(now.past)
    return rotation(now.entrants, now.past, left, seed)


def _round_robin(form: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    parts = []
    for name, members in in_sections(now.entrants, form.sections, now.past).items():
        if most_rounds(ROUND_ROBIN, len(members)) * form.legs > limits.ROUNDS:
            raise UkarecError(
                f"A round robin of {len(members):,} is past the limit of {limits.ROUNDS} rounds. "
                "Play in sections, or a Swiss."
            )
        past = [tuple(one for one in drawn if one.section == name) for drawn in now.past]
        rounds = round_robin(members, past, form.legs, seed) if members[1:] else []
        parts.append([[pairing._replace(section=name) for pairing in drawn] for drawn in rounds])
    every = [side_by_side(filter(None, together)) for together in zip_longest(*parts)]
    return every[: form.rounds and form.rounds - len(now.past)]


def _swiss(form: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    most = most_rounds(SWISS, len(now.entrants))
    if not now.past and (form.rounds or 0) > most:
        raise UkarecError(
            f"A Swiss of {len(now.entrants)} has at most {counted(most, 'round')}, in which all meet. "
            f"Ask for {most} or fewer, or play a round robin home and away."
        )
    ranked = sorted(now.entrants, key=lambda entrant: now.places.get(entrant, inf))
    return [swiss(ranked, now.points, now.past, form.rounds and form.rounds - len(now.past), seed)]


def _progressive(_: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    return [progressive(now.entrants, now.past, seed)]


_BEFORE_ANY_KNOCK_OUT = {ROTATION: _rotation, PROGRESSIVE: _progressive, ROUND_ROBIN: _round_robin, SWISS: _swiss}


def qualifiers(form: DrawFormat, now: EventState) -> list[str]:
    """The knock-out's seeds, before it has begun."""
    if not form.through:
        return list(now.entrants)
    sections = in_sections(now.entrants, 1, now.past)
    places = {name: {one: now.places.get(one, inf) for one in members} for name, members in sections.items()}
    return seeded_apart([above_the_cut(name, places[name], form.through, now.preferred) for name in sections])


def knock_out_of(form: DrawFormat, now: EventState) -> KnockOut:
    """Once it has begun, its first round says who is in it."""
    drawn = [one for played in now.past for one in played if one.stage and not one.stage.startswith(PLATE)]
    first = sorted((one for one in drawn if one.stage == drawn[0].stage), key=lambda one: one.table is not None)
    seeds = [entrant for pairing in first for entrant in pairing.entrants] or qualifiers(form, now)
    others = Tallies(now.past).played.keys() - set(seeds) if form.through else ()
    by_place = sorted(others, key=lambda one: (now.places.get(one, inf), -now.points.get(one, 0), one))
    return KnockOut(seeds, form.plate, form.third, by_place)


def knock_out_rounds(past: Sequence[DrawnRound]) -> list[DrawnRound]:
    return [drawn for drawn in past if any(pairing.stage for pairing in drawn)]


def remarks_on(form: DrawFormat, now: EventState, rounds: Sequence[DrawnRound]) -> list[str]:
    """What is amiss in some rounds that follow the past, be they as drawn or as changed by hand."""
    past = now.past
    if not rounds or knock_out_rounds(rounds):
        return []
    if form.kind == PROGRESSIVE:
        return [*remarks.on_partners(past, rounds), *remarks.on_lots(past)]
    if form.kind == ROTATION:
        sit_outs = remarks.on_sit_outs(past, rounds, now.entrants)
        return [*remarks.on_partners(past, rounds), *remarks.on_opponents(past, rounds), *sit_outs]
    rematches = list(remarks.on_rematches(past, rounds, form.legs))
    return [*rematches, *remarks.on_second_byes(past, rounds)] if form.kind == SWISS else rematches


def rounds_before_any_knock_out(form: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    """All that are left if the kind `is_known_ahead`, and otherwise the next. Empty when there are no more."""
    if form.kind == KNOCK_OUT or knock_out_rounds(now.past) or len(now.past) >= (form.rounds or inf):
        return []
    _check_entrants(form, now)
    return _BEFORE_ANY_KNOCK_OUT[form.kind](form, now, seed)


def next_rounds(form: DrawFormat, now: EventState, seed: int) -> list[DrawnRound]:
    """As many as can be drawn now. Empty when the event is over."""
    rounds = rounds_before_any_knock_out(form, now, seed)
    if rounds or not (form.through or form.kind == KNOCK_OUT):
        return rounds
    if not (begun := knock_out_rounds(now.past)):
        _check_entrants(form._replace(sections=1), now)
    drawn = knock_out_of(form, now).next_round(begun, set(now.entrants))
    return [drawn] if drawn else []
