"""A result that the secretary types in from nothing, and a correction to a game."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from ukarec.app.inputs import InputModel, InvalidValueError, LongText, ShortText, between
from ukarec.engine.table import TRICKS
from ukarec.formats.sheets.reader.cells import split_pair
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.model.fields import Label, Seat, Side
from ukarec.model.names import NameKind, look_alike, name_key, read_name
from ukarec.model.record import Game, Hand, Player, Team
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay

_UNKNOWN = "?"
_HEADING = {"date", "event", "round", "table", "notes"}
#: In place of the winner, on a player's own card.
DRAWN = "drawn"
_ONE_SIDED = ("bye", "tally")
_NOT_A_BYE = "Bye is not a player. Name only the first side, and choose “A bye” for how it ended."
_NO_SCORE = "Type this side's score, or say how the game ended."
_Points = Annotated[int, between(-limits.POINTS, limits.POINTS, "Type a whole number, such as 7.", what="a score")]


class Ending(NamedTuple):
    #: `played`, a result's reason, or a kind of record other than a game.
    reason: str
    winner: str | None = None


PLAYED = Ending("played")


class HandChanges(InputModel):
    maker: Seat | None = None
    trump: str | None = None
    alone: bool | None = None
    tricks: Annotated[int, between(0, TRICKS)] | None = None
    points: dict[Side, _Points | None] = Field(default_factory=dict)


class GameChanges(InputModel):
    """Only an attribute or item that is set touches the record, so whatever a form cannot show is kept. None clears."""

    #: An ISO date.
    date: str | None = None
    event: LongText | None = None
    round: Label | None = None
    table: Label | None = None
    notes: LongText | None = None
    team: dict[Side, ShortText | None] = Field(default_factory=dict)
    #: Each name as `read_name` takes it.
    player: dict[Seat, ShortText | None] = Field(default_factory=dict)
    score: dict[Side, _Points | None] = Field(default_factory=dict)
    #: None is PLAYED.
    ended: Ending | None = None
    #: By the hand's number.
    hand: dict[int, HandChanges] = Field(default_factory=dict)


def blank_game(rules: Rules) -> Game:
    return Game(rules=rules, players=dict.fromkeys(rules.seats), seats_known=False)


def ending_of(game: Game) -> Ending:
    if not game.result:
        return PLAYED if game.kind == "game" else Ending(game.kind)
    if game.kind == "tally":
        return Ending(game.kind, game.result.winner or DRAWN)
    # The score says who won a game that was called on time.
    return Ending(game.result.reason, None if game.result.reason == "time" else game.result.winner)


def possible_endings(game: Game) -> list[Ending]:
    endings = [PLAYED, Ending("time")]
    endings += [Ending(reason, side) for reason in ("forfeit", "reported") for side in game.rules.sides]
    if not game.hands:
        endings += map(Ending, _ONE_SIDED)
    if game.kind == "tally":
        endings += [Ending("tally", winner) for winner in (*game.rules.sides[:2], DRAWN)]
    return list(dict.fromkeys([*endings, ending_of(game)]))


def written_score(game: Game) -> dict[str, int]:
    return game.final_score or game.partial_score or {}


def has_editable_summary(hand: Hand) -> bool:
    """Where there are moves, they say who made it and how it went."""
    return not (hand.moves or hand.gap or (hand.summary and hand.summary.outcome))


def _changed_points(before: dict[str, int], changes: dict[str, int | None]) -> dict[str, int]:
    return {side: points for side, points in (before | changes).items() if points is not None}


def _changed_player(text: str | None, was: str | Player | None) -> str | Player | None:
    kind, name = read_name(text or "")
    if kind is NameKind.GUEST:
        return Player(name=name, guest=True)
    # An id stays with a spelling that is put right, but not with another person.
    if isinstance(was, Player) and was.id and look_alike(was.name, name):
        return Player(name=name, id=was.id)
    return name or None


def _changed_players(game: Game, changes: GameChanges) -> dict[str, str | Player | None]:
    players = game.players.items()
    return {
        seat: _changed_player(changes.player[seat], was) if seat in changes.player else was for seat, was in players
    }


def _player_problems(game: Game, changes: GameChanges) -> dict[str, str]:
    if not changes.player:
        return {}
    problems, seen = {}, set()
    for seat, was in game.players.items():
        if seat in changes.player:
            (kind, name), identifier = read_name(changes.player[seat] or ""), None
        else:
            (kind, name), identifier = game.read_player(seat), was.id if isinstance(was, Player) else None
        if kind is NameKind.BYE and seat in changes.player:
            problems[f"player.{seat}"] = _NOT_A_BYE
        elif kind is NameKind.MEMBER:
            if (name_key(name), identifier) in seen:
                problems[f"player.{seat}"] = f"{name} is in this game twice. If there are two, add an initial."
            seen.add((name_key(name), identifier))
    return problems


def _result_of(ending: Ending) -> dict[str, str | None] | None:
    if ending.reason == "tally" and ending.winner:
        return (
            {"reason": DRAWN, "winner": None}
            if ending.winner == DRAWN
            else {"reason": "reported", "winner": ending.winner}
        )
    return None if ending == PLAYED or ending.reason in _ONE_SIDED else ending._asdict()


def _change_outcome(game: Game, changes: GameChanges, record: dict[str, Any]) -> dict[str, str]:
    """Put the ending and the score in the record. Returns their problems."""
    sides, ending = game.rules.sides, ending_of(game)
    if "ended" in changes.model_fields_set:
        ending = changes.ended or PLAYED
        if ending not in possible_endings(game):
            return {"ended": "Choose how it ended from the list."}
        if ending != ending_of(game):
            record["kind"] = ending.reason if ending.reason in _ONE_SIDED else "game"
            record["result"] = _result_of(ending)
    score = _changed_points(written_score(game), changes.score)
    missing = [side for side in sides if side not in score]
    is_whole = record.get("kind", "game") == "game" and not missing
    record["final_score"], record["partial_score"] = (score, None) if is_whole else (None, score or None)
    needs_score = bool(score) if game.hands else ending.reason in ("played", "time")
    return {f"score.{side}": _NO_SCORE for side in missing} if needs_score else {}


def _change_hand(hand: dict[str, Any], changes: HandChanges) -> None:
    if summary := changes.model_dump(exclude_unset=True, exclude={"points"}):
        if "alone" in summary:
            summary["alone"] = bool(changes.alone)
        hand["summary"] = hand.get("summary", {}) | summary
    if changes.points:
        hand["points"] = _changed_points(hand.get("points", {}), changes.points) or None


def _validated(record: dict[str, Any]) -> Game:
    try:
        return Game.model_validate(record)
    except ValidationError as error:
        causes = (detail.get("ctx", {}).get("error") for detail in error.errors())
        reason = next((str(cause) for cause in causes if isinstance(cause, UkarecError)), None)
        raise InvalidValueError({"": reason or "That does not fit the rest of the game. Check each box."}) from None


def amended(game: Game, changes: GameChanges) -> Game:
    """The game with these changes. Raises InvalidValueError."""
    record = game.to_dict() | changes.model_dump(include=_HEADING, exclude_unset=True)
    record["players"], problems = _changed_players(game, changes), _player_problems(game, changes)
    for side, team in record.get("teams", {}).items():
        team["name"] = changes.team.get(side, team.get("name"))
    changes_outcome = bool(changes.score) or "ended" in changes.model_fields_set
    if changes_outcome:
        problems |= _change_outcome(game, changes, record)
    for number, hand in enumerate(record.get("hands", ()), 1):
        if number in changes.hand:
            _change_hand(hand, changes.hand[number])
    if problems:
        raise InvalidValueError(problems)
    game = _validated(record)
    if game.result and game.result.reason == "time" and (changes_outcome or changes.hand):
        score = Replay(game).score
        leaders = [side for side, points in score.items() if points == max(score.values())]
        game.result.winner = leaders[0] if len(leaders) == 1 else None
    return game


def _names_and_teams(rules: Rules, result: GameChanges, teams: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """By seat, and by side. A side's first name may be the whole side, as in a sheet: `Ann & Bob`, or a club's team."""
    teams_by_key, team_names = {name_key(team): team for team in teams}, {}
    names: dict[str, str] = {}
    for side in rules.sides:
        first, *rest = typed = [result.player.get(seat) or "" for seat in side]
        if name_key(first) in teams_by_key and all(read_name(name).kind is NameKind.UNKNOWN for name in rest):
            team_names[side], typed = teams_by_key[name_key(first)], [_UNKNOWN] * len(side)
        elif rest and not any(rest) and len(split_pair(first)) == len(side):
            typed = split_pair(first)
        names.update(zip(side, typed, strict=True))
    return names, team_names


def _omissions(rules: Rules, result: GameChanges, names: dict[str, str]) -> dict[str, str]:
    reason, problems = (result.ended or PLAYED).reason, {}
    scored = _changed_points({}, result.score)
    if reason in _ONE_SIDED:
        first, *others = rules.sides
        if not any(names[seat] for seat in first):
            problems[f"player.{first[0]}"] = "Type who it was here, on the first side."
        if reason == "tally" and first not in scored:
            problems[f"score.{first}"] = "Type the points that they scored."
        if any(side in scored or any(names[seat] for seat in side) for side in others):
            problems["ended"] = "This has no opponents. Fill in only the first side, or choose another ending."
    else:
        empty = [seat for seat in rules.seats if not names[seat]]
        problems |= {f"player.{seat}": f"Type a name, or {_UNKNOWN} if nobody knows." for seat in empty}
        if reason == "played" and not scored:
            problems |= {f"score.{side}": _NO_SCORE for side in rules.sides}
    return problems


def new_game(rules: Rules, result: GameChanges, teams: Iterable[str] = ()) -> Game:
    """A result typed from nothing, which must say who played and how it went. Raises InvalidValueError."""
    names, team_names = _names_and_teams(rules, result, teams)
    if bye := next((seat for seat in rules.seats if read_name(names[seat]).kind is NameKind.BYE), None):
        # Its empty boxes are then no slips.
        raise InvalidValueError({f"player.{bye}": _NOT_A_BYE})
    blank, problems = blank_game(rules), _omissions(rules, result, names)
    blank.teams = {side: Team(name=name) for side, name in team_names.items()} or None
    if len(set(team_names.values())) < len(team_names):
        problems[f"player.{list(team_names)[-1][0]}"] = "This team is on both sides. Correct one."
    try:
        game = amended(blank, result.model_copy(update={"player": names}))
    except InvalidValueError as error:
        raise InvalidValueError(problems | error.problems) from None
    if problems:
        raise InvalidValueError(problems)
    return game
