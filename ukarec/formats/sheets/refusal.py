"""Why a table's headings are not understood, and a mapping of its columns under which they would be."""

import re
from difflib import get_close_matches
from itertools import filterfalse

from ukarec.formats.sheets.cells import plain, scores_in
from ukarec.formats.sheets.header import ROWS_SAMPLED, SCORE_KINDS, Header
from ukarec.formats.sheets.mapping import header_of
from ukarec.formats.sheets.tables import SheetTable
from ukarec.formats.sheets.vocabulary import USUAL, field_of, heading_words
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding, malformed
from ukarec.model.rules import Rules

_NUMERIC = re.compile("score|points|total|final|round")
_OF_A_SIDE = re.compile(f"(?:{'|'.join(SCORE_KINDS)}) [12]")


def _by_heading(header: Header, odd: list[int]) -> dict[int, str]:
    """A meaning for the columns that hold dates, or whose heading has a usual word or nearly is one."""
    guesses: dict[int, str] = {}
    for column in odd:
        words = heading_words(header.headings[column])
        unused = [one for one in USUAL if field_of(one) not in header.columns and one not in guesses.values()]
        near = ["date"] if "date" in unused and header.holds_dates(column) else []
        near += get_close_matches(words, unused, n=1, cutoff=0.8)
        near += [one for one in USUAL[:12] if one in unused and one in words.split()]
        if near:
            guesses[column] = near[0]
    return guesses


def _wanted(header: Header, texts: list[int], numbers: int, has_two_scores: bool) -> list[str]:
    """The usual headings that are missing."""
    rounds = [f"round {n + 1}" for n in range(numbers)]
    if header.name_fields or header.lacks == ["points"]:
        is_a_grid = header.name_fields in (["name"], ["pair"]) and numbers > 1
        return rounds if is_a_grid else list(header.lacks or header.missing)
    scores = [usual for usual in ("score 1", "score 2") if usual not in header.columns] * has_two_scores or ["score"]
    if len(texts) > 3 and not header.holds_pairs(texts[0]):
        players = [f"player {n}" for n in "1234"] if has_two_scores else ["winner 1", "winner 2", "loser 1", "loser 2"]
        return [*players, *scores]
    if len(texts) > 1:
        return [*(["pair 1", "pair 2"] if has_two_scores else ["winners", "losers"]), *scores]
    return ["name", *rounds]


def _guesses(header: Header) -> dict[int, str]:
    """A meaning for the odd columns: by their headings, or else by what they hold and what is missing."""
    odd = [at for at, cells in enumerate(header.samples) if cells and at not in header.fields and at not in header.told]
    odd = [column for column in odd if not header.is_of_standings(column)]
    guesses = _by_heading(header, odd)
    left = [column for column in odd if column not in guesses and "@" not in header.samples[column][0]]
    numbers, texts = list(filter(header.holds_numbers, left)), list(filterfalse(header.holds_numbers, left))
    # A number before the name is a place or a membership number.
    numbers = [column for column in numbers if column > header.columns.get("name", -1)]
    scores = [column for name, column in header.columns.items() if name.startswith(SCORE_KINDS)] + numbers
    whole = [column for column in scores if any(map(scores_in, header.samples[column]))][:1]
    missing = _wanted(header, texts, len(numbers), bool(whole) or len(scores) > 1)
    wanted = [usual for usual in missing if usual not in guesses.values()]
    of_numbers = list(filter(_NUMERIC.match, wanted))
    by_number = dict(zip(numbers[::-1], of_numbers[::-1], strict=False))
    by_number = dict.fromkeys(set(whole) & set(numbers), "score") if whole else by_number
    return guesses | dict(zip(texts, filterfalse(_NUMERIC.match, wanted), strict=False)) | by_number


def _in_the_sheets_order(header: Header, guesses: dict[int, str]) -> dict[int, str]:
    """Where the known columns put Away first, so do the guessed ones. Otherwise every winner would be reversed."""
    known = sorted((at, name[-1]) for name, at in header.columns.items() if _OF_A_SIDE.fullmatch(name))
    if not header.puts_side_2_first(None) and [side for _, side in known[:2]] != ["2", "1"]:
        return guesses
    other = {f"{kind} {one}": f"{kind} {two}" for kind in ("pair", *SCORE_KINDS) for one, two in ("12", "21")}
    return {at: other[usual] if other.get(usual) in guesses.values() else usual for at, usual in guesses.items()}


def mapping_for(table: SheetTable, rules: Rules) -> Suggestion:
    """The suggestion has values only if they would work."""
    header = table.header
    guesses = dict(sorted(_in_the_sheets_order(header, _guesses(header)).items()))
    told = {**header.told, **guesses}
    if not guesses or not header_of(header.rows, header.headings, table.rows[:ROWS_SAMPLED], told, rules, ()).layout:
        return Suggestion("column")
    headings = [plain(heading) for heading in header.headings]
    clear = {at: text for at, text in enumerate(header.headings) if headings.count(headings[at]) == 1}
    clear = {at: text for at, text in clear.items() if 0 < len(headings[at]) < 80 and "\n" not in text}
    return Suggestion("column", tuple(f"{clear.get(at) or table.key(at)}={usual}" for at, usual in guesses.items()))


def refusal(table: SheetTable, rules: Rules) -> Finding:
    header, place = table.header, table.place(table.line)
    odd = [quoted(heading) for column, heading in enumerate(header.headings) if heading and column not in header.fields]
    what = f"Headings not understood: {listed(odd[:8])}. " if odd else "" if header.rows else "There are no headings. "
    if header.lacks == ["player 3", "player 4"]:
        message = "A game has only two players here. Add the others or, if the games were for two, say so."
        return malformed(message, *place, Suggestion("rule", ("players=2",)))
    if header.missing == ["round"] and not mapping_for(table, rules).values:
        message = "Nothing shows which game or night these points are from. Add a Date, Round or Table column."
        return malformed(f"{message} If they are standings, give the games that they sum up.", *place)
    if header.lacks:
        what += f"This looks like a score sheet, but it has no column for {listed(header.lacks)}."
    else:
        what += "A score sheet needs columns for who played and for the score or the winner."
    return malformed(f"{what} Add what is missing, or say what each column means.", *place, mapping_for(table, rules))
