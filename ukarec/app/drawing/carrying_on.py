"""How an event stands after the games in some files, and what was taken for granted to tell."""

from collections.abc import Iterator, Sequence

from ukarec.app.drawing import played_so_far
from ukarec.app.drawing.from_files import SoFar
from ukarec.app.drawing.played_so_far import PlayedRound
from ukarec.app.drawing.position import with_standings
from ukarec.archive.competitions import Entered
from ukarec.archive.selection import Selection
from ukarec.draws import schedule
from ukarec.draws.knock_out import PLATE, THIRD_PLACE, bracket_size
from ukarec.draws.rounds import DrawnRound, entrants_in, sit_out, sitters_of, tables_of
from ukarec.draws.schedule import KNOCK_OUT, PROGRESSIVE, ROUND_ROBIN, SWISS, DrawFormat, EventState
from ukarec.draws.sections import in_sections
from ukarec.model.errors import Suggestion, UkarecError, counted, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.stats import League


def _is_beside(drawn: DrawnRound) -> bool:
    return drawn[0].stage.startswith((PLATE, THIRD_PLACE))


def _first_byes(form: DrawFormat, now: EventState, rounds: list[DrawnRound]) -> list[str]:
    """Those of a knock-out's first round, whether or not they are written."""
    playing = entrants_in(tables_of(rounds[0]))
    later = entrants_in(*rounds)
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


def _check_it_is_one_event(games: Selection) -> None:
    names = sorted({games.events[night].name for night in games.games_by_night} - {""})
    if len({name_key(name) for name in names}) > 1:
        raise UkarecError(f"The games are of several events: {listed(names[:5])}.", suggestion=Suggestion("event"))
    if not games.count and not games.is_everything:
        raise UkarecError("No played game is of that event and day. Check them against the results.")


def _check_results(form: DrawFormat, played: list[PlayedRound]) -> None:
    if form.is_known_ahead and not form.through:
        return
    for one in played[-1:] if form.kind == PROGRESSIVE else played:
        if one.unplayed:
            sides = " v ".join(map(" & ".join, one.unplayed[0].sides))
            raise UkarecError(f"The next round depends on the results, and there is none for {sides}. Fill it in.")


def _last_round(played: list[PlayedRound]) -> int:
    """Rounds with names follow those with numbers. A plate or a game for third is played beside the main rounds."""
    numbers = [one.label for one in played if isinstance(one.label, int)]
    named = [one for one in played if not isinstance(one.label, int) and not _is_beside(one.pairings)]
    return (numbers[-1] if numbers else 0) + len(named)


def _with_knock_out(form: DrawFormat, now: EventState, stages: list[DrawnRound]) -> tuple[EventState, list[str]]:
    """With these rounds after its past, and the first one's byes."""
    if not (main := [drawn for drawn in stages if not _is_beside(drawn)]):
        return now._replace(past=[*now.past, *stages]), []
    byes = [sit_out(entrant, main[0][0].stage) for entrant in _first_byes(form, now, main)]
    first = (*tables_of(main[0]), *byes)
    past = [*now.past, *(first if drawn is main[0] else drawn for drawn in stages)]
    seen = entrants_in(*past)
    remarks = list(_on_the_bracket(first, not main[1:]))
    if late := [entrant for entrant in now.entrants if entrant not in seen]:
        remarks.append(f"Not in the knock-out, which has begun: {listed(late)}.")
    return now._replace(past=past), remarks


def so_far(games: Selection, league: League, form: DrawFormat, now: EventState, entrants: list[Entered]) -> SoFar:
    _check_it_is_one_event(games)
    among = played_so_far.entrants_among(games, entrants, form.changes_partners)
    labels = played_so_far.labels_among(games, entrants)
    played = played_so_far.rounds_played(games, among, labels, league.called_on_time)
    _check_results(form, played)
    is_all_knock_out = form.kind == KNOCK_OUT and not form.through
    stages = [
        tuple(pairing._replace(stage=pairing.stage or f"Round {at}") for pairing in one.pairings)
        for at, one in enumerate(played, 1)
        if is_all_knock_out or (one.is_playoff and form.through)
    ]
    past = [one.pairings for one in played if not (is_all_knock_out or one.is_playoff)]
    if form.kind not in (ROUND_ROBIN, KNOCK_OUT):
        past = played_so_far.with_unwritten_sit_outs(past, now.entrants)
    now = now._replace(past=_with_sections(form, now.entrants, past))
    if form.kind == SWISS or form.through:
        ranked = with_standings(now, games, league, among)
        now = now._replace(
            places={labels.get(name_key(name), name): place for name, place in ranked.places.items()},
            points={labels.get(name_key(name), name): points for name, points in ranked.points.items()},
        )
    (now, remarks), last = _with_knock_out(form, now, stages), _last_round(played)
    nights = f", over {len(games.games_by_night)} nights" if len(games.games_by_night) > 1 else ""
    return SoFar(now, last, [f"Carrying on after round {last}{nights}.", *_on_names(now.entrants, now.past), *remarks])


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
