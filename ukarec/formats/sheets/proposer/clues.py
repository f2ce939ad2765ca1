"""What cells and parts of headings suggest, where a heading is not a usual one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby, pairwise

from ukarec.formats.sheets.proposer.arranging import DECIDING, copied
from ukarec.formats.sheets.proposer.columns import (
    COUNT,
    DATE,
    MEETING,
    NAMES,
    TIME,
    VERDICT,
    SeenColumn,
    fits_its_cells,
    having,
    read_by_kind,
)  # fmt: skip
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, LOST, WHO, WON, wording_of
from ukarec.formats.sheets.reader.cells import plain, split_pair

Columns = list[SeenColumn]
_MOST_COLUMNS, _MOST_WORDS = 12, 6
#: Parts of words that make a role likelier. The cells must still fit it.
_HINTS = {
    "round": r"\b(?:round|rnd|rd|heat)\b",
    "table": r"\b(?:table|tbl|board|court)\b",
    "game": r"\b(?:game|match|leg)(?: no| number| id|$)",
    "aside": r"\b(?:venue|played at|hall|location|notes?|comments?|remarks?|scorer|referee|(?:kept|sent|entered) by)\b",
    "score": r"scor|\bp(?:oin)?ts?\b|peg|mark|tally|\btot",
    "opponents": r"\bopp|against|\bvs?\b|versus|their|them|conced",
    "partner": "partner|mate|with",
    WON: r"^w[a-d]?\b|\bw[io]n|victor|champ",
    LOST: r"^l[a-d]?\b|\blos|beat|defeat",
}


def hints(column: SeenColumn, role: str) -> bool:
    return bool(re.search(_HINTS[role], column.words))


def names_in(column: SeenColumn) -> set[str]:
    return {plain(name) for cell in column.filled for name in split_pair(cell)}


def overlap(one: SeenColumn, two: SeenColumn) -> float:
    ours, theirs = names_in(one), names_in(two)
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def open_columns(columns: Columns, *kinds: str) -> Columns:
    """Those of some kinds that have no role, or one that may be wrong."""
    roles = {"", *DECIDING} - {"won by", "surname", "side of"}
    if not having(columns, "hand", "trump", "tricks"):
        roles |= {"dealer", "caller"}
    return [one for one in columns if one.kind in kinds and one.role in roles and not one.labels][:_MOST_COLUMNS]


def name_columns(columns: Columns) -> Columns:
    """Those that may say who played, in most rows."""
    rows = max((len(one.filled) for one in columns), default=0)
    found = open_columns(columns, *NAMES) + [one for one in having(columns, *WHO) if one.kind in (COUNT, VERDICT)]
    least = 0 if having(columns, "hand") else rows / 2
    return sorted((one for one in found if len(one.filled) > least and not hints(one, "aside")), key=lambda c: c.at)


def by_parts_of_headings(given: Sequence[SeenColumn]) -> Columns:
    """`user_name` may mean what Name does. The longest usual part of a heading that fits the cells is taken."""
    columns = copied(given)
    for column in (one for one in columns if not one.role and one.filled):
        words = column.words.split()[:_MOST_WORDS]
        # The last word of a heading is more often its noun.
        parts = (part for size in range(len(words) - 1, 0, -1) for part in reversed(list(combinations(words, size))))
        for part in (" ".join(part) for part in parts if len("".join(part)) > 2):
            column.take(wording_of(part))
            read_by_kind(column)
            is_taken = column.role not in DECIDING and any(one is not column for one in having(columns, column.role))
            if column.role and fits_its_cells(column) and not is_taken:
                column.is_guessed = True
                break
            column.take(None)
    return columns


def with_occasions(given: Sequence[SeenColumn]) -> Columns:
    """The columns, with those that tell when and where, or who won."""
    columns = copied(given)
    first_name = next((one.at for one in columns if one.kind in (*NAMES, MEETING)), 0)
    for column in (
        one for one in having(columns, "side") if one.side == WON and _names_a_side_of_its_row(one, columns)
    ):
        column.guess("won by")
    for column in (one for one in having(columns, "won by") if one.kind in NAMES and not having(columns, "hand")):
        if not _names_a_side_of_its_row(column, columns) and len([one for one in columns if one.kind in NAMES]) < 4:
            column.guess("side", WON)
    for column in (one for one in columns if not one.role and one.filled):
        role = {DATE: "date", TIME: "time", MEETING: "match"}.get(column.kind, "")
        hinted = [one for one in ("round", "table", "game") if hints(column, one) and not hints(column, "score")]
        if column.kind in NAMES and _names_a_side_of_its_row(column, columns):
            role = "won by"
        elif hinted and (column.kind == COUNT or hinted == ["round"]):
            role = hinted[0]
        elif column.kind == COUNT and column.at < first_name:
            role = _counter(column)
        if role and not having(columns, role):
            column.guess(role)
            read_by_kind(column)
    return columns


def _names_a_side_of_its_row(column: SeenColumn, columns: Columns) -> bool:
    """By a name that the row has already, or by a word of the sides' headings."""
    others = [one for one in columns if one.kind in (*NAMES, MEETING) and one.at < column.at]
    if len(others) + any(one.kind == MEETING for one in others) < 2:
        return False
    firsts = {at: names[0] for at, cell in enumerate(column.cells) if (names := split_pair(plain(cell)))}
    named = sum(any(name in plain(one.cells[at]) for one in others) for at, name in firsts.items())
    words = {word for one in others for word in one.words.split()}
    is_by_heading = all(name.split()[0] in words for name in firsts.values())
    is_hinted = hints(column, WON) and not any(hints(one, LOST) for one in columns if one.kind in NAMES)
    return named * 5 >= len(firsts) * 4 or (len(names_in(column)) < 4 and (is_by_heading or is_hinted))


def _counter(column: SeenColumn) -> str:
    """Rounds rise slowly down a sheet, and tables start again with each."""
    numbers = [number for number, _ in groupby(filter(None, column.numbers))]
    if len(numbers) < 2 or numbers[0] != 1 or any(two not in (1, one + 1) for one, two in pairwise(numbers)):
        return ""
    if numbers.count(1) > 1:
        return "table"
    return "" if len(numbers) == len(column.filled) else "round"


def runs_of(column: SeenColumn) -> int:
    """How many rows in a row mostly have one value."""
    lengths = Counter(len(list(run)) for _, run in groupby(column.cells))
    length, count = lengths.most_common(1)[0] if lengths else (0, 0)
    return length if count * 5 >= lengths.total() * 4 and count > 1 else 0


def has_games(columns: Columns) -> bool:
    """Whether its headings already give a row several games or rounds."""
    results = having(columns, *FIGURES, "outcome", "won")
    return any(one.labels for one in results) or sum(bool(one.number) for one in results) > 2
