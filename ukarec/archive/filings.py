"""What has been said of one game beyond its record: its event, its place in the draw, and who is meant in it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.model.record import Game

_NONE: Mapping[str, str] = MappingProxyType({})


class Filing(NamedTuple):
    """Whatever is left empty follows from the record."""

    #: The key of its event.
    event: str = ""
    #: Its place in the draw, such as that of the fixture that it filled.
    round: int | str | None = None
    table: int | str | None = None
    #: By `spelling_key`, the key of the member meant, where that spelling now stands for another.
    members: Mapping[str, str] = _NONE
    #: By side, the team that it played for.
    teams: Mapping[str, str] = _NONE


AS_RECORDED = Filing()


def in_place_of(fixture: Game, played: Game, filing: Filing) -> Filing:
    """A game keeps as much of its fixture's place as its own record does not give."""
    return filing._replace(
        round=fixture.round if played.round is None else None, table=fixture.table if played.table is None else None
    )


def after_correction(filing: Filing, before: Game, after: Game) -> Filing:
    """A record that is given another round or table has the last word on it."""
    return filing._replace(
        round=filing.round if after.round in (None, before.round) else None,
        table=filing.table if after.table in (None, before.table) else None,
    )


def of(archive: Archive, game: int) -> Filing:
    stored = decisions.value_of(archive, Kind.FILING, str(game))
    return Filing(**stored) if stored else AS_RECORDED


def store(archive: Archive, game: int, filing: Filing) -> None:
    """The game's derived rows must then be made again, as `Keeper.refile` does."""
    stated = {name: value for name, value in filing._asdict().items() if value != getattr(AS_RECORDED, name)}
    decisions.decide(archive, Kind.FILING, str(game), stated or None)
