"""What a club's settings may say, and how a bad one is refused."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from ukarec.app.club.league import RANKING_SETTINGS, one_of
from ukarec.formats.dates import parse_date
from ukarec.model import limits
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.model.names import name_key, tidy_name
from ukarec.model.rules import RulesError, parse_rules, parse_setting, setting_text

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

#: The sections whose keys are the club's own names.
NAMED_SECTIONS = ("seasons", "teams", "columns")
_A_SEASON = "{ from = 2026-03-01, until = 2026-08-31 }"
_EXAMPLE_LINES = {
    "rules": 'preset = "euchre"',
    "ranking": "best = 5",
    "seasons": f"Winter = {_A_SEASON}",
    "teams": 'Owls = ["Ann", "Bob"]',
    "columns": '"Who bid" = "caller"',
}


class SettingError(UkarecError):
    """A bad setting. `key` is its name, such as `ranking.best`, and `reason` the message without that."""

    def __init__(self, key: str, reason: str, source: str = "") -> None:
        super().__init__(": ".join(part for part in (source, key, reason) if part))
        self.key, self.reason = key, reason


def standard_key(typed: str) -> str:
    """`match_points`, for `Match-points` or `match points`."""
    return "_".join(typed.lower().replace("-", " ").split())


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _without_blanks(section: object) -> object:
    if not isinstance(section, dict):
        return section
    return {key: value for key, value in section.items() if not _is_blank(value)}


def _name(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(tidy_name(value)) <= limits.NAME_CHARACTERS:
        raise UkarecError(f"Found {quoted(value)}. Give text in quotes, of 1 to {limits.NAME_CHARACTERS} characters.")
    return tidy_name(value)


def _refuse_repeated_names(section: object) -> object:
    if not isinstance(section, dict):
        return section
    seen = set()
    for name in section:
        if name_key(name) in seen:
            raise SettingError(name, "It is there twice. Keep the right one.")
        seen.add(name_key(name))
    return section


def _date_order(value: object) -> str:
    return one_of(("dmy", "mdy"), "The order of a date", value)


def _expand_preset(value: object) -> object:
    return {"preset": value} if isinstance(value, str) else value


def _stated_rules(section: dict[str, Any]) -> dict[str, Any]:
    """The preset and the rules that are written, even those that only repeat the preset's."""
    typed = {standard_key(key): value for key, value in section.items() if not _is_blank(value)}
    stated = {}
    for key, value in typed.items():
        if hint := _where_it_belongs(key):
            raise SettingError(key, f"This is not a rule.{hint}")
        text = setting_text(value) if isinstance(value, bool) else value
        stated[key] = value if key == "preset" else parse_setting(f"{key}={text}")[1]
    return stated | {"preset": parse_rules(stated).preset}


def _check_meanings(columns: dict[str, str]) -> dict[str, str]:
    from ukarec.formats.sheets.proposer.vocabulary import check_meaning

    for heading, meaning in columns.items():
        try:
            check_meaning(heading, meaning)
        except UkarecError as error:
            raise SettingError(heading, str(error)) from None
    return columns


_CONFIG = ConfigDict(extra="forbid", frozen=True, defer_build=True)
_Value = TypeVar("_Value")
_Name = Annotated[str, BeforeValidator(_name)]
_ByName = Annotated[dict[_Name, _Value], BeforeValidator(_refuse_repeated_names)]


class _Section(BaseModel):
    """Keys may be in any case, with spaces or hyphens. A blank value is the same as none."""

    model_config = _CONFIG

    @model_validator(mode="before")
    @classmethod
    def _standardise_keys(cls, section: object) -> object:
        if not isinstance(section, dict):
            return section
        known, found = cls.model_fields, {}
        for typed, value in section.items():
            key = standard_key(typed) if standard_key(typed) in known else typed
            if key in found:
                raise SettingError(typed, "It is set twice. Keep the right one.")
            found[key] = value
        return {key: value for key, value in found.items() if key not in known or not _is_blank(value)}


class _Season(BaseModel):
    model_config = _CONFIG

    first: Annotated[str, BeforeValidator(str)] = Field(alias="from")
    until: Annotated[str | None, BeforeValidator(str)] = None

    def in_iso_days(self, date_order: str | None) -> Self:
        days = {key: parse_date(day, date_order)[:10] for key, day in self.model_dump(exclude_none=True).items()}
        if days.get("until", days["first"]) < days["first"]:
            raise UkarecError(f"Its first day, {days['first']}, is after its last, {days['until']}. Swap them.")
        return self.model_copy(update=days)


# The command line reads these same values, so the table of their readers is the one list of them.
_RANKING_FIELDS: dict[str, Any] = {
    key: (Annotated[Any, PlainValidator(read)], None) for key, read in RANKING_SETTINGS.items()
}
_Ranking = create_model("_Ranking", __base__=_Section, **_RANKING_FIELDS)


class _Settings(_Section):
    name: _Name | None = None
    date_order: Annotated[str | None, BeforeValidator(_date_order)] = None
    rules: Annotated[dict[str, Any], BeforeValidator(_expand_preset), AfterValidator(_stated_rules)] = {}
    ranking: _Ranking | None = None  # type: ignore[valid-type]
    seasons: _ByName[Annotated[_Season, BeforeValidator(_without_blanks)]] = {}
    teams: _ByName[Annotated[list[_Name], Field(max_length=limits.TEAM_MEMBERS)]] = {}
    columns: Annotated[_ByName[_Name], AfterValidator(_check_meanings)] = {}

    @field_validator("seasons")
    @classmethod
    def _read_days(cls, seasons: dict[str, _Season], info: ValidationInfo) -> dict[str, _Season]:
        read = {}
        for name, season in seasons.items():
            try:
                read[name] = season.in_iso_days(info.data.get("date_order"))
            except UkarecError as error:
                raise SettingError(name, str(error)) from None
        return read


def _where_it_belongs(key: str) -> str:
    if key in RANKING_SETTINGS:
        return " It belongs under [ranking]."
    return " It belongs at the top, before any section." if key in _Settings.model_fields else ""


def _refusal(error: "ErrorDetails") -> SettingError:
    """One of pydantic's errors, with the cause and the remedy in a secretary's words."""
    path, found = [str(part) for part in error["loc"]], quoted(error["input"])
    if cause := error.get("ctx", {}).get("error"):
        reason = cause.reason if isinstance(cause, SettingError) else str(cause)
        if isinstance(cause, SettingError | RulesError) and cause.key:
            path.append(cause.key)
    elif error["type"] == "string_unicode":
        reason = "A key holds a character that is not valid Unicode. Type it again."
    elif path[0] == "seasons" and path[1:]:
        reason = f"Write it like {_A_SEASON}. Only the first day is needed."
    elif path[0] == "teams" and path[1:]:
        reason = f'Found {found}. List up to {limits.TEAM_MEMBERS} players, like ["Ann", "Bob"], or write [].'
    elif error["type"] == "extra_forbidden":
        key, known = standard_key(path[-1]), RANKING_SETTINGS if path[1:] else _Settings.model_fields
        hint = _where_it_belongs(key) or did_you_mean(key, known)
        reason = f"There is no such setting.{hint} Here they are {listed(known)}."
    else:
        reason = f"Found {found}, but this is a section, with lines such as {_EXAMPLE_LINES[path[0]]}."
    return SettingError(".".join(part[:60] for part in path[:2]), reason)


def checked_settings(data: Mapping[str, Any]) -> dict[str, Any]:
    """Just the settings that TOML's data or a form's states, by their standard keys. Raises SettingError."""
    try:
        return _Settings.model_validate(dict(data)).model_dump(exclude_unset=True, by_alias=True)
    except ValidationError as errors:
        raise _refusal(errors.errors()[0]) from None
