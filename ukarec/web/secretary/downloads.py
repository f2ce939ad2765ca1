"""The report, spreadsheets and the backup."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from tempfile import SpooledTemporaryFile

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename
from werkzeug.wrappers import Response

from ukarec.app.games.browsing import export_lines, stored_games
from ukarec.app.notices import ignore
from ukarec.app.report import club_report
from ukarec.app.report.games import UnreadGames
from ukarec.app.standings.scope import games_covered
from ukarec.app.standings.season import Season
from ukarec.archive.keys import Role
from ukarec.archive.selection import Filters, Selection
from ukarec.formats.writing import pieces
from ukarec.model import limits
from ukarec.model.errors import UkarecError
from ukarec.web.guard import allow
from ukarec.web.secretary.common import Choosing, chosen_games, club, whole_page
from ukarec.web.secretary.standings import VIEWS_SHOWN
from ukarec.web.site import site

blueprint = Blueprint("downloads", __name__, url_prefix="/downloads")

#: The first is the club's own table.
_WORKSHEETS = ("", "nights", "loners", "player", "partnership")
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# So much of a download is kept in memory, so that a backup can be taken off a full disk.
_BYTES_IN_MEMORY = 100 * limits.MEGABYTE
_SECONDS_BETWEEN_LOOKS = 0.05
_making = threading.Lock()


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Several downloads at once would slow the tables, and matplotlib draws for one thread at a time.

    A second click abandons the first click's request, which then stops waiting for its turn.
    """
    is_abandoned = request.environ.get("waitress.client_disconnected", lambda: False)
    while not _making.acquire(timeout=_SECONDS_BETWEEN_LOOKS):
        if is_abandoned():
            abort(408)
    try:
        yield
    finally:
        _making.release()


def _file(name: str, mimetype: str, content: Iterable[str | bytes]) -> Response:
    """It is made whole before any is sent, so that a failure is a message and never half a file."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(_BYTES_IN_MEMORY))
        size = sum(file.write(piece.encode() if isinstance(piece, str) else piece) for piece in content)
        file.seek(0)
        on_failure.pop_all()  # The server closes it when it has been sent.
    stem = re.sub("[_-]+", "-", secure_filename(club().name or ""))[:60] or "club"
    response = send_file(file, mimetype, as_attachment=True, download_name=f"{stem}-{date.today()}-{name}")
    response.content_length = size
    response.headers["Cache-Control"] = "no-store"
    return response


def _refuse_bad_filters(chosen: Choosing) -> None:
    if chosen.form.problems:
        raise UkarecError(" ".join(chosen.form.problems.values()))


def _games(chosen: Choosing) -> Selection:
    _refuse_bad_filters(chosen)
    return chosen.selection


@blueprint.get("")
@allow(Role.SECRETARY)
def index() -> ResponseReturnValue:
    with chosen_games(latest_season_first=True) as chosen:
        return render_template("secretary/downloads.html", chosen=chosen), chosen.form.status


@blueprint.get("/report")
@allow(Role.SECRETARY)
@_one_at_a_time()
def report() -> Response:
    from ukarec.render.report import report_page

    with chosen_games() as chosen:
        season = Season(_games(chosen), club().league)
        page = report_page(club_report(season, UnreadGames(), club().name, short="short" in request.args))
    return whole_page(page) if "view" in request.args else _file("report.html", "text/html", [page])


@blueprint.get("/spreadsheet")
@allow(Role.SECRETARY)
@_one_at_a_time()
def spreadsheet() -> Response:
    from ukarec.render.workbook import tables_workbook

    # The table that was on view comes first.
    on_view = request.args.get("by", "") if request.args.get("by") in VIEWS_SHOWN else ""
    with chosen_games() as chosen:
        _refuse_bad_filters(chosen)
        views = dict.fromkeys([on_view, *_WORKSHEETS])
        tables = [chosen.tables.table(by) if by else chosen.tables.standings for by in views]
        about = [games_covered(chosen.selection), *chosen.selection.left_out]
    by_title = {table.title: table for table in tables if table.rows or table is tables[0]}
    return _file("standings.xlsx", _XLSX, [tables_workbook(by_title.values(), about)])


@blueprint.get("/games")
@allow(Role.SECRETARY)
@_one_at_a_time()
def games() -> Response:
    with chosen_games() as chosen:
        records = (revision.read() for revision in _games(chosen).records())
        return _file("games.csv", "text/csv", pieces(records, "csv", ignore))


@blueprint.get("/backup")
@allow(Role.SECRETARY)
@_one_at_a_time()
def backup() -> Response:
    with stored_games(site().path, Filters()) as selection:
        return _file("backup.jsonl", "application/jsonl", export_lines(selection, full=True))
