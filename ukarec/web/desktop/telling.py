"""Tell things to a person who has no console. It needs no server, and none of the libraries that may have failed."""

import ctypes
import logging
import sys
import tempfile
import traceback
import webbrowser
from contextlib import suppress
from html import escape
from pathlib import Path

from ukarec.archive.disk import is_disk_full
from ukarec.archive.keys import TOKEN
from ukarec.model.errors import UkarecError
from ukarec.web.desktop.places import Places

_TITLE = "ukarec could not start"
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<body style="max-width: 42rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.5 system-ui; overflow-wrap: anywhere">
<h1>{title}</h1>{paragraphs}
<details><summary>Details</summary><pre style="white-space: pre-wrap; font-size: 0.8rem">{details}</pre></details>
"""
_IN_FRONT = 0x10000


def _without_a_browser(text: str) -> None:
    if sys.stderr:
        print(text, file=sys.stderr, flush=True)
    elif sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "ukarec", _IN_FRONT)


def open_in_browser(link: str) -> None:
    if not webbrowser.open(link):
        _without_a_browser(f"ukarec is running, but could not open a browser. Open this address in one:\n{link}")


def _cause_and_remedy(error: Exception, places: Places) -> tuple[str, str]:
    if isinstance(error, UkarecError):
        return str(error), "Put that right or restart the computer, and then double-click ukarec again."
    if isinstance(error, OSError) and error.filename and not places.is_in_program(Path(error.filename)):
        remedy = "Make room on the disk" if is_disk_full(error) else "Check that you may write there"
        return f"It cannot use {error.filename}: {error.strerror}.", f"{remedy}, and then double-click ukarec again."
    return (
        f"A part of the program is missing or at fault ({type(error).__name__}: {error}).",
        "Delete the program's folder, unpack the whole download again, and double-click ukarec in the new folder.",
    )


def tell_of_failure(error: Exception, places: Places) -> None:
    has_a_log = bool(logging.getLogger().handlers)
    if has_a_log:
        logging.getLogger("ukarec").error(_TITLE, exc_info=error)
    to_send = f"the log, {places.log}" if has_a_log else "this message"
    said = [*_cause_and_remedy(error, places), f"No club has been harmed. If you need help, send {to_send}."]
    details = TOKEN.sub("KEY", "".join(traceback.format_exception(error)))
    paragraphs = "".join(f"<p>{escape(sentence)}</p>" for sentence in said)
    page = _PAGE.format(title=_TITLE, paragraphs=paragraphs, details=escape(details))
    with suppress(OSError):
        # The program's own folder may be the very thing that failed.
        path = Path(tempfile.mkdtemp(prefix="ukarec-")) / "could-not-start.html"
        path.write_text(page, "utf-8", errors="replace")
        if webbrowser.open(path.as_uri()) and not sys.stderr:
            return
    _without_a_browser("\n".join([f"{_TITLE}.", *said]))
