"""Luck and skill: the cards that each player was dealt, and the tricks each gave away."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ukarec.analysis.facts.held import cards_dealt, strength
from ukarec.analysis.hindsight import Mistake, mistakes
from ukarec.archive.selection import Selection
from ukarec.model.cards import SEATS
from ukarec.model.errors import counted
from ukarec.model.names import name_key
from ukarec.model.rounding import half_up
from ukarec.replayer.hand import HandReplay
from ukarec.stats.figures import Column, Estimate, Sample, StatsTable, never_negative
from ukarec.stats.players import PLAYER
from ukarec.stats.totals import OF_HANDS, notes_on

_FIGURES = [
    Column("strength", "Strength of cards dealt", "mean", "Luck"),
    Column("tricks_lost", "Tricks given away a hand", "mean", "Skill, with hindsight"),
    Column("points_lost", "Points given away a hand", "mean", "Skill, with hindsight"),
    Column("faultless_rate", "Hands with none given away", "rate", "Skill, with hindsight"),
]


def _strengths(hand: HandReplay) -> dict[str, int]:
    """By seat, where the five cards dealt are known."""
    return {SEATS[seat]: strength(cards) for seat in hand.table.seats if (cards := cards_dealt(hand, seat))}


def _add_skill(own: dict[str, Sample], slips: list[Mistake]) -> None:
    tricks = sum(slip.tricks for slip in slips)
    own["tricks_lost"].add(tricks)
    own["points_lost"].add(sum(slip.points for slip in slips))
    own["faultless_rate"].add(int(not tricks))


def _estimate(sample: Sample, column: Column) -> Estimate | None:
    return sample.rate if column.kind == "rate" else never_negative(sample.mean)


def luck_and_skill(selection: Selection, on_game: Callable[[int], None]) -> StatsTable:
    """A row for each player. It solves every hand whose cards are known."""
    samples: dict[str, dict[str, Sample]] = defaultdict(lambda: defaultdict(Sample))
    everyone, unseen, unsolved = Sample(), 0, 0
    for done, (number, checked) in enumerate(selection.numbered_games(), 1):
        assert checked.replay
        game = checked.replay.game
        seated = {seat: samples[name] for seat, name in selection.names_in(game, number).items()}
        for hand in (hand for hand in checked.replay.hands if not hand.record.gap):
            slips = None if hand.unplayed else mistakes(hand)
            unsolved += slips is None and not hand.unplayed
            strengths = _strengths(hand)
            for value in strengths.values():
                everyone.add(value)
            for seat, own in seated.items():
                own["strength"].add(strengths.get(seat))
                unseen += seat not in strengths
                if slips is not None and not hand.auction.sitting_out >> SEATS.index(seat) & 1:
                    _add_skill(own, [slip for slip in slips if slip.seat == seat])
        on_game(done)
    rows = [
        {"player": name} | {column.name: _estimate(samples[name][column.name], column) for column in _FIGURES}
        for name in sorted(samples, key=name_key)
        if selection.is_in_focus(name)
    ]
    notes = notes_on(selection, *OF_HANDS[:3], "unnamed", "guests") + list(_notes(everyone, unseen, unsolved))
    return StatsTable("Luck and skill", [PLAYER, *_FIGURES], rows, notes)


def _notes(everyone: Sample, unseen: int, unsolved: int) -> Iterator[str]:
    if average := everyone.mean:
        yield f"The mean strength of all the cards dealt is {half_up(average.value, 2):.2f}."
    if unseen:
        yield f"Left out of luck, as the five cards are not all known: {counted(unseen, 'holding')}."
    if unsolved:
        yield f"Left out of skill, as the cards or the play are not all known: {counted(unsolved, 'hand')}."
