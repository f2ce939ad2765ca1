"""The games being entered, and what one more typed line makes of them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from ukarec.cards import SEATS
from ukarec.engine.table import table_for
from ukarec.errors import UkarecError, listed
from ukarec.formats.problems import problems_in
from ukarec.formats.textlog.clauses import Clause, read_clauses
from ukarec.formats.textlog.hand import HandDraft
from ukarec.formats.textlog.heading import GAME_KEYS, game_values
from ukarec.formats.textlog.layout import BLANK, COMMENT, GAME, GAP, HAND, OPENING_KEYS, OTHER, Row, row_of
from ukarec.formats.textlog.people import People
from ukarec.formats.textlog.seating import CARD_VERBS, is_a_whole_pile
from ukarec.formats.textlog.text import folded, words_of
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.values import read_rules
from ukarec.record import Game
from ukarec.replayer.game import Replay
from ukarec.rules import Rules

_OPEN_A_HAND = ("turn_up", "holds", "kitty", "pass", "all_pass", "order", "call", "swap", "made", "maker", "thrown_in")
#: Starts a note that keeps a line which is no moves yet: a pile until all are in, or "Ben leads" until its card.
_WAITING = "Waiting for the rest of the play: "
_WRITTEN_LAST = ("ruling", "score_after", "points")


def empty_game(rules: Rules) -> Game:
    return Game(rules=rules, players=dict.fromkeys(rules.seats))


@dataclass(frozen=True)
class Sitting:
    """Immutable, so that undoing a line is going back to an earlier one. The last game is the one being entered."""

    games: tuple[Game, ...]
    date_order: str | None = None
    #: At a keyboard, a heading in mid-game is a correction. From a pipe it starts the next game, as in a log.
    is_typed: bool = False
    #: What to say about the line that led here.
    remarks: tuple[str, ...] = ()

    @property
    def game(self) -> Game:
        return self.games[-1]

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.game)

    @cached_property
    def people(self) -> People:
        return People(self.game.players)

    @property
    def hand(self) -> dict[str, Any]:
        """A fresh copy of the last hand's data."""
        return self.game.hands[-1].model_dump(exclude_defaults=True) if self.game.hands else {}

    @cached_property
    def turns(self) -> Turns:
        hand = self.hand
        return Turns(self.game.rules, hand, hand.get("moves", ()))

    @property
    def needs_players(self) -> bool:
        return not self.game.hands and not any(self.game.players.values())

    @property
    def between_hands(self) -> bool:
        hand = self.hand
        has_result = hand.keys() & {"gap", *_WRITTEN_LAST} or hand.get("summary", {}).keys() & {"tricks", "outcome"}
        return not self.game.hands or bool(has_result) or self.turns.bidding.is_over

    @property
    def before_the_bidding(self) -> bool:
        return self.between_hands or not self.hand.keys() & {"moves", "summary"}

    @property
    def dealer(self) -> str | None:
        """Of the hand in progress, or else of the one to come."""
        return self.next_dealer if self.between_hands else self.hand.get("dealer")

    @property
    def needs_a_dealer(self) -> bool:
        return self.before_the_bidding and not self.dealer

    @property
    def next_dealer(self) -> str | None:
        if not (dealer := self.hand.get("dealer")):
            return None
        rules, unplayed = self.game.rules, self.replay.hands[-1].unplayed
        deals_again = unplayed == "redeal" or (unplayed == "thrown_in" and rules.all_pass == "redeal_same")
        return dealer if deals_again else SEATS[table_for(rules).left[SEATS.index(dealer)]]

    def _waiting_in(self, note: dict[str, Any]) -> list[Clause]:
        """A note that no longer reads as a line, as after a change of names, is only a note."""
        with suppress(UkarecError):
            if note.get("text", "").startswith(_WAITING):
                return read_clauses(note["text"].removeprefix(_WAITING), self.people, 0)
        return []

    def _piles_in(self, note: dict[str, Any]) -> set[str | None]:
        return {clause.seat for clause in self._waiting_in(note) if clause.cards}

    @property
    def waiting(self) -> list[Clause]:
        return [clause for note in self.hand.get("notes", ()) for clause in self._waiting_in(note)]

    @property
    def piles_wanted(self) -> list[str]:
        """The seats whose piles are still to come, once one has been given."""
        piles = [clause.seat for clause in self.waiting if clause.cards]
        return [seat for seat in self.turns.active if seat not in piles] if piles else []

    def entered(self, text: str) -> "Sitting":
        """After one more line of the text log. Raises UkarecError if it cannot be read."""
        row, sitting = row_of(0, text), replace(self, remarks=())
        if row.kind in (BLANK, COMMENT):
            return sitting
        if row.kind == OTHER and self.needs_players and not self._reads_as_moves(row):
            row = row._replace(kind="players")
        elif row.kind == OTHER and self.needs_a_dealer and self._is_a_name(row.value):
            row = row._replace(value=f"{row.value} deals")
        if row.kind == GAME or self._heads_another_game(row):
            self._refuse_while_waiting()
            if self.game.hands or self.game.final_score or self.game.result or not self.needs_players:
                sitting = replace(sitting, games=(*self.games, empty_game(self.game.rules)))
            return sitting if row.kind == GAME else sitting._with_game_line(row)
        is_closed = self.game.final_score or self.game.result
        if row.kind in GAME_KEYS or (row.kind in ("note", "extra") and (is_closed or not self.game.hands)):
            return sitting._with_game_line(row)
        if row.kind == "score_after" and not self.game.hands:
            return sitting._with_game_line(row._replace(kind="start_score"))
        return sitting._with_hand_line(row)

    def _is_a_name(self, text: str) -> bool:
        words = [folded(word) for word in words_of(text)]
        return 0 < self.people.find(words, 0)[1] == len(words)

    def _reads_as_moves(self, row: Row) -> bool:
        with suppress(UkarecError):
            return bool(read_clauses(row.value, self.people, 0))
        return "deals" in row.value.lower().split()

    def _heads_another_game(self, row: Row) -> bool:
        return row.kind in OPENING_KEYS and (self.replay.finished or (bool(self.game.hands) and not self.is_typed))

    def _refuse_while_waiting(self) -> None:
        if wanted := self.piles_wanted:
            names = listed(map(self.game.seat_label, wanted))
            raise UkarecError(f'Still to come: the pile of {names}. Type it, or "undo" the piles given so far.')

    def _with(self, data: dict[str, Any]) -> "Sitting":
        try:
            game = Game.model_validate(data)
        except ValidationError as error:
            raise UkarecError(problems_in(error, Game)[0].text) from None
        return replace(self, games=(*self.games[:-1], game))

    def _with_game_line(self, row: Row) -> "Sitting":
        data = self.game.to_dict()
        if row.kind == "rules":
            data["rules"] = rules = read_rules(row.value) or self.game.rules
            return self._with(data | ({"players": dict.fromkeys(rules.seats)} if self.needs_players else {}))
        values = game_values(row, self.game.rules, self.people, self.date_order)
        if "notes" in values and "notes" in data:
            values["notes"] = f"{data['notes']}\n{values['notes']}"
        elif self.game.hands and row.kind in OPENING_KEYS and row.kind in data:
            remark = f'That sets this game\'s {row.kind}. If a new game starts here, type "undo", then "new game".'
            return replace(self._with(data | values), remarks=(remark,))
        return self._with(data | values)

    def _with_hand_line(self, row: Row) -> "Sitting":
        clauses = read_clauses(row.value, self.people, 0) if row.kind in (OTHER, HAND) else []
        names_dealer = any(clause.verb == "dealer" for clause in clauses)
        is_one_card = len(clauses) == 1 and clauses[0].is_one_bare_card
        hand, data = self.hand, self.game.to_dict()
        is_unbegun = self.before_the_bidding and not self.between_hands
        opens = is_one_card or any(clause.verb in _OPEN_A_HAND for clause in clauses)
        is_new = row.kind in (HAND, GAP) or not self.game.hands or (names_dealer and not is_unbegun)
        is_new = is_new or (opens and self.between_hands)
        if is_new:
            self._refuse_while_waiting()
            # The prompt named this dealer. A numbered Hand line means just what it does in a log.
            dealer = None if row.detail else self.next_dealer
            hand = {"gap": True} if row.kind == GAP else {"dealer": dealer} if dealer else {}
        if names_dealer:
            hand.pop("dealer", None)
        if is_one_card and (is_new or is_unbegun) and "turn_up" not in hand:
            clauses[0].verb = "turn_up"
        if not is_new and (held := self._held_back(row, clauses)):
            return held
        draft = HandDraft(self.game.rules, self.people, 0, hand)
        if not is_new and any(clause.verb in (*CARD_VERBS, "pile") for clause in clauses):
            draft.add(self.waiting)
            draft.data["notes"] = [note for note in hand.get("notes", ()) if not self._waiting_in(note)]
        if clauses:
            draft.add(clauses)
        else:
            draft.read(row)
        draft.finish(self.game.seats_known)
        hands = data.get("hands", [])
        data["hands"] = [*(hands if is_new else hands[:-1]), draft.data]
        return replace(self._with(data), remarks=tuple(map(str, draft.warnings)))

    def _held_back(self, row: Row, clauses: list[Clause]) -> "Sitting | None":
        def held() -> Sitting:
            data = self.game.to_dict()
            # A pile that is typed again is a correction.
            retyped = {clause.seat for clause in clauses if clause.cards}
            kept = [note for note in self.hand.get("notes", ()) if not retyped or self._piles_in(note) != retyped]
            data["hands"][-1]["notes"] = [*kept, {"text": _WAITING + row.value}]
            return self._with(data)

        if clauses and all(map(is_a_whole_pile, clauses)):
            return sitting if (sitting := held()).piles_wanted else None
        if any(clause.cards and clause.verb in CARD_VERBS for clause in clauses):
            self._refuse_while_waiting()
        return held() if len(clauses) == 1 and clauses[0].verb in ("lead", "stopped") and not clauses[0].cards else None

    def shortened(self) -> "Sitting":
        """Without the last thing in the record, for an undo that reaches back before this run."""
        data = self.game.to_dict()
        hand = data["hands"][-1] if self.game.hands else {}
        if key := next((key for key in ("result", "final_score") if key in data), None):
            del data[key]
            what = f"the {key.replace('_', ' ')}"
        elif not self.game.hands:
            raise UkarecError("There is nothing to undo.")
        elif self._waiting_in(last := hand.get("notes", [{}])[-1]):
            what = f'"{last["text"].removeprefix(_WAITING)}"'
            hand["notes"].pop()
        elif written := next((key for key in _WRITTEN_LAST if key in hand), None):
            del hand[written]
            what = f"the hand's {written.removesuffix('_after')}"
        elif hand.get("moves"):
            what = f'the move "{hand["moves"].pop()}"'
        elif hand.pop("summary", None) is not None:
            what = "the hand's summary"
        else:
            what = f"hand {len(data['hands'])}"
            data["hands"].pop()
        return replace(self._with(data), remarks=(f"Took back {what}.",))
