"""Known games, written out under random mappings, are read back. The names are made up."""

import csv
import io
import random

import pytest

from tests.formats.sheets.test_layouts import LAYOUTS
from tests.support.sheet_reading import checked, slips, source_of, told
from ukarec.analysis.summary import summarise
from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import column_letters
from ukarec.formats.sheets import proposal_for
from ukarec.formats.sheets.mapping import ColumnMapping, SheetMapping, TableMapping
from ukarec.formats.sheets.mapping.text import mapping_text, parse_mapping
from ukarec.formats.sheets.proposer.stated import told_text
from ukarec.model.errors import UkarecError
from ukarec.model.rules import Rules

NAMES = ["Aroha", "Ben", "Cy", "Dot", "Eru", "Flo", "Gus", "Hēmi"]
#: Headings that mislead, repeat or are missing. A mapping is believed over any of them.
HEADINGS = ["Home", "Away", "Winners", "Score", "Date", "Total", "Round 2", "Dealer", "Pegs", "Pegs", "", 'A "b"', "="]
WHO = [
    {"pair 1": "{a} & {b}", "pair 2": "{c} & {d}"},
    {"side 1 player 1": "{a}", "side 1 player 2": "{b}", "side 2 player 1": "{c}", "side 2 player 2": "{d}"},
    {"north": "{a}", "south": "{b}", "east": "{c}", "west": "{d}"},
    {"match": "{a} & {b} v {c} and {d}"},
]
RESULTS = [
    {"score 1": "{ours}", "score 2": "{theirs}"},
    {"score": "{left}-{right}"},
    {"score reversed": "{right}:{left}"},
    {"score winners first": "{high}-{low}", "won by": "{colour}"},
    {"winning score": "{high}", "losing score": "{low}", "won by": "{winner}"},
]
OF_ONE_SIDE = [
    ("pair", 2, {"pair": "{a} / {b}", "score": "{ours}", "table": "{table}"}),
    ("pair", 2, {"pair": "{a} & {b}", "opponents": "{d} & {c}", "score": "{ours}", "score against": "{theirs}"}),
    ("player", 4, {"name": "{a}", "partner": "{b}", "score": "{ours}", "table": "{table}"}),
    ("player", 4, {"name": "{a}", "side": "{side}", "score": "{ours}", "table": "{table}"}),
    ("player", 4, {"name": "{a}", "partner": "{b}", "opponent 1": "{c}", "opponent 2": "{d}", "score": "{ours}"}),
]


def known_games(chance):
    for number in range(1, chance.randint(2, 5)):
        names = chance.sample(NAMES, 8)
        for table in (1, 2):
            score = chance.sample([chance.randint(10, 11), chance.randrange(10)], 2)
            yield number, table, names[table * 4 - 4 : table * 4], score


def facts_of(game, row, second_is_left):
    """What a row may say. Rows 1 and 3 of a game are the second side's, and 2 and 3 the partners'."""
    number, table, (a, b, c, d), (ours, theirs) = game
    if row % 2:
        a, b, c, d, ours, theirs = c, d, a, b, theirs, ours
    a, b = (b, a) if row > 1 else (a, b)
    left, right = (theirs, ours) if second_is_left else (ours, theirs)
    return {
        "round": number,
        "table": table,
        "a": a,
        "b": b,
        "c": c,
        "d": d,
        "side": "NE"[row % 2],
        "ours": ours,
        "theirs": theirs,
        "left": left,
        "right": right,
        "high": max(ours, theirs),
        "low": min(ours, theirs),
        "winner": f"{b} & {a}" if ours > theirs else c,
        "colour": "Green" if ours > theirs else "Gold",
    }


def written(games, chance):
    """A sheet of the games, and its mapping."""
    shape, rows, cells = chance.choice([*OF_ONE_SIDE, *[("game", 1, chance.choice(WHO) | chance.choice(RESULTS))] * 8])
    columns = list((cells | {"round": "{round}", "ignore": "{low}"}).items())
    chance.shuffle(columns)
    names = [meaning for meaning, _ in columns if any(meaning in who for who in WHO)]
    second_is_left = shape == "game" and (
        names[0].startswith(("pair 2", "side 2")) or set(names[:2]) == {"east", "west"}
    )
    headings = ["Us", *chance.choices(HEADINGS, k=len(columns) - 1)]
    lines = [[["Friday night"], []][chance.randrange(2)], headings]
    for game in games:
        lines += [[text.format(**facts_of(game, row, second_is_left)) for _, text in columns] for row in range(rows)]
        lines += [[]] * chance.randrange(2)
    csv.writer(file := io.StringIO(), delimiter=chance.choice(",;\t")).writerows(lines)
    mapped = tuple(
        ColumnMapping(column=column_letters(at), heading=heading, meaning=meaning)
        for at, (heading, (meaning, _)) in enumerate(zip(headings, columns, strict=True))
    )
    table = TableMapping(shape=shape, columns=mapped, words={"Green": "side 1", "Gold": "side 2"})
    return file.getvalue(), SheetMapping(rules="euchre", tables=(table,))


@pytest.mark.parametrize("seed", range(150))
def test_games_written_under_a_random_mapping_are_read_back(seed):
    chance = random.Random(seed)
    games = list(known_games(chance))
    text, mapping = written(games, chance)
    assert parse_mapping(mapping_text(mapping), "m.toml") == mapping
    results = checked(text, None, mapping=mapping)
    read = [
        (one.round, {frozenset(side.name.split(" & ")): (side.points, side.won) for side in one.sides})
        for one in (summarise(result.replay) for result in results)
    ]
    assert read == [
        (number, {frozenset(names[:2]): (ours, ours > theirs), frozenset(names[2:]): (theirs, theirs > ours)})
        for number, _, names, (ours, theirs) in games
    ], text
    assert slips(*results) == []


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layouts_saved_mapping_and_its_meanings_as_amendments_read_it_the_same(name):
    text, expected = LAYOUTS[name]
    proposal = proposal_for(source_of(text), ReadOptions(Rules.of("euchre")))
    saved = parse_mapping(mapping_text(proposal.mapping), "m.toml")
    assert (proposal.questions, list(map(told, checked(text, None, mapping=saved)))) == ([], expected)
    if len(saved.tables) == 1:
        columns = {f"column {column.column}": told_text(column) for column in saved.tables[0].columns}
        assert list(map(told, checked(text, columns=columns))) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tables = [", "not TOML"),
        ('rules = "euchr"', 'Did you mean "euchre"'),
        ('[[tables]]\nshape = "game"\ncolumns = [{column = "A", meaning = "scor"}]', "tables 1 columns 1 meaning"),
        ('[[tables]]\nshape = "round"\ncolumns = [{column = "A"}]', "tables 1 shape"),
        ("colour = 1", "no such key"),
        ("#" * 1_000_001, "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_mapping_is_refused_with_its_place(text, words):
    with pytest.raises(UkarecError, match=f"m.toml: .*{words}"):
        parse_mapping(text, "m.toml")
