"""The club report: one offline page of tables, members' own results, charts, disputes and replays."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from ukarec.app.report import ClubReport
from ukarec.app.standings.scope import day_text
from ukarec.render.charts import KINDS, Chart, NothingToDraw, chart_of, in_parts, picture, running_score
from ukarec.render.markup import asset, content_policy, render
from ukarec.render.page import embedded_replayer, replay_link
from ukarec.render.report_tables import ReportTable, partnership_grid, player_grids, skill_grid, standings_grid
from ukarec.stats import StatsTable

#: What `on_step` counts up to. The replays come last, and take about as long as the charts.
STEPS = 2 * len(KINDS)
_PIXELS_AN_INCH = 96


class Image(NamedTuple):
    """A chart, or part of one, as an SVG in an `<img>`, where it runs no script and shares no id or style."""

    address: str
    width: int
    height: int


def _image(chart: Chart) -> Image:
    drawn = picture(chart, "svg", in_page=True)
    address = "data:image/svg+xml;base64," + base64.b64encode(drawn.data).decode()
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in (drawn.width, drawn.height))
    return Image(address, width, height)


def _charts(report: ClubReport) -> Iterator[Chart]:
    """The charts that the records support."""
    if report.sole_game:
        with suppress(NothingToDraw):
            yield running_score(report.sole_game)
    for kind in KINDS:
        if kind not in report.pointless_charts:
            with suppress(NothingToDraw):
                yield chart_of(kind, report.season)


def report_page(report: ClubReport, on_step: Callable[[int], None] = lambda done: None) -> str:
    """The report as one HTML page."""
    season, charts = report.season, []
    for done, chart in enumerate(_charts(report) if "charts" in report.sections else (), 1):
        on_step(done)
        shown = chart.narrow or chart
        charts.append((shown, list(map(_image, in_parts(shown)))))
    players, pairs = season.table("player"), season.table("partnership")
    skill = report.skill and skill_grid(report.skill)
    replayer = embedded_replayer(report.games.replays) if report.games.replays else None
    sheets = [asset("page.css"), replayer.style if replayer else "", asset("report.css")]
    style = Markup("".join([*sheets, asset("event.css") if report.prize_lists else ""]))
    scripts = [Markup(asset("report.js")), *([replayer.script] if replayer else [])]

    def ranked(table: StatsTable | None) -> ReportTable | None:
        return standings_grid(table, report.most_rows, report.short) if table else None

    page = render(
        "report.html",
        **report._asdict(),
        players=len(players.rows),
        standings=ranked(season.standings if "standings" in report.sections else None),
        night_grid=ranked(report.night and report.night.standings),
        nights_grid=ranked(report.nights),
        day_text=day_text,
        skills={line.name: list(zip(skill.headings, line.cells, strict=True)) for line in skill.lines} if skill else {},
        charts=charts,
        grids=[
            grid
            for grid in (*player_grids(players), partnership_grid(pairs), skill)
            if grid and "players" in report.sections
        ],
        replayer=replayer,
        replay_link=replay_link,
        style=style,
        scripts=scripts,
        policy=content_policy([style], scripts),
    )
    return str(page).lstrip()
