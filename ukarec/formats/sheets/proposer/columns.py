"""A column as the proposer sees it: what its heading says, and what kind of thing its cells hold."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ukarec.formats.dates import is_date, is_day_of_no_year
from ukarec.formats.grids.grid import Row, Spanned
from ukarec.formats.sheets.mapping import ColumnMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE, UNEXPLAINED
from ukarec.formats.sheets.proposer.vocabulary import (
    FIGURES,
    LOST,
    WHO,
    WON,
    Wording,
    heading_words,
    told_wording,
    wording_of,
)
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.lines import DITTO
from ukarec.formats.sheets.reader.roster import written_side
from ukarec.model.names import is_bye

EMPTY, COUNT, SCORES, DATE, TIME, VERDICT, MEETING, PAIRS, NAME, PROSE = (
    "empty", "count", "scores", "date", "time", "verdict", "meeting", "pairs", "name", "prose"
)  # fmt: skip
NAMES = (NAME, PAIRS)
#: `A`, `Away` or `x`: an absence among results, and otherwise a name.
_ABSENT = "absent"
#: Headings whose role depends on what is under them. Under anything else it is the one after "".
_BY_KIND = {
    "played": {DATE: "date", "": ""},
    "time": {DATE: "stamp"},
    "week": {DATE: "date"},
    "match": {NAME: "", PAIRS: ""},
    "game": {MEETING: "match"},
    "seat": {COUNT: ""},
    "mark": {COUNT: ""},
    WON: {COUNT: "", NAME: "side", PAIRS: "side"},
    LOST: {NAME: "side", PAIRS: "side", "": ""},
}
_LIKE_A_SCORE = re.compile(r"\d\d? ?(?:-+|/|to|v| ) ?\d\d?|(?=.*\?)[\d?]+(?: ?(?:-|to) ?[\d?]+)+")


@lru_cache(maxsize=4096)
def kind_of(text: str) -> str:
    figures, words = cells.verdict_in(text)
    if is_bye(text):
        return VERDICT
    if re.fullmatch(r"[+-]?\d{1,4}(?:[.,]\d+)?", cells.plain(figures)):
        return COUNT
    if re.fullmatch(r"(?!1[01]:[01]\d|\d:1[01])\d\d?:\d\d(?::\d\d)?|\d\d?(?:[.:]\d\d)? ?[ap]m", cells.plain(text)):
        return TIME
    if cells.scores_in(figures) or _LIKE_A_SCORE.fullmatch(cells.plain(figures)):
        return SCORES
    if is_date(text) or is_day_of_no_year(text):
        return DATE
    if words == {"absent"}:
        return _ABSENT
    if words or cells.plain(text) in ("y", "n", "yes", "no", "true", "false"):
        return VERDICT
    if "@" in text.replace(" @ ", "") or len(text.split()) > 9 or text.startswith(("=", "http")):
        return PROSE
    return MEETING if cells.VERSUS.search(text) else PAIRS if len(written_side(text).names) > 1 else NAME


def _kind_of_most(texts: Sequence[str]) -> str:
    """A few words such as `bye` among figures or names do not make a column of results."""
    kinds = Counter(map(kind_of, texts))
    verdicts, absences = kinds.pop(VERDICT, 0), kinds.pop(_ABSENT, 0)
    if absences and not kinds.keys() & {COUNT, SCORES} and (kinds or not verdicts):
        kinds[NAME if kinds or len(set(texts)) > 1 else EMPTY] += absences
    if verdicts > 3 * kinds.total() or (verdicts > kinds.total() and not kinds.keys() & {COUNT, SCORES}):
        return VERDICT
    return kinds.most_common(1)[0][0] if kinds else EMPTY


@dataclass(eq=False)
class SeenColumn:
    source: ColumnMapping
    #: Its heading, with any that is merged over it.
    title: str
    #: Its cell in each of the first rows.
    cells: list[str]
    kind: str
    role: str = ""
    side: str = ""
    number: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    pinned: str = ""
    is_told: bool = False
    #: Whether its role or side rests on more than a usual heading.
    is_guessed: bool = False
    #: Whether each name has its partner's in the row below.
    is_stacked: bool = False
    meaning: str = UNEXPLAINED

    @property
    def at(self) -> int:
        return self.source.at

    @property
    def words(self) -> str:
        return heading_words(self.title)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def numbers(self) -> list[int | None]:
        return [cells.whole_number(cells.verdict_in(cell).figures) for cell in self.cells]

    @property
    def headed_side(self) -> str:
        """The side that its heading names, whatever it was told."""
        return own.side if (own := wording_of(self.title)) else ""

    def take(self, wording: Wording | None) -> None:
        self.role, self.side, self.number, labels, self.pinned = wording or Wording("")
        self.labels = dict(labels)

    def guess(self, role: str, side: str = "", **labels: str) -> None:
        if not self.is_told:
            self.take(Wording(role, side, labels=tuple(labels.items())))
            self.is_guessed = True

    def mapped(self) -> ColumnMapping:
        labels = {kind: text for kind, text in self.labels.items() if kind != "hand" and self.meaning != UNEXPLAINED}
        return self.source.model_copy(update={"meaning": self.meaning, "of": labels})


def titles_of(columns: Sequence[ColumnMapping]) -> list[str]:
    """On two rows of headings, a merged `Hand 1` stands over both `Score` and `Called`."""
    titles, over, counts = [], "", Counter(column.heading for column in columns)
    for column in columns:
        over, bottom = column.above or over, column.heading
        both = f"{over} {bottom}"
        joined = wording_of(both) if over != bottom and over and bottom else None
        is_one = joined and wording_of(bottom) and (not joined.labels or counts[bottom] > 1)
        is_of_over = over and bottom and not wording_of(bottom) and (joined or counts[bottom] > 1) and over != bottom
        titles.append(both if is_one or is_of_over else bottom or column.above)
    return titles


def seen_columns(columns: Sequence[ColumnMapping], rows: Sequence[Row], told: Mapping[int, str]) -> list[SeenColumn]:
    """Each with the role that it was told, or else that its heading gives it."""
    seen: list[SeenColumn] = []
    for column, title in zip(columns, titles_of(columns), strict=True):
        texts = [row.cell(column.at) for row in rows]
        texts = ["" if cells.says_nothing(text) or text in DITTO else text for text in texts]
        one = SeenColumn(column, title, texts, _kind_of_most([text for text in texts if text]))
        # Under Name, `Lee, Ann` is one person.
        if one.kind == PAIRS and wording_of(title) == Wording("name"):
            one.kind = _kind_of_most([text.replace(",", " ") for text in one.filled])
        if column.at in told:
            one.take(told_wording(told[column.at]))
            one.is_told = bool(one.role)
        else:
            one.take(wording_of(title))
            read_by_kind(one)
            # A slip in a few cells is for the reader to report. Names under Score mean that it is no score.
            has_figures = any(kind_of(cell) in (COUNT, SCORES) for cell in one.filled)
            if len(one.filled) > 2 and one.kind in NAMES and not (has_figures or fits_its_cells(one)):
                one.take(None)
            for before in seen[-1:]:
                _read_by_the_left(one, before)
        seen.append(one)
    for one in (one for one in seen if one.at not in told):
        _read_by_company(one, seen)
    # Names one under another that share a merged score are partners.
    if any(isinstance(cell, Spanned) for one in seen if one.kind in (COUNT, SCORES) for cell in one.cells):
        for one in (one for one in having(seen, "side", "pair") if one.kind == NAME):
            one.is_stacked = any(isinstance(cell, Spanned) for score in having(seen, *FIGURES) for cell in score.cells)
    return seen


def read_by_kind(column: SeenColumn) -> None:
    """Some headings mean one thing over numbers and another over names."""
    roles, is_a_flag = _BY_KIND.get(column.role, {}), column.kind == COUNT and set(column.numbers) <= {0, 1, None}
    if column.role in (WON, LOST) and column.kind in NAMES:
        column.side = column.role
    if WON in (column.role, column.side) and (is_a_flag or column.kind == VERDICT) and column.role in (WON, "side"):
        column.take(Wording(WON, labels=tuple(column.labels.items())))
    else:
        column.role = roles.get(column.kind, roles.get("", column.role))
    if column.role == "side" and column.labels:
        column.role = "score"
    if column.words == "against" and column.kind == COUNT:
        column.role = "against"
    # A day with no year is kept as the event, as it is in a heading.
    if column.role == "date" and column.filled and all(is_day_of_no_year(c) and not is_date(c) for c in column.filled):
        column.role = "event"
    is_versus = {cells.plain(text).rstrip(".") for text in column.filled or [column.title]} <= {"v", "vs"}
    if is_versus and column.role in ("", "opponents"):
        column.role = IGNORE


def fits_its_cells(column: SeenColumn) -> bool:
    if column.role in (*FIGURES, "against", "tricks", "hand", "loners"):
        return column.kind in (COUNT, SCORES, VERDICT, EMPTY, TIME) or (column.kind == DATE and not column.is_guessed)
    if column.role in ("name", "surname", "player", "partner", "dealer", "caller"):
        return column.kind not in (DATE, TIME, SCORES, PROSE)
    return column.role not in ("date", "time") or column.kind in (DATE, TIME, EMPTY)


def _read_by_the_left(column: SeenColumn, before: SeenColumn) -> None:
    """A heading that is merged over two columns leaves the second blank."""
    is_merged = before.at == column.at - 1 and before.kind == column.kind in (NAME, COUNT) and not column.title
    if is_merged and before.role in ("side", "score", "points", "opponents"):
        column.take(Wording(before.role, before.side, labels=tuple(before.labels.items())))


def _read_an_initial(column: SeenColumn, columns: list[SeenColumn]) -> None:
    """Beside Home and Away, `H` and `A pts` are their scores. So is `W pts` beside Winners, unless there is a B."""
    initial, _, rest = heading_words(column.source.heading).partition(" ")
    own, over = wording_of(rest or "score"), wording_of(column.title.removesuffix(column.source.heading))
    if len(initial) != 1 or column.kind in NAMES or not own or own.role not in FIGURES:
        return
    named = [one for one in having(columns, *WHO) if one.side and re.match("home|away|visit|winn|los", one.words)]
    if all(heading_words(one.source.heading).partition(" ")[0] != "b" for one in columns):
        for side in {one.side for one in named if one.words[0] == initial}:
            column.take(Wording(own.role, side, labels=over.labels if over else own.labels))


def _read_by_company(column: SeenColumn, columns: list[SeenColumn]) -> None:
    """Some headings mean one thing or another by the rest."""
    _read_an_initial(column, columns)
    if column.words.isdecimal():
        # A bare number heads a round or a hand only in a run of them.
        if all(one.words not in (str(column.number - 1), str(column.number + 1)) for one in columns):
            column.take(None)
    elif column.words == "home club" and any(one.side == "2" for one in having(columns, *WHO)):
        column.take(Wording("side", "1"))
    elif column.role == "stamp":
        column.role = "time" if having(columns, "date") else "date"
    elif column.role == "week" and having(columns, "date"):
        column.role = "session"
    elif column.role == "outcome" and column.kind == SCORES:
        column.role = "outcome" if any(one.labels == column.labels for one in having(columns, "score")) else "score"
    elif column.role == "name" and column.kind == COUNT and any(one.kind in NAMES for one in columns):
        column.take(Wording("number" * _numbers_the_entrants(column, columns)))
    elif column.kind == COUNT and not column.role and _numbers_the_entrants(column, columns):
        column.role = "number"
    elif (
        column.kind == COUNT and not column.role and is_sum(column, [c for c in having(columns, *FIGURES) if c.labels])
    ):
        column.role = "total"
    elif column.kind == VERDICT and not column.title and not column.role:
        # Between the two sides, `beat` needs no heading.
        sides = [one.at for one in having(columns, "side", "pair", "team")]
        column.role = "outcome" if len(sides) == 2 and sides[0] < column.at < sides[1] else ""


def _numbers_the_entrants(column: SeenColumn, columns: list[SeenColumn]) -> bool:
    """Whether partners or opponents are written as numbers, which this column gives to the names."""
    cited = {n for one in having(columns, "partner", "opponents") if one.kind == COUNT for n in one.numbers if n}
    named = [
        one for one in having(columns, "name", "team", "pair") if one.kind in NAMES and abs(one.at - column.at) < 3
    ]
    return (
        bool(cited and named) and cited <= set(column.numbers) and len(set(column.filled)) == len(set(named[0].filled))
    )


def is_sum(column: SeenColumn, others: list[SeenColumn]) -> bool:
    sums = [sum(filter(None, row)) for row in zip(*(one.numbers for one in others), strict=True)]
    return len(others) > 1 and sum(a == b for a, b in zip(sums, column.numbers, strict=True)) * 3 > len(sums) * 2


def having(columns: Sequence[SeenColumn], *roles: str) -> list[SeenColumn]:
    return [column for column in columns if column.role in roles]


def are_teams(columns: Sequence[SeenColumn]) -> bool:
    """Whether at least half of the sides in some columns have one name or number, and are not headed Players."""
    if any(column.pinned == "team name" for column in columns):
        return True
    written = (cell for column in columns if not column.is_stacked for cell in column.filled)
    sides = (side for cell in written for side in (cells.VERSUS.split(cell) if kind_of(cell) == MEETING else [cell]))
    texts = {cells.plain(side): side for side in sides if not is_bye(side)}
    singles = sum(kind_of(text) != PAIRS for text in texts.values())
    is_of_players = any("players" in column.words for column in columns)
    return singles == len(texts) > 0 if is_of_players else singles * 2 >= len(texts) > 0
