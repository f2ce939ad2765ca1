"""What the pages of a drawn event share."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import abort

from ukarec.app.drawing.progress import Progress
from ukarec.archive import competitions
from ukarec.archive.connection import Archive
from ukarec.archive.derived import bring_up_to_date
from ukarec.archive.selection import opened
from ukarec.web.secretary.common import editing
from ukarec.web.site import site


def _progress(archive: Archive, token: str) -> Progress:
    return Progress(archive, competitions.with_token(archive, token) or abort(404, "There is no such event."))


@contextmanager
def looking_at(token: str) -> Iterator[Progress]:
    with opened(site().path, briefly=True) as archive:
        yield _progress(archive, token)


@contextmanager
def changing(token: str) -> Iterator[Progress]:
    with editing() as archive:
        bring_up_to_date(archive)
        yield _progress(archive, token)
