"""Where each entrant of an event came. A knock-out decides before the table does."""

from collections.abc import Iterator
from itertools import chain, groupby
from math import inf
from typing import NamedTuple

from ukarec.analysis.facts.rounds import FINAL, is_a_plate_final, is_for_third, is_of_a_plate, round_order
from ukarec.analysis.summary import LOSS, WIN
from ukarec.archive.derived import IS_PLAYOFF
from ukarec.archive.selection import Selection
from ukarec.stats.contests import Contest, contest_of, first_nights
from ukarec.stats.entrants import Entrant, in_name_order
from ukarec.stats.figures import Column, StatsTable, section_title
from ukarec.stats.league import League
from ukarec.stats.matches import as_matches
from ukarec.stats.ranking import Ranking
from ukarec.stats.ranking_notes import left_out_notes
from ukarec.stats.results import results
from ukarec.stats.whom_to_rank import usual_table

SENTENCE = "A knock-out decides before the table does, and its losers in one round share a place."
_OUTCOMES: dict[str | None, str] = {WIN: "won", LOSS: "lost"}
_AFTER_THE_MAIN = 2
_COLUMNS = [
    Column("event", "Event", "text"),
    Column("date", "Date", "text"),
    Column("place", "Place", "count"),
    Column("entrant", "Entrant", "text"),
    Column("decided_by", "Decided by", "text", "Result"),
    Column("match_points", "Match points", "number", "Result"),
]


class PlayOff(NamedTuple):
    """How a round of a knock-out went for one entrant. `result` is None until it is known."""

    entrant: Entrant
    stage: str
    result: str | None
    rivals: tuple[Entrant | None, ...] = ()


class EventPlace(NamedTuple):
    #: Those who are level share it. None for one whom the table gives no place.
    place: int | None
    entrant: str
    #: The round in which they went out or won, or how they stood in the table.
    decided_by: str
    match_points: float | None


def play_offs(contest: Contest) -> Iterator[PlayOff]:
    """In the order played. A round of several games goes to the side that won most."""
    games = contest.selection
    # Whoever is drawn in a round has reached it, though it may not be played yet.
    for pairing in chain(*contest.competition.rounds) if contest.competition else ():
        result = WIN if pairing.table is None and is_for_third(pairing.stage) else None
        yield from (PlayOff((entrant,), pairing.stage, result) for entrant in pairing.entrants if pairing.stage)
    stages = dict(games.archive.execute(f"SELECT game, round FROM game WHERE {IS_PLAYOFF} AND {games.chosen}"))
    played = results(games, contest.entrants, contest.league.called_on_time, IS_PLAYOFF) if stages else ()
    for match in as_matches(games, played, lambda game: stages[game.game]):
        for side in match.sides:
            rivals = tuple(rival for other in match.sides if other is not side for rival in other.entrants)
            yield from (PlayOff(one, str(stages[match.game]), side.result, rivals) for one in side.entrants if one)


def _in_words(play_off: PlayOff) -> str:
    return f"{play_off.stage}: {_OUTCOMES.get(play_off.result, 'not decided')}"


def _knock_out_standing(every: list[PlayOff]) -> dict[Entrant, tuple[tuple[int, ...], str]]:
    """For each entrant of one knock-out: what orders them, the least first, and that in words."""
    for_third = {one.entrant: one for one in every if is_for_third(one.stage)}
    main = sorted((one for one in every if not is_for_third(one.stage)), key=lambda one: round_order(one.stage))
    orders = sorted({round_order(one.stage) for one in main})
    is_over = any(
        one.result == WIN and (round_order(one.stage) == FINAL or is_a_plate_final(one.stage)) for one in main
    )
    furthest: dict[Entrant | None, int] = {one.entrant: round_order(one.stage) for one in main}
    progress = {}
    for entrant, stage, result, rivals in main:
        # A result may be corrected after its loser has played on.
        went_on = result == WIN and not any(furthest.get(rival, 0) > round_order(stage) for rival in rivals)
        progress[entrant] = orders.index(round_order(stage)) + went_on, result != LOSS and not is_over
    standing: dict[Entrant, tuple[tuple[int, ...], str]] = {}
    for last in (*main, *for_third.values()):
        reached, is_still_in = progress.get(last.entrant, (-1, False))
        came_third = last.entrant in for_third and last.result == WIN
        standing[last.entrant] = (-reached, -is_still_in, -came_third), _in_words(last)
    return standing


def places_in(contest: Contest) -> list[EventPlace]:
    """Best first. Of several sections, those with one place in theirs go by their match points a game."""
    ranking, every = Ranking(contest.selection, contest.league, contest.entrants), list(play_offs(contest))
    main = _knock_out_standing([one for one in every if not is_of_a_plate(one.stage)])
    plate = _knock_out_standing([one for one in every if is_of_a_plate(one.stage)])
    # The plate comes next, for those who had no place in the main knock-out.
    knock_out = {entrant: ((_AFTER_THE_MAIN, *order), words) for entrant, (order, words) in plate.items()} | main
    keyed: dict[Entrant, tuple[tuple[float, ...], str]] = {}
    for entrant, row in ranking.rows():
        account, section = ranking.accounts[entrant], section_title(row)
        order: tuple[float, ...] = (inf, row["rank"] or inf, -(account.average or 0) if section else 0)
        words = f"{section}: place {row['rank']}" if section else "The table"
        keyed[entrant] = knock_out.get(entrant, (order, words))
    found: list[EventPlace] = []
    in_order = sorted(keyed, key=lambda entrant: (keyed[entrant][0], in_name_order(entrant)))
    for order, level in groupby(in_order, lambda entrant: keyed[entrant][0]):
        place = None if order[1] == inf else len(found) + 1
        found += [EventPlace(place, " & ".join(one), keyed[one][1], ranking.accounts[one].points) for one in level]
    return found


def placings(selection: Selection, league: League) -> StatsTable:
    """A row for each entrant of each event."""
    usual, rows, notes = usual_table(selection, league), [], [SENTENCE, *selection.notes]
    for contest in (contest_of(selection, league, night, usual) for night in first_nights(selection)):
        about = {"event": contest.name or contest.day or None, "date": contest.day or None}
        rows += [about | one._asdict() for one in places_in(contest)]
        left_out = left_out_notes(contest.selection, contest.entrants)
        notes += [f"{' '.join(filter(None, [contest.name, contest.day]))}: {note}".lstrip(": ") for note in left_out]
    return StatsTable("Placings", list(_COLUMNS), rows, notes, SENTENCE)
