"""Small made-up results, and fixtures for adding them to an archive."""

import json

import pytest

import ukarec

NAMES = ["Aroha", "Ben", "Hēmi", "Mere", "Tama", "Sue"]


def game(players="Aroha,Ben,Hēmi,Mere", score=None, rules="uka", **more):
    """A record with players clockwise from North."""
    names = players.split(",") if isinstance(players, str) else players
    seats = "NS" if len(names) == 2 else "NESW"
    record = {
        "format": "ukarec",
        "version": 1,
        "rules": {"preset": rules},
        "players": dict(zip(seats, names, strict=False)),
    }
    return record | ({"final_score": dict(zip(("NS", "EW"), score, strict=True))} if score else {}) | more


def told(maker, tricks, dealer=None, **summary):
    return {"summary": {"maker": maker, "trump": "H", "tricks": tricks, **summary}} | (
        {"dealer": dealer} if dealer else {}
    )


@pytest.fixture
def save(tmp_path):
    def write(name, *games):
        path = tmp_path / name
        path.write_text("".join(json.dumps(one) + "\n" for one in games), "utf-8")
        return path

    return write


@pytest.fixture
def club(tmp_path):
    return tmp_path / "club.db"


@pytest.fixture
def add(run, club):
    """Add sources to the club's archive, and give what became of each game."""
    return lambda *words: [row["action"] for row in run("archive", "add", club, *words, "--format", "json").rows()]


@pytest.fixture
def listed(run, club):
    return lambda *filters: run("archive", "list", club, "--format", "json", *filters).rows()


@pytest.fixture(scope="session")
def _season():
    return json.dumps([one.to_dict() for one in ukarec.simulate("uka", 6, names=NAMES)])


@pytest.fixture
def season(_season):
    """Six simulated games with every card, and no ids."""
    return [{key: value for key, value in one.items() if key != "id"} for one in json.loads(_season)]
