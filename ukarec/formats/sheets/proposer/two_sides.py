"""Rows that have every side: whose players and whose score each column holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ukarec.formats.sheets.mapping.meanings import IGNORE, UNEXPLAINED
from ukarec.formats.sheets.proposer.columns import (
    COUNT,
    EMPTY,
    NAME,
    NAMES,
    PAIRS,
    SCORES,
    VERDICT,
    SeenColumn,
    are_teams,
    having,
)
from ukarec.formats.sheets.proposer.scores import keeps_rising, score_pairs, share_of_endings
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, LOST, WHO, WON
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.rules import Rules

_FEW = 0.4
_NUMBERS = {WON: "1", LOST: "2"}
_OF_WINNERS = {
    "pair 1": "winners", "pair 2": "losers", "team name 1": "winning team", "team name 2": "losing team",
    **{f"side {side} player {n}": f"{who} {n}" for side, who in ((1, "winner"), (2, "loser")) for n in "123"},
}  # fmt: skip
_NUMBERED = {word: numbered for numbered, word in _OF_WINNERS.items()}


def _grouped(columns: Iterable[SeenColumn], key: str) -> list[list[SeenColumn]]:
    groups = defaultdict(list)
    for column in columns:
        groups[str(getattr(column, key))].append(column)
    return list(groups.values())


def _tell_scores_from_sides(columns: list[SeenColumn], of_hands: bool) -> None:
    """A column headed only `NS` or `Team 1` holds a score, if it has numbers and the side is named elsewhere."""
    scored = {one.side for one in having(columns, *(("score", "points") if of_hands else FIGURES))}
    for column in [one for one in having(columns, "side") if one.kind in (COUNT, EMPTY)]:
        others = [one for one in having(columns, *WHO) if one.side in ("", column.side) or one.role == "seat"]
        is_named = any(
            one.at < column.at or one.kind in NAMES or one.role == "seat" for one in others if one is not column
        )
        if (of_hands or is_named) and column.side not in scored and ("" not in scored or of_hands):
            column.role = "score"


def _find_the_winner_column(columns: list[SeenColumn], of_hands: bool) -> None:
    """Winner heads one of the sides only beside the losers. Otherwise it says which of the sides won."""
    who = having(columns, *WHO)
    are_sides_elsewhere = len([one for one in who if one.side not in _NUMBERS and one.role != "partner"]) > 1
    if are_sides_elsewhere or not any(one.side == LOST for one in who):
        for column in who:
            column.role = {WON: "won by", LOST: ""}.get(column.side, column.role)
    teams = [one for one in having(columns, "team") if not one.side and not one.number]
    if of_hands and len(teams) == 1:
        teams[0].role = "won by"


def _give_sides(columns: list[SeenColumn], count: int) -> list[str]:
    """Give each column of names its side. Returns the sides, from the left."""
    who = having(columns, *set(WHO) - {"seat", "match"})
    # A side that was told another number takes its other columns with it.
    renamed = {one.headed_side: one.side for one in who if one.is_told and one.side and one.headed_side}
    for column in (one for one in columns if not one.is_told):
        column.side = renamed.get(column.side, column.side)
    players = [one for one in having(who, "player") if not one.side]
    if len({one.number for one in players} - {0}) == len(players) and len(players) % count == 0:
        is_1_with_3 = any(re.findall("[0-9]+", one.words)[:2] == ["1", "3"] for one in columns)
        for index, column in enumerate(sorted(players, key=lambda one: one.number)):
            column.side = str(1 + (index % count if is_1_with_3 else index * count // len(players)))
    for column in having(who, "pair", "team"):
        column.side = column.side or str(column.number or "")
    order = list(dict.fromkeys(one.side for one in who if one.side))
    if seats := "".join(one.side for one in having(columns, "seat")):
        order = ["2", "1"] if seats.startswith(("EW", "WE")) else []
    order += [side for side in "123"[:count] if side not in order and len(order) < count][: count - len(order)]
    for alike in _grouped((one for one in who if not one.side), "role"):
        for index, column in enumerate(alike if len(alike) % count == 0 else ()):
            column.side = order[index * count // len(alike)]
    return order


def _name_the_sides(columns: list[SeenColumn], rules: Rules) -> None:
    may_be_teams = len(rules.sides[0]) > 1
    for column in having(columns, "seat"):
        column.meaning = SEAT_NAMES.get(column.side or str(column.number), "").lower()
    for column in having(columns, "match"):
        column.meaning = column.pinned or ("match of teams" if may_be_teams and are_teams([column]) else "match")
    who = [one for one in having(columns, *set(WHO) - {"seat", "match"}) if one.side]
    sides = _grouped(who, "side")
    for own in sides:
        _name_a_side(own, _NUMBERS.get(own[0].side, own[0].side), bool(having(columns, "seat")))
    alone = [own[0] for own in sides if len(own) == 1 and not own[0].meaning.startswith("side")]
    for column in alone if may_be_teams and are_teams(alone) else ():
        column.meaning = column.meaning.replace("pair", "team name")
    for column in (one for one in who if one.side in _NUMBERS):
        column.meaning = _OF_WINNERS.get(column.meaning, UNEXPLAINED)


def _name_a_side(own: list[SeenColumn], side: str, is_seated: bool) -> None:
    """Its players have a column each, or share one. Any other column is its team's."""
    players = [one for one in having(own, "player", "partner", "name") if one.kind != PAIRS]
    singles = [one for one in having(own, "side") if one.kind == NAME]
    if len(singles) + len(players) > 1 and players == having(players, "partner"):
        players = singles + players
    for number, column in enumerate(sorted(players, key=lambda one: (one.role == "partner", one.number)), 1):
        column.meaning = f"side {side} player {number}"
    wholes = [one for one in own if one not in players]
    wholes.sort(key=lambda one: (bool(one.pinned), one.kind != PAIRS, one.kind == COUNT))
    for column in wholes:
        may_be_a_pair = column is wholes[0] and not (players or is_seated or column.pinned)
        is_a_pair = may_be_a_pair and (len(wholes) == 1 or column.kind in (PAIRS, EMPTY))
        # Beside a team's name, its number says no more.
        is_spare = column.kind == COUNT and any(one.kind == NAME for one in wholes) and not column.is_told
        column.meaning = IGNORE if is_spare else f"{'pair' if is_a_pair else 'team name'} {side}"


def _arrange_sides(columns: list[SeenColumn], rules: Rules, of_hands: bool) -> list[str]:
    _tell_scores_from_sides(columns, of_hands)
    _find_the_winner_column(columns, of_hands)
    order = _give_sides(columns, len(rules.sides))
    _name_the_sides(columns, rules)
    for column in having(columns, "outcome", "won", "won by"):
        column.meaning = "won by" if column.kind in NAMES and not (of_hands or column.is_told) else column.role
    return [_NUMBERS.get(side, side) for side in order]


def _name_scores(scores: Sequence[SeenColumn], kind: str, order: list[str], are_numbered: bool) -> None:
    """Columns of one kind of figure. Those whose headings name no side go by the order of the sides."""
    unsided = [one for one in scores if not one.side]
    for index, column in enumerate(unsided):
        if column.number and (column.is_told or are_numbered or len(unsided) != len(order)):
            column.side = str(column.number)
        elif len(unsided) == len(order):
            column.side = order[index]
        elif len(scores) == 2 and column.kind == COUNT:
            column.side = next((side for side in order if side not in (one.side for one in scores)), "")
    for column in scores:
        side = _NUMBERS.get(column.side, column.side)
        if column.pinned not in ("", "both"):
            column.meaning = column.pinned.replace("score", kind, column.pinned == "score reversed")
        elif not side or column.pinned or (column.kind == SCORES and len(scores) == 1):
            column.meaning = kind + " reversed" * (side in order[1:])
        elif column.side in _NUMBERS and kind == "score":
            column.meaning = "winning score" if column.side == WON else "losing score"
        else:
            column.meaning = f"{kind} {side}"


def _are_numbered(columns: list[SeenColumn]) -> bool:
    """Whether `Score 1` is of a side that is itself headed 1, wherever that stands."""
    return any("1" in one.words.split() and not one.is_told for one in having(columns, "side", "pair", "team"))


def arrange_hands(columns: list[SeenColumn], rules: Rules) -> list[str]:
    _settle_what_round_means(columns)
    order = _arrange_sides(columns, rules, True)
    kinds = {"total": "running score", "score": "running score" if having(columns, "points") else "points"}
    for role in (*FIGURES, "start score", "tricks"):
        scores = having(columns, role)
        is_untold = not any(one.is_told for one in scores) and not having(columns, "total", "rules")
        is_running = role in ("score", "points") and is_untold and keeps_rising(score_pairs(scores), rules)
        sided = [one for one in scores if one.side or one.number or role != "tricks"]
        _name_scores(sided, "running score" if is_running else kinds.get(role, role), order, _are_numbered(columns))
        for column in set(scores) - set(sided):
            column.meaning = role
    has_results = having(columns, *FIGURES, "tricks") or having(columns, "rules")
    return [] if has_results or not any(one.kind == COUNT and not one.role for one in columns) else ["points"]


def _settle_what_round_means(columns: list[SeenColumn]) -> None:
    """Some sheets call a hand a round, and some note the round of bidding. Neither is the event's round."""
    for column in [one for one in having(columns, "table") if one.is_guessed and not having(columns, "hand")]:
        # Numbers that keep starting again count the hands, and those that rise slowly count the games.
        column.role = "hand"
        for counter in (one for one in having(columns, "round") if one.is_guessed and not having(columns, "game")):
            counter.role = "game"
    hands = [one.numbers for one in having(columns, "hand")]
    for column in (one for one in having(columns, "round") if not one.is_told and not having(columns, "rules")):
        steps = list(pairwise(zip(column.numbers, hands[0] if hands else column.numbers, strict=True)))
        if not hands and sum(one[0] is not None and two[0] == one[0] + 1 for one, two in steps) * 2 > len(steps):
            column.role = "hand"
        elif any((one[0], two[0]) == (2, 1) and two[1] == (one[1] or 0) + 1 for one, two in steps):
            column.role = IGNORE


def arrange_games(columns: list[SeenColumn], rules: Rules) -> list[str]:
    """Returns what is lacking."""
    order = _arrange_sides(columns, rules, False)
    has_winners = any(one.meaning in (*_OF_WINNERS.values(), "won by", "outcome", "won") for one in columns)
    for column in having(columns, "against") + [one for one in having(columns, "opponents") if one.kind == COUNT]:
        beside = having(columns, *FIGURES)
        column.role, column.side = (beside[0].role, "") if beside else ("score", LOST)
    scores = _label_games(having(columns, *FIGURES))
    for game in _grouped(scores, "labels") if not any("side" in one.labels for one in scores) else [scores]:
        chosen = _chosen_scores(game, rules)
        pairs = score_pairs(chosen)
        # A guessed score that ends hardly any game is likely a match's, or a timed game's.
        is_short = rules.target and len(pairs) > 2 and share_of_endings(pairs, rules) < _FEW and not has_winners
        kind = "match score" if is_short and any(one.is_guessed for one in chosen) else "score"
        _name_scores(chosen, kind, order, _are_numbered(columns))
        if len(chosen) == 1 and chosen[0].meaning == "score" and not chosen[0].is_told:
            are_reversed = order[0] == "2"
            if has_winners:
                are_losers_first = are_reversed and any(one.side == WON for one in columns)
                _settle_a_lone_score(chosen[0], rules, are_losers_first, columns)
            else:
                # With Pair 2 to the left of Pair 1, the first figure may be either's.
                chosen[0].is_guessed |= are_reversed and _are_numbered(columns)
    if any("game" in one.labels or "round" in one.labels for one in scores):
        # Beside a row's several games, a score or a winner only sums them up.
        for column in (one for one in having(columns, *FIGURES, "outcome", "won", "won by") if not one.labels):
            column.meaning = IGNORE
    return _lacks(columns, rules, has_winners)


def _chosen_scores(game: list[SeenColumn], rules: Rules) -> list[SeenColumn]:
    """The columns with one game's score. If several kinds of figure could be it, the choice is a guess."""
    told = [one for one in game if one.is_told]
    if len(told) > 1 or any(one.kind == SCORES for one in told):
        return told
    kinds = [[one] for one in game if one.kind == SCORES]
    kinds += _grouped((one for one in game if one.kind != SCORES), "role")
    whole = [own for own in kinds if len(own) >= len(rules.sides) or own[0].kind == SCORES] or kinds
    chosen = max(whole, key=lambda own: (bool(set(own) & set(told)), share_of_endings(score_pairs(own), rules)))
    for column in chosen:
        column.is_guessed |= len(whole) > 1 and not told
    return chosen


def _label_games(scores: list[SeenColumn]) -> list[SeenColumn]:
    """`Score 1, Score 2` are two games if each holds a whole score. Returns the columns that hold games' scores."""
    for own in _grouped((one for one in scores if not one.labels and not one.side), "role"):
        kinds, stems = {one.kind for one in own}, {one.words.rstrip("0123456789 ") for one in own}
        if len(own) > 1 == len(stems) and SCORES in kinds and kinds <= {SCORES, EMPTY, VERDICT}:
            for number, column in enumerate(own, 1):
                column.labels, column.number = {"game": str(number)}, 0
    return [one for one in scores if one.labels] or scores


def _settle_a_lone_score(column: SeenColumn, rules: Rules, are_losers_first: bool, columns: list[SeenColumn]) -> None:
    """With the winners named, one number is theirs or the losers'. A higher score that is always first is theirs."""
    pairs, numbers = score_pairs([column]), [number for number in column.numbers if number is not None]
    is_named_apart = having(columns, "won by", "outcome", "won") and len(pairs) > 2
    if column.kind == COUNT:
        is_short = sum(number < (rules.target or 0) for number in numbers) * 2 > len(numbers)
        column.meaning, column.is_guessed = "losing score" if is_short else "winning score", True
    elif pairs and (are_losers_first or is_named_apart) and all(one >= two for one, two in pairs):
        column.meaning = "score winners first"


def _lacks(columns: list[SeenColumn], rules: Rules, has_winners: bool) -> list[str]:
    meanings = {_NUMBERED.get(one.meaning, one.meaning).replace("match score", "score") for one in columns}
    lacks = []
    if having(columns, "seat"):
        seats = rules.seats if "seat 1" in meanings or rules.players < 6 else "NESW"
        lacks = [SEAT_NAMES[seat] for seat in seats if SEAT_NAMES[seat].lower() not in meanings]
    elif not having(columns, "match") and not any("side" in one.labels for one in columns):
        wanted = min(len(rules.sides[0]), 2)
        for side in "12":
            if not meanings & {f"pair {side}", f"team name {side}", f"side {side} player {wanted}"}:
                lacks.append(f"side {side} player 2" if f"side {side} player 1" in meanings else f"pair {side}")
    sided = [meaning for meaning in meanings if re.fullmatch(r"score (?:\w|135|246)", meaning)]
    is_whole = any(one.kind != COUNT and one.meaning != UNEXPLAINED for one in having(columns, *FIGURES)) and not sided
    if len(sided) > len(rules.sides) and "score 4" in sided:
        return [*lacks, "score"]
    if not (has_winners or is_whole or len(sided) > 1 or {"winning score", "losing score"} <= meanings):
        lacks += [f"score {side}" for side in "12" if f"score {side}" not in meanings]
    return lacks
