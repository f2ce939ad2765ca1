"""Turn what was found in a hand into findings that a club player can read."""

from collections.abc import Iterable

from ukarec.engine.ranking import left_bower, trumps
from ukarec.engine.table import Points, Table
from ukarec.model.cards import JOKER, MASK, NOBODY, SEATS, SUIT_NAMES, SUITS, card_phrase, spelling_of
from ukarec.model.errors import listed
from ukarec.model.findings import Evidence, Finding, Severity
from ukarec.model.moves import Move, describe_move
from ukarec.model.record import Game


class Words:
    """Names and findings for one hand of one game."""

    def __init__(self, game: Game, hand: int) -> None:
        self.game, self.hand = game, hand

    def name(self, seat: int) -> str:
        return "another player" if seat == NOBODY else self.game.seat_label(SEATS[seat])

    def did(self, move: Move) -> str:
        return f"{self.name(move.seat)} {describe_move(move)}"

    def finding(
        self,
        code: str,
        sentence: str,
        seat: int = NOBODY,
        move: int | None = None,
        trick: int | None = None,
        evidence: Iterable[Evidence] = (),
        severity: Severity = "error",
        about: str | None = None,
    ) -> Finding:
        place = f"Hand {self.hand}, trick {trick}" if trick else f"Hand {self.hand}"
        by = None if seat == NOBODY else SEATS[seat]
        return Finding(
            code, severity, f"{place}: {sentence}.", self.hand, move or None, trick or None, by,
            evidence=tuple(evidence), about=about, sentence=f"{sentence}.",
        )  # fmt: skip


def score_text(game: Game, points: Points) -> str:
    """`Aroha & Hēmi 2, Ben & Mere 0`."""
    return ", ".join(f"{game.side_label(side)} {value}" for side, value in zip(game.rules.sides, points, strict=True))


def award_text(game: Game, table: Table, points: Points) -> str:
    """`2 to Ben & Mere`, or `no points`."""
    awards = [f"{value} to {game.side_label(side)}" for side, value in zip(table.sides, points, strict=True) if value]
    return listed(awards) or "no points"


def suit_noun(suit_cards: int, trump: str) -> str:
    """What one card of a suit in play is called: `heart`."""
    if suit_cards == trumps(trump):
        return SUIT_NAMES[trump][:-1] if trump in tuple(SUITS) else "joker"
    return SUIT_NAMES[spelling_of(suit_cards)[1]][:-1]


def card_with_role(cards: int, trump: str) -> str:
    """A card, with the reason when it belongs to a suit it is not printed with."""
    card = spelling_of(cards)
    if cards == left_bower(trump):
        return f"{card_phrase(card)}, the left bower"
    return f"{card_phrase(card)}, which is a trump" if cards == MASK[JOKER] else card_phrase(card)
