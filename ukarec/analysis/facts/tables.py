"""The exported tables: a row for each game, player in a game, hand, seat or bid."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ukarec.analysis.facts.hands import card_facts, hand_facts, position_of
from ukarec.analysis.facts.held import cards_dealt, strength, trumps_held
from ukarec.analysis.facts.seats import count_findings
from ukarec.analysis.summary import GameSummary, guest_name
from ukarec.engine.table import TRICKS
from ukarec.model.cards import COMPASS, SEATS, cards_in
from ukarec.model.findings import Finding
from ukarec.model.moves import BIDS, UNKNOWN_SUIT
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

Row = tuple[Any, ...]


class NumberedGame(NamedTuple):
    """A game with the number and the players' names that its rows go by. A guest has none."""

    number: int
    replay: Replay
    findings: list[Finding]
    names: dict[str, str]
    summary: GameSummary


class FactTable(NamedTuple):
    columns: dict[str, type]
    rows: Callable[[NumberedGame], Iterator[Row]]


def _flag(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _recorded(replay: Replay) -> Iterator[HandReplay]:
    return (hand for hand in replay.hands if not hand.record.gap)


def _games(source: NumberedGame) -> Iterator[Row]:
    number, replay, findings, names, summary = source
    game, points = replay.game, {seat: points for side, points in summary.score.items() for seat in side}
    yield (
        number, game.id, game.date and game.date[:10], game.event, game.venue, _text(game.round), _text(game.table),
        game.rules.preset, str(game.rules), *map(names.get, COMPASS), *map(points.get, COMPASS),
        summary.score_known and bool(summary.score), summary.finished, summary.winner,
        sum(1 for _ in _recorded(replay)) if game.hands else None,
        sum(finding.severity == "error" for finding in findings), count_findings(findings),
        game.kind, game.game_number, summary.reason,
    )  # fmt: skip


def _players(source: NumberedGame) -> Iterator[Row]:
    game = source.replay.game
    for side, result in source.summary.results.items():
        for seat in side:
            name, guest, team = source.names.get(seat), guest_name(game, seat), source.summary.teams.get(side)
            # The empty seats of a tally stand for nobody.
            if game.kind == "game" or name or guest or team:
                yield source.number, seat, side, name, guest, team, *result, (game.loners or {}).get(seat)


def _hands(source: NumberedGame) -> Iterator[Row]:
    for hand in _recorded(source.replay):
        facts, cards, points = hand_facts(hand), card_facts(hand), hand.points or {}
        by_seat = {seat: value for side, value in points.items() for seat in side}
        yield (
            source.number, hand.number, facts.dealer, cards.turn_up, cards.trump, facts.maker,
            source.names.get(facts.maker or ""), position_of(hand, facts.maker), facts.round, _flag(facts.forced),
            _flag(facts.alone), hand.lone_defender, cards.trumps_held, hand.maker_tricks, facts.outcome,
            bool(facts.scored), hand.record.ruling is not None, facts.maker_points, facts.defender_points,
            *map(by_seat.get, COMPASS),
        )  # fmt: skip


def _role(hand: HandReplay, seat: str) -> str | None:
    if hand.maker is None:
        return None
    return "maker" if seat == hand.maker else "partner" if seat in hand.game.rules.side_of(hand.maker) else "defender"


def _seats(source: NumberedGame) -> Iterator[Row]:
    rules = source.replay.game.rules
    for hand in _recorded(source.replay):
        summary, points = hand.record.summary, hand.points
        winners = hand.trick_winners or (summary.trick_winners if summary else [])
        for seat in rules.seats:
            dealt, side = cards_dealt(hand, SEATS.index(seat)), rules.side_of(seat)
            trumps = trumps_held(hand, SEATS.index(seat))
            tricks = winners.count(seat) if len(winners) == TRICKS and None not in winners else None
            yield (
                source.number, hand.number, seat, side, source.names.get(seat), position_of(hand, seat),
                _role(hand, seat), dealt and " ".join(cards_in(dealt)), dealt and strength(dealt), trumps, tricks,
                points and points[side],
            )  # fmt: skip


def _bids(source: NumberedGame) -> Iterator[Row]:
    players = source.replay.game.rules.players
    for hand in _recorded(source.replay):
        bids = [(number, move) for number, move in enumerate(hand.moves[: hand.followed], 1) if move.verb in BIDS]
        for place, (number, move) in enumerate(bids):
            seat, made_trump = SEATS[move.seat], number == hand.opening.call_move
            suit = hand.trump if made_trump else move.act.suit.replace(UNKNOWN_SUIT, "") or None
            yield (
                source.number, hand.number, number, seat, source.names.get(seat), position_of(hand, seat),
                1 if place < players else 2, move.verb, suit,
                hand.auction.alone if made_trump else move.act.alone, made_trump and hand.auction.forced,
            )  # fmt: skip


_POINTS = "north_points east_points south_points west_points"
_COUNTS = f"""game hand move round position maker_position strength trumps_held tricks maker_tricks
    points maker_points defender_points {_POINTS} hands errors findings game_number points_for points_against
    tallied_loners"""
_FLAGS = "score_known finished forced alone scored ruled"
_TYPES: dict[str, type] = {**dict.fromkeys(_COUNTS.split(), int), **dict.fromkeys(_FLAGS.split(), bool)}


def _columns(names: str) -> dict[str, type]:
    return {name: _TYPES.get(name, str) for name in names.split()}


_OF_A_GAME = f"""game id date event venue round table_name preset rules north east south west {_POINTS}
    score_known finished winner hands errors findings kind game_number reason"""
_OF_A_HAND = f"""game hand dealer turn_up trump maker maker_name maker_position round forced alone lone_defender
    trumps_held maker_tricks outcome scored ruled maker_points defender_points {_POINTS}"""
_OF_A_PLAYER = "game seat side player guest team result points_for points_against tallied_loners"
_OF_A_SEAT = "game hand seat side player position role dealt strength trumps_held tricks points"
TABLES = {
    # A game's round is a label, such as "final"; elsewhere it is the round of bidding.
    "game": FactTable(_columns(_OF_A_GAME) | {"round": str}, _games),
    "player": FactTable(_columns(_OF_A_PLAYER), _players),
    "hand": FactTable(_columns(_OF_A_HAND), _hands),
    "seat": FactTable(_columns(_OF_A_SEAT), _seats),
    "bid": FactTable(_columns("game hand move seat player position round bid trump alone forced"), _bids),
}
