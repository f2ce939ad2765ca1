"""Change a club's stored settings in place: only the keys whose meaning changes are written."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from tomlkit.exceptions import TOMLKitError

from ukarec.app.club.schema import NAMED_SECTIONS, SettingError, checked_settings, standard_key
from ukarec.app.club.settings import read_settings
from ukarec.app.club.toml_editing import with_key_renamed, with_value, without_key
from ukarec.archive.club_text import club_text, set_club_text
from ukarec.archive.connection import Archive
from ukarec.formats.dates import parse_date
from ukarec.model.errors import UkarecError
from ukarec.model.names import tidy_name


class SettingKey(NamedTuple):
    #: Empty for a setting at the top.
    section: str
    name: str


#: What a text states, with values that TOML and JSON can both hold. A season's is its `from` and any `until`.
Settings = dict[SettingKey, Any]
DATE_ORDER = SettingKey("", "date_order")
#: TOML has no null.
_WORDS_FOR_NONE = {"match_points": "score", "best": "all", "target": "none", "deals": "none"}


class SettingChange(NamedTuple):
    """None stands for a setting that is not stated."""

    key: SettingKey
    before: Any
    after: Any


class Edit(NamedTuple):
    """The settings that someone was shown, and what they made of them."""

    shown: Settings
    wanted: Settings
    #: The new name of each season or team that was renamed.
    renamed: Mapping[SettingKey, str]


class StaleSettings(UkarecError):
    """An edit of settings that have since had `changes`. It would set the `contested` ones differently."""

    def __init__(self, edit: Edit, now: Settings) -> None:
        super().__init__("The settings were changed meanwhile. Check them, and save again.")
        self.now, self.changes = now, changes_between(edit.shown, now)
        edited = {change.key for change in changes_between(edit.shown, edit.wanted)}
        self.contested = {
            key
            for key, _, after in self.changes
            if key in edit.renamed or (key in edited and edit.wanted.get(key) != after)
        }


def changes_between(before: Settings, after: Settings) -> list[SettingChange]:
    return [
        SettingChange(key, before.get(key), after.get(key))
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def section_of(settings: Settings, section: str) -> dict[str, Any]:
    return {key.name: value for key, value in settings.items() if key.section == section}


def as_sections(settings: Settings) -> dict[str, Any]:
    """The settings nested as in TOML."""
    return section_of(settings, "") | {
        section: section_of(settings, section) for section in dict.fromkeys(key.section for key in settings) if section
    }


def _flattened(checked: dict[str, Any]) -> Settings:
    settings: Settings = {}
    for part, content in checked.items():
        if not isinstance(content, dict):
            settings[SettingKey("", part)] = content
            continue
        for name, value in content.items():
            stated = _WORDS_FOR_NONE[name] if value is None else value
            settings[SettingKey(part, name)] = list(stated) if isinstance(stated, tuple) else stated
    return settings


def settings_from(sections: Mapping[str, Any]) -> Settings:
    """The settings in nested data, whose values may be as typed. Raises SettingError for a bad one."""
    return _flattened(checked_settings(sections))


def settings_in(text: str) -> Settings:
    return _flattened(read_settings(text))


def stored_settings(archive: Archive) -> Settings:
    return settings_in(club_text(archive) or "")


def save_settings(archive: Archive, edit: Edit) -> None:
    """Make an edit in an archive that is open for changes. Raises StaleSettings if someone else got in first."""
    now = stored_settings(archive)
    if now == edit.wanted:
        return  # Nothing was changed, or this very edit was sent twice.
    if now != edit.shown:
        raise StaleSettings(edit, now)
    set_club_text(archive, edited_text(club_text(archive) or "", edit.wanted, edit.renamed))


def remember_date_order(archive: Archive, date_order: str) -> None:
    """Add it to the settings as they are now."""
    now = stored_settings(archive)
    save_settings(archive, Edit(now, now | {DATE_ORDER: date_order}, {}))


def edited_text(text: str, wanted: Settings, renamed: Mapping[SettingKey, str]) -> str:
    """The text, changed as little as it takes to state the wanted settings."""
    is_crlf = 0 < text.count("\n") == text.count("\r\n")
    edited = text.replace("\r\n", "\n") if is_crlf else text
    if edited and not edited.endswith("\n"):
        edited += "\n"
    # What was written is read back, so that a layout which tomlkit mishandles can lose nothing.
    with suppress(TOMLKitError, tomllib.TOMLDecodeError, SettingError):
        edited = _apply_changes(edited, settings_in(text), wanted, renamed)
        if is_crlf:
            edited = edited.replace("\n", "\r\n")
        if settings_from(tomllib.loads(edited)) == wanted:
            read_settings(edited)  # It may have grown past the limit on length.
            return edited
    raise UkarecError(
        "This change cannot be made in the settings as they are laid out. Print them with `ukarec archive club`, "
        "make it in that text, and store it with the same command."
    )


def _apply_changes(text: str, stated: Settings, wanted: Settings, renamed: Mapping[SettingKey, str]) -> str:
    for old, name in renamed.items():
        new = SettingKey(old.section, name)
        # Where names have changed places, it is their values that move.
        if old not in wanted and new not in stated:
            text = with_key_renamed(text, _written_paths(text, old)[0], name)
            stated[new] = stated.pop(old)
    for key, value in wanted.items():
        if key.section == "seasons" and key in stated:
            text = _with_days(text, key, value, wanted.get(DATE_ORDER))
        elif value != stated.get(key):
            text = _with_setting(text, key, value)
    for key in stated:
        if key not in wanted:
            for path in _written_paths(text, key):
                text = without_key(text, path)
    return text


def _spellings(table: Any, key: str) -> list[str]:
    return [written for written in table if standard_key(written) == key]


def _written_section(data: dict[str, Any], section: str) -> str:
    return next(iter(_spellings(data, section)), section)


def _written_paths(text: str, key: SettingKey) -> list[list[str]]:
    """Where a setting is written, as it is spelt there. Only a rule can be there twice."""
    data = tomllib.loads(text)
    if not key.section:
        return [[written] for written in _spellings(data, key.name)]
    section = _written_section(data, key.section)
    table = data.get(section, {})
    if isinstance(table, str):
        return [[section]] if key == ("rules", "preset") else []
    if key.section in NAMED_SECTIONS:
        return [[section, written] for written in table if tidy_name(written) == key.name]
    return [[section, written] for written in _spellings(table, key.name)]


def _with_setting(text: str, key: SettingKey, value: Any) -> str:
    if key.section == "seasons":
        value = {end: date.fromisoformat(day) for end, day in value.items()}
    if paths := _written_paths(text, key):
        for path in paths:
            text = with_value(text, path, value)
        return text
    if not key.section:
        return with_value(text, [key.name], value)
    data = tomllib.loads(text)
    section = _written_section(data, key.section)
    if isinstance(shorthand := data.get(section), str):
        # `rules = "euchre"`, or a section left blank, becomes an inline table on the same line.
        preset = {"preset": shorthand} if shorthand.strip() else {}
        return with_value(text, [section], preset | {key.name: value})
    return with_value(text, [section, key.name], value)


def _with_days(text: str, key: SettingKey, days: dict[str, str], date_order: str | None) -> str:
    """A day that is written like "3/4/2026" is kept, unless it would be another day under this order of dates."""
    (path,) = _written_paths(text, key)
    written = tomllib.loads(text)[path[0]][path[1]]
    for end in ("from", "until"):
        if end not in days:
            if str(written.get(end, "")).strip():
                text = without_key(text, [*path, end])
        elif not _is_day(written.get(end, ""), days[end], date_order):
            text = with_value(text, [*path, end], date.fromisoformat(days[end]))
    return text


def _is_day(written: object, day: str, date_order: str | None) -> bool:
    with suppress(UkarecError):
        return parse_date(str(written), date_order)[:10] == day
    return False
