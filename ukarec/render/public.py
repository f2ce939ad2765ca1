"""Charts and the replay page, as the public API offers them."""

from typing import TYPE_CHECKING, Unpack

from ukarec.analysis.validation import Validation
from ukarec.app.club.league import one_of
from ukarec.app.judging.showing import chances_to_show, remarks_on_hands
from ukarec.app.reading.choosing import chosen_hands, chosen_seat
from ukarec.app.standings.keywords import Path, RankingKeywords, ReadKeywords
from ukarec.app.standings.public import Query, Source, query
from ukarec.app.standings.season import Season
from ukarec.archive.selection import Filters
from ukarec.model.errors import UkarecError
from ukarec.model.record import Game
from ukarec.replayer.game import Replay

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _first_game(asked: Query) -> tuple[Validation, Replay]:
    checked = asked.batch.first()
    if checked.replay is None:
        asked.batch.notice_unread(checked)
        raise asked.refuse_as_unreadable()
    return checked, checked.replay


def chart(
    source: Source, kind: str = "score", *, chances: bool = False, **options: Unpack[RankingKeywords]
) -> "Figure":
    """The figure that `ukarec chart` draws: the first game's running score, or a chart of all the games."""
    from ukarec.render.charts import KINDS, chart_of, figure_of, running_score

    kind = one_of(["score", *KINDS], "kind", kind)
    if chances and kind != "score":
        raise UkarecError("Chances are for the running score of one game. Leave out chances, or the kind.")
    with query(source, options, RankingKeywords) as asked:
        if kind == "score" and asked.filters == Filters():
            checked = _first_game(asked)[0]
        else:
            with asked.selection() as selection:
                season = Season(selection, asked.league, asked.keywords.worded)
                if kind != "score":
                    return figure_of(chart_of(kind, season))
                checked = next(selection.games())
    odds = chances_to_show(checked.replay) if chances and checked.replay else None
    return figure_of(running_score(checked, odds))


def replay_html(
    game: Game | Replay | Path,
    hand: int | None = None,
    seat: str | None = None,
    *,
    analyse: bool = False,
    review: bool = False,
    chances: bool = False,
    **options: Unpack[ReadKeywords],
) -> str:
    """The page that `ukarec replay --html` writes, which works offline. Of a path, it shows the first game."""
    from ukarec.app.judging.reviewing import review as review_of
    from ukarec.render.page import replay_page

    if seat and analyse:
        raise UkarecError("A page for one seat has no hindsight in it. Leave out seat, or analyse.")
    source = game.game if isinstance(game, Replay) else game
    with query(source, options, ReadKeywords, asks_for_rules=False) as asked:
        checked, replay = _first_game(asked)
    hands, viewer = chosen_hands(replay, hand), chosen_seat(replay.game, seat)
    return replay_page(
        checked,
        hands,
        remarks_on_hands(hands) if analyse else {},
        viewer,
        review=review_of(replay, hand, viewer) if review else None,
        chances=chances_to_show(replay) if chances else None,
    )
