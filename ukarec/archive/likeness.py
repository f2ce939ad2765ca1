"""When two records are proven one game, and when they only look alike. docs/reference/archive.md has the rules."""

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
#: In minutes. Two scorers note different times for one game.
_CLOCKS_DIFFER_BY = 10
#: The labels that place a game in a night's draw.
_PLACE = ("time", "round", "table", "game_number", "id")


class Likeness:
    """A new record set beside an old one with the same sides."""

    def __init__(self, old: Outline, new: Outline) -> None:
        self.old, self.new, self.old_game = old, new, old.revision.game
        self.names = LineUps(old.line_up, new.line_up)
        self.kinds = {old.game.kind, new.game.kind}
        #: A fixture is a game with no result yet.
        self.is_same_kind = len(self.kinds) == 1 or self.kinds == {"fixture", "game"}
        #: Whether the old record can be a copy of only one newcomer. A game has four tallies, and a total many games.
        self.is_exclusive = self.is_same_kind or (old.game.kind, new.game.kind) == ("tally", "game")
        self.has_same_players = not (self.names.respelt or self.names.others)
        #: None if either has no date.
        self.days_apart = None
        if old.day and new.day:
            self.days_apart = abs((date.fromisoformat(old.day) - date.fromisoformat(new.day)).days)
        #: A sheet is often dated on the morning after.
        self.may_be_one_night = self.days_apart in (None, 0, 1)

    def _shares(self, *labels: str) -> bool:
        return any(name in self.old.labels and self.old.labels[name] == self.new.labels.get(name) for name in labels)

    def _differs_in(self, *labels: str) -> bool:
        old, new = self.old.labels, self.new.labels
        return any(name in old and name in new and old[name] != new[name] for name in labels)

    @cached_property
    def is_another_round(self) -> bool:
        """Only these are trusted to tell two games apart, since each scorer numbers tables and games in their way."""
        times = [one.labels.get("time") for one in (self.old, self.new)]
        minutes = [int(str(time)[:2]) * 60 + int(str(time)[3:]) for time in times if time]
        return self._differs_in("round") or (len(minutes) == 2 and abs(minutes[0] - minutes[1]) > _CLOCKS_DIFFER_BY)

    @property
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

    @property
    def _both_have_hands(self) -> bool:
        return bool(self.old.game.hands and self.new.game.hands)

    @cached_property
    def _has_same_hands(self) -> bool | None:
        """By their cards, or else by how each went. None if they have too few hands in common to tell."""
        if not self._both_have_hands:
            return None
        alike, unlike = self.play.hands_by_cards
        if alike or unlike:
            return alike >= unlike
        alike, unlike = self.play.hands_by_points
        if unlike > max(alike, 1) or (unlike > alike and not self.has_same_score):
            return False
        return True if alike >= _TELLING_HANDS and unlike <= 1 else None

    @property
    def _is_another_game(self) -> bool:
        """Whether they were played with other cards, or hand by hand under other rules."""
        if not self._both_have_hands:
            return False
        return not self._rules_agree or (self._has_same_hands is False and any(self.play.hands_by_cards))

    @cached_property
    def has_same_score(self) -> bool:
        """Points past the target are left out, as 11-7 is often written 10-7."""
        old, new, sides = self.old, self.new, self.names.sides
        if self.names.alike and old.replay.winner and new.replay.winner:
            if sides[new.replay.winner] != old.replay.winner:
                return False
            if not (old.points and new.points):
                return True
        if not (old.points or new.points):
            return len(self.kinds) == 1
        if not self.names.alike:
            return sorted(old.points.values()) == sorted(new.points.values())
        target = old.game.rules.target or 1 << 30
        both = [(old.points[sides[side]], points) for side, points in new.points.items() if sides[side] in old.points]
        return bool(both) and all(min(ours, target) == min(theirs, target) for ours, theirs in both)

    # Proof

    def is_one_game(self, is_same_source: bool = False, is_same_import: bool = False) -> bool:
        """Whether the records prove it: the same rules and players, and the same cards, id or place in the draw."""
        if not (self.is_same_kind and self.has_same_players) or self.days_apart:
            return False
        if "fixture" in self.kinds:
            return self._is_same_fixture(is_same_source) and not is_same_import
        if not self._rules_agree or self._has_same_hands is False:
            return False
        if self._has_same_hands and (self.play.hands_by_cards[0] or not (is_same_import or self.play.conflicts)):
            return self._shares("id") or not self._differs_in(*_PLACE)
        if is_same_source and self._is_played_on:
            return True
        if self._has_same_lasting_id:
            may_correct = (self.days_apart == 0 or is_same_source) and not is_same_import
            return not self._differs_in("title", "time", "round") and (may_correct or not self.play.conflicts)
        return self.is_same_place and not self.play.conflicts and (self._shares("id") or not is_same_import)

    def _is_same_fixture(self, is_same_source: bool) -> bool:
        is_its_day = self.days_apart == 0 or is_same_source or self.new.game.kind == "game"
        is_its_round = not self._differs_in("round", "game_number" if self._shares("round") else "time")
        return bool(self.names.shared) and is_its_day and is_its_round

    @property
    def fills_a_fixture(self) -> bool:
        return (self.old.game.kind, self.new.game.kind) == ("fixture", "game") and self.is_one_game()

    @property
    def _has_same_lasting_id(self) -> bool:
        """A sheet's ids and plain numbers begin again each night, so they are only places in its draw."""
        is_of_a_sheet = "sheet" in (self.old.revision.format, self.new.revision.format)
        return self._shares("id") and not is_of_a_sheet and not str(self.new.game.id).strip().isdigit()

    @property
    def is_same_place(self) -> bool:
        """Whether the same players have the same place in one night's draw. A player has one total a night."""
        if not (self.is_same_kind and self.has_same_players and (self.names.shared or self._shares("table"))):
            return False
        if self.days_apart != 0 or self._differs_in("title", *_PLACE):
            return False
        return self._shares("round", "time", "game_number", "id") or self.kinds == {"total"}

    @property
    def _is_played_on(self) -> bool:
        """Whether the old record is of an unfinished game, and the new one has all its hands and more."""
        old, new = self.old.game.hands, self.new.game.hands
        if self.old.replay.finished or self.old.labels != self.new.labels or not 0 < len(old) < len(new):
            return False
        return new[: len(old) - 1] == old[:-1] and not self.play.conflicts

    # Resemblance

    @cached_property
    def reason(self) -> str | None:
        """The key in `doubts.REASONS` of why the new one is to be held, wherever each came from."""
        names = self.names
        if "fixture" in self.kinds:
            return None
        if not self.is_same_kind:
            return self._reason_across_kinds()
        is_double_booked = bool(names.shared) and self._shares("round") and self.days_apart == 0
        if (names.others > names.alike and not is_double_booked) or self._is_another_game:
            return None
        if self._has_same_hands:
            # In a duplicate match other players have the same cards, on another day or in another place.
            is_played_again = names.others and (self.days_apart or self._differs_in(*_PLACE))
            return None if is_played_again or names.others > names.alike else "cards"
        if self.days_apart or self.is_another_round:
            return None
        if self._shares("id") and not names.others:
            return "occasion"
        if self._has_same_hands is False:
            return None
        if self.has_same_score and not names.others and (names.alike or self.days_apart == 0):
            return "result"
        if not self._has_most_players_that_night:
            return "occasion" if is_double_booked and not self._differs_in("title", "table", "game_number") else None
        if self._shares("round"):
            return "occasion"
        return "night" if self.slips <= 1 else None

    def _reason_across_kinds(self) -> str | None:
        if not self.names.shared or self._differs_in("title", "round") or self.days_apart:
            return None
        is_same_round = self._shares("round") and not self._differs_in("game_number")
        if "bye" in self.kinds:
            return "bye" if is_same_round and self.days_apart == 0 else None
        if self.days_apart is None:
            return "overlap" if is_same_round and self.has_same_score else None
        return "overlap" if "total" in self.kinds or is_same_round or self.has_same_score else None

    @property
    def _has_most_players(self) -> bool:
        return self.names.others <= 1 and self.names.others < self.names.alike

    @property
    def _has_most_players_that_night(self) -> bool:
        """With another score, another title or another game of the round is enough to make it another game."""
        if self.days_apart != 0 or self.is_another_round or not self._has_most_players:
            return False
        is_labelled_apart = self._differs_in("title") or (self._shares("round") and self._differs_in("game_number"))
        return self.has_same_score or not is_labelled_apart

    @cached_property
    def slips(self) -> int:
        """In how many of these they differ: the players, the round and the score."""
        has_other_score = not self.has_same_score and "fixture" not in self.kinds
        return sum([bool(self.names.others), self.is_another_round, has_other_score])

    @cached_property
    def may_be_edited(self) -> bool:
        """Whether a slip would explain them, dates aside. That is too little, unless their sources overlap."""
        if not self.is_same_kind:
            is_a_games_tally = self.kinds == {"game", "tally"} and self.names.alike and not self.names.others
            return bool(is_a_games_tally) and not self.slips
        if self.kinds == {"bye"} and self.days_apart == 0 and not self.is_another_round:
            return True
        if not self.names.alike or self.names.others > self.names.alike:
            return False
        return (self.slips <= 1 or self._has_most_players_that_night) and self._has_same_hands is not False

    @property
    def is_renumbered(self) -> bool:
        """Whether only the round differs, as when a forgotten one is put into a sheet."""
        is_only_slip = self.is_another_round and self.slips == 1 and "fixture" not in self.kinds
        return self.days_apart == 0 and is_only_slip and self.is_same_kind and self.may_be_edited

    @property
    def suggests_an_overlap(self) -> bool:
        """Whether it is a sign that their two sources are of the same games."""
        if self.reason:
            return True
        if not (self.may_be_one_night and self.may_be_edited) or self._is_another_game or "fixture" in self.kinds:
            return False
        return self._has_most_players_that_night or (self._has_most_players and not self.slips)

    @property
    def distance(self) -> tuple[int, ...]:
        """For choosing among several old records, the closest least."""
        shared_labels = sum(map(self._shares, self.new.labels))
        return self.slips + (not self.may_be_one_night), self.days_apart == 1, self.names.others, -shared_labels

    @property
    def agrees(self) -> bool:
        """Whether taking either for the other would change no result."""
        points = {self.names.sides[side]: points for side, points in self.new.points.items()}
        is_same_result = points == self.old.points and len(self.kinds) == 1 and not self.slips
        are_written_alike = set(self.old.line_up.written.values()) == set(self.new.line_up.written.values())
        has_same_names = self.has_same_players or (are_written_alike and not self.names.others)
        return is_same_result and has_same_names and not self.days_apart
