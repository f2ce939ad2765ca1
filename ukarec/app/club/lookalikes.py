"""Names that look alike, until the secretary says that they are two people."""

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.people import People
from ukarec.model.names import name_key


def _subject(one: str, other: str) -> str:
    return "\n".join(sorted(map(name_key, (one, other))))


def lookalikes(archive: Archive) -> list[tuple[str, str]]:
    """The rarer spelling, then the commoner."""
    alike = People(archive).likely_aliases()
    return [two for two in alike if not decisions.value_of(archive, Kind.TOLD_APART, _subject(*two))]


def tell_apart(archive: Archive, one: str, other: str) -> None:
    if (one, other) in lookalikes(archive):
        decisions.decide(archive, Kind.TOLD_APART, _subject(one, other), True)
