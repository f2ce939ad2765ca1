from collections.abc import Iterator
from typing import Any

import click

from ukarec.app.drawing import from_files
from ukarec.app.files import PAGE_ENDINGS, format_for, refuse_overwriting
from ukarec.archive.competitions import Entered
from ukarec.cli.console import out_style, say, say_json, tell, write_output
from ukarec.cli.options import choice_option, output_option, read_options
from ukarec.cli.wildcards import all_matching
from ukarec.draws.schedule import KINDS, KNOCK_OUT, ROUND_ROBIN, SWISS, DrawFormat, EventState
from ukarec.draws.sections import MOST_SECTIONS
from ukarec.formats import writing
from ukarec.formats.dates import parse_date
from ukarec.formats.entry import ReadOptions
from ukarec.formats.fixture_sheet import fixture_csv
from ukarec.model import limits
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.names import name_key

#: The kinds that each option is for.
_ONLY_FOR = {
    "home_and_away": (ROUND_ROBIN,),
    "sections": (ROUND_ROBIN,),
    "through": (ROUND_ROBIN, KNOCK_OUT),
}


def _form(kind: str, shape: dict[str, Any]) -> DrawFormat:
    if kind == SWISS and shape["through"]:
        raise UkarecError("Leave out --through until the Swiss is over, and then give it with --kind knock-out.")
    for name, kinds in _ONLY_FOR.items():
        if shape[name] and kind not in kinds:
            raise UkarecError(f"--{name.replace('_', '-')} is for --kind {listed(kinds, 'or')}. Leave it out.")
    if (shape["plate"] or shape["third"]) and not (kind == KNOCK_OUT or shape["through"]):
        raise UkarecError("--plate and --third are for a knock-out. Leave them out, or add --through to a round robin.")
    legs, sections, through = 1 + shape["home_and_away"], shape["sections"] or 1, shape["through"] or 0
    return DrawFormat(kind, None, legs, sections, through, shape["plate"], shape["third"])


def _preferred(typed: tuple[str, ...], entrants: list[Entered]) -> Iterator[str]:
    labels = {name_key(one.label): one.label for one in entrants}
    for name in typed:
        if name_key(name) not in labels:
            raise UkarecError(f"{quoted(name)} is not an entrant.{did_you_mean(name, labels.values())} Check --prefer.")
        yield labels[name_key(name)]


@click.command("draw")
@click.argument("entrants", type=click.Path(allow_dash=True, readable=False))
@choice_option("--kind", of=KINDS, required=True, help="The kind of draw.")
@click.option(
    "--rounds", type=click.IntRange(1, limits.ROUNDS), metavar="N", help="How many. Default: all that can be."
)
@click.option(
    "--after",
    "sources",
    multiple=True,
    metavar="SOURCE",
    callback=all_matching,
    help="Carry on from these games. Repeatable.",
)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same draw.")
@click.option("--home-and-away", is_flag=True, help="Have each two meet twice.")
@click.option("--sections", type=click.IntRange(1, MOST_SECTIONS), metavar="N", help="Play in so many sections.")
@click.option("--through", type=click.IntRange(1), metavar="N", help="So many of each section go on to a knock-out.")
@click.option("--prefer", multiple=True, metavar="NAME", help="Put this one through, of those level. Repeatable.")
@click.option("--plate", is_flag=True, help="Add a plate, for the first round's losers or those who miss the cut.")
@click.option("--third", is_flag=True, help="Add a game for third place.")
@click.option("--event", default="", metavar="NAME", help="The event to write, and the only one to carry on from.")
@click.option("--date", "day", metavar="DATE", help="The day to write, and the only one to carry on from.")
@choice_option("--format", "printed", of=["text", "json"], default="text", help="How to print.")
@output_option
@read_options
def command(
    entrants: str,
    kind: str,
    rounds: int | None,
    sources: tuple[str, ...],
    seed: int,
    prefer: tuple[str, ...],
    event: str,
    day: str | None,
    printed: str,
    output: str | None,
    options: ReadOptions,
    **shape: Any,
) -> None:
    """Say who sits where in each round.

    ENTRANTS is a count, or a file with one a line in seeded order: players for a rotation or a progressive draw, else
    pairs or teams. An output is written as fixtures in the format that its name implies, or as a page to print.
    """
    written = format_for(output, writing.SUFFIXES | PAGE_ENDINGS, "jsonl")
    form, rules = _form(kind, shape), options.fallback_rules
    if kind == KNOCK_OUT and form.through and not sources:
        raise UkarecError("--through needs the games that decide who goes through. Give them with --after.")
    listed_now, day = from_files.entrants_from(entrants, form, rules), day and parse_date(day, options.date_order)[:10]
    now = EventState([one.label for one in listed_now], preferred=list(_preferred(prefer, listed_now)))
    before, inputs, batch = from_files.SoFar(now), [entrants], None
    if sources:
        from ukarec.app.drawing.carrying_on import so_far
        from ukarec.app.standings.selecting import selected
        from ukarec.archive.selection import Filters
        from ukarec.cli.batch import TerminalBatch
        from ukarec.cli.filters import chosen_league

        batch = TerminalBatch(sources, options)
        with selected(batch, Filters(event=event or None, night=day)) as games:
            if batch.unreadable or games.held:
                raise UkarecError(" ".join([*games.notes, "A draw needs every game, so put that right first."]))
            before = so_far(games, chosen_league(), form, now, listed_now)
        inputs += batch.paths
    drawn = from_files.draw(listed_now, form, rounds, before, (event, day or "", rules), seed)
    if output is None:
        _print(drawn, printed)
    elif any(drawn.places):
        if written != "html":
            refuse_overwriting(output, inputs)
            from_files.refuse_to_replace_results(output, options)
        write_output(output, _pieces(drawn, written), inputs)
    for remark in drawn.remarks:
        tell(remark)
    if batch:
        batch.tell_of_errors()


def _print(drawn: from_files.FileDraw, printed: str) -> None:
    if printed == "text":
        from ukarec.render.draw_text import draw_lines

        say(draw_lines(drawn, out_style()))
        return
    for number, pairing in drawn.places:
        named = {"stage": pairing.stage, "section": pairing.section}
        place = {"round": number, "table": pairing.table, "sides": pairing.sides}
        say_json(place | {key: name for key, name in named.items() if name})


def _pieces(drawn: from_files.FileDraw, written: str) -> Iterator[str]:
    if written == "html":
        from ukarec.render.draw_page import draw_page

        return iter([draw_page(drawn)])
    if written == "csv":
        return fixture_csv(list(drawn.fixtures()))
    return writing.pieces(drawn.fixtures(), written, lambda loss: tell(f"Warning: {loss}"))
