"""The games being entered, and what one more typed line makes of them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ukarec.app.notices import Notice
from ukarec.engine.table import HAND_SIZE
from ukarec.formats.textlog.clause import BID_VERBS, CARD_VERBS, Clause, names_the_dealer
from ukarec.formats.textlog.hand import HandDraft
from ukarec.formats.textlog.heading import GAME_KEYS, game_values
from ukarec.formats.textlog.layout import BLANK, COMMENT, GAME, GAP, HAND, OPENING_KEYS, OTHER, LogLine, row_of
from ukarec.formats.textlog.parser import read_clauses
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.piles import is_a_whole_pile
from ukarec.formats.textlog.text import folded, words_of
from ukarec.formats.textlog.values import read_rules
from ukarec.model.cards import SEATS, indexes
from ukarec.model.errors import Suggestion, UkarecError, listed
from ukarec.model.problems import refused_in_words
from ukarec.model.record import Game
from ukarec.model.rules import Rules
from ukarec.replayer.editor import GameEditor
from ukarec.replayer.game import Replay

_OPEN_A_HAND = BID_VERBS | {"turn_up", "holds", "dealt", "kitty", "swap", "made", "thrown_in"}
#: Starts a note that keeps a line which is no moves yet: a pile until all are in, or "Ben leads" until its card.
_WAITING = "Waiting for the rest of the play: "
_WRITTEN_LAST = ("ruling", "score_after", "points")


def empty_game(rules: Rules) -> Game:
    return Game(rules=rules, players=dict.fromkeys(rules.seats))


def _opens_a_hand(clause: Clause) -> bool:
    """After a hand, fewer cards than a deal gives are those left over."""
    is_left_over = clause.verb == "holds" and len(clause.cards) != HAND_SIZE
    return clause.verb in _OPEN_A_HAND and not is_left_over


def _is_one_card(clauses: list[Clause]) -> bool:
    return len(clauses) == 1 and clauses[0].is_one_bare_card


@dataclass(frozen=True)
class LiveSession:
    """Immutable, so that undoing a line is going back to an earlier one. The last game is the one being entered."""

    games: tuple[Game, ...]
    date_order: str | None = None
    #: At a keyboard, a heading in mid-game is a correction. From a pipe it starts the next game, as in a log.
    is_typed: bool = False
    #: What to say about the line that led here.
    remarks: tuple[Notice, ...] = ()

    @property
    def game(self) -> Game:
        return self.games[-1]

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.game)

    @cached_property
    def people(self) -> SeatNames:
        return SeatNames(self.game.players)

    @property
    def hand(self) -> dict[str, Any]:
        """A fresh copy of the last hand's data."""
        return self.game.hands[-1].model_dump(exclude_defaults=True) if self.game.hands else {}

    @cached_property
    def editor(self) -> GameEditor:
        """To read from. A session is immutable, so a change is made on an editor of its own."""
        return GameEditor(self.game)

    @property
    def needs_players(self) -> bool:
        return not self.game.hands and not any(self.game.players.values())

    @property
    def between_hands(self) -> bool:
        hand = self.hand
        has_result = hand.keys() & _WRITTEN_LAST or hand.get("summary", {}).keys() & {"tricks", "outcome"}
        return bool(has_result) or self.editor.hand_is_over

    @property
    def before_the_bidding(self) -> bool:
        return self.between_hands or not self.hand.keys() & {"moves", "summary"}

    @property
    def dealer(self) -> str | None:
        """Of the hand in progress, or else of the one to come."""
        return self.editor.next_dealer if self.between_hands else self.hand.get("dealer")

    @property
    def needs_a_dealer(self) -> bool:
        return self.before_the_bidding and not self.dealer

    def _waiting_in(self, note: dict[str, Any]) -> list[Clause]:
        """A note that no longer reads as a line, as after a change of names, is only a note."""
        with suppress(UkarecError):
            if note.get("text", "").startswith(_WAITING):
                return read_clauses(note["text"].removeprefix(_WAITING), self.people, 0)
        return []

    def _piles_in(self, note: dict[str, Any]) -> set[str | None]:
        return {clause.seat for clause in self._waiting_in(note) if is_a_whole_pile(clause)}

    @property
    def waiting(self) -> list[Clause]:
        return [clause for note in self.hand.get("notes", ()) for clause in self._waiting_in(note)]

    @property
    def piles_wanted(self) -> list[str]:
        """The seats whose piles are still to come, once one has been given."""
        piles = [clause.seat for clause in self.waiting if is_a_whole_pile(clause)]
        if not piles:
            return []
        sitting_out = [SEATS[seat] for seat in indexes(self.editor.state.auction.sitting_out)]
        return [seat for seat in self.game.rules.seats if seat not in (*piles, *sitting_out)]

    def entered(self, text: str) -> "LiveSession":
        """After one more line of the text log. Raises UkarecError if it cannot be read."""
        row, session = row_of(0, text), replace(self, remarks=())
        if row.kind in (BLANK, COMMENT):
            return session
        row = self._as_answer(row)
        if row.kind == GAME or self._heads_another_game(row):
            self._refuse_while_waiting()
            if self.game.hands or self.game.final_score or self.game.result or not self.needs_players:
                session = replace(session, games=(*self.games, empty_game(self.game.rules)))
            return session if row.kind == GAME else session._with_game_line(row)
        is_closed = self.game.final_score or self.game.result
        if row.kind in GAME_KEYS or (row.kind in ("note", "extra") and (is_closed or not self.game.hands)):
            return session._with_game_line(row)
        if row.kind == "score_after" and not self.game.hands:
            with suppress(UkarecError):
                return session._with_game_line(row._replace(kind="start_score"))
        return session._with_hand_line(row)

    def _as_answer(self, row: LogLine) -> LogLine:
        """Bare names are the players or the dealer, when that is what is wanted."""
        if row.kind == OTHER and self.needs_players and not self._reads_as_moves(row):
            return row._replace(kind="players")
        if row.kind == OTHER and self.needs_a_dealer and self._is_a_name(row.value):
            return row._replace(value=f"{row.value} deals")
        return row

    def _is_a_name(self, text: str) -> bool:
        words = [folded(word) for word in words_of(text)]
        return 0 < self.people.find(words, 0)[1] == len(words)

    def _reads_as_moves(self, row: LogLine) -> bool:
        with suppress(UkarecError):
            return bool(read_clauses(row.value, self.people, 0))
        return "deals" in row.value.lower().split()

    def _heads_another_game(self, row: LogLine) -> bool:
        return row.kind in OPENING_KEYS and (self.replay.finished or (bool(self.game.hands) and not self.is_typed))

    def _refuse_while_waiting(self) -> None:
        if wanted := self.piles_wanted:
            names = listed(map(self.game.seat_label, wanted))
            raise UkarecError(f"Still to come: the pile of {names}.", suggestion=Suggestion("undo_piles"))

    def _with(self, data: dict[str, Any]) -> "LiveSession":
        with refused_in_words(Game):
            game = Game.model_validate(data)
        return replace(self, games=(*self.games[:-1], game))

    def _with_game_line(self, row: LogLine) -> "LiveSession":
        data = self.game.to_dict()
        if row.kind == "rules":
            data["rules"] = rules = read_rules(row.value) or self.game.rules
            return self._with(data | ({"players": dict.fromkeys(rules.seats)} if self.needs_players else {}))
        values = game_values(row, self.game.rules, self.people, self.date_order)
        if "teams" in values:
            values["teams"] = data.get("teams", {}) | values["teams"]
        elif "notes" in values and "notes" in data:
            values["notes"] = f"{data['notes']}\n{values['notes']}"
        elif self.game.hands and row.kind in OPENING_KEYS and row.kind in data:
            remark = Notice(f"That sets this game's {row.kind}.", Suggestion("new_game"))
            return replace(self._with(data | values), remarks=(remark,))
        return self._with(data | values)

    def _starts_a_hand(self, row: LogLine, clauses: list[Clause]) -> bool:
        if row.kind in (HAND, GAP) or not self.game.hands:
            return True
        if names_the_dealer(clauses) and (self.between_hands or not self.before_the_bidding):
            return True
        return self.between_hands and (_is_one_card(clauses) or any(map(_opens_a_hand, clauses)))

    def _new_hand(self, row: LogLine) -> dict[str, Any]:
        self._refuse_while_waiting()
        # The prompt named this dealer. A numbered Hand line means just what it does in a log.
        dealer = None if row.detail else self.editor.next_dealer
        return {"gap": True} if row.kind == GAP else {"dealer": dealer} if dealer else {}

    def _with_hand_line(self, row: LogLine) -> "LiveSession":
        clauses = read_clauses(row.value, self.people, 0) if row.kind in (OTHER, HAND) else []
        is_new = self._starts_a_hand(row, clauses)
        hand = self._new_hand(row) if is_new else self.hand
        if names_the_dealer(clauses):
            hand.pop("dealer", None)
        if _is_one_card(clauses) and (is_new or self.before_the_bidding) and "turn_up" not in hand:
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
        data = self.game.to_dict()
        data["hands"] = [*data.get("hands", [])[: None if is_new else -1], draft.data]
        if draft.score_before:
            holder, key = (data["hands"][-2], "score_after") if len(data["hands"]) > 1 else (data, "start_score")
            holder[key] = draft.score_before[0]
        return replace(self._with(data), remarks=tuple(Notice(finding.message) for finding in draft.findings))

    def _held_back(self, row: LogLine, clauses: list[Clause]) -> "LiveSession | None":
        def held() -> LiveSession:
            data = self.game.to_dict()
            # A pile that is typed again is a correction.
            retyped = {clause.seat for clause in clauses if is_a_whole_pile(clause)}
            kept = [note for note in self.hand.get("notes", ()) if not retyped or self._piles_in(note) != retyped]
            data["hands"][-1]["notes"] = [*kept, {"text": _WAITING + row.value}]
            return self._with(data)

        if clauses and all(map(is_a_whole_pile, clauses)):
            return session if (session := held()).piles_wanted else None
        if any(clause.cards and clause.verb in CARD_VERBS for clause in clauses):
            self._refuse_while_waiting()
        if self.piles_wanted and clauses and all(clause.verb in ("holds", "held") for clause in clauses):
            return held()
        is_for_the_next_line = (
            len(clauses) == 1 and clauses[0].verb in ("lead", "stopped", "trick") and not clauses[0].cards
        )
        return held() if is_for_the_next_line else None

    def shortened(self) -> "LiveSession":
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
        elif found := next((key for key in ("held", "exposed") if key in hand.get("inspection", {})), None):
            del hand["inspection"][found]
            hand["inspection"] = hand["inspection"] or None
            what = f"the cards {found}"
        elif hand.get("moves"):
            editor = GameEditor(self.game)
            what, data = f'the move "{editor.pop()}"', editor.game.to_dict()
        elif hand.pop("summary", None) is not None:
            what = "the hand's summary"
        else:
            what = f"hand {len(data['hands'])}"
            data["hands"].pop()
        return replace(self._with(data), remarks=(Notice(f"Took back {what}."),))
