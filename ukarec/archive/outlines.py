"""A record as it is compared with others: who, when, where in the draw, and the score."""

from collections.abc import Mapping
from functools import cached_property

from ukarec.analysis.facts.rounds import NAMED, round_order
from ukarec.analysis.summary import GameSummary, summarise
from ukarec.archive import filings
from ukarec.archive.events import night_of
from ukarec.archive.filings import Filing
from ukarec.archive.line_ups import LineUp
from ukarec.archive.lookup_keys import card_keys
from ukarec.archive.members import Member
from ukarec.archive.people import People
from ukarec.archive.revisions import Revision
from ukarec.model.names import guest_in, name_key
from ukarec.replayer.game import Replay


class Outline:
    """Each part is worked out when first asked for, since most newcomers are compared with nothing."""

    def __init__(self, revision: Revision, replay: Replay, people: People, filing: Filing = filings.AS_RECORDED):
        self.revision, self.replay, self.game, self.filing = revision, replay, replay.game, filing
        self._people = people
        #: Whether nobody named its rules.
        self.has_default_rules = False

    @cached_property
    def cards(self) -> list[int]:
        return card_keys(self.game)

    @cached_property
    def summary(self) -> GameSummary:
        return summarise(self.replay)

    @cached_property
    def day(self) -> str:
        """That of its record, or else of the event that it is filed under, with which that event's key starts."""
        return night_of(self.game.date) or self.filing.event.partition("\t")[0]

    @cached_property
    def members(self) -> dict[str, Member]:
        """By seat, those who are members already."""
        found = {seat: self._people.member_at(self.game, seat, self.filing) for seat in self.game.players}
        return {seat: member for seat, member in found.items() if member}

    @cached_property
    def line_up(self) -> LineUp:
        game, players = self.game, {}
        for seat in game.players:
            name = game.read_player(seat).name
            if member := self.members.get(seat):
                players[seat] = name_key(self._people.members.label(member))
            elif name and not guest_in(name):  # Someone who is only called Guest could be anyone.
                is_a_namesake = game.player_id(seat) and self._people.members.going_by(name)
                players[seat] = name_key(f"{name} ({game.player_id(seat)})" if is_a_namesake else name)
        teams = {side: name_key(team) for side, team in self.summary.teams.items()}
        written = {label: name_key(game.read_player(seat).name) for seat, label in players.items()}
        return LineUp(tuple(game.rules.sides), players, teams, written)

    @cached_property
    def points(self) -> Mapping[str, int]:
        """By side, where they are known."""
        return self.summary.score

    @cached_property
    def labels(self) -> Mapping[str, object]:
        """Whichever it has of a title, time, round, table, game number and id, each in the form that is compared."""
        game, filing = self.game, self.filing
        label = game.round if filing.round is None else filing.round
        table = game.table if filing.table is None else filing.table
        stated = {
            "title": name_key(game.event or ""),
            # Formats that insist on a time are given midnight.
            "time": (game.date or "")[11:16].replace("00:00", ""),
            "round": round_order(label) if 0 <= round_order(label) < NAMED else name_key(str(label or "")),
            "table": name_key(str(table)) if table is not None else None,
            "game_number": game.game_number,
            "id": game.id,
        }
        return {name: value for name, value in stated.items() if value not in (None, "")}
