"""What kind of line each is, and where one game ends and the next begins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ukarec.formats.source import Unreadable
from ukarec.formats.textlog.text import DASHES, INVISIBLE
from ukarec.model import limits
from ukarec.model.rules import PRESETS

BLANK, COMMENT, GAME, HAND, GAP, OTHER = "blank", "comment", "game", "hand", "gap", "other"

_SPELLINGS = {
    "id": "id, game id",
    "event": "event",
    "venue": "venue, place",
    "date": "date",
    "section": "section",
    "round": "round",
    "table": "table",
    "game_number": "game number",
    "kind": "kind",
    "rules": "rules",
    "players": "players, players clockwise, clockwise, teams, pairs, partners, partnerships",
    "team": "team",
    "seats": "seats, seating",
    "start_score": "start score, starting score, start",
    "final_score": "final score, final",
    "partial_score": "partial score",
    "loners": "loners",
    "result": "result",
    "adjustments": "adjustment, deduction",
    "note": "note, notes, comment, dispute, complaint, question, query, problem, issue, remark",
    "order_of_play": "order of play",
    "unknown_leads": "unknown leads",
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
OPENING_KEYS |= {"section", "game_number", "kind"}
CLOSING_KEYS = frozenset({"final_score", "partial_score", "loners", "result", "adjustments"})

_ANY_KEY = "|".join(spelling.replace(" ", r"[\s_-]++") for spelling in sorted(KEYS, key=len, reverse=True))
_FIELD = re.compile(
    rf"(?P<key>{_ANY_KEY})(?:(?P<detail>(?:\s++(?:on|from)\s|\s*+\()[^:#]{{0,60}})?\s*+[:=：]|\s++(?P<bare>))", re.I
)
_KEY_STARTS = frozenset(word[:3] for word in (*KEYS, "hand", "deal", "game", "gap", "new", "next", "the"))
_KEY_STARTS |= {"id" + mark for mark in " \t\xa0:=："}
_TEAM = re.compile(r"team\s++(?P<side>NS|EW|[NES]|135|246)\s*+:", re.I)
_CLOCKWISE = re.compile(r"\(\s*+clockwise(?: from north)?\s*+\)", re.I)
_BIDDING_ROUND = re.compile(r"\s*+[12]\b.{0,200}\b(?:away|pass|order|pick|call|made|turn)", re.I)
_DEALT_AGAIN = re.compile(r"(?:the )?next\s++hand\W++(?:(?:was|has|been|already)\s++)*+dealt[\s.!]*+(?:#.*)?", re.I)
#: A score that says when it stood is read by the grammar.
_TIMED = re.compile(r"[^#]*?\b(?:now|before|after|went)\b", re.I)
_TAKE_DETAIL = ("note", "alternative", "alternative_note")
#: How a value starts when its key has no colon. A title such as "Final night" has no such value.
_WITHOUT_COLON = {
    **dict.fromkeys(("points", "score_after", "start_score", "final_score"), re.compile(r"\D{0,40}\b\d\d?\b|\?")),
    **dict.fromkeys(("round", "table", "date"), re.compile(r"\d")),
    "players": re.compile(r"[^,&]*+[,&]|(?:\W*+\w++){4}\W*+$"),
    "note": re.compile(f"[{DASHES}]"),
    "rules": re.compile(rf"\W*+(?:{'|'.join(PRESETS)})", re.I),
}
_NUMBER = r"\s*+(?:#|no\.?)?\s*+(?P<number>[0-9]{1,9})(?:\.0)?(?![0-9a-z])"
_GAME = re.compile(rf"(?:new\s++|next\s++)?game(?:{_NUMBER})?[\s:.]*+(?:#.*)?", re.I)
_HAND = re.compile(
    rf"(?:new\s++|next\s++)?(?:hand|deal(?=\s*+#?[0-9]))(?:{_NUMBER}|\s*+(?=:|$))[{DASHES}\s:.)]*+", re.I
)
_GAP = re.compile(r"gap[\s:.]*+(?:#.*)?", re.I)
_RULED_OFF = re.compile(rf"[{DASHES}=*_~\s]*+")


class LogLine(NamedTuple):
    """A line of the log. `kind` is a key or one of the kinds above; `value` is what follows the key."""

    number: int
    text: str
    kind: str
    value: str = ""
    #: A game's or hand's number, or the words between a key and its colon.
    detail: str = ""


#: Makes a LogLine without the cost of its keyword arguments.
_new_line = tuple.__new__


def row_of(number: int, text: str) -> LogLine:
    line = text.strip()
    # Most lines start with a name or a card, and so with no key.
    if line[:3].lower() not in _KEY_STARTS and line[:1].isalnum():
        return _new_line(LogLine, (number, text, OTHER, line, ""))
    if line and ord(line[0]) in INVISIBLE:
        line = line[1:].strip()
    if _RULED_OFF.fullmatch(line):
        return LogLine(number, text, BLANK)
    if line[0] == "#":
        return LogLine(number, text, COMMENT)
    if _DEALT_AGAIN.fullmatch(line):
        return LogLine(number, text, HAND)
    if match := _HAND.match(line):
        return LogLine(number, text, HAND, line[match.end() :], match["number"] or "")
    if match := _GAME.fullmatch(line.strip(DASHES + "=* ")):
        return LogLine(number, text, GAME, detail=match["number"] or "")
    if _GAP.fullmatch(line):
        return LogLine(number, text, GAP)
    if match := _TEAM.match(line):
        return LogLine(number, text, "team", line[match.end() :], match["side"])
    return LogLine(number, text, *(_keyed(line) or (OTHER, line, "")))


def _keyed(line: str) -> tuple[str, str, str] | None:
    """A line's key, value and detail, if it has a key."""
    if not (match := _FIELD.match(line)):
        return None
    spelling, value, detail = match["key"].lower(), line[match.end() :], (match["detail"] or "").strip()
    key = KEYS.get(spelling) or KEYS.get(" ".join(re.split(r"[\s_-]+", spelling)), OTHER)
    if key == "score_after" and (_TIMED.match(value) or value.lower().startswith(("the", "this", "hand"))):
        return None
    if match["bare"] is not None:
        is_a_bid = key == "round" and _BIDDING_ROUND.match(value)
        has_a_value = key in _WITHOUT_COLON and _WITHOUT_COLON[key].match(value) and not is_a_bid
        return (key, value.lstrip(DASHES + " "), "") if has_a_value else None
    if key == "seats" and value.count(",") > 1:
        key = "players"
    if key == "players" and _CLOCKWISE.fullmatch(detail):
        detail = ""
    return (key, value, detail) if key in _TAKE_DETAIL or not detail else None


@dataclass
class Block:
    """The lines of one game."""

    rows: list[LogLine] = field(default_factory=list)
    #: Heading lines above "Game 1", which hold for every game of the file.
    shared: list[LogLine] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    size: int = 0
    #: Its place among the file's games.
    number: int = 1

    def add(self, row: LogLine) -> None:
        self.kinds.add(row.kind)
        self.size += len(row.text) + 1
        if self.size <= limits.RECORD_CHARACTERS or not self.rows:
            self.rows.append(row)

    @property
    def is_too_long(self) -> bool:
        return self.size > limits.RECORD_CHARACTERS

    @property
    def has_play(self) -> bool:
        # A score above the players is where their game starts.
        is_scored = "score_after" in self.kinds and "players" in self.kinds
        return is_scored or not self.kinds.isdisjoint((HAND, GAP, "points", *CLOSING_KEYS))

    def ends_before(self, row: LogLine) -> bool:
        if row.kind == GAME:
            return not self.kinds <= {BLANK, COMMENT, OTHER}
        if row.kind not in OPENING_KEYS:
            return False
        return self.has_play or (row.kind in self.kinds and not self._is_told_another_way(row))

    def _is_told_another_way(self, row: LogLine) -> bool:
        """`Partners:` straight after `Players:` is about the same game."""
        before = self.rows[-1]
        return row.kind == before.kind == "players" and row.text.strip()[:5].lower() != before.text.strip()[:5].lower()

    def split_off_next_heading(self, row: LogLine) -> "Block":
        """Lines that run into the next game's heading from a blank line are that game's, even if they are broken."""
        following, start = Block(shared=self.shared, number=self.number + 1), len(self.rows)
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
        if row.kind == OTHER and strangers < limits.UNREADABLE_LINES_IN_A_ROW:
            strangers += 1
            block.add(row)
            continue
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
