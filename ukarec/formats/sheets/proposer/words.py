"""What the words in a table's cells stand for: a side, a verb, or a couple's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion, TrialReading
from ukarec.formats.sheets.proposer.vocabulary import heading_words, side_in, wording_of
from ukarec.formats.sheets.reader.cells import plain, split_pair
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted

_MOST_WORDS = 4
_OF_A_SIDE = re.compile(r"(?:pair|team name|side|match score|score|points|running score) ([12])")
_OF_PAIRS = ("pair 1", "pair 2", "pair", "opponents", "winners", "losers")


def _texts(tables: Sequence[SheetTable], columns: Sequence[int]) -> list[str]:
    """The different texts in some columns."""
    return list(filter(None, dict.fromkeys(row.cell(at) for at in columns for one in tables for row in one.rows)))


class _SideHeadings(NamedTuple):
    words: set[str]
    #: The sides that they name, such as `1` for Home.
    named: set[str]


def _headings_of(mapping: TableMapping, side: str) -> _SideHeadings:
    own = [one for one in mapping.columns if (found := _OF_A_SIDE.match(one.meaning)) and found[1] == side]
    titles = {heading_words(f"{one.above} {one.heading}") for one in own}
    wordings = filter(None, (wording_of(one.heading) for one in own))
    words = {word for title in titles for word in title.split() if word.isalpha()}
    return _SideHeadings(titles | words, {wording.side for wording in wordings} - {""})


def side_words(tables: Sequence[SheetTable], mapping: TableMapping) -> dict[str, str]:
    """`Home`, `H` or `Pair 1` under Winner or Caller is the side whose heading says so."""
    naming = [one.at for one in mapping.columns if one.meaning in ("won by", "caller", "team name", "outcome")]
    headings, found = {side: _headings_of(mapping, side) for side in "12"}, {}
    tags = {side: headings[side].words - headings[other].words for side, other in ("12", "21")}
    are_named = any(one.named for one in headings.values())
    for text in (re.sub(r"(?i) (?:wins?|won)$", "", text) for text in _texts(tables, naming)):
        words = heading_words(text)
        usual = side_in(words) or side_in(f"team {words}")
        by_word = [side for side in tags if {words, words.removesuffix(" team")} & tags[side]]
        by_initial = [side for side in tags if any(len(tag) > 2 and tag[0] == words for tag in tags[side])]
        by_number = [side for side in tags if usual in (headings[side].named if are_named else {side})]
        sides = next((sides for sides in (by_word, by_initial, by_number) if len(sides) == 1), None)
        if sides and words not in ("w", "l", "d"):
            found[text] = f"side {sides[0]}"
    return found


def verbs(tables: Sequence[SheetTable], mapping: TableMapping) -> dict[str, str]:
    """Between the two sides, `def` is short for defeated and not for default."""
    sides = [one.at for one in mapping.columns if one.meaning.startswith(("pair ", "team name ", "side "))]
    between = [
        one.at
        for one in mapping.columns
        if one.meaning in ("outcome", "won by") and sides and sides[0] < one.at < sides[-1]
    ]
    found = (re.fullmatch(r"(?i)(?:def\.?|d\.)( by)?", text) for text in _texts(tables, between))
    return {verb[0]: "lost to" if verb[1] else "beat" for verb in found if verb}


def couples(tables: Sequence[SheetTable], mapping: TableMapping, notes: Notes) -> dict[str, str]:
    """`John & Mary Smith` and `John & Sue Brown` have two Johns, on a sheet of couples who keep together."""
    columns = [one.at for one in mapping.columns if one.meaning in _OF_PAIRS]
    pairs = {plain(text): (text, names) for text in _texts(tables, columns) if len(names := split_pair(text)) > 1}
    found = [
        (text, *names)
        for text, names in pairs.values()
        if len(names) == 2 and " " not in names[0] and re.search(r" \w\w+$", names[1])
    ]
    firsts, appearances = Counter(one for _, one, _ in found), Counter(n for _, names in pairs.values() for n in names)
    words = {}
    for text, one, two in found if len(found) * 2 > len(pairs) else ():
        if firsts[one] > 1 and appearances[two] == 1:
            words[text] = f"{one} {two.split()[-1]} & {two}"
            message = f"{quoted(text)} is taken as {words[text]}, as two couples have a {one}."
            notes.assume(message, tables[0].place(tables[0].line, columns[0]))
    return words


def unknown_word_questions(trial: TrialReading) -> Iterator[SheetQuestion]:
    """A few words that keep coming under Winner, and that nothing else explains. One that is rare is a slip."""
    rows = defaultdict(list)
    for draft in trial.drafts:
        line = draft.lines[0]
        cells = {one.cell for one in draft.findings if one.suggestion == Suggestion("word") and one.severity == "error"}
        for name in (name for name in line.columns if line.place(name).cell in cells):
            if plain(line.row.cell(line.columns[name])) not in map(plain, trial.mapping.words):
                rows[plain(line.text(name))].append((draft, name))
    if len(rows) > _MOST_WORDS or sum(map(len, rows.values())) * 3 < len(trial.drafts):
        return
    taken = set(trial.mapping.words.values())
    for (draft, name), *_ in list(rows.values())[:1]:
        line, text = draft.lines[0], draft.lines[0].text(name)
        if trial.mapping.shape == "game":
            meanings = {f"side {n}": f"{draft.label(side)} won" for n, side in enumerate(draft.rules.sides, 1)}
        else:
            meanings = {word: f"{draft.label(draft.rules.sides[0])} {word}" for word in ("won", "lost")}
        ordered = sorted((meanings | {"drawn": "It was drawn"}).items(), key=lambda one: one[0] in taken)
        choices = [AnswerChoice(label, Suggestion("word", (f"{text}={meaning}",))) for meaning, label in ordered]
        question = f"Row {line.number}: what does {quoted(text)} under {quoted(line.heading(name))} mean?"
        yield SheetQuestion(question, "Nothing else shows who won.", line.place(name), choices, trial.mapping)
