"""What the secretary's pages share: the club, and the filters in a page's address."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from html import unescape
from typing import Any, NamedTuple

from flask import g, request
from werkzeug.wrappers import Response

from ukarec.app.club.settings import Club, club_of
from ukarec.app.games.changes import changing
from ukarec.app.standings.club_tables import ClubTables
from ukarec.app.standings.scope import night_text
from ukarec.archive.connection import Archive
from ukarec.archive.people import People
from ukarec.archive.selection import Filters, Selection, opened
from ukarec.model.errors import UkarecError
from ukarec.model.rules import PRESETS
from ukarec.stats.history import night_label
from ukarec.web.forms import Form
from ukarec.web.site import PATIENCE, site

#: The choices of the filter `having`, and what each sets.
_HAVING: dict[str, tuple[str, dict[str, Any]]] = {
    "": ("Any game", {}),
    "errors": ("An error to put right", {"errors": True}),
    "slips": ("A slip or dispute", {"findings": True}),
    "no-slips": ("No slip or dispute", {"findings": False}),
    "march": ("A march", {"outcomes": ("march",)}),
    "euchre": ("A euchre", {"outcomes": ("euchre",)}),
    "loner": ("A lone hand", {"outcomes": ("loner",)}),
}
_AS_TYPED = ("season", "since", "until", "event", "partner", "ruleset", "night")
_ONE_OF_MANY = {"player": "players", "opponent": "opponents", "round": "rounds"}
_SAID_BEFORE = {"since": "From ", "until": "Until ", "partner": "With ", "opponent": "Against ", "round": "Round "}
_FILTERS = (*_AS_TYPED, *_ONE_OF_MANY, "having")


def club() -> Club:
    if "club" not in g:
        with site().reading() as archive:
            g.club = club_of(archive)
    found: Club = g.club
    return found


def editing() -> AbstractContextManager[Archive]:
    """The archive, for one change to its games. Standings are counted when someone next looks."""
    return changing(site().path, totals=False, patience=PATIENCE)


def roster() -> list[str]:
    with opened(site().path, briefly=True) as archive:
        return People(archive).labels


def doubt_count(selection: Selection) -> int:
    return len(selection.held)


class Choosing(NamedTuple):
    """The games that the page's address asks for, and the form that changes it. A bad filter is not applied."""

    filters: Filters
    tables: ClubTables
    form: Form
    #: The filters in force, as the arguments of a link to another page.
    arguments: dict[str, str]

    @property
    def selection(self) -> Selection:
        """The first use copies the archive, which `tables` seldom needs to."""
        return self.tables.selection

    @property
    def period(self) -> dict[str, str]:
        """Those of the arguments that choose a season or dates, which a link to a player keeps."""
        return {name: text for name, text in self.arguments.items() if name in ("season", "since", "until")}

    @property
    def roster(self) -> list[str]:
        return roster()

    @property
    def in_words(self) -> list[str]:
        """Each filter in force, in brief."""
        words = {"having": _HAVING[self.arguments.get("having", "")][0]}
        if night := self.arguments.get("night"):
            with opened(site().path, briefly=True) as archive:
                words["night"] = night_text(night_label(archive, night))
        return [_SAID_BEFORE.get(name, "") + words.get(name, text) for name, text in self.arguments.items() if text]

    @property
    def choices(self) -> dict[str, list[tuple[str, str]]]:
        return {
            "season": [("", "All games"), *((name, name) for name in club().seasons)],
            "ruleset": [("", "Any"), *((name, name.capitalize()) for name in PRESETS)],
            "having": [(name, words) for name, (words, _) in _HAVING.items()],
        }


def _narrowed(filters: Filters, name: str, text: str) -> Filters:
    if name == "having" and text not in _HAVING:
        raise UkarecError("Choose from the list.")
    changes = _HAVING[text][1] if name == "having" else {_ONE_OF_MANY[name]: (text,)} if name in _ONE_OF_MANY else None
    typed: dict[str, Any] = changes or {name: text}
    return club().filters(replace(filters, **typed))


@contextmanager
def chosen_games(latest_season_first: bool = False) -> Iterator[Choosing]:
    form, filters = Form(request.args), Filters()
    if latest_season_first and club().seasons and not form.values.keys() & _FILTERS:
        form.values["season"] = site().tables.latest_season(club()).season or ""
    for name in filter(form.text, _FILTERS):
        with form.checking(name):
            filters = _narrowed(filters, name, form.text(name))
    arguments = {name: form.text(name) for name in _FILTERS if form.text(name) and name not in form.problems}
    with site().tables.of(filters, club().league) as tables:
        # An empty season asks for all games, where none would ask for the latest season.
        yield Choosing(filters, tables, form, {"season": ""} | arguments if club().seasons else arguments)


def whole_page(html: str) -> Response:
    """A page that `render` made to stand alone, under the content policy that it states."""
    stated = re.search('http-equiv="Content-Security-Policy" content="([^"]+)"', html)
    assert stated
    policy = f"{unescape(stated[1])}; frame-ancestors 'none'"
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": policy})
