"""The standings, and each player's points a hand."""

from functools import partial

from ukarec.app.standings.club_tables import entrant_name
from ukarec.app.standings.season import ALL_ROWS, MOST_PLAYERS, Season
from ukarec.model.rounding import half_up
from ukarec.render.charts.canvas import Chart, NothingToDraw
from ukarec.render.charts.rows import INTERVALS, Panel, compact_height, interval_rows, plain_bars
from ukarec.render.report_tables import figure_text
from ukarec.stats.figures import SECTION


def standings(season: Season) -> Chart:
    found = season.standings
    if found is None:
        raise NothingToDraw("Standings need a finished game with named players, and there is none.")
    rows = found.rows[:MOST_PLAYERS]
    guide, *notes = found.notes
    if len(rows) < len(found.rows):
        notes.append(season.word(f"Only the first {len(rows)} of {len(found.rows):,} are drawn.", ALL_ROWS))
    labels = [": ".join(filter(None, [row.get(SECTION), entrant_name(row)])) for row in rows]
    places = ["–" if row["rank"] is None else f"{row['rank']}." for row in rows]
    keys = ["wins", *["draws"] * any(row["draws"] for row in rows), "losses"]
    records = ["" if row["wins"] is None else "–".join(str(row[key]) for key in keys) for row in rows]
    merit = next(column for column in reversed(found.columns) if column.name in ("match_points", "average"))
    values = [half_up(row[merit.name] or 0, 2) for row in rows]
    heading = merit.heading if season.league.match_points or merit.name == "average" else "Points scored"
    beside = "Won–drawn–lost" if "draws" in keys else "Won–lost"
    draw = partial(plain_bars, labels, values, records, heading, beside, places=places)
    height = partial(compact_height, labels, places=places)
    summary = f"{heading}. " + "; ".join(f"{name}: {value:g}" for name, value in zip(labels[:5], values, strict=False))
    return Chart(found.title, guide, summary + ".", draw, notes, labels, rows=len(labels), compact_height=height)


def points_a_hand(season: Season) -> Chart:
    found = season.table("player")
    rows, cut = season.busiest([row for row in found.rows if row["points_per_hand"]])
    if not rows:
        raise NothingToDraw("Points a hand need the points of each hand and named players, and no game has both.")
    rows.sort(key=lambda row: -row["points_per_hand"].value)
    names, means = [row["player"] for row in rows], [row["points_per_hand"] for row in rows]
    return Chart(
        "Points a hand",
        f"What each player's side scored in an average hand. {INTERVALS}",
        f"From {figure_text(means[0], False)} for {names[0]} to {figure_text(means[-1], False)} for {names[-1]}.",
        partial(interval_rows, names, [Panel("Points a hand", means, False, "hands")]),
        season.notes_on_points + cut,
        names,
        rows=len(names),
        compact_height=partial(compact_height, names),
    )
