"""Field types for text that has one canonical spelling. What is already canonical is matched without calling Python."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import GetPydanticSchema, WrapValidator
from pydantic_core import CoreSchema, core_schema

from ukarec.model.errors import UkarecError, listed, quoted

#: Labels of union branches, which pydantic puts in an error's path. An error in a trial branch says nothing useful.
TRIAL_BRANCH, BRANCH = "~trial", "~branch"


def either(trial: CoreSchema, otherwise: CoreSchema) -> CoreSchema:
    """A schema that takes what `trial` takes, and leaves the rest, and the explaining of errors, to `otherwise`."""
    return core_schema.union_schema([(trial, TRIAL_BRANCH), (otherwise, BRANCH)], mode="left_to_right")


def _canonical_or(canonical: CoreSchema, tidied: CoreSchema, kind: Any) -> CoreSchema:
    # A literal's own error would list every spelling, hundreds of them for a move.
    trial = core_schema.custom_error_schema(canonical, "not_canonical", custom_error_message="Not canonical")
    schema = either(trial, tidied)
    schema["serialization"] = core_schema.simple_ser_schema(kind)  # type: ignore[index]
    return schema


def spelled(common: Iterable[str], tidy: Callable[[str], str], published: dict[str, Any]) -> GetPydanticSchema:
    """Text that is one of the `common` spellings, or that `tidy` can respell. `published` is its JSON Schema."""
    typed = core_schema.no_info_after_validator_function(tidy, core_schema.str_schema(max_length=80, strict=True))
    schema = _canonical_or(core_schema.literal_schema(list(common)), typed, "str")
    return GetPydanticSchema(lambda *_: schema, lambda *_: {"type": "string", **published})


def whole_match(pattern: str) -> dict[str, Any]:
    """The JSON Schema for an anchored pattern. In Python, unlike JavaScript, `$` also matches before a last newline."""
    return {"pattern": pattern, "not": {"pattern": r"\n"}}


def one_of(choices: tuple[str, ...], what: str) -> GetPydanticSchema:
    """One of some words, in any letter case and spacing."""
    by_folded = {choice.casefold(): choice for choice in choices}

    def tidy(text: str) -> str:
        folded = "".join(text.casefold().replace("/", "").replace("-", "").split())
        if folded not in by_folded:
            raise UkarecError(f"{quoted(text)} is not {what}. Write {listed(choices, 'or')}.")
        return by_folded[folded]

    return spelled(choices, tidy, {"enum": list(choices)})


def _canonical_only(schema: Any) -> Any:
    """The schema of a list or dict, less the respelling of its members."""
    if schema["type"] == "union":
        return schema["choices"][0][0]["schema"]
    parts = {
        key: _canonical_only(schema[key]) for key in ("items_schema", "keys_schema", "values_schema") if key in schema
    }
    return schema | parts | ({"fail_fast": True} if schema["type"] == "list" else {})


def _with_distinct_keys(written: Any, read: Callable[[Any], Any]) -> Any:
    if len(tidied := read(written)) < len(written):
        raise UkarecError(f"A key is repeated in another spelling: {quoted(list(written))}. Keep the right one.")
    return tidied


def _collection(kind: Any, build: Callable[[Any], CoreSchema]) -> CoreSchema:
    schema = tidied = build(kind)
    if schema["type"] == "dict":
        tidied = core_schema.no_info_wrap_validator_function(_with_distinct_keys, schema)
    return _canonical_or(_canonical_only(schema), tidied, schema["type"])


def _collection_json_schema(schema: Any, build: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    tidied = schema["choices"][1][0]
    if tidied["type"] == "list":
        return build(tidied)
    # pydantic 2.9 leaves the keys out.
    return build(tidied) | {"propertyNames": {"enum": _canonical_only(schema)["keys_schema"]["expected"]}}


#: Marks a list or dict of spelled text. It is tried whole, which is quicker than a choice for each member.
SPELLED_MEMBERS = GetPydanticSchema(_collection, _collection_json_schema)
#: Marks a dict whose keys are spelled text, so that "n" cannot replace "N" unnoticed.
DISTINCT_KEYS = WrapValidator(_with_distinct_keys)
