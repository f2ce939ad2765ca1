"""Remarks on a hand for `replay --analyse`. None of them is a fault."""

from collections import defaultdict
from collections.abc import Iterator

from ukarec.analysis.hindsight import Hindsight
from ukarec.engine.ranking import left_bower, trumps
from ukarec.model.cards import MASK, SEATS, SUITS, card_phrase, cards_in, spelling_of
from ukarec.model.errors import counted, listed
from ukarec.replayer.hand import HandReplay


def remarks_on(hand: HandReplay) -> dict[int, list[str]]:
    """Remarks on fine hands, the lead against a loner and costly cards, by move number."""
    hindsight, remarks = Hindsight(hand), defaultdict(list)
    if not hindsight.positions.holdings or not hand.trump or hand.unplayed:
        return {}
    for move, sentence in (*_fine_hands(hindsight), *_lead_against_loner(hindsight), *_mistakes(hindsight)):
        remarks[move].append(sentence)
    return dict(remarks)


def _fine_hands(hindsight: Hindsight) -> Iterator[tuple[int, str]]:
    trump = hindsight.auction.trump
    if trump not in tuple(SUITS):
        return
    dutchman = MASK["J" + trump] | left_bower(trump) | MASK["A" + trump]
    perfect = dutchman | MASK["K" + trump] | MASK["Q" + trump]
    move, time = hindsight.before_lead, hindsight.positions.seen.lead_time
    for seat, holding in hindsight.positions.holdings.items():
        held, name = holding.certain_cards(time), hindsight.hand.game.seat_label(SEATS[seat])
        if not perfect & ~held:
            yield move, f"{name} holds a perfect hand: both bowers, and the ace, king and queen of trumps."
        elif not dutchman & ~held:
            yield move, f"{name} holds a Dutchman: both bowers and the ace of trumps."


def _lead_against_loner(hindsight: Hindsight) -> Iterator[tuple[int, str]]:
    auction, play = hindsight.auction, hindsight.hand.play
    if not (play and play.cards and auction.alone and auction.trump in tuple(SUITS)) or hindsight.hand.lone_defender:
        return
    lead, number, time = play.cards[0], play.numbers[0], hindsight.positions.seen.lead_time
    holding = hindsight.positions.holdings[lead.seat]
    held = holding.certain_cards(time)
    if lead.seat == auction.maker or not lead.bit or held.bit_count() < holding.size(time):
        return
    plain = held & ~trumps(auction.trump)
    aces, name = plain & MASK["A?"], hindsight.hand.game.seat_label(SEATS[lead.seat])
    if aces.bit_count() > 1:
        advised, advice = aces, "with two or more off-suit aces, lead one"
    elif aces:
        advised = plain & ~MASK["?" + spelling_of(aces)[1]]
        advice = "with one off-suit ace, keep it and lead another plain suit, so that a partner with two need not guess"
    else:
        return
    if advised & lead.bit:
        yield number, f"{name} made the usual lead against a loner: {advice}."
    elif advised:
        options = listed(map(card_phrase, cards_in(advised)), "or")
        yield number, f"The usual lead against a loner here is {options}: {advice}."


def _mistakes(hindsight: Hindsight) -> Iterator[tuple[int, str]]:
    if not hindsight.hand.play:
        return
    if not hindsight.cards_are_known:
        why = hindsight.obstacle or "some of the players' cards are unknown"
        yield hindsight.before_lead, f"The play is not analysed: {why}."
        return
    for mistake in hindsight.mistakes():
        cost = counted(mistake.tricks, "trick") + (f" and {counted(mistake.points, 'point')}" if mistake.points else "")
        who, better = hindsight.hand.game.seat_label(mistake.seat), listed(map(card_phrase, mistake.better), "or")
        yield mistake.move, f"In hindsight, {who}'s {card_phrase(mistake.card)} gave away {cost}; best was {better}."
