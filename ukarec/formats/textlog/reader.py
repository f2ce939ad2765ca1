"""Recognise a text log, and read its games."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ukarec.engine.table import HAND_SIZE
from ukarec.formats.dates import is_ambiguous, settle_order
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.source import Source, Unreadable
from ukarec.formats.textlog.game import read_game
from ukarec.formats.textlog.layout import BLANK, COMMENT, HAND, OTHER, Block, LogLine, blocks_of, row_of
from ukarec.formats.textlog.text import read_text, words_of
from ukarec.formats.textlog.vocabulary import card_named
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.model.rules import PRESETS

_LINES_LOOKED_AT = 300
_OPENING_LINES = 8
_WEAK_SIGNS = frozenset({"players", "rules", "event"})
_NAMES = re.compile(r"[^=\[{,;&]++[,;&][^=\[{,;&]++[,;&]")
_HAND_WORDS = re.compile(
    r"\b(?:deals|dealt|dealer|trumps?|turn.?up|away|pass(?:es)?|pick it up|orders?"
    r"|calls|called|made|took|discards|holds|pile|plays|leads|led)\b",
    re.I,
)
_SCORE = re.compile(r"\s*+[0-9]++[^\w]{1,5}[0-9]")
_FENCES = ("```", "~~~", '"""', "'''")


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether the start of the file is a log's lines. A document that only quotes a log is not one."""
    if source.is_binary:
        return False
    rows = (row_of(0, line[: limits.NAME_CHARACTERS]) for line in source.head.split("\n"))
    lines = list(islice((row for row in rows if row.kind not in (BLANK, COMMENT)), _LINES_LOOKED_AT))
    if any(row.kind == OTHER and row.value.startswith(_FENCES) for row in lines):
        return False
    signs = [_signs_in(row) for row in lines]
    if len(set().union(*signs[:_OPENING_LINES])) >= 4:
        return True
    likely = sum(
        bool(found) or row.kind != OTHER or (len(row.value.split()) <= 16 and bool(_HAND_WORDS.search(row.value)))
        for row, found in zip(lines, signs, strict=True)
    )
    kinds = set().union(*signs)
    return len(kinds) >= 2 and not kinds <= _WEAK_SIGNS and 3 * likely >= len(lines)


def _signs_in(row: LogLine) -> set[str]:
    """What a line has that other text seldom does."""
    words = [word.lower() for word in words_of(row.value)]
    if row.kind == HAND and (row.detail or not words):
        return {"hand", "deal"} if _HAND_WORDS.search(row.value) else {"hand"}
    if row.kind == "rules" and words and words[0] in (*PRESETS, "two"):
        return {"rules", "preset"}
    if row.kind == "players" and _NAMES.match(row.value) and ":" in row.text:
        return {"players", "names"}
    if row.kind in ("points", "score_after", "final_score") and _SCORE.match(row.value):
        return {"score", row.kind} if row.kind == "final_score" else {"score"}
    return _signs_of_play(words) if row.kind == OTHER else {row.kind} & _WEAK_SIGNS


def _signs_of_play(words: list[str]) -> set[str]:
    """Whether a line without a key looks like a trick, a pile or the naming of a dealer."""
    if len(words) > 1 and all(card_named(word) or word == "," for word in words):
        return {"trick"}
    if len(words) <= 16 and 3 <= sum(bool(card_named(word)) for word in words if word != "?") <= HAND_SIZE:
        return {"pile"} if words.count(",") < HAND_SIZE and card_named(words[-1]) and words[1] != "," else set()
    return {"deal"} if {"deals", "dealt"} & set(words[1:3]) and len(words) <= 8 else set()


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for block, date_order in _with_date_order(blocks_of(source.lines()), options.date_order):
        yield read_game(block, options, date_order)


def _dates_in(block: Block) -> Iterator[str]:
    for row in (*block.shared, *block.rows):
        if row.kind == "date":
            with suppress(UkarecError):
                yield read_text(row.value) or ""


def _with_date_order(blocks: Iterable[Block], given: str | None) -> Iterator[tuple[Block, str | None]]:
    """From a date that could be read either way, games wait for the later dates, which may settle it."""
    waiting: list[Block] = []
    dates: set[str] = set()
    size, failure = 0, None
    try:
        for block in blocks:
            own = [] if given else list(_dates_in(block))
            dates.update(date for date in own if settle_order([date]))
            if not waiting and not any(map(is_ambiguous, own)):
                yield block, given
                continue
            waiting.append(block)
            size += block.size
            if size > limits.RECORD_CHARACTERS:
                order = settle_order(dates)
                yield from ((held, order) for held in waiting)
                waiting, size = [], 0
    except Unreadable as error:
        failure = error
    order = settle_order(dates)
    yield from ((held, order) for held in waiting)
    if failure:
        raise failure
