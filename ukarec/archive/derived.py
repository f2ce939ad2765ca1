"""The rows that are derived from each game's current record. They are rebuilt, never migrated."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from ukarec import __version__
from ukarec.archive import revisions
from ukarec.archive.clues import clues_of
from ukarec.archive.database import TOTALS, Archive
from ukarec.checked import Checked, check
from ukarec.engine.table import Table, table_for
from ukarec.facts.hands import CardFacts, HandFacts, card_facts, hand_facts
from ukarec.facts.seats import Counts, Standing, is_decided, seat_counts, standings_of
from ukarec.record import Game, Player

#: Raise the number when a derived row changes. A new release rebuilds them anyway, since its replay may differ.
STAMP = f"1 {__version__}"

_GAME_COLUMNS = (
    "id", "date", "event", "round", "preset", "rules", "scoring", "players", "finished", "decided", "score_known",
    "errors", "findings", "hands", "gaps", "unscored", "no_maker", "no_bidding", "unnamed",
)  # fmt: skip
_COLUMNS = {
    "game": ("game", *_GAME_COLUMNS),
    "seat": ("game", "seat", "side", "spelling", "partner", *Standing._fields, *Counts._fields),
    "hand": ("game", "hand", "kind", *CardFacts._fields),
}
_KEYS = {"game": "game", "seat": "game, seat", "hand": "game, hand"}
_TABLES = {
    **{
        name: f"({', '.join(columns)}, PRIMARY KEY ({_KEYS[name]})) WITHOUT ROWID" for name, columns in _COLUMNS.items()
    },
    # Hands differ in few ways apart from their cards, so each way is stored once.
    "hand_kind": f"(kind INTEGER PRIMARY KEY, {', '.join(HandFacts._fields)})",
    "spelling": "(spelling INTEGER PRIMARY KEY, name TEXT, id TEXT)",
    "clue": "(clue INTEGER, game INTEGER, PRIMARY KEY (clue, game)) WITHOUT ROWID",
}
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
        self._dropped = False

    def _spelling(self, game: Game, seat: str) -> int | None:
        player, name = game.players[seat], game.player_name(seat)
        identifier = (player.id or "").strip() if isinstance(player, Player) else ""
        return self._spellings[name or identifier, identifier] if name or identifier else None

    def rows(self, number: int, checked: Checked) -> Rows:
        replay = checked.replay
        assert replay
        game, table, kinds = replay.game, table_for(replay.game.rules), self._kinds
        facts = list(map(hand_facts, replay.hands))
        hands = [
            (number, hand.number, kinds[fact], *card_facts(hand))
            for hand, fact in zip(replay.hands, facts, strict=True)
            if not hand.record.gap
        ]
        spellings = {seat: self._spelling(game, seat) for seat in game.rules.seats}
        counts = dict(zip(spellings, seat_counts(table, replay, facts), strict=True))
        seats = [
            (number, seat, side, spellings[seat], spellings.get(side.replace(seat, "")), *standing, *counts[seat])
            for side, standing in standings_of(replay).items()
            for seat in side
        ]
        gaps = len(facts) - len(hands)
        about = (
            number, game.id, game.date, game.event, game.round, *_about_rules(table), len(seats),
            int(replay.finished), int(is_decided(replay)), int(replay.score_known),
            sum([finding.severity == "error" for finding in checked.findings]), len(checked.findings),
            len(hands), gaps,
            sum([hand.counted is None for hand in replay.hands]) - gaps,
            sum([fact.scored for fact in facts if fact.maker is None]),
            sum([fact.scored for fact in facts if fact.passes is None]),
            list(spellings.values()).count(None),
        )  # fmt: skip
        return Rows([about], seats, hands)

    def store(self, number: int, checked: Checked, clues: list[int]) -> None:
        many = self.archive.connection.executemany
        for insert, rows in zip(_INSERTS.values(), self.rows(number, checked), strict=True):
            many(insert, rows)
        self.store_clues(number, clues)

    def store_clues(self, number: int, clues: list[int]) -> None:
        self.archive.connection.executemany(
            "INSERT OR IGNORE INTO clue VALUES (?, ?)", [(one, number) for one in clues]
        )

    def stored(self, number: int) -> Rows:
        return Rows(
            *(self.archive.execute(f"SELECT * FROM {name} WHERE game = ?", (number,)).fetchall() for name in _COLUMNS)
        )

    def drop(self, number: int) -> None:
        """A game's clues are left, so that a copy of an earlier revision still finds it."""
        for name in _COLUMNS:
            self.archive.execute(f"DELETE FROM {name} WHERE game = ?", (number,))
        self._dropped = True

    def finish(self) -> None:
        if self._dropped:
            used = "SELECT DISTINCT spelling FROM seat WHERE spelling IS NOT NULL"
            self.archive.execute(f"DELETE FROM spelling WHERE spelling NOT IN ({used})")
        self.archive.set(TOTALS, None)


def without_a_record(archive: Archive) -> list[int]:
    strays = (f"SELECT game FROM {name} WHERE game NOT IN (SELECT game FROM revision)" for name in _COLUMNS)
    return [game for (game,) in archive.execute(" UNION ".join(strays))]


def is_current(archive: Archive) -> bool:
    return bool(archive.setting("facts") == STAMP)


def rebuild(archive: Archive, on_game: Callable[[int], None] = lambda number: None) -> None:
    for name, definition in _TABLES.items():
        archive.execute(f"DROP TABLE IF EXISTS {name}")
        archive.execute(f"CREATE TABLE {name} {definition}")
    deriver = Deriver(archive)
    for revision in revisions.intact(archive):
        checked = check(revision.entry())
        assert checked.replay
        clues = clues_of(checked.replay).stored
        if revision.kind == revisions.COPY:
            deriver.store_clues(revision.game, clues)
            continue
        if revision.number > 1:
            deriver.drop(revision.game)
        deriver.store(revision.game, checked, clues)
        on_game(revision.game)
    deriver.finish()
    archive.set("facts", STAMP)


def bring_up_to_date(archive: Archive) -> None:
    if not is_current(archive):
        rebuild(archive)
