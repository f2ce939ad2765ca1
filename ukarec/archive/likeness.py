"""Whether two records are of one game, and what one has that the other lacks."""

import io
import json
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from ukarec.archive.clues import TELLING_CARDS, opening, player_keys
from ukarec.errors import UkarecError
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source
from ukarec.formats.writing import pieces
from ukarec.moves import BIDS
from ukarec.names import look_alike, name_key
from ukarec.record import Game, Player
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: What a statement is about: (topic, hand or 0, detail).
Subject = tuple[str, int, object]
CARD, HAND, SCORE, NAME, WHEN, RULES, TITLE, REMARK = (
    "card",
    "hand",
    "score",
    "name",
    "when",
    "rules",
    "title",
    "remark",
)
_PLAY = (CARD, HAND, SCORE)
_TELLING_HANDS = 5
_MOSTLY = 0.75
#: The readers whose formats cannot hold every record, each with its writer.
_LOSSY = {"egn": "egn", "sheet": "csv"}


class Verdict(Enum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    DIFFERENT = "different"


def _people(game: Game, aliases: Mapping[str, str]) -> dict[str, str]:
    return {seat: aliases.get(name, name) for seat, name in player_keys(game).items()}


def _seat_map(old: Game, new: Game, aliases: Mapping[str, str]) -> dict[str, str]:
    """The seat in `old` of each seat in `new`. A sheet that is sorted anew seats the same pairs differently."""
    before, after = _people(old, aliases), _people(new, aliases)
    seat_of = {name: seat for seat, name in before.items()}
    moved = {seat: seat_of.get(name, "") for seat, name in after.items()}
    if sorted(moved.values()) == sorted(before) and "" not in seat_of:
        sides = {frozenset(moved[seat] for seat in side) for side in new.rules.sides}
        if sides == set(map(frozenset, old.rules.sides)):
            return moved
    return {seat: seat for seat in after}


def _offset(old: Game, new: Game) -> int:
    """How many hands later `new` starts."""
    places = {opening(hand): place for place, hand in reversed(list(enumerate(old.hands)))}
    found = (places[text] - place for place, text in enumerate(map(opening, new.hands)) if text and text in places)
    return next(found, 0)


class _Statements:
    """All that a record says, in a form that does not depend on its format or on what it leaves to be derived."""

    def __init__(
        self, replay: Replay, aliases: Mapping[str, str], seats: dict[str, str] | None = None, offset: int = 0
    ) -> None:
        self.seats = seats or {seat: seat for seat in replay.game.players}
        said = dict(self._of_game(replay, aliases))
        for hand in replay.hands:
            said |= {(topic, hand.number + offset, what): value for topic, what, value in self._of_hand(hand)}
        self.said = {subject: value for subject, value in said.items() if value is not None and value != ""}

    def _side(self, side: str | None) -> str:
        return "".join(sorted(self.seats[seat] for seat in side or ""))

    def _score(self, score: dict[str, int] | None) -> Any:
        return None if score is None else sorted((self._side(side), points) for side, points in score.items() if points)

    def _of_game(self, replay: Replay, aliases: Mapping[str, str]) -> Iterator[tuple[Subject, Any]]:
        game = replay.game
        for seat, name in _people(game, aliases).items():
            player = game.players[seat]
            yield (NAME, 0, self.seats[seat]), name
            yield (NAME, 0, self.seats[seat] + " id"), player.id if isinstance(player, Player) else None
        date = game.date or ""
        # Formats that insist on a time are given midnight.
        when = {"day": date[:10], "time": date[11:16].replace("00:00", ""), "id": game.id}
        when |= {
            key: name_key(str(label))
            for key, label in (("round", game.round), ("table", game.table))
            if label is not None
        }
        yield from (((WHEN, 0, key), value) for key, value in when.items())
        yield (RULES, 0, ""), game.rules.to_dict() | {"preset": ""}
        yield (TITLE, 0, ""), name_key(game.event or "")
        yield (REMARK, 0, "venue"), game.venue
        yield (REMARK, 0, "notes"), game.notes
        # What a match file says of the match is not about the game.
        yield from (((REMARK, 0, ("extra", key)), value) for key, value in (game.extra or {}).items() if key != "egn")
        yield (SCORE, 0, "start"), self._score(game.start_score) or None
        if replay.finished or not game.hands:
            yield (SCORE, 0, "final"), self._score(replay.score) or None
        if game.final_score != replay.score:
            yield (SCORE, 0, "written"), self._score(game.final_score)
        yield (SCORE, 0, "result"), game.result and (game.result.reason, self._side(game.result.winner))

    def _of_hand(self, hand: HandReplay) -> Iterator[tuple[str, object, Any]]:
        record, seats = hand.record, self.seats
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
        for seat, cards in (*record.deal.items(), ("kitty", record.kitty)):
            yield from ((CARD, card, seats.get(seat, seat)) for card in cards if "?" not in card)
        turns: dict[str, int] = {}
        for move in hand.walk.moves:
            verb = "bid" if move.verb in BIDS else move.verb
            turns[verb] = turns.get(verb, 0) + 1
            if "?" not in move.text:
                yield CARD if move.cards else HAND, (verb, turns[verb]), seats[move.text[0]] + move.text[1:]
        for remark in (*record.notes, *record.lines):
            yield REMARK, json.dumps(remark.model_dump(exclude={"move"})), True
        yield REMARK, "extra", record.extra or None


class Comparison:
    """A new record set beside an old one."""

    def __init__(self, old: Replay, new: Replay, aliases: Mapping[str, str]) -> None:
        self._old = _Statements(old, aliases).said
        self._new = _Statements(new, aliases, _seat_map(old.game, new.game, aliases), _offset(old.game, new.game)).said
        shared = self._old.keys() & self._new.keys()
        self._differ = {subject for subject in shared if self._old[subject] != self._new[subject]}
        self._agree = shared - self._differ
        self._gained, self._lost = self._new.keys() - shared, self._old.keys() - shared

    @staticmethod
    def _count(subjects: set[Subject], *topics: str) -> int:
        return sum(subject[0] in topics for subject in subjects)

    def _share(self, *details: str) -> bool:
        return any((WHEN, 0, detail) in self._agree for detail in details)

    @property
    def conflicts(self) -> bool:
        """Whether they disagree on who played or on what happened."""
        return bool(self._count(self._differ, *_PLAY, NAME))

    @property
    def changes_the_game(self) -> bool:
        """Whether the new record says anything new or different of the game itself."""
        return bool(self._count(self._differ | self._gained, *_PLAY, NAME, WHEN))

    @property
    def changes_the_rules(self) -> bool:
        return bool(self._count(self._differ, RULES))

    @property
    def changes_remarks(self) -> bool:
        return bool(self._count(self._differ | self._gained, REMARK))

    @property
    def changes_the_title(self) -> bool:
        return bool(self._count(self._differ | self._gained, TITLE))

    @property
    def loses_play(self) -> bool:
        return bool(self._count(self._lost, *_PLAY))

    @property
    def loses_anything(self) -> bool:
        return bool(self._lost)

    @property
    def is_much_poorer(self) -> bool:
        """Whether it drops a ruling, or far more of the play than a correction would."""
        lost, gained = (self._count(subjects, *_PLAY) for subjects in (self._lost, self._gained))
        drops_a_ruling = any(detail == "ruling" for _, _, detail in self._lost)
        return drops_a_ruling or lost - gained > max(2, self._count(self._agree | self._differ, *_PLAY) // 4)

    def _same_players(self) -> bool:
        """One name may have been respelt."""
        differ = [subject for subject in self._differ if subject[0] == NAME]
        if len(differ) != 1 or str(differ[0][2]).endswith("id"):
            return not differ
        return self._share("id") or look_alike(self._old[differ[0]], self._new[differ[0]])

    def verdict(self, same_file: bool, came_again: bool, side_by_side: bool) -> Verdict:
        """`side_by_side`: both are in the source being read. `came_again`: it has known games, but not the old one."""
        same_id, same_players = self._share("id"), self._same_players()
        same_time = not self._count(self._differ, WHEN)
        agree, differ = (self._count(subjects, CARD) for subjects in (self._agree, self._differ))
        if agree + differ >= TELLING_CARDS:
            if agree < _MOSTLY * (agree + differ):
                return Verdict.DOUBTFUL if same_id and same_players and self._share("day") else Verdict.DIFFERENT
            return Verdict.SAME if same_players and (same_id or same_time) else Verdict.DOUBTFUL
        same_result = (SCORE, 0, "final") in self._agree and not self._count(self._differ, *_PLAY)
        may_be_edited = same_file and same_result and not side_by_side
        if not same_players:
            if may_be_edited and same_time and self._count(self._differ, NAME) <= self._count(self._agree, NAME):
                return Verdict.SAME if came_again and self._share("day", "round") else Verdict.DOUBTFUL
            return Verdict.DIFFERENT
        if not same_time or (self._count(self._differ, TITLE) and not self._hands_tell()):
            # An id alone is weak: sheets number each night's games from 1.
            if self._hands_tell():
                return Verdict.SAME if same_id and not self.conflicts else Verdict.DOUBTFUL
            return Verdict.DOUBTFUL if may_be_edited or (same_id and not self.conflicts) else Verdict.DIFFERENT
        if side_by_side:
            return Verdict.DIFFERENT if self.conflicts else Verdict.SAME if same_id else Verdict.DOUBTFUL
        return self._verdict_without_cards(same_file, came_again)

    def _hand_tally(self) -> tuple[int, int]:
        """How many hands agree, and how many do not."""
        differ = {hand for topic, hand, _ in self._differ if topic in (CARD, HAND)}
        agree = {hand for _, hand, detail in self._agree if detail == "points"} - differ
        return len(agree), len(differ)

    def _hands_tell(self) -> bool:
        agree, differ = self._hand_tally()
        return agree >= max(_TELLING_HANDS, _MOSTLY * (agree + differ))

    def _verdict_without_cards(self, same_file: bool, came_again: bool) -> Verdict:
        agree, differ = self._hand_tally()
        same_day, same_id = self._share("day"), self._share("id")
        same_slot = same_id or (same_day and self._share("round", "time"))
        if not self.conflicts:
            same_score = (SCORE, 0, "final") in self._agree
            alike = same_score or agree >= 2 or not (self._count(self._gained | self._lost, *_PLAY))
            # A fixture is written down first, and its result filled in later.
            is_fixture = not all(self._count(set(said), *_PLAY) for said in (self._old, self._new))
            told_alike = not self._count(self._differ, REMARK)
            if (
                same_slot
                or self._hands_tell()
                or ((alike or agree or is_fixture) and same_file)
                or (alike and same_day and told_alike)
            ):
                return Verdict.SAME
            return Verdict.DOUBTFUL if alike or agree or (is_fixture and same_day) else Verdict.DIFFERENT
        if self._hands_tell():
            return Verdict.SAME if same_slot or same_day or same_file or self._share("round") else Verdict.DOUBTFUL
        if differ > max(1, agree):
            return Verdict.DOUBTFUL if same_slot else Verdict.DIFFERENT
        numbered_only = same_id and not same_day and str(self._new[WHEN, 0, "id"]).strip().isdigit()
        if (same_slot and not numbered_only) or (
            same_file and came_again and (same_day or same_id or self._share("round"))
        ):
            return Verdict.SAME
        only_respelt = not self._count(self._differ, *_PLAY)
        may_be_corrected = same_day + same_file + came_again >= 2
        return Verdict.DOUBTFUL if same_slot or only_respelt or may_be_corrected else Verdict.DIFFERENT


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
    change = Comparison(Replay(echo), new, {})
    return not (change.changes_the_game or change.changes_the_rules or change.changes_remarks or change.loses_play)
