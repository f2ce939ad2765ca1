"""A national event on loopback: 80 tables enter hands while 300 phones watch, on an archive of 10,000 made-up games.

The 320 players are drawn in a rotation of 12 rounds. A real table takes about two minutes over a hand. These take five
seconds on average, fetch their page after each save as a phone does, and send one entry in ten twice. Each watcher, and
the organiser, asks every five seconds, as the page does; one watcher in ten watches the whole season. After 50 seconds
the tables still playing end on time, the organiser calls the next round, and each phone moves on to it.
"""

import asyncio
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from benchmarks.harness import DATA, UKAREC, Figure, ratio, run
from ukarec.app.drawing import calling, organising
from ukarec.app.night.running import night_keys, running_night
from ukarec.app.night.scorecard import load_card
from ukarec.archive import database, keys, nights
from ukarec.archive.keys import Role

GAMES, TABLES, WATCHERS = 10_000, 80, 300
ROUNDS, ROUNDS_PLAYED = 12, 2
ROUND_SECONDS, HAND_SECONDS, POLL_SECONDS = 50, 5, 5
IDLE_SAVES = 100
PLAYERS = [f"Player {number}" for number in range(1, 4 * TABLES + 1)]
_RESULTS = [{"went": "3"}] * 5 + [{"went": "0"}] * 2 + [{"went": "5"}] * 2 + [{"went": "alone5", "alone": "yes"}]


def _past_game(number: int, chance: random.Random) -> dict[str, object]:
    score, hands = Counter[str](), list[object]()
    while max(score.values(), default=0) < 10:
        maker, tricks = chance.choice("NESW"), chance.choice((2, 3, 3, 4, 5))
        score["NS" if (maker in "NS") == (tricks > 2) else "EW"] += {2: 2, 5: 3}.get(tricks, 1)
        hands.append({"dealer": "NESW"[len(hands) % 4], "summary": {"maker": maker, "tricks": tricks}})
    players = dict(zip("NESW", chance.sample(PLAYERS, 4), strict=True))
    about = {"id": str(number), "date": f"2025-{number % 12 + 1:02}-{number % 5 + 1:02}", "players": players}
    return {"format": "ukarec", "version": 1, "rules": "uka", "hands": hands} | about


def _season() -> Path:
    path, chance = DATA / "national.db", random.Random(1)
    if not path.exists():
        DATA.mkdir(exist_ok=True)
        source = DATA / "national.jsonl"
        source.write_text("".join(json.dumps(_past_game(number, chance)) + "\n" for number in range(GAMES)))
        run([UKAREC, "archive", "add", path, source])
    return path


@dataclass
class Tally:
    saves: list[float] = field(default_factory=list)
    looks: list[float] = field(default_factory=list)
    errors: int = 0


class Phone:
    """One connection, kept open as a browser keeps it."""

    def __init__(self, port: int, address: str, tally: Tally) -> None:
        self.port, self.address, self.tally = port, address, tally
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, method: str, header: str, body: str = "") -> tuple[str, float]:
        started = perf_counter()
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        head = f"{method} {self.address} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nContent-Length: {len(body)}"
        writer.write(f"{head}\r\nContent-Type: application/x-www-form-urlencoded\r\n{header}\r\n\r\n{body}".encode())
        answer = (await reader.readuntil(b"\r\n\r\n")).decode()
        status, *lines = answer.lower().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        text = (await reader.readexactly(int(headers.get("content-length", 0)))).decode()
        self.tally.errors += status.split()[1] not in ("200", "204", "303")
        if headers.get("connection") == "close":
            self.hang_up()
        if "location" in headers:
            # As a browser does, it follows, and stays at the new page. Lower case would spoil the key in the address.
            self.address = re.findall("(?i)location: (\\S+)", answer)[0]
            text, _ = await self.ask("GET", "Accept: text/html")
        return text, perf_counter() - started

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def watch(self, is_over: asyncio.Event, chance: random.Random) -> None:
        stamp = ""
        await asyncio.sleep(chance.uniform(0, POLL_SECONDS))
        while not is_over.is_set():
            page, seconds = await self.ask("GET", f"X-Stamp: {stamp}")
            stamp = page.partition('data-stamp="')[2].partition('"')[0] or stamp
            self.tally.looks.append(seconds)
            await asyncio.sleep(POLL_SECONDS * chance.uniform(0.9, 1.1))


def _hidden_fields(page: str, marker: str) -> dict[str, object]:
    form = next((form for form in page.split("<form") if marker in form), "").partition("</form>")[0]
    return dict(re.findall('<input type="hidden" name="(\\w+)" value="([^"]*)">', form))


class Scorer:
    """A table that starts the game that is drawn there, enters its hands and confirms it."""

    def __init__(self, phone: Phone, table: int) -> None:
        self.phone, self.table, self.chance, self.home = phone, table, random.Random(table), phone.address
        self.sent: list[str] = []
        self.game, self.hands, self.page = 0, 0, ""

    def _form(self, action: str) -> dict[str, object]:
        return _hidden_fields(self.page, f'data-entry="{action}"')

    def _next_entry(self, is_time: bool) -> dict[str, object]:
        if confirm := self._form("confirm"):
            return confirm | {"seat": self.page.partition('name="seat" value="')[2][0]}
        if start := self._form("start"):
            self.game += 1
            return start
        if not self._form("end"):
            return {}
        if is_time and self.hands_this_game:
            return self._form("end") | {"ending": "time"}
        self.hands += 1
        return self._form("add") | {"maker": self.chance.choice("NESW"), **self.chance.choice(_RESULTS)}

    @property
    def hands_this_game(self) -> int:
        return int(str(self._form("add")["hand"])) - 1

    async def look(self) -> None:
        self.page, _ = await self.phone.ask("GET", "Accept: text/html")

    async def save(self, entry: dict[str, object]) -> None:
        self.sent.append(f"table-{self.table}-entry-{len(self.sent)}")
        body = urlencode(entry | {"id": self.sent[-1]})
        self.phone.tally.saves.append((await self.phone.ask("POST", "Accept: application/json", body))[1])
        if self.chance.random() < 0.1:
            await self.phone.ask("POST", "Accept: application/json", body)
        self.phone.address = self.home
        await self.look()

    async def play(self, until: float) -> None:
        """One round."""
        await asyncio.sleep(self.chance.uniform(0, HAND_SECONDS))
        await self.look()
        while entry := self._next_entry(perf_counter() > until):
            await self.save(entry)
            await asyncio.sleep(HAND_SECONDS * self.chance.uniform(0.5, 1.5))

    async def practise(self) -> None:
        """Hands that are taken back again, since a table has only one game in a round."""
        await self.look()
        await self.save(self._next_entry(False))
        for _ in range(IDLE_SAVES // 2):
            await self.save(self._next_entry(False))
            await asyncio.sleep(0.02)
            await self.save(self._form("remove"))
            self.hands -= 1
            await asyncio.sleep(0.02)


async def _rounds(organiser: Phone, scorers: list[Scorer], is_over: asyncio.Event) -> None:
    for number in range(ROUNDS_PLAYED):
        if number:
            desk, _ = await organiser.ask("GET", "Accept: text/html")
            await organiser.ask("POST", "Accept: text/html", urlencode(_hidden_fields(desk, 'value="call"')))
        until = perf_counter() + ROUND_SECONDS
        await asyncio.gather(*(scorer.play(until) for scorer in scorers))
    is_over.set()


async def _event(port: int, tokens: dict[str, str], idle: Tally, busy: Tally) -> tuple[list[Scorer], float]:
    """Returns the tables, and how long the season's standings took for the first phone to ask."""
    tables = [f"/k/{tokens[f'table night/1/table/{n}']}/night/1/table/{n}" for n in range(1, TABLES + 1)]
    scorers = [Scorer(Phone(port, address, idle), n) for n, address in enumerate(tables, 1)]
    await scorers[0].practise()
    hall = f"/k/{tokens['watcher night/1']}/hall"
    watchers = [Phone(port, hall + "?season=1" * (n % 10 == 0), busy) for n in range(WATCHERS)]
    _, first_look = await watchers[0].ask("GET", "Accept: text/html")
    for scorer in scorers:
        scorer.phone.tally = busy
    organiser, desk = (Phone(port, f"/k/{tokens['secretary']}/night", busy) for _ in range(2))
    is_over = asyncio.Event()
    watching = (phone.watch(is_over, random.Random(-n)) for n, phone in enumerate([*watchers, desk]))
    await asyncio.gather(_rounds(organiser, scorers, is_over), *watching)
    for phone in (organiser, desk, *watchers, *(scorer.phone for scorer in scorers)):
        phone.hang_up()
    return scorers, first_look


def _draw(path: str) -> dict[str, str]:
    """Start the event and call its first round. Returns its keys."""
    with database.writing(path) as archive:
        event = organising.set_up(archive, organising.EventPlan(kind="rotation", date="2026-03-13", rounds=ROUNDS))
        calling.call_next_round(archive, organising.check_in(archive, event, PLAYERS, (), ROUNDS).competition)
        night = running_night(archive)
        assert night
        tokens = {f"{key.role} {key.scope}": key.token for key in night_keys(archive, night)}
        return tokens | {"secretary": keys.ensure(archive, Role.SECRETARY, "").token}


def _not_stored_once(path: str, scorers: list[Scorer]) -> int:
    """Entries that are missing, and hands or finished games of which the archive has too few or too many."""
    with database.reading(path) as archive:
        wrong = sum(nights.entry_content(archive, sent) is None for scorer in scorers for sent in scorer.sent)
        finished = 0
        for scorer in scorers:
            cards = [load_card(archive, 1, scorer.table, game + 1) for game in range(scorer.game)]
            wrong += abs(sum(len(card.game.hands) for card in cards) - scorer.hands)
            finished += sum(card.replay.finished for card in cards)
        wrong += abs(finished - TABLES * ROUNDS_PLAYED)
        return wrong + abs(int(archive.value("SELECT count(*) FROM revision")) - GAMES - finished)


def figures() -> Iterator[Figure]:
    idle, busy = Tally(), Tally()
    with tempfile.TemporaryDirectory() as folder:
        path = str(shutil.copy(_season(), folder))
        tokens = _draw(path)
        with subprocess.Popen([UKAREC, "serve", path, "--port", "0", "--no-browser"], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                port = urlsplit(server.stdout.readline().decode()).port or 0
                patience = 3 * ROUNDS_PLAYED * ROUND_SECONDS
                scorers, first_look = asyncio.run(asyncio.wait_for(_event(port, tokens, idle, busy), patience))
            finally:
                server.kill()
        wrong = _not_stored_once(path, scorers)
    load = f"{len(busy.saves)} saves, {len(busy.looks)} looks at the standings"
    yield Figure("club night: errors", idle.errors + busy.errors, 0, load)
    yield Figure("club night: entries not stored exactly once", wrong, 0, "read back after killing the server")
    slow_save = quantiles(busy.saves, n=20)[-1]
    yield ratio("club night: a save's 95th percentile against an idle median", slow_save, median(idle.saves), 10)
    yield ratio("club night: a watcher's median against working out the season", median(busy.looks), first_look, 0.1)
