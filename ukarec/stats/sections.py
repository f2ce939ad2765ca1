"""Which section or division each entrant plays in."""

from ukarec.archive.derived import IS_IN_A_SECTION, IS_PLAYOFF
from ukarec.archive.selection import Selection
from ukarec.model.names import name_key
from ukarec.stats.entrants import Entrant, Entrants, seating_in


def sections_of_entrants(selection: Selection, entrants: Entrants) -> dict[Entrant, str]:
    """Empty unless there are several sections, every game but a play-off is in one, and nobody plays in two."""
    archive, counted = selection.archive, f"{selection.kept} AND record_kind != 'fixture' AND NOT {IS_PLAYOFF}"
    if not archive.value(f"SELECT 1 FROM game INDEXED BY in_sections WHERE {IS_IN_A_SECTION} AND {counted}"):
        return {}
    rows = archive.execute(
        f"""SELECT DISTINCT {entrants.seating_columns}, section FROM game JOIN seat USING (game)
        WHERE {counted} AND seat = substr(side, 1, 1) AND (section IS NOT NULL OR record_kind != 'bye')"""
    )
    names: dict[str, str] = {}
    found: dict[Entrant, str] = {}
    for *seating, written in rows:
        if written is None:
            return {}
        section = names.setdefault(name_key(written), written)
        for entrant in filter(None, entrants.of_side(seating_in(selection, seating))):
            if found.setdefault(entrant, section) != section:
                return {}
    return found if len(names) > 1 else {}
