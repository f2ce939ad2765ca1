"""A review and the winning chances, for the terminal."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from ukarec.analysis.review.chances import Chance
from ukarec.analysis.review.decisions import Decision, Review
from ukarec.model.cards import card_label
from ukarec.model.rounding import half_up
from ukarec.render import review_words as words
from ukarec.render.tables_text import aligned
from ukarec.render.terminal import Style

_COLOURS = {"blunder": "red", "mistake": "red", "inaccuracy": "yellow"}
_WIDTH, _BAR = 100, 20


def _wrapped(text: str, style: Style, indent: str = "") -> Iterator[str]:
    return map(style.line, wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent))


def _decision_lines(review: Review, decision: Decision, style: Style) -> Iterator[str]:
    grade = decision.grade or "to decide now"
    yield style.line(f"{words.place(review, decision)} (move {decision.move}), {grade}", _COLOURS.get(grade), bold=True)
    held = " ".join(map(card_label, decision.cards))
    yield from _wrapped(f"Holding {held}. {words.situation(review, decision)}", style, "  ")
    yield from _wrapped(words.verdict(decision), style, "  ")
    worst, rows = decision.options[-1].points, []
    span = max(decision.options[0].points - worst, 1.0)
    for option in decision.options:
        bar = ("█" if style.fancy else "#") * (1 + round((_BAR - 1) * (option.points - worst) / span))
        figures = f"{half_up(option.points, 2):+.2f} +/- {half_up(option.error, 2):.2f}", words.percent(option.win)
        chosen = "<- chosen" if option.move == decision.played else ""
        rows.append([style.line(words.option_label(decision, option)), *figures, bar, chosen])
    yield from ("    " + line for line in aligned(rows, ["left", "right", "right", "left", "left"]))


def review_lines(review: Review, title: str, every_decision: bool, style: Style) -> Iterator[str]:
    """The costliest decisions and any still to be made, or else every one; then each player's error rates."""
    yield style.line(f"{title}: {words.summary(review)}".rstrip(": "), bold=True)
    to_come = [decision for decision in review.decisions if decision.played is None]
    for decision in review.decisions if every_decision else [*review.costliest(), *to_come]:
        yield ""
        yield from _decision_lines(review, decision, style)
    if rows := words.player_rows(review):
        yield from ("", "Points lost a decision, with the count of decisions:")
        cells = [["", "Bidding", "Card play"], *([style.line(cell) for cell in row] for row in rows)]
        yield from ("  " + line for line in aligned(cells, ["left", "right", "right"]))
    if review.decisions:
        yield ""
        yield from _wrapped(words.method(review), style)


def chances_lines(chances: list[Chance]) -> Iterator[str]:
    """A grid of percentages, by the two scores or else by the lead and the hands left."""
    if chances[0].hands_left is None:
        yield "The chance (%) that the side about to deal wins, by its score (down) and the other side's (across):"
        cells = [(chance.dealers, chance.others, chance.win) for chance in chances]
    else:
        yield "The chance (%) that the side about to deal wins, by its lead (down) and the hands left (across):"
        cells = sorted((chance.dealers - chance.others, chance.hands_left or 0, chance.win) for chance in chances)
    across = sorted({column for _, column, _ in cells})
    rows = [["", *map(str, across)]]
    for down, found in groupby(cells, key=lambda cell: cell[0]):
        by_column = {column: words.percent(win).rstrip("%") for _, column, win in found}
        rows.append([str(down), *(by_column.get(column, "") for column in across)])
    yield from aligned(rows, ["right"] * len(rows[0]))
