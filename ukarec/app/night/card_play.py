"""A hand tapped in bid by bid and card by card. An illegal move stands, and the replay flags it."""

from typing import Annotated, NamedTuple

from ukarec.app.inputs import ConflictError, InvalidValueError, between, require_one_of
from ukarec.app.night.outcomes import AtHand, trump_choices
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import hand_number
from ukarec.engine.table import TRICKS, table_for
from ukarec.model import limits
from ukarec.model.cards import JOKER, RANKS, SUITS, UNKNOWN, cards_in
from ukarec.model.errors import UkarecError
from ukarec.model.fields import Card, Seat
from ukarec.model.moves import NO_SIX_HANDED_PLAY, ONE_CARD_VERBS, describe_move, parse_move
from ukarec.model.rules import Rules
from ukarec.replayer.editor import GameEditor
from ukarec.replayer.steps import PlayedCard, tricks_of

_IRREGULAR = ("defend alone", "swap ?? ?? ??", "redeal", "misdeal", "concede")


class TappedCard(AtHand):
    card: Card | None = None


class TappedMove(TappedCard):
    """A card with what was done with it, or else a move that has no card to tap."""

    verb: str = "play"
    #: As a record has it, without the seat: `pass`, `call H`.
    move: str = ""
    alone: bool = False
    #: None for whoever's turn it is.
    seat: Seat | None = None


class ChangedCard(TappedCard):
    #: The index of the move that has the wrong card.
    place: Annotated[int, between(0, limits.MOVES)] | None = None


class Prompt(NamedTuple):
    """What a hand is waiting for."""

    #: `bidding`, `play` or `over`.
    phase: str
    turn: str | None
    #: The bids that the rules offer, and the rest, each without its seat.
    bids: list[str]
    other_bids: list[str]
    #: What a tapped card may be besides a play: `discard` or `give`, with whose it is.
    exchanges: dict[str, str]
    tricks: list[tuple[PlayedCard, ...]]
    #: The cards that cannot be played again.
    gone: set[str]


def pack_of(rules: Rules) -> list[list[str]]:
    """The deck as it is laid out to tap: a row for each suit, then any joker and the card that nobody saw."""
    deck = cards_in(table_for(rules).deck)
    rows = [[rank + suit for rank in RANKS if rank + suit in deck] for suit in SUITS]
    return [*rows, [*[JOKER] * rules.joker, UNKNOWN]]


def irregular_moves() -> list[tuple[str, str]]:
    """Moves that have no button, each with its words."""
    actions = (*_IRREGULAR, *(f"claim {count}" for count in range(1, TRICKS + 1)))
    return [(action, describe_move(parse_move(f"N {action}"))) for action in actions]


def _editor_at(card: Scorecard, number: int) -> GameEditor:
    """The game as far as this hand, which need not be its last."""
    return GameEditor(card.game.model_copy(update={"hands": card.game.hands[:number]}))


def prompt_for(card: Scorecard, number: int) -> Prompt:
    editor, rules = _editor_at(card, number), card.game.rules
    state, turn = editor.state, editor.seat_to("play")
    phase = "over" if editor.hand_is_over else "bidding" if state.phase == "bidding" else "play"
    bids = ["pass", "order", *(f"call {trump}" for trump in trump_choices(rules))]
    legal = [bid for bid in bids if not state.check(parse_move(f"{turn or rules.seats[0]} {bid}"))]
    exchanges = {verb: seat for verb in ("discard", "give") if not state.play and (seat := editor.seat_to(verb))}
    others = [bid for bid in bids if bid not in legal]
    return Prompt(phase, turn, legal, others, exchanges, tricks_of(editor.hand), set(cards_in(state.on_table)))


def _hand_with_cards(card: Scorecard, at: AtHand, or_next: bool = False) -> int:
    if not card.game.rules.has_card_play:
        raise ConflictError(NO_SIX_HANDED_PLAY)
    return hand_number(card, at, or_next)


def _card_from_pack(rules: Rules, tapped: TappedCard) -> str:
    pack = [one for row in pack_of(rules) for one in row]
    return require_one_of(pack, tapped.card, "card", "Choose a card from the pack.")


def turn_up(card: Scorecard, tapped: TappedCard) -> Scorecard:
    number = _hand_with_cards(card, tapped, or_next=True)
    hand = card.hand_or_new(number).model_copy(update={"turn_up": _card_from_pack(card.game.rules, tapped)})
    return card.with_hand(number, hand)


def add_move(card: Scorecard, tapped: TappedMove) -> Scorecard:
    number, rules = _hand_with_cards(card, tapped), card.game.rules
    editor, action = _editor_at(card, number), tapped.move
    if tapped.card:
        require_one_of(ONE_CARD_VERBS, tapped.verb, "verb", "Say what was done with the card.")
        action = f"{tapped.verb} {_card_from_pack(rules, tapped)}"
    verb = action.partition(" ")[0]
    if tapped.alone and verb in ("order", "call"):
        action += " alone"
    if tapped.seat:
        require_one_of(rules.seats, tapped.seat, "seat", "Choose a player.")
    seat, is_over = tapped.seat or editor.seat_to(verb), editor.state.is_over
    if is_over and verb not in ("retract", "misdeal"):
        raise ConflictError(f"Hand {number} is over, so it takes no more moves.")
    if not seat and not is_over:
        raise InvalidValueError({"seat": "The record cannot tell whose turn it is. Choose the player, then tap again."})
    try:
        findings = editor.push(f"{seat or rules.seats[0]} {action}")
    except UkarecError as error:
        raise InvalidValueError({"move": str(error)}) from None
    if not editor.hand.is_complete:
        why = [found.message for found in findings if found.move == len(editor.hand.moves)]
        raise ConflictError(" ".join([*why[:1], "The hand could not be followed past that, so it was not entered."]))
    return card.with_hand(number, editor.hand.record)


def take_back(card: Scorecard, at: AtHand) -> Scorecard:
    """Without the hand's last move, or its turn-up once the moves are gone."""
    number = _hand_with_cards(card, at)
    editor = _editor_at(card, number)
    if not editor.hand.moves:
        return card.with_hand(number, editor.hand.record.model_copy(update={"turn_up": None, "inspection": None}))
    editor.pop()
    return card.with_hand(number, editor.hand.record)


def change_card(card: Scorecard, changed: ChangedCard) -> Scorecard:
    """With one mistapped card put right. Who played it, and when, stay as they were."""
    number = _hand_with_cards(card, changed)
    hand, moves = card.game.hands[number - 1], list(card.game.hands[number - 1].moves)
    with_cards = [place for place, text in enumerate(moves) if parse_move(text).verb in ONE_CARD_VERBS]
    place = require_one_of(with_cards, changed.place, "place", "Choose the card that is wrong.")
    moves[place] = f"{moves[place].rpartition(' ')[0]} {_card_from_pack(card.game.rules, changed)}"
    return card.with_hand(number, hand.model_copy(update={"moves": moves}))
