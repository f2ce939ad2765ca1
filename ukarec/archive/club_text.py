"""The club's settings, kept as the text that its secretary wrote. They are sealed and backed up."""

from ukarec.archive.database import TOTALS, Archive, Damaged
from ukarec.archive.revisions import digest_of, storable


def club_text(archive: Archive) -> str | None:
    text = archive.setting("club")
    if not isinstance(text, str | None):
        raise Damaged(archive.name, "its club settings cannot be read")
    return text


def club_seal(text: str | None) -> int:
    return 0 if text is None else int(digest_of("club", storable(text)), 16)


def set_club_text(archive: Archive, text: str | None) -> None:
    """Store settings that the caller has checked. None removes them."""
    archive.reseal(club_seal(text) - club_seal(club_text(archive)))
    archive.set("club", text)
    archive.set(TOTALS, None)
