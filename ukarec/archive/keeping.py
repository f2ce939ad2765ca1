"""Store a game, a revision or a withdrawal, keeping the seal and the derived rows in step."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from ukarec.analysis.validation import Validation, check
from ukarec.archive import decisions, derived, doubts, filings, revisions
from ukarec.archive.connection import Archive, after
from ukarec.archive.decisions import Kind
from ukarec.archive.filings import Filing
from ukarec.archive.histories import identity_of
from ukarec.archive.members import Member, Members, spelling_key
from ukarec.archive.revisions import COPY, MERGED, REVISION, WITHDRAWN, Revision
from ukarec.archive.tablemates import SeatedTwice, seated_twice
from ukarec.formats.entry import Entry
from ukarec.model.record import Game, validated_copy


class Keeper:
    """Does as it is told, and never asks whether a game is there already. Call `finish` after the last change."""

    def __init__(self, archive: Archive) -> None:
        derived.bring_up_to_date(archive)
        self.archive = archive
        self.now = archive.now
        self.last_game = archive.number("last_game")
        self._deriver = derived.Deriver(archive)
        self.events = self._deriver.events
        self._seal, self._changed = 0, False
        #: The games given a record since the last `finish`.
        self._stored: list[int] = []
        #: Whether those are of many imports, so that a namesake in one says nothing of the rest.
        self.is_restoring = False
        self.namesakes: list[SeatedTwice] = []
        #: A restore reports on the revision that it has just stored.
        self.checked = lru_cache(1)(lambda revision: check(revision.entry()))

    def store(self, revision: Revision, checked: Validation | None = None) -> None:
        """Store a revision under the numbers that it has. `checked` saves replaying it again."""
        self._seal += revisions.store(self.archive, revision)
        self.last_game, self._changed = max(self.last_game, revision.game), True
        if revision.number > 1 and revision.kind != COPY:
            self._deriver.drop(revision.game)
        if revision.kind in (REVISION, COPY):
            self._deriver.store(revision, checked or self.checked(revision))
            self._stored.append(revision.game)

    def typed(self, game: Game, source: str, origin: str = revisions.NO_FILE) -> tuple[Revision, Validation]:
        """A game that came from no file, ready for `add` or `follow`."""
        checked = check(Entry(validated_copy(game), source=source, number=1, format="json"))
        return revisions.unnumbered(checked, self.now, origin, rules_forced=False), checked

    def add(self, revision: Revision, checked: Validation, filing: Filing = filings.AS_RECORDED) -> int:
        if filing != filings.AS_RECORDED:
            filings.store(self.archive, self.last_game + 1, filing)
        self.store(Revision(self.last_game + 1, 1, *revision[2:]), checked)
        return self.last_game

    def refile(self, game: int, filing: Filing) -> None:
        if filing != filings.of(self.archive, game):
            filings.store(self.archive, game, filing)
            self.derive_again(game)

    def derive_again(self, game: int) -> None:
        history = revisions.history(self.archive, game)
        if history and not revisions.withdrawal_of(history):
            current, self._changed = revisions.current_of(history), True
            self._deriver.drop(game)
            self._deriver.store(current, self.checked(current))

    def add_namesake(self, name: str, theirs: Collection[int] = ()) -> Member:
        """A new member with a spelling that was another's. That one keeps every game under it but `theirs`."""
        archive, key = self.archive, spelling_key(name)
        members = Members(archive)
        if owner := members.owner_of(key):
            unfiled = archive.execute("SELECT spelling, name FROM spelling WHERE id = '' AND member = ''").fetchall()
            numbers = ", ".join(str(number) for number, text in unfiled if spelling_key(text) == key)
            games = {game for (game,) in archive.execute(f"SELECT game FROM seat WHERE spelling IN ({numbers})")}
            for history in revisions.withdrawn_histories(archive):
                record = revisions.current_of(history).read()
                if any(spelling_key(record.read_player(seat).name) == key for seat in record.players):
                    games.add(history[0].game)
            for game in sorted(games.difference(theirs)):
                filing = filings.of(archive, game)
                self.refile(game, filing._replace(members={key: owner.key, **filing.members}))
        return members.add(name, is_enrolled=not theirs)

    def follow(self, history: list[Revision], revision: Revision, checked: Validation | None = None) -> int:
        """Put a revision at the end of a game's history. Returns its number."""
        last, filing = history[-1], filings.of(self.archive, history[-1].game)
        if revision.kind == REVISION and (filing.round, filing.table) != (None, None):
            self.refile(
                last.game, filings.after_correction(filing, revisions.current_of(history).read(), revision.read())
            )
        self.store(
            revision._replace(game=last.game, number=last.number + 1, added=after(last.added, self.now)), checked
        )
        return last.number + 1

    def rewrite(self, game: int, old: list[Revision], new: list[Revision]) -> list[Revision]:
        """Give a game a history that has all of its old one, and perhaps more between. Returns it, numbered."""
        new = [revision._replace(game=game, number=number) for number, revision in enumerate(new, 1)]
        if new[: len(old)] != old:
            self._delete(game)
            old = []
        for revision in new[len(old) :]:
            self.store(revision)
        return new

    def withdraw(self, history: list[Revision], by: str, into: int = 0) -> None:
        """Take a game out of the standings, perhaps as a copy of the game `into`."""
        changes = {"kind": MERGED if into else WITHDRAWN, "source": revisions.storable(by), "source_game": into}
        self.follow(history, revisions.current_of(history)._replace(**changes))  # type: ignore[arg-type]

    def _delete(self, game: int) -> None:
        self._seal -= revisions.seal_of(self.archive, "game = ?", game)
        self.archive.execute("DELETE FROM revision WHERE game = ?", (game,))
        self._deriver.drop(game)
        self._changed = True

    def remove(self, games: Iterable[int]) -> None:
        """Delete games with all their revisions. Their numbers are not used again."""
        for game in games:
            for first, digest in list(revisions.stored(self.archive, "game = ? AND number = 1", game)):
                # A damaged game is removed so that a backup can bring it back.
                if first.digest == digest:
                    decisions.decide(self.archive, Kind.REMOVED, identity_of(first), game)
            self._delete(game)
            doubts.forget(self.archive, game)
            self.refile(game, filings.AS_RECORDED)
        self._deriver.drop_stray_lookup_keys()

    def skip_to(self, number: int) -> None:
        """Never give out the numbers up to this one: they were of games since removed."""
        self.last_game, self._changed = max(self.last_game, number), True

    def finish(self, proposes_for_events: bool = True) -> None:
        """Two names at one table are two people. So if a member holds two seats, their other name gets a namesake."""
        if not self._changed:
            return
        stored, self._stored = self._stored, []
        people = self._deriver.finish(proposes_for_events)
        while found := seated_twice(self.archive, people, stored):
            self.add_namesake(found.spelling, found.games if self.is_restoring else stored)
            self.namesakes.append(found)
            people = self._deriver.finish(proposes_for_events)
        self.archive.set("last_game", self.last_game)
        self.archive.reseal(self._seal)
        self._seal, self._changed = 0, False

    def reconsider(self, games: Iterable[int]) -> None:
        """Have `finish` treat these games as changed, as when their players have."""
        games = list(games)
        self._stored, self._changed = self._stored + games, True
        self._deriver.reconsider_events_of(games)
