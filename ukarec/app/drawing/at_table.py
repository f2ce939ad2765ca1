"""What the draw tells one table's phone: who plays there now, and where they go next."""

from typing import NamedTuple
from zlib import crc32

from ukarec.app.drawing.progress import MatchNow, Progress
from ukarec.app.drawing.records import line_up, round_label, round_title
from ukarec.archive import competitions
from ukarec.archive.competitions import Competition
from ukarec.archive.connection import Archive
from ukarec.archive.nights import ClubNight
from ukarec.draws.progressive import next_table
from ukarec.draws.rounds import tables_of
from ukarec.draws.schedule import PROGRESSIVE
from ukarec.model.errors import listed
from ukarec.model.record import Game


class Onward(NamedTuple):
    #: The round that they go to.
    title: str
    #: Some names, and what they do.
    moves: list[tuple[str, str]]


class TableInTheDraw(NamedTuple):
    competition: Competition
    #: Of the latest round, if it uses this table.
    match: MatchNow | None
    #: Of the latest round that has finished with this table.
    last: MatchNow | None

    @property
    def due(self) -> int | None:
        """The number in its match of the game that is to be played here."""
        return self.match.next_game if self.match else None

    @property
    def stamp(self) -> str:
        """It changes with the game that is due."""
        return _mark(self.match and (self.match.round, self.match.pairing.sides, self.due))

    @property
    def news(self) -> str:
        """It changes with anything that the phone shows of the draw."""
        return _mark((self.stamp, self.match and self.match.result, self.onward, self.competition.clock_started))

    @property
    def seating(self) -> list[str]:
        """The players clockwise, if the draw names them all."""
        seated, seats = (
            line_up(self.competition, self.match.pairing) if self.match else {},
            self.competition.rules.seats,
        )
        return [seated[seat].name for seat in seats] if len(seated) == len(seats) else []

    @property
    def title(self) -> str:
        return round_title(self.match.round, self.match.pairing.stage) if self.match else ""

    def is_of_this_round(self, game: Game) -> bool:
        return self.match is not None and game.round == round_label(self.match.round, self.match.pairing)

    @property
    def onward(self) -> Onward | None:
        """For those who last played here. None until it is known."""
        if (last := self.last) is None:
            return None
        competition, table = self.competition, last.pairing.table or 0
        if drawn := competition.rounds[last.round : last.round + 1]:
            tables = {entrant: pairing.table for pairing in drawn[0] for entrant in pairing.entrants}
            moves = [
                (entrant, _where(tables[entrant], table)) for entrant in last.pairing.entrants if entrant in tables
            ]
            return Onward(round_title(last.round + 1, drawn[0][0].stage), moves) if moves else None
        if competition.form.kind != PROGRESSIVE or last.winner is None or last.round == competition.form.rounds:
            return None
        played, this_round = last.pairing._replace(winner=last.winner), competition.rounds[last.round - 1]
        moves = [(listed(played.winners), _where(next_table(table, len(tables_of(this_round))), table))]
        unless = ", unless it is their turn to sit out" if len(competition.present) % 4 else ""
        return Onward(f"Round {last.round + 1}{unless}", [*moves, (listed(played.losers), _where(table, table))])


def _mark(shown: object) -> str:
    return f"{crc32(ascii(shown).encode()):08x}"


def _where(table: int | None, here: int) -> str:
    return "sitting out" if table is None else "stay here" if table == here else f"table {table}"


def table_in_the_draw(archive: Archive, night: ClubNight, table: int) -> TableInTheDraw | None:
    """None for a night with no draw."""
    if (competition := competitions.with_token(archive, night.competition)) is None:
        return None
    progress, called = Progress(archive, competition, table), competition.called
    match, before = (
        progress.match(number, pairing) if (pairing := competition.pairing_at(number, table)) else None
        for number in (called, called - 1)
    )
    return TableInTheDraw(competition, match, match if match and match.is_over else before)
