from random import Random

import pytest

from ukarec.model.names import look_alike, name_key, read_name, short_names


@pytest.mark.parametrize("two", ["Hemi,Hēmi", "Holly,Hollly", "Rob,Robert", "Mere,Meer", "Catherine,Katherine"])
def test_names_that_look_alike(two):
    one, other = two.split(",")
    assert look_alike(one, other)
    assert look_alike(other, one)


@pytest.mark.parametrize("two", ["Ben,Ken", "John,Joan", "John S,John T", "Bot 11,Bot 12", "Darren,Warren", "?,!"])
def test_names_that_do_not(two):
    assert not look_alike(*two.split(","))


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Ben", "Margaret Thompson", "Margaret Wilson"], ["Ben", "Margaret T.", "Margaret W."]),
        (["Margaret Thompson", "Margaret Taylor"], ["M. Thompson", "M. Taylor"]),
        (["Margaret T.", "Margaret Taylor"], ["Margaret T.", "M. Taylor"]),
        (["Hinewairangimarie", "Hinewairangimaria"], ["Hinew…imarie", "Hinew…imaria"]),
        (
            ["Margaret Lloyd-Smith", "Margaret Lloyd-Smyth", "Margaretha Lloyd-Smith"],
            ["Marga…-Smith", "Marga…-Smyth", "Margaretha"],
        ),
    ],
)
def test_shortened_names_read_naturally(names, short):
    assert list(map(short_names(names, 12).get, names)) == short


@pytest.mark.parametrize("seed", range(20))
def test_shortened_names_fit_and_stay_distinct(seed):
    random = Random(seed)
    words = ["Margaret", "Margarethe", "M.", "T.", "Thompson", "Thomson", "Thompson-Whakarewarewa", "(12)", "2"]
    names = {" ".join(random.choices(words, k=random.randint(1, 4))) for _ in range(60)}
    short = short_names(names, most := random.randint(8, 20))
    assert len(set(short.values())) == len(names) and max(map(len, short.values())) <= most


@pytest.mark.parametrize("spelling", ["Pat O’Dea", "PAT O'DEA", "Pat  OʼDea", "Pat O`Dea", "Pat O'De\u200ba"])
def test_the_shape_of_an_apostrophe_makes_no_new_player(spelling):
    assert name_key(spelling) == name_key("Pat O'Dea")


@pytest.mark.parametrize(
    ("text", "kind", "shown"),
    [
        (" Ann  Lee", "member", "Ann Lee"),
        ("Nan", "member", "Nan"),
        ("?", "unknown", ""),
        ("Bye", "bye", ""),
        ("Tom (guest)", "guest", "Tom (guest)"),
        ("Tom (sub)", "guest", "Tom (guest)"),
        ("Guest 2", "guest", "Guest 2"),
    ],
)
def test_a_name_is_read_as_a_member_a_guest_a_bye_or_nobody_known(text, kind, shown):
    assert (read_name(text).kind, read_name(text).shown) == (kind, shown)
