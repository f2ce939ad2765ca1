"""Whatever the rules, and however patchy or garbled the record, a review ends with sound figures or a reason."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

import ukarec
from tests.support.random_records import garbled, random_game, with_things_hidden
from ukarec.app.judging.reviewing import review
from ukarec.render.review_html import review_fragment
from ukarec.render.review_text import review_lines
from ukarec.render.terminal import Style


@given(st.integers(0, 2**32))
def test_any_record_is_reviewed_or_skipped(seed):
    random = Random(seed)
    game = random_game(random)
    record = with_things_hidden(random, ukarec.replay(game)) if random.random() < 0.7 else game.to_dict()
    record["hands"] = record["hands"][:2]
    game = ukarec.Game.model_validate(garbled(random, record) if random.random() < 0.5 else record)
    found, rules = review(game, samples=2), game.rules
    most = max(map(abs, (*rules.score, *rules.score_alone, rules.score_lone_defender)))
    for decision in found.decisions:
        assert decision.played is None or decision.loss >= 0
        assert all(abs(option.points) <= most and 0 <= (option.win or 0) <= 1 for option in decision.options)
    assert all(skip.reason for skip in found.skipped)
    assert len(list(review_lines(found, "Game 1", True, Style()))) > len(found.decisions)
    assert review_fragment(found).count('class="uk-decision"') >= len(found.decisions)
