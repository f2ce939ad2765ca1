"""Find and word what is wrong with a hand that did not pass the first check of its cards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ukarec.model.cards import JOKER, NOBODY, SEATS, UNKNOWN
from ukarec.model.errors import listed
from ukarec.model.findings import Finding
from ukarec.model.moves import BIDS, parse_move
from ukarec.replayer.card_check import is_plainly_sound
from ukarec.replayer.impossible import (
    deal_findings,
    first_impossible_move,
    impossible_move_finding,
    without_the_disputed_cards,
)
from ukarec.replayer.infractions import Infractions
from ukarec.replayer.inspection import with_exposed_cards_dealt, with_held_cards_checked
from ukarec.replayer.knowledge.gather import gather
from ukarec.replayer.opening import Slip
from ukarec.replayer.walk import Walk, played_on_regardless
from ukarec.replayer.wording import Words

_WRONG_SEAT = ("out_of_turn", "sitting_out")
_LACKS_A_CARD = ". A card seems to be missing here; write ?? for one that nobody noted"
_NEVER_PLAYS = ". {turn} plays no card at all; if someone played alone, the moves should say so"


def examine(walk: Walk, words: Words) -> tuple[Walk, list[Finding], bool]:
    """The walk as far as it can be trusted, its findings in order of play, and whether the deal itself is possible."""
    if (found := walk.hand.inspection) and not (found.held or found.exposed) and is_plainly_sound(walk):
        return walk, [], True
    walk = _with_implied_dealer(walk)
    table, hand = walk.auction.table, with_exposed_cards_dealt(walk)
    # Wrong cards are what a misdeal is, so they are no fault of its record.
    misdealt = any(move.verb == "misdeal" for move in walk.moves) or (
        hand.summary and hand.summary.outcome == "misdeal"
    )
    if findings := deal_findings(table, hand, words):
        bare = hand.model_copy(update={"deal": {}, "kitty": [], "inspection": None})
        if misdealt:
            return Walk(table, bare, walk.moves), [], True
        return Walk(table, bare, walk.moves, 0), findings, False
    if hand is not walk.hand:
        walk = Walk(table, hand, walk.moves)
    walk, of_cards_in_hand = with_held_cards_checked(walk, words)
    if any(finding.is_impossibility for finding in of_cards_in_hand):
        return (walk, [], True) if misdealt else (walk.up_to(0), of_cards_in_hand, True)
    walk, findings = _examine_moves(walk, words, bool(misdealt))
    return walk, _in_order([*findings, *of_cards_in_hand], walk) if of_cards_in_hand else findings, True


def _examine_moves(walk: Walk, words: Words, misdealt: bool) -> tuple[Walk, list[Finding]]:
    findings: list[Finding] = []
    if other := _with_another_dealer(walk):
        advice = f". The whole hand fits a deal by {words.name(other.auction.dealer)}, so check who dealt"
        findings = [_slip_finding(walk, walk.slips[0], words, advice), *_in_order(Infractions(other, words), other)]
        return other, findings
    walk, slips = _best_reading(walk)
    whole, walk = walk, _before_a_broken_trick(walk, slips)
    impossible = first_impossible_move(walk)
    if impossible is not None and not misdealt:
        if not any(slip.number == impossible and slip.fault.code in _WRONG_SEAT for slip in slips):
            findings.append(impossible_move_finding(walk, impossible, words))
        walk = without_the_disputed_cards(walk, impossible)
        slips = _slips_that_stand(slips, walk, impossible, with_the_move=not findings)
    findings += [_slip_finding(whole, slip, words) for slip in _one_for_each_cause(slips, whole)]
    if walk.cards_are_possible():
        findings += Infractions(walk, words)
    return walk, _in_order(findings, walk)


def _best_reading(walk: Walk) -> tuple[Walk, list[Slip]]:
    """The walk and its slips, after allowing for the one omission that explains most of them."""
    if walk.absentee != NOBODY:
        return walk, _ending_at_the_first_bad_card(walk.slips, _NEVER_PLAYS)
    if _lacks_a_card(walk):
        return walk, _ending_at_the_first_bad_card(walk.slips, _LACKS_A_CARD)
    if rejoined := _played_on_regardless(walk):
        first = next(slip for slip in walk.slips if slip.fault.code == "sitting_out")
        walk = Walk(walk.auction.table, walk.hand, walk.moves, rejoined=rejoined)
        return walk, sorted([first, *walk.slips], key=lambda slip: slip.number)
    if walk.cards_are_possible():
        walk = _with_deduced_cards(walk)
    return walk, list(walk.slips)


def _before_a_broken_trick(walk: Walk, slips: list[Slip]) -> Walk:
    """Where the last trick cannot be lined up, a card played out of turn in it may be under the wrong name."""
    if not (slips and slips[-1].fault.fatal and slips[-1].trick):
        return walk
    first = next(slip for slip in slips if slip.trick == slips[-1].trick)
    return walk.up_to(first.number - 1) if first.fault.code in _WRONG_SEAT else walk


def _slips_that_stand(slips: list[Slip], walk: Walk, impossible: int, with_the_move: bool) -> list[Slip]:
    """The slips before an impossible move that remain in a walk without its disputed cards, and perhaps its own."""
    before = [slip for slip in slips if slip.number < impossible and (walk.rejoined or slip in walk.slips)]
    return before + [slip for slip in slips if with_the_move and slip.number == impossible]


def _in_order(findings: Iterable[Finding], walk: Walk) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.move or walk.opening.lead_move - 0.5)


def _dealt_by_the_bidding(walk: Walk) -> Walk:
    """The hand as dealt from the first bidder's right, or by that bidder if the joker is turned up."""
    first, table = next(move for move in walk.moves if move.verb in BIDS), walk.auction.table
    dealer = first.seat if walk.auction.up == JOKER else table.right_of(first.seat)
    return Walk(table, walk.hand.model_copy(update={"dealer": SEATS[dealer]}), walk.moves)


def _with_implied_dealer(walk: Walk) -> Walk:
    """Where no dealer is recorded the first bid shows who dealt, unless something else in the hand says otherwise."""
    if walk.hand.dealer or not walk.auction.bidders:
        return walk
    dealt = _dealt_by_the_bidding(walk)
    agrees = len(dealt.slips) <= len(walk.slips) and walk.auction.dealer in (NOBODY, dealt.auction.dealer)
    return dealt if agrees and dealt.cards_are_possible() >= walk.cards_are_possible() else walk


def _with_another_dealer(walk: Walk) -> Walk | None:
    """The hand as its bidding says it was dealt, if that alone explains several things wrong with it."""
    slips = walk.slips
    if len(slips) < 2 or slips[0].fault.code != "out_of_turn" or slips[0].number > 1 or walk.moves[0].verb not in BIDS:
        return None
    other = _dealt_by_the_bidding(walk)
    return other if not other.slips and other.cards_are_possible() else None


def _ending_at_the_first_bad_card(slips: tuple[Slip, ...], advice: str) -> list[Slip]:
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
    return played_on_regardless(walk.auction.sitting_out, counts)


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
    return narrowed if narrowed.cards_are_possible() else walk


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
    withdrawn = walk.play.withdrawn if walk.play else ()
    return any(card.number == slip.number and not card.too_late for card in withdrawn)


def _slip_finding(walk: Walk, slip: Slip, words: Words, advice: str = "") -> Finding:
    move, auction = walk.moves[slip.number - 1], walk.auction
    turn = listed(map(words.name, slip.turn), "or")
    why = slip.fault.why.format(turn=turn, dealer=words.name(auction.dealer), maker=words.name(auction.maker))
    put_right = _was_taken_back(walk, slip)
    sentence = words.did(move) + why + (", but took it back in time" if put_right else "") + advice
    return words.finding(
        slip.fault.code, sentence, move.seat, slip.number, slip.trick, severity="note" if put_right else "error"
    )
