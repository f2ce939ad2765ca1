"""One game at a table: its record so far, and what is known of it that a record does not hold."""

from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from ukarec.analysis.summary import summarise
from ukarec.app.club.members import keep_who_was_seated
from ukarec.app.games.editing import correct_game, store_table_game
from ukarec.archive import nights, revisions
from ukarec.archive.connection import Archive
from ukarec.engine.table import table_for
from ukarec.model.cards import SEAT_NUMBER, seat_name
from ukarec.model.names import NameKind
from ukarec.model.record import Game, Hand
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay


class State(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"
    WITHDRAWN = "withdrawn"


class Glance(NamedTuple):
    """A game as a list of tables shows it."""

    table: int
    number: int
    #: A `State`.
    state: str
    sides: list[str]
    score: list[int | None]
    members: list[str]
    stored_as: int | None
    revision: int
    #: Which of `sides` won.
    winner: int | None = None


@dataclass(frozen=True)
class Scorecard:
    night: int
    table: int
    number: int
    game: Game
    #: By hand number, each dealer who was named. The rest follow in turn.
    dealers: dict[int, str] = field(default_factory=dict)
    #: The hands after which the same player dealt again, where the rules leave that open.
    dealt_again: list[int] = field(default_factory=list)
    #: For each part of the card, the id of the entry that last changed it. The part "" stands for any not listed.
    stamps: dict[str, str] = field(default_factory=dict)
    confirmed_by: str | None = None
    #: Its number in the archive, and the revision that this card last saw there.
    stored_as: int | None = None
    revision: int = 0
    withdrawn: bool = False
    #: The members who were picked, as in `Filing.members`. A name can become another's while the game is played.
    members: dict[str, str] = field(default_factory=dict)
    cancelled: bool = False
    #: The hand that was just removed, with its `number`, and the `dealers` and `dealt_again` from before that.
    removed: dict[str, Any] | None = None

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.game)

    def stamp(self, part: str) -> str:
        return self.stamps.get(part, self.stamps.get("", ""))

    @property
    def state(self) -> State:
        if self.withdrawn or self.cancelled:
            return State.WITHDRAWN if self.withdrawn else State.CANCELLED
        return State.CONFIRMED if self.confirmed_by else State.FINISHED if self.replay.finished else State.PLAYING

    @property
    def result(self) -> tuple[object, ...]:
        """What a player confirms."""
        return self.game.players, self.replay.score, self.replay.winner, self.replay.finished

    @property
    def open_hand(self) -> HandReplay | None:
        """The last hand, if it has been begun card by card and has no score yet."""
        last = self.replay.hands[-1] if self.game.hands else None
        return last if last and last.counted is None and not last.record.gap else None

    @property
    def hand_in_play(self) -> int:
        return len(self.game.hands) + (self.open_hand is None)

    def dealer_of(self, number: int) -> str | None:
        """Who deals a hand, which may be the one to come."""
        hands = self.game.hands
        if number <= len(hands):
            return hands[number - 1].dealer
        return self.dealers.get(number) or (self._dealer_after(len(hands), hands[-1].dealer) if hands else None)

    def _dealer_after(self, number: int, dealer: str | None) -> str | None:
        if dealer is None or number in self.dealt_again:
            return dealer
        return seat_name(
            table_for(self.game.rules).next_dealer(SEAT_NUMBER[dealer], self.replay.hands[number - 1].unplayed)
        )

    @property
    def last_hand(self) -> int | None:
        """The number of the hand that will end a game of so many deals, if all from now are played."""
        deals = self.game.rules.deals
        void = [
            hand for hand in self.replay.hands if (hand.unplayed or hand.record.ruling) and not any(hand.counted or ())
        ]
        return deals and deals + len(void)

    @property
    def confirmers(self) -> list[str]:
        """The seats that may confirm the result: the winners' opponents."""
        return [seat for seat in self.game.rules.seats if seat not in (self.replay.winner or "")]

    def with_game(self, **changes: Any) -> "Scorecard":
        return replace(self, game=self.game.model_copy(update=changes))

    def with_hand(self, number: int, hand: Hand) -> "Scorecard":
        """With this hand replaced or added."""
        return self.with_game(hands=[*self.game.hands[: number - 1], hand, *self.game.hands[number:]])

    def hand_or_new(self, number: int) -> Hand:
        hands = self.game.hands
        return hands[number - 1] if number <= len(hands) else Hand(dealer=self.dealer_of(number))

    def dealt_in_turn(self) -> "Scorecard":
        """With the dealers worked out again. A hand with moves or a ruling keeps its own, as they depend on it."""
        hands, due = [], None
        for number, hand in enumerate(self.game.hands, 1):
            is_kept = hand.moves or hand.ruling
            dealer = None if hand.gap else self.dealers.get(number) or (hand.dealer if is_kept else due)
            hands.append(hand.model_copy(update={"dealer": dealer}))
            due = self._dealer_after(number, dealer)
        return self.with_game(hands=hands)

    def glance(self) -> Glance:
        game, summary = self.game, summarise(self.replay)
        sides = list(summary.side_names.values())
        members = [name for kind, name in map(game.read_player, game.players) if kind is NameKind.MEMBER]
        # A game in play starts at 0, but one that ended with no score has none.
        score = [summary.score.get(side, None if summary.finished else 0) for side in summary.results]
        winner = game.rules.sides.index(summary.winner) if summary.winner else None
        return Glance(self.table, self.number, self.state, sides, score, members, self.stored_as, self.revision, winner)


def load_card(archive: Archive, night: int, table: int, number: int) -> Scorecard:
    """Once a game is in the archive, the archive has the last word: the secretary may have changed it there."""
    data = nights.card_data(archive, night, table, number)
    data["dealers"] = {int(hand): seat for hand, seat in data["dealers"].items()}
    data["game"] = Game.model_validate(data["game"])
    card = Scorecard(**data)
    if card.stored_as is None:
        return card
    history = revisions.history(archive, card.stored_as)
    if not history or revisions.withdrawal_of(history):
        return replace(card, withdrawn=True, stamps={"": "withdrawn"})
    current = revisions.current_of(history)
    # A restore can give the revisions other numbers.
    if (game := current.read()) == card.game and current.number == card.revision:
        return card
    dealers = {number: hand.dealer for number, hand in enumerate(game.hands, 1) if hand.dealer}
    stamps = {"": f"revision-{current.number}"}
    now = replace(
        card, game=game, dealers=dealers, dealt_again=[], stamps=stamps, revision=current.number, removed=None
    )
    return now if now.result == card.result else replace(now, confirmed_by=None)


def glances_of(archive: Archive, night: int) -> list[Glance]:
    """A night's games as they stand, by table and then in the order played. A cancelled one is no game."""
    kept = ((Glance(**glance), revisions) for glance, revisions in nights.glances(archive, night))
    return [
        one if one.revision == revisions else load_card(archive, night, one.table, one.number).glance()
        for one, revisions in kept
        if one.state != State.CANCELLED
    ]


def save_card(archive: Archive, card: Scorecard, even_unfinished: bool = False) -> None:
    """A game joins the archive when it ends, and each later change is a revision."""
    source, glance = f"table {card.table}", card.glance()
    kept = {one.name: getattr(card, one.name) for one in fields(card)}
    kept["game"] = card.game.to_dict()
    if card.stored_as is not None:
        kept["revision"] = correct_game(archive, card.stored_as, card.game, source)
    elif card.replay.finished or even_unfinished:
        night = nights.numbered(archive, card.night)
        assert night
        number = store_table_game(archive, card.game, night, card.table)
        keep_who_was_seated(archive, number, card.members)
        kept |= {"stored_as": number, "revision": len(revisions.history(archive, number))}
    glance = glance._replace(stored_as=kept["stored_as"], revision=kept["revision"])
    nights.keep_card(archive, card.night, card.table, card.number, glance._asdict(), kept)
