"""Hold games that turn out to look alike after they were stored, and settle those that are held."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from ukarec.archive import doubts, filings, revisions, sources
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.connection import Archive
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.finding import Finder
from ukarec.archive.likeness import FULLNESS, Likeness
from ukarec.archive.newcomers import Newcomer
from ukarec.archive.outlines import Outline
from ukarec.archive.people import People
from ukarec.archive.revising import ADDED, KNOWN, WITHDRAWN


def stored_newcomer(adder: Adder, people: People, game: int) -> Newcomer:
    current = revisions.current_in(adder.archive, game)
    checked = adder.keeper.checked(current)
    assert checked.replay
    return Newcomer(checked, Outline(current, checked.replay, people, filings.of(adder.archive, game)))


def hold_lookalikes(adder: Adder, games: Iterable[int], may_be: Callable[[int], bool]) -> list[DoubtRow]:
    """Compare these games with those of other sources that pass `may_be`, and hold the later of two that look alike."""
    archive, by_source, raised = adder.archive, defaultdict(list), []
    people = People(archive)
    for game in revisions.not_withdrawn(archive, games):
        by_source[revisions.history(archive, game)[0].file].append(game)
    for key, own in by_source.items():
        finder = Finder(archive, adder.keeper.last_game, may_be, people)
        finder.met.update(own, revisions.standing_for(archive, sources.find(archive, key).games))
        for game in own:
            for two in finder.lookalikes(stored_newcomer(adder, people, game).outline):
                other = two.old_game
                if two.is_exclusive:
                    finder.met.add(other)
                row = DoubtRow(min(game, other), max(game, other), two.reason or "")
                if doubts.record(archive, *row):
                    raised.append(row)
    return raised


class Answer(StrEnum):
    """What an import with held games is."""

    #: Where the two differ, the newcomer is right.
    CORRECTS = "corrects"
    #: That, and the earlier games of its nights that it lacks are withdrawn.
    REPLACES = "replaces"
    #: The same games from another hand. The earlier records stand, unless the newcomer only adds to one.
    SAME = "same"
    MORE = "more"


class HeldImport(NamedTuple):
    """The held games that came in together."""

    #: As in `Revision.origin`.
    origin: str
    source: str
    doubts: list[DoubtRow]

    @property
    def source_key(self) -> str:
        return self.origin.partition(" ")[0]


def held_imports(archive: Archive) -> list[HeldImport]:
    """The earliest first."""
    found: dict[str, HeldImport] = {}
    for row in sorted(doubts.unsettled(archive), key=lambda row: row.other):
        first = revisions.history(archive, row.other)[0]
        found.setdefault(first.origin, HeldImport(first.origin, first.source, [])).doubts.append(row)
    return list(found.values())


def lacking_from(archive: Archive, held: HeldImport) -> list[int]:
    """The games that the earlier sources have on the import's nights, and that it has not.

    One with nothing held lacks games only if it has most of them.
    """
    listed = sources.find(archive, held.source_key).games
    if held.origin.endswith(" -") or not {row.other for row in held.doubts} <= set(listed):
        # A form or a table never stands for a whole night. Of a file imported again since, too little is known.
        return []
    has = revisions.standing_for(archive, listed) | {row.game for row in doubts.open_for(archive, listed)}
    # A copy that was withdrawn by hand still shows that the source has the game which it looked like.
    withdrawn = set(listed).difference(revisions.not_withdrawn(archive, listed))
    has |= {row.game for row in doubts.holding_any_of(archive, withdrawn)}
    keys = sources.keys_of(archive, {*listed, *has, *(row.other for row in doubts.about(archive, has))})
    earlier = sources.on_nights_of(archive, has, keys)
    lacking = earlier - has - {row.other for row in doubts.open_for(archive, earlier)}
    return sorted(lacking) if held.doubts or 2 * len(lacking) < len(earlier) else []


def merge(adder: Adder, keep: int, other: int, by: str) -> None:
    """Count two games as one. What was asked or said of `other` holds for `keep`."""
    archive = adder.archive
    adder.keeper.withdraw(revisions.history(archive, other), by, into=keep)
    kind = revisions.current_in(archive, other).read().kind
    if kind != revisions.current_in(archive, keep).read().kind:
        return
    for row in list(doubts.rows(archive, "game = ?1 OR other = ?1", other)):
        game, held = (keep if number == other else number for number in row[:2])
        if game != held and (row.state == doubts.SEPARATE or not _has_both(archive, game, held)):
            doubts.record(archive, game, held, row.reason, row.state)


def _has_both(archive: Archive, game: int, held: int) -> bool:
    """Whether the held game's source has the other game too, in another row, and so says that they are two."""
    listed = set(sources.find(archive, revisions.history(archive, held)[0].file).games) - {held}
    return game in listed or any(row.other in listed for row in doubts.rows(archive, "game = ?", game))


def _replaces(two: Likeness, corrects: bool) -> bool:
    """Whether a newcomer's record is to stand in place of the one that it resembles."""
    old, new = two.old.game, two.new.game
    if not two.is_same_kind:
        # A bye and a game cannot both be right. Of a game and a tally, the fuller stands.
        return corrects if "bye" in (old.kind, new.kind) else FULLNESS.get(new.kind, 0) > FULLNESS.get(old.kind, 0)
    if corrects:
        tells_less = (old.hands and not new.hands) or (old.date and not new.date)
        return not (tells_less and not two.slips and two.may_be_one_night)
    adds_to_it = len(new.hands) > len(old.hands) or (two.new.replay.finished and not two.old.replay.finished)
    return adds_to_it and two.has_same_players and not two.play.conflicts


def _stay_in_its_event(adder: Adder, two: Likeness) -> None:
    """A record that does not say which night or event it is of leaves its game where it was."""
    old, new = two.old.game, two.new.game
    if (old.date and not new.date) or (old.event and not new.event and not two.days_apart):
        event = adder.archive.value("SELECT filed_as FROM game WHERE game = ?", two.old_game)
        adder.keeper.refile(two.old_game, filings.of(adder.archive, two.old_game)._replace(event=event))


def _settle_as_one(adder: Adder, finder: Finder, row: DoubtRow, corrects: bool) -> None:
    history, new = finder.history(row.game), stored_newcomer(adder, finder.people, row.other)
    two = finder.compare(current := revisions.current_of(history), new.outline)
    by = "merged as a correction" if corrects else "merged as the same game"
    if not (two and _replaces(two, corrects)):
        adder.done(Outcome(KNOWN, row.game, new.checked))
        merge(adder, row.game, row.other, by)
    elif two.is_same_kind:
        _stay_in_its_event(adder, two)
        adder.merge(finder, new, history, follow=corrects)
        merge(adder, row.game, row.other, by)
    else:
        leaving = adder.keeper.checked(current)
        adder.done(Outcome(WITHDRAWN, row.game, leaving, before=leaving))
        merge(adder, row.other, row.game, by)


def _move_to_one_event(adder: Adder, held: HeldImport) -> None:
    """An import that is of an earlier one's games is of its event too, whatever it calls it."""
    archive, query = adder.archive, "SELECT night, filed_as FROM game WHERE game = ?"
    events: dict[str, set[str]] = defaultdict(set)
    for row in held.doubts:
        theirs, ours = (archive.execute(query, (game,)).fetchone() for game in row[:2])
        if theirs and ours:
            events[ours[0]].add(theirs[1] if theirs[0] != ours[0] else "")
    for game in revisions.not_withdrawn(archive, sources.find(archive, held.source_key).games):
        keys = events[archive.value(query, game)]
        if len(keys) == 1 and all(keys) and revisions.history(archive, game)[0].origin == held.origin:
            adder.keeper.refile(game, filings.of(archive, game)._replace(event=min(keys)))


def settle(adder: Adder, held: HeldImport, answer: Answer, dropped: Iterable[int] = ()) -> None:
    """REPLACES also withdraws the games `dropped` from other nights of the import's own source."""
    archive, finder = adder.archive, Finder(adder.archive, adder.keeper.last_game)
    # An earlier answer may have settled some of its doubts, or passed them on to other games.
    held = held._replace(doubts=doubts.open_for(archive, (row.other for row in held.doubts)))
    lacking = [*lacking_from(archive, held), *dropped] if answer is Answer.REPLACES else []
    if answer is Answer.SAME:
        _move_to_one_event(adder, held)
    for row in held.doubts:
        if answer is Answer.MORE:
            doubts.separate(archive, row.game, row.other)
        elif len(revisions.not_withdrawn(archive, row[:2])) == 2:
            _settle_as_one(adder, finder, row, corrects=answer is not Answer.SAME)
    for game in revisions.not_withdrawn(archive, (row.other for row in held.doubts)):
        adder.done(Outcome(ADDED, game, adder.keeper.checked(revisions.current_in(archive, game))))
    for game in revisions.not_withdrawn(archive, lacking):
        adder.withdraw(game, held.source)
    adder.finish()
