"""What the words in a table's cells stand for: a side, a couple's names, or a row that is no player's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE
from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion, Trial
from ukarec.formats.sheets.proposer.vocabulary import heading_words, side_in, wording_of
from ukarec.formats.sheets.reader.cells import plain, says_nothing, split_pair, verdict_in, whole_number
from ukarec.formats.sheets.reader.lines import is_a_total_word, is_ignored
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted

_MOST_WORDS, _MOST_FOOTERS = 4, 4
_OF_A_FOOTER = re.compile(
    r"(?:best|top|high|low|worst)(?:est)?(?: scores?| points)?|max|min|sum|mean|all|count|winners?|booby|par|check"
    r"|(?:no\.?|number) (?:of )?\w+|attendance|raffle|takings|kitty|players|tables|50[-/]50.*|lone(?:rs| hands)|euchres"
)


def _cells(tables: Sequence[SheetTable], columns: Sequence[int]) -> Counter[str]:
    found = Counter(row.cell(at) for at in columns for table in tables for row in table.rows)
    del found[""]
    return found


def side_words(tables: Sequence[SheetTable], mapping: TableMapping) -> dict[str, str]:
    """`Home`, `H` or `Pair 1` under Winner or Caller is the side whose heading says so."""
    naming = [one.at for one in mapping.columns if one.meaning in ("won by", "caller", "team name", "outcome")]
    tags: dict[str, set[str]] = {"1": set(), "2": set()}
    for column in mapping.columns if naming else ():
        if found := re.match(r"(?:pair|team name|side|score|points|running score) ([12])", column.meaning):
            words, own = heading_words(f"{column.above} {column.heading}"), wording_of(column.heading)
            tags[found[1]] |= {
                words,
                *(word for word in words.split() if word.isalpha()),
                f"side {own.side if own else ''}",
            }
    tags = {side: tags[side] - tags[other] - {"side "} for side, other in ("12", "21")}
    initials = {
        side: {tag[0] for tag in own if len(tag) > 2 and not tag.startswith("side ")} for side, own in tags.items()
    }
    is_numbered = not any(tag.startswith("side ") for own in tags.values() for tag in own)
    words_found = {}
    for text in _cells(tables, naming) if naming else ():
        text = re.sub(r"(?i) (?:wins?|won)$", "", text)
        words = heading_words(text)
        usual = side_in(words) or side_in(f"team {words}")
        by_tag = [side for side in tags if {words, words.removesuffix(" team")} & tags[side]]
        by_initial = [side for side in tags if words in initials[side] - initials["2" if side == "1" else "1"]]
        by_number = [
            side for side in tags if usual and (f"side {usual}" in tags[side] or (is_numbered and usual == side))
        ]
        if (sides := by_tag or by_initial or by_number) and text not in ("W", "w", "L", "l", "D", "d"):
            words_found[text] = f"side {sides[0]}"
    return words_found


def verbs(tables: Sequence[SheetTable], mapping: TableMapping) -> dict[str, str]:
    """Between the two sides, `def` is short for defeated and not for default."""
    sides = [one.at for one in mapping.columns if one.meaning.startswith(("pair ", "team name ", "side "))]
    between = [
        one.at
        for one in mapping.columns
        if one.meaning in ("outcome", "won by") and sides and sides[0] < one.at < sides[-1]
    ]
    found = (re.fullmatch(r"(?i)(?:def\.?|d\.)( by)?", text) for text in _cells(tables, between))
    return {verb[0]: "lost to" if verb[1] else "beat" for verb in found if verb}


def couples(tables: Sequence[SheetTable], mapping: TableMapping, notes: Notes) -> dict[str, str]:
    """`John & Mary Smith` and `John & Sue Brown` have two Johns, on a sheet of couples who keep together."""
    columns = [
        one.at
        for one in mapping.columns
        if one.meaning in ("pair 1", "pair 2", "pair", "opponents", "winners", "losers")
    ]
    pairs = {plain(text): (text, names) for text in _cells(tables, columns) if len(names := split_pair(text)) > 1}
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


def unknown_word_questions(trial: Trial) -> Iterator[SheetQuestion]:
    """A few words that keep coming under Winner, and that nothing else explains. One that is rare is a slip."""
    rows = defaultdict(list)
    for draft in trial.drafts:
        line = draft.lines[0]
        for finding in (
            one for one in draft.findings if one.suggestion == Suggestion("word") and one.severity == "error"
        ):
            name = next((name for name in line.columns if line.place(name).cell == finding.cell), "")
            rows[plain(line.text(name))].append((draft, name))
    rows.pop("", None)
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


def _sums_up(row: Row, above: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether a row has each column's sum or mean; or its best, where it does not complete a table of four."""
    figures = [
        (
            whole_number(row.cell(at).partition(".")[0]),
            [n for one in above if (n := whole_number(verdict_in(one.cell(at)).figures)) is not None],
        )
        for at in columns
    ]
    figures = [(own, rest) for own, rest in figures if own is not None and len(rest) > 2]
    is_odd = len(above) % 4 == 0 and len(figures) > 2
    sums = [
        (own, {"sum": sum(rest), "max": max(rest), "min": min(rest), "mean": sum(rest) // len(rest)})
        for own, rest in figures
    ]
    ways = ("sum", "max", "min", "mean") if is_odd else ("sum",)
    return len(sums) > (len(columns) > 1) and any(all(own == made[way] for own, made in sums) for way in ways)


def footer_questions(table: SheetTable) -> Iterator[SheetQuestion]:
    """A row of a grid that is called like a footer, that follows the totals, or that sums up the rest."""
    layout = table.layout
    at = next(
        (layout.shared[name] for name in ("name", "pair", "team name", "round", "game") if name in layout.shared), None
    )
    columns = [column for column, meaning in layout.meanings.items() if meaning in ("score", "own score")]
    rows = [
        row
        for row in table.rows
        if any(not says_nothing(row.cell(c)) for c in columns)
        and not is_ignored(table, row)
        and row.line not in table.repeats
    ]
    totals = [
        index for index, row in enumerate(rows) if is_a_total_word(row.filled[0]) or is_a_total_word(row.cell(at))
    ]
    for index in (
        range(max(len(rows) - _MOST_FOOTERS, 1), len(rows)) if layout.shape == "cards" and at is not None else ()
    ):
        row, label = rows[index], rows[index].cell(at)
        if index in totals or not label or whole_number(label) is not None or plain(label) in layout.other_words:
            continue
        above = [one for n, one in enumerate(rows[:index]) if n not in totals]
        if (
            _OF_A_FOOTER.fullmatch(plain(label).rstrip(":"))
            or (totals and 2 <= totals[-1] < index and len(totals) == 1)
            or _sums_up(row, above, columns)
        ):
            choices = [
                AnswerChoice("No: leave the row out", Suggestion("word", (f"{label}={IGNORE}",))),
                AnswerChoice("Yes: count it", Suggestion("word", (f"{label}={label}",))),
            ]
            text = f"Row {row.line}: is {quoted(label)} a row of results like the others?"
            yield SheetQuestion(text, "A row looks like a footer.", table.place(row.line, at), choices, table.mapping)
