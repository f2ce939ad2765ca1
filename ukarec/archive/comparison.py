"""What two records agree on, where they differ, and what one has that the other lacks."""

import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ukarec.archive.line_ups import LineUp, LineUps
from ukarec.archive.lookup_keys import TELLING_CARDS, opening
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source
from ukarec.formats.writing import pieces
from ukarec.model.errors import UkarecError
from ukarec.model.moves import BIDS
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: What a statement is about: (topic, hand or 0, detail).
Subject = tuple[str, int, object]
CARD, HAND, SCORE, NAME = "card", "hand", "score", "name"
WHEN, RULES, TITLE, REMARK = "when", "rules", "title", "remark"
_PLAY = (CARD, HAND, SCORE)
THE_GAME = (*_PLAY, NAME, WHEN)
#: One card miswritten, or two swapped.
_A_SLIP = 2
#: The readers whose formats cannot hold every record, each with its writer.
_LOSSY = {"egn": "egn", "sheet": "csv"}


def _offset(old: Game, new: Game) -> int:
    """How many hands later `new` starts."""
    places = {opening(hand): place for place, hand in reversed(list(enumerate(old.hands)))}
    found = (places[text] - place for place, text in enumerate(map(opening, new.hands)) if text and text in places)
    return next(found, 0)


class _Statements:
    """All that a record says, in a form that does not depend on its format or on what it leaves to be derived."""

    def __init__(self, replay: Replay, names: LineUp, seats: dict[str, str] | None = None, offset: int = 0) -> None:
        self.seats = seats or {seat: seat for seat in replay.game.players}
        said = dict(self._of_game(replay, names)) | dict(self._of_result(replay))
        for hand in replay.hands:
            said |= {(topic, hand.number + offset, what): value for topic, what, value in self._of_hand(hand)}
        self.said = {subject: value for subject, value in said.items() if value is not None and value != ""}

    def _side(self, side: str | None) -> str:
        return "".join(sorted(self.seats[seat] for seat in side or ""))

    def _score(self, score: dict[str, int] | None) -> Any:
        return None if score is None else sorted((self._side(side), points) for side, points in score.items() if points)

    def _of_game(self, replay: Replay, names: LineUp) -> Iterator[tuple[Subject, Any]]:
        game = replay.game
        yield from (((NAME, 0, self.seats[seat]), name) for seat, name in names.players.items())
        yield from (((NAME, 0, ("id", self.seats[seat])), game.player_id(seat)) for seat in game.players)
        yield from (((NAME, 0, ("team", self._side(side))), team) for side, team in names.teams.items())
        date = game.date or ""
        # Formats that insist on a time are given midnight.
        when = {"day": date[:10], "time": date[11:16].replace("00:00", ""), "id": game.id}
        when |= {
            key: name_key(str(label))
            for key, label in (("round", game.round), ("table", game.table), ("game_number", game.game_number))
            if label is not None
        }
        yield from (((WHEN, 0, key), value) for key, value in when.items())
        yield (RULES, 0, ""), game.rules.to_dict() | {"preset": ""}
        yield (TITLE, 0, ""), name_key(game.event or "")
        yield (REMARK, 0, "venue"), game.venue
        yield (REMARK, 0, "section"), game.section
        yield (REMARK, 0, "notes"), game.notes
        # What a match file says of the match is not about the game.
        yield from (((REMARK, 0, ("extra", key)), value) for key, value in (game.extra or {}).items() if key != "egn")
        for side, team in (game.teams or {}).items():
            yield (REMARK, 0, (self._side(side), "squad")), sorted(team.members) or None

    def _of_result(self, replay: Replay) -> Iterator[tuple[Subject, Any]]:
        game = replay.game
        yield (SCORE, 0, "start"), self._score(game.start_score) or None
        is_final = (replay.finished or not game.hands) and any(replay.score.values())
        for side, points in (game.partial_score or (replay.score if is_final else {})).items():
            yield (SCORE, 0, ("final", self._side(side))), points
        adjustments = sorted((self._side(one.side), one.points, one.reason) for one in game.adjustments)
        yield (SCORE, 0, "adjustments"), adjustments or None
        yield (SCORE, 0, "winner"), self._side(replay.winner)
        yield from (((SCORE, 0, ("loners", self.seats[seat])), count) for seat, count in (game.loners or {}).items())
        if game.final_score != replay.score:
            yield (SCORE, 0, "written"), self._score(game.final_score) or None
        if game.result and game.result.reason != "reported":
            yield (SCORE, 0, "result"), (game.result.reason, self._side(game.result.winner))

    def _of_hand(self, hand: HandReplay) -> Iterator[tuple[str, object, Any]]:
        record = hand.record
        told = {
            "dealer": self._side(hand.dealer),
            "maker": self._side(hand.maker),
            "trump": hand.trump,
            "alone": hand.alone or None,
            "lone_defender": self._side(hand.lone_defender),
            "tricks": hand.maker_tricks,
            "unplayed": hand.unplayed,
            "points": self._score(hand.points),
            "written": self._score(record.points) if hand.written != hand.counted else None,
            "after": self._score(record.score_after) if record.score_after != hand.score or record.gap else None,
            "ruling": record.ruling
            and (self._score(record.ruling.points), record.ruling.model_dump(exclude={"points"})),
            "summary": record.summary if any(finding.code == "wrong_tricks" for finding in hand.findings) else None,
            "turn_up": None if "?" in (record.turn_up or "") else record.turn_up,
        }
        yield from ((HAND, key, value) for key, value in told.items())
        winners = record.summary.trick_winners if record.summary else []
        for trick, winner in enumerate(winners or hand.trick_winners):
            yield HAND, trick, self._side(winner)
        yield from self._of_cards_and_moves(hand)
        for remark in (*record.notes, *record.lines):
            yield REMARK, json.dumps(remark.model_dump(exclude={"move"})), True
        yield REMARK, "extra", record.extra or None
        yield REMARK, "inspection", record.inspection

    def _of_cards_and_moves(self, hand: HandReplay) -> Iterator[tuple[str, object, Any]]:
        record, seats = hand.record, self.seats
        for seat, cards in (*record.deal.items(), ("kitty", record.kitty)):
            yield from ((CARD, card, seats.get(seat, seat)) for card in cards if "?" not in card)
        turns: dict[str, int] = {}
        for move in hand.moves:
            verb = "bid" if move.verb in BIDS else move.verb
            turns[verb] = turns.get(verb, 0) + 1
            if "?" not in move.text:
                yield CARD if move.cards else HAND, (verb, turns[verb]), seats[move.text[0]] + move.text[1:]


class RecordComparison:
    """A new record set beside an old one."""

    def __init__(self, old: Replay, new: Replay, names: LineUps) -> None:
        self.old, self.new = old, new
        self._old = _Statements(old, names.old).said
        self._new = _Statements(new, names.new, names.seats, _offset(old.game, new.game)).said
        shared = self._old.keys() & self._new.keys()
        self._differ = {subject for subject in shared if self._old[subject] != self._new[subject]}
        self._agree = shared - self._differ
        self._gained, self._lost = self._new.keys() - shared, self._old.keys() - shared

    @staticmethod
    def _count(subjects: set[Subject], *topics: str) -> int:
        return sum(subject[0] in topics for subject in subjects)

    def differs(self, *topics: str) -> bool:
        return bool(self._count(self._differ, *topics))

    @property
    def conflicts(self) -> bool:
        """Whether they disagree on what happened."""
        return self.differs(*_PLAY)

    @cached_property
    def hands_by_cards(self) -> tuple[int, int]:
        """Of the hands with enough cards in both to tell, how many are the same but for a slip, and how many not."""
        given = Counter(hand for topic, hand, _ in self._agree | self._differ if topic == CARD)
        slips: dict[int, set[str]] = defaultdict(set)
        for subject in self._differ:
            if subject[0] == CARD:
                slips[subject[1]].add(subject[2] if isinstance(subject[2], str) else self._new[subject][-2:])
        alike = [len(slips[hand]) <= _A_SLIP for hand, count in given.items() if count >= TELLING_CARDS]
        return sum(alike), len(alike) - sum(alike)

    @cached_property
    def hands_by_points(self) -> tuple[int, int]:
        """How many hands went the same way, and how many did not."""
        differ = {hand for topic, hand, _ in self._differ if topic in (CARD, HAND)}
        return len({hand for _, hand, detail in self._agree if detail == "points"} - differ), len(differ)

    def changes(self, *topics: str) -> bool:
        """Whether the new record says anything new or different on these topics."""
        return bool(self._count(self._differ | self._gained, *topics))

    @property
    def loses_play(self) -> bool:
        return bool(self._count(self._lost, *_PLAY))

    @property
    def loses_anything(self) -> bool:
        return bool(self._lost)

    @property
    def is_equivalent(self) -> bool:
        """Whether the new record has the same play, and says nothing new but perhaps a title."""
        return not (self.changes(*THE_GAME, RULES, REMARK) or self.loses_play)

    @property
    def is_much_poorer(self) -> bool:
        """Whether it drops a ruling, far more play than a correction would, or the score or day for no new play."""
        lost, gained = (self._count(subjects, *_PLAY) for subjects in (self._lost, self._gained))
        drops_a_ruling = any(detail == "ruling" for _, _, detail in self._lost)
        if not self.changes(*_PLAY) and (self._count(self._lost, SCORE) or (WHEN, 0, "day") in self._lost):
            return True
        return drops_a_ruling or lost - gained > max(2, self._count(self._agree | self._differ, *_PLAY) // 4)


def is_an_export(old: Game, new: Replay, kind: str) -> bool:
    """Whether `new` is just what `old` becomes in a format that must reword it, as EGN does a forced pick-up."""
    if kind not in _LOSSY:
        return False
    try:
        text = "".join(pieces([old], _LOSSY[kind], lambda loss: None))
    except UkarecError:
        return False
    echo = next(read_source(Source("", io.BytesIO(text.encode())), ReadOptions(old.rules))).game
    if echo is None:
        return False
    unnamed = LineUp(tuple(old.rules.sides), {}, {}, {})
    return RecordComparison(Replay(echo), new, LineUps(unnamed, unnamed)).is_equivalent
