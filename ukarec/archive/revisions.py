"""One stored copy of a game, with where it came from."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import groupby
from typing import Any, NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.archive.connection import Archive, Damaged
from ukarec.formats.entry import Entry, Place
from ukarec.formats.json.records import json_line
from ukarec.model.errors import Suggestion
from ukarec.model.findings import Evidence, Finding
from ukarec.model.record import UNPLAYED_KINDS, Game

#: The last REVISION of a game is its current record. A COPY is kept only because it has something that would be lost.
REVISION, COPY = "revision", "copy"
#: These stop a game from counting until another REVISION follows. MERGED has the other game as its `source_game`.
WITHDRAWN, MERGED = "withdrawn", "merged"
#: The origin of a game that was typed in.
NO_FILE = "- -"
_RULES_GIVEN = '"rules_given": true'


class Revision(NamedTuple):
    game: int
    number: int
    kind: str
    added: str
    source: str
    source_game: int
    format: str
    #: Digests of the source file's path and of its content, which tell when the same file comes again.
    origin: str
    #: JSON: what the reader found, which the record alone cannot show, the lines of what the replay found, and
    #: whether the rules were given from outside.
    findings: str
    record: str
    #: The game's own part of its source. Empty when that is the record itself.
    source_text: str

    @property
    def digest(self) -> str:
        return digest_of(*map(str, self))

    @property
    def file(self) -> str:
        return str(self.origin).partition(" ")[0]

    @property
    def content(self) -> str:
        return str(self.origin).partition(" ")[2]

    @property
    def is_from_a_table(self) -> bool:
        return self.content == "-" and self.source.startswith("table ")

    @property
    def states_rules(self) -> bool:
        """False if its rules were assumed, or given by whoever added it."""
        return self.format != "sheet" and _RULES_GIVEN not in self.findings

    def read(self) -> Game:
        return Game.model_validate_json(self.record)

    def entry(self) -> Entry:
        """The game as it was read from its source."""
        kept = json.loads(self.findings or "{}")
        places = {(code, hand, move): Place(line, cell) for code, hand, move, line, cell in kept.get("places", ())}
        return Entry(
            self.read(),
            [_finding(found) for found in kept.get("read", ())],
            kept.get("line"),
            self.source_text or self.record,
            lambda finding: places.get((finding.code, finding.hand, finding.move)),
            source=self.source,
            number=self.source_game,
            format=self.format,
        )


_DIGEST = re.compile("[0-9a-f]{64}")
_COLUMNS = ", ".join(Revision._fields)
_INSERT = f"INSERT INTO revision ({_COLUMNS}, digest) VALUES ({'?, ' * len(Revision._fields)}?)"


def digest_of(*parts: str) -> str:
    return sha256("\0".join(parts).encode()).hexdigest()


def storable(text: str) -> str:
    """Text that SQLite can hold. A file's name need not be valid Unicode."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _finding(data: dict[str, Any]) -> Finding:
    offer = data.get("suggestion")
    return replace(
        Finding(**data),
        evidence=tuple(Evidence(**proof) for proof in data.get("evidence", ())),
        suggestion=Suggestion(offer["setting"], tuple(offer["values"])) if offer else None,
    )


def unnumbered(checked: Validation, added: str, origin: str, rules_forced: bool) -> Revision:
    """A revision of a game that was read, yet to be given its place in an archive."""
    entry, kept = checked.entry, dict[str, Any]()
    assert entry.game
    if checked.findings:
        places = [(one.code, one.hand, one.move, one.line, one.cell) for one in checked.findings if one.line]
        kept = {"line": entry.line, "read": [one.to_dict() for one in entry.findings], "places": places}
    if rules_forced or not entry.states_rules:
        kept["rules_given"] = True
    findings = json.dumps(kept) if kept else ""
    # Writing a record out costs more than reading and replaying it, so a source that is a record serves as it is.
    as_it_is = entry.format == "json" and entry.states_rules and not (rules_forced or entry.findings) and entry.text
    record, text = (entry.text, "") if as_it_is else (storable(json_line(entry.game)), storable(entry.text))
    source = storable(entry.source)
    return Revision(0, 0, REVISION, added, source, entry.number, entry.format, origin, findings, record, text)


def store(archive: Archive, revision: Revision) -> int:
    """Returns what the revision adds to the archive's seal."""
    digest = revision.digest
    archive.execute(_INSERT, (*revision, digest))
    return int(digest, 16)


def stored(archive: Archive, where: str = "1", *parameters: object) -> Iterator[tuple[Revision, str]]:
    """Revisions in order, each with the digest it was stored with."""
    query = f"SELECT {_COLUMNS}, digest FROM revision WHERE {where} ORDER BY game, number"
    return ((Revision(*row[:-1]), row[-1]) for row in archive.execute(query, parameters))


def intact(archive: Archive, where: str = "1", *parameters: object) -> Iterator[Revision]:
    """Revisions in order. One that has been altered is never passed off as the record."""
    for revision, digest in stored(archive, where, *parameters):
        if revision.digest != digest:
            raise Damaged(archive.name, f"game {revision.game} is not as it was stored")
        yield revision


def seal_of(archive: Archive, where: str = "1", *parameters: object) -> int:
    """What some revisions added to the seal when they were stored, even if a record or its digest was hit since."""
    total = 0
    for game, number, digest in archive.execute(f"SELECT game, number, digest FROM revision WHERE {where}", parameters):
        if not _DIGEST.fullmatch(str(digest)):
            digest = next(stored(archive, "game = ? AND number = ?", game, number))[0].digest
        total += int(digest, 16)
    return total


def game_count(archive: Archive) -> int:
    """Withdrawn games, byes and fixtures are not counted."""
    played = (
        f"coalesce(CASE WHEN json_valid(record) THEN json_extract(record, '$.kind') END, '') NOT IN {UNPLAYED_KINDS}"
    )
    return int(archive.value(f"SELECT count(*) FROM revision WHERE {CURRENT} AND {played}"))


def has_game(archive: Archive, game: int) -> bool:
    """Withdrawn or not."""
    return bool(archive.value("SELECT 1 FROM revision WHERE game = ?", game))


def withdrawn_histories(archive: Archive) -> Iterator[list[Revision]]:
    """Of the games that were withdrawn or merged, and have not been restored."""
    return (history(archive, game) for (game,) in archive.execute(WITHDRAWN_GAMES))


def original_of(history: list[Revision]) -> int | None:
    """The number of the game of which this one was said to be a copy, if it was."""
    ending = withdrawal_of(history)
    return ending.source_game if ending and ending.kind == MERGED else None


def merged_into(archive: Archive, merged: list[Revision]) -> list[Revision] | None:
    """The history of the game that stands for this one, if it was merged."""
    kept, seen = None, set()
    while merged and (ending := withdrawal_of(merged)) and ending.kind == MERGED and ending.game not in seen:
        seen.add(ending.game)
        kept = merged = history(archive, ending.source_game)
    return kept


def standing_for(archive: Archive, games: Iterable[int]) -> set[int]:
    """These games, with each that was merged replaced by the one that it was merged into."""
    games = set(games)
    query = f"SELECT game FROM revision WHERE game IN (SELECT value FROM json_each(?)) AND kind = ? AND {_IS_LAST}"
    merged = {game for (game,) in archive.execute(query, (json.dumps(list(games)), MERGED))}
    kept = {game: merged_into(archive, history(archive, game)) for game in merged}
    return (games - merged) | {into[0].game if into else game for game, into in kept.items()}


def not_withdrawn(archive: Archive, games: Iterable[int]) -> list[int]:
    """In order. The archive must have its derived rows."""
    query = "SELECT game FROM game WHERE game IN (SELECT value FROM json_each(?)) ORDER BY game"
    return [game for (game,) in archive.execute(query, (json.dumps(list(games)),))]


def all_histories(archive: Archive) -> Iterator[list[Revision]]:
    return (list(history) for _, history in groupby(intact(archive), lambda revision: revision.game))


def history(archive: Archive, game: int) -> list[Revision]:
    return list(intact(archive, "game = ?", game))


def current_of(revisions: list[Revision]) -> Revision:
    return [revision for revision in revisions if revision.kind == REVISION][-1]


def current_in(archive: Archive, game: int) -> Revision:
    return current_of(history(archive, game))


def withdrawal_of(history: list[Revision]) -> Revision | None:
    """What took a game out of the standings, if it is out."""
    last = next(revision for revision in reversed(history) if revision.kind != COPY)
    return None if last.kind == REVISION else last


_IS_LAST = (
    "NOT EXISTS (SELECT 1 FROM revision later WHERE later.game = revision.game "
    f"AND later.number > revision.number AND later.kind != '{COPY}')"
)
#: A condition for `stored` and `intact` that leaves the current record of each game that counts.
CURRENT = f"kind = '{REVISION}' AND {_IS_LAST}"
#: A query for the games that were withdrawn or merged, and have not been restored.
WITHDRAWN_GAMES = f"SELECT game FROM revision WHERE number > 1 AND kind IN {WITHDRAWN, MERGED} AND {_IS_LAST}"


def entry_in(archive: Archive, revision: Revision) -> Entry:
    return revision.entry() if archive.temporary else stored_entry(revision, archive.name)


def stored_entry(revision: Revision, name: str) -> Entry:
    """The game under an archive's name and number. A line of its first source means nothing there, so it is told."""
    entry = revision.entry()

    def moved(finding: Finding) -> Finding:
        if finding.line is None:
            return finding
        place = f"cell {finding.cell}" if finding.cell else f"line {finding.line}"
        return replace(finding, message=f"{finding.message} (From {revision.source}, {place}.)", line=None, cell=None)

    findings = list(map(moved, entry.findings))
    return Entry(entry.game, findings, text=entry.text, source=name, number=revision.game, format="archive")
