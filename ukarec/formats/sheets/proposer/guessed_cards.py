"""Guess whose a row is and which figures are theirs, by what the columns hold."""

from collections import Counter
from collections.abc import Iterator

from ukarec.formats.sheets.proposer.arranging import copied
from ukarec.formats.sheets.proposer.clues import (
    Columns,
    has_games,
    hints,
    name_columns,
    names_in,
    overlap,
    runs_of,
)
from ukarec.formats.sheets.proposer.columns import COUNT, NAME, PAIRS, SCORES, VERDICT, SeenColumn, having, is_sum
from ukarec.formats.sheets.proposer.scores import score_pairs, share_of_endings
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, Wording
from ukarec.model.rules import Rules

_MOST_CHOICES = 3
Choice = dict[SeenColumn, Wording]


def guesses(given: Columns, rules: Rules) -> Iterator[Columns]:
    columns = copied(given)
    names = name_columns(columns)
    if not names or any(one.side == "2" for one in names):
        return
    # A title may say whose card it is.
    is_titled = names == having(names, "partner", "opponents")
    start = -1 if is_titled else _find_the_entrant(columns, names, rules).at
    figures = [one for one in columns if one.kind in (COUNT, SCORES, VERDICT) and one.at > start]
    figures = [one for one in figures if not one.role or (one.role in FIGURES and not one.labels) or one.side]
    for choice in [{}] if has_games(columns) else _choices_of_figures(columns, figures, rules) or [{}]:
        guessed = copied(columns)
        for old, new in zip(columns, guessed, strict=True):
            if choice and old in figures and not old.is_told:
                new.take(choice.get(old))
                new.is_guessed = True
        yield guessed


def _find_the_entrant(columns: Columns, names: Columns, rules: Rules) -> SeenColumn:
    """It has about the most names. Its company and its table are found with it."""
    known = [one for one in having(names, "name", "pair", "team", "player") if not one.side]
    most = max(len(names_in(one)) for one in names)
    likely = [one for one in names if len(names_in(one)) * 3 > most * 2 and not hints(one, "partner")]
    entrant = next(iter([one for one in known if one in likely] + likely + known + names))
    if entrant not in known:
        entrant.guess("name")
    _find_company(columns, entrant, names)
    _find_the_table(columns, entrant, rules)
    if entrant.is_guessed and any(runs_of(one) == len(rules.sides) for one in having(columns, "table", "game")):
        entrant.guess("name" if having(columns, "partner") else "side")
    return entrant


def _find_company(columns: Columns, entrant: SeenColumn, names: Columns) -> None:
    """Partners and opponents have rows of their own. A club has fewer names than its players."""
    others = [one for one in names if one is not entrant and (one.side or one.role in ("", "dealer", "caller"))]
    for column in others:
        if overlap(column, entrant) > 0.5 or hints(column, "partner") or hints(column, "opponents"):
            is_single = entrant.role == "name" and PAIRS not in (entrant.kind, column.kind)
            is_a_partner = is_single and not having(columns, "partner") and not hints(column, "opponents")
            column.guess("partner" if is_a_partner else "opponents")
        else:
            is_a_club = len(names_in(column)) < len(names_in(entrant)) or entrant.kind == PAIRS
            column.guess("team" * (is_a_club and not having(columns, "team")))
    if entrant.kind == NAME and having(columns, "opponents") and not having(columns, "partner", "team"):
        entrant.guess("side")


def _find_the_table(columns: Columns, entrant: SeenColumn, rules: Rules) -> None:
    """A game's rows share a value, and within those a side's share another."""
    spare = [one for one in columns if one.role in ("", "id") or (one.is_guessed and one.role == "round")]
    spare = [one for one in spare if not one.is_told and not hints(one, "score") and not hints(one, "round")]
    sizes = (rules.players, len(rules.sides))
    keys = [one for size in sizes for one in spare if runs_of(one) == size and (one.at < entrant.at or size > 2)]
    if keys and not having(columns, "table", "game"):
        keys[0].guess("table" if set(having(columns, "round")) - {keys[0]} else "game")
    if not (table := next(iter(having(columns, "table", "game")), None)) or having(columns, "partner", "team"):
        return
    for column in (one for one in spare if one is not table and len(set(one.cells)) == 2 and entrant.kind == NAME):
        if runs_of(table) == 4 and set(Counter(column.cells[:4]).values()) == {2} and column.kind != VERDICT:
            column.guess("team")
            return


def _choices_of_figures(columns: Columns, figures: Columns, rules: Rules) -> list[Choice]:
    """As points for and against; as several games or nights, perhaps with their total; or as one figure."""
    totals = (one for at, one in enumerate(figures) if is_sum(one, figures[:at]) or is_sum(one, figures[at + 1 :]))
    total = next(totals, None)
    ranked = sorted(figures, key=lambda c: (c is total, c.role in FIGURES, hints(c, "score"), c.at), reverse=True)
    own = Wording("score", pinned="" if having(columns, "partner", "table", "game", "opponents") else "own score")
    verdicts = [one for one in figures if one.kind == VERDICT]
    result = {one: Wording("won" if names_in(one) & {"y", "yes", "true"} else "outcome") for one in verdicts[:1]}
    choices = [{one: own} | result for one in ranked if one.kind != VERDICT][:_MOST_CHOICES] + [result] * bool(result)
    parts = [one for one in figures if not one.role and one is not total]
    parts = [one for one in parts if not total or one.at < total.at or total is figures[0]]
    parts = verdicts if len(verdicts) > 1 else [one for one in parts if one.kind != VERDICT]
    if len(parts) > 1:
        are_alike = total or parts is verdicts or len({one.words.strip("0123456789 ") for one in parts}) == 1
        has_a_score = ranked[0].role in FIGURES or hints(ranked[0], "score")
        games = _as_games(parts, "game" if having(columns, "round") else "round", rules)
        choices.insert(int(has_a_score and not are_alike), games | ({total: Wording("total")} if total else {}))
    counts = [one for one in figures if one.kind == COUNT][:2]
    if len(counts) == 2:
        is_a_game = len(parts) <= 2 and not total and share_of_endings(score_pairs(counts), rules) > 0.9
        if is_a_game or having(columns, "opponents") or hints(counts[1], "opponents"):
            choices.insert(0, {counts[0]: Wording("score"), counts[1]: Wording("against")} | result)
    return choices


def _as_games(parts: Columns, kind: str, rules: Rules) -> Choice:
    """Figures that are too high for one game are each a night's, named by their heading."""
    are_nights = max(number or 0 for one in parts for number in one.numbers) > 2 * (rules.target or rules.deals or 10)
    return {
        one: Wording("score", labels=(("event", one.title) if are_nights and one.title else (kind, str(number)),))
        for number, one in enumerate(parts, 1)
    }
