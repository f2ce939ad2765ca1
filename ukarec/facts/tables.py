"""The exported tables: a row for each game, hand, seat or bid."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ukarec.cards import SEATS, cards_in
from ukarec.facts.hands import card_facts, hand_facts
from ukarec.facts.held import cards_dealt, strength, trumps_held
from ukarec.facts.seats import standings_of
from ukarec.findings import Finding
from ukarec.moves import BIDS, UNKNOWN_SUIT
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

Row = tuple[Any, ...]


class Subject(NamedTuple):
    """A game with the number and the players' names that its rows go by."""

    number: int
    replay: Replay
    findings: list[Finding]
    names: dict[str, str | None]


class FactTable(NamedTuple):
    columns: dict[str, type]
    rows: Callable[[Subject], Iterator[Row]]


def _flag(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _recorded(replay: Replay) -> Iterator[HandReplay]:
    return (hand for hand in replay.hands if not hand.record.gap)


def _position(hand: HandReplay, seat: str) -> int | None:
    seats = hand.game.rules.seats
    known = hand.dealer is not None and hand.game.seats_known
    return (seats.index(seat) - seats.index(hand.dealer) - 1) % len(seats) + 1 if known else None


def _games(subject: Subject) -> Iterator[Row]:
    number, replay, findings, names = subject
    game, sides = replay.game, standings_of(replay)
    points = {seat: standing.points_for for side, standing in sides.items() for seat in side}
    yield (
        number, game.id, game.date and game.date[:10], game.event, game.venue, _text(game.round), _text(game.table),
        game.rules.preset, str(game.rules), *map(names.get, SEATS), *map(points.get, SEATS),
        replay.score_known, replay.finished, replay.winner, sum(1 for _ in _recorded(replay)) if game.hands else None,
        sum(finding.severity == "error" for finding in findings), len(findings),
    )  # fmt: skip


def _hands(subject: Subject) -> Iterator[Row]:
    for hand in _recorded(subject.replay):
        facts, cards, points = hand_facts(hand), card_facts(hand), hand.points or {}
        by_seat = {seat: value for side, value in points.items() for seat in side}
        yield (
            subject.number, hand.number, facts.dealer, cards.turn_up, cards.trump, facts.maker,
            subject.names.get(facts.maker or ""), facts.maker_position, facts.round, _flag(facts.forced),
            _flag(facts.alone), hand.lone_defender, cards.trumps_held, hand.maker_tricks, facts.outcome,
            bool(facts.scored), hand.record.ruling is not None, facts.maker_points, facts.defender_points,
            *map(by_seat.get, SEATS),
        )  # fmt: skip


def _role(hand: HandReplay, seat: str) -> str | None:
    if hand.maker is None:
        return None
    return "maker" if seat == hand.maker else "partner" if seat in hand.game.rules.side_of(hand.maker) else "defender"


def _seats(subject: Subject) -> Iterator[Row]:
    rules = subject.replay.game.rules
    for hand in _recorded(subject.replay):
        summary, points = hand.record.summary, hand.points
        winners = hand.trick_winners or (summary.trick_winners if summary else [])
        for seat in rules.seats:
            dealt, side = cards_dealt(hand, SEATS.index(seat)), rules.side_of(seat)
            yield (
                subject.number, hand.number, seat, side, subject.names[seat], _position(hand, seat), _role(hand, seat),
                dealt and " ".join(cards_in(dealt)), dealt and strength(dealt), trumps_held(hand, SEATS.index(seat)),
                winners.count(seat) if len(winners) == 5 and None not in winners else None, points and points[side],
            )  # fmt: skip


def _bids(subject: Subject) -> Iterator[Row]:
    players = subject.replay.game.rules.players
    for hand in _recorded(subject.replay):
        walk = hand.walk
        bids = [(number, move) for number, move in enumerate(walk.moves[: walk.followed], 1) if move.verb in BIDS]
        for place, (number, move) in enumerate(bids):
            seat, made_trump = SEATS[move.seat], number == walk.call_move
            suit = hand.trump if made_trump else move.act.suit.replace(UNKNOWN_SUIT, "") or None
            yield (
                subject.number, hand.number, number, seat, subject.names[seat], _position(hand, seat),
                1 if place < players else 2, move.verb, suit,
                walk.auction.alone if made_trump else move.act.alone, made_trump and walk.auction.forced,
            )  # fmt: skip


def _columns(*names: str, counts: str, flags: str = "") -> dict[str, type]:
    return {
        name: int if name in counts.split() else bool if name in flags.split() else str
        for name in " ".join(names).split()
    }


_POINTS = "north_points east_points south_points west_points"
TABLES = {
    "game": FactTable(
        _columns(
            "game id date event venue round table_name preset rules north east south west",
            _POINTS,
            "score_known finished winner hands errors findings",
            counts=f"game {_POINTS} hands errors findings",
            flags="score_known finished",
        ),
        _games,
    ),
    "hand": FactTable(
        _columns(
            "game hand dealer turn_up trump maker maker_name maker_position round forced alone lone_defender",
            "trumps_held maker_tricks outcome scored ruled maker_points defender_points",
            _POINTS,
            counts=f"game hand maker_position round trumps_held maker_tricks maker_points defender_points {_POINTS}",
            flags="forced alone scored ruled",
        ),
        _hands,
    ),
    "seat": FactTable(
        _columns(
            "game hand seat side player position role dealt strength trumps_held tricks points",
            counts="game hand position strength trumps_held tricks points",
        ),
        _seats,
    ),
    "bid": FactTable(
        _columns(
            "game hand move seat player position round bid trump alone forced",
            counts="game hand move position round",
            flags="alone forced",
        ),
        _bids,
    ),
}
