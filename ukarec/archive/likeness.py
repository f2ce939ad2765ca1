"""The rules of docs/archive.md: when two records are one game, and when they only look alike."""

from datetime import date
from functools import cached_property

from ukarec.archive.comparison import RecordComparison
from ukarec.archive.line_ups import LineUps
from ukarec.archive.outlines import Outline
from ukarec.replayer.game import Replay

#: Each kind tells more than those before it.
FULLNESS = {"total": 0, "tally": 1, "game": 2}
#: So many hands do not go the same way twice by chance.
_TELLING_HANDS = 5


class Likeness:
    """A new record set beside an old one with the same sides."""

    def __init__(self, old: Outline, new: Outline) -> None:
        self.old, self.new = old, new
        self.names = LineUps(old.line_up, new.line_up)
        self._kinds = {old.game.kind, new.game.kind}
        #: None if either has no date.
        self._days_apart = None
        if old.day and new.day:
            self._days_apart = abs((date.fromisoformat(old.day) - date.fromisoformat(new.day)).days)

    def _shares(self, *labels: str) -> bool:
        return any(name in self.old.labels and self.old.labels[name] == self.new.labels.get(name) for name in labels)

    def _differs_in(self, *labels: str) -> bool:
        old, new = self.old.labels, self.new.labels
        return any(name in old and name in new and old[name] != new[name] for name in labels)

    @cached_property
    def _rules_agree(self) -> bool:
        """Rules that were not stated, or that a format could not express, are no evidence."""
        old, new = self.old, self.new
        is_foreign = (old.revision.format == "egn") != (new.revision.format == "egn")
        are_stated = old.revision.states_rules and new.revision.states_rules and not is_foreign
        return not are_stated or old.game.rules.to_dict() | {"preset": ""} == new.game.rules.to_dict() | {"preset": ""}

    @cached_property
    def play(self) -> RecordComparison:
        """With both replayed under the old one's rules."""
        old, new = self.old.replay, self.new.replay
        if old.game.rules != new.game.rules:
            new = Replay(new.game.model_copy(update={"rules": old.game.rules}))
        return RecordComparison(old, new, self.names)

    @cached_property
    def _has_same_hands(self) -> bool | None:
        """By their cards, or else by how each went. None if they have too few hands in common to tell."""
        if not (self.old.game.hands and self.new.game.hands):
            return None
        alike, unlike = self.play.hands_by_cards
        if alike or unlike:
            return alike >= unlike
        alike, unlike = self.play.hands_by_points
        if unlike > max(alike, 1) or (unlike > alike and not self.has_same_score):
            return False
        return True if alike >= _TELLING_HANDS and unlike <= 1 else None

    @cached_property
    def has_same_score(self) -> bool:
        """Points past the target are left out, as 11-7 is often written 10-7."""
        old, new, most = self.old, self.new, self.old.game.rules.target or 1 << 30
        if old.replay.winner and new.replay.winner and self.names.shared + self.names.respelt:
            if self.names.sides[new.replay.winner] != old.replay.winner:
                return False
            if not (old.points and new.points):
                return True
        if not self.names.shared + self.names.respelt:
            return bool(old.points) and sorted(old.points.values()) == sorted(new.points.values())
        sides = [(old.points.get(self.names.sides[side]), points) for side, points in new.points.items()]
        known = [min(ours, most) == min(theirs, most) for ours, theirs in sides if ours is not None]
        return all(known) if known else not (old.points or new.points) and len(self._kinds) == 1

    @property
    def has_same_players(self) -> bool:
        return not self.names.differing

    @property
    def is_same_kind(self) -> bool:
        return len(self._kinds) == 1 or self._kinds == {"fixture", "game"}

    @property
    def is_same_place(self) -> bool:
        """Whether the same players have the same place in one night's draw. A player has one total a night."""
        if not (self.is_same_kind and self.has_same_players and (self.names.shared or self._shares("table"))):
            return False
        if self._days_apart != 0 or self._differs_in("title", "time", "round", "table", "game_number", "id"):
            return False
        return self._shares("round", "time", "game_number", "id") or self._kinds == {"total"}

    @property
    def _is_played_on(self) -> bool:
        """Whether the old record is of an unfinished game, and the new one has all its hands and more."""
        old, new = self.old.game, self.new.game
        is_longer = 0 < len(old.hands) < len(new.hands) and new.hands[: len(old.hands) - 1] == old.hands[:-1]
        return (
            is_longer
            and not self.old.replay.finished
            and self.old.labels == self.new.labels
            and not self.play.conflicts
        )

    def is_one_game(self, is_same_source: bool = False, is_same_import: bool = False) -> bool:
        """Whether the records prove it: the same rules and players, and the same cards, id or place in the draw."""
        if not (self.is_same_kind and self.has_same_players) or self._days_apart:
            return False
        if "fixture" in self._kinds:
            is_its_day = self._days_apart == 0 or is_same_source or self.new.game.kind == "game"
            is_its_round = not self._differs_in("round", "game_number" if self._shares("round") else "time")
            return bool(self.names.shared) and is_its_day and is_its_round and not is_same_import
        if not self._rules_agree or self._has_same_hands is False:
            return False
        if self._has_same_hands and (self.play.hands_by_cards[0] or not (is_same_import or self.play.conflicts)):
            return self._shares("id") or not self._differs_in("time", "round", "table", "game_number", "id")
        if is_same_source and self._is_played_on:
            return True
        # A sheet's ids and plain numbers begin again each night, so they are only places in its draw.
        is_lasting = "sheet" not in (self.old.revision.format, self.new.revision.format)
        if self._shares("id") and is_lasting and not str(self.new.game.id).strip().isdigit():
            may_correct = (self._days_apart == 0 or is_same_source) and not is_same_import
            return not self._differs_in("title", "time", "round") and (may_correct or not self.play.conflicts)
        return self.is_same_place and not self.play.conflicts and (self._shares("id") or not is_same_import)

    def _reason_across_kinds(self) -> str | None:
        if not self.names.shared or self._differs_in("title", "round") or self._days_apart or "fixture" in self._kinds:
            return None
        is_same_round = self._shares("round") and not self._differs_in("game_number")
        if "bye" in self._kinds:
            return "bye" if is_same_round and self._days_apart == 0 else None
        if self._days_apart is None:
            return "overlap" if is_same_round and self.has_same_score else None
        return "overlap" if "total" in self._kinds or is_same_round or self.has_same_score else None

    @cached_property
    def reason(self) -> str | None:
        """The key in `doubts.REASONS` of why they look alike, if they do."""
        if len(self._kinds) > 1 or "fixture" in self._kinds:
            return self._reason_across_kinds()
        alike, unlike = self.names.shared + self.names.respelt, self.names.differing - self.names.respelt
        if unlike > alike and not (self.names.shared and self._shares("round")):
            return None
        if self.old.game.hands and self.new.game.hands and not self._rules_agree:
            return None
        if self._has_same_hands:
            return "cards" if unlike <= alike else None
        if self._shares("id") and not unlike and not self._days_apart and not self._differs_in("time", "round"):
            return "occasion"
        if self._has_same_hands is False or self._days_apart or self._differs_in("time", "round"):
            return None
        if self.has_same_score and not unlike and (alike or self._days_apart == 0):
            return "result"
        is_another_game = self._differs_in("title") or (self._shares("round") and self._differs_in("game_number"))
        if self._days_apart is None or not alike or (is_another_game and not self.has_same_score):
            return None
        if unlike <= 1 and unlike < alike:
            return "occasion" if self._shares("round") else "night"
        return "occasion" if self._shares("round") and not self._differs_in("title", "table") else None

    @property
    def differences(self) -> int:
        """In how many of these they differ: the players, the night (by more than a day), the round, and the score."""
        is_another_night = (self._days_apart or 0) > 1
        has_other_score = not self.has_same_score and "fixture" not in self._kinds
        has_other_players = self.names.differing > self.names.respelt
        return sum([has_other_players, is_another_night, self._differs_in("time", "round"), has_other_score])

    @property
    def agrees(self) -> bool:
        """Whether taking either for the other would change no result."""
        points = {self.names.sides[side]: points for side, points in self.new.points.items()}
        is_same_result = points == self.old.points and self.has_same_score and self.old.game.kind == self.new.game.kind
        return is_same_result and self.has_same_players and not self._days_apart and not self.differences

    @property
    def may_be_edited(self) -> bool:
        """Whether one slip would explain them. That is too little, unless their sources have more in common."""
        alike, unlike = self.names.shared + self.names.respelt, self.names.differing - self.names.respelt
        if not self.is_same_kind or self.differences > 1 or self._has_same_hands is False:
            return False
        return unlike <= alike > 0 or (self._days_apart == 0 and self._shares("round") and "bye" in self._kinds)

    @property
    def is_about_one_night(self) -> bool:
        """Whether their dates allow it. A sheet is often dated on the morning after."""
        return (self._days_apart or 0) <= 1

    @property
    def is_next_day(self) -> bool:
        return self._days_apart == 1
