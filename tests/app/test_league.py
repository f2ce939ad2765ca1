import pytest

from ukarec import UkarecError
from ukarec.app.club.league import parse_filters, parse_league
from ukarec.archive.selection import Filters
from ukarec.stats import League


def test_a_league_is_read_from_what_is_typed():
    assert parse_league() == League((2, 1, 0), ("difference", "points_for"))
    assert parse_league(" Score", "none") == League(None, ())
    assert parse_league("3 1, 0.5", "Head-to-head, wins wins") == League((3, 1, 0.5), ("head_to_head", "wins"))


@pytest.mark.parametrize("points", ["3,1", "nan,1,0", "inf,1,0", "1e9,1,0", "three"])
def test_match_points_must_be_three_modest_numbers(points):
    with pytest.raises(UkarecError, match="such as 3,1,0"):
        parse_league(points)


def test_a_misspelt_tie_break_gets_a_suggestion():
    with pytest.raises(UkarecError, match='Did you mean "difference"'):
        parse_league(tie_breaks="diference")


def test_dates_become_iso_days_and_must_be_in_order():
    typed = Filters(since="3/4/2026", until="10 March 2026")
    assert parse_filters(typed, "mdy") == Filters(since="2026-03-04", until="2026-03-10")
    with pytest.raises(UkarecError, match="Swap them"):
        parse_filters(typed, "dmy")
