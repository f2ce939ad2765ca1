"""The record: what was written down, legal or not. These models check shape only."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, NoReturn, Self

from pydantic import Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from ukarec.model import limits
from ukarec.model.cards import COMPASS, SEAT_NAMES, SEATS, SIX_SEATS
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.fields import EXTRA_MEANING, Extra, Label, Model, Name, Score, Seat, Side, Text, validated_by, whole
from ukarec.model.hand import Hand, Inspection, Line, Note, Ruling, Summary
from ukarec.model.moves import NO_SIX_HANDED_PLAY
from ukarec.model.names import NameKind, ReadName, read_name, tidy_name
from ukarec.model.rules import Rules, parse_rules
from ukarec.model.spelling import BRANCH, DISTINCT_KEYS, one_of

__all__ = [
    "CARD_PLAY_KEYS",
    "DATE_PATTERN",
    "KEYS_LEFT_OUT",
    "KINDS",
    "KIND_PHRASES",
    "REASONS",
    "UNPLAYED_KINDS",
    "VERSION",
    "Adjustment",
    "Game",
    "Hand",
    "Inspection",
    "Line",
    "MisplacedError",
    "NewerVersionError",
    "Note",
    "Player",
    "Result",
    "Ruling",
    "Summary",
    "Team",
    "check_fit",
    "seat_labels",
    "side_label",
    "validated_copy",
]  # fmt: skip

VERSION = 1
REASONS = ("time", "forfeit", "conceded", "ruling", "abandoned", "reported", "drawn")
KINDS = ("game", "bye", "fixture", "tally", "total")
#: What each kind of record other than a game is, for a sentence.
KIND_PHRASES = {
    "bye": "a bye",
    "fixture": "a game that is not yet played",
    "tally": "one side's points in a game",
    "total": "a night's total",
}
UNPLAYED_KINDS = ("bye", "fixture")
_OF_A_GAME = ("hands", "start_score", "final_score", "result")
#: What each kind of record other than a game cannot have.
KEYS_LEFT_OUT = dict.fromkeys(KINDS[1:], _OF_A_GAME) | {
    "fixture": (*_OF_A_GAME, "partial_score", "loners"),
    "tally": ("hands", "start_score", "final_score"),
}
CARD_PLAY_KEYS = ("deal", "kitty", "moves", "lines", "inspection")
DATE_PATTERN = (
    "^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?(?:Z|[+-][0-9]{2}:[0-9]{2})?)?$"
)

_BY_SEAT_OR_SIDE = frozenset(
    {"players", "teams", "start_score", "final_score", "partial_score", "loners", "deal", "points", "score_after"}
) | {"held", "exposed"}
_TABLE_ORDER = ("NS", "EW", "135", "246", *SEATS)


class MisplacedError(UkarecError):
    """A value that does not fit the rest of the game, and the path to it."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


_DATE = re.compile(DATE_PATTERN)


def _iso_date(text: str) -> str:
    tidied = text.strip().upper().replace(" ", "T", 1)
    if tidied[-5:-4] in ("+", "-") and tidied[-4:].isdigit():
        tidied = f"{tidied[:-2]}:{tidied[-2:]}"  # An offset as strftime writes it.
    try:
        if _DATE.fullmatch(tidied) and datetime.fromisoformat(tidied):
            return tidied
    except ValueError:
        pass
    raise UkarecError(f"{quoted(text)} is not an ISO date. Write it like 2026-03-13 or 2026-03-13T19:30.")


class NewerVersionError(UkarecError):
    """The record is of a later version of the format."""


def _known_version(version: int) -> int:
    if version > VERSION:
        raise NewerVersionError(
            f"The record is version {version}, but this ukarec reads up to version {VERSION}. Upgrade ukarec."
        )
    return version


class Player(Model):
    """A player with an identifier, which tells apart two people of the same name."""

    name: Name = Field(description="The player's name.")
    id: Name | None = Field(default=None, description="A membership number or any other lasting identifier.")
    guest: bool = Field(default=False, strict=True, description="A visitor, who is nobody else and is not ranked.")


class Team(Model):
    """The team that a side plays for."""

    name: Name | None = Field(default=None, description="The team's name or number.")
    members: Annotated[list[Name], Field(max_length=limits.TEAM_MEMBERS)] = Field(
        default_factory=list, description="Its squad, who need not all have played in this game."
    )

    @property
    def label(self) -> str:
        return tidy_name(self.name or " / ".join(self.members))


class Result(Model):
    """How a game ended, when not by the rules or when only its winner was reported."""

    reason: Annotated[str, one_of(REASONS, "a reason")] = Field(description="Why the game ended.")
    winner: Side | None = Field(default=None, description="The side that won, or null for none.")


class Adjustment(Model):
    """Match points taken from a side in the standings, or given to it. The game's score is not changed."""

    side: Side = Field(description="The side whose team, pair or players they are.")
    points: Annotated[int, whole(-limits.POINTS, limits.POINTS)] = Field(description="Below zero for a deduction.")
    reason: Name = Field(default="", description="Why, as the standings are to show it.")


_RULES = GetPydanticSchema(
    lambda *_: core_schema.no_info_plain_validator_function(
        parse_rules, serialization=core_schema.plain_serializer_function_ser_schema(Rules.to_dict)
    ),
    lambda *_: {"type": "object"},
)
_NAME_OR_PLAYER = GetPydanticSchema(
    lambda kind, build: core_schema.tagged_union_schema(
        {BRANCH: build(Name), BRANCH + "-player": build(Player)},
        lambda value: BRANCH if isinstance(value, str) or not isinstance(value, dict | Player) else BRANCH + "-player",
    ),
    lambda *_: {},  # Written out in schema.py, as pydantic 2.9 and 2.10 would leave out the plain name.
)


class Game(Model):
    """One game of Uka or euchre."""

    format: Literal["ukarec"] = Field(default="ukarec", description='Always "ukarec".')
    version: Annotated[int, Field(strict=True, ge=1), validated_by(_known_version)] = Field(
        default=VERSION, description="The version of the format."
    )
    kind: Annotated[str, one_of(KINDS, "a kind of record")] = Field(
        default="game",
        description="A game; a bye; a fixture not yet played; or one side's points, against opponents who are not "
        "known, from one game (tally) or from a whole night (total).",
    )
    id: Name | None = Field(default=None, description="Any identifier for the game.")
    event: Text | None = Field(default=None, description="The competition or occasion.")
    venue: Text | None = Field(default=None, description="Where it was played.")
    date: Annotated[str, validated_by(_iso_date)] | None = Field(
        default=None, description="An ISO date, with or without a time."
    )
    section: Name | None = Field(default=None, description="The section or division of the event.")
    round: Label | None = Field(default=None, description="The round of the event.")
    table: Label | None = Field(default=None, description="The table it was played at.")
    game_number: Annotated[int, whole(0, 10**9)] | None = Field(
        default=None, description="Which game of the round, match or night it was."
    )
    notes: Text | None = Field(default=None, description="Remarks on the whole game.")
    rules: Annotated[Rules, _RULES] = Field(description="A preset, and any keys that differ from it.")
    players: Annotated[dict[Seat, Annotated[str | Player, _NAME_OR_PLAYER] | None], DISTINCT_KEYS] = Field(
        description="By seat: a name, an object with name and id, or null."
    )
    teams: Annotated[dict[Side, Team], DISTINCT_KEYS] | None = Field(default=None, description="The teams, by side.")
    seats_known: bool = Field(default=True, strict=True, description="False when only the partnerships are meant.")
    start_score: Score | None = Field(default=None, description="The score by side before the first recorded hand.")
    hands: Annotated[list[Hand], Field(max_length=limits.HANDS)] = Field(
        default_factory=list, description="The hands in the order played."
    )
    final_score: Score | None = Field(default=None, description="The final score by side, as the table wrote it.")
    partial_score: Score | None = Field(
        default=None, description="In place of final_score, when it was written for only some of the sides."
    )
    loners: Annotated[dict[Seat, Annotated[int, whole(0, limits.POINTS)]], DISTINCT_KEYS] | None = Field(
        default=None, description="By seat, how many lone hands the table tallied as made."
    )
    result: Result | None = Field(default=None, description="For a game that ended otherwise than by the rules.")
    adjustments: Annotated[list[Adjustment], Field(max_length=limits.ADJUSTMENTS)] = Field(
        default_factory=list, description="Deductions and awards of match points."
    )
    extra: Extra | None = Field(default=None, description=EXTRA_MEANING)

    @model_validator(mode="after")
    def _fits_the_table(self) -> Self:
        check_fit(self)
        return self

    @property
    def was_played(self) -> bool:
        """False for a bye or a fixture, which are kept but are not games."""
        return self.kind not in UNPLAYED_KINDS

    def player_name(self, seat: str) -> str | None:
        """The name of the player in a seat, if it was recorded."""
        return _name_of(self.players.get(seat))

    def player_id(self, seat: str) -> str:
        """Empty if the player has none."""
        player = self.players.get(seat)
        return (player.id or "").strip() if isinstance(player, Player) else ""

    def read_player(self, seat: str) -> ReadName:
        """Whether a seat holds a member, a guest or nobody known. Whoever has an id is a member, unless a guest."""
        return _read_player(self.players.get(seat))

    def seat_labels(self) -> dict[str, str]:
        """What to call each seat in a sentence: the player's name, else `North`; both when two share a name."""
        return seat_labels(self.players)

    def seat_label(self, seat: str) -> str:
        return self.seat_labels().get(seat, SEAT_NAMES[seat])

    def side_label(self, side: str) -> str:
        """What to call a side in a sentence: its team, else its players."""
        return side_label(self.seat_labels(), self.teams, side)

    def to_dict(self) -> dict[str, Any]:
        """The canonical record, ready for `json.dumps`."""
        data = {"format": self.format, "version": self.version, **self.model_dump(exclude_defaults=True)}
        if self.result:
            data["result"] = self.result.model_dump()
        for part in (data, *data.get("hands", ())):
            _put_seats_in_order(part)
        return data


def validated_copy(game: Game) -> Game:
    """A copy checked and tidied as on building it, since changing a model afterwards does neither."""
    if not isinstance(game, Game):
        raise TypeError(f"Expected a ukarec.Game, not {type(game).__name__}. Get one from read, loads or Game(**data).")
    data = game.model_dump(exclude={"rules"}, exclude_defaults=True, warnings=False)
    return Game.model_validate(data | {"rules": game.rules})


def seat_labels(players: dict[str, str | Player | None]) -> dict[str, str]:
    """`Game.seat_labels`, given only the players."""
    names = [_read_player(player).shown or _name_of(player) for player in players.values()]
    return {
        seat: f"{name} ({SEAT_NAMES[seat]})" if name and names.count(name) > 1 else name or SEAT_NAMES[seat]
        for seat, name in zip(players, names, strict=True)
    }


def side_label(labels: dict[str, str], teams: dict[str, Team] | None, side: str) -> str:
    """`Game.side_label`, given only the seats' labels and the teams."""
    return (teams and side in teams and teams[side].label) or " & ".join(map(labels.__getitem__, side))


def _name_of(player: str | Player | None) -> str | None:
    return (tidy_name(player if isinstance(player, str) else player.name) or None) if player else None


def _read_player(player: str | Player | None) -> ReadName:
    if not isinstance(player, Player):
        return read_name(player or "")
    if player.guest:
        return ReadName(NameKind.GUEST, read_name(player.name).name or "Guest")
    if identifier := (player.id or "").strip():
        return ReadName(NameKind.MEMBER, tidy_name(player.name) or identifier)
    return read_name(player.name)


def _put_seats_in_order(part: dict[str, Any]) -> None:
    """Make equal records equal as text, in whatever order their seats and sides were written."""
    for key in part.keys() & _BY_SEAT_OR_SIDE:
        part[key] = {name: part[key][name] for name in _TABLE_ORDER if name in part[key]}
    for key in ("ruling", "inspection"):
        if key in part:
            _put_seats_in_order(part[key])


def _refuse(found: Iterable[str], rules: Rules, kind: Literal["seats", "sides"], *path: str | int) -> NoReturn:
    raise MisplacedError(
        f"Found {listed(found) or 'nothing'}, but the {kind} of a {rules.players}-player game are "
        f"{listed(getattr(rules, kind))}. Correct this, or the number of players in the rules.",
        *path,
    )


def check_fit(game: Game) -> None:
    """Raise MisplacedError unless the game's parts suit its rules and its kind."""
    _check_seats_and_sides(game)
    _check_kind(game)


def _check_seats_and_sides(game: Game) -> None:
    rules, sides = game.rules, set(game.rules.sides)
    if game.players.keys() != set(rules.seats):
        _refuse(game.players, rules, "seats", "players")
    for key, score in (("start_score", game.start_score), ("final_score", game.final_score)):
        if score is not None and score.keys() != sides:
            _refuse(score, rules, "sides", key)
    if game.result and game.result.winner and game.result.winner not in sides:
        _refuse([game.result.winner], rules, "sides", "result", "winner")
    for key, by_side in (("teams", game.teams), ("partial_score", game.partial_score)):
        if by_side and not sides.issuperset(by_side):
            _refuse(by_side, rules, "sides", key)
    if game.loners and not game.players.keys() >= game.loners.keys():
        _refuse(game.loners, rules, "seats", "loners")
    for index, adjustment in enumerate(game.adjustments):
        if adjustment.side not in sides:
            _refuse([adjustment.side], rules, "sides", "adjustments", index, "side")
    _check_hands(game.hands, rules, sides)


def _check_kind(game: Game) -> None:
    if game.partial_score is not None and (game.final_score is not None or game.hands):
        raise MisplacedError(
            "A partial_score stands in place of hands and a final_score. Keep one or the other.", "partial_score"
        )
    for key in KEYS_LEFT_OUT.get(game.kind, ()):
        if getattr(game, key) not in (None, []):
            raise MisplacedError(f'A {game.kind} has no {key}. Leave it out, or make the kind "game".', key)


def _check_hands(hands: list[Hand], rules: Rules, sides: set[str]) -> None:
    has_card_play, seats = rules.has_card_play, rules.seats
    for index, hand in enumerate(hands):
        if (points := hand.points) and not sides.issuperset(points):
            _refuse(points, rules, "sides", "hands", index, "points")
        if (score := hand.score_after) is not None and score.keys() != sides:
            _refuse(score, rules, "sides", "hands", index, "score_after")
        if hand.ruling and not sides.issuperset(hand.ruling.points):
            _refuse(hand.ruling.points, rules, "sides", "hands", index, "ruling", "points")
        if hand.gap and hand.model_dump(exclude_defaults=True).keys() - {"gap", "score_after", "extra"}:
            raise MisplacedError(
                "A gap can hold only score_after and extra. Put what is known in a hand of its own.", "hands", index
            )
        if not has_card_play and (key := next(filter(hand.__getattribute__, CARD_PLAY_KEYS), None)):
            raise MisplacedError(NO_SIX_HANDED_PLAY, "hands", index, key)
        if seats != COMPASS or hand.summary or hand.dealer in SIX_SEATS:
            for seat, path in _seats_named(hand):
                if seat and seat not in seats:
                    _refuse([seat], rules, "seats", "hands", index, *path)


def _seats_named(hand: Hand) -> list[tuple[str | None, tuple[str | int, ...]]]:
    summary, found = hand.summary or Summary(), hand.inspection
    return [
        (hand.dealer, ("dealer",)),
        *((seat, ("deal", seat)) for seat in hand.deal),
        *((seat, ("inspection",)) for seat in ((*found.held, *found.exposed) if found else ())),
        *((move[0], ("moves", index)) for index, move in enumerate(hand.moves)),
        *((seat, ("summary",)) for seat in (summary.maker, summary.lone_defender, *summary.trick_winners)),
        *((move[0], ("lines", index)) for index, line in enumerate(hand.lines) for move in line.moves),
    ]
