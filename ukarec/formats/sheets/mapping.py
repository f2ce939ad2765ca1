"""The third step: give each column its field, by its heading, its cells and the other columns."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ukarec.formats.dates import is_date
from ukarec.formats.sheets.cells import VERSUS, plain, says_nothing, scores_in, split_pair, verdict_in
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.header import (
    MOST_HEADINGS,
    NAME_FIELD,
    OF_A_HAND,
    OPPONENTS,
    ROWS_SAMPLED,
    SCORE_KINDS,
    Columns,
    Header,
)
from ukarec.formats.sheets.layouts import choose_layout
from ukarec.formats.sheets.meanings import IGNORE
from ukarec.formats.sheets.vocabulary import field_of, side_named_first
from ukarec.model.rules import Rules

_OF_ONE_GAME = re.compile(r"(?:final|score|points|total)(?: \w)?|hand \d+ \w+|against|won by|outcome")
_VERB = re.compile(r"beats?|bt|defeated|def\.?|lost to|(?:beaten|defeated) by")
#: What a heading that is written several times stands for.
_REPEATED = {name: name + " {}" for name in ("opponent", "pair", "score", "points", "total", "table", "partner")} | {
    "won by": "side {}", "team": "team {}", "mark": "hand {} mark", "caller": "hand {} mark",
}  # fmt: skip


def header_of(
    rows: Sequence[Row],
    headings: Sequence[str],
    below: Sequence[Row],
    told: Mapping[int, str],
    rules: Rules,
    known: Collection[str],
) -> Header:
    """`known` has the fields that a title or the worksheet's name gives."""
    headings = headings[:MOST_HEADINGS]
    samples = [
        [row.cell(at) for row in below if not says_nothing(row.cell(at)) and row.cell(at) != headings[at]]
        for at in range(len(headings))
    ]
    header = Header(rows, headings, samples, told)
    fields = _fields_of(header)
    header.shared = {column for column in range(len(headings)) if ": " not in fields.get(column, "")}
    for label, group in _grouped(fields).items():
        _settle_sides(header, group)
        # A score that a row's games share is their sum, and a winner is the match's.
        for column in [at for at in group if label and at in header.shared and _OF_ONE_GAME.fullmatch(group[at])]:
            is_sum = group[column] in SCORE_KINDS and not label.startswith("name")
            group[column] = "sum" if is_sum else "team" if header.words(column) == "team" else "standing"
        columns = header.groups[label] = {name: at for at, name in reversed(group.items()) if name != "standing"}
        _settle_synonyms(header, columns, rules.players, bool(label or known))
        _follow_the_sides(header, columns)
    choose_layout(header, rules, known)
    return header


def _fields_of(header: Header) -> dict[int, str]:
    # The user's word comes first, as the first column for a field is the one read.
    worded = dict(header.told) | {at: heading for at, heading in enumerate(header.headings) if at not in header.told}
    fields = {column: name for column, text in worded.items() if text != IGNORE and (name := field_of(text))}
    # A bare number heads a hand or a round only in a run of them, as it may be a year.
    bare = {int(words): at for at in fields if (words := header.words(at)).isdecimal() and at not in header.told}
    for number in bare.keys() - {1} - {other + step for other in bare for step in (-1, 1)}:
        del fields[bare[number]]
    # Played heads dates or counts, but also yes and no.
    for column in [at for at in fields if header.words(at) == "played" and at not in header.told]:
        if not re.search(r"\d", "".join(header.samples[column])):
            del fields[column]
    _read_timestamps(header, fields)
    _read_by_company(header, fields)
    for settle in (_read_by_cells, _number_repeats, _read_blank_headings, _label_numbered_games, _label_players):
        settle(header, fields)
    return fields


def _read_by_cells(header: Header, fields: dict[int, str]) -> None:
    """Some headings mean one thing over numbers and another over names."""
    fields |= {at: "against" for at in fields if header.words(at) == "against" and header.holds_counts(at)}
    fields |= dict.fromkeys(filter(header.is_of_standings, fields), "standing")
    # Beside the players' names, `Player #` is their number.
    names = [column for column, name in fields.items() if name == "name" and column not in header.told]
    for column in filter(header.holds_counts, names) if not all(map(header.holds_counts, names)) else ():
        del fields[column]
    sides = {header.words(column): column for column in fields if not header.holds_counts(column)}
    if sides.keys() >= {"won", "lost"}:
        fields |= {sides["won"]: "side 1", sides["lost"]: "side 2"}


def _read_by_company(header: Header, fields: dict[int, str]) -> None:
    """Beside Home and Away, `H` and `A` are their scores. Beside a partner, the captain is the other player."""
    words = {header.words(at): at for at in range(len(header.headings)) if at not in header.told}
    for word in [word for word in words if re.match(r"(?:home|away|visitors?)\b", word) and "b" not in words]:
        if word[0] in words and header.holds_counts(words[word[0]]):
            fields[words[word[0]]] = f"score {side_named_first(word)}"
    present = set(fields.values())
    if "captain" in words and present & {"partner", "player 2"} and not present & {"name", "player 1"}:
        fields[words["captain"]] = "name" if "partner" in present else "player 1"


def _read_timestamps(header: Header, fields: dict[int, str]) -> None:
    """A form's timestamp is when it was sent, so it is the date only if no other column is."""
    stamps = [
        at for at in fields if header.words(at) == "timestamp" or (fields[at] == "time" and header.holds_dates(at))
    ]
    has_date = any(name == "date" and at not in stamps for at, name in fields.items())
    fields |= {at: "time" if has_date else "date" for at in stamps if at not in header.told}


def _number_repeats(header: Header, fields: dict[int, str]) -> None:
    """Tell apart `Pair, Score, Pair, Score` and `Player, Partner, Player, Partner` by their order."""
    counts = Counter((name, header.words(column)) for column, name in fields.items())
    seen: Counter[str] = Counter()
    for column, name in sorted(fields.items()):
        label, colon, own = name.rpartition(": ")
        if own in _REPEATED and counts[name, header.words(column)] > 1:
            seen[name] += 1
            fields[column] = label + colon + _REPEATED[own].format(seen[name])
    people = {column: name for column, name in fields.items() if re.fullmatch(r"name|partner( \d+)?|player \d", name)}
    if sorted(people.values()) == ["partner 1", "partner 2"]:
        people |= {column - 1: "" for column in people if fields.get(column - 1, "").startswith("side")}
    is_numbered = len({name for name in people.values() if name.startswith("player")}) == 4
    if len(people) == 4 and not is_numbered and "partner 3" not in people.values():
        fields.update({column: f"player {number}" for number, column in enumerate(sorted(people), 1)})


def _label_players(header: Header, fields: dict[int, str]) -> None:
    """A grid may have the names across the top, and a row for each round or night, or for each of the same names."""
    corner, down = next((one for one in enumerate(header.samples) if one[1] and not one[1][0].isdigit()), (0, []))
    across = [at for at, text in enumerate(header.headings) if text in down]
    if len(across) > 2 and len(down) < ROWS_SAMPLED:
        fields[corner] = "pair"
        fields |= {column: f"opponents {header.headings[column].replace(':', '')}: score" for column in across}
    odd = (at for at in range(len(header.headings)) if at not in fields and at not in header.told)
    names = [at for at in odd if header.headings[at][:1].isupper()]
    kinds = set(fields.values()) - {"total", "notes"}
    if len(names) > 3 and kinds and kinds <= {"date", "day", "round", "game"} and all(map(header.holds_numbers, names)):
        fields |= {column: f"name {header.headings[column].replace(':', '')}: total" for column in names}


def _read_blank_headings(header: Header, fields: dict[int, str]) -> None:
    """A heading merged over two columns leaves the second blank, and so does the corner of a grid."""
    blanks = [
        at for at, text in enumerate(header.headings) if not text and header.samples[at] and at not in header.told
    ]
    names = [at for at in blanks if not header.holds_numbers(at) and not verdict_in(header.samples[at][0]).words]
    sides = [column for column, name in fields.items() if name.startswith("side") and not header.holds_numbers(column)]
    games = [column for column, name in fields.items() if ": " in name]
    _read_verbs(header, fields, blanks)
    if len(sides) == 2:
        _spread_sides(header, fields, sides, names, list(filter(header.holds_counts, blanks)))
    elif len(names) == 1 and names[0] < min(games, default=0) and not {"name", "pair", "team"} & set(fields.values()):
        fields[names[0]] = "name"


def _read_verbs(header: Header, fields: dict[int, str], blanks: list[int]) -> None:
    """Between the two sides, `beat` and `lost to` need no heading."""
    sides = [at for at, name in fields.items() if name.startswith(("side", "pair ")) and not header.holds_numbers(at)]
    for column in blanks if len(sides) == 2 and "outcome" not in fields.values() else ():
        if min(sides) < column < max(sides) and any(_VERB.fullmatch(plain(cell)) for cell in header.samples[column]):
            fields[column] = "outcome"


def _spread_sides(
    header: Header, fields: dict[int, str], sides: list[int], names: list[int], counts: list[int]
) -> None:
    if all(column + 1 in names and not header.holds_pairs(column) for column in sides):
        fields |= {column + 2: f"third {fields[column][-1]}" for column in sides if column + 2 in names}
        fields |= {column + n: f"player {int(fields[column][-1]) * 2 - 1 + n}" for column in sides for n in (0, 1)}
    for column in counts:
        name = fields.get(column - 1, "")
        if name.endswith(("score", "points")) and header.holds_counts(column - 1):
            fields |= {column - 1: f"{name} 1", column: f"{name} 2"}
    beside = [column for column in counts if column > min(sides) and {column - 1, column + 1} & {*sides, *counts}]
    if len(beside) == 2 and not any(
        name.startswith((*SCORE_KINDS, "hand")) or ": " in name for name in fields.values()
    ):
        fields |= {beside[0]: "score 1", beside[1]: "score 2"}


def _has_one_side(names: list[str]) -> bool:
    """Whether a row is one player's or pair's, with no partner or opponents who are the same throughout."""
    if names.count("name") > 1 or any(
        re.match(r"(?:side|pair|player|seat) |hand( \d+ mark)?$", name) for name in names
    ):
        return False
    has_company = {"partner", *OPPONENTS} & set(names) or {"name", "won by"} <= set(names)
    is_numbered = {"table 1", "partner 1", "opponent 3"} & set(names) or ("opponent 1" in names and "name" not in names)
    return bool({"name", "pair", "team", "won by"} & set(names) and (is_numbered or not has_company))


def _label_numbered_games(header: Header, fields: dict[int, str]) -> None:
    """`Score 1, Score 2` are two games when each holds a whole score, and two rounds when a row has only one side."""
    numbered = {
        column: found
        for column, name in fields.items()
        if (found := re.fullmatch(r"(score|points|table|partner|opponent|hand) (\d+)(?: score)?", name))
        and re.fullmatch(r"\w+(?: \d+)?" if found[1] != "hand" else r"\d+", header.words(column))
    }
    scores = [column for column, found in numbered.items() if found[1] in ("score", "points", "hand")]
    cells = [cell for column in scores for cell in header.samples[column]]
    kind = "game" if cells and all(map(scores_in, cells)) else "round" * _has_one_side(list(fields.values()))
    for column, found in numbered.items() if kind and len(scores) > 1 else ():
        fields[column] = f"{kind} {found[2]}: {'score' if column in scores else found[1]}"


def _grouped(fields: dict[int, str]) -> dict[str, dict[int, str]]:
    """Each game of a row has its own columns and the shared ones."""
    groups: dict[str, dict[int, str]] = {}
    for column, name in sorted(fields.items()):
        if ": " in name:
            label, _, own = name.rpartition(": ")
            groups.setdefault(label, {})[column] = own
    shared = {column: name for column, name in fields.items() if ": " not in name}
    has_own_scores = {"score", "points", "score 1", "points 1", "hand"} & set(shared.values())
    is_scored = any(name.startswith((*SCORE_KINDS, "side")) for own in groups.values() for name in own.values())
    if not groups or (len(groups) == 1 and (has_own_scores or not is_scored)):
        return {"": shared}
    return {label: own | shared for label, own in groups.items()}


def _settle_sides(header: Header, fields: dict[int, str]) -> None:
    """A column headed only `NS` or `Team 1` holds that side's players, its team or its score."""
    sides = {column: name[-1] for column, name in fields.items() if name.startswith("side")}
    has_losers = any(header.words(column).startswith(("los", "runner")) for column in fields)
    for column, side in list(sides.items()):
        if header.words(column).startswith("winn") and (not has_losers or list(sides.values()).count(side) > 1):
            fields[column] = "won by"
            del sides[column]
    present = set(fields.values())
    for column, side in sides.items():
        twins = [at for at in sides if sides[at] == side and at != column]
        fields[column] = f"{_held_for_a_side(header, column, side, present)} {side}"
        if twins:
            fields[column] = _beside_its_twin(header, column, twins[0], fields[column], present)


def _beside_its_twin(header: Header, column: int, twin: int, name: str, present: set[str]) -> str:
    """Of two columns of numbers for one side, the first says who it is. Beside the players, a name is their team's."""
    has_names = present & {"hand", "seat N", "player 1", "pair 1"}
    if column < twin and not has_names and header.holds_numbers(column) and header.holds_numbers(twin):
        return f"pair {name[-1]}"
    return name.replace("pair", "team") if header.holds_pairs(twin) and not header.holds_pairs(column) else name


def _held_for_a_side(header: Header, column: int, side: str, present: set[str]) -> str:
    of_hands, has_names = present & {"hand", *OF_A_HAND}, present & {"seat N", "player 1", "pair 1", "name"}
    unused = [kind for kind in ("score", "points") if f"{kind} {side}" not in present]
    is_numeric = (
        header.holds_numbers(column) if header.samples[column] else len(unused) == 2 and (has_names or of_hands)
    )
    # Where the result is elsewhere, a number is the team's.
    is_scored = len(unused) < 2 or (not has_names and present & {"score", "outcome", "won by"})
    if is_numeric and unused and (of_hands or not is_scored):
        return unused[0]
    return "team" if f"pair {side}" in present else "pair"


def _follow_the_sides(header: Header, columns: Columns) -> None:
    """In `Away, Score, Home, Score` the first score is the second side's. After `Team 2`, `Score 1` is Team 1's."""
    for kind in ("pair", "team", *SCORE_KINDS):
        one, two = columns.get(f"{kind} 1"), columns.get(f"{kind} 2")
        if one is None or two is None or one in header.told or not header.puts_side_2_first(one):
            continue
        is_numbered_alike = "1" in header.words(one) and "1" in header.words(columns.get("pair 1"))
        is_an_initial = len(header.words(two)) == 1
        if not (side_named_first(header.words(two)) or is_numbered_alike or is_an_initial):
            columns[f"{kind} 1"], columns[f"{kind} 2"] = two, one


def _rename(columns: Columns, *changes: str) -> None:
    """Apply each `old>new` where the one is there and the other is not."""
    for old, new in (change.split(">") for change in changes):
        if old in columns and new not in columns:
            columns[new] = columns.pop(old)


def _settle_synonyms(header: Header, columns: Columns, players: int, has_occasion: bool) -> None:
    """Give the fields whose meaning depends on the other columns their final names."""
    if "day" in columns:
        days = header.samples[columns["day"]]
        are_dates = any(map(is_date, days)) or all(re.search(r"\d\D+\d", cell) for cell in days)
        _rename(columns, "day>date" if are_dates or "date" in columns else "day>event")
    numeric = {name for name, column in columns.items() if header.holds_numbers(column)}
    if "opponent" in numeric and not numeric & {"pair", "team", "won by"}:
        _rename(columns, "opponent>against")
    _rename(columns, "opponent>opponents", "table 1>table")
    if "opponents" in columns and not columns.keys() & {"pair 2", "team 2"}:
        _rename(columns, "pair 1>pair")
    _settle_meetings(header, columns)
    if not columns.keys() & {"hand", "caller", "pair 1", "pair 2", "team 1", "seat N", "player 3"}:
        _settle_one_side(header, columns, players, has_occasion or bool(columns.keys() & {"round", "table"}))
    elif "against" in columns and (kind := next((kind for kind in SCORE_KINDS if kind in columns), "")):
        _rename(columns, f"{kind}>{kind} 1", f"against>{kind} 2")
    if not any(name.startswith(SCORE_KINDS) for name in columns):
        _find_scores(header, columns)


def _settle_meetings(header: Header, columns: Columns) -> None:
    """Both sides may be in one cell, as `Aces v Owls`. The points against the winners are the losers'."""
    cells = header.samples[columns["game"]] if "game" in columns else []
    are_meetings = sum(bool(VERSUS.search(cell)) and not re.search(r"\d at ", cell) for cell in cells) * 2 > len(cells)
    if are_meetings and not any(map(NAME_FIELD.fullmatch, columns)):
        columns["pair 1"] = columns["pair 2"] = columns.pop("game")
    if "pair 2" in columns and not columns.keys() & set(SCORE_KINDS):
        _rename(columns, "against>score 2")


def _find_scores(header: Header, columns: Columns) -> None:
    """With no column that is headed as a score, the scores are under the pairs' names or under Result."""
    named = [at for at, text in enumerate(header.headings) if len(split_pair(text)) == 2 and not field_of(text)]
    if len(named) == 2 and all(map(header.holds_numbers, named)):
        header.pairs = [header.headings[column] for column in named]
        columns.update({"score 1": named[0], "score 2": named[1]})
    elif "outcome" in columns and not columns.keys() & {"hand", *OF_A_HAND}:
        if not columns.keys() & {"name", "pair"}:
            _rename(columns, "outcome>score" if header.holds_numbers(columns["outcome"]) else "outcome>won by")
        elif any(scores_in(verdict_in(cell).figures) for cell in header.samples[columns["outcome"]]):
            _rename(columns, "outcome>total")


def _settle_one_side(header: Header, columns: Columns, players: int, has_occasion: bool) -> None:
    """A row may be one player's, as `name`, or one side's, as `pair`."""
    if header.words(columns.get("won by")) == "team":
        _rename(columns, "won by>team")
    is_two_scores = columns.keys() & {"final 2", "score 2", "points 2", "total 2"}
    if "partner" in columns:
        _rename(columns, "player 1>name")
    elif players > 3 and "player 2" in columns and (columns.keys() & OPPONENTS or (has_occasion and not is_two_scores)):
        _rename(columns, "player 1>name", "player 2>partner")
    if "name" in columns and "partner" not in columns and (players < 4 or header.holds_pairs(columns["name"])):
        _rename(columns, "name>pair")
    if "name" not in columns:
        _rename(columns, "team>pair")
    if "name" not in columns or columns.keys() & {"partner", *OPPONENTS}:
        columns.pop("surname", None)
    _settle_own_score(columns)


def _settle_own_score(columns: Columns) -> None:
    """A row's own score is `total`, and the opponents' is `against`."""
    if columns.keys() & {"name", "pair"}:
        numbered = [name for name in columns if re.fullmatch(r"(?:score|points) \d+", name)]
        if len(numbered) > 2:
            _rename(columns, *(f"{name}>hand {name.split()[1]} score" for name in numbered))
        for kind in SCORE_KINDS:
            _rename(columns, f"{kind}>total", f"{kind} 1>total", f"{kind} 2>against")
