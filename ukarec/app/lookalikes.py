"""Names that look alike, until the secretary says that they are two people."""

from ukarec.archive.database import Archive
from ukarec.archive.people import People
from ukarec.model.names import name_key

_SETTING = "told_apart"


def _pair(one: str, other: str) -> list[str]:
    return sorted(map(name_key, (one, other)))


def lookalikes(archive: Archive) -> list[tuple[str, str]]:
    """The rarer spelling, then the commoner."""
    apart = archive.setting(_SETTING, [])
    return [two for two in People(archive).likely_aliases() if _pair(*two) not in apart]


def tell_apart(archive: Archive, one: str, other: str) -> None:
    if (one, other) in lookalikes(archive):
        archive.set(_SETTING, [*archive.setting(_SETTING, []), _pair(one, other)])
