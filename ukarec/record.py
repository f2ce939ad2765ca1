"""The record: what was written down, legal or not. These models check shape only."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from ukarec import limits
from ukarec.cards import MASK, SEAT_NAMES, SEATS, TRUMPS, parse_card, parse_seat, parse_trump
from ukarec.errors import UkarecError, listed, quoted
from ukarec.moves import CARD_PATTERN, MOVE_PATTERN, parse_move
from ukarec.names import tidy_name
from ukarec.rules import Rules, parse_rules

VERSION = 1
SIDES = ("NS", "EW", "N", "E", "S")
GRADES = ("!!", "!", "!?", "?!", "?", "??")
OUTCOMES = ("thrown_in", "redeal", "misdeal")
REASONS = ("time", "forfeit", "conceded", "ruling", "abandoned")
DATE_PATTERN = r"^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$"

_BY_SEAT_OR_SIDE = frozenset({"players", "start_score", "final_score", "deal", "points", "score_after"})
_TABLE_ORDER = ("NS", "EW", *SEATS)

#: Labels of union branches, which pydantic puts in an error's path. An error in a trial branch says nothing useful.
TRIAL_BRANCH, BRANCH = "~trial", "~branch"


class MisplacedError(UkarecError):
    """A value that does not fit the rest of the game, and the path to it."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


def _either(trial: core_schema.CoreSchema, otherwise: core_schema.CoreSchema) -> core_schema.CoreSchema:
    return core_schema.union_schema([(trial, TRIAL_BRANCH), (otherwise, BRANCH)], mode="left_to_right")


def _spelled(usual: Iterable[str], tidy: Callable[[str], str], published: dict[str, Any]) -> GetPydanticSchema:
    """Text with a canonical spelling. The usual spellings are matched without calling Python."""
    typed = core_schema.no_info_after_validator_function(tidy, core_schema.str_schema(max_length=80, strict=True))
    # A literal's own error would list every spelling, hundreds of them for a move.
    exact = core_schema.custom_error_schema(
        core_schema.literal_schema(list(usual)), "unusual_spelling", custom_error_message="Not a usual spelling"
    )
    schema = _either(exact, typed)
    schema["serialization"] = core_schema.simple_ser_schema("str")  # type: ignore[index]
    return GetPydanticSchema(lambda *_: schema, lambda *_: {"type": "string", **published})


def _one_of(choices: tuple[str, ...], what: str) -> GetPydanticSchema:
    by_folded = {choice.casefold(): choice for choice in choices}

    def tidy(text: str) -> str:
        folded = "".join(text.casefold().replace("/", "").replace("-", "").split())
        if folded not in by_folded:
            raise UkarecError(f"{quoted(text)} is not {what}. Write {listed(choices, 'or')}.")
        return by_folded[folded]

    return _spelled(choices, tidy, {"enum": list(choices)})


def _after(check: Callable[[Any], Any]) -> GetPydanticSchema:
    return GetPydanticSchema(lambda kind, build: core_schema.no_info_after_validator_function(check, build(kind)))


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


_CONTAINERS, _SCALARS = (dict, list), (str, int, float, type(None))


def _plain_json(value: Any, depth: int = 1) -> Any:
    if depth > limits.NESTING:
        raise UkarecError(f"It is nested past the limit of {limits.NESTING} levels. Flatten it.")
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise UkarecError("It has a key that is not text, which JSON cannot. Write every key as text.")
    if isinstance(value, _CONTAINERS):
        for inner in value.values() if isinstance(value, dict) else value:
            _plain_json(inner, depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise UkarecError("It holds NaN or an infinite number, which JSON cannot. Write null or text instead.")
    elif not isinstance(value, _SCALARS):
        raise UkarecError(f"It holds a {type(value).__name__}, which JSON cannot. Write text instead.")
    return value


def _known_version(version: int) -> int:
    if version > VERSION:
        raise UkarecError(
            f"The record is version {version}, but this ukarec reads up to version {VERSION}. Upgrade ukarec."
        )
    return version


def _whole(least: int, most: int) -> Any:
    return Field(strict=True, ge=least, le=most)


_USUAL_ACTIONS = [
    "pass",
    *(call + alone for call in ("order", *(f"call {trump}" for trump in TRUMPS)) for alone in ("", " alone")),
    *(f"{verb} {card}" for verb in ("play", "discard") for card in MASK),
]
USUAL_MOVES = [f"{seat} {action}" for seat in SEATS for action in _USUAL_ACTIONS]
_TEXT_OR_OTHER = GetPydanticSchema(
    lambda kind, build: _either(*(build(member) for member in kind.__args__)),
)

Seat = Annotated[str, _spelled(SEATS, parse_seat, {"enum": list(SEATS)})]
Side = Annotated[str, _one_of(SIDES, "a side")]
Card = Annotated[str, _spelled(MASK, parse_card, {"pattern": CARD_PATTERN, "examples": ["JS", "TH", "JK", "??", "?H"]})]
MoveText = Annotated[
    str,
    _spelled(
        USUAL_MOVES,
        lambda text: parse_move(text).text,
        {"pattern": MOVE_PATTERN, "examples": ["E pass", "S order", "S call H alone", "N discard QD", "E play 9D"]},
    ),
]
Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Label = Annotated[Annotated[int, _whole(0, 10**9)] | Name, _TEXT_OR_OTHER]
Cards = Annotated[list[Card], Field(max_length=limits.CARDS_IN_A_LIST)]
Moves = Annotated[list[MoveText], Field(max_length=limits.MOVES)]
MoveNumber = Annotated[int, _whole(1, limits.MOVES)]
Score = dict[Side, Annotated[int, _whole(-limits.POINTS, limits.POINTS)]]
Extra = Annotated[dict[str, Any], _after(_plain_json)]

_EXTRA = "Any JSON object. It is never interpreted, and is kept through every round trip."


class _Model(BaseModel):
    # Only the models in use are compiled, which shortens start-up.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Player(_Model):
    """A player with an identifier, which tells apart two people of the same name."""

    name: Name = Field(description="The player's name.")
    id: Name | None = Field(default=None, description="A membership number or any other lasting identifier.")


class Note(_Model):
    """A comment on a move or on a hand."""

    move: MoveNumber | None = Field(default=None, description="The move, counted from 1. Leave out for the whole hand.")
    text: Text = Field(default="", description="The comment.")
    grade: Annotated[str, _one_of(GRADES, "a grade")] | None = Field(
        default=None, description="From best to worst: !!, !, !?, ?!, ?, ??."
    )


Notes = Annotated[list[Note], Field(max_length=limits.NOTES)]


class Line(_Model):
    """Another way the hand could have gone. It is never judged or scored."""

    move: MoveNumber = Field(description="The first move that the line replaces, counted from 1.")
    moves: Moves = Field(description="The moves made instead.")
    notes: Notes = Field(default_factory=list, description="Comments; their moves count from 1 within the line.")


class Summary(_Model):
    """What the table says happened. It is checked against any moves."""

    maker: Seat | None = Field(default=None, description="Who made trump.")
    trump: Annotated[str, _spelled(TRUMPS, parse_trump, {"enum": list(TRUMPS)})] | None = Field(
        default=None, description="The trump suit, or NT."
    )
    alone: bool | None = Field(default=None, strict=True, description="Whether the maker played alone.")
    lone_defender: Seat | None = Field(default=None, description="Who defended alone.")
    tricks: Annotated[int, _whole(0, 5)] | None = Field(default=None, description="Tricks taken by the makers.")
    trick_winners: Annotated[list[Seat], Field(max_length=5)] = Field(
        default_factory=list, description="Who won each trick, from the first."
    )
    outcome: Annotated[str, _one_of(OUTCOMES, "an outcome")] | None = Field(
        default=None, description="Why the hand was not played."
    )


class Ruling(_Model):
    """A referee's decision. It decides the hand's score."""

    points: Score = Field(description="The points awarded, by side.")
    by: Name | None = Field(default=None, description="Who ruled.")
    reason: Text | None = Field(default=None, description="Why.")
    moves: Annotated[list[MoveNumber], Field(max_length=limits.MOVES)] | None = Field(
        default=None, description="The moves it settles, counted from 1. Leave out for the whole hand."
    )


class Hand(_Model):
    """One deal, in as much or as little detail as was noted."""

    gap: bool = Field(default=False, strict=True, description="Stands for one or more hands that nobody recorded.")
    dealer: Seat | None = Field(default=None, description="Who dealt.")
    turn_up: Card | None = Field(default=None, description="The card turned up.")
    deal: dict[Seat, Cards] = Field(
        default_factory=dict, description="The cards as dealt, before any exchange. Any seat or card may be missing."
    )
    kitty: Cards = Field(default_factory=list, description="The hidden cards left over, without the turn-up.")
    moves: Moves = Field(
        default_factory=list,
        description="In the order they happened. They may stop early, or start at the first lead if summary has trump.",
    )
    summary: Summary | None = Field(default=None, description="What the table says happened.")
    points: Score | None = Field(default=None, description="This hand's points by side, as the table wrote them.")
    score_after: Score | None = Field(default=None, description="The running score by side, as the table wrote it.")
    ruling: Ruling | None = Field(default=None, description="A referee's decision.")
    notes: Notes = Field(default_factory=list, description="Comments.")
    lines: Annotated[list[Line], Field(max_length=limits.LINES, fail_fast=True)] = Field(
        default_factory=list, description="Alternative lines of play."
    )
    extra: Extra | None = Field(default=None, description=_EXTRA)


class Result(_Model):
    """How a game ended, when not by the rules."""

    reason: Annotated[str, _one_of(REASONS, "a reason")] = Field(description="Why the game ended.")
    winner: Side | None = Field(default=None, description="The side that won, or null for none.")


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
    )
)


class Game(_Model):
    """One game of Uka or euchre."""

    format: Literal["ukarec"] = Field(default="ukarec", description='Always "ukarec".')
    version: Annotated[int, Field(strict=True, ge=1), _after(_known_version)] = Field(
        default=VERSION, description="The version of the format."
    )
    id: Name | None = Field(default=None, description="Any identifier for the game.")
    event: Text | None = Field(default=None, description="The competition or occasion.")
    venue: Text | None = Field(default=None, description="Where it was played.")
    date: Annotated[str, _after(_iso_date)] | None = Field(
        default=None, description="An ISO date, with or without a time."
    )
    round: Label | None = Field(default=None, description="The round of the event.")
    table: Label | None = Field(default=None, description="The table it was played at.")
    notes: Text | None = Field(default=None, description="Remarks on the whole game.")
    rules: Annotated[Rules, _RULES] = Field(description="A preset, and any keys that differ from it.")
    players: dict[Seat, Annotated[str | Player, _NAME_OR_PLAYER] | None] = Field(
        description="By seat: a name, an object with name and id, or null."
    )
    seats_known: bool = Field(default=True, strict=True, description="False when only the partnerships are meant.")
    start_score: Score | None = Field(default=None, description="The score by side before the first recorded hand.")
    hands: Annotated[list[Hand], Field(max_length=limits.HANDS)] = Field(
        default_factory=list, description="The hands in the order played."
    )
    final_score: Score | None = Field(default=None, description="The final score by side, as the table wrote it.")
    result: Result | None = Field(default=None, description="For a game that ended otherwise than by the rules.")
    extra: Extra | None = Field(default=None, description=_EXTRA)

    @model_validator(mode="after")
    def _fits_the_table(self) -> Self:
        _check_seats_and_sides(self)
        return self

    def player_name(self, seat: str) -> str | None:
        """The name of the player in a seat, if it was recorded."""
        return _name_of(self.players.get(seat))

    def seat_labels(self) -> dict[str, str]:
        """What to call each seat in a sentence: the player's name, else `North`; both when two share a name."""
        names = list(map(_name_of, self.players.values()))
        return {
            seat: f"{name} ({SEAT_NAMES[seat]})" if name and names.count(name) > 1 else name or SEAT_NAMES[seat]
            for seat, name in zip(self.players, names, strict=True)
        }

    def seat_label(self, seat: str) -> str:
        return self.seat_labels().get(seat, SEAT_NAMES[seat])

    def side_label(self, side: str) -> str:
        return " & ".join(map(self.seat_labels().__getitem__, side))

    def to_dict(self) -> dict[str, Any]:
        """The canonical record, ready for `json.dumps`."""
        data = {"format": self.format, "version": self.version, **self.model_dump(exclude_defaults=True)}
        if self.result:
            data["result"] = self.result.model_dump()
        for part in (data, *data.get("hands", ())):
            _put_seats_in_order(part)
        return data


def checked_again(game: Game) -> Game:
    """A copy checked and tidied as on building it, since changing a model afterwards does neither."""
    if not isinstance(game, Game):
        raise TypeError(f"Expected a ukarec.Game, not {type(game).__name__}. Get one from read, loads or Game(**data).")
    data = game.model_dump(exclude={"rules"}, exclude_defaults=True, warnings=False)
    return Game.model_validate(data | {"rules": game.rules})


def _name_of(player: str | Player | None) -> str | None:
    return (tidy_name(player if isinstance(player, str) else player.name) or None) if player else None


def _put_seats_in_order(part: dict[str, Any]) -> None:
    """Make equal records equal as text, in whatever order their seats and sides were written."""
    for key in part.keys() & _BY_SEAT_OR_SIDE:
        part[key] = {name: part[key][name] for name in _TABLE_ORDER if name in part[key]}
    if "ruling" in part:
        _put_seats_in_order(part["ruling"])


def _check_seats_and_sides(game: Game) -> None:
    seats, sides = game.rules.seats, game.rules.sides
    all_sides = set(sides)

    def refuse(found: Iterable[str], valid: tuple[str, ...], kind: str, *path: str | int) -> None:
        raise MisplacedError(
            f"Found {listed(found) or 'nothing'}, but the {kind} of a {len(seats)}-player game are {listed(valid)}. "
            "Correct this, or the number of players in the rules.",
            *path,
        )

    if game.players.keys() != set(seats):
        refuse(game.players, seats, "seats", "players")
    for key, score in (("start_score", game.start_score), ("final_score", game.final_score)):
        if score is not None and score.keys() != all_sides:
            refuse(score, sides, "sides", key)
    if game.result and game.result.winner and game.result.winner not in sides:
        refuse([game.result.winner], sides, "sides", "result", "winner")
    for index, hand in enumerate(game.hands):
        if (points := hand.points) and not all_sides.issuperset(points):
            refuse(points, sides, "sides", "hands", index, "points")
        if hand.score_after is not None and hand.score_after.keys() != all_sides:
            refuse(hand.score_after, sides, "sides", "hands", index, "score_after")
        if hand.ruling and not hand.ruling.points.keys() <= all_sides:
            refuse(hand.ruling.points, sides, "sides", "hands", index, "ruling", "points")
        if hand.gap and hand.model_dump(exclude_defaults=True).keys() - {"gap", "score_after", "extra"}:
            raise MisplacedError(
                "A gap can hold only score_after and extra. Put what is known in a hand of its own.", "hands", index
            )
        if len(seats) < 4:
            for seat, path in _seats_named(hand):
                if seat and seat not in seats:
                    refuse([seat], seats, "seats", "hands", index, *path)


def _seats_named(hand: Hand) -> list[tuple[str | None, tuple[str | int, ...]]]:
    summary = hand.summary or Summary()
    return [
        (hand.dealer, ("dealer",)),
        *((seat, ("deal", seat)) for seat in hand.deal),
        *((move[0], ("moves", index)) for index, move in enumerate(hand.moves)),
        *((seat, ("summary",)) for seat in (summary.maker, summary.lone_defender, *summary.trick_winners)),
        *((move[0], ("lines", index)) for index, line in enumerate(hand.lines) for move in line.moves),
    ]
