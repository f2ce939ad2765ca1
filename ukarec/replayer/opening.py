"""Follow a hand's moves up to the first lead, with whatever they leave out taken from its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ukarec.engine.auction import NO, YES, Auction, assume_contract, open_auction, step
from ukarec.engine.fault import Fault
from ukarec.engine.legal import call_needs
from ukarec.engine.play import Seating, seating_of
from ukarec.engine.table import Table
from ukarec.model.cards import JOKER, MASK, NOBODY, SEAT_NUMBER, indexes
from ukarec.model.moves import BIDS, UNKNOWN_SUIT, Move
from ukarec.model.record import Summary

#: Only the turn-up's suit matters to the bidding, and fewer different openings are quicker to remember.
SUIT_OF: dict[str | None, str | None] = {card: "?" + card[1] for card in MASK}
SUIT_OF |= {None: None, JOKER: JOKER}
_BEFORE_TRUMP = frozenset({*BIDS, "swap", "misdeal"})


class Slip(NamedTuple):
    """A fault, the move it was found at, its trick (0 before the play), and the seats whose turn it was."""

    number: int
    trick: int
    fault: Fault
    turn: tuple[int, ...]


@dataclass(slots=True)
class Opening:
    """A hand up to its first lead. Instances are shared through a cache, so none is ever changed."""

    auction: Auction
    #: How many moves could be followed.
    followed: int
    #: The move that made trump (0 if unrecorded), and the move by which all exchanges were over.
    call_move: int
    lead_move: int
    #: The cards that moved: (move number, kind of Transfer).
    exchanges: tuple[tuple[int, str], ...]
    slips: tuple[Slip, ...]
    #: None when there is to be no play.
    seating: Seating | None = field(init=False)
    #: Who took the turn-up, and the cards of which the maker had to hold one.
    taker: int = field(init=False)
    call_needs: int = field(init=False)
    #: Whether no card but the turn-up can have changed hands, and no hand bears on a redeal.
    is_plain: bool = field(init=False)

    def __post_init__(self) -> None:
        auction = self.auction
        self.seating = seating_of(auction) if auction.trump and not auction.outcome else None
        self.taker = auction.dealer if auction.picked_up == YES else NOBODY
        self.call_needs = call_needs(auction)
        redeal = auction.outcome == "redeal" or auction.table.rules.no_face_redeal == "automatic"
        pick_up_is_known = auction.picked_up == NO or self.taker != NOBODY
        self.is_plain = pick_up_is_known and auction.swapper == auction.giver == NOBODY and not redeal


def follow_opening(
    auction: Auction,
    opening: Sequence[Move],
    summary: Summary | None = None,
    moves: Sequence[Move] = (),
    rejoined: int = 0,
) -> Opening:
    """`opening` is the moves to follow. `moves` is all the hand's, which help to make sense of a summary."""
    number = call_move = 0
    exchanges, slips = [], []
    for move in opening:
        if summary and move.verb not in _BEFORE_TRUMP:
            auction = _completed(auction, summary, moves)
        fault, after = step(auction, move.act)
        if fault:
            slips.append(Slip(number + 1, 0, fault, (auction.turn,)))
            if fault.fatal:
                break
        number += 1
        if move.cards:
            exchanges.append((number, "return" if after.loner_discarded > auction.loner_discarded else move.verb))
        elif after.trump and not auction.trump:
            call_move = number
        auction = after
    if summary and number == len(opening) and (number == len(moves) or moves[number].verb not in _BEFORE_TRUMP):
        auction = _completed(auction, summary, moves)
    if rejoined:
        auction = auction._replace(sitting_out=auction.sitting_out & ~rejoined)
    lead_move = number if auction.outcome == "redeal" else number + 1
    return Opening(auction, number, call_move, lead_move, tuple(exchanges), tuple(slips))


@lru_cache(maxsize=16384)
def plain_opening(table: Table, dealer: str | None, turn_up: str | None, *opening: Move) -> Opening:
    """For a hand with no summary. The same few thousand openings come again and again."""
    return follow_opening(open_auction(table, SEAT_NUMBER[dealer], turn_up), opening)


def _completed(auction: Auction, summary: Summary, moves: Sequence[Move]) -> Auction:
    """The auction with what the moves left out taken from the summary, and from who is seen to play."""
    if auction.trump or auction.outcome or not (summary.trump or summary.maker):
        return assume_contract(auction, summary.trump, NOBODY)
    if summary.outcome and all(move.verb in _BEFORE_TRUMP for move in moves):
        return auction
    table, trump, maker = auction.table, summary.trump or UNKNOWN_SUIT, SEAT_NUMBER[summary.maker]
    if not table.partnerships:
        return assume_contract(auction, trump, maker)
    defender = SEAT_NUMBER[summary.lone_defender]
    if _is_defence_recorded(moves) or (maker != NOBODY and defender in (maker, table.partner(maker))):
        defender = NOBODY
    giver = _giver(auction, moves)
    if maker == NOBODY and giver != NOBODY:
        maker = table.partner(giver)
    alone = giver != NOBODY if summary.alone is None else summary.alone
    stated = assume_contract(auction, trump, maker, alone, defender)
    return _with_lone_players(auction, stated, defender, summary, moves)


def _is_defence_recorded(moves: Sequence[Move]) -> bool:
    return any(move.verb == "defend" for move in moves)


def _with_lone_players(
    bids: Auction, stated: Auction, defender: int, summary: Summary, moves: Sequence[Move]
) -> Auction:
    """The stated contract, with the lone players shown by the seats that never play."""
    table, maker, absent = bids.table, stated.maker, _passed_over(stated, moves)
    if maker == NOBODY and summary.alone is not False:
        maker = _lone_maker(stated, absent, summary, moves)
    if maker == NOBODY:
        return stated._replace(sitting_out=stated.sitting_out | sum(1 << seat for seat in absent[:2]))
    alone = stated.alone or (table.partner(maker) in absent and summary.alone is not False)
    if defender == NOBODY and table.rules.defend_alone != "off" and not _is_defence_recorded(moves):
        defender = next((table.partner(seat) for seat in absent if not table.team(maker) >> seat & 1), NOBODY)
    return assume_contract(bids, stated.trump, maker, alone, defender)


def _giver(auction: Auction, moves: Sequence[Move]) -> int:
    """Who gave a card for partner's best: seen to, or shown by a discard that cannot be the dealer's."""
    for move in moves:
        if move.verb == "give":
            return move.seat
    discarders = [move.seat for move in moves if move.verb == "discard"]
    if auction.table.rules.partners_best and discarders:
        last = discarders[-1]
        if len(discarders) > 1 or auction.dealer not in (last, NOBODY):
            return auction.table.partner(last)
    return NOBODY


def _lone_maker(auction: Auction, absent: list[int], summary: Summary, moves: Sequence[Move]) -> int:
    """The maker, where the summary names none but only a lone maker's partner can be the one sitting out."""
    defenders = [move.seat for move in moves if move.verb == "defend"] or [auction.lone_defender]
    others = [seat for seat in absent if defenders[0] not in (seat, auction.table.partner(seat))]
    rule = auction.table.rules.defend_alone
    everyone_showed = (
        len({move.seat for move in moves if move.verb == "play"}) + len(absent) == auction.table.everyone.bit_count()
    )
    needs_a_loner = everyone_showed and (summary.alone or rule == "vs_loner")
    no_other_reason = rule == "off" or defenders[0] != NOBODY or needs_a_loner
    return auction.table.partner(others[0]) if len(others) == 1 and no_other_reason else NOBODY


def _passed_over(auction: Auction, moves: Sequence[Move]) -> list[int]:
    """The seats that never play although their turn came, and so were sitting out."""
    players = [move.seat for move in moves if move.verb == "play"]
    seating = seating_of(auction)
    turn = seating.first_leader
    if auction.table.rules.loner_lead == "left_of_loner" and not auction.alone:
        turn = NOBODY
    if len(players) > len(set(players)):
        return [seat for seat in indexes(seating.active) if seat not in players]
    skipped = []
    for seat in players:
        while turn not in (seat, NOBODY) and seating.active >> seat & 1:
            skipped.append(turn)
            turn = seating.left[turn]
        turn = seating.left[seat]
    return [seat for seat in dict.fromkeys(skipped) if seat not in players]
