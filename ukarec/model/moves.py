"""The vocabulary of moves."""

import re
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from ukarec.model.cards import (
    BIT,
    INDEX,
    MASK,
    NOBODY,
    SEATS,
    SIX_SEATS,
    SUIT_NAMES,
    card_phrase,
    parse_card,
    parse_seat,
    parse_trump,
)
from ukarec.model.errors import UkarecError, counted, did_you_mean, listed, quoted

BIDS = ("pass", "order", "call")
ONE_CARD_VERBS = ("play", "discard", "retract", "give")
CARD_PLAY_VERBS = frozenset({"play", "retract", "claim", "concede"})
UNKNOWN_SUIT = "?"
NO_SIX_HANDED_PLAY = (
    "Six-handed games are recorded by their results and hand summaries, without cards or moves. Leave those out."
)

_CARD = r"(?:[789TJQKA?][CDHS?]|JK)"
#: What may follow each verb: the canonical pattern, and an example.
_FORMS = {
    "pass": ("", "pass"),
    "order": ("(?: alone)?", "order alone"),
    "call": (r" (?:[CDHS?]|NT)(?: alone)?", "call H"),
    **{verb: (f" {_CARD}", f"{verb} 9D") for verb in ONE_CARD_VERBS},
    "defend": (" alone", "defend alone"),
    "swap": (f"(?: {_CARD}){{3}}", "swap 9C 9D 9S"),
    "redeal": ("", "redeal"),
    "misdeal": ("", "misdeal"),
    "claim": (" [0-5]", "claim 2"),
    "concede": ("", "concede"),
}
CARD_PATTERN = f"^{_CARD}$"
MOVE_PATTERN = "^[NESW] (?:" + "|".join(verb + form for verb, (form, _) in _FORMS.items()) + ")$"


class Act(NamedTuple):
    """A move without its cards: all that the bidding rules need."""

    seat: int
    verb: str
    suit: str = ""
    alone: bool = False


@dataclass(slots=True, eq=False)
class Move:
    """A parsed move. Instances are shared through a cache, so none is ever changed."""

    text: str
    act: Act
    seat: int
    verb: str
    cards: tuple[str, ...] = ()
    count: int = 0
    #: The cards that the move's first card could be; then its bit and index, when it is fully known.
    mask: int = 0
    bit: int = 0
    index: int = 0
    #: The seat, when the move plays a fully known card. It lets a run of plays be checked with one comparison each.
    player: int = NOBODY


def _arguments(verb: str, words: list[str]) -> list[str]:
    if verb in ONE_CARD_VERBS and words:
        return [parse_card(" ".join(words))]
    if verb == "swap":
        return [parse_card(word) for word in words]
    words = [word.lower() for word in words]
    named = [word for word in words if word != "alone"]
    if verb == "call" and named:
        suit = UNKNOWN_SUIT if named == [UNKNOWN_SUIT] else parse_trump(" ".join(named))
        return [suit, *["alone"] * words.count("alone")]
    return words


@lru_cache(maxsize=8192)
def parse_move(text: str) -> Move:
    """A move from its text, in any letter case and spacing."""
    words = text.split()
    if len(words) < 2:
        raise UkarecError(f'{quoted(text)} is not a move. Write a seat and an action, such as "E play 9D".')
    if words[0] in SIX_SEATS:
        raise UkarecError(f"{quoted(text)} cannot be recorded. {NO_SIX_HANDED_PLAY}")
    seat, verb = parse_seat(words[0]), words[1].lower()
    if verb not in _FORMS:
        raise UkarecError(
            f"{quoted(text)} is not a move this version of ukarec knows.{did_you_mean(verb, _FORMS)} "
            f"The actions are {listed(_FORMS)}."
        )
    arguments = _arguments(verb, words[2:])
    pattern, example = _FORMS[verb]
    if not re.fullmatch(pattern, "".join(" " + word for word in arguments)):
        raise UkarecError(f'{quoted(text)} is not a move. Write it like "{seat} {example}".')
    act = Act(SEATS.index(seat), verb, arguments[0] if verb == "call" else "", "alone" in arguments)
    move = Move(" ".join([seat, verb, *arguments]), act, act.seat, verb)
    if verb == "claim":
        move.count = int(arguments[0])
    elif verb in ONE_CARD_VERBS or verb == "swap":
        move.cards = tuple(arguments)
        move.mask, move.bit, move.index = MASK[arguments[0]], BIT[arguments[0]], INDEX.get(arguments[0], 0)
        if verb == "play" and move.bit:
            move.player = move.seat
    return move


_PARSED: dict[str, Move] = {}


def parse_moves(texts: list[str]) -> list[Move]:
    """A hand's moves. One lookup of them all takes half the time of a call to `parse_move` for each."""
    try:
        return [*itemgetter(*texts)(_PARSED)] if len(texts) > 1 else [*map(parse_move, texts)]
    except KeyError:
        moves = list(map(parse_move, texts))
        # There are a few hundred moves, but too many swaps to keep.
        _PARSED.update((move.text, move) for move in moves if move.verb != "swap")
        return moves


@lru_cache(maxsize=1024)
def describe_move(move: Move) -> str:
    """What the player did, to follow the player's name: `played 9♦`."""
    alone = " alone" if move.act.alone else ""
    cards = listed(card_phrase(card) for card in move.cards)
    return {
        "pass": "passed",
        "order": f"ordered it up{alone}",
        "call": f"called {SUIT_NAMES.get(move.act.suit, 'an unrecorded suit')}{alone}",
        "play": f"played {cards}",
        "discard": f"discarded {cards}",
        "retract": f"took back {cards}",
        "give": f"gave {cards}",
        "defend": "defended alone",
        "swap": f"swapped {cards} for the kitty",
        "redeal": "showed no face, no ace, no trump",
        "misdeal": "called a misdeal",
        "claim": f"claimed {counted(move.count, 'more trick')}",
        "concede": "conceded the rest",
    }[move.verb]
