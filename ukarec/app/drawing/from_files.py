"""Make a draw from a list of entrants, or carry one on from the games played."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ukarec.app.drawing.entrants import read_entrants, side_size
from ukarec.app.drawing.records import as_entered, record_at
from ukarec.archive.competitions import Competition, Entered
from ukarec.archive.events import PAIRS, PLAYERS
from ukarec.draws import schedule
from ukarec.draws.knock_out import PLATE, THIRD_PLACE, bracket_size
from ukarec.draws.rounds import DrawnRound, Pairing, sit_out, sitters_of, tables_of
from ukarec.draws.schedule import KNOCK_OUT, PROGRESSIVE, ROUND_ROBIN, SWISS, DrawFormat, EventState
from ukarec.draws.sections import in_sections
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, counted, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.model.rules import Rules

if TYPE_CHECKING:
    from ukarec.archive.selection import Selection
    from ukarec.formats.entry import ReadOptions
    from ukarec.stats import League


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


def _is_beside(drawn: DrawnRound) -> bool:
    return drawn[0].stage.startswith((PLATE, THIRD_PLACE))


def _first_byes(form: DrawFormat, now: EventState, rounds: list[DrawnRound]) -> list[str]:
    """Those of a knock-out's first round, whether or not they are written."""
    playing = {entrant for table in tables_of(rounds[0]) for entrant in table.entrants}
    later = {entrant for drawn in rounds for pairing in drawn for entrant in pairing.entrants}
    if form.through:
        seeds = schedule.qualifiers(form, now._replace(preferred=[*now.preferred, *later]))
    else:
        seeds = [entrant for entrant in now.entrants if entrant in later or not rounds[1:]]
        seeds += sorted(later.difference(seeds))
    return sitters_of(rounds[0]) or [entrant for entrant in seeds if entrant not in playing]


def _with_sections(form: DrawFormat, entrants: Sequence[str], past: list[DrawnRound]) -> list[DrawnRound]:
    """Games that name no section must keep to those that the entrants would be dealt into."""
    if form.sections == 1 or all(table.section for table in tables_of(*past)):
        return past
    dealt = {one: name for name, members in in_sections(entrants, form.sections, ()).items() for one in members}
    for table in tables_of(*past):
        if len({dealt.get(entrant) for entrant in table.entrants}) > 1:
            raise UkarecError(
                f"The game {' v '.join(table.entrants)} names no section, and the list of entrants does not put them "
                "in one. Add a Section column to the results."
            )
    return [tuple(one._replace(section=dealt.get(one.entrants[0], "")) for one in drawn) for drawn in past]


def _on_the_bracket(first: DrawnRound, is_only_round: bool) -> Iterator[str]:
    drawn = [entrant for pairing in first for entrant in pairing.entrants]
    missing = bracket_size(len(drawn)) // 2 - len(first)
    if missing > 0 and is_only_round:
        yield (
            f"The first round had {counted(missing, 'bye')} for somebody who is not listed, who is taken to be the "
            "lowest seed with one. If not, write that round's byes among its games."
        )


def _check_it_is_one_event(games: "Selection") -> None:
    names = sorted({games.events[night].name for night in games.games_by_night} - {""})
    if len({name_key(name) for name in names}) > 1:
        raise UkarecError(f"The games are of several events: {listed(names[:5])}.", suggestion=Suggestion("event"))
    if not games.count and not games.is_everything:
        raise UkarecError("No played game is of that event and day. Check them against the results.")


def so_far(games: "Selection", league: "League", form: DrawFormat, now: EventState, entrants: list[Entered]) -> SoFar:
    from ukarec.app.drawing import played_so_far
    from ukarec.app.drawing.position import with_standings

    among, labels = (
        played_so_far.entrants_among(games, entrants, form.changes_partners),
        played_so_far.labels_among(games, entrants),
    )
    _check_it_is_one_event(games)
    played = played_so_far.rounds_played(games, among, labels, league.called_on_time)
    is_all_knock_out = form.kind == KNOCK_OUT and not form.through
    for one in played if not form.is_known_ahead or form.through else ():
        if one.unplayed and (one is played[-1] or form.kind != PROGRESSIVE):
            sides = " v ".join(map(" & ".join, one.unplayed[0].sides))
            raise UkarecError(
                f"The next round depends on the results, and there is none for {sides}. Fill it in first."
            )
    stages = [
        tuple(pairing._replace(stage=pairing.stage or f"Round {at}") for pairing in one.pairings)
        for at, one in enumerate(played, 1)
        if is_all_knock_out or (one.is_playoff and form.through)
    ]
    past = [one.pairings for one in played if not (is_all_knock_out or one.is_playoff)]
    if not stages and form.kind != ROUND_ROBIN:
        past = played_so_far.with_unwritten_sit_outs(past, now.entrants)
    now = now._replace(past=_with_sections(form, now.entrants, past))
    past = list(now.past)
    if form.kind == SWISS or form.through:
        ranked = with_standings(now, games, league, among)
        now = now._replace(
            places={labels.get(name_key(name), name): place for name, place in ranked.places.items()},
            points={labels.get(name_key(name), name): points for name, points in ranked.points.items()},
        )
    remarks: list[str] = []
    if main := [drawn for drawn in stages if not _is_beside(drawn)]:
        byes = [sit_out(entrant, main[0][0].stage) for entrant in _first_byes(form, now, main)]
        stages[stages.index(main[0])] = first = (*tables_of(main[0]), *byes)
        remarks += _on_the_bracket(first, not main[1:])
        seen = {entrant for drawn in (*past, *stages) for pairing in drawn for entrant in pairing.entrants}
        if late := [entrant for entrant in now.entrants if entrant not in seen]:
            remarks.append(f"Not in the knock-out, which has begun: {listed(late)}.")
    numbers = [one.label for one in played if isinstance(one.label, int)]
    # A plate or a game for third is played beside the main rounds.
    unnumbered = [one for one in played if not isinstance(one.label, int) and not _is_beside(one.pairings)]
    last = (numbers[-1] if numbers else 0) + len(unnumbered)
    nights = f", over {len(games.games_by_night)} nights" if len(games.games_by_night) > 1 else ""
    remarks = [f"Carrying on after round {last}{nights}.", *_on_names(now.entrants, [*past, *stages]), *remarks]
    return SoFar(now._replace(past=[*past, *stages]), last, remarks)


def _on_names(entrants: Sequence[str], past: Sequence[DrawnRound]) -> Iterator[str]:
    seen = dict.fromkeys(entrant for table in tables_of(*past) for entrant in table.entrants)
    new, gone = [one for one in entrants if one not in seen], [one for one in seen if one not in entrants]
    if len(new) == len(entrants):
        raise UkarecError(
            f"None of the entrants is in those games, which have {listed(list(seen)[:4])}. Write the names alike."
        )
    if gone:
        yield f"Not among the entrants, so taken to have left: {listed(gone)}."
    for name in new if gone else ():
        if hint := did_you_mean(name, gone):
            yield f"{quoted(name)} has no game yet.{hint}"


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
