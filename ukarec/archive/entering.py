"""Store a game that was typed in or scored at a table."""

from collections.abc import Iterable

from ukarec.archive import doubts, filings, revisions, sources
from ukarec.archive.events import event_key, night_of
from ukarec.archive.finding import Finder, closest, fixture_among
from ukarec.archive.keeping import Keeper
from ukarec.archive.outlines import Outline
from ukarec.archive.sources import Origin
from ukarec.model.record import Game


def enter(keeper: Keeper, game: Game, source: str, origin: Origin, event: str = "") -> int:
    """Store it in the place of its fixture, or else as a new game of the `event` with this key. Returns its number.

    A table's game is held if it looks like one from another source. Whoever types one in is asked beforehand.
    """
    archive, finder = keeper.archive, Finder(keeper.archive, keeper.last_game)
    revision, checked = keeper.typed(game, source, str(origin))
    assert checked.replay
    own = sources.games_from(archive, origin.source)
    # Each of a paper's games can be the copy of only one of these.
    finder.met.update(own, revisions.standing_for(archive, own), doubts.spoken_for(archive, own))
    new = Outline(revision, checked.replay, finder.people)
    alike = finder.counting(finder.near(new), new)
    if not revision.is_from_a_table:
        alike = [two for two in alike if two.fills_a_fixture]
    is_of_usual_event = keeper.events.with_key(event) == keeper.events.with_key(
        event_key(night_of(game.date), game.event or "")
    )
    filing = filings.Filing(event="" if is_of_usual_event else event)
    if fixture := fixture_among(alike):
        number = fixture.old_game
        keeper.refile(number, filings.in_place_of(fixture.old.game, game, filing))
        keeper.follow(finder.history(number), revision, checked)
        return number
    number = keeper.add(revision, checked, filing)
    for two in closest([two for two in alike if two.reason]):
        doubts.record(archive, two.old_game, number, two.reason or "")
    return number


def stored_lookalikes(keeper: Keeper, games: Iterable[Game]) -> list[int | None]:
    """For each game that is about to be typed in, a stored game that it looks like. No two are given the same one."""
    finder, found = Finder(keeper.archive, keeper.last_game), list[int | None]()
    for game in games:
        revision, checked = keeper.typed(game, "")
        assert checked.replay
        alike = finder.lookalikes(Outline(revision, checked.replay, finder.people))
        found.append(alike[0].old_game if alike else None)
        finder.met.update(two.old_game for two in alike if two.is_exclusive)
    return found
