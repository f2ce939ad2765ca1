"""Numbers by which an archive finds the few games that a new one might be a copy of."""

from collections.abc import Mapping
from hashlib import blake2b
from itertools import islice, product
from typing import NamedTuple

from ukarec.names import name_key
from ukarec.record import Game, Hand, Player
from ukarec.replayer.game import Replay

#: So many known cards do not come twice by chance.
TELLING_CARDS = 8
_MOST_SPELLINGS = 32


class Clues(NamedTuple):
    stored: list[int]
    #: Its id and its cards.
    sure: list[int]
    #: Its players with every score; and looser likenesses, which an edited copy would still have.
    exact: list[int]
    loose: list[int]


def _clue(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=6).digest())


def player_keys(game: Game) -> dict[str, str]:
    """Each seat's name in the form that is compared, or nothing."""
    return {
        seat: name_key(player.name if isinstance(player, Player) else player or "")
        for seat, player in game.players.items()
    }


def opening(hand: Hand) -> str:
    """The first cards played in a hand, else those dealt, if enough are known to tell it from any other."""
    cards = [move[-2:] for move in hand.moves[:20] if move[2:6] == "play"][:TELLING_CARDS]
    if len(cards) < TELLING_CARDS - 2 or "?" in "".join(cards):
        cards = sorted(card for held in hand.deal.values() for card in held if "?" not in card) + cards
        return "".join(cards) if len(cards) >= TELLING_CARDS else ""
    return "".join(cards)


def clues_of(replay: Replay, aliases: Mapping[str, str] | None = None) -> Clues:
    """A game is stored under its own spellings, and sought under all that `aliases` joins to them."""
    names = player_keys(replay.game)
    clues = _clues_under(replay, names)
    if not aliases:
        return clues
    choices = []
    for name in names.values():
        usual = aliases.get(name, name)
        choices.append(dict.fromkeys([name, usual, *(odd for odd in aliases if aliases[odd] == usual)]))
    for spellings in islice(product(*choices), 1, _MOST_SPELLINGS):
        more = _clues_under(replay, dict(zip(names, spellings, strict=True)))
        sought = (list(dict.fromkeys(own + other)) for own, other in zip(clues[1:], more[1:], strict=True))
        clues = Clues(clues.stored, *sought)
    return clues


def _clues_under(replay: Replay, names: dict[str, str]) -> Clues:
    game = replay.game
    sides = sorted([(sorted([names[seat] for seat in side]), place) for place, side in enumerate(replay.score)])
    who, scores = repr([pair for pair, _ in sides]), list(replay.score.values())
    day, first = (game.date or "")[:10], sides[0][1]
    # Three hands, so that a copy with one of them corrected, or with either end missing, is still found.
    cards = {opening(hand) for hand in game.hands[:2] + game.hands[-1:]} - {""}
    sure = [_clue(who, text) for text in cards] + ([_clue(who, "id", game.id)] if game.id else [])
    if cards:
        # Without the names, in case one was corrected.
        sure.append(_clue(min(cards), day, game.event))
    points = [hand.counted[first] for hand in replay.hands if hand.counted and any(hand.counted)]
    result = _clue(who, day, [scores[place] for _, place in sides], points)
    occasion = _clue(who, day)
    # Games with cards are told apart by them, so they seek only games with none: those have the even clues.
    bare, carded = [result & ~1, occasion & ~1], [result | 1, occasion | 1]
    if cards:
        return Clues(sure + carded, sure, bare[:1], bare[1:])
    nameless = [_clue(day, game.round, sorted(scores), len(points))] if day or points else []
    return Clues(sure + bare + nameless, sure, [bare[0], carded[0]], [bare[1], carded[1], *nameless])
