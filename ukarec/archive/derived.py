"""The rows that are derived from each game's current record. They are rebuilt, never migrated."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from ukarec import __version__
from ukarec.analysis.facts.hands import CardFacts, HandFacts, card_facts, hand_facts
from ukarec.analysis.facts.rounds import FINAL, NAMED, round_order
from ukarec.analysis.facts.seats import Counts, count_findings, seat_counts
from ukarec.analysis.summary import SideResult, guest_name, summarise
from ukarec.analysis.validation import Validation, check
from ukarec.archive import kept_totals, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.lookup_keys import file_key, lookup_keys_of
from ukarec.archive.revisions import Revision
from ukarec.engine.table import Table, table_for
from ukarec.model.names import tidy_name
from ukarec.model.record import UNPLAYED_KINDS, Game, Player
from ukarec.replayer.game import Replay

#: Raise the number when a derived row changes. A new release rebuilds them anyway, since its replay may differ.
STAMP = f"11 {__version__}"
_KEY_COUNT = "lookup keys"

_GAME_COLUMNS = (
    "id", "date", "event", "round", "preset", "rules", "scoring", "finished", "decided", "score_known",
    "errors", "findings", "hands", "gaps", "unscored", "no_maker", "no_bidding", "unnamed",
    "record_kind", "night", "round_order", "game_number", "reason", "target", "guests", "only_teams",
)  # fmt: skip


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
    "spelling": "(spelling INTEGER PRIMARY KEY, name TEXT, id TEXT)",
    # The lookup keys, under the name that stored archives have for them.
    "clue": "(clue INTEGER, game INTEGER, PRIMARY KEY (clue, game)) WITHOUT ROWID",
}
#: Conditions on the `game` table. Each has an index, which SQLite uses for exactly these words.
IS_PLAYOFF = f"round_order > {NAMED}"
UNPLAYED, IS_FINAL = f"record_kind IN {UNPLAYED_KINDS}", f"round_order = {FINAL}"
_INDEXES = {
    "unplayed": f"(game) WHERE {UNPLAYED}",
    "finals": f"(game) WHERE {IS_FINAL}",
    "numbered": "(date, round_order, event, game) WHERE game_number IS NOT NULL",
}
_ORDER = (
    "substr(date, 1, 10)",
    # A final with no time is still the last game of its day.
    f"length(date) IS 10 AND round_order >= {NAMED}",
    "date",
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


class Rows(NamedTuple):
    game: list[Row]
    seat: list[Row]
    hand: list[Row]


@lru_cache(maxsize=256)
def _about_rules(table: Table) -> tuple[str, str, str]:
    """The preset, the rules in short, and what decides a hand's points."""
    rules = table.rules
    return rules.preset, str(rules), repr((rules.score, rules.score_alone, rules.score_lone_defender))


def _about_club_play(game: Game, seating: list[_Seating]) -> Row:
    """The `game` table's columns from `unnamed` on."""
    empty = [one for one in seating if one.spelling is None and not one.guest and game.kind == "game"]
    return (
        sum([not one.team for one in empty]), game.kind, game.date[:10] if game.date else tidy_name(game.event or ""),
        round_order(game.round), game.game_number, game.result and game.result.reason, game.rules.target,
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
        self._dropped, self._more_keys = False, 0

    def _spelling(self, game: Game, seat: str) -> int | None:
        player, name = game.players[seat], game.player_name(seat)
        if guest_name(game, seat):
            return None
        identifier = (player.id or "").strip() if isinstance(player, Player) else ""
        return self._spellings[name or identifier, identifier] if name or identifier else None

    def _seating(self, replay: Replay) -> list[_Seating]:
        game, on_time = replay.game, summarise(replay).as_counted(called_on_time=True)
        spellings = {seat: self._spelling(game, seat) for seat in game.rules.seats}
        seating, tallied = [], game.loners or {}
        for side in game.rules.sides:
            team, ending = on_time.teams.get(side), on_time.results[side].result
            for place, seat in enumerate(side):
                own, partner, third, *_ = *map(spellings.get, side[place:] + side[:place]), None, None
                guest = guest_name(game, seat)
                seating.append(
                    _Seating(seat, side, own, partner, third, guest, team, game.kind, ending, tallied.get(seat))
                )
        return seating

    def rows(self, revision: Revision, checked: Validation) -> Rows:
        replay, number, made_from = checked.replay, revision.game, revision.number
        assert replay
        game, table, kinds = replay.game, table_for(replay.game.rules), self._kinds
        facts = list(map(hand_facts, replay.hands))
        hands = [
            (number, made_from, hand.number, kinds[fact], *card_facts(hand))
            for hand, fact in zip(replay.hands, facts, strict=True)
            if not hand.record.gap
        ]
        seating, summary = self._seating(replay), summarise(replay)
        counts = dict(zip(game.rules.seats, seat_counts(table, replay, facts), strict=True))
        seats = [(number, made_from, *one, *summary.results[one.side], *counts[one.seat]) for one in seating]
        gaps = len(facts) - len(hands)
        about = (
            number, made_from, len(seats), game.id, game.date, game.event, game.round, *_about_rules(table),
            int(replay.finished), int(summary.is_decided), int(replay.score_known),
            sum([finding.severity == "error" for finding in checked.findings]), count_findings(checked.findings),
            len(hands), gaps,
            sum([hand.counted is None for hand in replay.hands]) - gaps,
            sum([fact.scored for fact in facts if fact.maker is None]),
            sum([fact.scored for fact in facts if fact.passes is None]),
            *_about_club_play(game, seating),
        )  # fmt: skip
        return Rows([about], seats, hands)

    def store(self, revision: Revision, checked: Validation, keys: list[int]) -> None:
        many = self.archive.connection.executemany
        for insert, rows in zip(_INSERTS.values(), self.rows(revision, checked), strict=True):
            many(insert, rows)
        self.store_lookup_keys(revision.game, keys)

    def store_lookup_keys(self, number: int, keys: list[int]) -> None:
        rows = [(one, number) for one in keys]
        self._more_keys += self.archive.connection.executemany(
            "INSERT OR IGNORE INTO clue VALUES (?, ?)", rows
        ).rowcount

    def drop_stray_lookup_keys(self) -> None:
        strays = "DELETE FROM clue WHERE game NOT IN (SELECT game FROM revision)"
        self._more_keys -= self.archive.execute(strays).rowcount

    def stored(self, number: int) -> Rows:
        return Rows(
            *(self.archive.execute(f"SELECT * FROM {name} WHERE game = ?", (number,)).fetchall() for name in _COLUMNS)
        )

    def drop(self, number: int) -> None:
        """A game's keys are left, so that a copy of an earlier revision still finds it."""
        for name in _COLUMNS:
            self.archive.execute(f"DELETE FROM {name} WHERE game = ?", (number,))
        self._dropped = True

    def finish(self) -> None:
        if self._dropped:
            used = "SELECT DISTINCT spelling FROM seat WHERE spelling IS NOT NULL"
            self.archive.execute(f"DELETE FROM spelling WHERE spelling NOT IN ({used})")
        self.archive.set(_KEY_COUNT, self.archive.number(_KEY_COUNT) + self._more_keys)
        self._more_keys = 0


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
        archive.execute(f"CREATE INDEX {name} ON game {definition}")
    deriver = Deriver(archive)
    for revision in revisions.intact(archive):
        if revision.number > 1 and revision.kind != revisions.COPY:
            deriver.drop(revision.game)
        checked = check(revision.entry())
        assert checked.replay
        keys = [*lookup_keys_of(checked.replay).stored, file_key(revision.file)]
        if revision.kind == revisions.REVISION:
            deriver.store(revision, checked, keys)
        else:
            deriver.store_lookup_keys(revision.game, keys)
        if on_game:
            on_game(revision.game)
    deriver.finish()
    archive.set("facts", STAMP)


def bring_up_to_date(archive: Archive) -> None:
    if not is_current(archive):
        rebuild(archive)
