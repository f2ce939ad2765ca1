"""What a draw is told of a competition that is stored: who is here, what was played, and the table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ukarec.app.club.settings import club_of
from ukarec.app.drawing.progress import Progress
from ukarec.archive.competitions import place_key
from ukarec.archive.selection import Filters, Selection
from ukarec.draws.rounds import DrawnRound
from ukarec.draws.schedule import SWISS, DrawFormat, EventState, knock_out_rounds, remarks_on
from ukarec.stats import League
from ukarec.stats.contests import drawn_contest
from ukarec.stats.entrants import Entrants
from ukarec.stats.ranking import Ranking


def with_standings(now: EventState, games: Selection, league: League, entrants: Entrants) -> EventState:
    """By the club's own table, in which everyone has a place."""
    ranking = Ranking(games, replace(league, best=None, min_games=0, count_playoffs=False), entrants)
    rows = [(entrant[0], row["rank"], ranking.accounts[entrant]) for entrant, row in ranking.rows()]
    return now._replace(
        places={name: rank for name, rank, _ in rows if rank},
        points={name: account.points or 0 for name, _, account in rows},
    )


def past_of(progress: Progress, rounds: int) -> list[DrawnRound]:
    """The last has its winners as they are now. Those before have the winners that the next round was drawn on."""
    return [*progress.competition.rounds[: rounds - 1], progress.with_winners(rounds)] if rounds else []


def position_after(progress: Progress, rounds: int, entrants: Sequence[str] | None = None) -> EventState:
    """Those who both forfeited a knock-out's match are out of it."""
    competition, past = progress.competition, past_of(progress, rounds)
    forfeits = (match for match in progress.up_to(rounds) if match.pairing.stage and match.was_lost_by_both)
    gone = {entrant for match in forfeits for entrant in match.pairing.entrants}
    here = [one for one in (competition.present if entrants is None else entrants) if one not in gone]
    now, numbered = EventState(here, past, preferred=competition.preferred), rounds - len(knock_out_rounds(past))
    if not (numbered and (competition.form.kind == SWISS or competition.form.through)):
        return now
    games = Selection(progress.archive, Filters(rounds=tuple(str(n) for n in range(1, numbered + 1))))
    contest = drawn_contest(games, club_of(progress.archive).league, competition)
    return with_standings(now, contest.selection, contest.league, contest.entrants)


@lru_cache(maxsize=4)
def _remarks(
    form: DrawFormat, here: tuple[str, ...], past: tuple[DrawnRound, ...], drawn: tuple[DrawnRound, ...]
) -> list[str]:
    """The organiser's screen asks again after every hand at any table."""
    return remarks_on(form, EventState(here, past), drawn) if here else []


def unavoidable(progress: Progress) -> list[str]:
    """Sentences on the latest round, and on any that are drawn ahead."""
    competition, before = progress.competition, max(progress.competition.called - 1, 0)
    past = tuple(past_of(progress, before))
    return _remarks(competition.form, tuple(competition.present), past, competition.rounds[before:])


def results_before(progress: Progress, number: int) -> dict[str, str]:
    return {place_key(one.round, one.pairing.table): one.result for one in progress.up_to(number - 1)}
