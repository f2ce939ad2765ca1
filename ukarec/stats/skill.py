"""Skill apart from luck: what each player's decisions cost, and their points with the luck of the deal taken out."""

from collections import defaultdict
from collections.abc import Iterator

from ukarec.analysis.review.model import net_points
from ukarec.analysis.review.views import has_cards
from ukarec.archive.reviews import Figures, kept_figures
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted
from ukarec.model.names import name_key
from ukarec.replayer.game import Replay
from ukarec.stats.figures import Column, Estimate, Sample, StatsTable, never_negative
from ukarec.stats.players import PLAYER
from ukarec.stats.totals import notes_on

_ERRORS, _POINTS = "Points lost a decision", "Net points a hand"
_FIGURES = [
    Column("bidding_error", "Bidding", "mean", _ERRORS),
    Column("play_error", "Card play", "mean", _ERRORS),
    Column("net_points", "As scored", "mean", _POINTS),
    Column("luck", "Luck of the deal", "mean", _POINTS),
    Column("luck_adjusted", "With luck taken out", "mean", _POINTS),
]
# A Sample takes whole numbers, and a review's figures have four places.
_PARTS = 10_000


def fresh_figures(selection: Selection) -> dict[int, Figures]:
    """By game, the reviews made since the selection's archive was opened, which it cannot see."""
    fresh: dict[int, Figures] = selection.memo.setdefault("fresh_reviews", {})
    return fresh


def _observations(replay: Replay, figures: Figures, seat: str) -> Iterator[tuple[str, float]]:
    yield from (("bidding_error", loss) for loss in figures.bidding[seat])
    yield from (("play_error", loss) for loss in figures.play[seat])
    rules = replay.game.rules
    side = rules.side_of(seat)
    for number, luck in figures.luck.items():
        hand = replay.hands[number - 1]
        if hand.counted is not None and hand.unplayed in ("", "thrown_in"):
            points = net_points(hand.counted, rules.sides.index(side))
            yield from (("net_points", points), ("luck", luck[side]), ("luck_adjusted", points - luck[side]))


def _in_points(sample: Sample, column: Column) -> Estimate | None:
    if (mean := sample.mean) is None:
        return None
    if mean.low is None or mean.high is None:
        return mean._replace(value=mean.value / _PARTS)
    points = Estimate(mean.value / _PARTS, mean.n, mean.low / _PARTS, mean.high / _PARTS)
    return never_negative(points) if column.group == _ERRORS else points


def skill(selection: Selection) -> StatsTable:
    """A row for each player, from the games that have been reviewed. It reviews none itself."""
    samples: dict[str, dict[str, Sample]] = defaultdict(lambda: defaultdict(Sample))
    unreviewed = no_cards = no_luck = 0
    for number, checked in selection.numbered_games():
        assert checked.replay
        game = checked.replay.game
        seated = {seat: samples[name] for seat, name in selection.names_in(game, number).items()}
        if not has_cards(game):
            no_cards += 1
        elif figures := fresh_figures(selection).get(number) or kept_figures(selection.archive, game):
            no_luck += len(game.hands) - len(figures.luck)
            for seat, own in seated.items():
                for name, value in _observations(checked.replay, figures, seat):
                    own[name].add(round(value * _PARTS))
        else:
            unreviewed += 1
    rows = [
        {"player": name} | {column.name: _in_points(samples[name][column.name], column) for column in _FIGURES}
        for name in sorted(samples, key=name_key)
        if selection.is_in_focus(name)
    ]
    left_out = [
        ("Left out, as no cards were recorded: {}.", no_cards, "game"),
        ("Left out, as not yet reviewed: {}.", unreviewed, "game"),
        ("Left out of net points and luck, as the deal cannot be valued: {}.", no_luck, "hand"),
    ]
    notes = notes_on(selection, "with_errors", "unnamed", "guests")
    notes += [text.format(counted(n, what)) for text, n, what in left_out if n]
    return StatsTable("Skill apart from luck", [PLAYER, *_FIGURES], rows, notes)
