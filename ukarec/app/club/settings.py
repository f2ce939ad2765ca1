"""A club's settings, said once: in a small TOML file, or in its archive."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ukarec.app.club.league import parse_filters
from ukarec.app.club.schema import SettingError, checked_settings
from ukarec.archive import club_text as stored
from ukarec.archive import database
from ukarec.archive.connection import Archive
from ukarec.archive.selection import Filters
from ukarec.formats.entry import ReadOptions
from ukarec.model import limits
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.model.rules import Rules, parse_rules
from ukarec.stats.league import League


class Days(NamedTuple):
    """ISO days, both included. A season still running may have no last day."""

    first: str
    last: str | None


@dataclass(frozen=True)
class Club:
    """A club with nothing set is the defaults. Its teams are `league.teams`."""

    name: str | None = None
    rules: Rules | None = None
    league: League = field(default_factory=League)
    seasons: Mapping[str, Days] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None

    def reading(self, given: ReadOptions | None = None) -> ReadOptions:
        """How to read this club's files. Whatever is `given` beats a setting."""
        given = given or ReadOptions()
        return replace(
            given,
            rules=given.rules or self.rules,
            preset=given.preset or (self.rules if given.force_rules else None),
            date_order=given.date_order or self.date_order,
            has_club_rules=given.has_club_rules or (self.rules is not None and given.rules is None),
            called_on_time=self.league.called_on_time,
            club_columns=self.columns,
            teams=tuple(dict.fromkeys([*given.teams, *(name for name, _ in self.league.teams)])),
        )

    def season_of(self, day: str) -> str | None:
        """The season that an ISO day is in. Of several, the one that began last."""
        holding = [name for name, (first, last) in self.seasons.items() if first <= day[:10] <= (last or "9999")]
        return max(holding, key=lambda name: self.seasons[name].first, default=None)

    def filters(self, typed: Filters, date_order: str | None = None) -> Filters:
        """The filters with their dates as ISO days, narrowed to any season: one of the club's, or a year."""
        filters = parse_filters(typed, date_order or self.date_order)
        if typed.season is None:
            return filters
        name, days = self._season(typed.season)
        until = min(filter(None, (filters.until, days.last)), default=None)
        return replace(filters, season=name, since=max(filters.since or "", days.first), until=until)

    def _season(self, typed: str) -> tuple[str, Days]:
        for name, days in self.seasons.items():
            if name_key(name) == name_key(typed):
                return name, days
        if re.fullmatch("[12][0-9]{3}", year := typed.strip()):
            return year, Days(f"{year}-01-01", f"{year}-12-31")
        known = f"one of the club's: {listed(self.seasons, 'or')}" if self.seasons else "name it in the club's settings"
        raise UkarecError(
            f"There is no season {quoted(typed)}.{did_you_mean(typed, self.seasons)} Give a year, or {known}."
        )


def read_settings(text: str, source: str = "The club's settings") -> dict[str, Any]:
    """The settings that a TOML text states, by their standard keys. `source` names the text in a refusal."""
    if len(text) > limits.RULES_FILE_CHARACTERS:
        raise UkarecError(
            f"{source}: This is past the limit of {limits.RULES_FILE_CHARACTERS:,} characters for a club's settings. "
            "Check that it is the right file."
        )
    try:
        return checked_settings(tomllib.loads(text))
    except SettingError as error:
        raise SettingError(error.key, error.reason, source) from None
    except (ValueError, RecursionError) as error:
        raise UkarecError(
            f'{source}: This is not TOML: {error}. Write each setting once, like name = "Friday Club", with straight '
            "quotes round any text, and round any key that has a space in it."
        ) from None


def parse_club(text: str, source: str = "The club's settings") -> Club:
    """The club that a TOML text describes. `source` names the text in a refusal."""
    stated = read_settings(text, source)
    teams = tuple((name, tuple(members)) for name, members in stated.get("teams", {}).items())
    return Club(
        name=stated.get("name"),
        rules=parse_rules(stated["rules"]) if "rules" in stated else None,
        league=League(**stated.get("ranking", {}), teams=teams),
        seasons={name: Days(days["from"], days.get("until")) for name, days in stated.get("seasons", {}).items()},
        columns=stated.get("columns", {}),
        date_order=stated.get("date_order"),
    )


def read_club_text(path: str) -> str:
    """The text of a settings file, or of the settings in an archive or a backup."""
    from ukarec.app.files import STDIN
    from ukarec.app.reading.sources import Input, open_source

    if Input(path).is_archive:
        with database.reading(path) as archive:
            return stored.club_text(archive) or ""
    if path != STDIN and Input(path).is_backup:
        from ukarec.archive.backup import club_text_in

        return club_text_in(path) or ""
    try:
        with open_source(path) as source:
            return source.text()
    except UkarecError as error:
        raise UkarecError(f"{path}: {error}") from None


def read_club(path: str) -> Club:
    """The club of a settings file or of an archive."""
    return parse_club(read_club_text(path), path)


def club_of(archive: Archive) -> Club:
    """The club of an open archive, which is the defaults if none is stored."""
    return parse_club(stored.club_text(archive) or "", archive.name)
