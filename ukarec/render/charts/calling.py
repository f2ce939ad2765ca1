"""How often each player makes trump, against how often it comes off."""

from functools import partial

from ukarec.app.standings.season import Season
from ukarec.render.charts.canvas import Chart, NothingToDraw
from ukarec.render.charts.rows import INTERVALS, Panel, compact_height, interval_rows


def calling(season: Season) -> Chart:
    rows, of_chances, notes = season.callers()
    if not rows:
        raise NothingToDraw("Calling against success needs to know who made trump, and no scored hand here tells.")
    heading, counts = ("Called when free to", "chances") if of_chances else ("Hands called", "hands")
    names = [row["player"] for row in rows]
    calls = Panel(heading, [row["call_rate"] for row in rows], True, counts)
    successes = Panel("Then scored", [row["success_rate"] for row in rows], True, "calls")
    # A row each, since names on a scatter of a club's players cannot be kept beside their own dots.
    return Chart(
        "Calling against success",
        f"Success leaves out calls known to be forced. {INTERVALS}",
        f"{names[0]} calls most often and {names[-1]} least.",
        partial(interval_rows, names, [calls, successes]),
        notes,
        names,
        rows=len(names),
        compact_height=partial(compact_height, names, panels=2),
    )
