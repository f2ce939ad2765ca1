"""Take in the games of a backup or of another archive, with their histories and what was settled about them."""

from collections.abc import Iterable

from ukarec.analysis.validation import check
from ukarec.archive import doubts, people, revisions
from ukarec.archive.adding import ADDED, Adder, Outcome
from ukarec.archive.backup import Head
from ukarec.archive.club_text import club_text, set_club_text
from ukarec.archive.database import UNDOUBTED
from ukarec.archive.matching import Matcher
from ukarec.archive.newcomers import Newcomer
from ukarec.archive.revisions import COPY, MERGED, REVISION, Revision


def restore(adder: Adder, head: Head, histories: Iterable[list[Revision]]) -> None:
    """Into a new archive, exactly. Into one with games, those it lacks are added under new numbers."""
    archive, keeper = adder.archive, adder.keeper
    people.adopt(archive, head.aliases)
    if head.club is not None and club_text(archive) is None:
        set_club_text(archive, head.club)
    matcher = Matcher(archive, adder.options, keeper.last_game)
    numbers: dict[int, int] = {}
    merged = []
    for history in histories:
        if matcher.before and any(revision.kind == MERGED for revision in history):
            # The game that it was merged into may not have its new number yet.
            merged.append(history)
        else:
            numbers[history[0].game] = _take(adder, matcher, history)
    for history in merged:
        moved = [
            one._replace(source_game=numbers.get(one.source_game, 0)) if one.kind == MERGED else one for one in history
        ]
        numbers[history[0].game] = _take(adder, matcher, moved)
    for row in head.doubts:
        if row.game in numbers and row.other in numbers:
            doubts.record(archive, numbers[row.game], numbers[row.other], row.reason, row.state)
    if head.is_version_1:
        archive.set(UNDOUBTED, True)
    if not matcher.before:
        keeper.skip_to(head.last_game)


def _take(adder: Adder, matcher: Matcher, history: list[Revision]) -> int:
    records = [one for one in history if one.kind in (REVISION, COPY)]
    copies = {one.number: Newcomer.of(check(one.entry()), one, matcher.aliases) for one in records}
    current = copies[revisions.current_of(history).number]
    if game := _stored_as(matcher, copies.values()):
        matcher.met.add(game)
        for new in copies.values():
            adder.merge(matcher, new, matcher.history(game))
        return game
    game = adder.keeper.last_game + 1 if matcher.before else history[0].game
    for revision in history:
        copy = copies.get(revision.number)
        adder.keeper.store(revision._replace(game=game), *((copy.checked, copy.keys.stored) if copy else ()))
    if not revisions.withdrawal_of(history):
        resembles, reason = _doubt(matcher, current)
        if resembles:
            doubts.record(adder.archive, resembles, game, reason)
        adder.done(Outcome(ADDED, game, current.checked, resembles, reason=reason))
    return game


def _stored_as(matcher: Matcher, copies: Iterable[Newcomer]) -> int | None:
    for new in copies:
        for game in matcher.earlier(new):
            # A revision that differs only in its numbers is the very same one, typed in or not.
            if any(old[3:] == new.revision[3:] or matcher.is_one_game(old, new) for old in matcher.history(game)):
                return game
    return None


def _doubt(matcher: Matcher, new: Newcomer) -> tuple[int | None, str]:
    for history in filter(None, map(matcher.history, matcher.earlier(new))):
        if not revisions.withdrawal_of(history) and (reason := matcher.doubt_about(revisions.current_of(history), new)):
            return history[0].game, reason
    return None, ""
