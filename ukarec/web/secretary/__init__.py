"""The secretary's pages."""

from contextlib import suppress
from typing import NamedTuple

from ukarec.model.errors import UkarecError
from ukarec.web.secretary import (
    adding,
    backups,
    correcting,
    downloads,
    events,
    games,
    held,
    home,
    links,
    members,
    phones,
    players,
    quitting,
    reviews,
    settings,
    standings,
    typed,
    upgrade,
)
from ukarec.web.secretary.common import club

# A section of the menu is one blueprint, with any others inside it.
adding.blueprint.register_blueprint(typed.blueprint)
games.blueprint.register_blueprint(correcting.blueprint)
games.blueprint.register_blueprint(events.blueprint)
games.blueprint.register_blueprint(held.blueprint)
games.blueprint.register_blueprint(reviews.blueprint)
home.blueprint.register_blueprint(upgrade.blueprint)
players.blueprint.register_blueprint(members.blueprint)
BLUEPRINTS = tuple(
    part.blueprint
    for part in (home, adding, standings, games, players, downloads, backups, phones, links, settings, quitting)
)

_SECTIONS = (
    ("Home", "home.index"),
    ("Club night", "night.index"),
    ("Add results", "add.index"),
    ("Standings", "standings.index"),
    ("Games", "games.index"),
    ("Players", "players.index"),
    ("Downloads", "downloads.index"),
    ("Backups", "backups.index"),
    ("Phones", "phones.index"),
    ("Links", "links.index"),
    ("Settings", "settings.index"),
    ("Quit", "quit.index"),
)


class Menu(NamedTuple):
    club: str
    #: Each section's name and first page.
    sections: tuple[tuple[str, str], ...]


def menu() -> Menu:
    name = None
    # The page that says that the archive cannot be read has a menu too.
    with suppress(UkarecError):
        name = club().name
    return Menu(name or "ukarec", _SECTIONS)
