"""The settings as a form's fields, and what someone changed in them.

The hidden field `shown` holds the settings that the page was drawn from, and row N of the seasons, teams or headings is
the Nth of those. A setting whose fields come back as they were drawn keeps its value, whatever they could show of it.
"""

import json
from contextlib import suppress
from itertools import count, takewhile, zip_longest
from typing import Annotated, Any

from pydantic import create_model

from ukarec.app.club.editing import Edit, SettingKey, Settings, StaleSettings, as_sections, section_of, settings_from
from ukarec.app.club.league import RANKING_SETTINGS
from ukarec.app.club.schema import SettingError
from ukarec.app.inputs import InputModel, between
from ukarec.model import limits
from ukarec.model.names import name_key, tidy_name
from ukarec.model.rules import DEFAULT_PRESET, KEYS, setting_text
from ukarec.render.markup import harmless
from ukarec.stats.league import BYES, TIE_BREAKS, League
from ukarec.web.forms import Form

_PRESET = SettingKey("rules", "preset")
#: Every setting but those in rows, and the field that is named after it.
_FIELDS = (
    {SettingKey("", name): name for name in ("name", "date_order")}
    | {SettingKey("rules", name): f"rules.{name}" for name in ("preset", *KEYS)}
    | {SettingKey("ranking", name): f"ranking.{name}" for name in RANKING_SETTINGS}
)
#: For each section in rows: what a row is called, and how the names of its fields end.
_ROWS = {"seasons": ("season", ("", "-from", "-until")), "teams": ("team", ("", "-players"))}
#: By its kind, the least that a rule which is one number may be.
_LEAST = {"count": 1, "points": 0}
_NUMBERS: dict[str, Any] = {
    key: (Annotated[int, between(_LEAST[rule.kind], limits.POINTS)] | None, None)
    for key, rule in KEYS.items()
    if rule.kind in _LEAST
}
_RuleNumbers = create_model("_RuleNumbers", __base__=InputModel, **_NUMBERS)
_CONTESTED = "This was also changed elsewhere: see the top of the page."


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else setting_text(value)


def form_of(settings: Settings) -> Form:
    """The form as a browser would send it back untouched."""
    values = {field: _text(settings[key]) for key, field in _FIELDS.items() if key in settings}
    ranking = vars(League()) | section_of(settings, "ranking")
    is_by_score = ranking["match_points"] == "score"
    values["counted"] = "score" if is_by_score else "wins"
    values["ranking.match_points"] = _text(League().match_points if is_by_score else ranking["match_points"])
    bye = ranking["bye"]
    values["bye"], values["ranking.bye"] = (bye, "") if bye in BYES else ("set", _text(bye))
    values["ranking.rank_by"] = ranking["rank_by"]
    values["ranking.called_on_time"] = "yes" if ranking["called_on_time"] else ""
    values["ranking.count_playoffs"] = "yes" if ranking["count_playoffs"] else ""
    values |= {f"tie-break-{place}": name for place, name in enumerate(ranking["tie_breaks"], 1)}
    for row, (name, days) in enumerate(section_of(settings, "seasons").items(), 1):
        values[f"season-{row}"] = name
        values |= {f"season-{row}-{end}": day for end, day in days.items()}
    for row, (name, members) in enumerate(section_of(settings, "teams").items(), 1):
        values |= {f"team-{row}": name, f"team-{row}-players": "\n".join(members)}
    shown = json.dumps(as_sections(settings))
    return Form({field: harmless(text) for field, text in values.items()} | {"shown": shown})


def shown_settings(form: Form) -> Settings:
    """The settings that the page was drawn from. If it does not say, none: it is then stale unless none are stored."""
    with suppress(ValueError, RecursionError):
        if isinstance(sections := json.loads(form.text("shown")), dict):
            return settings_from(sections)
    return {}


def numbered_fields(form: Form, kind: str) -> list[str]:
    """The first field of each numbered row."""
    return list(takewhile(form.values.__contains__, (f"{kind}-{row}" for row in count(1))))


def _typed_value(form: Form, key: SettingKey) -> Any:
    match key.name:
        case "match_points" if form.text("counted") == "score":
            return "score"
        case "bye" if form.text("bye") != "set":
            return form.text("bye")
        case "tie_breaks":
            return [form.text(field) for field in numbered_fields(form, "tie-break") if form.text(field)]
        case "called_on_time" | "count_playoffs":
            return bool(form.text(_FIELDS[key]))
    return form.text(_FIELDS[key])


def _touched_keys(form: Form, drawn: Form) -> list[SettingKey]:
    return [key for key in _FIELDS if _typed_value(form, key) != _typed_value(drawn, key)]


def _row_texts(form: Form, section: str, field: str) -> list[str]:
    return [form.text(field + ending).replace("\r\n", "\n") for ending in _ROWS[section][1]]


def _typed_members(text: str, before: list[str]) -> list[str]:
    """A line that is as it was drawn stands for the member, whose name may hold what a page cannot show."""
    unclaimed, members = list(before), []
    for line in filter(None, map(str.strip, text.splitlines())):
        member = next((name for name in unclaimed if harmless(name) == line), line)
        if member in unclaimed:
            unclaimed.remove(member)
        members.append(member)
    return members


def _read_rows(form: Form, shown: Settings, section: str) -> tuple[Settings, dict[SettingKey, str]]:
    """A section as its rows now have it, and the new name of each one that was renamed."""
    kind, before = _ROWS[section][0], section_of(shown, section)
    typed: Settings = {}
    renamed = {}
    for field, old_name in zip_longest(numbered_fields(form, kind), before):
        if field is None:
            typed[SettingKey(section, old_name)] = before[old_name]
            continue
        name, *rest = _row_texts(form, section, field)
        name = old_name if old_name and name == harmless(old_name) else tidy_name(name)
        key = SettingKey(section, name)
        if key in typed or (any(rest) and not name):
            form.refuse(field, f"Give this {kind} a name of its own, or empty all its boxes.")
        elif name and section == "teams":
            typed[key] = _typed_members(rest[0], before.get(old_name, []))
            if len(typed[key]) > limits.TEAM_MEMBERS:
                form.refuse(field, f"A team can have up to {limits.TEAM_MEMBERS} players.")
        elif name and not rest[0]:
            form.refuse(f"{field}-from", "Give the season's first day.")
        elif name:
            typed[key] = {"from": rest[0], "until": rest[1]}
        if old_name and name and name != old_name:
            renamed[SettingKey(section, old_name)] = name
    return typed, renamed


def _forgotten_headings(form: Form, shown: Settings) -> list[str]:
    return [heading for row, heading in enumerate(section_of(shown, "columns"), 1) if form.text(f"forget-{row}")]


def _check_fields(form: Form) -> None:
    """Most of these would be refused later too, but in the words of a settings file."""
    if not form.text("name"):
        form.refuse("name", "Type the club's name. It heads the standings and the report.")
    parsers = dict.fromkeys(_NUMBERS, lambda text: None if text.strip() == "none" else text)
    numbers = form.read_valid(_RuleNumbers, "rules.", **parsers).model_dump()
    if numbers["target"] and numbers["deals"]:
        form.refuse("rules.deals", "A game ends one way or the other. Give the points or the hands, not both.")
    if (form.text("bye") == "set") != bool(form.text("ranking.bye")):
        form.refuse("ranking.bye", "Choose “A set number of points” and type the number here, or do neither.")


def _field_of(setting: str, form: Form) -> str:
    section, _, name = setting.partition(".")
    if section in _ROWS:
        rows = numbered_fields(form, _ROWS[section][0])
        return next((field for field in rows if tidy_name(form.text(field))[:60] == name), "")
    return setting if setting in form.values else ""


def read_edit(form: Form) -> Edit:
    """What the sender made of the settings. It is of no use if the form then has problems."""
    _check_fields(form)
    shown = shown_settings(form)
    typed = {key: value for key, value in shown.items() if key.section not in _ROWS}
    typed |= {key: _typed_value(form, key) for key in _touched_keys(form, form_of(shown))}
    if section_of(typed, "rules") and not typed.get(_PRESET):
        typed[_PRESET] = shown.get(_PRESET, DEFAULT_PRESET)
    for heading in _forgotten_headings(form, shown):
        del typed[SettingKey("columns", heading)]
    renamed: dict[SettingKey, str] = {}
    for section in _ROWS:
        rows, new_names = _read_rows(form, shown, section)
        typed |= rows
        renamed |= new_names
    try:
        return Edit(shown, settings_from(as_sections(typed)), renamed)
    except SettingError as error:
        form.refuse(_field_of(error.key, form), error.reason)
        return Edit(shown, shown, {})


def _fields_of(key: SettingKey) -> list[str]:
    """A setting's fields, starting with the one beside which a problem is shown."""
    match key.name:
        case "match_points":
            return ["counted", _FIELDS[key]]
        case "bye":
            return ["bye", _FIELDS[key]]
        case "tie_breaks":
            return [f"tie-break-{place}" for place in range(1, len(TIE_BREAKS) + 2)]
    return [_FIELDS[key]]


def _carry_rows(form: Form, fresh: Form, section: str, stale: StaleSettings) -> None:
    """Copy each field that was changed in a row to the row that now has that name, or the whole row to a new one."""
    kind, endings = _ROWS[section]
    drawn = form_of(shown_settings(form))
    fields = {name_key(fresh.text(field)): field for field in numbered_fields(fresh, kind)}
    changed = {name_key(harmless(key.name)): key for key, _, _ in stale.changes if key.section == section}
    for field in numbered_fields(form, kind):
        typed, before = _row_texts(form, section, field), _row_texts(drawn, section, field)
        name = name_key(before[0] or typed[0])
        if typed == before or (before[0] and name in changed and changed[name] not in stale.contested):
            continue
        target = fields.pop(name, None)
        is_whole_row = target is None or not before[0] or not typed[0]
        target = target or f"{kind}-{len(numbered_fields(fresh, kind)) + 1}"
        for ending, text, old_text in zip(endings, typed, before, strict=True):
            if is_whole_row or text != old_text:
                fresh.values[target + ending] = text
        if changed.get(name) in stale.contested:
            fresh.refuse(target, _CONTESTED)


def rebased(form: Form, stale: StaleSettings) -> Form:
    """The form of the settings as they are now, with whatever the sender of a stale one had changed."""
    shown, fresh = shown_settings(form), form_of(stale.now)
    changed = {change.key for change in stale.changes}
    for key in _touched_keys(form, form_of(shown)):
        # A value that was only typed another way must not undo a real change.
        if key in changed and key not in stale.contested:
            continue
        for field in _fields_of(key):
            if field in form.values or field in fresh.values:
                fresh.values[field] = form.values.get(field, "")
        if key in stale.contested:
            fresh.refuse(_fields_of(key)[0], _CONTESTED)
    for section in _ROWS:
        _carry_rows(form, fresh, section, stale)
    forgotten = _forgotten_headings(form, shown)
    for row, heading in enumerate(section_of(stale.now, "columns"), 1):
        if heading in forgotten:
            fresh.values[f"forget-{row}"] = "yes"
        if SettingKey("columns", heading) in stale.contested:
            fresh.refuse(f"forget-{row}", _CONTESTED)
    return fresh
