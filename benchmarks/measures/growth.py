"""What the secretary's everyday steps cost in the web app, in a club with ten times the games."""

import re
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from html import unescape
from io import BytesIO
from itertools import count, islice
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.harness import UKAREC, Figure, ratio, run
from benchmarks.measures.standings import results
from ukarec.archive import database, keys
from ukarec.web.addresses import Reach
from ukarec.web.application import create_app
from ukarec.web.listening import HttpServer
from ukarec.web.site import Site

#: Records, of which one in eleven is a bye.
SMALL, LARGE = 1_100, 11_000
TURNS = 15


class Secretary:
    def __init__(self, folder: Path, records: int) -> None:
        source, path = folder / f"{records}.jsonl", str(folder / f"{records}.db")
        source.write_text("\n".join(islice(results(), records)), "utf-8")
        run([UKAREC, "archive", "add", path, source])
        with database.writing(path) as archive:
            self._root = f"/k/{keys.ensure(archive, keys.Role.SECRETARY).token}"
        self._client = create_app(Site(path, HttpServer([0], Reach()))).test_client(use_cookies=False)
        self._turns, self._name = count(), "Bot 1"

    def _post(self, address: str, fields: dict[str, object]) -> str:
        answer = self._client.post(address, data=fields)
        if answer.status_code != 303:
            raise SystemExit(f"{address} answered {answer.status_code}.")
        return str(answer.location)

    def upload(self) -> None:
        """Send a one-row sheet, see the check page, and save."""
        day = date(2026, 1, 2) + timedelta(weeks=next(self._turns))
        sheet = f"Date,Pair 1,Pair 2,Score\n{day},Bot 2 & Bot 3,Bot 4 & Bot 5,10-{day.day % 10}"
        address = self._post(f"{self._root}/add", {"file": (BytesIO(sheet.encode()), f"{day}.csv")})
        hidden = re.findall('type="hidden" name="([^"]+)" value="([^"]*)"', self._client.get(address).text)
        if "/games" not in self._post(address, {name: unescape(value) for name, value in hidden}):
            raise SystemExit("The sheet was not saved.")

    def rename(self) -> None:
        name = f"Bot 1 the {next(self._turns)}th"
        self._post(f"{self._root}/player", {"name": self._name, "right": name})
        self._name = name

    def see_a_members_page(self) -> None:
        if self._client.get(f"{self._root}/player", query_string={"name": "Bot 2"}).status_code != 200:
            raise SystemExit("The member's page was not shown.")


def _seconds(step: Callable[[Secretary], None], secretary: Secretary) -> float:
    start = perf_counter()
    step(secretary)
    return perf_counter() - start


def figures() -> Iterator[Figure]:
    # Each turn takes the steps in this order, so the first look at the page follows a change.
    steps = {
        "a one-row upload": Secretary.upload,
        "a rename": Secretary.rename,
        "a member's page, first after a change": Secretary.see_a_members_page,
        "a member's page": Secretary.see_a_members_page,
    }
    with tempfile.TemporaryDirectory() as folder:
        clubs = [Secretary(Path(folder), records) for records in (LARGE, SMALL)]
        turns = [[[_seconds(step, club) for step in steps.values()] for club in clubs] for _ in range(TURNS)]
    for place, name in enumerate(steps):
        large, small = (median(turn[club][place] for turn in turns) for club in range(len(clubs)))
        yield ratio(f"{name}: time for ten times the games", large, small, 2)
