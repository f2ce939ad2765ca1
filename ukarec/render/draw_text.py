"""A draw for a terminal."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ukarec.app.drawing.from_files import FileDraw
from ukarec.app.drawing.records import remark_on, round_title
from ukarec.draws.rounds import sitters_of, tables_of
from ukarec.model.errors import listed
from ukarec.render.terminal import Style


def draw_lines(drawn: FileDraw, style: Style) -> Iterator[str]:
    for turn, (number, places) in enumerate(groupby(drawn.places, itemgetter(0))):
        pairings = [pairing for _, pairing in places]
        tables, stage = tables_of(pairings), pairings[0].stage
        yield from [""] * bool(turn)
        yield style.line(round_title(number, stage), "cyan", True)
        for table in tables:
            remark = remark_on(table, pairings)
            sides = "  v  ".join(map(" & ".join, table.sides))
            yield style.line(f"  Table {table.table:<{len(str(len(tables)))}}  {sides}" + (remark and f"  ({remark})"))
        if sitters := sitters_of(pairings):
            yield style.line(f"  {'Bye' if stage else 'Sitting out'}: {listed(sitters)}")
