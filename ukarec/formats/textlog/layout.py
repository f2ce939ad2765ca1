"""What kind of line each is, and where one game ends and the next begins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ukarec import limits
from ukarec.formats.source import Unreadable
from ukarec.formats.textlog.text import DASHES, INVISIBLE
from ukarec.rules import PRESETS

BLANK, COMMENT, GAME, HAND, GAP, OTHER = "blank", "comment", "game", "hand", "gap", "other"

_SPELLINGS = {
    "id": "id, game id",
    "event": "event",
    "venue": "venue, place",
    "date": "date",
    "round": "round",
    "table": "table",
    "rules": "rules",
    "players": "players, teams, pairs",
    "seats": "seats, seating",
    "start_score": "start score, starting score, start",
    "final_score": "final score, final",
    "result": "result",
    "note": "note, notes, comment",
    "extra": "extra",
    "points": "points, point, pts",
    "score_after": "score, score after, running score, total",
    "summary": "summary",
    "ruling": "ruling",
    "by": "ruled by, referee",
    "reason": "reason",
    "settles": "settles",
    "alternative": "alternative",
    "alternative_note": "alternative note",
}
#: The key that each word before a colon stands for.
KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
#: Keys that head a game, so that one met after a hand starts the next game.
OPENING_KEYS = frozenset({"id", "event", "venue", "date", "round", "table", "rules", "players", "seats"})
CLOSING_KEYS = frozenset({"final_score", "result"})

_ANY_KEY = "|".join(spelling.replace(" ", r"[\s_-]++") for spelling in sorted(KEYS, key=len, reverse=True))
_FIELD = re.compile(
    rf"(?P<key>{_ANY_KEY})(?:(?P<detail>(?:\s++(?:on|from)\s|\s*+\()[^:#]{{0,60}})?\s*+[:=：]|\s++(?P<bare>))", re.I
)
_TAKE_DETAIL = ("note", "alternative", "alternative_note")
#: How a value starts when its key has no colon. A title such as "Final night" has no such value.
_WITHOUT_COLON = {
    **dict.fromkeys(("points", "score_after", "start_score", "final_score"), re.compile(r"\D{0,40}\b\d\d?\b|\?")),
    **dict.fromkeys(("round", "table", "date"), re.compile(r"\d")),
    "players": re.compile(r"[^,&]*+[,&]"),
    "rules": re.compile(rf"\W*+(?:{'|'.join(PRESETS)})", re.I),
}
_NUMBER = r"\s*+(?:#|no\.?)?\s*+(?P<number>[0-9]{1,9})(?:\.0)?(?![0-9a-z])"
_GAME = re.compile(rf"(?:new\s++|next\s++)?game(?:{_NUMBER})?[\s:.]*+(?:#.*)?", re.I)
_HAND = re.compile(
    rf"(?:new\s++|next\s++)?(?:hand|deal(?=\s*+#?[0-9]))(?:{_NUMBER}|\s*+(?=:|$))[{DASHES}\s:.)]*+", re.I
)
_GAP = re.compile(r"gap[\s:.]*+(?:#.*)?", re.I)
_RULED_OFF = re.compile(rf"[{DASHES}=*_~\s]*+")


class Row(NamedTuple):
    """A line of the log. `kind` is a key or one of the kinds above; `value` is what follows the key."""

    number: int
    text: str
    kind: str
    value: str = ""
    #: A game's or hand's number, or the words between a key and its colon.
    detail: str = ""


def row_of(number: int, text: str) -> Row:
    line = text.strip()
    if line and ord(line[0]) in INVISIBLE:
        line = line[1:].strip()
    if _RULED_OFF.fullmatch(line):
        return Row(number, text, BLANK)
    if line[0] == "#":
        return Row(number, text, COMMENT)
    if match := _HAND.match(line):
        return Row(number, text, HAND, line[match.end() :], match["number"] or "")
    if match := _GAME.fullmatch(line.strip(DASHES + "=* ")):
        return Row(number, text, GAME, detail=match["number"] or "")
    if _GAP.fullmatch(line):
        return Row(number, text, GAP)
    if match := _FIELD.match(line):
        key, value = KEYS.get(" ".join(re.split(r"[\s_-]+", match["key"].lower())), OTHER), line[match.end() :]
        if match["bare"] is None:
            if key in _TAKE_DETAIL or not match["detail"]:
                return Row(number, text, key, value, (match["detail"] or "").strip())
        elif key in _WITHOUT_COLON and _WITHOUT_COLON[key].match(value):
            return Row(number, text, key, value.lstrip(DASHES + " "))
    return Row(number, text, OTHER, line)


@dataclass
class Block:
    """The lines of one game."""

    rows: list[Row] = field(default_factory=list)
    #: Heading lines above "Game 1", which hold for every game of the file.
    shared: list[Row] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    size: int = 0

    def add(self, row: Row) -> None:
        self.kinds.add(row.kind)
        self.size += len(row.text) + 1
        if not self.is_too_long or not self.rows:
            self.rows.append(row)

    @property
    def is_too_long(self) -> bool:
        return self.size > limits.RECORD_CHARACTERS

    @property
    def has_play(self) -> bool:
        # A score above the players is where their game starts.
        is_scored = "score_after" in self.kinds and "players" in self.kinds
        return is_scored or not self.kinds.isdisjoint((HAND, GAP, "points", *CLOSING_KEYS))

    def ends_before(self, row: Row) -> bool:
        if row.kind == GAME:
            return not self.kinds <= {BLANK, COMMENT, OTHER}
        return row.kind in OPENING_KEYS and (row.kind in self.kinds or self.has_play)

    def split_off_next_heading(self, row: Row) -> "Block":
        """Lines that run into the next game's heading from a blank line are that game's, even if they are broken."""
        following, start = Block(shared=self.shared), len(self.rows)
        while start and (kind := self.rows[start - 1].kind) != row.kind and kind in (OTHER, COMMENT, *OPENING_KEYS):
            start -= 1
        if start and self.rows[start - 1].kind == BLANK and not self.is_too_long:
            moved = self.rows[start:]
            if row.kind != GAME or all(other.kind == COMMENT for other in moved):
                del self.rows[start:]
                for other in moved:
                    following.add(other)
        return following


def blocks_of(lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    block, is_first, strangers = Block(), True, 0
    for number, text in lines:
        row = row_of(number, text)
        strangers = strangers + (row.kind == OTHER) if row.kind in (OTHER, BLANK, COMMENT) else 0
        if strangers > limits.UNREADABLE_LINES_IN_A_ROW:
            yield block
            raise Unreadable(
                f"Past the limit of {limits.UNREADABLE_LINES_IN_A_ROW:,} lines in a row with no new hand or game, "
                "so nothing after this line was read. Check that this is the right file.",
                number,
            )
        if block.ends_before(row):
            if is_first and row.kind == GAME and row.detail in ("", "1") and _is_only_a_heading(block):
                block = Block(shared=[other for other in block.rows if other.kind not in (BLANK, COMMENT)])
            else:
                following = block.split_off_next_heading(row)
                yield block
                block = following
            is_first = False
        if block.rows or row.kind != BLANK:
            block.add(row)
    if block.kinds - {BLANK, COMMENT}:
        yield block


def _is_only_a_heading(block: Block) -> bool:
    few_lines = sum(row.kind not in (BLANK, COMMENT) for row in block.rows) <= len(KEYS)
    return few_lines and block.size <= limits.TEXT_CHARACTERS and not block.has_play and GAME not in block.kinds
