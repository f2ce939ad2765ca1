"""The standings, and each player's points a hand."""

from functools import partial

from ukarec.archive.selection import Selection
from ukarec.render.charts.canvas import Chart, NothingToDraw
from ukarec.render.charts.rows import INTERVALS, MOST_PLAYERS, Panel, Row, busiest, interval_rows, plain_bars
from ukarec.stats import League, Table, table
from ukarec.stats.totals import OF_HANDS, notes_on, totals


def entrant_name(row: Row) -> str:
    return " & ".join(row[key] for key in ("player", "partner") if key in row)


def has_fixed_pairs(selection: Selection) -> bool:
    """Whether everyone played every game with one and the same partner."""
    players, pairs = totals(selection), totals(selection, pairs=True)
    together = {(name,): total.counts["games"] for pair, total in pairs.items() for name in pair}
    return bool(pairs) and together == {player: total.counts["games"] for player, total in players.items()}


def league_table(selection: Selection, league: League) -> Table:
    return table(selection, "pair-standings" if has_fixed_pairs(selection) else "standings", league)


def is_contested(found: Table, league: League) -> bool:
    """Whether anyone has a result to be ranked by."""
    return any(row["win_rate" if league.match_points else "match_points"] is not None for row in found.rows)


def standings(selection: Selection, league: League) -> Chart:
    found = league_table(selection, league)
    if not is_contested(found, league):
        raise NothingToDraw("Standings need a finished game with named players, and there is none.")
    rows = found.rows[:MOST_PLAYERS]
    guide, *notes = found.notes
    if len(rows) < len(found.rows):
        notes.append(f"Only the first {len(rows)} of {len(found.rows):,} are drawn. `ukarec stats` lists them all.")
    labels = [f"{row['rank']}. {entrant_name(row)}" for row in rows]
    keys = ["wins", *["draws"] * any(row["draws"] for row in rows), "losses"]
    records = ["–".join(str(row[key]) for key in keys) for row in rows]
    heading = "Match points" if league.match_points else "Points scored"
    values = [row["match_points"] or 0 for row in rows]
    draw = partial(plain_bars, labels, values, records, heading, "Won–drawn–lost" if "draws" in keys else "Won–lost")
    summary = f"{heading}. " + "; ".join(f"{name}: {value:g}" for name, value in zip(labels[:5], values, strict=False))
    return Chart(found.title, guide, summary + ".", draw, notes, labels)


def points_a_hand(selection: Selection) -> Chart:
    found = table(selection, "player")
    rows, cut = busiest([row for row in found.rows if row["points_per_hand"]])
    if not rows:
        raise NothingToDraw("Points a hand need the points of each hand and named players, and no game has both.")
    rows.sort(key=lambda row: -row["points_per_hand"].value)
    names, means = [row["player"] for row in rows], [row["points_per_hand"] for row in rows]
    return Chart(
        "Points a hand",
        f"What each player's side scored in an average hand. {INTERVALS}",
        f"From {means[0].value:.2f} for {names[0]} to {means[-1].value:.2f} for {names[-1]}.",
        partial(interval_rows, names, [Panel("Points a hand", means, False, "hands")]),
        notes_on(selection, *OF_HANDS, "unnamed") + cut,
        names,
    )
