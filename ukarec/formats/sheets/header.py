"""Find a sheet's row of headings, and tell its layout from them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from ukarec.cards import SEAT_NAMES
from ukarec.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.formats.entry import ReadOptions
from ukarec.formats.sheets.cells import looks_numeric, plain, says_nothing, split_pair
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.vocabulary import USUAL, field_of, heading_words

PER_GAME, PER_HAND, PER_PLAYER = "game", "hand", "player"
SCORE_KINDS = ("final", "score", "points", "total")
ROWS_SEARCHED = 40
IGNORE = "ignore"

_MOST_HEADINGS = 400
_ROWS_SAMPLED = 20
_OF_A_HAND = {"dealer", "caller", "trump", "alone", "tricks", "tricks 1", "tricks 2", "turn-up"}
_NAME_FIELD = re.compile(r"name|partner|opponents?|(?:seat|player|pair|opponent) \w")
#: What a heading that is written several times stands for.
_REPEATED = {
    "opponent": "opponent {}", "pair": "pair {}", "won by": "pair {}", "score": "score {}", "points": "points {}",
    "total": "total {}", "mark": "hand {} mark", "caller": "hand {} mark",
}  # fmt: skip


@dataclass
class Header:
    """`layout` is None for headings that are nearly a score sheet's, and `lacks` then has the usual ones missing."""

    rows: Sequence[Row]
    headings: Sequence[str]
    columns: dict[str, int]
    #: The two pairs, when their names head the score columns.
    pairs: Sequence[str] = ()
    layout: str | None = None
    lacks: Sequence[str] = ()
    #: A likelier remedy than adding what it lacks.
    advice: str = ""

    @cached_property
    def name_fields(self) -> list[str]:
        return [field for field in self.columns if _NAME_FIELD.fullmatch(field)]

    @cached_property
    def hand_numbers(self) -> list[int]:
        """The hands that have columns of their own."""
        return sorted({int(field.split()[1]) for field in self.columns if re.match(r"hand \d", field)})

    @cached_property
    def pairs_1_with_3(self) -> bool:
        return any(re.findall("[0-9]+", heading_words(heading)) == ["1", "3"] for heading in self.headings)

    @property
    def unread(self) -> list[int]:
        read = set(self.columns.values())
        return [column for column, heading in enumerate(self.headings) if heading and column not in read]

    def has_scores(self, kind: str) -> bool:
        return kind in self.columns or sum(f"{kind} {side}" in self.columns for side in "12NES") >= 2

    @property
    def complaint(self) -> str:
        """Why a header with no layout is not enough."""
        if self.advice:
            return self.advice
        unread = [self.headings[column] for column in self.unread]
        odd = f" These headings were not understood: {listed(map(quoted, unread[:8]))}." if unread else ""
        example = quoted(f"{unread[0][:30] if unread else 'Your heading'}={self.lacks[0]}")
        return (
            f"This looks like a score sheet, but it has no column for {listed(self.lacks)}.{odd} "
            f"Add what is missing, or say what a heading means with --column, such as --column {example}."
        )


def column_meanings(columns: Mapping[str, str]) -> dict[str, str]:
    """The field for each heading that `--column` names."""
    meanings = {}
    for odd, usual in columns.items():
        field = IGNORE if plain(usual) == IGNORE else field_of(usual)
        if field is None:
            raise UkarecError(
                f"--column cannot read {quoted(odd)} as {quoted(usual)}, which is not a usual heading."
                f"{did_you_mean(usual, USUAL)} Some usual ones are {listed(USUAL)}; {IGNORE} leaves a column out."
            )
        meanings[plain(odd)] = field
    return meanings


def find_header(rows: Sequence[Row], options: ReadOptions) -> Header | None:
    """The first row that heads a layout, or failing that the first that nearly does."""
    meanings, nearly = column_meanings(options.columns), None
    for index, row in enumerate(rows[:ROWS_SEARCHED]):
        if len(row.filled) < 2:
            continue
        below = rows[index + 1 : index + 2 + _ROWS_SAMPLED]
        found = [_header([row], row.cells, below, meanings, options)]
        if below and (stacked := _stacked(row, below[0])):
            found.insert(0, _header([row, below[0]], stacked, below[1:], meanings, options))
        for header in found:
            if header.layout:
                return header
        nearly = nearly or next((header for header in found if header.lacks), None)
    return nearly


def _stacked(upper: Row, lower: Row) -> list[str] | None:
    """Headings on two rows, where a merged `Hand 1` stands over `Score` and `Called`."""
    headings, over, spans = [], "", 0
    for top, bottom in zip_longest(upper.cells[:_MOST_HEADINGS], lower.cells[:_MOST_HEADINGS], fillvalue=""):
        over = top or over
        joined = f"{over} {bottom}"
        fits = over and bottom and not looks_numeric(bottom) and field_of(bottom) and field_of(joined)
        spans += bool(fits and not top)
        headings.append(joined if fits else bottom or top)
    return headings if spans >= 2 else None


def _header(
    rows: list[Row], headings: Sequence[str], below: Sequence[Row], meanings: dict[str, str], options: ReadOptions
) -> Header:
    headings = headings[:_MOST_HEADINGS]
    told = {column: meanings[plain(heading)] for column, heading in enumerate(headings) if plain(heading) in meanings}
    guessed = {column: field_of(heading) for column, heading in enumerate(headings) if column not in told}
    # The user's word comes first, as the first column for a field is the one read.
    fields = {column: field for column, field in (told | guessed).items() if field and field != IGNORE}
    header = Header(rows, headings, {})
    if not fields:
        return header
    samples = {
        column: [row.cell(column) for row in below if not says_nothing(row.cell(column))]
        for column in range(len(headings))
    }
    _number_repeats(fields, headings)
    _settle_sides(fields, samples, headings)
    for column, field in fields.items():
        is_a_score = field == "opponent" and _mostly_numbers(samples[column])
        header.columns.setdefault("against" if is_a_score else field, column)
    _settle_synonyms(header, samples)
    _choose_layout(header, samples, options.fallback_rules.players, bool(told))
    return header


def _number_repeats(fields: dict[int, str], headings: Sequence[str]) -> None:
    """Tell apart `Pair, Score, Pair, Score` and `Player, Partner, Player, Partner` by their order."""
    counts = Counter((field, plain(headings[column])) for column, field in fields.items())
    seen: Counter[str] = Counter()
    for column, field in sorted(fields.items()):
        if field in _REPEATED and counts[field, plain(headings[column])] > 1:
            seen[field] += 1
            fields[column] = _REPEATED[field].format(seen[field])
    people = sorted(column for column, field in fields.items() if re.fullmatch(r"name|partner( \d)?|player \d", field))
    if len(people) == 4 and not all(fields[column].startswith("player") for column in people):
        fields.update({column: f"player {number}" for number, column in enumerate(people, 1)})


def _mostly_numbers(cells: list[str]) -> bool:
    return sum(map(looks_numeric, cells)) * 2 > len(cells)


def _settle_sides(fields: dict[int, str], samples: dict[int, list[str]], headings: Sequence[str]) -> None:
    """A column headed only `NS` or `Team 1` holds that side's names or its score."""
    present = set(fields.values())
    for column, field in list(fields.items()):
        if not field.startswith("side"):
            continue
        side, cells = field[-1], samples[column]
        unused = [kind for kind in ("score", "points") if f"{kind} {side}" not in present]
        has_names = present & {"seat N", "player 1", "pair 1"}
        if heading_words(headings[column]).startswith("winn") and not any(
            heading_words(heading).startswith("los") for heading in headings
        ):
            fields[column] = "won by"
        elif unused and (_mostly_numbers(cells) if cells else len(unused) == 2 and (has_names or "hand" in present)):
            is_team_number = len(unused) == 1 and not present & {"hand", *_OF_A_HAND}
            fields[column] = f"pair {side}" if is_team_number else f"{unused[0]} {side}"
        else:
            fields[column] = f"pair {side}"


def _settle_synonyms(header: Header, samples: dict[int, list[str]]) -> None:
    """Give the fields whose meaning depends on the other columns their final names."""
    columns = header.columns

    def rename(old: str, new: str) -> None:
        if old in columns and new not in columns:
            columns[new] = columns.pop(old)

    if "day" in columns and all(re.search(r"\d\D+\d", cell) for cell in samples[columns["day"]]):
        rename("day", "date")
    rename("opponent", "opponents")
    lists_players = columns.keys() >= {"name", "round", "table"}
    is_of_games = not columns.keys() & {"hand", "caller"}
    if is_of_games and "name" in columns and "partner" not in columns:
        rename("won by", "team")
    if is_of_games and (columns.keys() & {"partner", "team"} or lists_players):
        rename("player 1", "name")
        for kind in ("score", "points"):
            numbered = [field for field in columns if re.fullmatch(rf"{kind} \d+", field)]
            for field in numbered if len(numbered) > 2 else ():
                rename(field, f"hand {field.split()[1]} score")
        for kind in SCORE_KINDS:
            rename(kind, "total")
            rename(f"{kind} 1", "total")
            rename(f"{kind} 2", "against")
    elif (
        "against" in columns
        and "name" not in columns
        and (kind := next((kind for kind in SCORE_KINDS if kind in columns), ""))
    ):
        rename(kind, f"{kind} 1")
        rename("against", f"{kind} 2")
    elif not any(map(header.has_scores, SCORE_KINDS)):
        named = [column for column in header.unread if len(split_pair(header.headings[column])) == 2]
        if len(named) == 2 and all(_mostly_numbers(samples[column]) for column in named):
            header.pairs = [header.headings[column] for column in named]
            columns.update({"score 1": named[0], "score 2": named[1]})
        elif not columns.keys() & {"hand", *_OF_A_HAND}:
            rename("outcome", "score")


def _choose_layout(header: Header, samples: dict[int, list[str]], players: int, told: bool) -> None:
    columns = header.columns
    of_a_hand = columns.keys() & _OF_A_HAND
    scored = any(map(header.has_scores, SCORE_KINDS))
    two_scores = any(header.has_scores(kind) and kind not in columns for kind in SCORE_KINDS)
    hand_signs = len(of_a_hand) + ("hand" in columns) + scored + two_scores + ("game" in columns)
    pairs = [
        field
        for field in ("pair 1", "pair 2", "opponents")
        if field in columns and (players < 4 or _holds_pairs(samples[columns[field]]))
    ]
    names = sum(not field.startswith(("pair", "opponents")) for field in header.name_fields) + 2 * len(pairs)
    if of_a_hand or "hand" in columns:
        has_result = scored or of_a_hand & {"tricks", "tricks 1"}
        if hand_signs >= 3 or (hand_signs == 2 and has_result and columns.keys() & {"hand", "caller"}):
            header.layout = PER_HAND
            return
    at_a_table = columns.keys() >= {"name", "round", "table", "total"}
    if columns.keys() & {"partner", "team", "opponents", "opponent 1", "opponent 2"} or (at_a_table and names == 1):
        layout, lacks = PER_PLAYER, _per_player_lacks(header)
        near = names >= 3 or len(header.hand_numbers) >= 3 or at_a_table
    else:
        layout, lacks = PER_GAME, _per_game_lacks(header, players, len(pairs))
        near = names >= 3 or (two_scores and (bool(pairs) or not columns.keys() & {"pair 1", "pair 2"}))
    if not lacks:
        header.layout = layout
        if layout == PER_GAME:
            # Such a column is of another table, like standings kept beside the games.
            columns.pop("name", None)
            del header.name_fields
    elif len(of_a_hand) >= 2:
        header.lacks = ["points"]
    elif layout == PER_GAME and scored and (advice := _too_few_names(header, players, len(pairs))):
        header.lacks, header.advice = lacks, advice
    elif near or told:
        header.lacks = lacks


def _too_few_names(header: Header, players: int, pairs: int) -> str:
    """What to do about a sheet of four-handed games that has one name for each side."""
    if players < 4 or sorted(header.name_fields) not in (["pair 1", "pair 2"], ["player 1", "player 2"]):
        return ""
    headings = [header.headings[header.columns[field]] for field in header.name_fields]
    # Home and Away could be any sport's.
    if pairs == 2 or not all(re.match("p|team", heading_words(heading)) for heading in headings):
        return ""
    return (
        f"This looks like a score sheet, but {listed(map(quoted, headings))} do not name four players. Write each "
        "pair as Ann & Bob under Pair 1 and Pair 2 or, if the games were for two, add --rule players=2."
    )


def _holds_pairs(cells: list[str]) -> bool:
    return not cells or any(len(split_pair(cell)) == 2 for cell in cells)


def _per_player_lacks(header: Header) -> list[str]:
    columns = header.columns
    lacks = [field for field in ("name", "team" if "team" in columns else "partner") if field not in columns]
    if not columns.keys() & {"opponents", "table", "game"}:
        lacks += [field for field in ("opponent 1", "opponent 2") if field not in columns]
    return lacks if "total" in columns or "hand 1 score" in columns else [*lacks, "total"]


def _per_game_lacks(header: Header, players: int, pairs: int) -> list[str]:
    columns = header.columns
    seats = {2: "NS", 3: "NES", 4: "NESW"}[players]
    if any(field.startswith("seat ") and field != "seats known" for field in columns):
        lacks = [SEAT_NAMES[seat] for seat in seats if f"seat {seat}" not in columns]
    elif any(field.startswith("player") for field in columns):
        lacks = [f"player {number}" for number in range(1, players + 1) if f"player {number}" not in columns]
    else:
        lacks = [] if pairs == 2 else [pair for pair in ("pair 1", "pair 2") if pair not in columns] or ["player 1"]
    if any(map(header.has_scores, SCORE_KINDS)):
        return lacks
    kind = next((kind for kind in SCORE_KINDS if columns.keys() & {f"{kind} 1", f"{kind} 2"}), "score")
    return lacks + [f"{kind} {side}" for side in "12" if f"{kind} {side}" not in columns]
