"""What a second copy of a game does to the stored one."""

from ukarec.archive import revisions
from ukarec.archive.comparison import REMARK, RULES, THE_GAME, TITLE, RecordComparison, is_an_export
from ukarec.archive.finding import Finder
from ukarec.archive.outlines import Outline
from ukarec.archive.revisions import Revision
from ukarec.model.findings import Finding
from ukarec.replayer.game import Replay

ADDED, REVISED, KEPT_ASIDE, KNOWN, WITHDRAWN = "added", "revised", "kept_aside", "known", "withdrawn"


def _compared(finder: Finder, old: Revision, new: Outline) -> RecordComparison:
    """Under the old one's rules, unless the newcomer's were stated or asked for."""
    two = finder.compare(old, new)
    assert two
    is_foreign = new.revision.format == "egn" != old.format and new.revision.states_rules
    return two.play if new.has_default_rules or is_foreign else RecordComparison(two.old.replay, new.replay, two.names)


def _errors(replay: Replay) -> int:
    return sum(finding.severity == "error" for finding in replay.findings)


def _slips(findings: list[Finding]) -> int:
    return sum(finding.severity != "note" for finding in findings)


def _mends_a_slip(new: Outline, history: list[Revision]) -> bool:
    """A sheet's row can be put right without changing the game that was read from it."""
    current = revisions.current_of(history)
    return (
        (current.record, current.format) == (new.revision.record, new.revision.format)
        and bool(current.findings)
        and _slips(new.revision.entry().findings) < _slips(current.entry().findings)
        and all(old.source_text != new.revision.source_text for old in history)
    )


def action_for(new: Outline, history: list[Revision], finder: Finder) -> str:
    """A richer or corrected copy is a revision. A poorer one never displaces the current record."""
    current = revisions.current_of(history)
    if any(old.record == new.revision.record for old in history):
        return REVISED if _mends_a_slip(new, history) else KNOWN
    if any(_compared(finder, old, new).is_equivalent for old in history if old.record != current.record):
        return KNOWN
    if new.revision.format != current.format and is_an_export(current.read(), new.replay, new.revision.format):
        return KNOWN
    return _action_for_change(new, current, _compared(finder, current, new))


def _action_for_change(new: Outline, current: Revision, change: RecordComparison) -> str:
    if new.game.kind == "fixture" and change.old.game.kind != "fixture":
        return KNOWN
    if new.replay.finished and not change.old.finished:
        return REVISED
    if change.changes(*THE_GAME):
        return KEPT_ASIDE if change.is_much_poorer else REVISED
    if change.loses_play:
        # Taking out a hand that was written twice is a correction too, but cutting a game short is not.
        if _errors(new.replay) < _errors(change.old) and new.replay.finished and not change.is_much_poorer:
            return REVISED
        return KEPT_ASIDE if change.changes(REMARK) else KNOWN
    if change.changes(RULES):
        return REVISED
    if change.changes(REMARK):
        return KEPT_ASIDE if change.loses_anything else REVISED
    return REVISED if change.changes(TITLE) and current.file == new.revision.file else KNOWN


def action_to_follow(new: Outline, history: list[Revision], finder: Finder) -> str:
    """The action when the archive must follow the source. Only a fuller record from elsewhere that agrees can stay."""
    current = revisions.current_of(history)
    if revisions.withdrawal_of(history):
        return ADDED
    if current.record == new.revision.record:
        return action_for(new, history, finder)
    change = _compared(finder, current, new)
    if current.file == new.revision.file:
        is_same = change.is_equivalent and not change.loses_anything and not change.changes(TITLE)
        return KNOWN if is_same else REVISED
    return REVISED if change.differs(*THE_GAME) else action_for(new, history, finder)
