"""An event's placings and side prizes, with its draw as it was played."""

from collections.abc import Sequence
from typing import NamedTuple

from ukarec import stats
from ukarec.app.drawing import papers
from ukarec.app.drawing.organising import night_of
from ukarec.app.drawing.papers import BracketView, RoundSheet
from ukarec.app.drawing.position import position_after
from ukarec.app.drawing.progress import Progress
from ukarec.draws.schedule import KNOCK_OUT, PROGRESSIVE, knock_out_rounds, next_rounds
from ukarec.model.errors import UkarecError
from ukarec.stats.contests import Contest
from ukarec.stats.placings import SENTENCE, EventPlace, places_in, play_offs
from ukarec.stats.prizes import Prize, side_prizes
from ukarec.stats.standings import standings


class PrizeList(NamedTuple):
    name: str
    day: str
    places: list[EventPlace]
    prizes: list[Prize]
    table: stats.StatsTable
    #: Sentences on how the places were decided, and what is in none.
    notes: list[str]
    #: These are of an event that was drawn here.
    is_league: bool = False
    #: Whether more rounds are planned, or some match has no result.
    is_provisional: bool = False
    rounds: Sequence[RoundSheet] = ()
    brackets: Sequence[BracketView] = ()


def brackets_of(progress: Progress) -> list[BracketView]:
    competition = progress.competition
    if not knock_out_rounds(competition.rounds):
        return []
    return papers.brackets(competition, position_after(progress, competition.called), progress.match)


def is_all_drawn(progress: Progress) -> bool:
    """Whether no round can follow those that have been called, whatever their results."""
    competition, form = progress.competition, progress.competition.form
    if not competition.called or competition.is_league:
        return bool(competition.called)
    if form.kind != KNOCK_OUT and not form.through:
        return competition.called >= (
            len(competition.rounds) if form.is_known_ahead else form.rounds or competition.called + 1
        )
    if not knock_out_rounds(competition.rounds):
        return False
    now = position_after(progress, competition.called)
    decided = tuple(
        one._replace(winner=int(one.entrants[0] not in now.entrants)) if one.table and one.winner is None else one
        for one in now.past[-1]
    )
    try:
        return not next_rounds(form, now._replace(past=[*now.past[:-1], decided]), competition.seed)
    except UkarecError:
        return False


def prize_list(contest: Contest) -> PrizeList:
    table = standings(contest.selection, contest.league, contest.entrants)
    notes = [*([SENTENCE] if any(play_offs(contest)) else []), table.sentence, *table.left_out]
    found = PrizeList(contest.name, contest.day, places_in(contest), list(side_prizes(contest)), table, notes)
    if (competition := contest.competition) is None:
        return found
    progress = Progress(contest.selection.archive, competition)
    rounds = [
        papers.round_sheet(competition, number, progress.match) for number in range(1, competition.rounds_in_play + 1)
    ]
    lacks_results = any(not line.match.is_over for sheet in rounds for line in sheet.lines)
    night, form = night_of(progress.archive, competition), competition.form
    has_an_end = bool(form.rounds) or form.kind != PROGRESSIVE
    is_provisional = lacks_results or bool(night and not night.ended and has_an_end and not is_all_drawn(progress))
    return found._replace(
        is_league=competition.is_league, is_provisional=is_provisional, rounds=rounds, brackets=brackets_of(progress)
    )
