"""Results that are typed against the draw: scores, walkovers and postponements."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from ukarec.app.club.events import change_event, move_games
from ukarec.app.club.members import forget_who_played, keep_who_was_seated
from ukarec.app.club.settings import club_of
from ukarec.app.drawing.organising import night_of
from ukarec.app.drawing.progress import GameNow, MatchNow, Progress
from ukarec.app.drawing.records import day_of, round_label
from ukarec.app.drawing.storing import as_written_now, member_keys, new_card, store_drawn_game
from ukarec.app.games.editing import correct_game, current_game
from ukarec.app.inputs import ConflictError, InputModel, InvalidValueError, between, with_remedy
from ukarec.app.night import scoring
from ukarec.app.night.scorecard import Scorecard, State, load_card, save_card
from ukarec.archive import competitions, nights
from ukarec.archive.competitions import Competition, Participant, place_key
from ukarec.archive.connection import Archive
from ukarec.archive.events import Event, Events, event_key
from ukarec.archive.nights import ClubNight
from ukarec.archive.people import people_in
from ukarec.model import limits
from ukarec.model.fields import Seat
from ukarec.model.names import name_key
from ukarec.model.record import Player, Result

Points = Annotated[int, between(0, limits.POINTS, what="a score")]
#: What is chosen in a seat for a substitute who is no member. No name starts with a space.
GUEST = " guest"
Ending = Literal["played", "time", "abandoned", "first", "second", "neither"]
#: The side that is given a game that was not played.
WALKOVERS: dict[str, int | None] = {"first": 0, "second": 1, "neither": None}


class PaperGame(InputModel):
    """One game on a card. The scores are the draw's first side's and its second's, and the seats are the record's."""

    first: Points | None = None
    second: Points | None = None
    ending: Annotated[Ending, with_remedy("Say how the game ended.")] = "played"
    loners: dict[Seat, Annotated[int, between(0, 99)]] = Field(default_factory=dict)
    #: A member's label, or GUEST. None leaves the players as they are.
    player: dict[Seat, str] | None = None

    @property
    def is_blank(self) -> bool:
        return self.first is None and self.second is None and self.ending == "played"


def as_on_paper(archive: Archive, game: GameNow) -> PaperGame:
    record, reason = current_game(archive, game.stored.game), game.stored.reason
    ending = reason if reason in ("time", "abandoned") else "played"
    if reason == "forfeit":
        ending = next(word for word, side in WALKOVERS.items() if side == game.winner)
    labels = people_in(archive).labels_in(record, game.stored.game)
    players = {seat: labels.get(seat, GUEST) for seat in record.players if record.player_name(seat)}
    first, second = game.scores
    return PaperGame.model_validate(
        {"first": first, "second": second, "ending": ending, "loners": record.loners or {}, "player": players}
    )


def _scored(card: Scorecard, paper: PaperGame, sides: tuple[str, ...], may_stop_short: bool) -> Scorecard:
    """Checked as a table's final score is. In a timed round, a score that stops short was called on time."""
    if paper.ending in WALKOVERS:
        winner = WALKOVERS[paper.ending]
        result = Result(reason="forfeit", winner=None if winner is None else sides[winner])
        return scoring.reopen(card).with_game(result=result)
    typed = dict(zip(sides, (paper.first, paper.second), strict=True))
    fields = {f"score.{sides[0]}": "first", f"score.{sides[1]}": "second"}
    if missing := [fields[f"score.{side}"] for side in sides if typed[side] is None]:
        raise InvalidValueError(dict.fromkeys(missing, "Type this side's score, with 0 for none."))
    final = scoring.FinalScore.model_validate({"score": typed, "ending": paper.ending})
    try:
        return scoring.with_its_ending(scoring.end_with_score(card, final))
    except InvalidValueError as error:
        if may_stop_short and paper.ending == "played" and "ending" in error.problems:
            return _scored(card, paper.model_copy(update={"ending": "time"}), sides, False)
        raise InvalidValueError({fields.get(name, name): why for name, why in error.problems.items()}) from None


def _with_players(archive: Archive, card: Scorecard, chosen: Mapping[str, str]) -> Scorecard:
    """A guest keeps the name that they have."""
    people = people_in(archive)
    members, seated = (
        {person.label: Participant(person.label, person.key) for person in people},
        dict[str, Participant](),
    )
    players: dict[str, str | Player | None] = dict.fromkeys(card.game.rules.seats)
    for seat, label in ((seat, chosen[seat]) for seat in players if seat in chosen):
        if label == GUEST:
            was = card.game.players[seat]
            players[seat] = was if isinstance(was, Player) and was.guest else Player(name="Guest", guest=True)
        elif label not in members or members[label] in seated.values():
            why = "This player already has a seat in this game." if label in members else "Choose from the list."
            raise InvalidValueError({f"player.{seat}": why})
        else:
            seated[seat] = members[label]
            players[seat] = as_written_now(people.members, members[label])
    return replace(card.with_game(players=players), members=member_keys(people.members, seated))


def _card_in_play(archive: Archive, night: ClubNight, match: MatchNow, number: int) -> Scorecard | None:
    """That game of a match, if a phone is scoring it."""
    table = match.pairing.table or 0
    if not (games := nights.games_at(archive, night.number, table)):
        return None
    card = load_card(archive, night.number, table, games)
    is_this_one = (card.game.round, card.game.game_number or 1) == (round_label(match.round, match.pairing), number)
    return card if is_this_one and card.state is State.PLAYING and card.stored_as is None else None


def _league_event(progress: Progress, match: MatchNow, day: str) -> Event:
    """Two teams' games on one night are one match, so their other fixture on the same day is given another night."""
    archive, competition, events = progress.archive, progress.competition, Events(progress.archive)
    met = {
        game.stored.night
        for other in progress.up_to(len(competition.rounds))
        if other.round != match.round and set(other.pairing.entrants) == set(match.pairing.entrants)
        for game in other.games.values()
    }
    for event in events.every(event_key(day, competition.name)):
        is_free = event.name == competition.name and event.competition in ("", competition.token)
        if is_free and not event.joined_to and str(event.number) not in met:
            break
    else:
        event = events.add(day, competition.name)
    if not event.competition:
        event = events.store(event._replace(competition=competition.token))
        change_event(archive, event.number, ranks=competition.ranks)
    return event


def _with_result(
    progress: Progress, card: Scorecard, paper: PaperGame, before: PaperGame | None, is_turned: bool
) -> Scorecard:
    """A result that is as it was `before` is left alone, since its record may hold more than a card does."""
    scores, old_scores = (paper.first, paper.second), before and (before.first, before.second)
    is_same_ending = before is not None and before.ending == paper.ending
    if is_same_ending and scores == old_scores:
        return card
    if paper.ending in WALKOVERS and scores not in ((None, None), old_scores):
        if not is_same_ending:
            raise InvalidValueError({"ending": "A walkover has no score. Empty the scores, or say it was played out."})
        # A score that is typed over a walkover takes its place.
        paper = paper.model_copy(update={"ending": "played"})
    competition = progress.competition
    may_stop_short = bool(competition.minutes_a_round) or club_of(progress.archive).league.called_on_time
    return _scored(card, paper, competition.rules.sides[:: -1 if is_turned else 1], may_stop_short)


def _filled_in(
    progress: Progress, match: MatchNow, card: Scorecard, paper: PaperGame, stored: GameNow | None
) -> Scorecard:
    before = as_on_paper(progress.archive, stored) if stored else None
    written = [{name_key(card.game.player_name(seat) or "") for seat in side} for side in card.game.rules.sides]
    is_turned = stored.is_turned if stored else progress.is_turned(match.pairing, written)
    card = _with_result(progress, card, paper, before, is_turned)
    if paper.player is not None and paper.player != (before and before.player):
        card = _with_players(progress.archive, card, paper.player)
    return card.with_game(loners={seat: n for seat, n in paper.loners.items() if seat in card.game.players} or None)


def _correct(archive: Archive, number: int, card: Scorecard) -> None:
    correct_game(archive, number, card.game, "a typed card")
    if card.members:
        forget_who_played(archive, number, map(str, filter(None, card.game.players.values())))
        keep_who_was_seated(archive, number, card.members)


def enter_game(progress: Progress, match: MatchNow, number: int, paper: PaperGame, day: str = "") -> None:
    """Store or correct one game of a match. `day` is when a league's match was played."""
    archive, competition, stored = progress.archive, progress.competition, match.games.get(number)
    night = night_of(archive, competition)
    if night and not stored and (in_play := _card_in_play(archive, night, match, number)):
        # Whatever that phone has not sent yet is now out of date.
        save_card(
            archive, replace(_filled_in(progress, match, in_play, paper, None), stamps={"": secrets.token_hex(8)})
        )
        return
    if stored:
        card = Scorecard(0, 0, 0, current_game(archive, stored.stored.game))
    else:
        card = new_card(archive, competition, match, number)
    card, event = _filled_in(progress, match, card, paper, stored), None
    if night is None:
        day = day or day_of(competition, match.round, match.pairing.table) or day_of(competition, match.round)
        card, event = card.with_game(date=day), _league_event(progress, match, day)
    if not stored:
        occasion = night or event
        assert occasion
        store_drawn_game(archive, card.game, card.members, occasion)
        return
    _correct(archive, stored.stored.game, card)
    if event and day != stored.stored.day:
        move_games(archive, [stored.stored.game], event.number)


def give_walkover(progress: Progress, match: MatchNow, ending: Ending, day: str = "") -> None:
    """Forfeit each game of a match that has no result."""
    if match.next_game is None:
        raise ConflictError("This match has all its results. Correct a game instead.")
    for number in range(1, max(match.games_a_match, match.next_game) + 1):
        if number not in match.games or not match.games[number].stored.is_finished:
            enter_game(progress, match, number, PaperGame(ending=ending), day)


def postpone(archive: Archive, competition: Competition, match: MatchNow, day: str | None) -> None:
    """To an ISO day; with an empty one, until further notice. None takes the postponement back."""
    if not competition.is_league or match.is_over:
        raise ConflictError("Only a league's match that is still to be played can be postponed.")
    if day and day < competition.day:
        raise InvalidValueError({"until": "That is before the league began. Check the day."})
    later = competition.postponed | {place_key(match.round, match.pairing.table): day}
    kept = {place: day for place, day in later.items() if day is not None}
    competitions.keep(archive, competition.changed(postponed=kept))
