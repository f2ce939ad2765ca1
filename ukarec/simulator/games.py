"""Whole simulated games, as records."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from ukarec.engine.table import TRICKS, Table, add_points, table_for
from ukarec.model import limits
from ukarec.model.cards import SEATS
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.model.rules import Rules, parse_rules
from ukarec.simulator.dealing import Chooser, Dealt
from ukarec.simulator.faults import HAND_FAULTS, play_with_fault
from ukarec.simulator.players import PLAYERS

_BOOKKEEPING_FAULTS = ("wrong_dealer", "wrong_tricks", "wrong_points", "wrong_final_score", "hand_after_game_end")
FAULTS = (*HAND_FAULTS, *_BOOKKEEPING_FAULTS)
_DEALS_TO_TRY = 3_000
_HANDS_WITH_NO_END = 12


def simulate(
    rules: Rules | str = "uka",
    games: int = 1,
    *,
    seed: int = 1,
    players: str = "sensible",
    fault: str | None = None,
    onlooker: bool = False,
    names: Sequence[str] = (),
) -> Iterator[Game]:
    """Seeded games. `fault` plants one finding in each; `onlooker` leaves out the cards that nobody else would see.

    Each game seats players drawn from `names`, or else bots.
    """
    table = table_for(parse_rules(rules))
    if not table.rules.has_card_play:
        raise UkarecError("Six-handed card play is not modelled, so it cannot be simulated. Choose other rules.")
    if players not in PLAYERS:
        raise UkarecError(f"{quoted(players)} is not a kind of player. Choose {listed(PLAYERS, 'or')}.")
    if fault not in (None, *FAULTS):
        raise UkarecError(f"{quoted(fault)} is not a fault that can be planted. Choose {listed(FAULTS, 'or')}.")
    names = list(names) or [f"Bot {number}" for number in range(1, len(table.seats) + 1)]
    if len(set(map(name_key, names))) < max(len(names), len(table.seats)):
        raise UkarecError(f"These rules need at least {len(table.seats)} names, all different.")

    def one_game(number: int) -> Game:
        # Each game has a generator of its own, so game 7 is the same however many are asked for.
        maker = _GameMaker(table, Random(f"{seed}/{number}"), PLAYERS[players], fault, onlooker)
        about = {"seed": seed, "game": number, "players": players}
        record = maker.record()
        return Game(
            id=f"sim-{seed}-{number}",
            event="Simulated games",
            rules=table.rules,
            players=dict(zip(table.rules.seats, maker.random.sample(names, len(table.seats)), strict=True)),
            extra={"simulated": about | ({"planted": maker.planted} if fault else {})},
            **record,
        )

    return map(one_game, range(1, games + 1))


class _GameMaker:
    def __init__(self, table: Table, random: Random, choose: Chooser, fault: str | None, onlooker: bool) -> None:
        self.table, self.random, self.choose, self.fault, self.onlooker = table, random, choose, fault, onlooker
        self.planted: dict[str, Any] = {}

    def record(self) -> dict[str, Any]:
        for _ in range(100):
            record = self._attempt(fault_at=self.random.randint(1, 3))
            if self.planted or not self.fault:
                return record
        raise self._cannot_plant()

    def _cannot_plant(self) -> UkarecError:
        return UkarecError(f"The fault {self.fault} cannot happen under {self.table.rules}. Choose other rules.")

    def _attempt(self, fault_at: int) -> dict[str, Any]:
        table, rules = self.table, self.table.rules
        dealer, score, scored = self.random.choice(table.seats), table.no_points, 0
        hands: list[dict[str, Any]] = []
        most = limits.HANDS - 1 if rules.target or rules.deals else _HANDS_WITH_NO_END
        while not table.is_over(score, scored) and len(hands) < most:
            fault = self.fault if len(hands) + 1 == fault_at else None
            if fault == "wrong_dealer" and hands:
                dealer = table.left[dealer]
                self.planted = {"code": fault, "hand": fault_at}
            hand = self._hand_with(fault, dealer, fault_at)
            hands.append(self._written(hand, fault, fault_at))
            score, scored = add_points(score, hand.points), scored + (hand.state.play is not None)
            dealer = hand.next_dealer
        final = table.by_side(score)
        if self.fault == "wrong_final_score":
            final[table.sides[0]] += 1
            self.planted = {"code": self.fault}
        elif self.fault == "hand_after_game_end" and table.is_over(score, scored):
            hands.append(self._written(self._hand_with(None, dealer, 0), None, 0))
            self.planted = {"code": self.fault, "hand": len(hands)}
        return {"hands": hands, "final_score": final}

    def _hand_with(self, fault: str | None, dealer: int, number: int) -> Dealt:
        for _ in range(_DEALS_TO_TRY):
            hand = Dealt(self.table, dealer, self.random, poor_hand=fault == "redeal_required")
            if fault not in HAND_FAULTS:
                hand.play_out(self.choose)
                return hand
            if move := play_with_fault(hand, self.choose, fault):
                self.planted = {"code": fault, "hand": number, "move": move}
                return hand
        raise self._cannot_plant()

    def _written(self, hand: Dealt, fault: str | None, number: int) -> dict[str, Any]:
        written: dict[str, Any] = {"dealer": SEATS[hand.dealer], "turn_up": hand.turn_up}
        moves = [move.text for move in hand.moves]
        if self.onlooker:
            moves = self._as_seen(hand, self.planted.get("move") if fault else None)
        else:
            written |= {"deal": {SEATS[seat]: cards for seat, cards in hand.deal.items()}, "kitty": hand.kitty}
        written |= {"moves": moves, "points": self.table.by_side(hand.points)}
        if fault == "wrong_points" and hand.state.play:
            written["points"][self.table.sides[hand.points.index(max(hand.points))]] += 1
            self.planted = {"code": fault, "hand": number}
        elif fault == "wrong_tricks" and hand.state.play:
            written["summary"] = {"tricks": (hand.state.play.maker_tricks()[0] + 1) % (TRICKS + 1)}
            self.planted = {"code": fault, "hand": number}
        return written

    def _as_seen(self, hand: Dealt, planted: int | None) -> list[str]:
        """The moves without the discards, and with the cards that change hands face down made unknown."""
        moves: list[str] = []
        for number, move in enumerate(hand.moves, 1):
            if move.verb in ("swap", "give"):
                moves.append(f"{SEATS[move.seat]} {move.verb}" + " ??" * len(move.cards))
            elif move.verb != "discard":
                moves.append(move.text)
            if number == planted:
                self.planted["move"] = None if move.verb == "discard" else len(moves)
        return moves
