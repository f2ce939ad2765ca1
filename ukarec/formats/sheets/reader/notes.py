"""The findings on a whole source."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ukarec.formats.entry import Place
from ukarec.model.errors import Suggestion, listed
from ukarec.model.findings import Finding, Severity

Offer = Suggestion | None
_MOST_PLACES = 12


@dataclass
class Notes:
    """One that is made again is said once, with each of its places."""

    _places: dict[tuple[str, Severity, str, Offer], tuple[Place, list[str]]] = field(default_factory=dict)

    def omit(self, severity: Severity, text: str, place: Place, where: str = "", offer: Offer = None) -> None:
        """Say what is not read. A `{}` in the text stands for every `where`, which is by default the place."""
        self.add("not_read", severity, text, place, offer).append(where or place.cell or f"line {place.line}")

    def assume(self, text: str, place: Place, offer: Offer = None) -> None:
        self.add("assumed", "note", text, place, offer)

    def add(self, code: str, severity: Severity, text: str, place: Place, offer: Offer = None) -> list[str]:
        """Returns the finding's list of wheres."""
        return self._places.setdefault((code, severity, text, offer), (place, []))[1]

    def findings(self) -> Iterator[Finding]:
        for (code, severity, text, offer), (place, wheres) in self._places.items():
            more = [f"{len(wheres) - _MOST_PLACES:,} more"] * (len(wheres) > _MOST_PLACES)
            message = listed(wheres[:_MOST_PLACES] + more).join(text.rsplit("{}", 1)) if wheres else text
            yield Finding(code, severity, message, line=place.line, cell=place.cell, suggestion=offer)
