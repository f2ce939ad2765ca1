"""A mapping as TOML, for a person to read and change."""

import tomllib
from collections.abc import Iterable

from pydantic import ValidationError

from ukarec.formats.sheets.mapping import SheetMapping
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted

_PREAMBLE = ("How ukarec reads sheets with these headings.", 'Where "?" stands, write a meaning, or "ignore".')


def mapping_text(mapping: SheetMapping, remarks: Iterable[str] = ()) -> str:
    import tomlkit

    data = mapping.model_dump(mode="json", exclude_defaults=True)
    for table in data.get("tables", ()):
        lines = tomlkit.array()
        for column in table["columns"]:
            lines.append(line := tomlkit.inline_table())
            line.update(column | {"meaning": column.get("meaning", "?")})
        table["columns"] = lines.multiline(True)
    comments = ("".join(c if c.isprintable() else " " for c in remark) for remark in (*_PREAMBLE, *remarks))
    return "".join(f"# {comment}\n" for comment in comments) + tomlkit.dumps(data)


def parse_mapping(text: str, source: str) -> SheetMapping:
    """`source` names the text in a refusal."""
    remedy = "Correct it, or write the mapping again with `ukarec preview --save-mapping`."
    if len(text) > limits.MAPPING_CHARACTERS:
        raise UkarecError(f"{source}: This is past the limit of {limits.MAPPING_CHARACTERS:,} characters. {remedy}")
    try:
        return SheetMapping.model_validate(tomllib.loads(text))
    except ValidationError as errors:
        error = errors.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part[:60]) for part in error["loc"])
        is_misplaced = not set(error["loc"][-1:]).isdisjoint(SheetMapping.model_fields)
        cause = error.get("ctx", {}).get("error") or {
            "extra_forbidden": "It belongs at the top, before any section."
            if is_misplaced
            else "A mapping has no such key.",
            "missing": "It is missing.",
        }.get(error["type"], f"Found {quoted(error['input'])}. {error['msg']}.")
        raise UkarecError(f"{source}: At {place}: {cause} {remedy}") from None
    except (ValueError, RecursionError) as error:
        raise UkarecError(f"{source}: This is not TOML: {error}. {remedy}") from None
