"""One game's running score."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ukarec.analysis.facts.hands import hand_facts
from ukarec.analysis.validation import Validation
from ukarec.app.standings.scope import day_text
from ukarec.model.errors import Suggestion, counted, listed
from ukarec.model.names import short_names
from ukarec.model.record import Game, side_label
from ukarec.model.rule_words import rules_in_words
from ukarec.render.charts.canvas import BLUE, COMPACT, GREEN, INK, MUTED, ORANGE, WASH, Chart, NothingToDraw
from ukarec.render.charts.lettering import drawable
from ukarec.render.charts.rows import plain_bars
from ukarec.render.findings_text import result_line
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.analysis.review.chances import GameChances

_PENS: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-"},
    {"color": ORANGE, "linestyle": (0, (4, 1.5))},
    {"color": GREEN, "linestyle": (0, (1, 1))},
]
MARCH, EUCHRE, LONER, RULING = "March", "Euchred the makers", "Went alone", "Ruling"
_MARKS: dict[str, dict[str, Any]] = {
    MARCH: {"marker": "*", "markersize": 14, "markeredgecolor": "white", "markeredgewidth": 0.6},
    EUCHRE: {"marker": "X", "markersize": 10.5, "markeredgecolor": "white", "markeredgewidth": 0.6},
    LONER: {"marker": "o", "markersize": 17, "markerfacecolor": "none", "markeredgewidth": 1.3},
    RULING: {"marker": "s", "markersize": 15, "markerfacecolor": "none", "markeredgewidth": 1.3},
}
_UNKNOWN: dict[str, Any] = {"facecolor": WASH, "edgecolor": "#c9c7bd", "hatch": "///", "linewidth": 0}
_MOST_TICKS, _MOST_HANDS_NAMED = 24, 8


class RunningTotal(NamedTuple):
    """The score after a hand. One that is not `exact` is the least that it can be."""

    score: dict[str, int]
    exact: bool


class HandMarker(NamedTuple):
    kind: str
    hand: int
    side: str


def totals_of(replay: Replay) -> list[RunningTotal]:
    """The score before the first hand, then after each."""
    start, sides = replay.score_before(1), replay.game.rules.sides
    totals = [RunningTotal(start or dict.fromkeys(sides, 0), start is not None)]
    for hand in replay.hands:
        known = {side: totals[-1].score[side] + (hand.points or {}).get(side, 0) for side in sides}
        totals.append(RunningTotal(hand.score or known, hand.score is not None))
    if replay.score_known:
        totals[-1] = RunningTotal(replay.score, True)
    return totals


def marks_of(hand: HandReplay) -> Iterator[HandMarker]:
    """A hand's marks, each for the side that did the thing. An outcome that a ruling reversed gets none."""
    facts, points = hand_facts(hand), hand.points or {}
    scorers = [side for side, won in points.items() if won]
    makers = [hand.game.rules.side_of(facts.maker)] if facts.maker else []
    if not makers and facts.made is not None:
        makers = [side for side in points if (side in scorers) == bool(facts.made)]
    sides = {
        MARCH: makers if facts.outcome == "march" else [],
        EUCHRE: scorers if facts.outcome == hand.outcome == "euchred" else [],
        LONER: makers if facts.alone and not hand.unplayed else [],
        RULING: (scorers or hand.game.rules.sides) if hand.record.ruling else [],
    }
    return (HandMarker(kind, hand.number, side) for kind, marked in sides.items() for side in marked)


def _side_name(game: Game, side: str) -> str:
    labels = game.seat_labels()
    short = short_names(labels.values(), 28)
    return drawable(side_label({seat: short[label] for seat, label in labels.items()}, game.teams, side), 120)


def _label_ends(axes: Axes, totals: list[RunningTotal], top: int) -> None:
    """Each side's last score, moved up where it would lie on another's."""
    height, last = -float(top), totals[-1]
    for place, points in sorted(enumerate(last.score.values()), key=lambda side: side[1]):
        height = max(points, height + top * 0.06)
        text, colour = f"{points}{'' if last.exact else '+'}", _PENS[place]["color"]
        spot = (len(totals) - 1, height)
        axes.annotate(
            text, spot, (13, 0), textcoords="offset points", va="center", size=12, weight="bold", color=colour,
            annotation_clip=False,
        )  # fmt: skip


def _draw_side(axes: Axes, side: str, pen: dict[str, Any], totals: list[RunningTotal], marks: list[HandMarker]) -> None:
    scores, shrink = [total.score[side] for total in totals], min(1, max(0.35, 30 / len(totals)))
    sure = [score if total.exact else float("nan") for score, total in zip(scores, totals, strict=True)]
    if not all(total.exact for total in totals):
        axes.plot(scores, linewidth=1, alpha=0.55, **pen)
    axes.plot(sure, linewidth=2.2, marker="o", markersize=3.5 * shrink, clip_on=False, **pen)
    for kind, look in _MARKS.items():
        hands = [mark.hand for mark in marks if (mark.kind, mark.side) == (kind, side)]
        look = look | {"markersize": look["markersize"] * shrink, "color": pen["color"]}
        if hands:
            axes.plot(hands, [scores[hand] for hand in hands], linestyle="", zorder=3, clip_on=False, **look)


def _draw_chances(axes: Axes, sides: tuple[str, ...], chances: "GameChances") -> None:
    for side, pen in zip(sides, _PENS, strict=False):
        axes.plot([chance[side] if chance else float("nan") for chance in chances.before_hands], **pen)
    axes.set(ylabel="Chance to win", ylim=(-0.04, 1.04))
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"], color=MUTED)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")


def _draw(
    replay: Replay,
    totals: list[RunningTotal],
    marks: list[HandMarker],
    faulty: list[int],
    chances: "GameChances | None",
    figure: Figure,
) -> None:
    figure.set_figheight(figure.get_figwidth() * 0.3 + 1.5 + 1.8 * bool(chances))
    rules, hands = replay.game.rules, replay.hands
    axes, *below = figure.subplots(
        1 + bool(chances), sharex=True, squeeze=False, height_ratios=[2, 1][: 1 + bool(chances)]
    )[:, 0]
    if chances:
        _draw_chances(below[0], rules.sides, chances)
    top = max(4, *(points for total in totals for points in total.score.values()))
    if rules.target and rules.target <= 3 * top:
        top = max(top, rules.target)
        axes.axhline(rules.target, color=MUTED, linewidth=0.8)
        label = f"Game at {rules.target}"
        axes.annotate(label, (0, rules.target), (0, 3), textcoords="offset points", color=MUTED)
    for hand in hands:
        if hand.points is None:
            axes.axvspan(hand.number - 1, hand.number, zorder=0, **_UNKNOWN)
    for side, pen in zip(rules.sides, _PENS, strict=False):
        _draw_side(axes, side, pen, totals, marks)
    _label_ends(axes, totals, top)
    if len(hands) <= min(_MOST_TICKS, figure.get_figwidth() * 3):
        labels = ["gap" if hand.record.gap else f"{hand.number}{'!' * (hand.number in faulty)}" for hand in hands]
        axes.set_xticks(range(len(totals)), ["Start" if figure.get_figwidth() > COMPACT else "", *labels])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    pad = len(hands) * 0.025
    [axes, *below][-1].set_xlabel("After hand")
    axes.set(ylabel="Score", xlim=(-pad, len(hands) + pad), ylim=(-top * 0.06, top * 1.09))
    axes.tick_params(axis="y", labelcolor=MUTED)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")


def _key(replay: Replay, marks: list[HandMarker]) -> Iterator[tuple[Artist, str]]:
    for side, pen in zip(replay.game.rules.sides, _PENS, strict=False):
        yield Line2D([], [], linewidth=2.2, **pen), _side_name(replay.game, side)
    for kind, look in _MARKS.items():
        if any(mark.kind == kind for mark in marks):
            small: dict[str, Any] = look | {"markersize": min(look["markersize"], 12 if kind == MARCH else 9)}
            yield Line2D([], [], linestyle="", color=INK, **small), kind
    if None in replay.points:
        yield Patch(**_UNKNOWN), "Points not known"


def _about(game: Game) -> str:
    places = [f"{word} {label}" for word, label in (("round", game.round), ("table", game.table)) if label is not None]
    parts = [
        game.event and drawable(game.event, 80),
        game.date and day_text(game.date),
        *places,
        rules_in_words(game.rules),
    ]
    text = " · ".join(filter(None, parts))
    return text if game.event else text[0].upper() + text[1:]


def _notes(checked: Validation, replay: Replay, totals: list[RunningTotal], faulty: list[int]) -> Iterator[str]:
    if not all(total.exact for total in totals):
        yield "Where the score is not known, a thin line counts only the points that are."
    if faulty:
        where = f"hand{'s' * (len(faulty) > 1)} {listed(faulty)}"
        where = where if len(faulty) <= _MOST_HANDS_NAMED else counted(len(faulty), "hand")
        yield f"The record has an error in {where}{' (marked !)' * (len(replay.hands) <= _MOST_TICKS)}."
    if any(finding.severity == "error" and not finding.hand for finding in checked.findings):
        yield "The record has an error in the game as a whole."
    if untold := sum(facts.scored and not facts.outcome for facts in map(hand_facts, replay.hands)):
        yield f"Not marked, as the record does not tell the outcome: {counted(untold, 'hand')}."


def running_score(checked: Validation, chances: "GameChances | None" = None) -> Chart:
    """The chart of a game's score after each hand, or of its final score if that is all that is known."""
    replay = checked.replay
    assert replay
    game, result = replay.game, result_line(replay) + "."
    names = [_side_name(game, side) for side in game.rules.sides]
    chart = partial(Chart, " v ".join(names), summary=result, names=names, about=_about(game))
    faulty = sorted({finding.hand for finding in checked.findings if finding.severity == "error" and finding.hand})
    if not any(hand.points or hand.score for hand in replay.hands):
        if game.final_score is None:
            raise NothingToDraw(
                f"Game {checked.entry.number} of {checked.entry.source} has no score to draw: no hand is recorded as "
                "far as its points, and there is no final score. Add either, or draw another game.",
                suggestion=Suggestion("game"),
            )
        scores = list(replay.score.values())
        draw = partial(plain_bars, names, scores, [""] * len(names), "Final score", "")
        notes = ["Only the final score is recorded, so there is no running score."]
        return chart(guide=result, draw=draw, notes=[*notes, *_notes(checked, replay, [], faulty)])
    totals, marks = totals_of(replay), [mark for hand in replay.hands for mark in marks_of(hand)]
    return chart(
        guide=result,
        draw=partial(_draw, replay, totals, marks, faulty, chances),
        notes=[*_notes(checked, replay, totals, faulty), *([chances.source] if chances else [])],
        key=list(_key(replay, marks)),
    )
