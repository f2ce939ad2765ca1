"""A made-up club night for tests, played through the web app as phones would."""

import re
import secrets
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from urllib.parse import urlsplit

from tests.support.web import Served
from ukarec.app.night.entries import part_of
from ukarec.app.night.scorecard import load_card
from ukarec.archive import database, nights
from ukarec.archive.keys import Role
from ukarec.archive.selection import Selection

NAMES = ("Aroha", "Ben", "Hēmi", "Mere", "Tui", "Wiremu")
AS_OUTBOX = {"Accept": "application/json"}


def words_of(response):
    return " ".join(unescape(re.sub("<[^>]*>", " ", response.text)).split())


@contextmanager
def running(path, port=0):
    """The origin of a real server, which is then killed with no warning."""
    command = [sys.executable, "-m", "ukarec", "serve", path, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield "http://" + urlsplit(server.stdout.readline()).netloc
        finally:
            server.kill()


class Evening(Served):
    def __init__(self, path, rules="", tables=2, names=NAMES):
        super().__init__(path)
        fields = {"date": "2026-03-13", "event": "Friday", "tables": tables, "rules": rules}
        started = self.client.post(f"{self.secretary}/night", data=fields | {"newcomers": "\n".join(names)})
        assert started.status_code == 303, words_of(started)
        self.names = names
        self.tables = {n: self.root(Role.TABLE, f"night/1/table/{n}") for n in range(1, tables + 1)}
        self.referee, self.watcher = self.root(Role.REFEREE, "night/1"), self.root(Role.WATCHER, "night/1")

    def card(self, table=1, number=None):
        with database.reading(self.path) as archive:
            return load_card(archive, 1, table, number or nights.games_at(archive, 1, table))

    def fields(self, action, table=1, **fields):
        """An entry from a phone that is up to date."""
        if action != "start":
            card = self.card(table, fields.get("game"))
            fields = {"hand": card.hand_in_play} | fields if action in ("add", "dealer") else fields
            fields = {"game": card.number, "seen": card.stamp(part_of(action, fields.get("hand", "")))} | fields
        return {"id": secrets.token_hex(8), "action": action} | fields

    def send(self, fields, table=1, by=None):
        return self.client.post(f"{by or self.tables[table]}/night/1/table/{table}", data=fields, headers=AS_OUTBOX)

    def attempt(self, action, table=1, by=None, **fields):
        return self.send(self.fields(action, table, **fields), table, by)

    def enter(self, action, table=1, by=None, **fields):
        response = self.attempt(action, table, by, **fields)
        assert response.status_code == 200, response.json
        return self.card(table, fields.get("game"))

    def seat(self, table=1, game=1, names=None, dealer=True):
        with database.reading(self.path) as archive:
            seats = nights.numbered(archive, 1).rules.seats
        players = {f"player_{seat}": name for seat, name in zip(seats, names or self.names, strict=False)}
        card = self.enter("start", table, game=game, **players)
        return self.enter("dealer", table, dealer=seats[0]) if dealer else card

    def win(self, table=1):
        """Three lone marches by North."""
        return [self.enter("add", table, maker="N", alone="yes", went="alone5") for _ in range(3)][-1]

    def stored(self):
        with database.reading(self.path) as archive:
            if not archive.value("SELECT count(*) FROM revision"):
                return []
            return [checked.replay for checked in Selection(archive).games()]
