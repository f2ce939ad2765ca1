"""Where the headings are not enough: the roles that columns may have, by what they hold."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise

from ukarec.formats.sheets.proposer.arranging import DECIDING, copied
from ukarec.formats.sheets.proposer.columns import (
    COUNT,
    DATE,
    MEETING,
    NAME,
    NAMES,
    PAIRS,
    SCORES,
    TIME,
    VERDICT,
    SeenColumn,
    having,
)  # fmt: skip
from ukarec.formats.sheets.proposer.scores import score_pairs, share_of_endings
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, LOST, WHO, WON, Wording, side_in, wording_of
from ukarec.formats.sheets.reader.cells import plain, split_pair
from ukarec.model.rules import Rules

Columns = list[SeenColumn]
_MOST_COLUMNS, _MOST_CHOICES = 12, 3
#: Parts of words that make a role likelier. The cells must still fit it.
_HINTS = {
    "round": r"\b(?:round|rnd|rd|heat)\b",
    "table": r"\b(?:table|tbl|board|court)\b",
    "game": r"\b(?:game|match|leg)\b(?: no| number|$)",
    "venue": "venue|host|played at|hall|location",
    "notes": "note|comment|remark",
    "score": r"scor|\bp(?:oin)?ts?\b|peg|mark|tally|total",
    "opponents": r"\bopp|against|\bvs?\b|versus|their|conced",
    "partner": "partner|mate",
    WON: r"^w[a-d]?\b|\bw[io]n|victor|champ",
    LOST: r"^l[a-d]?\b|\blos|beaten|defeat",
}


def _hints(column: SeenColumn, role: str) -> bool:
    return bool(re.search(_HINTS[role], column.words))


def _values(column: SeenColumn) -> set[str]:
    return {plain(name) for cell in column.filled for name in split_pair(cell)}


def _overlap(one: SeenColumn, two: SeenColumn) -> float:
    return len(_values(one) & _values(two)) / max(min(len(_values(one)), len(_values(two))), 1)


def _names_a_side_of_its_row(column: SeenColumn, columns: Columns) -> bool:
    others = [one for one in columns if one is not column and one.kind in (*NAMES, MEETING) and one.at < column.at]
    rows = [at for at, cell in enumerate(column.cells) if cell]
    named = sum(
        any(plain(split_pair(column.cells[at])[0]) in plain(one.cells[at]) for one in others)
        for at in rows
        if split_pair(column.cells[at])
    )
    words = {word for one in columns if one is not column for word in one.words.split()}
    is_by_heading = all(plain(cell).split()[0] in words for cell in column.filled) and len(_values(column)) < 4
    return len(others) > 1 and (
        named * 5 >= len(rows) * 4
        or is_by_heading
        or (_hints(column, WON) and len(_values(column)) < 4 and not any(_hints(one, LOST) for one in columns))
    )


def with_occasions(given: Sequence[SeenColumn]) -> Columns:
    """The columns, with those that tell when and where, or who won."""
    columns = copied(given)
    first_name = next((one.at for one in columns if one.kind in (*NAMES, MEETING)), 0)
    for column in (one for one in columns if not one.role and one.filled):
        role = {DATE: "date", TIME: "time", MEETING: "match"}.get(column.kind, "")
        hinted = [one for one in ("round", "table", "game") if _hints(column, one) and not _hints(column, "score")]
        if column.kind in NAMES and _names_a_side_of_its_row(column, columns):
            role = "won by"
        elif column.kind != COUNT:
            role = role or next((one for one in ("venue", "notes", "round") if _hints(column, one)), "")
        elif column.at < first_name or hinted:
            role = hinted[0] if hinted else _counter(column)
        if role and not having(columns, role):
            column.guess(role)
    return columns


def _counter(column: SeenColumn) -> str:
    """Rounds rise slowly down a sheet, and tables start again with each."""
    numbers = [number for number, _ in groupby(number or 0 for number in column.numbers if number)]
    steps = [two - one for one, two in pairwise(numbers)]
    if (
        not steps
        or numbers[0] != 1
        or any(step != 1 and two != 1 for step, two in zip(steps, numbers[1:], strict=True))
    ):
        return ""
    if min(steps) < 1:
        return "table"
    return "" if len(numbers) == len(column.filled) else "round"


def guesses(given: Sequence[SeenColumn], rules: Rules) -> Iterator[Columns]:
    """Ways to give the deciding columns their roles. Of those that fit equally, the likelier comes first."""
    columns = with_occasions(given)
    yield columns
    for chosen in _choices_of_names(columns, rules):
        for scores in _choices_of_scores(columns, chosen, rules):
            yield _as_two_sides(columns, chosen, scores, rules)
    yield from _as_one_side(columns, rules)


def _open(columns: Columns, *kinds: str) -> Columns:
    """Those of some kinds that have no role, or one that may be wrong."""
    roles = ("", *set(DECIDING) - {"won by", "surname"})
    return [one for one in columns if one.kind in kinds and one.role in roles and not one.labels][:_MOST_COLUMNS]


def _name_columns(columns: Columns) -> Columns:
    rows = max((len(one.filled) for one in columns), default=0)
    found = _open(columns, *NAMES) + [one for one in having(columns, *WHO) if one.kind in (COUNT, VERDICT)]
    return sorted((one for one in found if len(one.filled) * 2 > rows), key=lambda one: one.at)


def _likeness(chosen: Sequence[SeenColumn]) -> float:
    """Columns of the sides share names, have about as many, and are headed alike."""
    scores = [
        _overlap(one, two)
        + min(len(_values(one)), len(_values(two))) / max(len(_values(one)), len(_values(two)), 1)
        + (one.kind == two.kind)
        + bool(set(one.words.split()) & set(two.words.split())) / 2
        for one, two in combinations(chosen, 2)
    ]
    return sum(scores) / len(scores) + sum(bool(one.role) + 9 * one.is_told for one in chosen) / len(chosen)


def _choices_of_names(columns: Columns, rules: Rules) -> Iterator[Columns]:
    if having(columns, "match") or len(having(columns, "seat")) == rules.players:
        yield []
        return
    names = _name_columns(columns)
    singles, pairs = ([one for one in names if one.kind == kind] for kind in (NAME, PAIRS))
    if len(pairs) == 2 and len(singles) in (0, 2):
        yield names
    if len(singles) == rules.players + 2:
        yield singles
    for pool, count in ((singles, rules.players), (names, len(rules.sides))):
        best = sorted(combinations(pool[:8], count), key=_likeness, reverse=True)[:1]
        yield from (list(chosen) for chosen in best if _likeness(chosen) > 1.55)


def _choices_of_scores(columns: Columns, names: Columns, rules: Rules) -> Iterator[list[Columns]]:
    """Each choice has the one or two columns of each of a row's games."""
    if any(one.labels for one in having(columns, *FIGURES)):
        yield []
    wholes, counts = _open(columns, SCORES), [one for one in _open(columns, COUNT) if one not in names]

    def merit(own: Sequence[SeenColumn]) -> float:
        hints = sum(_hints(one, "score") + (one.role in FIGURES) + 9 * one.is_told for one in own) / len(own)
        return share_of_endings(score_pairs(own), rules) + hints / 5 - abs(own[-1].at - own[0].at) / 100

    players = [one for one in names if one.kind == NAME]
    if len(counts) == len(players) == 4:
        yield [counts]
    for games in ([[one] for one in wholes], [counts[at : at + 2] for at in range(0, len(counts) - 1, 2)]):
        if len(ended := [own for own in games if share_of_endings(score_pairs(own), rules) > 0.8]) > 1:
            yield ended
    singly = [*([one] for one in wholes), *map(list, combinations(counts, len(rules.sides)))]
    yield from ([own] for own in sorted(singly, key=merit, reverse=True)[:_MOST_CHOICES])
    if len(counts) < 2 and not wholes:
        yield [counts] * bool(counts)


def _split(names: Columns, scores: Columns, count: int) -> list[Columns]:
    """The sides: by a word that half of the headings share, best one that a score's shares too; or else in order."""
    words = list(dict.fromkeys(word for one in names for word in one.words.split()))
    of_scores = {word for one in scores for word in one.words.split()}
    for word in sorted(words, key=lambda word: (word not in of_scores, word.isdigit())):
        own = [one for one in names if word in one.words.split()]
        is_telling = (
            word in of_scores or side_in(word) or not re.fullmatch(r"\d+|player|partner|name|team|pair|captain", word)
        )
        if (
            count == 2
            and len(own) * 2 == len(names)
            and is_telling
            and len({one.kind for one in own}) == len({one.kind for one in names})
        ):
            return sorted([own, [one for one in names if one not in own]], key=lambda side: side[0].at)
    kinds = [[one for one in names if one.kind == kind] for kind in dict.fromkeys(one.kind for one in names)]
    kinds = kinds if all(len(own) % count == 0 for own in kinds) else [names]
    return [
        [one for own in kinds for one in own[len(own) * n // count : len(own) * (n + 1) // count]] for n in range(count)
    ]


def _tags(side: Columns, other: Columns) -> set[str]:
    """The words and initials by which one side's headings differ from another's."""
    words = {word for one in side for word in one.words.split()} - {w for one in other for w in one.words.split()}
    return words | {word[0] for word in words} | {f"side {side_in(word)}" for word in words if side_in(word)}


def _is_mirrored(sides: list[Columns]) -> bool:
    """Whether most meetings are written twice, from each side in turn, within a few rows."""
    rows = [[frozenset(plain(one.cells[at]) for one in side) for side in sides] for at in range(len(sides[0][0].cells))]
    mirrored = sum(row[::-1] in rows[max(at - 24, 0) : at + 25] for at, row in enumerate(rows))
    return len(rows) > 3 and mirrored * 10 >= len(rows) * 9


def _as_two_sides(given: Columns, names: Columns, games: list[Columns], rules: Rules) -> Columns:
    """With no `names`, the sides are as their headings have them."""
    columns = copied(given)
    new = dict(zip(given, columns, strict=True))
    names, games = [new[one] for one in names], [[new[one] for one in game] for game in games]
    for column in having(columns, *FIGURES, "against", *((*WHO, "opponents") if names else ())):
        if not column.labels:
            column.guess("")
    scores = games[0] if games else []
    if len(scores) == 4:
        return _with_a_score_each(columns, names, scores)
    for column in [one for one in _open(columns, VERDICT) if not one.role and one not in names][: len(scores) < 2]:
        column.guess("won" if _values(column) & {"y", "yes", "true"} else "outcome")
    sides = _split(names, scores, len(rules.sides)) if names else []
    is_decided = (
        len(scores) > 1
        or any(one.kind == SCORES for one in scores)
        or having(columns, "won by", "outcome", "won", *FIGURES)
    )
    tags = _side_tags(sides, bool(is_decided))
    for side, tag in zip(sides, tags, strict=False):
        players = [one for one in side if one.kind == NAME][-len(rules.sides[0]) :]
        for column in side:
            column.guess("player" if column in players and len(players) == len(rules.sides[0]) else "side", tag)
    for number, game in enumerate(games, 1):
        for column, owner in zip(game, _owners(game, sides), strict=True):
            column.guess("score", "" if owner is None else tags[owner], **({"game": str(number)} if games[1:] else {}))
    if len(games) == 1 and len(sides) == 2 and tags[0] == "1" and _is_mirrored(sides):
        own_roles = ["side"] if len(sides[0]) == 1 else ["name", "partner"]
        for column, role in zip(sides[0] + sides[1], own_roles + ["opponents"] * 2, strict=False):
            column.guess(role)
    return columns


def _side_tags(sides: list[Columns], is_decided: bool) -> list[str]:
    """Where nothing else tells who won, the first side is likely the winners."""
    if len(sides) != 2:
        return ["1", "2", "3"]
    if all(_hints(one, LOST) for one in sides[0]) or all(_hints(one, WON) for one in sides[1]):
        return [LOST, WON]
    may_be_winners = not is_decided and not any(wording_of(one.title) for side in sides for one in side)
    return [WON, LOST] if may_be_winners or all(_hints(one, WON) for one in sides[0]) else ["1", "2"]


def _owners(scores: Columns, sides: list[Columns]) -> Sequence[int | None]:
    """The index of each score's side: the one whose headings its own shares a word with, or else in order."""
    if len(scores) == 1:
        return [None]
    if len(sides) == len(scores) == 2:
        tags = [_tags(*sides), _tags(*sides[::-1])]
        own = [_tags([scores[0]], [scores[1]]), _tags([scores[1]], [scores[0]])]
        straight, crossed = (sum(len(word) for n in (0, 1) for word in own[n] & tags[n ^ flip]) for flip in (0, 1))
        if crossed > straight or (_hints(scores[0], "opponents") and not _hints(sides[0][0], "opponents")):
            return [1, 0]
    return range(len(scores))


def _with_a_score_each(columns: Columns, names: Columns, scores: Columns) -> Columns:
    """Four players, each with a score. Partners' are equal, or else each keeps their own."""
    partner = next((at for at in (1, 2, 3) if scores[0].cells == scores[at].cells), None)
    for at, (name, score) in enumerate(zip(names, scores, strict=False)):
        if partner is None:
            name.guess("name", part=str(at + 1))
            score.guess("score", part=str(at + 1))
            score.pinned = "own score"
        else:
            name.guess("player", side := "1" if at in (0, partner) else "2")
            score.guess("score" if at in (0, 2 if partner == 1 else 1) else "ignore", side)
    return columns


def _as_one_side(given: Columns, rules: Rules) -> Iterator[Columns]:
    columns = copied(given)
    names = _name_columns(columns)
    known = [one for one in having(names, "name", "pair", "team", "player") if not one.side]
    if not (entrant := next(iter(known), None) or max(names, key=lambda one: len(_values(one)), default=None)):
        return
    if not entrant.role or entrant.side:
        entrant.guess("name")
    for column in (one for one in names if one is not entrant and (not one.role or one.side)):
        is_known = _overlap(column, entrant) > 0.5 or _hints(column, "partner") or _hints(column, "opponents")
        has_partner = entrant.role != "name" or entrant.kind == PAIRS or having(columns, "partner")
        if is_known:
            column.guess("opponents" if has_partner or _hints(column, "opponents") else "partner")
        else:
            is_a_club = len(_values(column)) < len(_values(entrant)) and not having(columns, "team")
            column.guess("team" * is_a_club)
    figures = [one for one in columns if one.kind in (COUNT, SCORES, VERDICT) and one.at > entrant.at]
    figures = [one for one in figures if not one.role or (one.role in FIGURES and not one.labels) or one.side]
    yield from _with_own_figures(columns, figures, rules)


def _is_sum(column: SeenColumn, others: Columns) -> bool:
    sums = [sum(filter(None, row)) for row in zip(*(one.numbers for one in others), strict=True)]
    return len(others) > 1 and sum(a == b for a, b in zip(sums, column.numbers, strict=True)) * 3 > len(sums) * 2


def _with_own_figures(columns: Columns, figures: Columns, rules: Rules) -> Iterator[Columns]:
    """As points for and against; as several games or nights, perhaps with their total; or as one figure."""
    if any(one.labels for one in having(columns, *FIGURES)):
        yield columns
        return
    total = next(
        (one for at, one in enumerate(figures) if _is_sum(one, figures[:at]) or _is_sum(one, figures[at + 1 :])), None
    )
    ranked = sorted(
        figures, key=lambda one: (one is total, one.role in FIGURES, _hints(one, "score"), one.at), reverse=True
    )
    is_own = not having(columns, "partner", "table", "opponents")
    choices = [
        {
            one: Wording(
                "outcome" if one.kind == VERDICT else "score", pinned="own score" * (is_own and one.kind != VERDICT)
            )
        }
        for one in ranked[:_MOST_CHOICES]
    ]
    parts = [
        one
        for one in figures
        if one is not total and not one.role and (not total or one.at < total.at or total is figures[0])
    ]
    if len(parts) > 1:
        are_alike = total or len({one.words.rstrip("0123456789 ") for one in parts}) == 1
        games = _as_games(parts, "game" if having(columns, "round") else "round", rules)
        has_a_score = ranked[0].role in FIGURES or _hints(ranked[0], "score")
        choices.insert(int(has_a_score and not are_alike), games | ({total: Wording("total")} if total else {}))
    if len(figures) > 1 and (having(columns, "opponents") or _hints(figures[1], "opponents")):
        choices.insert(0, {figures[0]: Wording("score"), figures[1]: Wording("against")})
    for choice in choices:
        guessed = copied(columns)
        for old, new in zip(columns, guessed, strict=True):
            if old in figures and not old.is_told:
                new.take(choice.get(old))
                new.is_guessed = True
        yield guessed


def _as_games(parts: Columns, kind: str, rules: Rules) -> dict[SeenColumn, Wording]:
    """Figures that are too high for one game are each a night's, named by their heading."""
    are_nights = max(number or 0 for one in parts for number in one.numbers) > 2 * (rules.target or rules.deals or 10)
    return {
        one: Wording("score", labels=(("event", one.title) if are_nights and one.title else (kind, str(number)),))
        for number, one in enumerate(parts, 1)
    }
