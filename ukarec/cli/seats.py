"""A seat named on the command line, by its letter or its player."""

import click

from ukarec.cards import SEAT_NAMES
from ukarec.errors import UkarecError, did_you_mean, listed, quoted
from ukarec.names import name_key
from ukarec.record import Game

seat_option = click.option("--seat", metavar="SEAT|NAME", help="Put in the page only what this player could see.")


def chosen_seat(game: Game, typed: str | None) -> str | None:
    if typed is None:
        return None
    key, seats = name_key(typed), game.rules.seats
    by_seat = [seat for seat in seats if key in (seat.lower(), SEAT_NAMES[seat].lower())]
    matches = by_seat or [seat for seat in seats if key == name_key(game.player_name(seat) or "")]
    if len(matches) != 1:
        labels = [game.seat_label(seat) for seat in seats]
        raise UkarecError(
            f"{quoted(typed)} does not name one player in this game.{did_you_mean(typed, labels)} "
            f"Choose {listed((f'{seat} ({label})' for seat, label in zip(seats, labels, strict=True)), 'or')}."
        )
    return matches[0]
