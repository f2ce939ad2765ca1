"""The order of play, worked out from each player's pile."""

from collections.abc import Iterator, Mapping, Sequence

from ukarec.engine.play import Play, seating_of
from ukarec.engine.ranking import possible_winners
from ukarec.engine.table import TRICKS, table_for
from ukarec.model.cards import MASK, NOBODY, SEAT_NUMBER, SEATS, indexes
from ukarec.model.errors import UkarecError
from ukarec.model.moves import parse_move
from ukarec.model.record import Hand, Inspection
from ukarec.model.rules import Rules
from ukarec.replayer.walk import as_written, played_on_regardless

Piles = Mapping[str, Sequence[str]]


class PileError(UkarecError):
    """The piles cannot be played out. `seat` has too few cards, or is None when no contract is given."""

    def __init__(self, message: str, seat: str | None = None) -> None:
        super().__init__(message)
        self.seat = seat


def with_piles(rules: Rules, hand: Hand, piles: Piles, leaders: Mapping[int, str] | None = None) -> Hand:
    """The hand with the piles, each in the order played, added to its moves.

    The contract comes from the hand's bids or summary. A trick is led by the seat that `leaders` has for its number,
    else by the summary's winner of the trick before, else as the cards say; failing all three it is an unknown lead.
    A pile's cards past the fifth are still held.
    """
    auction = as_written(table_for(rules), hand).auction
    if not auction.trump:
        raise PileError("The order of the piles cannot be told, because nobody has made trump. Say who made what.")
    cards = {SEAT_NUMBER[seat]: pile[:TRICKS] for seat, pile in piles.items()}
    rejoined = played_on_regardless(auction.sitting_out, {seat: len(pile) for seat, pile in cards.items()})
    play = Play(seating_of(auction._replace(sitting_out=auction.sitting_out & ~rejoined)))
    told = dict(enumerate(hand.summary.trick_winners if hand.summary else (), 2)) | dict(leaders or {})
    moves = list(hand.moves)
    for trick in range(max(map(len, cards.values()), default=0)):
        leader = SEAT_NUMBER[told.get(trick + 1)]
        if leader == NOBODY or not play.seating.active >> leader & 1:
            leader = NOBODY if _may_be_led_by_a_partner(play, trick, cards, auction.dealer) else _leader(play, trick)
        if leader == NOBODY:
            play.seating = play.seating._replace(unknown_leads=(*play.seating.unknown_leads, trick))
        for seat in _players(play, trick, leader, cards):
            moves.append(f"{SEATS[seat]} play {cards[seat][trick]}")
            play.apply(parse_move(moves[-1]), len(moves))
    found = hand.inspection or Inspection()
    spare = {seat: [*pile[TRICKS:], *found.held.get(seat, ())] for seat, pile in piles.items() if len(pile) > TRICKS}
    unknown_leads = [trick + 1 for trick in play.seating.unknown_leads]
    found = found.model_copy(update={"held": found.held | spare, "unknown_leads": unknown_leads, "from_piles": True})
    return hand.model_copy(update={"moves": moves, "inspection": found})


def _leader(play: Play, trick: int) -> int:
    seats = indexes(play.leaders(trick))
    return seats[0] if len(seats) == 1 else NOBODY


def _may_be_led_by_a_partner(play: Play, trick: int, cards: Mapping[int, Sequence[str]], dealer: int) -> bool:
    """Whether a seat that should have sat out may have led a trick, as if the hand were no lone one."""
    seating = play.seating
    strays = [seat for seat, pile in cards.items() if len(pile) > trick and not seating.active >> seat & 1]
    if not (strays and trick):
        return dealer != NOBODY and seating.table.left[dealer] in strays
    before = [card.mask for card in play.cards[(trick - 1) * seating.size : trick * seating.size]]
    winners = possible_winners(seating.trump, [*before, *(MASK[cards[seat][trick - 1]] for seat in strays)])
    return max(winners) >= len(before) or not play.lead_is_known(trick - 1)


def _players(play: Play, trick: int, leader: int, cards: Mapping[int, Sequence[str]]) -> Iterator[int]:
    """The seats with a card for a trick, in turn. Only the last trick may be short, and only at its end."""
    table, active = play.seating.table, play.seating.active
    order = table.seats if leader == NOBODY else table.clockwise(table.right_of(leader))
    is_last = all(len(pile) <= trick + 1 for pile in cards.values())
    short = None
    for seat in order:
        if len(cards.get(seat, ())) > trick:
            if short is not None and leader != NOBODY:
                raise _too_short(short)
            yield seat
        elif active >> seat & 1 and short is None:
            short = seat
    if short is not None and not is_last:
        raise _too_short(short)


def _too_short(seat: int) -> PileError:
    return PileError(
        "One pile runs out before the others. Write ?? in the place of each card that nobody noted.", SEATS[seat]
    )
