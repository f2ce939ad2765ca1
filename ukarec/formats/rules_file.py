"""A club's own rules, kept in a small file: lines of `key = value` (which is also TOML), or JSON."""

import re
from collections.abc import Iterator
from typing import Any

from ukarec.formats.json import text as json_text
from ukarec.formats.source import Source
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, quoted
from ukarec.model.rules import KEYS, Rules, RulesError, parse_rules, parse_setting, setting_text

_OF_A_CLUB = {"name", "rules", "[ranking]", "[seasons]", "[teams]", "[columns]"}


def read_rules(source: Source) -> Rules:
    lines: dict[str, int] = {}
    try:
        text = source.text()
        if text.lstrip().startswith("{"):
            data = json_text.load(json_text.Document(text))
            return parse_rules(data.get("rules", data))
        if len(text) > limits.RULES_FILE_CHARACTERS:
            raise UkarecError(
                f"This is past the limit of {limits.RULES_FILE_CHARACTERS:,} characters for a rules file. "
                "Check that it is the right file."
            )
        return parse_rules(_settings(text, lines))
    except UkarecError as error:
        line = lines.get(error.key or "") if isinstance(error, RulesError) else None
        message = f"{source.name}{f', line {line}' if line else ''}: {error}"
        if lines.keys() & _OF_A_CLUB:
            raise UkarecError(f"{message} This looks like a club's settings.", suggestion=Suggestion("club")) from None
        raise UkarecError(message) from None


def _settings(text: str, lines: dict[str, int]) -> dict[str, Any]:
    """The settings in the text. `lines` is given the line of each as it is read."""
    settings: dict[str, Any] = {}
    straight = text.translate(str.maketrans("“”‘’", "\"\"''"))
    for number, line in _logical_lines(straight):
        if line.lower() in ("", "[rules]"):
            continue
        name, *value = re.split("[=:]", line, maxsplit=1)
        key = "_".join(name.strip(" \"'").lower().replace("-", " ").split())
        repeated, lines[key] = key in lines, number
        if not value:
            raise RulesError(f"{quoted(line)} is not a setting. Write key = value, or start a remark with #.", key)
        if repeated:
            raise RulesError(f"{key} is set twice. Keep the right one.", key)
        settings[key] = value[0].strip().strip("\"'") if key == "preset" else parse_setting(f"{key}={value[0]}")[1]
    return settings


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its remark. A score table in brackets may run on over several lines of numbers."""
    lines = [line.partition("#")[0].strip() for line in text.split("\n")]
    start = 0
    while start < len(lines):
        end = start + 1
        if "[" in lines[start] and "]" not in lines[start]:
            while end < len(lines) and "]" not in lines[end - 1] and not re.search("[=:]", lines[end]):
                end += 1
        yield start + 1, " ".join(lines[start:end])
        start = end


def rules_file_text(rules: Rules) -> str:
    """A file that `read_rules` reads back, with every key explained.

    A key that a record would leave out is only a remark, so that older releases can read the file.
    """
    parts, recorded = [f'preset = "{rules.preset}"\n'], rules.to_dict()
    for key, value in rules.settings().items():
        if key in KEYS:
            choices = f" ({', '.join(map(setting_text, KEYS[key].choices))})" if KEYS[key].choices else ""
            written = f'"{setting_text(value)}"' if isinstance(value, str | None) else setting_text(value)
            parts.append(f"# {KEYS[key].meaning}{choices}\n{'' if key in recorded else '# '}{key} = {written}\n")
    return "\n".join(parts)
