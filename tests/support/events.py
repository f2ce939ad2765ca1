"""A made-up drawn event for tests, run through the web app as its organiser would."""

import re
import secrets
from html import unescape

from tests.support.night import AS_OUTBOX, words_of
from tests.support.web import Served, form_fields
from ukarec.archive import competitions, database
from ukarec.archive.keys import Role
from ukarec.draws.rounds import tables_of

PLAYERS = [
    "Aroha",
    "Ben",
    "Colin",
    "Dawn",
    "Eru",
    "Fran",
    "Gina",
    "Hēmi",
    "Ivy",
    "Jim",
    "Kath",
    "Len",
    "Mere",
    "Ngaire",
    "Olive",
    "Pete",
]
PAIRS = [f"{one} & {other}" for one, other in zip(PLAYERS[::2], PLAYERS[1::2], strict=True)]


def form_with(html, marker):
    """What a browser would send for the form that has this in it."""
    return form_fields(next(form for form in re.findall("(?s)<form.*?</form>", html) if marker in form))


def places_in(html):
    """A prize list's places by name."""
    rows = re.findall(r'<td>(\d+)=?</td><th scope="row"><bdi>(.*?)</bdi>', html)
    return {unescape(name): int(place) for place, name in rows}


class Organiser(Served):
    def __init__(self, path, kind, entrants, **plan):
        super().__init__(path)
        address = f"{self.secretary}/draws/new/{kind}"
        fields = form_fields(self.client.get(address).text) | {"date": "2026-03-13", "event": "Friday"} | plan
        started = self.client.post(address, data=fields)
        assert started.status_code == 303, words_of(started)
        self.desk = started.location.removesuffix("/entrants")
        if entrants:
            self.succeeds(self.check_in(typed="\n".join(entrants), then="draw"))

    @staticmethod
    def succeeds(response):
        assert response.status_code == 303, words_of(response)

    @property
    def event(self):
        with database.reading(self.path) as archive:
            return competitions.with_token(archive, self.desk.rpartition("/")[2])

    @property
    def round(self):
        return self.event.rounds[self.event.called - 1]

    @property
    def tables(self):
        return tables_of(self.round)

    def page(self, address=""):
        response = self.client.get(self.desk + address, follow_redirects=True)
        assert response.status_code == 200, words_of(response)
        return response

    def words(self, address=""):
        return words_of(self.page(address))

    def check_in(self, leaving=(), **fields):
        here = [name for name in self.event.present if name not in leaving] + fields.pop("here", [])
        return self.client.post(
            f"{self.desk}/entrants", data=form_fields(self.page("/entrants").text) | {"here": here} | fields
        )

    def attempt(self, action, **fields):
        seen = form_with(self.page().text, 'name="seen"')["seen"]
        return self.client.post(self.desk, data={"action": action, "seen": seen} | fields)

    def do(self, action, **fields):
        self.succeeds(self.attempt(action, **fields))

    def send_cards(self, scores, number=None, **fields):
        """`scores` are by table."""
        address = f"/round/{number or self.event.called}"
        for table, (first, second) in scores.items():
            fields |= {f"t{table}-first": first, f"t{table}-second": second}
        return self.client.post(self.desk + address, data=form_fields(self.page(address).text) | fields)

    def play(self, score=lambda table: (10, 4)):
        self.succeeds(self.send_cards({table.table: score(table) for table in self.tables}))

    def send_match(self, number, table, action="save", **fields):
        address = f"/round/{number}/table/{table}"
        sent = form_with(self.page(address).text, f'name="action" value="{action}"')
        return self.client.post(
            self.desk + address, data=sent | {name.replace("_", "-"): v for name, v in fields.items()}
        )

    def match(self, *place, **fields):
        self.succeeds(self.send_match(*place, **fields))

    def phone(self, table):
        """The address of a table's page, under its own key."""
        return f"{self.root(Role.TABLE, f'night/1/table/{table}')}/night/1/table/{table}"

    def phone_page(self, table):
        return self.client.get(self.phone(table), follow_redirects=True)

    def tap(self, table, action, page=None, **fields):
        sent = form_with((page or self.phone_page(table)).text, f'data-entry="{action}"') | fields
        return self.client.post(self.phone(table), data=sent | {"id": secrets.token_hex(8)}, headers=AS_OUTBOX)

    def win_by_phone(self, table, maker="N"):
        assert self.tap(table, "start").status_code == 200
        for _ in range(3):
            assert self.tap(table, "add", maker=maker, alone="yes", went="alone5").status_code == 200

    @property
    def places(self):
        return places_in(self.page("/prizes").text)

    def records(self, kind="game"):
        return [game for game in self.games() if game.kind == kind]
