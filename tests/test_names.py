import pytest

from ukarec.names import look_alike


@pytest.mark.parametrize("two", ["Hemi,Hēmi", "Holly,Hollly", "Rob,Robert", "Mere,Meer", "Catherine,Katherine"])
def test_names_that_look_alike(two):
    one, other = two.split(",")
    assert look_alike(one, other)
    assert look_alike(other, one)


@pytest.mark.parametrize("two", ["Ben,Ken", "John,Joan", "John S,John T", "Bot 11,Bot 12", "Darren,Warren", "?,!"])
def test_names_that_do_not(two):
    assert not look_alike(*two.split(","))
