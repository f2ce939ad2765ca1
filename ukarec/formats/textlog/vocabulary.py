"""The words that players use."""

from functools import lru_cache

from ukarec.cards import parse_card, parse_trump
from ukarec.errors import UkarecError
from ukarec.formats.textlog.layout import KEYS

_PICKING_UP = "picks it up, picks up, picked it up, picked up, takes it up, took it up"
_PHRASES = {
    "pass": "pass, passes, passed, away, turns it down, turned it down, turn it down, turns down, turned down",
    "all_pass": "all pass, all passed, all away, everyone passes, everyone passed, everyone away",
    "order": "order, orders, ordered, order up, orders up, ordered up, order it up, orders it up, ordered it up, "
    f"order it, orders it, ordered it, pick it up, pick up, pickup, take it up, assist, assists, {_PICKING_UP}",
    "call": "call, calls, called, name, names, named",
    "alone": "alone, going alone, goes alone, go alone, went alone, plays alone, played alone, loner",
    "partnered": "with partner, with a partner, not alone",
    "discard": "discard, discards, discarded, buries, buried",
    "play": "play, plays, played",
    "lead": "lead, leads, led",
    "pile": "pile, piles",
    "retract": "retract, retracts, retracted, take back, takes back, took back",
    "give": "give, gives, gave",
    "defend": "defend alone, defends alone, defending alone, defended alone",
    "swap": "swap, swaps, swapped, go under, goes under, went under, going under",
    "redeal": "redeal, redealt, no face no ace no trump",
    "misdeal": "misdeal, misdeals, misdealt",
    "sat_out": "sat out, sits out",
    "stopped": "play stopped, play stops, hand stopped",
    "thrown_in": "thrown in, throw in, passed out",
    "claim": "claim, claims, claimed",
    "concede": "concede, concedes, conceded",
    "dealer": "deals, dealt, deal, dealer, is dealer, dealing, dealt by",
    "turn_up": "turn up, turnup, turned up, turns up, up card, upcard, up",
    "holds": "holds, hold, held, has, had, was dealt, hand",
    "kitty": "kitty",
    "made": "made, makes, make, made it, makes it, called it",
    "maker": "maker, caller",
    "trump": "trump, trumps, trump is, trumps are, trump was, trumps were",
    "took": "took, takes, taking, won, tricks, makers took",
    "march": "march, marched, marches",
    "euchred": "euchred, was euchred, got euchred",
    "winners": "winners, trick winners, tricks won by",
    "heading": "bidding, bids, says, said",
}
#: What each phrase means.
VERBS = {tuple(phrase.split()): verb for verb, phrases in _PHRASES.items() for phrase in phrases.split(", ")}
LONGEST_PHRASE = max(map(len, VERBS))
#: Said of a dealer who has been ordered up, these are no second bid.
PICKING_UP = frozenset(_PICKING_UP.split(", "))
SEPARATORS = frozenset({",", ";", ":", "|", "/", "and", "then", "but"})
COUNTS = {word: count for count, word in enumerate(["none", "one", "two", "three", "four", "five"])} | {"all": 5}
NEXT = "next"
#: These stand for a card until the hand's trump is known.
BOWERS = ("right bower", "left bower")

_OTHER_WORDS = "someone the rest of in on is are was were trick no nothing game gap new v vs versus to by id unknown"
_RESERVED = frozenset(
    [*(word for phrase in VERBS for word in phrase), *" ".join([*KEYS, *BOWERS, _OTHER_WORDS]).split(), *COUNTS, NEXT]
)


@lru_cache(maxsize=1024)
def card_named(text: str) -> str | None:
    try:
        return parse_card(text)
    except UkarecError:
        return None


@lru_cache(maxsize=1024)
def suit_named(text: str) -> str | None:
    try:
        return parse_trump(text)
    except UkarecError:
        return None


def has_a_meaning(word: str) -> bool:
    """Whether a folded word could be read as something other than part of a name."""
    return word in _RESERVED or word in SEPARATORS or bool(card_named(word) or suit_named(word))
