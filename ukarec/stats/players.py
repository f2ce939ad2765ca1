"""Tables of players, of partnerships, and of who beat whom."""

from collections import Counter, defaultdict
from typing import Any

from ukarec.analysis.summary import DRAW, LOSS, WIN
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import PLAYERS, Entrant, in_name_order
from ukarec.stats.figures import Column, StatsTable, mean, never_negative, rate
from ukarec.stats.results import results
from ukarec.stats.totals import OF_GAMES, OF_HANDS, Total, notes_on, totals

_RESULTS, _POINTS, _CALLS, _RATES, _FORM = "Results", "Points", "Calls", "As maker", "Form"
RECORD = [
    Column("games", "Games", "count", _RESULTS),
    Column("wins", "Won", "count", _RESULTS),
    Column("draws", "Drawn", "count", _RESULTS),
    Column("losses", "Lost", "count", _RESULTS),
    Column("points_for", "For", "count", _RESULTS),
    Column("points_against", "Against", "count", _RESULTS),
]
_WIN_RATE = Column("win_rate", "Win rate", "rate", _RESULTS)
_FIGURES = [
    *RECORD,
    _WIN_RATE,
    Column("hands", "Hands", "count", _POINTS),
    Column("points_per_hand", "Points a hand", "mean", _POINTS),
    Column("defence_rate", "Euchred the makers", "rate", _POINTS),
    Column("calls", "Calls", "count", _CALLS),
    Column("forced_calls", "Forced", "count", _CALLS),
    Column("euchred", "Euchred", "count", _CALLS),
    Column("marches", "Marches", "count", _CALLS),
    Column("loners", "Loners", "count", _CALLS),
    Column("lone_marches", "Lone marches", "count", _CALLS),
    Column("call_rate", "Called when free to", "rate", _RATES),
    Column("success_rate", "Scored, own choice", "rate", _RATES),
    Column("forced_success_rate", "Scored, forced", "rate", _RATES),
    Column("euchre_rate", "Euchred", "rate", _RATES),
    Column("march_rate", "Marched", "rate", _RATES),
    Column("loner_rate", "Went alone", "rate", _RATES),
    Column("lone_march_rate", "Marched when alone", "rate", _RATES),
    Column("elo", "Elo", "number", _FORM),
    Column("opponents_elo", "Opponents' Elo", "number", _FORM),
    Column("streak", "Streak now", "count", _FORM),
    Column("best_streak", "Most wins running", "count", _FORM),
    Column("worst_streak", "Most losses running", "count", _FORM),
]
PLAYER, PARTNER = Column("player", "Player", "text"), Column("partner", "Partner", "text")


def record_of(n: dict[str, int]) -> dict[str, Any]:
    """Games, results and points. A tally may not tell who won, nor a night's total how many games there were."""
    tells_results = n["games"] > n["tallies"] or not (n["games"] or n["night_totals"])
    return {
        "games": n["games"] or (None if n["night_totals"] else 0),
        **{key: n[key] if tells_results else None for key in ("wins", "draws", "losses")},
        "points_for": n["points_for"] if n["score_known"] else None,
        "points_against": n["points_against"] if n["against_known"] else None,
        "win_rate": rate(n["wins"], n["wins"] + n["draws"] + n["losses"]),
    }


def _figures(total: Total) -> dict[str, Any]:
    n, form = total
    calls = n["calls"] if n["maker_known"] else None

    def among(count: str, known: str, cases: int | None) -> int | None:
        """A count is unknown only if it could apply to some cases and none of them tells."""
        return None if cases is None or (cases and not n[known]) else n[count]

    loners = among("loners", "alone_known", calls)
    free = n["result_known"] - n["forced_result_known"]
    rated = {
        "elo": round(form.rating, 1),
        "opponents_elo": round(form.opposition / (form.rated_games or 1), 1),
        "streak": form.streak,
        "best_streak": form.best_streak,
        "worst_streak": form.worst_streak,
    }
    return {
        **record_of(n),
        "hands": n["hands"] if n["hands_known"] else None,
        "points_per_hand": never_negative(mean(n["hand_points"], n["hand_points_squared"], n["hands"])),
        "defence_rate": rate(n["euchres"], n["defended"]),
        "calls": calls,
        "forced_calls": n["forced_calls"] if n["bidding_known"] else None,
        "euchred": among("euchred", "result_known", calls),
        "marches": among("marches", "march_known", calls and calls - n["loners"]),
        "loners": loners,
        "lone_marches": n["loners_made"] if n["loners_tallied"] else among("lone_marches", "lone_march_known", loners),
        "call_rate": rate(n["free_calls"], n["chances"]),
        "success_rate": rate(free - n["euchred"] + n["forced_euchred"], free),
        "forced_success_rate": rate(n["forced_result_known"] - n["forced_euchred"], n["forced_result_known"]),
        "euchre_rate": rate(n["euchred"], n["result_known"]),
        "march_rate": rate(n["marches"], n["march_known"]),
        "loner_rate": rate(n["loners"], n["alone_known"]),
        "lone_march_rate": rate(n["lone_marches"], n["lone_march_known"]),
        **(rated if form.rated_games else dict.fromkeys(rated)),
    }


def figures_table(selection: Selection, pairs: bool, called_on_time: bool) -> StatsTable:
    found = totals(selection, called_on_time, pairs)
    rows = [
        dict(zip(("player", "partner"), entrant, strict=False)) | _figures(found[entrant])
        for entrant in sorted(found, key=in_name_order)
        if any(map(selection.is_in_focus, entrant))
    ]
    notes = notes_on(selection, *OF_GAMES, *OF_HANDS, "no_maker", "no_bidding", called_on_time=called_on_time)
    title, names = ("Partnerships", [PLAYER, PARTNER]) if pairs else ("Players", [PLAYER])
    return StatsTable(title, [*names, *_FIGURES], rows, notes)


def head_to_head(selection: Selection, called_on_time: bool) -> StatsTable:
    met = defaultdict[tuple[Entrant, Entrant], Counter[str]](Counter)
    for played in results(selection, PLAYERS, called_on_time):
        for one, rival, own, other in played.encounters():
            counts = met[one, rival]
            counts["games"] += 1
            counts[{WIN: "wins", DRAW: "draws", LOSS: "losses"}.get(own.result or "", "unfinished")] += 1
            counts["score_known"] += own.points_for is not None
            counts["against_known"] += other.points_for is not None
            counts["points_for"] += own.points_for or 0
            counts["points_against"] += other.points_for or 0
    rows = [
        {"player": one[0], "opponent": rival[0], **record_of(met[one, rival])}
        for one, rival in sorted(met, key=lambda two: in_name_order(two[0] + two[1]))
        if selection.is_in_focus(one[0])
    ]
    columns = [PLAYER, Column("opponent", "Opponent", "text"), *RECORD, _WIN_RATE]
    return StatsTable("Head to head", columns, rows, notes_on(selection, *OF_GAMES, called_on_time=called_on_time))
