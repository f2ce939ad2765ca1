"""A form's fields become typed values, or a problem in our words beside each field."""

import pytest

from ukarec.app.games.typed_games import GameChanges
from ukarec.app.night.disputes import HandRuling
from ukarec.app.night.running import NightPlan
from ukarec.app.night.seating import SeatChoices
from ukarec.web.forms import Form
from ukarec.web.night.sending import night_form, read_details


def test_fields_become_values_and_come_back_as_fields():
    fields = {"hand": "2", "alone": "yes", "lone_defender": "E", "points_135": "4", "pile_N": "9D TS"}
    ruled = read_details(night_form(fields | {"by": " ", "pile_N": "9d, 10s", "other": "x"}), HandRuling)
    assert ruled == HandRuling(hand=2, alone=True, lone_defender="E", points={"135": 4}, pile={"N": ["9D", "TS"]})
    assert night_form(ruled.model_dump(exclude_defaults=True)).values == fields


@pytest.mark.parametrize(
    ("model", "field", "text", "problem"),
    [
        (NightPlan, "tables", "", "Give a whole number from 1 to 200."),
        (NightPlan, "tables", "201", '"201" will not do. Give a whole number from 1 to 200.'),
        (NightPlan, "date", "", "Give the night's date."),
        (NightPlan, "event", "x" * 201, "That is past the limit of 200 characters. Shorten it."),
        (HandRuling, "points_EW", "1.5", '"1.5" will not do. Give a whole number from 0 to 9,999.'),
        (HandRuling, "pile_W", "9D zz", '"zz" is not a card.'),
        (HandRuling, "alone", "perhaps", '"perhaps" will not do. Choose one of the choices on the page.'),
        (SeatChoices, "name_N", "x" * 201, "That is past the limit of 200 characters. Shorten it."),
    ],
)
def test_a_problem_is_beside_its_field_and_what_was_typed_is_kept(model, field, text, problem):
    form = night_form({field: text})
    with form.checking():
        read_details(form, model)
    assert form.problems[field].startswith(problem) and form.values == {field: text}


@pytest.mark.parametrize("text", ["10-7", "0-7", "00-1", "1 0", "7.5", "1e1", "0x7", "1_0", "--1"])
def test_only_a_whole_number_is_a_score(text):
    form = Form({"hand-3-points-NS": text, "score-EW": "-2"})
    assert form.read_valid(GameChanges) == GameChanges(score={"EW": -2})
    assert list(form.problems) == ["hand-3-points-NS"]
