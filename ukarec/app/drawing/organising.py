"""Set up a night or a league that is played to a draw, and say who has come."""

import datetime
import secrets
from collections.abc import Collection, Iterable
from typing import Annotated, Literal, NamedTuple

from ukarec.app.club.members import enrol_all
from ukarec.app.club.settings import club_of
from ukarec.app.drawing import byes
from ukarec.app.drawing.entrants import first_repeat, read_entrant, shown, side_size
from ukarec.app.drawing.position import position_after
from ukarec.app.drawing.progress import Progress
from ukarec.app.inputs import ConflictError, InputModel, InvalidValueError, ShortText, between, with_remedy
from ukarec.app.night import running
from ukarec.archive import competitions, nights
from ukarec.archive.competitions import Competition, Entered, Participant
from ukarec.archive.connection import Archive
from ukarec.archive.events import PAIRS, PLAYERS, TEAMS
from ukarec.archive.nights import ClubNight
from ukarec.archive.people import People
from ukarec.draws.rounds import entrants_in, tables_of
from ukarec.draws.schedule import KNOCK_OUT, ROUND_ROBIN, SWISS, DrawFormat, rounds_before_any_knock_out
from ukarec.draws.sections import MOST_SECTIONS
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.names import name_key

MOST_GAMES_A_MATCH = 36
Rounds = Annotated[int, between(1, limits.ROUNDS)]


class EventPlan(InputModel):
    kind: Annotated[
        Literal["rotation", "progressive", "round-robin", "swiss", "knock-out"], with_remedy("Choose a kind of event.")
    ]
    date: Annotated[datetime.date, with_remedy("Give the date.")]
    event: ShortText = ""
    #: A preset, or None for the club's rules.
    rules: str | None = None
    #: Whether the entrants are teams with names, and not pairs.
    teams: bool = False
    rounds: Rounds | None = None
    games: Annotated[int, between(1, MOST_GAMES_A_MATCH)] = 1
    minutes: Annotated[int, between(1, 600)] | None = None
    sections: Annotated[int, between(1, MOST_SECTIONS)] = 1
    through: Annotated[int, between(0, 64)] = 0
    plate: bool = False
    third: bool = False
    #: These two are for a league: the days between its rounds, and whether it is played home and away.
    days: Annotated[int, between(1, 366)] | None = None
    returns: bool = False

    @property
    def form(self) -> DrawFormat:
        """Without whatever does not apply to its kind."""
        if self.days:
            return DrawFormat(ROUND_ROBIN, legs=1 + self.returns, sections=self.sections)
        through = self.through if self.kind in (ROUND_ROBIN, SWISS) else 0
        rounds = None if self.kind in (ROUND_ROBIN, KNOCK_OUT) else self.rounds
        return DrawFormat(
            self.kind, rounds, 1, self.sections if self.kind == ROUND_ROBIN else 1, through, self.plate, self.third
        )


def set_up(archive: Archive, plan: EventPlan) -> Competition:
    """A league runs beside any nights. Anything else starts a night."""
    form, rules = plan.form, running.rules_chosen(archive, plan.rules)
    try:
        size = side_size(rules, form.changes_partners)
    except UkarecError as error:
        raise InvalidValueError({"rules": str(error)}) from None
    if form.kind == SWISS and not form.rounds:
        raise InvalidValueError({"rounds": "Say how many rounds there will be. You can change it later."})
    if form.through * form.sections == 1:
        raise InvalidValueError({"through": "A knock-out needs two. Give 2 or more, or 0 for no knock-out."})
    if plan.days and not plan.event:
        raise InvalidValueError({"event": "Give the league a name, such as Winter League 2027."})
    if plan.days and plan.date.year > 9000:
        raise InvalidValueError({"date": "Check the year."})
    of_sides = TEAMS if plan.teams or plan.days or size == 3 else PAIRS if size == 2 else PLAYERS
    competition = Competition(
        token=secrets.token_hex(4),
        name=plan.event,
        day=plan.date.isoformat(),
        stated_rules=rules.to_dict(),
        form=form,
        ranks=PLAYERS if form.changes_partners else of_sides,
        seed=secrets.randbelow(10**9),
        games_a_match=1 if form.changes_partners else plan.games,
        minutes_a_round=plan.minutes,
        days_between_rounds=plan.days,
    )
    if not competition.is_league:
        night = running.NightPlan.model_validate(plan.model_dump() | {"tables": 1, "ranks": competition.ranks})
        running.start_night(archive, night, competition.token)
    return competitions.keep(archive, competition)


def night_of(archive: Archive, competition: Competition) -> ClubNight | None:
    return next((night for night in nights.latest(archive, None) if night.competition == competition.token), None)


def refuse_if_ended(archive: Archive, competition: Competition) -> None:
    night = night_of(archive, competition)
    if night and night != running.running_night(archive):
        raise ConflictError("That night has ended, so its draw stands. Its results can still be typed and corrected.")


def keep(archive: Archive, competition: Competition) -> Competition:
    """Store it with the byes that it now gives, and a code for each table that it needs."""
    competitions.keep(archive, competition)
    if night := night_of(archive, competition):
        byes.follow_the_draw(archive, competition, night)
        seated = len(competition.present) // competition.form.entrants_a_table
        tables = max([seated, *(table.table or 0 for table in tables_of(*competition.rounds))])
        if tables > running.MOST_TABLES:
            raise UkarecError(
                f"That needs {tables} tables, and a night has up to {running.MOST_TABLES}. Split the event."
            )
        if tables > night.tables:
            running.change_night(archive, night, running.Attendance(tables=tables))
    return competition


def planned_again(progress: Progress) -> Competition:
    """With the rounds that have not begun drawn for those who are here now, if they can be drawn ahead."""
    competition, begun = progress.competition, progress.rounds_begun
    form, later = competition.form, []
    if form.is_known_ahead and competition.rounds and len(competition.present) >= form.entrants_a_table:
        later = rounds_before_any_knock_out(form, position_after(progress, begun), competition.seed)
    return competition.changed(rounds=(*competition.rounds[:begun], *later))


def candidates(archive: Archive, competition: Competition) -> list[Entered]:
    """Those who can be ticked off: the entrants so far, and the club's other members or teams."""
    people, found = People(archive), list(competition.entrants)
    if competition.ranks == PLAYERS:
        entered = {people.members.with_key(player.member) for one in found for player in one.players}
        others = [person for person in people if people.members.with_key(person.key) not in entered]
        found += [Entered(one.label, (Participant(one.label, one.key),), is_present=False) for one in others]
    elif competition.ranks == TEAMS:
        for name, squad in club_of(archive).league.teams:
            players = tuple(read_entrant(member, PLAYERS, 1).players[0] for member in squad)
            found.append(Entered(name, players, is_team=True, is_present=False))
    distinct = {name_key(one.label): one for one in reversed(found)}
    found = [one for one in found if distinct[name_key(one.label)] is one]
    return sorted(found, key=lambda one: name_key(one.label)) if competition.form.changes_partners else found


def _enrolled(archive: Archive, entrants: Iterable[Entered]) -> list[Entered]:
    """With each member's key, and their name as the club has it. A name that is nobody's is a new member's."""
    entrants, members = list(entrants), People(archive).members
    names = dict.fromkeys(player.name for one in entrants for player in one.players if player.member)
    enrol_all(archive, [name for name in names if not members.one_named(name)])
    members = People(archive).members

    def known(player: Participant) -> Participant:
        member = members.one_named(player.name) if player.member else None
        return Participant(members.label(member), member.key) if member else player

    with_keys = (one._replace(players=tuple(map(known, one.players)), is_present=True) for one in entrants)
    return [one if one.is_team else one._replace(label=" & ".join(map(shown, one.players))) for one in with_keys]


class CheckedIn(NamedTuple):
    competition: Competition
    #: Whether rounds that were drawn ahead, and perhaps printed, are now different.
    has_new_rounds: bool


def check_in(
    archive: Archive, competition: Competition, ticked: Collection[str], typed: Iterable[Entered], rounds: int | None
) -> CheckedIn:
    """Say who is here, and how many rounds there are. Only the rounds that have not begun are changed."""
    refuse_if_ended(archive, competition)
    drawn = entrants_in(*competition.rounds)
    entrants = {
        name_key(one.label): one._replace(is_present=one.label in ticked)
        for one in competition.entrants
        if one.label in ticked or one.label in drawn
    }
    arrivals = [one for one in candidates(archive, competition) if one.label in ticked and not one.is_present]
    for one in _enrolled(archive, [*(one for one in arrivals if name_key(one.label) not in entrants), *typed]):
        old = entrants.get(name_key(one.label), one)
        entrants[name_key(one.label)] = old._replace(players=one.players or old.players, is_present=True)
    here = [one for one in entrants.values() if one.is_present]
    if repeat := first_repeat(here):
        name, first, second = repeat
        both = f"as {here[first].label} and as {here[second].label}"
        raise UkarecError(f"{quoted(name)} would be entered twice, {both}. Untick one, or take its line out.")
    if len(entrants) > limits.ENTRANTS:
        raise UkarecError(f"A draw takes up to {limits.ENTRANTS} entrants. Split the event.")
    form = competition.form
    if form.kind not in (ROUND_ROBIN, KNOCK_OUT):
        form = form._replace(rounds=rounds or (form.rounds if form.kind == SWISS else None))
    after = competition.changed(entrants=tuple(entrants.values()), form=form)
    if (after.present, form) != (competition.present, competition.form):
        after = planned_again(Progress(archive, after))
    return CheckedIn(keep(archive, after), after.rounds != competition.rounds)
