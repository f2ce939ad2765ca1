"""Slow pages leave the tables some of the server's threads. The server is the real one, on a loopback port."""

import socket
import threading
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

from tests.support.night import Evening
from ukarec.web.listening import HttpServer


@pytest.fixture
def evening(tmp_path):
    return Evening(tmp_path / "club.db")


@pytest.fixture
def ask(evening):
    """Send a request for a path, and return its connection without waiting for the answer."""
    server = HttpServer([0], evening.server.reach)
    thread = threading.Thread(target=server.run, args=(evening.app,), daemon=True)
    thread.start()
    with ExitStack() as connections:

        def send(path):
            connection = HTTPConnection(server.host, timeout=30)
            connections.callback(connection.close)
            connection.request("GET", path)
            return connection

        yield send
    server.stop()
    thread.join()


class Held:
    """Makes whatever calls it wait until the end of the `with` block."""

    def __init__(self):
        self.entered, self.released = threading.Semaphore(0), threading.Event()

    def __call__(self, *_, **__):
        self.entered.release()
        self.released.wait()
        return "done"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.released.set()


def test_a_table_is_answered_while_the_secretary_and_the_referee_ask_for_slow_pages(evening, ask, monkeypatch):
    pages = {"standings.index": f"{evening.secretary}/standings", "referee.index": f"{evening.referee}/referee"}
    with Held() as slow:
        waiting = []
        for endpoint, path in pages.items():
            vars(held := lambda: slow()).update(vars(evening.app.view_functions[endpoint]))
            monkeypatch.setitem(evening.app.view_functions, endpoint, held)
            waiting += [ask(path) for _ in range(3)]
            assert all(slow.entered.acquire(timeout=30) for _ in range(3))
            assert {ask(path).getresponse().status for _ in range(6)} == {503}
        assert ask(f"{evening.tables[1]}/night/1/table/1/start").getresponse().status == 200
    assert {connection.getresponse().status for connection in waiting} == {200}
    assert {ask(path).getresponse().status for path in pages.values()} == {200}


def test_a_download_that_was_clicked_again_stops_waiting_and_is_never_made(evening, ask, monkeypatch):
    arrived, ended, path = threading.Semaphore(0), threading.Semaphore(0), f"{evening.secretary}/downloads/backup"
    # Teardowns run last first, so this one follows the guard's.
    evening.app.teardown_request_funcs[None].insert(0, lambda _: ended.release())
    evening.app.before_request_funcs[None].append(lambda: arrived.release())
    with Held() as slow:
        monkeypatch.setattr("ukarec.web.secretary.downloads.export_lines", slow)
        first = ask(path)
        assert slow.entered.acquire(timeout=30) and arrived.acquire(timeout=30)
        for _ in range(8):
            abandoned = ask(path)
            assert arrived.acquire(timeout=30)
            abandoned.sock.shutdown(socket.SHUT_RDWR)
            assert ended.acquire(timeout=30)
        last = ask(path)
        assert not slow.entered.acquire(blocking=False)
    assert [connection.getresponse().read() for connection in (first, last)] == [b"done", b"done"]
