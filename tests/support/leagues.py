"""Made-up results for small leagues."""

from tests.support.club import game

ONE, TWO, THREE = "2026-03-06", "2026-03-13", "2026-03-20"


def played(first, second, score=None, date=ONE, **more):
    """A game between two sides such as `Ann Bob`, in which `-` is nobody and `?` a guest."""
    (north, south), (east, west) = first.split(), second.split()
    people = {"-": None, "?": {"name": "Ann", "guest": True}}
    names = [people.get(name, name) for name in (north, east, south, west)]
    return game(names, score, **{"rules": "euchre"} | ({"date": date} if date else {}) | more)


def alone(kind, side, points=None, **more):
    return played(side, "- -", kind=kind, **({} if points is None else {"partial_score": {"NS": points}}), **more)


def won(reason, winner="NS"):
    return {"result": {"reason": reason, "winner": winner}}


# Points by night. Ann: 10, 3, 10. Bob: 10, 10, absent. Cy: 8, 10, 9. Di: 8, 3, 9. Ed: only 10 on the third.
SEASON = [
    played("Ann Bob", "Cy Di", (10, 8), ONE),
    played("Ann Di", "Bob Cy", (3, 10), TWO),
    played("Ann Ed", "Cy Di", (10, 9), f"{THREE}T19:30"),
]


CUP = [
    played("Ann Bob", "Cy Di", (8, 10), round="Final"),
    played("Ann Zed", "Ed Flo", (10, 5), round="Semi-final"),
    played("Ann Bob", "Cy Di", (10, 2), round="Round 1"),
    played("Ann Bob", "Ed Flo", (10, 2), round=2),
]
