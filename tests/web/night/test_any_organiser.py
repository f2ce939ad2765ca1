"""Whatever an organiser does, in any order, every page opens, no game is lost and nobody has two seats."""

from random import Random

import pytest

from tests.support.events import PAIRS, PLAYERS, Organiser

KINDS = {
    "progressive": {},
    "rotation": {"rounds": 5},
    "round-robin": {},
    "swiss": {"rounds": 2, "through": 4, "third": "yes", "plate": "yes"},
    "knock-out": {"third": "yes", "plate": "yes"},
    "sections": {"third": "yes", "plate": "yes"},
}
STEPS = 30
DEEDS = ["play"] * 3 + ["call"] * 3 + ["correct", "forfeit", "swap", "undo", "redraw", "arrive"]


def any_score(chance):
    return chance.sample([10, chance.randrange(10)], 2)


def do_anything(night, names, chance):
    event, deed = night.event, chance.choice(DEEDS)
    if deed in ("call", "undo", "redraw") or not event.called:
        return night.attempt(deed if event.called else "call")
    if deed == "swap":
        return night.attempt("swap", one=chance.choice(names), other=chance.choice(names))
    if deed == "arrive":
        return night.check_in(leaving=chance.sample(names, chance.randrange(2)), typed=chance.choice(names))
    if deed == "play":
        waiting = [
            one.table
            for one in night.tables
            if f'name="t{one.table}-first"' in night.page(f"/round/{event.called}").text
        ]
        return night.send_cards({table: any_score(chance) for table in waiting if chance.random() < 0.9})
    number = chance.randint(1, event.called)
    table, (first, second) = (
        chance.choice([one.table for one in event.rounds[number - 1] if one.table]),
        any_score(chance),
    )
    if deed == "forfeit":
        return night.send_match(number, table, g1_first="", g1_second="", g1_ending=chance.choice(["first", "neither"]))
    return night.send_match(number, table, g1_first=first, g1_second=second)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_nothing_played_is_lost_and_nobody_has_two_seats(tmp_path, monkeypatch, kind, seed):
    chance, names = Random(f"{kind} {seed}"), PLAYERS if kind in ("progressive", "rotation") else PAIRS
    monkeypatch.setattr("secrets.randbelow", chance.randrange)
    night, played = Organiser(tmp_path / "club.db", kind, names[: chance.randint(5, len(names) - 1)], **KINDS[kind]), {}
    for _ in range(STEPS):
        assert do_anything(night, names, chance).status_code in (200, 303, 422)
        rounds = night.event.rounds
        for drawn in rounds:
            seated = [name for pairing in drawn for name in pairing.entrants]
            assert len(seated) == len(set(seated))
        sides = {(one.stage or number, one.table): one.sides for number, drawn in enumerate(rounds, 1) for one in drawn}
        now = {(game.round, game.table): sides[game.round, game.table] for game in night.records()}
        assert played.items() <= now.items()
        played = now
        night.page("/prizes")
        assert night.phone_page(1).status_code == 200
