"""The rows that are derived from each game's current record. They are rebuilt, never migrated."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from ukarec.analysis.facts.hands import CardFacts, HandFacts, card_facts, hand_facts
from ukarec.analysis.facts.rounds import FINAL, NAMED, round_order
from ukarec.analysis.facts.seats import Counts, count_findings, seat_counts
from ukarec.analysis.summary import GameSummary, SideResult, guest_name, summarise
from ukarec.analysis.validation import Validation, check
from ukarec.archive import filings, kept_totals, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.events import Event, Events, event_key, night_of
from ukarec.archive.filings import Filing
from ukarec.archive.lookup_keys import card_keys, stored_keys
from ukarec.archive.members import spelling_key
from ukarec.archive.people import People, people_in
from ukarec.archive.proposing import propose_for_events, propose_members
from ukarec.archive.revisions import Revision
from ukarec.engine.table import Table, table_for
from ukarec.model.names import NameKind, name_key, tidy_name
from ukarec.model.record import UNPLAYED_KINDS, Game
from ukarec.model.version import __version__

#: Raise the number when a derived row changes. A new release rebuilds them anyway, since its replay may differ.
STAMP = f"14 {__version__}"
_KEY_COUNT = "lookup keys"

_GAME_COLUMNS = (
    "id", "date", "event", "preset", "rules", "scoring", "finished", "decided", "score_known",
    "errors", "findings", "hands", "gaps", "unscored", "no_maker", "no_bidding", "unnamed",
    "record_kind", "game_number", "reason", "target", "guests", "only_teams", "has_cards",
    "adjustments", "section", "table_label", "round", "round_order", "moment", "filed_as", "night", "day", "is_playoff",
)  # fmt: skip
#: The `record_kind` of a referee's ruling on a hand that is no table's. It is kept, but is no game and of no event.
LOOSE_RULING = "ruling"


class _Seating(NamedTuple):
    """Who sat in a seat. `partner` and `third` are the side's other spellings, and a guest has no spelling."""

    seat: str
    side: str
    spelling: int | None
    partner: int | None
    third: int | None
    guest: str | None
    team: str | None
    #: The record's kind.
    counts_as: str
    #: The result for a club that calls games on time, which differs only in a game that just stops.
    on_time: str | None
    tallied_loners: int | None
    #: These two are for finding a newcomer's like. The day is that of the record, whatever its event's.
    record_day: str | None
    team_key: str | None


#: `made_from` is the number of the revision that a row was derived from.
_COLUMNS = {
    "game": ("game", "made_from", "seats", *_GAME_COLUMNS),
    "seat": ("game", "made_from", *_Seating._fields, *SideResult._fields, *Counts._fields),
    "hand": ("game", "made_from", "hand", "kind", *CardFacts._fields),
}
_KEYS = {"game": "game", "seat": "game, seat", "hand": "game, hand"}
_TABLES = {
    **{
        name: f"({', '.join(columns)}, PRIMARY KEY ({_KEYS[name]})) WITHOUT ROWID" for name, columns in _COLUMNS.items()
    },
    # Hands differ in few ways apart from their cards, so each way is stored once.
    "hand_kind": f"(kind INTEGER PRIMARY KEY, {', '.join(HandFacts._fields)})",
    # `member` is empty unless the game's filing says who is meant.
    "spelling": "(spelling INTEGER PRIMARY KEY, name TEXT, id TEXT, member TEXT)",
    # The lookup keys, under the name that stored archives have for them.
    "clue": "(clue INTEGER, game INTEGER, PRIMARY KEY (clue, game)) WITHOUT ROWID",
}
#: Conditions on the `game` table. Each has an index, which SQLite uses for exactly these words.
IS_PLAYOFF = "is_playoff"
IS_ADJUSTED, IS_IN_A_SECTION = "adjustments IS NOT NULL", "section IS NOT NULL"
UNPLAYED, IS_FINAL = f"record_kind IN {UNPLAYED_KINDS}", f"round_order = {FINAL} AND is_playoff"
_INDEXES = {
    "unplayed": f"game (game) WHERE {UNPLAYED}",
    "loose_rulings": f"game (game) WHERE record_kind = '{LOOSE_RULING}'",
    "finals": f"game (game) WHERE {IS_FINAL}",
    "adjusted": f"game (game) WHERE {IS_ADJUSTED}",
    "in_sections": f"game (game) WHERE {IS_IN_A_SECTION}",
    "numbered": "game (date, round_order, event, game) WHERE game_number IS NOT NULL",
    "by_night": "game (night)",
    "named_rounds": "game (night) WHERE typeof(round) = 'text'",
    "by_held_game": "doubt (other)",
    "by_filing": "game (filed_as)",
    "by_day": "game (day)",
    "by_player": "seat (spelling, record_day, points_for) WHERE spelling IS NOT NULL",
    "by_team": "seat (team_key, record_day, points_for) WHERE team_key IS NOT NULL",
}
_ORDER = (
    "day",
    # A final with no time is still the last game of its day.
    f"length(date) IS 10 AND round_order >= {NAMED}",
    "moment",
    # Undated games may be of many nights, so their numbers cannot order them.
    f"CASE WHEN date IS NOT NULL OR round_order >= {NAMED} THEN round_order END",
    # Numbers order the games of one event and round, which together stand where the first of them was added.
    """CASE WHEN date IS NULL OR game_number IS NULL THEN game ELSE (
        SELECT min(g.game) FROM game g WHERE g.game_number IS NOT NULL
        AND g.date = game.date AND g.round_order = game.round_order AND g.event IS game.event
    ) END""",
    "game_number",
    "game",
)
#: For ORDER BY on the `game` table.
PLAY_ORDER, LATEST_FIRST = ", ".join(_ORDER), ", ".join(f"{term} DESC" for term in _ORDER)
_INSERTS = {name: f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})" for name, columns in _COLUMNS.items()}

Row = tuple[Any, ...]


class DerivedRows(NamedTuple):
    game: list[Row]
    seat: list[Row]
    hand: list[Row]


@lru_cache(maxsize=256)
def _about_rules(table: Table) -> tuple[str, str, str]:
    """The preset, the rules in short, and what decides a hand's points."""
    rules = table.rules
    return rules.preset, str(rules), repr((rules.score, rules.score_alone, rules.score_lone_defender))


def _kind(game: Game) -> str:
    is_loose_ruling = (game.id or "").startswith("ruling-") and not any(game.players.values())
    return LOOSE_RULING if is_loose_ruling else game.kind


def _moment(date: str | None) -> str | None:
    """A date in a form that sorts in the order of play, whatever its time zone."""
    time = datetime.fromisoformat(date) if date else None
    return time.astimezone(UTC).isoformat() if time and time.tzinfo and 1 < time.year < 9999 else date


def _adjustments(game: Game) -> str | None:
    return json.dumps([(one.side, one.points, one.reason) for one in game.adjustments]) if game.adjustments else None


def _about_club_play(game: Game, seating: list[_Seating]) -> Row:
    """The `game` table's columns from `unnamed` to `only_teams`."""
    empty = [one for one in seating if one.spelling is None and not one.guest and game.kind == "game"]
    return (
        sum([not one.team for one in empty]), _kind(game), game.game_number,
        game.result and game.result.reason, game.rules.target,
        sum([bool(one.guest) for one in seating]), int(any(one.team for one in empty)),
    )  # fmt: skip


class _Numbering(dict[Any, int]):
    """The numbers of a lookup table's rows. A new row is stored, or if `frozen` has the number 0."""

    def __init__(self, archive: Archive, table: str, frozen: bool) -> None:
        super().__init__((row[1:], row[0]) for row in archive.execute(f"SELECT * FROM {table}"))
        self._archive, self._table, self._frozen = archive, table, frozen

    def __missing__(self, row: Row) -> int:
        if self._frozen:
            return 0
        cursor = self._archive.execute(f"INSERT INTO {self._table} VALUES (NULL{', ?' * len(row)})", row)
        self[row] = cursor.lastrowid or 0
        return self[row]


class Deriver:
    """Makes, stores and drops derived rows. With `frozen` it only makes them, to compare with those stored."""

    def __init__(self, archive: Archive, frozen: bool = False) -> None:
        self.archive = archive
        self._kinds = _Numbering(archive, "hand_kind", frozen)
        self._spellings = _Numbering(archive, "spelling", frozen)
        self.events, self._frozen = Events(archive), frozen
        self._dropped, self._more_keys = False, 0
        #: The keys of the events whose games have changed.
        self._changed_events: set[str] = set()

    def _spelling(self, game: Game, seat: str, filing: Filing) -> int | None:
        player, identifier = game.read_player(seat), game.player_id(seat)
        if player.kind is not NameKind.MEMBER:
            return None
        filed = filing.members.get(spelling_key(player.name, identifier), "") if filing.members else ""
        return self._spellings[player.name, identifier, filed]

    def _seating(self, game: Game, summary: GameSummary, filing: Filing) -> list[_Seating]:
        on_time = summary.as_counted(called_on_time=True)
        spellings = {seat: self._spelling(game, seat, filing) for seat in game.rules.seats}
        seating, tallied, day = [], game.loners or {}, night_of(game.date) or None
        for side in game.rules.sides:
            team, ending = filing.teams.get(side) or summary.teams.get(side), on_time.results[side].result
            for place, seat in enumerate(side):
                own, partner, third, *_ = *map(spellings.get, side[place:] + side[:place]), None, None
                guest = None if own else guest_name(game, seat)
                who = seat, side, own, partner, third, guest, team
                seating.append(_Seating(*who, game.kind, ending, tallied.get(seat), day, team and name_key(team)))
        return seating

    def _placing(self, game: Game, filing: Filing) -> Row:
        """The `game` table's columns from `section` on. A game that is of no stored event has one proposed."""
        label = game.round if filing.round is None else filing.round
        day, name = night_of(game.date), game.event or ""
        key = filing.event if self.events.as_filed(filing.event) else event_key(day, name)
        if _kind(game) == LOOSE_RULING:
            key, event = "", Event("", 0, day=day)
        elif self._frozen:
            event = self.events.with_key(key) or Event(key, 0)
        else:
            event = self.events.with_key(key) or self.events.proposed_for(day, name)
        self._changed_events.add(key)
        is_playoff = label is not None and str(label) in event.playoff_rounds
        table = game.table if filing.table is None else filing.table
        place = tidy_name(game.section or "") or None, table, label, round_order(label)
        return *place, _moment(game.date), key, str(event.number), event.day or None, int(is_playoff)

    def rows(self, revision: Revision, checked: Validation, has_cards: bool) -> DerivedRows:
        replay, number, made_from = checked.replay, revision.game, revision.number
        assert replay
        game, table, kinds = replay.game, table_for(replay.game.rules), self._kinds
        facts = list(map(hand_facts, replay.hands))
        hands = [
            (number, made_from, hand.number, kinds[fact], *card_facts(hand))
            for hand, fact in zip(replay.hands, facts, strict=True)
            if not hand.record.gap
        ]
        filing, summary = filings.of(self.archive, number), summarise(replay)
        seating = self._seating(game, summary, filing)
        counts = dict(zip(game.rules.seats, seat_counts(table, replay, facts), strict=True))
        seats = [(number, made_from, *one, *summary.results[one.side], *counts[one.seat]) for one in seating]
        gaps = len(facts) - len(hands)
        about = (
            number, made_from, len(seats), game.id, game.date, game.event, *_about_rules(table),
            int(replay.finished), int(summary.is_decided), int(replay.score_known),
            sum([finding.severity == "error" for finding in checked.findings]), count_findings(checked.findings),
            len(hands), gaps,
            sum([hand.counted is None for hand in replay.hands]) - gaps,
            sum([fact.scored for fact in facts if fact.maker is None]),
            sum([fact.scored for fact in facts if fact.passes is None]),
            *_about_club_play(game, seating), int(has_cards), _adjustments(game), *self._placing(game, filing),
        )  # fmt: skip
        return DerivedRows([about], seats, hands)

    def store(self, revision: Revision, checked: Validation) -> None:
        """A revision that is no game's current record is only given its lookup keys."""
        assert checked.replay
        many, cards = self.archive.connection.executemany, card_keys(checked.replay.game)
        if revision.kind == revisions.REVISION:
            for insert, rows in zip(_INSERTS.values(), self.rows(revision, checked, bool(cards)), strict=True):
                many(insert, rows)
        keys = [(key, revision.game) for key in stored_keys(revision, checked.replay, cards)]
        self._more_keys += many("INSERT OR IGNORE INTO clue VALUES (?, ?)", keys).rowcount

    def drop_stray_lookup_keys(self) -> None:
        strays = "DELETE FROM clue WHERE game NOT IN (SELECT game FROM revision)"
        self._more_keys -= self.archive.execute(strays).rowcount

    def stored(self, number: int) -> DerivedRows:
        return DerivedRows(
            *(self.archive.execute(f"SELECT * FROM {name} WHERE game = ?", (number,)).fetchall() for name in _COLUMNS)
        )

    def drop(self, number: int) -> None:
        """A game's keys are left, so that a copy of an earlier revision still finds it."""
        self._changed_events.add(self.archive.value("SELECT filed_as FROM game WHERE game = ?", number) or "")
        for name in _COLUMNS:
            self.archive.execute(f"DELETE FROM {name} WHERE game = ?", (number,))
        self._dropped = True

    def reconsider_events_of(self, games: list[int]) -> None:
        query = "SELECT DISTINCT filed_as FROM game WHERE game IN (SELECT value FROM json_each(?))"
        self._changed_events.update(key for (key,) in self.archive.execute(query, (json.dumps(games),)))

    def finish(self, proposes_for_events: bool = True) -> People:
        """Propose members for any new names, and whatever is not stated of the events that changed."""
        archive = self.archive
        if self._dropped:
            # Without the `+`, the two columns' types differ and the index is not used.
            used = "SELECT 1 FROM seat WHERE seat.spelling = +spelling.spelling"
            archive.execute(f"DELETE FROM spelling WHERE NOT EXISTS ({used})")
            self._spellings = _Numbering(archive, "spelling", self._frozen)
        archive.set(_KEY_COUNT, archive.number(_KEY_COUNT) + self._more_keys)
        propose_members(archive, people_in(archive).members)
        people = people_in(archive)
        if proposes_for_events:
            propose_for_events(archive, people, self.events, self._changed_events)
        self._dropped, self._more_keys, self._changed_events = False, 0, set()
        return people


def without_a_record(archive: Archive) -> list[int]:
    strays = (f"SELECT game FROM {name} WHERE game NOT IN (SELECT game FROM revision)" for name in _COLUMNS)
    return [game for (game,) in archive.execute(" UNION ".join(strays))]


def is_current(archive: Archive) -> bool:
    return bool(archive.setting("facts") == STAMP)


def is_complete(archive: Archive) -> bool:
    """Whether each game that counts has all its rows, made from its current record, and no other game has any."""
    alike = [
        (f"game, number FROM revision WHERE {revisions.CURRENT}", "game, made_from FROM game"),
        ("game, made_from, count(*) FROM seat GROUP BY 1, 2", "game, made_from, seats FROM game"),
        ("game, made_from, count(*) FROM hand GROUP BY 1, 2", "game, made_from, hands FROM game WHERE hands > 0"),
    ]
    faults = [f"SELECT {one} EXCEPT SELECT {other}" for two in alike for one, other in (two, two[::-1])]
    faults += [
        "SELECT kind FROM hand EXCEPT SELECT kind FROM hand_kind",
        "SELECT spelling FROM seat WHERE spelling IS NOT NULL EXCEPT SELECT spelling FROM spelling",
    ]
    has_every_key = archive.value("SELECT count(*) FROM clue") == archive.number(_KEY_COUNT)
    return has_every_key and not any(archive.execute(query).fetchone() for query in faults)


def discard(archive: Archive) -> None:
    """Have the derived rows rebuilt before they are next used."""
    archive.set("facts", None)


def rebuild(archive: Archive, on_game: Callable[[int], None] | None = None) -> None:
    kept_totals.discard(archive)
    archive.set(_KEY_COUNT, 0)
    for name, definition in _TABLES.items():
        archive.execute(f"DROP TABLE IF EXISTS {name}")
        archive.execute(f"CREATE TABLE {name} {definition}")
    for name, definition in _INDEXES.items():
        archive.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {definition}")
    deriver = Deriver(archive)
    for revision in revisions.intact(archive):
        if revision.number > 1 and revision.kind != revisions.COPY:
            deriver.drop(revision.game)
        if revision.kind in (revisions.REVISION, revisions.COPY):
            deriver.store(revision, check(revision.entry()))
        if on_game:
            on_game(revision.game)
    deriver.finish()
    archive.set("facts", STAMP)


def bring_up_to_date(archive: Archive) -> None:
    if not is_current(archive):
        rebuild(archive)
