import pytest
from hypothesis import given
from hypothesis import strategies as st

from ukarec.formats.dates import is_date, parse_date, settle_order
from ukarec.model.errors import UkarecError


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-13", "2026/3/13", "2026.03.13", "20260313", "13/03/2026", "3/13/2026", "13.3.26", "13–03–2026"),
        *("13 March 2026", "13th of march, 2026", "Friday, March 13, 2026", "13-Mar-26", "Fri 13/3/2026"),
        *(" 13\u00a0MAR.\u00a02026 ", "2026 Mar 13", "13Mar2026"),
    ],
)
def test_usual_spellings(text):
    assert parse_date(text, None) == "2026-03-13"


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026-03-13 19:30", "19:30"),
        ("2026-03-13T19:30:05.5+13:00", "19:30:05.5+13:00"),
        ("13/03/2026 7:30 PM", "19:30"),
        ("3/13/2026 7:30:05", "07:30:05"),
        ("13 March 2026 at 7.30pm", "19:30"),
        ("13 March 2026, 12 a.m.", "00:00"),
    ],
)
def test_a_time_is_kept(text, time):
    assert parse_date(text, None) == f"2026-03-13T{time}"


def test_day_and_month_are_never_guessed():
    with pytest.raises(UkarecError, match="3 April or 4 March") as refusal:
        parse_date("03/04/2026", None)
    assert refusal.value.suggestion == ("date_order", ("dmy", "mdy"))
    assert parse_date("03/04/2026", "dmy") == "2026-04-03"
    assert parse_date("03/04/2026", "mdy") == "2026-03-04"
    assert parse_date("4/4/2026", None) == "2026-04-04"


@pytest.mark.parametrize(
    "text", ["", "46094", "10-7", "31/02/2026", "13 March", "2026-13-01", "13/3/2026 25:00", "1/2/345"]
)
def test_what_is_not_a_date(text):
    assert not is_date(text)
    with pytest.raises(UkarecError, match="not a date"):
        parse_date(text, "dmy")


def test_a_file_settles_its_own_order():
    assert settle_order(["3/4/2026", "13/4/2026", "soon"]) == "dmy"
    assert settle_order(["3/4/2026", "4/13/2026"]) == "mdy"
    assert settle_order(["3/4/2026", "4/4/2026", "2026-04-13", "13 April 2026"]) is None
    assert settle_order(["13/4/2026", "4/13/2026"]) is None


@given(st.dates())
def test_any_day_in_either_order(day):
    assert parse_date(f"{day.day}/{day.month}/{day.year:04}", "dmy") == day.isoformat()
    assert parse_date(f"{day.month}/{day.day}/{day.year:04}", "mdy") == day.isoformat()
