"""Charts of how hands come out, whoever plays them."""

from collections.abc import Callable
from functools import partial

from ukarec.app.standings.club_tables import Row
from ukarec.app.standings.season import Season
from ukarec.model.errors import counted
from ukarec.render.charts.canvas import Chart, NothingToDraw
from ukarec.render.charts.rows import INTERVALS, Panel, interval_rows
from ukarec.render.report_tables import figure_text
from ukarec.stats import StatsTable

_OUTCOMES = {"march alone": "Lone march"}


def _summary(labels: list[str], panel: Panel) -> str:
    told = zip(labels, panel.estimates, strict=True)
    return f"{panel.heading}. " + "; ".join(f"{label}: {figure_text(one, True)}" for label, one in told if one) + "."


def outcomes(season: Season) -> Chart:
    found = season.table("outcome")
    if not found.rows:
        raise NothingToDraw("Outcomes need hands with their moves or a summary, and these games have none.")
    labels = [_OUTCOMES.get(row["outcome"], row["outcome"].capitalize()) for row in found.rows]
    panel = Panel("Share of hands", [row["share"] for row in found.rows], True, "hands", bars=True)
    guide = f"Made: the makers scored. March: they took all five tricks. Euchred: the defenders scored. {INTERVALS}"
    draw = partial(interval_rows, labels, [panel])
    return Chart("How the hands came out", guide, _summary(labels, panel), draw, found.notes)


def _success(found: StatsTable, title: str, label: Callable[[Row], str], needs: str) -> Chart:
    rows = [row for row in found.rows if row["success_rate"]]
    if not rows:
        raise NothingToDraw(f"{title} needs {needs}, and no scored hand in these games has that.")
    labels = list(map(label, rows))
    panel = Panel("Hands in which the makers scored", [row["success_rate"] for row in rows], True, "calls", bars=True)
    guide = f"Forced calls are included. {INTERVALS}"
    return Chart(title, guide, _summary(labels, panel), partial(interval_rows, labels, [panel]), found.notes)


def by_seat(season: Season) -> Chart:
    needs = "the seating, the dealer and who made trump"
    return _success(season.table("seat"), "Success by seat", lambda row: row["seat"].capitalize(), needs)


def by_trumps(season: Season) -> Chart:
    title, needs = "Success by trumps held", "the maker's cards, as dealt or as played"
    return _success(season.table("trumps"), title, lambda row: counted(row["trumps"], "trump"), needs)
