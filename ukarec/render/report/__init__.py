"""The club report: one offline page of standings, highlights, charts, tables, disputes and replays."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from ukarec.archive.selection import Selection
from ukarec.render.charts import KINDS, Chart, NothingToDraw, chart_of, picture, running_score
from ukarec.render.charts.players import has_fixed_pairs, is_contested, league_table
from ukarec.render.charts.scope import filters_sentence, scope_of, sole_event
from ukarec.render.markup import asset, content_policy, render
from ukarec.render.page import embedded_replayer, replay_link
from ukarec.render.report.games import Unreadable, gather
from ukarec.render.report.highlights import highlights
from ukarec.render.report.tables import MOST_ROWS, partnership_grid, player_grids, standings_grid
from ukarec.stats import League, coverage, table

__all__ = ["STEPS", "Unreadable", "report_page"]

#: What `on_step` counts up to. The replays come last, and take about as long as the charts.
STEPS = 2 * len(KINDS)
_PIXELS_AN_INCH = 96
# A chart wider than this takes the page's whole width.
_HALF_PAGE_INCHES = 6
_FEWEST_GAMES_FOR_A_TREND = 3


class Image(NamedTuple):
    """An SVG in an `<img>` can run no script and shares no id or style with the page."""

    chart: Chart
    address: str
    width: int
    height: int
    wide: bool


def _image(chart: Chart) -> Image:
    drawn = picture(chart, "svg", in_page=True)
    address = "data:image/svg+xml;base64," + base64.b64encode(drawn.data).decode()
    width, height = (round(inches * _PIXELS_AN_INCH) for inches in (drawn.width, drawn.height))
    return Image(chart, address, width, height, drawn.width > _HALF_PAGE_INCHES)


def _charts(selection: Selection, league: League) -> Iterator[Chart]:
    """Those that the records support, and that have something to say."""
    pointless = {"standings"}  # The page opens with them as a table.
    if selection.count < _FEWEST_GAMES_FOR_A_TREND:
        pointless |= {"rating", "partnerships"}
    if has_fixed_pairs(selection):
        pointless.add("partnerships")
    if selection.count == 1:
        with suppress(NothingToDraw):
            yield running_score(next(selection.games()))
    for kind in KINDS:
        if kind not in pointless:
            with suppress(NothingToDraw):
                yield chart_of(kind, selection, league)


def report_page(
    selection: Selection,
    league: League,
    unreadable: Unreadable,
    title: str | None = None,
    on_step: Callable[[int], None] = lambda done: None,
) -> tuple[str, list[str]]:
    """The page, and the sentences in it on what was pooled or left out."""
    standings, players = league_table(selection, league), table(selection, "player")
    pairs, ranked = table(selection, "partnership"), is_contested(standings, league)
    games = gather(selection, unreadable)
    images = []
    for done, chart in enumerate(_charts(selection, league), 1):
        on_step(done)
        images.append(_image(chart))
    replayer = embedded_replayer(games.replays) if games.replays else None
    notes = [*players.notes, *games.notes]
    if max(len(players.rows), len(pairs.rows), len(standings.rows)) > MOST_ROWS:
        notes.append(
            f"A table stops at {MOST_ROWS} rows: the highest placed, or those with most games. "
            "`ukarec stats` lists them all."
        )
    style = Markup("".join([asset("page.css"), replayer.style if replayer else "", asset("report.css")]))
    scripts = [Markup(asset("report.js")), *([replayer.script] if replayer else [])]
    page = render(
        "report.html",
        title=title or sole_event(selection) or "Club report",
        scope=scope_of(selection),
        filtered=filters_sentence(selection.filters),
        players=len(players.rows),
        pooled=len(coverage(selection)["score_tables"]) > 1,
        league=league,
        standings=standings_grid(standings) if ranked else None,
        highlights=list(highlights(standings.rows if ranked else [], players.rows, pairs.rows)),
        images=images,
        grids=[grid for grid in (*player_grids(players), partnership_grid(pairs)) if grid],
        games=games,
        notes=notes,
        replayer=replayer,
        replay_link=replay_link,
        style=style,
        scripts=scripts,
        policy=content_policy([style], scripts),
    )
    return str(page).lstrip(), notes
