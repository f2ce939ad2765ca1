"""The real server, as it lets phones in and shuts them out. 127.0.0.2 stands for the computer's network address."""

import socket
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from ukarec.model.errors import UkarecError
from ukarec.web import listening
from ukarec.web.addresses import Reach
from ukarec.web.listening import HttpServer

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")


def hello(_environ, start_response):
    start_response("200 OK", [("Content-Length", "0")])
    return []


def status(connection):
    connection.request("GET", "/")
    with connection.getresponse() as answer:
        answer.read()
        return answer.status


def phone(server):
    return closing(HTTPConnection("127.0.0.2", server.port, timeout=30, source_address=("127.0.0.3", 0)))


def laptop(server):
    return closing(HTTPConnection(server.host, timeout=30))


@pytest.fixture
def server():
    server = HttpServer([0], Reach())
    thread = threading.Thread(target=server.run, args=(hello,), daemon=True)
    thread.start()
    with laptop(server) as connection:
        status(connection)
    yield server
    server.stop()
    thread.join(30)
    assert not thread.is_alive()


def test_nothing_listens_for_phones_until_they_are_let_in_or_after_they_are_shut_out(server):
    with laptop(server) as own:
        for _ in range(2):
            with phone(server) as early, pytest.raises(ConnectionRefusedError):
                status(early)
            server.share(True)
            with phone(server) as joined:
                assert (status(joined), status(own)) == (200, 200)
                server.share(False)
                assert joined.sock.recv(1) == b"" and status(own) == 200


def test_the_laptop_can_still_connect_when_sharing_is_refused(server, monkeypatch):
    listener = listening._listener

    def refusing(port, shared):
        if shared:
            raise OSError(13, "Permission denied")
        return listener(port, shared)

    monkeypatch.setattr(listening, "_listener", refusing)
    with pytest.raises(UkarecError, match="Permission denied"):
        server.share(True)
    with laptop(server) as own:
        assert status(own) == 200 and not server.reach.shared


def test_a_port_in_use_is_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with closing(HttpServer([port, 0], Reach())) as server:
            assert server.port != port
