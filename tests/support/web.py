"""The web app for tests: in this process for a client, or on a loopback port for a browser."""

import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path

from werkzeug.serving import WSGIRequestHandler, make_server

import ukarec
from ukarec.app.importing.adding import import_games
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input
from ukarec.archive import database, keys
from ukarec.archive.keys import Role
from ukarec.formats.entry import ReadOptions
from ukarec.web.addresses import Reach
from ukarec.web.application import create_app
from ukarec.web.site import Site

SAMPLE_SEASON = Path(__file__).parents[2] / "samples" / "season.jsonl.gz"


class NotListening:
    """Takes the place of the HTTP server, and notes what it is told."""

    def __init__(self, reach):
        self.reach, self.is_stopped = reach, False

    def share(self, wanted):
        self.reach.shared = wanted

    def stop(self):
        self.is_stopped = True


class Served:
    """An archive, made if need be, and the app on it."""

    def __init__(self, path, reach=None):
        self.path = str(path)
        self.secretary = self.root(Role.SECRETARY)
        self.server = NotListening(reach or Reach())
        self.app = create_app(Site(self.path, self.server))
        self.client = self.app.test_client(use_cookies=False)

    def root(self, role, scope=""):
        """The start of every address that a key of this kind opens, with no slash at the end."""
        with database.writing(self.path, may_create=True) as archive:
            return f"/k/{keys.ensure(archive, role, scope).token}"

    def add(self, source, name="scores.csv"):
        """Add a file, or a sheet's text, as the command line would."""
        given = str(source) if isinstance(source, Path) else Input(name, data=source.encode())
        import_games(self.path, Batch([given], ReadOptions()))

    def games(self):
        return list(ukarec.read(self.path, unplayed=True))

    @contextmanager
    def listening(self):
        """The origin at which a browser finds the app."""
        server = make_server("127.0.0.1", 0, self.app, threaded=True, request_handler=_Quiet)
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()
            thread.join()


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and (given.get("type") not in ("radio", "checkbox") or "checked" in given):
            self.values[given["name"]] = given.get("value", "")
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and (self.select not in self.values or "selected" in given):
            self.values[self.select] = given["value"]
        elif tag == "textarea":
            self.textarea = given["name"]

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = data.removeprefix("\n").replace("\n", "\r\n")
            self.textarea = None


def form_fields(html):
    """What a browser would send for a page's fields as they are drawn."""
    fields = _Fields()
    fields.feed(html)
    return fields.values
