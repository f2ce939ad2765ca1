"""What a user has said about some sources, by options or keywords, put together with the club's settings."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ukarec.app.notices import ignore
from ukarec.app.reading.sources import Input, open_source
from ukarec.formats.entry import ReadOptions
from ukarec.formats.source import Source
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.rules import PRESETS, Rules, RulesError

if TYPE_CHECKING:
    from ukarec.app.club.settings import Club
    from ukarec.formats.sheets.mapping import SheetMapping

ANSWERS = ("corrects", "replaces", "same", "more")


@dataclass(frozen=True)
class ReadingChoices:
    """How to read, as it was asked for. See ReadOptions for what each comes to."""

    pick: str | None = None
    #: Rules, or the name of a preset or of a file that has some.
    preset: Rules | str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    force_rules: bool = False
    date_order: str | None = None
    mapping: "SheetMapping | None" = None
    words: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()


class Stated:
    """`named` is the paths that may be archives. `on_read` is told of each rules file, which no output may replace."""

    def __init__(self, named: Sequence[str], club_file: str | None, on_read: Callable[[str], None] = ignore) -> None:
        self._named, self._club_file, self._on_read = named, club_file, on_read

    @cached_property
    def _club_paths(self) -> list[str]:
        if self._club_file is not None:
            return [self._club_file]
        return [path for path in self._named if Input(path).is_archive_or_backup]

    @cached_property
    def club(self) -> "Club | None":
        """The settings of the club's file, or else of the first archive named that has any."""
        if not self._club_paths:
            return None
        from ukarec.app.club.settings import Club, parse_club, read_club_text

        for path in self._club_paths:
            try:
                text = read_club_text(path)
            except UkarecError:
                if self._club_file is not None:
                    raise
                # A source that cannot be opened is refused when its turn comes.
                continue
            if (club := parse_club(text, path)) != Club():
                return club
        return None

    def rules(self, preset: Rules | str | None, changes: Mapping[str, Any]) -> Rules:
        """Without a preset, the changes are to the club's rules."""
        club_rules = self.club and self.club.rules
        return (self._named_rules(preset) if preset else club_rules or Rules.of()).changed(**changes)

    def with_club(self, options: ReadOptions) -> ReadOptions:
        """The options, with the club's settings for whatever they leave open."""
        return self.club.reading(options) if self.club else options

    def read_options(self, chosen: ReadingChoices, sources: Sequence[str]) -> ReadOptions:
        options = ReadOptions(
            rules=self._rules_for_sources(chosen),
            force_rules=chosen.force_rules,
            preset=self.rules(chosen.preset, {}) if chosen.preset else None,
            changes=chosen.changes,
            date_order=chosen.date_order,
            mapping=chosen.mapping,
            remembers=bool(chosen.mapping or chosen.words or chosen.columns or chosen.sheets or chosen.teams),
            words=chosen.words,
            columns=chosen.columns,
            sheets=chosen.sheets,
            teams=chosen.teams,
            pick=chosen.pick,
        )
        return replace(self.with_club(options), remembered=self._remembered(sources))

    def _named_rules(self, preset: Rules | str) -> Rules:
        if isinstance(preset, Rules):
            return preset
        if preset.strip().lower() in PRESETS:
            return Rules.of(preset)
        if not os.path.isfile(preset):
            raise UkarecError(
                f"{quoted(preset)} is neither a preset nor a rules file.{did_you_mean(preset, PRESETS)} "
                f"The presets are {listed(PRESETS)}."
            )
        if Input(preset).is_archive_or_backup:
            from ukarec.app.club.settings import read_club

            if rules := read_club(preset).rules:
                return rules
            raise UkarecError(
                f"{preset} holds no club's rules. Name a preset, or keep them with `ukarec archive club`."
            )
        from ukarec.formats.rules_file import read_rules

        self._on_read(preset)
        with open(preset, "rb") as file:
            return read_rules(Source(preset, file))

    def _rules_for_sources(self, chosen: ReadingChoices) -> Rules | None:
        try:
            return self.rules(chosen.preset, chosen.changes) if chosen.preset or chosen.changes else None
        except RulesError:
            if chosen.preset or not chosen.force_rules:
                raise
            # Forced keys change each game's own rules, so they need not suit Uka's deck, as farmer=mixed does not.
            self.rules("euchre", chosen.changes)
            return None

    def _remembered(self, sources: Sequence[str]) -> "tuple[SheetMapping, ...]":
        """The mappings of the archives that are named, if anything else is."""
        archives = [path for path in self._club_paths if Input(path).is_archive]
        if not archives or (sources and set(sources) <= set(archives)):
            return ()
        from ukarec.app.club.sheet_mappings import read_mappings

        found: list[SheetMapping] = []
        for path in archives:
            # An archive that cannot be opened is refused when its turn comes.
            with suppress(UkarecError):
                found += [one.mapping for one in read_mappings(path)]
        return tuple(found)


def read_mapping(path: str) -> "SheetMapping":
    from ukarec.formats.sheets.mapping.text import parse_mapping

    try:
        with open_source(path) as source:
            text = source.text()
    except UkarecError as error:
        raise UkarecError(f"{path}: {error}") from None
    return parse_mapping(text, path)


def amendments(texts: Sequence[str], example: str) -> dict[str, str]:
    """From texts such as `Who bid=caller`."""
    for text in texts:
        if "=" not in text:
            raise UkarecError(f"{quoted(text)} does not say what it stands for. Write it like {example}.")
    return {odd.strip(): usual.strip() for odd, _, usual in (text.rpartition("=") for text in texts)}
