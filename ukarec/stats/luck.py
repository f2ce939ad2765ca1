"""Luck and skill: the cards that each player was dealt, and the tricks each gave away."""

from collections import defaultdict
from collections.abc import Callable

from ukarec.archive.selection import Selection
from ukarec.cards import SEATS
from ukarec.errors import counted
from ukarec.facts.held import cards_dealt, strength
from ukarec.names import name_key
from ukarec.stats.figures import Column, Sample, Table
from ukarec.stats.players import PLAYER
from ukarec.stats.totals import OF_HANDS, notes_on

_FIGURES = [
    Column("strength", "Strength of cards dealt", "mean", "Luck"),
    Column("tricks_lost", "Tricks given away a hand", "mean", "Skill"),
    Column("points_lost", "Points given away a hand", "mean", "Skill"),
    Column("faultless_rate", "Hands with none given away", "rate", "Skill"),
]


def luck_and_skill(selection: Selection, on_game: Callable[[int], None]) -> Table:
    """This solves every hand whose cards are known, which takes some milliseconds each."""
    from ukarec.hindsight import mistakes

    samples: dict[str, dict[str, Sample]] = defaultdict(lambda: defaultdict(Sample))
    everyone, unseen, unsolved = Sample(), 0, 0
    for done, checked in enumerate(selection.games(), 1):
        assert checked.replay
        game = checked.replay.game
        seated = {seat: samples[name] for seat in game.players if (name := selection.people.label(game, seat))}
        for hand in (hand for hand in checked.replay.hands if not hand.record.gap):
            slips = None if hand.unplayed else mistakes(hand)
            unsolved += slips is None and not hand.unplayed
            for seat, own in seated.items():
                if cards := cards_dealt(hand, SEATS.index(seat)):
                    for sample in (own["strength"], everyone):
                        sample.add(strength(cards))
                unseen += not cards
                if slips is not None and not hand.walk.auction.sitting_out >> SEATS.index(seat) & 1:
                    tricks = sum(slip.tricks for slip in slips if slip.seat == seat)
                    own["tricks_lost"].add(tricks)
                    own["points_lost"].add(sum(slip.points for slip in slips if slip.seat == seat))
                    own["faultless_rate"].add(int(not tricks))
        on_game(done)
    rows = [
        {"player": name} | {column.name: getattr(samples[name][column.name], column.kind) for column in _FIGURES}
        for name in sorted(samples, key=name_key)
        if selection.is_in_focus(name)
    ]
    notes = notes_on(selection, *OF_HANDS[:3], "unnamed")
    if average := everyone.mean:
        notes.append(f"The mean strength of all the cards dealt is {average.value:.2f}.")
    if unseen:
        notes.append(f"Left out of luck, as the five cards are not all known: {counted(unseen, 'holding')}.")
    if unsolved:
        notes.append(f"Left out of skill, as the cards or the play are not all known: {counted(unsolved, 'hand')}.")
    return Table("Luck and skill", [PLAYER, *_FIGURES], rows, notes)
