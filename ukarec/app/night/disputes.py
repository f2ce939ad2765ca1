"""A disputed hand, from the cards on the table to a ruling."""

from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import Field

from ukarec.analysis.audit.changes import Change, mended, order_of
from ukarec.analysis.audit.explanations import Explanation
from ukarec.analysis.audit.report import GameAudit, HandAudit, audit_game
from ukarec.app.inputs import ConflictError, InputModel, InvalidValueError, LongText, ShortText, require_one_of
from ukarec.app.night.outcomes import AtHand, trump_choices
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import PointsBySide, hand_number, with_totals_following
from ukarec.engine.table import HAND_SIZE, TRICKS, table_for
from ukarec.model.cards import RANKS, SEATS, SUIT_NAMES, SUITS, card_label
from ukarec.model.fields import Card, Seat
from ukarec.model.moves import BIDS, CARD_PLAY_VERBS, NO_SIX_HANDED_PLAY, parse_moves
from ukarec.model.record import Game, Hand, Inspection, Ruling, Summary
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.piles import PileError, with_piles
from ukarec.replayer.steps import PlayedCard, tricks_of

#: A dealer who has not discarded has one more than was dealt.
MOST_IN_HAND = HAND_SIZE + 1
_MOST_SLIPS_IN_VIEW, _MOST_CARDS_OFFERED = 3, 5


class Piles(InputModel):
    """What the referee finds at the table, at any point of a hand."""

    dealer: Seat | None = None
    maker: Seat | None = None
    trump: str | None = None
    alone: bool = False
    lone_defender: Seat | None = None
    turn_up: Card | None = None
    #: Each seat's cards in the order played, and those that it still holds.
    pile: dict[Seat, list[Card]] = Field(default_factory=dict)
    held: dict[Seat, list[Card]] = Field(default_factory=dict)
    #: Who led the last trick in the piles, if not the player whose turn it was.
    leader: Seat | None = None


class HandRuling(Piles, AtHand):
    """A ruling, with any piles that were read for it. A side that is left out of `points` gets none."""

    points: PointsBySide = Field(default_factory=dict)
    by: ShortText | None = None
    reason: LongText | None = None


class Fix(NamedTuple):
    """A slip that the audit points to, and the piles with it put right: one set for each way, by its words."""

    message: str
    ways: dict[str, Piles]
    is_likely: bool


def loose_card(rules: Rules) -> Scorecard:
    """A card for a hand that is no table's. Nobody is named, so it moves nobody in the standings."""
    return Scorecard(0, 0, 0, Game(rules=rules, players=dict.fromkeys(rules.seats), event="A referee's ruling"))


def hands_to_dispute(card: Scorecard) -> list[int]:
    last = len(card.game.hands) if card.replay.finished else card.hand_in_play
    return [number for number in range(1, last + 1) if not card.hand_or_new(number).gap]


def _plays(hand: Hand) -> dict[str, list[int]]:
    """By seat, the places in the moves of its cards that were played and not taken back."""
    places: dict[str, list[int]] = {}
    for place, move in enumerate(parse_moves(hand.moves)):
        if move.verb == "play":
            places.setdefault(move.text[0], []).append(place)
        elif move.verb == "retract":
            del places.setdefault(move.text[0], [])[-1:]
    return {seat: own for seat, own in places.items() if own}


def _piles_of(hand: Hand) -> dict[str, list[str]]:
    return {seat: [hand.moves[place][-2:] for place in places] for seat, places in _plays(hand).items()}


def has_bids(hand: Hand) -> bool:
    """Whether the bidding is on record, and so gives the dealer and the contract."""
    return any(move.verb in BIDS for move in parse_moves(hand.moves))


def known_of(card: Scorecard, number: int) -> Piles:
    """All that the table, or a referee before, has entered of a hand."""
    return _as_piles(card.game, card.hand_or_new(number), number)


def _as_piles(game: Game, hand: Hand, number: int) -> Piles:
    played = HandReplay(table_for(game.rules), game, hand, number)
    said = played if has_bids(hand) else hand.summary or Summary()
    last_trick = (tricks_of(played) or [()])[-1]
    led_early = last_trick and any(f.code == "out_of_turn" and f.move == last_trick[0].move for f in played.findings)
    return Piles(
        dealer=hand.dealer,
        maker=said.maker,
        trump=said.trump,
        alone=bool(said.alone),
        lone_defender=said.lone_defender,
        turn_up=hand.turn_up,
        pile=_piles_of(hand),
        held=hand.inspection.held if hand.inspection else {},
        leader=last_trick[0].seat if led_early else None,
    )


def disputed_hand(card: Scorecard, number: int, found: Piles) -> Hand:
    """The hand with what the referee found. What the table said of its result is kept."""
    rules, hand = card.game.rules, card.hand_or_new(number)
    piles, held = ({seat: cards[seat] for seat in rules.seats if cards.get(seat)} for cards in (found.pile, found.held))
    if (piles or held) and not rules.has_card_play:
        raise InvalidValueError({"": NO_SIX_HANDED_PLAY})
    _check_the_counts(card.game, piles, held)
    update: dict[str, Any] = {"turn_up": found.turn_up or hand.turn_up}
    if not has_bids(hand):
        update |= _contract(rules, hand, found, is_needed=bool(piles))
    if held or hand.inspection:
        update["inspection"] = (hand.inspection or Inspection()).model_copy(update={"held": held})
    return _with_the_play(card.game, hand.model_copy(update=update), piles, found.leader)


def _check_the_counts(game: Game, piles: dict[str, list[str]], held: dict[str, list[str]]) -> None:
    for seat in game.rules.seats:
        played, kept, name = len(piles.get(seat, ())), len(held.get(seat, ())), game.seat_label(seat)
        if played > TRICKS:
            remedy = f"A hand has {TRICKS} tricks. Put any card that {name} has left under Still in hand."
            raise InvalidValueError({f"pile.{seat}": remedy})
        if played + kept > MOST_IN_HAND:
            remedy = f"That gives {name} {played + kept} cards. Under Still in hand, leave out those already played."
            raise InvalidValueError({f"held.{seat}": remedy})


def _contract(rules: Rules, hand: Hand, found: Piles, is_needed: bool) -> dict[str, Any]:
    """The dealer and the summary. The order of the piles follows from them, so with piles they are needed."""
    for name, allowed, remedy in (
        ("maker", rules.seats, "Tap who made trump."),
        ("trump", trump_choices(rules), "Tap the trump suit."),
        ("dealer", rules.seats, "Tap who dealt: the first lead follows from it."),
        ("lone_defender", rules.seats, "Choose a player."),
        ("leader", rules.seats, "Choose a player."),
    ):
        if getattr(found, name) or (is_needed and name in ("maker", "trump", "dealer")):
            require_one_of(allowed, getattr(found, name), name, remedy)
    update: dict[str, Any] = {"dealer": found.dealer or hand.dealer}
    if found.maker or found.trump:
        contract = found.model_dump(include={"maker", "trump", "lone_defender"})
        contract |= {"alone": found.alone if table_for(rules).has_loners else None, "outcome": None}
        update["summary"] = (hand.summary or Summary()).model_copy(update=contract)
    return update


def _with_the_play(game: Game, hand: Hand, piles: dict[str, list[str]], leader: str | None) -> Hand:
    """A hand that the table recorded card by card keeps its order, and loses no card."""
    places, was_worked_out = _plays(hand), bool(hand.inspection and hand.inspection.from_piles)
    if places and not was_worked_out:
        if piles == _piles_of(hand):
            return hand
        lengths = [(len(places.get(seat, ())), len(piles.get(seat, ()))) for seat in game.rules.seats]
        is_irregular = not order_of(game.rules, hand) or " play " not in hand.moves[-1]
        if any(now < before or (is_irregular and now > before) for before, now in lengths):
            raise InvalidValueError({"": "The table recorded this hand card by card. Add or undo cards on its page."})
        if is_irregular:
            moves = list(hand.moves)
            for seat, cards in piles.items():
                for place, one in zip(places[seat], cards, strict=True):
                    moves[place] = f"{seat} play {one}"
            return hand.model_copy(update={"moves": moves})
    elif not (piles or places):
        return hand
    opening = [move.text for move in parse_moves(hand.moves) if move.verb not in CARD_PLAY_VERBS]
    found = hand.inspection and hand.inspection.model_copy(update={"from_piles": False, "unknown_leads": []})
    hand = hand.model_copy(update={"moves": opening, "inspection": found if found != Inspection() else None})
    return _played_out(game, hand, piles, leader) if piles else hand


def _played_out(game: Game, hand: Hand, piles: dict[str, list[str]], leader: str | None) -> Hand:
    tricks = max(map(len, piles.values()))
    try:
        return with_piles(game.rules, hand, piles, {tricks: leader} if leader else {})
    except PileError as error:
        if not error.seat:
            raise InvalidValueError({"maker": str(error)}) from None
        trick = len(piles.get(error.seat, ())) + 1
        remedy = (
            f"{game.seat_label(error.seat)} has no card in trick {trick}, though someone later in turn has. Use the "
            "face-down card for one that was played and that nobody can tell. Cards not yet played go under Still in "
            "hand."
        )
        if trick == tricks:
            remedy += " If someone led out of turn, say so under More."
        raise InvalidValueError({f"pile.{error.seat}": remedy}) from None


def audit_of(card: Scorecard, number: int, found: Piles) -> GameAudit:
    """The audit of the hand as if it had no ruling yet."""
    hand = disputed_hand(card, number, found).model_copy(update={"ruling": None})
    if number > 1 and number - 1 not in card.dealers:
        # The last hand's dealer was only worked out, so it cannot show that this deal was out of turn.
        card = card.with_hand(number - 1, card.game.hands[number - 2].model_copy(update={"dealer": None}))
    replay = Replay(card.with_hand(number, hand).game)
    return audit_game(replay, [replay.hands[number - 1]])


def cards_shown(hand: HandReplay) -> list[tuple[PlayedCard, ...]]:
    """The cards by trick, with any that the replay could not follow, since a slip may be among them."""
    tricks = tricks_of(hand)
    for number, move in enumerate(hand.moves[hand.followed :], hand.followed + 1):
        if move.verb == "play":
            seat, card = SEATS[move.seat], move.cards[0]
            place = sum(one.seat == seat for trick in tricks for one in trick)
            tricks += [()] * (place + 1 - len(tricks))
            tricks[place] += (PlayedCard(seat, card, number, "recorded" if move.bit else "unknown"),)
    return tricks


def _is_a_near_miss(typed: str, meant: str) -> bool:
    """Whether two cards touch on the picture of the pack."""
    if not all(card[0] in RANKS and card[1] in SUITS for card in (typed, meant)):
        return False
    return abs(RANKS.index(typed[0]) - RANKS.index(meant[0])) + abs(SUITS.index(typed[1]) - SUITS.index(meant[1])) == 1


def _could_be_a_mistap(slip: Explanation) -> bool:
    return slip.kind == "mistyped" and any(_is_a_near_miss(slip.cards[0], one) for one in slip.instead)


def _ways_to_mend(slip: Explanation) -> dict[str, list[Change]]:
    spot = slip.changes[0].spot
    if slip.kind == "mistyped":
        nearest_first = sorted(slip.instead, key=lambda one: not _is_a_near_miss(spot.typed, one))
        return {card_label(one): [Change(spot, one)] for one in nearest_first[:_MOST_CARDS_OFFERED]}
    if slip.kind == "trump":
        return {f"It was {SUIT_NAMES[suit]}": [Change(spot, suit)] for suit in slip.instead}
    return {"That is what happened": list(slip.changes)}


def fixes_in(audit: HandAudit) -> tuple[list[Fix], list[Fix]]:
    """The slips that would explain the hand: those to have in view, and the rest. Only the referee puts one right."""
    hand, fixes = audit.hand, []
    for slip in sorted(audit.likeliest_first, key=lambda one: not _could_be_a_mistap(one)):
        ways = {}
        for words, changes in _ways_to_mend(slip).items():
            if all(spot.place in ("pile", "held", "turn_up", "dealer", "trump") for spot, _ in changes):
                ways[words] = _as_piles(hand.game, mended(hand.game.rules, hand.record, changes), hand.number)
        fixes.append(Fix(slip.message, ways, slip.is_likely or _could_be_a_mistap(slip)))
    in_view = ([fix for fix in fixes if fix.is_likely] or fixes)[:_MOST_SLIPS_IN_VIEW]
    return in_view, [fix for fix in fixes if fix not in in_view]


def rule_on(card: Scorecard, ruled: HandRuling) -> Scorecard:
    number, sides = hand_number(card, ruled, or_next=True), card.game.rules.sides
    if not ruled.points.keys() & sides:
        raise InvalidValueError({f"points.{sides[0]}": "Give the points for at least one side, even if they are 0."})
    ruling = Ruling(points={side: ruled.points.get(side, 0) for side in sides}, by=ruled.by, reason=ruled.reason)
    found = ruled if ruled.model_fields_set & Piles.model_fields.keys() else known_of(card, number)
    hand = disputed_hand(card, number, found).model_copy(update={"ruling": ruling})
    after = card.with_hand(number, hand)
    if hand.dealer != card.dealer_of(number):
        after = replace(after, dealers=card.dealers | {number: str(hand.dealer)}).dealt_in_turn()
    return with_totals_following(card, after, number)


def take_ruling_back(card: Scorecard, at: AtHand) -> Scorecard:
    number = hand_number(card, at)
    hand = card.game.hands[number - 1].model_copy(update={"ruling": None})
    after = card.with_hand(number, hand)
    if after.replay.hands[number - 1].counted is None and number < len(card.game.hands):
        raise ConflictError(f"Hand {number} has no points but its ruling's. Rule on it again, or remove it.")
    return with_totals_following(card, after, number)
