"""What a visitor sees when a request fails: the cause and what to do, never a traceback."""

from flask import Flask, current_app, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound, ServiceUnavailable, UnprocessableEntity
from werkzeug.wrappers import Response

from ukarec.archive.connection import Busy
from ukarec.archive.disk import DiskFull, is_disk_full
from ukarec.model.errors import UkarecError

WHERE_TO_LOOK = "The log has the details to report: the foot of the secretary's Home page says where that is."
_TITLES = {
    403: "This link does not open this page",
    404: "Not found",
    413: "Too large",
    429: "One moment",
    503: "Busy",
    507: "The laptop's disk is full",
}


class _InsufficientStorage(HTTPException):
    code = 507


def _refusal(error: HTTPException) -> Response:
    status, message = error.code or 500, error.description
    is_explained = "description" in vars(error)
    if isinstance(error, NotFound) and not is_explained:
        message = "There is no such page. Check the address, or start again from your link."
    if request.is_json or request.accept_mimetypes.best == "application/json":
        response = jsonify(error=message)
    else:
        title = _TITLES.get(status, "That did not work")
        response = make_response(render_template("error.html", title=title, message=message, status=status))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _bad_input(error: UkarecError) -> Response:
    if isinstance(error, Busy):
        message = "Something else is writing to the archive, so this is not saved yet. Try again in a moment."
        return _refusal(ServiceUnavailable(message, retry_after=2))
    if isinstance(error, DiskFull):
        return _refusal(_InsufficientStorage(str(error)))
    return _refusal(UnprocessableEntity(str(error)))


def _fault(error: Exception) -> Response:
    if isinstance(error, OSError) and is_disk_full(error):
        return _bad_input(DiskFull("Cannot write a file that this needs"))
    current_app.logger.error("ukarec failed on %s %s", request.method, request.url_rule, exc_info=error)
    return _refusal(
        InternalServerError(f"This is a fault in ukarec, and nothing that was saved is lost. {WHERE_TO_LOOK}")
    )


def explain_failures(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(UkarecError, _bad_input)
    app.register_error_handler(Exception, _fault)
