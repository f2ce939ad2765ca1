"""A member's own page: their row of the club's table, and their games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ukarec import stats
from ukarec.analysis.summary import DRAW, LOSS, WIN, GameSummary, SideResult
from ukarec.app.standings.club_tables import ClubTables, Row
from ukarec.archive.listing import ListedRecord
from ukarec.archive.selection import Selection
from ukarec.model.names import NameKind, ReadName, name_key
from ukarec.stats.figures import SECTION, rate
from ukarec.stats.history import Meeting, OwnRecords

_LATEST_GAMES, _GAMES_OF_FORM = 40, 10


class MemberGame(NamedTuple):
    """A game or a bye from one player's seat."""

    number: int
    summary: GameSummary
    seat: str

    @property
    def _side(self) -> str:
        return next(side for side in self.summary.results if self.seat in side)

    @property
    def own(self) -> SideResult:
        return self.summary.results[self._side]

    @property
    def partners(self) -> list[str]:
        return [name for seat in self._side if seat != self.seat and (name := self.summary.players[seat].shown)]

    @property
    def opponents(self) -> list[str]:
        """The other sides."""
        return [name for side, name in self.summary.side_names.items() if name and side != self._side]


class Companion(NamedTuple):
    """A member's record with one partner, or against one opponent."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: stats.Estimate | None


@dataclass
class MemberPage:
    name: str
    #: Their row in the club's table, which may be their pair's or team's; and how many rows have a place.
    standing: Row | None
    placed: int
    #: Their row in the table of players. None if they have had only byes.
    figures: Row | None
    #: The latest few of their games and byes, latest first; and how many there are in all.
    games: list[MemberGame]
    records: int
    #: Best first, by the low end of the win rate's interval, so that one lucky game does not lead.
    partners: list[Companion]
    #: Most often met first.
    opponents: list[Companion]

    @property
    def form(self) -> list[str]:
        """The latest results, oldest first."""
        return [game.own.result for game in self.games if game.own.result][:_GAMES_OF_FORM][::-1]


def _seen_by(name: str, record: ListedRecord) -> MemberGame:
    seat = next(seat for seat, player in record.summary.players.items() if player == ReadName(NameKind.MEMBER, name))
    return MemberGame(record.number, record.summary, seat)


def _companions(meetings: Counter[Meeting], are_partners: bool) -> Iterator[Companion]:
    for name in sorted({one.name for one in meetings if one.is_partner == are_partners}, key=name_key):
        wins, draws, losses, others = (meetings[Meeting(name, are_partners, end)] for end in (WIN, DRAW, LOSS, None))
        yield Companion(name, wins + draws + losses + others, wins, draws, losses, rate(wins, wins + draws + losses))


class MemberPages:
    """What all members' pages share. Once it is made, a page needs only a brief look at the archive."""

    def __init__(self, tables: ClubTables) -> None:
        self._entrants, self._called_on_time = tables.entrants, tables.league.called_on_time
        self._standings = {tuple(row[key] for key in self._entrants.keys): row for row in tables.standings.rows}
        self._placed = Counter(row.get(SECTION) for row in tables.standings.rows if row["rank"] is not None)
        self._figures = {row["player"]: row for row in tables.table("player").rows}
        self._numbers = tables.record_numbers

    def page_of(self, name: str, source: Selection) -> MemberPage | None:
        """Of the member whom the tables call so, if any game is theirs. `source` is any selection of the archive."""
        own = OwnRecords(source, name, self._numbers, self._called_on_time)
        if not own.numbers:
            return None
        meetings, standing = own.meetings(), self._standings.get(own.usual_entrant(self._entrants) or ())
        partners = sorted(
            _companions(meetings, True), key=lambda one: (-((one.win_rate and one.win_rate.low) or 0), -one.games)
        )
        return MemberPage(
            name,
            standing,
            self._placed[standing.get(SECTION) if standing else None],
            self._figures.get(name),
            [_seen_by(name, record) for record in own.latest(_LATEST_GAMES)],
            len(own.numbers),
            partners,
            sorted(_companions(meetings, False), key=lambda one: -one.games),
        )
