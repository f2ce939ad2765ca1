"""A review as a piece of any page. It needs no script."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from ukarec.analysis.review.decisions import CLEAR, Decision, OptionValue, Review
from ukarec.render import review_words
from ukarec.render.markup import render


class Bar(NamedTuple):
    """Where an option's bar and its error's whisker lie, in hundredths of the width. The bar starts at no points."""

    option: OptionValue
    zero: float
    start: float
    width: float
    low: float
    high: float


def _bars(decision: Decision) -> list[Bar]:
    least = -ceil(-min(0, *(option.points - CLEAR * option.error for option in decision.options)))
    most = ceil(max(1 + least, 0, *(option.points + CLEAR * option.error for option in decision.options)))

    def across(points: float) -> float:
        return round(1 + 98 * (points - least) / (most - least), 1)

    def bar(option: OptionValue) -> Bar:
        start, end = sorted([across(0), across(option.points)])
        low, high = (across(option.points + sign * CLEAR * option.error) for sign in (-1, 1))
        return Bar(option, across(0), start, round(end - start, 1), low, high)

    return list(map(bar, decision.options))


def review_fragment(review: Review, link: Callable[[int, int], str | None] = lambda hand, move: None) -> Markup:
    """A section that opens on the costliest decisions. Its styles are `asset("review.css")`.

    `link` gives the address of the table after a hand's move, if the page has one. It is asked for the move before
    each decision.
    """
    return render("review.html", review=review, words=review_words, bars=_bars, link=link)
