"""Numbers by which an archive finds the games with some record, cards, id or source."""

from hashlib import blake2b

from ukarec.archive.revisions import Revision
from ukarec.model.names import name_key
from ukarec.model.record import Game, Hand
from ukarec.replayer.game import Replay

#: So many known cards do not come twice by chance.
TELLING_CARDS = 8
#: A score as low as this may be only a mark for a win.
_MOST_FOR_A_MARK = 2


def _digest(*parts: str) -> int:
    return int.from_bytes(blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).digest())


def source_key(source: str) -> int:
    return _digest("source", source)


def record_key(revision: Revision) -> int:
    return _digest("record", revision.record)


def opening(hand: Hand) -> str:
    """The first cards played in a hand, else those dealt, if enough are known to tell it from any other."""
    cards = [move[-2:] for move in hand.moves[:20] if move[2:6] == "play"][:TELLING_CARDS]
    if len(cards) < TELLING_CARDS - 2 or "?" in "".join(cards):
        cards = sorted(card for held in hand.deal.values() for card in held if "?" not in card) + cards
        return "".join(cards) if len(cards) >= TELLING_CARDS else ""
    return "".join(cards)


def card_keys(game: Game) -> list[int]:
    """Of three hands, so that a copy with one of them corrected, or with either end missing, is still found."""
    texts = {opening(hand) for hand in game.hands[:2] + game.hands[-1:]} - {""}
    if texts and len(game.hands) == 1:
        last = "".join([move[-2:] for move in game.hands[0].moves if move[2:6] == "play"][-TELLING_CARDS:])
        texts |= {last} if len(last) == 2 * TELLING_CARDS and "?" not in last else set()
    return [_digest("cards", text) for text in sorted(texts)]


def id_keys(game: Game) -> list[int]:
    return [_digest("id", game.id)] if game.id else []


def row_keys(replay: Replay, row: int) -> list[int]:
    """Of its names, its score and its row in its source: all that a sheet keeps if only its date is changed."""
    game, score = replay.game, replay.game.partial_score or replay.score
    if max(score.values(), default=0) <= _MOST_FOR_A_MARK:
        return []
    sides = sorted(f"{name_key(game.side_label(side))} {points}" for side, points in score.items())
    return [_digest("row", str(row), *sides)]


def stored_keys(revision: Revision, replay: Replay, cards: list[int]) -> list[int]:
    """All that a revision is found by, given its `card_keys`."""
    others = cards or [record_key(revision), *row_keys(replay, revision.source_game)]
    return [source_key(revision.file), *id_keys(replay.game), *others]
