"""A half is rounded up wherever people read a figure."""

import pytest

from ukarec.render.report_tables import cell_of
from ukarec.render.tables_text import grid_lines
from ukarec.render.terminal import Style
from ukarec.stats import Column, Estimate
from ukarec.stats.figures import mean, rate


@pytest.mark.parametrize(
    ("kind", "value", "shown"),
    [
        ("number", 9 / 8, "1.13"),
        ("number", 201 / 200, "1.01"),
        ("number", 1.1249, "1.12"),
        ("mean", Estimate(-9 / 8, 8, None, None), "-1.13"),
        ("mean", Estimate(-0.001, 8, None, None), "0.00"),
        ("rate", rate(1, 8), "13%"),
    ],
)
def test_text_and_pages_round_alike(kind, value, shown):
    column = Column("average", "Figure", kind) if kind == "number" else Column("figure", "Figure", kind)
    *_, line = grid_lines([column], [{column.name: value}], Style())
    assert (line.split()[0], cell_of(value, column).text.replace("−", "-")) == (shown, shown)


def test_an_interval_of_no_width_is_not_shown():
    column, alike = Column("figure", "Figure", "mean"), mean(6, 12, 3)
    *_, line = grid_lines([column], [{"figure": alike}], Style())
    assert (alike.low, alike.high) == (2, 2)
    assert (line.split(), cell_of(alike, column).detail) == (["2.00", "of", "3"], "of 3")
