"""Draw and call the next round, and change the latest one. A game that has begun is never moved or lost."""

import secrets
import time
from collections.abc import Collection, Sequence
from random import Random

from ukarec.app.drawing.organising import keep, night_of, planned_again, refuse_if_ended
from ukarec.app.drawing.position import past_of, position_after, results_before
from ukarec.app.drawing.progress import Progress
from ukarec.app.inputs import ConflictError
from ukarec.app.night.scorecard import State, glances_of
from ukarec.archive.competitions import Competition
from ukarec.archive.connection import Archive
from ukarec.draws.changing import around, exchanged
from ukarec.draws.rounds import DrawnRound, Pairing, entrants_in
from ukarec.draws.schedule import KNOCK_OUT, PROGRESSIVE, ROTATION, ROUND_ROBIN, SWISS, next_rounds
from ukarec.model.errors import UkarecError, listed

_MOST_NAMED = 8


def _tables(numbers: Sequence[object]) -> str:
    more = [f"{len(numbers) - _MOST_NAMED} more"] if numbers[_MOST_NAMED:] else []
    return f"{'tables' if numbers[1:] else 'table'} {listed([*numbers[:_MOST_NAMED], *more])}"


def _in_play(archive: Archive, competition: Competition) -> list[int]:
    night = night_of(archive, competition)
    return [game.table for game in glances_of(archive, night.number) if game.state == State.PLAYING] if night else []


def begun_tables(progress: Progress) -> list[Pairing]:
    """Of the latest round."""
    competition = progress.competition
    playing = _in_play(progress.archive, competition)
    matches = progress.of_round(competition.called) if competition.called else []
    return [match.pairing for match in matches if match.games or match.pairing.table in playing]


def _refuse_without_results(progress: Progress) -> None:
    competition = progress.competition
    first = max(competition.called, 1) if competition.form.kind == PROGRESSIVE else 1
    for number in range(first, competition.called + 1):
        if missing := [match.pairing.table for match in progress.of_round(number) if not match.is_over]:
            raise ConflictError(
                f"The next round depends on the results, and round {number} has none yet for {_tables(missing)}. "
                "Type them in, or give a walkover."
            )


def _with_round(progress: Progress, number: int, rounds: Sequence[DrawnRound]) -> Competition:
    """With these rounds in place of that one and all after it."""
    competition = progress.competition
    is_by_results = bool(rounds[0][0].stage) or not competition.form.is_known_ahead
    return competition.changed(
        rounds=(*past_of(progress, number - 1), *rounds),
        called=number,
        drawn_on=results_before(progress, number) if is_by_results else {},
    )


def call_next_round(archive: Archive, competition: Competition, by_lot: bool = False) -> Competition:
    """A league's first call draws all its fixtures. `by_lot` draws the order of the seeds, before the first round."""
    refuse_if_ended(archive, competition)
    if competition.is_league and competition.rounds:
        raise ConflictError("The fixtures are drawn already.")
    if playing := _in_play(archive, competition):
        raise ConflictError(
            f"A game is still being scored at {_tables(playing)}. Wait for it, or type its score or cancel it first."
        )
    if by_lot and not competition.rounds:
        entrants = Random(competition.seed).sample(competition.entrants, len(competition.entrants))
        competition = competition.changed(entrants=tuple(entrants))
    progress, called = Progress(archive, competition), competition.called
    if not (rounds := competition.rounds[called:]):
        if not (competition.form.is_known_ahead and not competition.form.through):
            _refuse_without_results(progress)
        rounds = tuple(next_rounds(competition.form, position_after(progress, called), competition.seed))
    if not rounds:
        raise ConflictError("Every round has been drawn. The prize list is ready once the last results are in.")
    return keep(archive, _with_round(progress, called + 1, rounds).changed(clock_started=None))


def undo_round(archive: Archive, competition: Competition) -> Competition:
    """Take back the latest round, or all a league's fixtures. Drawing the first round again gives another draw."""
    refuse_if_ended(archive, competition)
    progress = Progress(archive, competition)
    if not competition.called:
        raise ConflictError("No round has been drawn.")
    if competition.is_league and progress.rounds_begun:
        raise ConflictError("The league has begun, so its fixtures stand. Teams can still join or leave.")
    if begun := [pairing.table for pairing in begun_tables(progress)]:
        raise ConflictError(
            f"Play has begun at {_tables(begun)}, so the round cannot be undone. Redraw the other tables instead, or "
            "first cancel or withdraw those games."
        )
    before = competition.changed(called=competition.called - 1, drawn_on={}, clock_started=None, preferred=())
    if not before.called:
        return keep(archive, before.changed(rounds=(), seed=secrets.randbelow(10**9)))
    undone = competition.rounds[before.called]
    is_for_these = entrants_in(undone) == set(competition.present)
    if competition.form.kind == ROTATION and is_for_these:
        return keep(archive, before)
    return keep(archive, planned_again(Progress(archive, before)))


def drawn_afresh(progress: Progress, entrants: Sequence[str], is_part: bool = False) -> DrawnRound:
    """A part of the field is drawn for this round alone, since it will not be by itself in the next."""
    competition = progress.competition
    form = competition.form._replace(rounds=competition.called) if is_part else competition.form
    now = position_after(progress, competition.called - 1, entrants)
    return next(iter(next_rounds(form, now, competition.seed)), ())


def redraw(archive: Archive, competition: Competition) -> Competition:
    """Draw the latest round again, by the results and entrants as they are now, around any tables in play."""
    refuse_if_ended(archive, competition)
    progress, form = Progress(archive, competition), competition.form
    if not competition.called or competition.is_league:
        raise ConflictError("There is no round to redraw.")
    begun = begun_tables(progress)
    busy = entrants_in(begun)
    here = [one.label for one in competition.entrants if one.is_present or one.label in busy]
    free = [label for label in here if label not in busy]
    is_knock_out = bool(competition.rounds[competition.called - 1][0].stage)
    if not is_knock_out and form.kind in (ROTATION, SWISS) and len(free) >= form.entrants_a_table:
        drawn = around(begun, drawn_afresh(progress, free, is_part=bool(begun)))
    else:
        fresh = drawn_afresh(progress, here)
        sides = [pairing.sides for pairing in fresh]
        clashes = [pairing.table for pairing in begun if pairing.sides not in sides]
        if clashes and (is_knock_out or form.kind in (ROUND_ROBIN, KNOCK_OUT)):
            raise ConflictError(
                f"Play has begun at {_tables(clashes)}, which a new draw would change. Keep the draw, or first cancel "
                "or withdraw those games. A withdrawn game stays on record."
            )
        drawn = around(begun, fresh)
    if not drawn:
        raise ConflictError("Too few are left to play this round. Undo it instead.")
    return keep(archive, planned_again(Progress(archive, _with_round(progress, competition.called, [drawn]))))


def swap(archive: Archive, competition: Competition, one: str, other: str) -> Competition:
    """Exchange two entrants in the latest round. One of them may be sitting out, or have only just come."""
    refuse_if_ended(archive, competition)
    if not competition.called or competition.is_league:
        raise ConflictError("There is no round to change.")
    if one == other or not {one, other} <= competition.entered.keys():
        raise UkarecError("Choose two different entrants from the lists.")
    if begun := [it.table for it in begun_tables(Progress(archive, competition)) if {one, other} & set(it.entrants)]:
        raise ConflictError(f"Play has begun at {_tables(begun)}. Cancel or withdraw that game first.")
    at, rounds = competition.called - 1, list(competition.rounds)
    is_first_of_its_stage = not at or bool(rounds[at][0].stage) != bool(rounds[at - 1][0].stage)
    rounds[at] = exchanged(rounds[at], one, other, competition.present, is_first_of_its_stage)
    after = competition.changed(rounds=tuple(rounds))
    # A rotation's later rounds are on the players' cards, but a round robin must still have each meeting once.
    return keep(archive, planned_again(Progress(archive, after)) if competition.form.kind == ROUND_ROBIN else after)


def put_through(archive: Archive, competition: Competition, chosen: Collection[str]) -> Competition:
    """Settle a tie across the cut."""
    refuse_if_ended(archive, competition)
    preferred = [label for label in competition.entered if label in chosen or label in competition.preferred]
    return keep(archive, competition.changed(preferred=tuple(preferred)))


def set_clock(archive: Archive, competition: Competition, is_running: bool) -> Competition:
    return keep(archive, competition.changed(clock_started=time.time() if is_running else None))
