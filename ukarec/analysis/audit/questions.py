"""The questions that a hand's unseen cards decide, each as conditions on the deal."""

from collections.abc import Iterator
from typing import NamedTuple

from ukarec.engine.legal import call_needs, cards_against_redeal, hands_with_no_call
from ukarec.engine.play import Play
from ukarec.engine.ranking import possible_leads, possible_winners
from ukarec.model.cards import ANY_CARD, NOBODY, SUIT_NAMES, indexes
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.deals import Condition, Holds, Lacks, Parts
from ukarec.replayer.knowledge.gather import Seen
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE
from ukarec.replayer.wording import suit_noun

#: A deal meets this if it meets every condition of any one alternative.
Alternatives = list[list[Condition]]


class Question(NamedTuple):
    """Whether `seat` did `deed`, the infraction `code`."""

    code: str
    seat: int
    move: int | None
    trick: int | None
    #: To follow a name: in the past tense, and then as it goes after "did not".
    deed: str
    denial: str
    innocent: Alternatives
    guilty: Alternatives
    #: The cards whose place in the seat's hand decides it, and what one of them is called. None if a play is unknown.
    turns_on: Holds | None = None
    noun: str = ""


def questions_in(hand: HandReplay, seen: Seen) -> Iterator[Question]:
    """The hand's questions in order of play. A card that plainly followed suit raises none."""
    yield from _call(hand, seen)
    yield from _redeal(hand, seen)
    play = hand.play
    if play is None or not hand.trump:
        return
    for position in range(len(play.cards)):
        trick, place = divmod(position, play.seating.size)
        if play.holes and position >= play.holes[0]:
            return
        if not play.lead_is_known(trick):
            continue
        if place:
            yield from _renege(play, position)
        elif trick and play.lead_is_known(trick - 1):
            yield from _lead(play, trick)


def _call(hand: HandReplay, seen: Seen) -> Iterator[Question]:
    auction, time = hand.auction, seen.call_time - 1
    if needed := call_needs(auction):
        seat, suit = auction.maker, SUIT_NAMES[auction.trump]
        holds, others = Holds(seat, time, needed), [ANY_CARD & ~useless for useless in hands_with_no_call(auction)]
        innocent: Alternatives = [[holds]]
        innocent += [[Lacks(seat, time, cards)] for cards in others]
        guilty: Alternatives = [[Lacks(*holds), *(Holds(seat, time, cards) for cards in others)]]
        deeds = f"made {suit} trump without holding one", f"make {suit} trump without holding one"
        yield Question(
            "call_without_suit", seat, hand.opening.call_move or None, None, *deeds, innocent, guilty, holds, suit[:-1]
        )


def _redeal(hand: HandReplay, seen: Seen) -> Iterator[Question]:
    auction, time, noun = hand.auction, seen.lead_time, "face card, ace or trump"
    rule, high = auction.table.rules.no_face_redeal, cards_against_redeal(auction.trump)
    if not hand.trump or rule == "off":
        return
    if auction.outcome == "redeal":
        seat = hand.moves[hand.opening.lead_move - 1].seat
        holds, what = Holds(seat, time, high), f"for a redeal while holding a {noun}"
        deeds = f"asked {what}", f"ask {what}"
        yield Question(
            "move_not_allowed", seat, hand.opening.lead_move, None, *deeds, [[Lacks(*holds)]], [[holds]], holds, noun
        )
    elif rule == "automatic" and hand.play and hand.play.cards:
        for seat in indexes(hand.play.seating.active):
            holds, deeds = Holds(seat, time, high), (f"played on with no {noun}", f"play on with no {noun}")
            yield Question(
                "redeal_required", seat, hand.opening.lead_move, None, *deeds, [[holds]], [[Lacks(*holds)]], holds, noun
            )


def _played(play: Play, position: int, cards: int) -> Parts:
    return Parts(play.cards[position].seat, play.numbers[position] * TICKS_PER_MOVE, cards)


def _renege(play: Play, position: int) -> Iterator[Question]:
    trick, trump = position // play.seating.size, play.seating.trump
    lead, move, number = trick * play.seating.size, play.cards[position], play.numbers[position]
    suits = sorted(option.suit for option in possible_leads(trump, play.cards[lead].mask))
    if len(suits) == 1 and not move.mask & ~suits[0]:
        return
    time = number * TICKS_PER_MOVE
    innocent: Alternatives = []
    guilty: Alternatives = []
    for suit in suits:
        led, failed = _played(play, lead, suit), _played(play, position, ~suit)
        innocent += [[led, _played(play, position, suit)]] if move.mask & suit else []
        if move.mask & ~suit:
            innocent.append([led, failed, Lacks(move.seat, time, suit)])
            guilty.append([led, failed, Holds(move.seat, time, suit)])
    plain = len(suits) == 1 and not move.mask & suits[0]
    turns_on, noun = (Holds(move.seat, time, suits[0]), suit_noun(suits[0], trump)) if plain else (None, "")
    yield Question("renege", move.seat, number, trick + 1, "reneged", "renege", innocent, guilty, turns_on, noun)


def _lead(play: Play, trick: int) -> Iterator[Question]:
    """Whether the player who led had won the trick before, where an unknown card leaves that open."""
    size, trump = play.seating.size, play.seating.trump
    before = range((trick - 1) * size, trick * size)
    leader = play.cards[trick * size].seat
    possible = [before[place] for place in possible_winners(trump, [play.cards[at].mask for at in before])]
    own = next((at for at in possible if play.cards[at].seat == leader), NOBODY)
    if own == NOBODY or len(possible) == 1:
        return

    def wins(winner: int) -> Alternatives:
        ways: Alternatives = []
        for suit, strength in sorted(possible_leads(trump, play.cards[before[0]].mask)):
            for index in sorted(indexes(play.cards[winner].mask), key=lambda index: -strength[index]):
                weaker = sum(1 << other for other, power in enumerate(strength) if power < strength[index])
                rest = [at for at in before if at != winner]
                if strength[index] and all(play.cards[at].mask & weaker for at in rest):
                    beaten = [_played(play, at, weaker) for at in rest]
                    ways.append([_played(play, before[0], suit), _played(play, winner, 1 << index), *beaten])
        return ways

    guilty = [way for at in possible if at != own for way in wins(at)]
    deeds = "led out of turn", "lead out of turn"
    yield Question("out_of_turn", leader, play.numbers[trick * size], trick + 1, *deeds, wins(own), guilty)
