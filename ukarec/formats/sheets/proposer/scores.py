"""Tests of whether some figures can be what they are taken for."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ukarec.engine.table import table_for
from ukarec.formats.sheets.proposer.columns import SeenColumn
from ukarec.formats.sheets.reader.cells import verdict_in
from ukarec.formats.sheets.reader.tally import possible_points
from ukarec.model.rules import Rules

#: The most that one hand can carry a side past the target.
_OVERSHOOT = 4
_LOWEST_TARGET, _MOST_ON_AVERAGE = 5, 3
Pairs = list[tuple[int, int]]


def score_pairs(columns: Sequence[SeenColumn]) -> Pairs:
    """The two sides' figures in each row that has any, from a column for each or from one."""
    if len(columns) == 1:
        found = (re.findall("[0-9]{1,4}", verdict_in(cell).figures) for cell in columns[0].cells)
        return [(int(figures[0]), int(figures[1])) for figures in found if len(figures) > 1]
    both = zip(*(column.numbers for column in columns[:2]), strict=True)
    return [(one or 0, two or 0) for one, two in both if one or two]


def share_of_endings(pairs: Pairs, rules: Rules) -> float:
    """How many of some scores a game could end on. The rules may be unstated, so the commonest top score counts too."""
    if not pairs:
        return 0
    if rules.deals and not rules.target:
        return sum(
            min(pair) >= 0 and rules.deals / 2 <= sum(pair) <= rules.deals * _MOST_ON_AVERAGE for pair in pairs
        ) / len(pairs)
    tops = Counter(map(max, pairs))
    usual = [top for top, count in tops.most_common(1) if top >= _LOWEST_TARGET and count > max(2, len(pairs) / 2)]
    shares = (
        sum(0 <= min(pair) < target <= max(pair) <= target + _OVERSHOOT for pair in pairs) / len(pairs)
        for target in (rules.target or 10, 10, *usual)
    )
    return max(shares)


def are_of_hands(pairs: Pairs) -> bool:
    """Whether, nearly always, just one side scores, and no more than a hand can give."""
    return len(pairs) > 3 and sum(min(pair) == 0 and max(pair) <= _OVERSHOOT for pair in pairs) * 10 >= len(pairs) * 9


def keeps_rising(pairs: Pairs, rules: Rules) -> bool:
    """Whether a hand's figures are a running score: they rise, and many are more than a hand can give."""
    table = table_for(rules)
    possible = {points[:2] for seat in table.seats for points in possible_points(table, seat, None)}
    steps = [all(now >= was or not now for was, now in zip(one, two, strict=True)) for one, two in pairwise(pairs)]
    odd = sum(pair not in possible for pair in pairs)
    return odd * 3 > len(pairs) > 1 and sum(steps) * 3 > len(steps) * 2
