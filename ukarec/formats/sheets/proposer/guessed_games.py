"""Guess which columns are a game's sides and scores, by what they hold."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ukarec.formats.sheets.proposer.arranging import copied
from ukarec.formats.sheets.proposer.clues import (
    Columns,
    has_games,
    hints,
    name_columns,
    names_in,
    open_columns,
    overlap,
)
from ukarec.formats.sheets.proposer.columns import COUNT, NAME, PAIRS, SCORES, VERDICT, SeenColumn, having
from ukarec.formats.sheets.proposer.scores import are_of_hands, keeps_rising, score_pairs, share_of_endings
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, LOST, WHO, WON, side_in, wording_of
from ukarec.formats.sheets.reader.cells import plain
from ukarec.model.rules import Rules

_MOST_CHOICES, _MOST_NAMES = 3, 8
_ALIKE, _MOSTLY = 1.55, 0.8
_OF_ANY_SIDE = re.compile(r"\d+|players?|partners?|name|team|pair|captain")


def guesses(columns: Columns, rules: Rules) -> Iterator[Columns]:
    for names in _choices_of_names(columns, rules):
        for games in _choices_of_scores(columns, names, rules):
            yield _as_games(columns, names, games, rules)


def with_more_scores(given: Columns, rules: Rules) -> Columns:
    """Beside Game 1 and Game 2, a Decider with such scores is another game. Beside each score may be the other's."""
    columns = copied(given)
    numbers = [int(one.labels["game"]) for one in columns if one.labels.get("game", "").isdigit()]
    wholes = [one for one in columns if not one.role and one.kind == SCORES]
    ended = [one for one in wholes if share_of_endings(score_pairs([one]), rules) > _MOSTLY]
    for number, column in enumerate(ended if numbers else (), max(numbers, default=0) + 1):
        column.guess("score", game=str(number))
    beside = [(one, two) for one, two in pairwise(columns) if one.role in FIGURES and one.labels and not two.role]
    if len(beside) > 1 and share_of_endings([pair for both in beside for pair in score_pairs(both)], rules) > _MOSTLY:
        for score, column in beside:
            column.guess("against", **score.labels)
    return columns


def _likeness(chosen: Sequence[SeenColumn]) -> float:
    """Columns of the sides share names, have about as many, and are headed alike."""

    def of_two(one: SeenColumn, two: SeenColumn) -> float:
        fewer, more = sorted((len(names_in(one)), len(names_in(two))))
        is_headed_alike = not set(one.words.split()).isdisjoint(two.words.split())
        if fewer * 5 < more * 3 and not overlap(one, two) and not is_headed_alike:
            return 0  # Players beside their clubs.
        return overlap(one, two) + fewer / max(more, 1) + (one.kind == two.kind) + is_headed_alike / 2

    pairs = [of_two(*pair) for pair in combinations(chosen, 2)]
    return sum(pairs) / len(pairs) + sum(bool(one.role) / 3 + 9 * one.is_told for one in chosen) / len(chosen)


def _choices_of_names(columns: Columns, rules: Rules) -> Iterator[Columns]:
    """With none, the sides are as their headings have them."""
    if having(columns, "match") or len(having(columns, "seat")) == rules.players:
        yield []
        return
    names = name_columns(columns)
    singles, pairs = ([one for one in names if one.kind == kind] for kind in (NAME, PAIRS))
    if len(pairs) == 2 and len(singles) in (0, 2):
        yield names
    if len(singles) == rules.players + 2:
        yield singles
    for pool, count in ((singles, rules.players), (names, len(rules.sides))):
        best = sorted(combinations(pool[:_MOST_NAMES], count), key=_likeness, reverse=True)[:1]
        yield from (list(chosen) for chosen in best if _likeness(chosen) > _ALIKE)
    if having(columns, "hand", "caller", "trump") or any("side" in one.labels for one in columns):
        yield []


def _choices_of_scores(columns: Columns, names: Columns, rules: Rules) -> Iterator[list[Columns]]:
    """Each choice has the one or two columns of each of a row's games."""
    if has_games(columns):
        yield []
    wholes, counts = open_columns(columns, SCORES), [one for one in open_columns(columns, COUNT) if one not in names]

    def merit(own: Sequence[SeenColumn]) -> float:
        hinted = sum(hints(one, "score") + (one.role in FIGURES) + 9 * one.is_told for one in own) / len(own)
        fit = max(share_of_endings(score_pairs(own), rules), are_of_hands(score_pairs(own)) * _MOSTLY)
        return fit + hinted / 5 - (own[-1].at - own[0].at) / 100

    if len(counts) == len([one for one in names if one.kind == NAME]) == 4:
        yield [counts]
    for games in ([[one] for one in wholes], [counts[at : at + 2] for at in range(0, len(counts) - 1, 2)]):
        if len(ended := [own for own in games if share_of_endings(score_pairs(own), rules) > _MOSTLY]) > 1:
            yield ended
    apart = list(map(list, combinations(counts, len(rules.sides))))
    singly = [*([one] for one in wholes), *(list(filter(_are_headed_alike, apart)) or apart)]
    yield from ([own] for own in sorted(singly, key=merit, reverse=True)[:_MOST_CHOICES])
    if having(columns, "won by") or not wholes:
        short = [one for one in counts if max(filter(None, one.numbers), default=0) <= (rules.target or 10) + 4]
        yield from ([[one]] for one in short if len(counts) == 1 or hints(one, "score"))
        yield []


def _are_headed_alike(scores: Columns) -> bool:
    """Whether their headings differ in no more than a word each, which is their side's."""
    words = [set(one.words.split()) for one in scores]
    return all(len(own - set.intersection(*words)) <= 1 for own in words)


def _split(names: Columns, scores: Columns, count: int) -> list[Columns]:
    """The sides: by a word that half of the headings share, best one that a score's shares too; or else in order."""
    kinds = [[one for one in names if one.kind == kind] for kind in dict.fromkeys(one.kind for one in names)]
    words = dict.fromkeys(word for one in names for word in one.words.split())
    of_scores = {word for one in scores for word in one.words.split()}
    for word in sorted(words, key=lambda word: (word not in of_scores, word.isdigit())):
        own = [one for one in names if word in one.words.split()]
        is_half = len(own) * 2 == len(names) and len({one.kind for one in own}) == len(kinds)
        is_telling = not _OF_ANY_SIDE.fullmatch(word) or (word.isdigit() and word in of_scores and len(words) > 3)
        if count == 2 and is_half and is_telling and all(one.title for one in names):
            return sorted([own, [one for one in names if one not in own]], key=lambda side: side[0].at)
    kinds = kinds if all(len(own) % count == 0 for own in kinds) else [names]
    return [[one for own in kinds for at, one in enumerate(own) if at * count // len(own) == n] for n in range(count)]


def _side_tags(sides: list[Columns], is_decided: bool) -> list[str]:
    """Where nothing else tells who won, the first side is likely the winners."""
    if len(sides) != 2:
        return ["1", "2", "3"]
    if all(hints(one, LOST) for one in sides[0]) or all(hints(one, WON) for one in sides[1]):
        return [LOST, WON]
    may_be_winners = not is_decided and not any(wording_of(one.title) for side in sides for one in side)
    return [WON, LOST] if may_be_winners or all(hints(one, WON) for one in sides[0]) else ["1", "2"]


def _affinity(score: SeenColumn, other_score: SeenColumn, side: Columns, other_side: Columns) -> int:
    """How well the words that set a score's heading apart match those that set a side's apart."""
    ours = set(score.words.split()) - set(other_score.words.split())
    theirs = {word for one in side for word in one.words.split()} - {w for one in other_side for w in one.words.split()}
    matches = ((one, two) for one in ours for two in theirs)
    return sum(
        9 * (one == two) + 3 * (one.startswith(two) or two.startswith(one)) + (side_in(one) == side_in(two) != "")
        for one, two in matches
    )


def _owners(scores: Columns, sides: list[Columns]) -> Sequence[int | None]:
    """The index of each score's side: the one whose headings its own is like, or else in order."""
    if len(scores) == 1:
        return [None]
    if len(sides) == len(scores) == 2:
        straight, crossed = (
            sum(_affinity(scores[n], scores[1 - n], sides[n ^ flip], sides[1 - (n ^ flip)]) for n in (0, 1))
            for flip in (0, 1)
        )
        if crossed > straight or (hints(scores[0], "opponents") and not hints(sides[0][0], "opponents")):
            return [1, 0]
    return range(len(scores))


def _is_mirrored(columns: Columns, sides: list[Columns], scores: Columns) -> bool:
    """Whether nearly every meeting is written twice on one occasion, from each side in turn."""
    occasion, rows = having(columns, "date", "week", "event", "round"), []
    for at in range(len(columns[0].cells)):
        names = [frozenset(plain(one.cells[at]) for one in side) for side in sides]
        figures = [figure for one in scores for figure in re.findall("[0-9]+", one.cells[at])]
        rows.append(([one.cells[at] for one in occasion], names, figures))
    mirrored = sum((when, names[::-1], figures[::-1]) in rows for when, names, figures in rows)
    return len(rows) > 3 and mirrored >= len(rows) * _MOSTLY


def _as_games(given: Columns, names: Columns, games: list[Columns], rules: Rules) -> Columns:
    columns = copied(given)
    new = dict(zip(given, columns, strict=True))
    names, games = [new[one] for one in names], [[new[one] for one in game] for game in games]
    for column in having(columns, *FIGURES, "against", *((*WHO, "opponents") if names else ())):
        if not column.labels:
            column.guess("")
    scores = games[0] if games else []
    if len(scores) == 4:
        return _with_a_score_each(columns, names, scores)
    for column in [one for one in open_columns(columns, VERDICT) if not one.role and one not in names][:1]:
        column.guess("won" if names_in(column) & {"y", "yes", "true"} else "outcome" * (len(scores) < 2))
    sides = _split(names, scores, len(rules.sides)) if names else []
    is_decided = score_pairs(scores[:2]) if scores else having(columns, *FIGURES)
    tags = _side_tags(sides, bool(is_decided or having(columns, "won by", "outcome", "won")))
    for side, tag in zip(sides, tags, strict=False):
        players = [one for one in side if one.kind == NAME][-len(rules.sides[0]) :]
        for column in side:
            column.guess("player" if column in players and len(players) == len(rules.sides[0]) else "side", tag)
    for number, game in enumerate(games, 1):
        for column, owner in zip(game, _owners(game, sides), strict=True):
            column.guess("score", "" if owner is None else tags[owner], **({"game": str(number)} if games[1:] else {}))
    if len(games) < 2:
        _settle_what_a_row_is(columns, sides if tags[0] == "1" else [], scores, rules)
    return columns


def _settle_what_a_row_is(columns: Columns, sides: list[Columns], scores: Columns, rules: Rules) -> None:
    """It is a hand if its figures are a hand's, and one side's card if the other side has a row too."""
    pairs = score_pairs(scores)
    if (are_of_hands(pairs) or (keeps_rising(pairs, rules) and len(pairs) > 5)) and not having(columns, "hand"):
        counters = [one for one in having(columns, "table", "round") if one.is_guessed]
        for column in counters if having(counters, "table") else ():
            column.guess("hand" if column.role == "table" else "game")
    elif len(sides) == 2 and not having(columns, "hand") and _is_mirrored(columns, sides, scores):
        own_roles = ["side"] if len(sides[0]) == 1 else ["name", "partner"]
        for column, role in zip(sides[0] + sides[1], own_roles + ["opponents"] * 2, strict=False):
            column.guess(role)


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
