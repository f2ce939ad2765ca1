"""The real command, as a process on a loopback port."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import Mock
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from ukarec.app.club.settings import read_club
from ukarec.model.errors import UkarecError
from ukarec.web.server import serve

fetch = build_opener(ProxyHandler({})).open


def command(*arguments):
    return [sys.executable, "-m", "ukarec", "serve", *map(str, arguments), "--no-browser"]


@contextmanager
def running(archive, log):
    """The first line printed. The server is killed, with no chance to tidy up."""
    with log.open("a") as errors:
        server = subprocess.Popen(command(archive, "--port", 0), stdout=subprocess.PIPE, stderr=errors, text=True)
    with server:
        try:
            yield server.stdout.readline()
        finally:
            server.kill()


def test_the_printed_link_works_without_cookies_and_again_after_a_kill(tmp_path):
    archive, log = tmp_path / "new.db", tmp_path / "log"
    with running(archive, log) as line:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/k/[0-9a-f]{32}/\n", line)
        link = line.strip()
        with fetch(link) as page:
            assert "What is your club called?" in page.read().decode()
        with fetch(page.url, urlencode({"name": "Kōwhai Club", "rules.preset": "euchre"}).encode()) as page:
            assert "Your club is set up" in page.read().decode()
        assert read_club(str(archive)).name == "Kōwhai Club"
        with pytest.raises(HTTPError, match="403") as refusal:
            fetch(link.partition("k/")[0])
        with refusal.value as page:
            assert "Kōwhai" not in page.read().decode()
    with running(archive, log) as line, fetch(line.strip()) as page:
        assert urlsplit(line.strip()).path == urlsplit(link).path
        assert "Kōwhai Club" in page.read().decode()
    assert "Only this computer" in log.read_text() and link.split("/")[-2] not in log.read_text()


def test_a_port_in_use_is_a_message_and_makes_no_archive(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = subprocess.run(command(tmp_path / "club.db", "--port", port), capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert f"Cannot listen on port {port}" in ran.stderr and not list(tmp_path.iterdir())


def test_a_port_in_use_is_refused_where_the_system_would_share_it(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(socket, "create_server", Mock(side_effect=AssertionError("Windows would allow this")))
        with pytest.raises(UkarecError, match="Address already in use"):
            serve(str(tmp_path / "club.db"), taken.getsockname()[1], True, None, print)


def test_a_file_that_is_not_an_archive_is_left_alone(tmp_path):
    (sheet := tmp_path / "scores.csv").write_text("Pair 1,Pair 2,Score\n")
    ran = subprocess.run(command(sheet, "--port", 0), capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout, sheet.read_text()) == (2, "", "Pair 1,Pair 2,Score\n")
    assert "not a ukarec archive" in ran.stderr


def test_starting_the_server_does_not_load_matplotlib():
    code = "import sys, ukarec.web.server; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
