"""Tables about the game itself: how hands come out, whoever plays them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ukarec.analysis.facts.hands import MAKER_SEATS, HandFacts
from ukarec.archive.selection import Selection
from ukarec.model.cards import RANKS
from ukarec.model.errors import counted
from ukarec.stats.figures import Column, Sample, StatsTable, never_negative, rate
from ukarec.stats.totals import OF_HANDS, notes_on

_HANDS = Column("hands", "Hands", "count", "Points")
_SHARE = Column("share", "Share of hands", "rate", "Points")
_FIGURES = [
    _HANDS,
    _SHARE,
    Column("points_per_hand", "Makers' points a hand", "mean", "Points"),
    Column("net_points_per_hand", "Less the defenders'", "mean", "Points"),
    Column("success_rate", "Makers scored", "rate", "Outcomes"),
    Column("euchre_rate", "Euchred", "rate", "Outcomes"),
    Column("march_rate", "Took all five", "rate", "Outcomes"),
    Column("loner_rate", "Went alone", "rate", "Outcomes"),
]
_RANK_NAMES = dict(zip(RANKS, ("7", "8", "9", "10", "jack", "queen", "king", "ace"), strict=True))
_RULES = Column("rules", "Rules", "text")

#: What puts a hand in a row: a value to sort by, then the cells that name the row. None leaves the hand out.
Key = tuple[Any, ...] | None


class Breakdown(NamedTuple):
    title: str
    columns: list[Column]
    #: An SQL expression on a hand, whose value is passed to `key`.
    detail: str
    key: Callable[[HandFacts, Any], Key]
    needs: str


def _seat(hand: HandFacts, _: None) -> Key:
    return (MAKER_SEATS.index(hand.maker_seat), hand.maker_seat) if hand.maker_seat else None


def _round(hand: HandFacts, _: None) -> Key:
    if hand.round is None:
        return None
    return (3, "forced") if hand.forced else (hand.round, ("first", "second")[hand.round - 1])


def _turn_up(hand: HandFacts, card: str | None) -> Key:
    if card is None or card[0] == "?":
        return None
    return (len(RANKS), "joker") if card == "JK" else (RANKS.index(card[0]), _RANK_NAMES[card[0]])


def _as_it_is(hand: HandFacts, detail: object) -> Key:
    return None if detail is None else (detail, detail)


def _alone(hand: HandFacts, _: None) -> Key:
    return None if hand.alone is None else (hand.alone, ("not alone", "alone")[hand.alone])


def _alone_with(hand: HandFacts, trumps: int | None) -> Key:
    alone = _alone(hand, None)
    return None if alone is None or trumps is None else ((trumps, alone[0]), alone[1], trumps)


_TRUMPS = Column("trumps", "Trumps held", "count")
_ALONE = Column("alone", "Maker", "text")
BREAKDOWNS = {
    "seat": Breakdown(
        "By the maker's seat", [Column("seat", "Maker", "text")], "NULL", _seat, "maker's seat from the dealer"
    ),
    "round": Breakdown("By bidding round", [Column("round", "Round", "text")], "NULL", _round, "bidding"),
    "turn-up": Breakdown(
        "By the turn-up's rank", [Column("turn_up", "Turn-up", "text")], "turn_up", _turn_up, "turn-up"
    ),
    "trumps": Breakdown("By the maker's trumps", [_TRUMPS], "trumps_held", _as_it_is, "maker's cards"),
    "rules": Breakdown("By rule set", [_RULES], "rules", _as_it_is, "rules"),
    "alone": Breakdown("Going alone", [_ALONE], "NULL", _alone, "call"),
    "alone-trumps": Breakdown(
        "Going alone, by trumps held", [_ALONE, _TRUMPS], "trumps_held", _alone_with, "maker's cards"
    ),
}


def _hands(selection: Selection, detail: str) -> Iterator[tuple[HandFacts, Any, int]]:
    """Each kind of hand with each value of the detail, and how often they came together."""
    execute = selection.archive.execute
    kinds = {row[0]: HandFacts(*row[1:]) for row in execute("SELECT * FROM hand_kind")}
    query = f"SELECT kind, {detail}, count(*) FROM game JOIN hand USING (game) WHERE {selection.chosen} GROUP BY 1, 2"
    return ((kinds[kind], value, times) for kind, value, times in execute(query))


def _left_out(hands: int, needs: str) -> list[str]:
    return [f"Left out, as the record does not tell the {needs}: {counted(hands, 'hand')}."] if hands else []


def breakdown(selection: Selection, name: str) -> StatsTable:
    view = BREAKDOWNS[name]
    groups: dict[tuple[Any, ...], dict[str, Sample]] = defaultdict(lambda: defaultdict(Sample))
    left_out = no_result = 0
    for hand, value, times in _hands(selection, view.detail):
        if not hand.scored:
            continue
        if (key := view.key(hand, value)) is None:
            left_out += times
            continue
        own, other = hand.maker_points, hand.defender_points
        no_result += times * (hand.made is None)
        observed = {
            "hands": 1,
            "points_per_hand": own,
            "net_points_per_hand": None if own is None or other is None else own - other,
            "success_rate": hand.made,
            "euchre_rate": None if hand.made is None else 1 - hand.made,
            "march_rate": None if hand.outcome is None else int(hand.outcome == "march"),
            "loner_rate": hand.alone,
        }
        for figure, observation in observed.items():
            groups[key][figure].add(observation, times)
    total = sum(group["hands"].n for group in groups.values())
    rows = [
        {column.name: cell for column, cell in zip(view.columns, key[1:], strict=True)}
        | {"hands": group["hands"].n, "share": rate(group["hands"].n, total)}
        | {column.name: getattr(group[column.name], column.kind) for column in _FIGURES[2:]}
        | {"points_per_hand": never_negative(group["points_per_hand"].mean)}
        for key, group in sorted(groups.items())
    ]
    notes = notes_on(selection, *OF_HANDS, pools=name != "rules") + _left_out(left_out, view.needs)
    if no_result:
        notes.append(f"In no rate or mean, as the record does not tell who made trump: {counted(no_result, 'hand')}.")
    return StatsTable(view.title, view.columns + _FIGURES, rows, notes)


_OUTCOMES = ("made", "march", "euchred", "made alone", "march alone", "euchred alone", "thrown in", "redeal", "misdeal")


def outcomes(selection: Selection) -> StatsTable:
    groups: dict[str, Sample] = defaultdict(Sample)
    left_out = 0
    for hand, _, times in _hands(selection, "NULL"):
        if hand.outcome is None:
            left_out += times * hand.scored
            continue
        name = hand.outcome.replace("_", " ") + " alone" * bool(hand.alone and hand.scored)
        groups[name].add((hand.maker_points or 0) - (hand.defender_points or 0), times)
    total = sum(group.n for group in groups.values())
    rows = [
        {"outcome": name, "hands": group.n, "share": rate(group.n, total), "net_points": group.total}
        for name in _OUTCOMES
        if (group := groups.get(name))
    ]
    columns = [
        Column("outcome", "Outcome", "text"),
        _HANDS,
        _SHARE,
        Column("net_points", "Makers' net points", "count", "Points"),
    ]
    return StatsTable("Outcomes", columns, rows, notes_on(selection, *OF_HANDS) + _left_out(left_out, "outcome"))


def dealer(selection: Selection) -> StatsTable:
    groups: dict[str, dict[str, Sample]] = defaultdict(lambda: defaultdict(Sample))
    left_out = 0
    for hand, rules, times in _hands(selection, "rules"):
        if hand.dealer_margin is None:
            left_out += times * hand.scored
            continue
        groups[rules]["net_points_per_hand"].add(hand.dealer_margin, times)
        groups[rules]["score_rate"].add(hand.dealer_scored, times)
        groups[rules]["dealer_call_rate"].add(int(hand.maker == hand.dealer) if hand.maker else None, times)
    figures = [
        Column("net_points_per_hand", "Dealer's side gains a hand", "mean", "Points"),
        Column("score_rate", "Dealer's side scored", "rate", "Points"),
        Column("dealer_call_rate", "Dealer made trump", "rate", "Points"),
    ]
    rows = [
        {"rules": rules, "hands": group["score_rate"].n}
        | {column.name: getattr(group[column.name], column.kind) for column in figures}
        for rules, group in sorted(groups.items())
    ]
    notes = notes_on(selection, *OF_HANDS, pools=False) + _left_out(left_out, "dealer")
    return StatsTable("The dealer's advantage", [_RULES, _HANDS, *figures], rows, notes)
