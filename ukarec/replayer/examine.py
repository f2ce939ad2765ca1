"""The full examination of a hand that the quick screen did not pass."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ukarec.cards import JOKER, NOBODY, SEATS, UNKNOWN, indexes
from ukarec.errors import listed
from ukarec.findings import Finding
from ukarec.knowledge.gather import gather
from ukarec.moves import BIDS, parse_move
from ukarec.replayer.impossible import (
    deal_findings,
    first_impossible_move,
    impossible_move_finding,
    without_the_disputed_cards,
)
from ukarec.replayer.infractions import Infractions
from ukarec.replayer.opening import Slip
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words

_WRONG_SEAT = ("out_of_turn", "sitting_out")
_LACKS_A_CARD = ". A card seems to be missing here; write ?? for one that nobody noted"
_NEVER_PLAYS = ". {turn} plays no card at all; if someone played alone, the moves should say so"


def examine(walk: Walk, words: Words) -> tuple[Walk, list[Finding], bool]:
    """The walk as far as it can be trusted, its findings in order of play, and whether the deal itself is possible."""
    table, hand = walk.auction.table, walk.hand
    # Wrong cards are what a misdeal is, so they are no fault of its record.
    misdealt = any(move.verb == "misdeal" for move in walk.moves) or (
        hand.summary and hand.summary.outcome == "misdeal"
    )
    if findings := deal_findings(table, hand, words):
        bare = hand.model_copy(update={"deal": {}, "kitty": []})
        return (
            (Walk(table, bare, walk.moves), [], True)
            if misdealt
            else (Walk(table, bare, walk.moves, 0), findings, False)
        )
    if other := _with_another_dealer(walk):
        advice = f". The whole hand fits a deal by {words.name(other.auction.dealer)}, so check who dealt"
        return (
            other,
            [_slip_finding(walk, walk.slips[0], words, advice), *_in_order(Infractions(other, words), other)],
            True,
        )
    slips = list(walk.slips)
    if walk.absentee != NOBODY:
        slips = _ending_at_the_first_bad_card(slips, _NEVER_PLAYS)
    elif _lacks_a_card(walk):
        slips = _ending_at_the_first_bad_card(slips, _LACKS_A_CARD)
    elif rejoined := _played_on_regardless(walk):
        first = next(slip for slip in slips if slip.fault.code == "sitting_out")
        walk = Walk(table, hand, walk.moves, rejoined=rejoined)
        slips = sorted([first, *walk.slips], key=lambda slip: slip.number)
    elif first_impossible_move(walk) is None:
        walk = _with_deduced_cards(walk)
        slips = list(walk.slips)
    whole = walk
    if slips and slips[-1].fault.fatal and slips[-1].trick:
        # The trick cannot be lined up, so a card played out of turn in it may be under the wrong name.
        first = next(slip for slip in slips if slip.trick == slips[-1].trick)
        walk = walk.up_to(first.number - 1) if first.fault.code in _WRONG_SEAT else walk
    impossible = first_impossible_move(walk)
    if impossible is not None and not misdealt:
        if not any(slip.number == impossible and slip.fault.code in _WRONG_SEAT for slip in slips):
            findings.append(impossible_move_finding(walk, impossible, words))
        at_the_move = [slip for slip in slips if slip.number == impossible and not findings]
        walk = without_the_disputed_cards(walk, impossible)
        slips = [
            *(slip for slip in slips if slip.number < impossible and (walk.rejoined or slip in walk.slips)),
            *at_the_move,
        ]
    findings += [_slip_finding(whole, slip, words) for slip in _one_for_each_cause(slips, whole)]
    if first_impossible_move(walk) is None:
        findings += Infractions(walk, words)
    return walk, _in_order(findings, walk), True


def _in_order(findings: Iterable[Finding], walk: Walk) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.move or walk.lead_move - 0.5)


def _with_another_dealer(walk: Walk) -> Walk | None:
    """The hand as dealt from the first bidder's right, if that alone explains several things wrong with it."""
    slips, table = walk.slips, walk.auction.table
    if len(slips) < 2 or slips[0].fault.code != "out_of_turn" or slips[0].number > 1 or walk.moves[0].verb not in BIDS:
        return None
    first = walk.moves[0].seat
    dealer = first if walk.hand.turn_up == JOKER else table.right_of(first)
    other = Walk(table, walk.hand.model_copy(update={"dealer": SEATS[dealer]}), walk.moves)
    return None if other.slips or first_impossible_move(other) is not None else other


def _ending_at_the_first_bad_card(slips: list[Slip], advice: str) -> list[Slip]:
    at = next(place for place, slip in enumerate(slips) if slip.trick)
    fault = slips[at].fault
    return [*slips[:at], slips[at]._replace(fault=fault._replace(why=fault.why + advice, fatal=True))]


def _lacks_a_card(walk: Walk) -> bool:
    """Whether one card that nobody wrote down would explain several plays out of turn."""
    if len(walk.slips) < 2 or walk.slips[0].fault.code != "out_of_turn" or not walk.slips[0].trick:
        return False
    at, seat = walk.slips[0].number - 1, walk.slips[0].turn[0]
    moves = [*walk.moves[:at], parse_move(f"{SEATS[seat]} play {UNKNOWN}"), *walk.moves[at:]]
    return not Walk(walk.auction.table, walk.hand, moves).slips


def _played_on_regardless(walk: Walk) -> int:
    """The seats that should have sat out but played as many cards as the rest."""
    counts = Counter(move.seat for move in walk.moves if move.verb == "play")
    if not any(slip.fault.code == "sitting_out" for slip in walk.slips):
        return 0
    enough = max(2, max(counts.values(), default=0) - 1)
    return sum(1 << seat for seat in indexes(walk.auction.sitting_out) if counts[seat] >= enough)


def _with_deduced_cards(walk: Walk) -> Walk:
    """The walk again, with each partly known card narrowed to what its player can have held."""
    if all(move.bit for move in walk.moves if move.verb == "play"):
        return walk
    moves = list(walk.moves)
    for holding in gather(walk.seen()).values():
        for loss in holding.losses:
            if loss.kind == "play" and loss.move and not moves[loss.move - 1].bit:
                cards = holding.narrowed(loss)
                bit = cards if cards.bit_count() == 1 else 0
                move = moves[loss.move - 1]
                index, player = (bit.bit_length() - 1, move.seat) if bit else (0, NOBODY)
                moves[loss.move - 1] = replace(move, mask=cards, bit=bit, index=index, player=player)
    narrowed = Walk(walk.auction.table, walk.hand, moves, rejoined=walk.rejoined)
    return narrowed if first_impossible_move(narrowed) is None else walk


def _one_for_each_cause(slips: list[Slip], walk: Walk) -> list[Slip]:
    causes: dict[object, Slip] = {}
    sat_out_in = {slip.trick for slip in slips if slip.fault.code == "sitting_out"}
    for slip in slips:
        code = slip.fault.code
        if code == "out_of_turn" and slip.trick and slip.trick in sat_out_in:
            continue
        seat = walk.moves[slip.number - 1].seat
        put_right = _was_taken_back(walk, slip) and slip.number
        cause = {"out_of_turn": (slip.trick or slip.fault, put_right), "sitting_out": seat}.get(code, slip.fault)
        causes.setdefault((code, cause), slip)
    return list(causes.values())


def _was_taken_back(walk: Walk, slip: Slip) -> bool:
    if slip.fault.code == "sitting_out":
        move, later = walk.moves[slip.number - 1], walk.moves[slip.number :]
        undone = [other.verb for other in later if other.seat == move.seat]
        return move.verb == "play" and undone == ["retract"]
    return bool(walk.play) and any(
        card.number == slip.number and not card.too_late for card in (walk.play.withdrawn if walk.play else ())
    )


def _slip_finding(walk: Walk, slip: Slip, words: Words, advice: str = "") -> Finding:
    move, auction = walk.moves[slip.number - 1], walk.auction
    turn = listed(map(words.name, slip.turn), "or")
    why = slip.fault.why.format(turn=turn, dealer=words.name(auction.dealer), maker=words.name(auction.maker))
    put_right = _was_taken_back(walk, slip)
    sentence = words.did(move) + why + (", but took it back in time" if put_right else "") + advice
    return words.finding(
        slip.fault.code, sentence, move.seat, slip.number, slip.trick, severity="note" if put_right else "error"
    )
