"""Store a game that was typed in or scored at a table."""

from collections.abc import Iterable

from ukarec.archive import doubts, filings, sources
from ukarec.archive.events import event_key, night_of
from ukarec.archive.finding import Finder, closest
from ukarec.archive.keeping import Keeper
from ukarec.archive.likeness import Likeness
from ukarec.archive.outlines import Outline
from ukarec.archive.sources import Origin
from ukarec.model.record import Game


def _fixture_among(alike: list[Likeness]) -> Likeness | None:
    """The one drawn for this table, or else the first."""
    fixtures = [two for two in alike if two.old.game.kind == "fixture" and two.is_one_game()]
    return min(
        fixtures,
        key=lambda two: (two.old.labels.get("table") != two.new.labels.get("table"), two.old.revision.game),
        default=None,
    )


def enter(keeper: Keeper, game: Game, source: str, origin: Origin, event: str = "") -> int:
    """Store it in the place of its fixture, or else as a new game of the `event` with this key. Returns its number.

    A table's game is held if it looks like one from another source. Whoever types one in is asked beforehand.
    """
    archive, finder = keeper.archive, Finder(keeper.archive, keeper.last_game)
    revision, checked = keeper.typed(game, source, str(origin))
    assert checked.replay
    finder.met.update(sources.games_from(archive, origin.source))
    new = Outline(revision, checked.replay, finder.people)
    alike = list(finder.counting(finder.near(new), new))
    is_of_usual_event = keeper.events.with_key(event) == keeper.events.with_key(
        event_key(night_of(game.date), game.event or "")
    )
    filing = filings.Filing(event="" if is_of_usual_event else event)
    if fixture := _fixture_among(alike):
        number = fixture.old.revision.game
        keeper.refile(number, filings.in_place_of(fixture.old.game, game, filing))
        keeper.follow(finder.history(number), revision, checked)
        return number
    number = keeper.add(revision, checked, filing)
    if revision.is_from_a_table:
        for two in closest([two for two in alike if two.reason]):
            doubts.record(archive, two.old.revision.game, number, two.reason or "")
    return number


def stored_lookalikes(keeper: Keeper, games: Iterable[Game]) -> list[int | None]:
    """For each game that is about to be typed in, a stored game that it looks like. No two are given the same one."""
    finder, found = Finder(keeper.archive, keeper.last_game), list[int | None]()
    for game in games:
        revision, checked = keeper.typed(game, "")
        assert checked.replay
        alike = finder.lookalikes(Outline(revision, checked.replay, finder.people))
        found.append(alike[0].old.revision.game if alike else None)
        finder.met.update(two.old.revision.game for two in alike if two.is_same_kind)
    return found
