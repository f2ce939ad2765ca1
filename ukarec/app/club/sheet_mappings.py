"""The mappings that an archive remembers, each for the sheets that have its headings."""

import json
from typing import TYPE_CHECKING, NamedTuple

from ukarec.archive import database, decisions
from ukarec.archive.connection import Archive, Damaged
from ukarec.archive.decisions import DatedDecision, Kind
from ukarec.archive.revisions import digest_of
from ukarec.model.errors import UkarecError
from ukarec.model.names import name_key

if TYPE_CHECKING:
    from ukarec.formats.sheets.mapping import SheetMapping

_KEY_LENGTH = 8


class RememberedMapping(NamedTuple):
    key: str
    #: The name of the sheet that it was last saved with.
    source: str
    mapping: "SheetMapping"

    @property
    def headings(self) -> list[str]:
        """Those of its first table that is read."""
        table = next(table for table in self.mapping.tables if table.is_read)
        return [column.heading or column.above or f"({column.column})" for column in table.columns]


def _remembered(archive: Archive, decision: DatedDecision) -> RememberedMapping:
    from ukarec.formats.sheets.mapping import SheetMapping

    try:
        value = decision.value
        return RememberedMapping(decision.subject, value["source"], SheetMapping.model_validate(value["mapping"]))
    except (ValueError, KeyError, TypeError):
        raise Damaged(archive.name, "a mapping that it remembers cannot be read") from None


def remembered_mappings(archive: Archive) -> list[RememberedMapping]:
    """The latest first."""
    return [_remembered(archive, decision) for decision in reversed(decisions.in_force(archive, Kind.MAPPING))]


def read_mappings(path: str) -> list[RememberedMapping]:
    with database.reading(path) as archive:
        return remembered_mappings(archive)


def remember_mapping(archive: Archive, mapping: "SheetMapping", source: str) -> bool:
    """In place of any for the same headings, apart from those of its weeks or rounds. Returns whether it is new."""
    read = [table for table in mapping.tables if table.is_read]
    headings = {tuple(name_key(one.heading) for one in table.columns if not one.of) for table in read}
    key, data = (
        digest_of(json.dumps(sorted(headings)))[:_KEY_LENGTH],
        mapping.model_dump(mode="json", exclude_defaults=True),
    )
    if not read or (decisions.value_of(archive, Kind.MAPPING, key) or {}).get("mapping") == data:
        return False
    decisions.decide(archive, Kind.MAPPING, key, {"source": source, "mapping": data})
    return True


def mapping_with_key(archive: Archive, key: str) -> RememberedMapping:
    for one in remembered_mappings(archive):
        if one.key == key.strip().lower():
            return one
    raise UkarecError(f"{archive.name} remembers no mapping with that key. `ukarec archive mappings` lists them.")


def forget_mapping(archive: Archive, key: str) -> None:
    decisions.decide(archive, Kind.MAPPING, mapping_with_key(archive, key).key, None)
