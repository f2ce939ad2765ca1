"""Numbers by which an archive finds the few games that a new one might be a copy of."""

from hashlib import blake2b
from itertools import islice, product
from typing import NamedTuple

from ukarec.archive.people import AliasKeys
from ukarec.model.names import name_key
from ukarec.model.record import Game, Hand, Player
from ukarec.replayer.game import Replay

#: So many known cards do not come twice by chance.
TELLING_CARDS = 8
#: Nor do so many hands go the same way.
TELLING_HANDS = 5
_MOST_SPELLINGS = 32


class LookupKeys(NamedTuple):
    #: Those that the game is stored under. The next three are those that it seeks other games by.
    stored: list[int]
    #: From its players, occasion and result together.
    exact: list[int]
    #: From its cards, or its players and id.
    telling: list[int]
    #: From what an edited copy would still have, likeliest first.
    loose: list[int]
    has_cards: bool

    @property
    def sought(self) -> list[int]:
        return self.exact + self.telling + self.loose


def _digest(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=6).digest())


def file_key(file: str) -> int:
    """The key of every game with a revision from a file."""
    return _digest("file", file)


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


def lookup_keys_of(replay: Replay, aliases: AliasKeys | None = None) -> LookupKeys:
    """A game's keys. It is stored under its own spellings, and sought under all that `aliases` joins to them."""
    names = player_keys(replay.game)
    keys = _keys_under(replay, names)
    if not aliases:
        return keys
    choices = [aliases.spellings_of(name) for name in names.values()]
    for spellings in islice(product(*choices), 1, _MOST_SPELLINGS):
        more = _keys_under(replay, dict(zip(names, spellings, strict=True)))
        exact, telling, loose = (
            list(dict.fromkeys(own + other)) for own, other in zip(keys[1:4], more[1:4], strict=True)
        )
        keys = keys._replace(exact=exact, telling=telling, loose=loose)
    return keys


def _cards_of(game: Game) -> list[str]:
    """Of three hands, so that a copy with one of them corrected, or with either end missing, is still found."""
    texts = {opening(hand) for hand in game.hands[:2] + game.hands[-1:]} - {""}
    if texts and len(game.hands) == 1:
        last = "".join([move[-2:] for move in game.hands[0].moves if move[2:6] == "play"][-TELLING_CARDS:])
        texts |= {last} if len(last) == 2 * TELLING_CARDS and "?" not in last else set()
    return sorted(texts)


def _sides_of(game: Game, names: dict[str, str]) -> list[tuple[str, int, str]]:
    """Each side's players or else its team, with its place and its name, in an order that seating does not change."""
    teams = {side: name_key(team.label) for side, team in (game.teams or {}).items()}
    return sorted(
        ("&".join(sorted([names[seat] for seat in side])).strip("&") or teams.get(side, ""), place, side)
        for place, side in enumerate(game.rules.sides)
    )


def _marked(keys: list[int], has_cards: bool) -> list[int]:
    """The lowest bit of a key says whether its game has cards."""
    return [key & ~1 | has_cards for key in keys]


def _keys_under(replay: Replay, names: dict[str, str]) -> LookupKeys:
    game = replay.game
    sides, score = _sides_of(game, names), game.partial_score or replay.score
    who, scores = repr([side[0] for side in sides]), [score.get(side[2]) for side in sides]
    day, cards, first = (game.date or "")[:10], _cards_of(game), sides[0][1]
    points = [hand.counted[first] for hand in replay.hands if hand.counted and any(hand.counted)]
    exact = [
        _digest(who, game.date, str(game.round), str(game.table), game.game_number, game.id, scores, points, cards)
    ]
    telling = [_digest(text) for text in cards] + ([_digest(who, "id", game.id)] if game.id else [])
    loose = [_digest(who, day, scores)]
    if game.round is not None:
        loose.append(_digest(who, day, str(game.round)))
    if day:
        teams = [name_key(team.label) for team in (game.teams or {}).values()]
        loose += [_digest(name, day) for name in dict.fromkeys([side[0] for side in sides] + teams) if name]
    if len(points) >= TELLING_HANDS:
        loose.append(_digest(who, points[:TELLING_HANDS]))
    # One record of a game may have no date, as a draw often has none. Each sort seeks the other.
    undated = [_digest(who, "", scores), _digest(who, "", str(game.round))][: 1 + (game.round is not None)]
    dated = [_digest(who, "dated", scores)]
    kept, wanted = (loose + dated, loose + undated) if day else (loose, loose + dated)
    # Games with cards are told apart by them, so they seek only games with none.
    sought = _marked(wanted, False) + ([] if cards else _marked(wanted, True))
    return LookupKeys(exact + telling + _marked(kept, bool(cards)), exact, telling, sought, bool(cards))
