"""Simulated players: random ones, and ones that bid and play like club players, seeing only their own cards."""

from functools import lru_cache

from ukarec.engine.legal import cards_against_redeal
from ukarec.engine.ranking import leads, trumps
from ukarec.model.cards import INDEX, JOKER, MASK, SUITS, TRUMPS, bits, cards_in, mask_of
from ukarec.model.moves import Move
from ukarec.model.rules import Rules
from ukarec.simulator.dealing import Situation

# Hand strengths, tuned so that 24-card euchre has about as many euchres and loners as real club sheets.
_CALL, _ALONE, DEFEND_ALONE = 6.2, 8.3, 8.5
#: Added for each missing side suit, for naming a suit, and as a share of a turn-up that helps or hinders.
VOID_BONUS, NAMING_BONUS, TURN_UP_SHARE = 0.4, 0.5, 0.3
_MOOD = 0.6
_TRUMP_WORTH = {JOKER: 3.2, "A": 2.0, "K": 1.7, "Q": 1.5}


def random_player(hand: Situation, legal: list[Move]) -> Move:
    """Each kind of move is picked before its details, or the many calls would crowd out passing."""
    weights = {"pass": 5.0, "defend": 0.3}
    verbs = list(dict.fromkeys(move.verb for move in legal))
    [verb] = hand.random.choices(verbs, [weights.get(verb, 1.0) for verb in verbs])
    options = [move for move in legal if move.verb == verb]
    return hand.random.choices(options, [0.25 if move.act.alone else 1.0 for move in options])[0]


def card_worth(card: str, trump: str) -> float:
    if MASK[card] & trumps(trump):
        bower = 3.0 if card[1] == trump else 2.5
        return bower if card[0] == "J" and card != JOKER else _TRUMP_WORTH.get(card, _TRUMP_WORTH.get(card[0], 1.3))
    return {"A": 2.2, "K": 0.9}.get(card[0], 0.0) if trump == "NT" else {"A": 1.1, "K": 0.3}.get(card[0], 0.0)


@lru_cache(maxsize=65536)
def strength(cards: int, trump: str) -> float:
    """How good five cards are with this trump."""
    # Not `sum`, whose rounding changed in Python 3.12 and would change the games that a seed gives.
    worth = 0.0
    for card in cards_in(cards):
        worth += card_worth(card, trump)
    if (cards & trumps(trump)).bit_count() >= 2:
        worth += VOID_BONUS * sum(not cards & MASK["?" + suit] & ~trumps(trump) for suit in SUITS if suit != trump)
    return worth


def _power(index: int, trump: str) -> int:
    return leads(trump)[index].strength[index]


def _least_useful(cards: int, options: int, trump: str) -> int:
    return max(bits(options), key=lambda card: (strength(cards & ~card, trump), -_power(card.bit_length() - 1, trump)))


def _bid_strength(hand: Situation, move: Move) -> float:
    cards, up = hand.held[move.seat], MASK[hand.turn_up]
    trump = move.act.suit or hand.state.auction.up
    if move.verb == "call" and hand.state.auction.up != JOKER:
        return strength(cards, trump) + NAMING_BONUS
    if move.seat == hand.dealer:
        return strength((cards | up) & ~_least_useful(cards | up, cards, trump), trump)
    helps = hand.table.team(move.seat) >> hand.dealer & 1
    return strength(cards, trump) + card_worth(hand.turn_up, trump) * (TURN_UP_SHARE if helps else -TURN_UP_SHARE)


def strengths_needed(rules: Rules) -> tuple[float, float]:
    """The strengths at which a player calls, and goes alone."""
    # Fewer trumps are out in a bigger deck or at a smaller table, so less is needed.
    ease = (rules.deck - 24) * 0.05 + (1.6 if rules.players == 2 else 0.0)
    needs_all_five = rules.score_alone[4] < 0
    return _CALL - ease, _ALONE + 2.0 * needs_all_five - ease


def _bid(hand: Situation, legal: list[Move]) -> Move:
    swaps = [move for move in legal if move.verb == "swap"]
    if swaps and max(strength(hand.held[swaps[0].seat], trump) for trump in SUITS) < _CALL:
        return min(swaps, key=lambda move: mask_of(move.cards) & MASK["?" + hand.turn_up[1]])
    calls = [move for move in legal if move.verb in ("order", "call") and not move.act.alone]
    passing = next((move for move in legal if move.verb == "pass"), None)
    if not calls:
        return passing or legal[0]
    best = max(calls, key=lambda move: _bid_strength(hand, move))
    to_call, to_go_alone = strengths_needed(hand.table.rules)
    worth = _bid_strength(hand, best) + hand.random.gauss(0, _MOOD)
    if passing and worth < to_call:
        return passing
    alone = hand.move(best.seat, best.text[2:] + " alone")
    return alone if hand.table.has_loners and worth > to_go_alone else best


def _is_boss(hand: Situation, move: Move, trump: str) -> bool:
    """Whether no card that the player has yet to see is higher in its suit."""
    gone = hand.state.on_table | hand.held[move.seat]
    suit = leads(trump)[move.index].suit & hand.table.deck & ~gone
    return all(_power(INDEX[card], trump) < _power(move.index, trump) for card in cards_in(suit))


def _makers_trump_lead(hand: Situation, own_trumps: list[Move], trump: str) -> Move | None:
    auction, best = hand.state.auction, own_trumps[-1]
    early = len(hand.state.current_play().winners) < 2
    if auction.alone or (early and best.seat != auction.maker):
        return best
    if _is_boss(hand, best, trump) and (early or len(own_trumps) > 1):
        return best
    return own_trumps[0] if early and len(own_trumps) > 2 else None


def _lead(hand: Situation, seat: int, cards: list[Move], trump: str) -> Move:
    auction = hand.state.auction
    own_trumps = [move for move in cards if move.bit & trumps(trump)]
    plain = [move for move in cards if move not in own_trumps]
    on_makers_side = hand.table.team(auction.maker) >> seat & 1
    if own_trumps and on_makers_side and (lead := _makers_trump_lead(hand, own_trumps, trump)):
        return lead
    winners = [move for move in plain if _is_boss(hand, move, trump)]
    if auction.alone and seat != auction.maker and hand.state.play is None and len(winners) == 1 < len(plain):
        return next(move for move in reversed(plain) if move is not winners[0])
    return winners[-1] if winners else (plain or cards)[0 if len(cards) > 2 else -1]


def _play(hand: Situation, options: list[Move], trump: str) -> Move:
    seat, play = options[0].seat, hand.state.current_play()
    cards = sorted(options, key=lambda move: _power(move.index, trump))
    trick = play.open_trick
    if not trick:
        return _lead(hand, seat, cards, trump)
    suit, power = leads(trump)[trick[0].index]
    best = max(trick, key=lambda move: power[move.index])
    is_last = len(trick) == play.seating.size - 1
    allied = bool(play.seating.makers >> seat & 1) == bool(play.seating.makers >> best.seat & 1)
    safe = is_last or best.bit & (trumps(trump) | MASK["A?"])
    winners = [move for move in cards if power[move.index] > power[best.index]]
    if winners and not (allied and safe):
        return winners[-1] if winners[0].bit & suit and not is_last else winners[0]
    return cards[0]


def sensible_player(hand: Situation, legal: list[Move]) -> Move:
    trump = hand.state.auction.trump
    if trump not in TRUMPS:
        return _bid(hand, legal)
    verb = "discard" if hand.state.phase == "exchange" else "play"
    options = [move for move in legal if move.verb == verb]
    for move in legal if hand.state.play is None else ():
        cards = hand.held[move.seat]
        if move.verb == "defend" and strength(cards, trump) > DEFEND_ALONE and cards.bit_count() == 5:
            return move
        if move.verb == "redeal" and not cards & cards_against_redeal(trump):
            return move
        if move.verb == "give":
            best = max(cards_in(cards), key=lambda card: _power(INDEX[card], trump))
            return hand.move(hand.table.partner(hand.state.auction.maker), f"give {best}")
    if verb == "discard":
        card = _least_useful(hand.held[options[0].seat], sum(move.bit for move in options), trump)
        return next(move for move in options if move.bit == card)
    return _play(hand, options, trump)


PLAYERS = {"sensible": sensible_player, "random": random_player}
