"""A table's mapping, arranged for looking up: the column of each field, for each of a row's games."""

import re
from typing import NamedTuple

from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE, SCORE_KINDS, UNEXPLAINED
from ukarec.formats.sheets.reader.cells import plain
from ukarec.model.cards import SEAT_NAMES

OCCASION = ("date", "event", "section", "round", "table", "game", "id")
NAME_FIELD = re.compile(r"name|partner|pair|opponents|(?:seat|pair|opponent|player) \w|side \d player \d")
#: The field of a meaning, where several share one.
_FIELDS = {
    **{SEAT_NAMES[seat].lower(): f"seat {seat}" for seat in "NESW"},
    **{f"{who} {n}": f"side {side} player {n}" for side, who in ((1, "winner"), (2, "loser")) for n in "123"},
    **{f"{kind} reversed": kind for kind in SCORE_KINDS},
    **dict.fromkeys(("score winners first", "own score", "paired score"), "score"),
    "winners": "pair 1", "losers": "pair 2", "winning team": "team name 1", "losing team": "team name 2",
    "winning score": "score 1", "losing score": "score 2", "week": "event", "won": "outcome",
    "match of teams": "match", "side": "team name", "match score": "score", "match score reversed": "score",
    "match score 1": "score 1", "match score 2": "score 2",
}  # fmt: skip
SIDE_WORDS = {"side 1": 0, "side 2": 1, "side 3": 2}

Columns = dict[str, int]


class Group(NamedTuple):
    """One of a row's games: what its headings say of it, its own fields, and those with the shared ones."""

    labels: dict[str, str]
    own: list[str]
    columns: Columns


class TableLayout:
    def __init__(self, mapping: TableMapping) -> None:
        self.shape = mapping.shape
        self.headings = {one.at: " ".join(dict.fromkeys((one.above, one.heading))).strip() for one in mapping.columns}
        self.meanings = {one.at: one.meaning for one in mapping.columns}
        by_label: dict[tuple[tuple[str, str], ...], Columns] = {(): {}}
        for one in mapping.columns:
            if one.meaning not in (IGNORE, UNEXPLAINED):
                own = by_label.setdefault(() if "side" in one.of else tuple(one.of.items()), {})
                own.setdefault(_FIELDS.get(one.meaning, one.meaning), one.at)
        #: The sides whose names head their scores.
        self.headed_sides = {f"pair {one.meaning[-1]}": one.of["side"] for one in mapping.columns if "side" in one.of}
        self.shared = by_label.pop(())
        self.groups = [Group(dict(labels), list(own), self.shared | own) for labels, own in by_label.items()]
        #: Those of a row's first game.
        self.columns = self.groups[0].columns if self.groups else self.shared
        self.name_fields = sorted(filter(NAME_FIELD.fullmatch, self.columns), key=self.columns.__getitem__)
        #: The hands that have columns of their own.
        self.hand_numbers = sorted({int(name.split()[1]) for name in self.columns if re.match(r"hand \d", name)})
        self.first_side_won = not {"winners", "winning team", "winner 1"}.isdisjoint(self.meanings.values())
        #: Whether the higher score wins, though it is no score that a game ends on.
        self.higher_wins = any(meaning.startswith("match score") for meaning in self.meanings.values())
        #: The index of the side whose columns come first.
        self.left_side = self._left_side()
        words = {plain(text): meaning for text, meaning in mapping.words.items()}
        self.side_words = {text: SIDE_WORDS[plain(one)] for text, one in words.items() if plain(one) in SIDE_WORDS}
        self.ignored_words = {text for text, meaning in words.items() if plain(meaning) == IGNORE}
        self.other_words = {text: words[text] for text in words.keys() - self.side_words.keys() - self.ignored_words}

    def _left_side(self) -> int:
        names = sorted(self.columns, key=self.columns.__getitem__)
        if seats := "".join(name[-1] for name in names if name.startswith("seat ")):
            return int(seats.startswith(("EW", "WE")))
        sides = (re.match(r"(?:pair|team name|side) (\d)", name) for name in names)
        return int(next((found[1] for found in sides if found), "1") == "2")

    def first_score_side(self, column: int | None) -> int:
        """The index of the side whose score is first, in a column that holds them all."""
        meaning = "" if column is None else self.meanings[column]
        return 0 if meaning.endswith("winners first") else self.left_side ^ meaning.endswith("reversed")
