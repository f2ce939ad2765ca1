"""One hand of a record."""

from typing import Annotated

from pydantic import Field

from ukarec.model import limits
from ukarec.model.cards import TRUMPS, parse_trump
from ukarec.model.fields import (
    EXTRA_MEANING,
    Card,
    Cards,
    Extra,
    Holder,
    Model,
    MoveNumber,
    Moves,
    Name,
    Score,
    Seat,
    Text,
    whole,
)
from ukarec.model.spelling import SPELLED_MEMBERS, one_of, spelled

GRADES = ("!!", "!", "!?", "?!", "?", "??")
OUTCOMES = ("thrown_in", "redeal", "misdeal")


class Note(Model):
    """A comment on a move or on a hand."""

    move: MoveNumber | None = Field(default=None, description="The move, counted from 1. Leave out for the whole hand.")
    text: Text = Field(default="", description="The comment.")
    grade: Annotated[str, one_of(GRADES, "a grade")] | None = Field(
        default=None, description="From best to worst: !!, !, !?, ?!, ?, ??."
    )


Notes = Annotated[list[Note], Field(max_length=limits.NOTES)]


class Line(Model):
    """Another way the hand could have gone. It is never judged or scored."""

    move: MoveNumber = Field(description="The first move that the line replaces, counted from 1.")
    moves: Moves = Field(description="The moves made instead.")
    notes: Notes = Field(default_factory=list, description="Comments; their moves count from 1 within the line.")


class Summary(Model):
    """What the table says happened. It is checked against any moves."""

    maker: Seat | None = Field(default=None, description="Who made trump.")
    trump: Annotated[str, spelled(TRUMPS, parse_trump, {"enum": list(TRUMPS)})] | None = Field(
        default=None, description="The trump suit, or NT."
    )
    alone: bool | None = Field(default=None, strict=True, description="Whether the maker played alone.")
    lone_defender: Seat | None = Field(default=None, description="Who defended alone.")
    tricks: Annotated[int, whole(0, 5)] | None = Field(default=None, description="Tricks taken by the makers.")
    trick_winners: Annotated[list[Seat], Field(max_length=5)] = Field(
        default_factory=list, description="Who won each trick, from the first."
    )
    outcome: Annotated[str, one_of(OUTCOMES, "an outcome")] | None = Field(
        default=None, description="Why the hand was not played."
    )


class Ruling(Model):
    """A referee's decision. It decides the hand's score."""

    points: Score = Field(description="The points awarded, by side.")
    by: Name | None = Field(default=None, description="Who ruled.")
    reason: Text | None = Field(default=None, description="Why.")
    moves: Annotated[list[MoveNumber], Field(max_length=limits.MOVES)] | None = Field(
        default=None, description="The moves it settles, counted from 1. Leave out for the whole hand."
    )


class Inspection(Model):
    """What a referee found at the table, beyond the moves."""

    held: Annotated[dict[Holder, Cards], SPELLED_MEMBERS] = Field(
        default_factory=dict, description="The cards still in hand where the moves stop. Any may be missing."
    )
    exposed: Annotated[dict[Holder, Cards], SPELLED_MEMBERS] = Field(
        default_factory=dict, description="The cards that a player let the table see, otherwise than by playing them."
    )
    unknown_leads: Annotated[list[Annotated[int, whole(1, 5)]], Field(max_length=5)] = Field(
        default_factory=list, description="The tricks whose leader is not known. Their moves are in any order."
    )
    from_piles: bool = Field(
        default=False, strict=True, description="The order of play was worked out from each player's pile."
    )


class Hand(Model):
    """One deal, in as much or as little detail as was noted."""

    gap: bool = Field(default=False, strict=True, description="Stands for one or more hands that nobody recorded.")
    dealer: Seat | None = Field(default=None, description="Who dealt.")
    turn_up: Card | None = Field(default=None, description="The card turned up.")
    deal: Annotated[dict[Holder, Cards], SPELLED_MEMBERS] = Field(
        default_factory=dict, description="The cards as dealt, before any exchange. Any seat or card may be missing."
    )
    kitty: Cards = Field(default_factory=list, description="The hidden cards left over, without the turn-up.")
    moves: Moves = Field(
        default_factory=list,
        description="In the order they happened. They may stop early, or start at the first lead if summary has trump.",
    )
    summary: Summary | None = Field(default=None, description="What the table says happened.")
    inspection: Inspection | None = Field(default=None, description="What a referee found, beyond the moves.")
    points: Score | None = Field(default=None, description="This hand's points by side, as the table wrote them.")
    score_after: Score | None = Field(default=None, description="The running score by side, as the table wrote it.")
    ruling: Ruling | None = Field(default=None, description="A referee's decision.")
    notes: Notes = Field(default_factory=list, description="Comments.")
    lines: Annotated[list[Line], Field(max_length=limits.LINES, fail_fast=True)] = Field(
        default_factory=list, description="Alternative lines of play."
    )
    extra: Extra | None = Field(default=None, description=EXTRA_MEANING)
