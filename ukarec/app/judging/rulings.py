"""Add a referee's decision to a hand. The moves are left untouched."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ukarec.analysis.audit.report import audit_hand, with_explanations
from ukarec.app.notices import Notice
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.choosing import chosen_games, chosen_hands
from ukarec.engine.table import table_for
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.values import read_score
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, counted, quoted
from ukarec.model.findings import RULES_NEEDED
from ukarec.model.record import KIND_PHRASES, Game, Ruling
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text


class RulingRequest(NamedTuple):
    """A decision as the referee gives it."""

    #: Needed only if the game has several hands.
    hand: int | None = None
    #: Such as `0-2` or `EW=2`. None awards what the audit suggests.
    points: str | None = None
    by: str | None = None
    reason: str | None = None
    #: The moves that it settles, if not all.
    moves: Sequence[int] = ()
    #: Whether it may replace a ruling that the hand already has.
    replacing: bool = False


class RuledGame(NamedTuple):
    game: Game
    hand: int
    #: In words: `2 to Ben & Mere`.
    award: str
    #: What the audit would have checked on the table before its suggested points were awarded.
    unchecked: Sequence[str] = ()


def rule(replay: Replay, request: RulingRequest) -> RuledGame:
    """A copy of the game with the ruling added."""
    if not replay.hands:
        what = KIND_PHRASES.get(replay.game.kind, "a game with no hands recorded")
        raise UkarecError(f"A ruling is on one hand, but this is {what}. Correct its score in the source instead.")
    hands = chosen_hands(replay, request.hand)
    if len(hands) != 1 or hands[0].record.gap:
        raise UkarecError("Say which recorded hand the ruling is for.", suggestion=Suggestion("hand"))
    [hand] = hands
    _check(hand, request)
    points, unchecked = (_typed_points(hand.game, request.points), []) if request.points else _suggestion(hand)
    game, table = replay.game.model_copy(update={"hands": list(replay.game.hands)}), table_for(replay.game.rules)
    ruling = Ruling(points=points, by=request.by, reason=request.reason, moves=list(request.moves) or None)
    game.hands[hand.number - 1] = hand.record.model_copy(update={"ruling": ruling})
    return RuledGame(game, hand.number, award_text(game, table, table.as_points(points)), unchecked)


def rule_in_batch(batch: Batch, pick: str | None, request: RulingRequest) -> tuple[list[Game], RuledGame]:
    """All of a batch's games, with the picked one ruled, and that one. It is refused if a copy would lose anything."""
    entries = list(batch)
    chosen = set(map(id, chosen_games((checked.entry for checked in entries), pick, batch.notify)))
    picked = [checked for checked in entries if id(checked.entry) in chosen]
    if len(picked) != 1:
        raise UkarecError(f"{batch.names[0]} has {counted(len(entries), 'game')}.", suggestion=Suggestion("game"))
    if asked := [found for one in entries for found in one.findings if found.code == RULES_NEEDED]:
        raise UkarecError(asked[0].message, suggestion=asked[0].suggestion)
    unread = [(one.entry.number, found) for one in entries for found in one.findings if found.code == "malformed"]
    if lost := [number for number, finding in unread if finding.severity == "error"]:
        raise UkarecError(
            f"Game {lost[0]} cannot be read whole, so a copy would lose it.", suggestion=Suggestion("validate")
        )
    assert picked[0].replay
    ruled = rule(picked[0].replay, request)
    for check in ruled.unchecked:
        batch.notify(Notice(f"The suggested points rest on the record being right. {check}"))
    for _, finding in unread:
        batch.notify(Notice(f"Line {finding.line}: {finding.message}" if finding.line else finding.message))
    return [ruled.game if one is picked[0] else one.replay.game for one in entries if one.replay], ruled


def _check(hand: HandReplay, request: RulingRequest) -> None:
    if hand.record.ruling and not request.replacing:
        raise UkarecError(f"Hand {hand.number} already has a ruling.", suggestion=Suggestion("replace"))
    if missing := [move for move in request.moves if not 0 < move <= len(hand.record.moves)]:
        raise UkarecError(f"There is no move {max(missing)}: the hand has {counted(len(hand.record.moves), 'move')}.")
    for what, text, most in (
        ("The referee's name", request.by, limits.NAME_CHARACTERS),
        ("The reason", request.reason, limits.TEXT_CHARACTERS),
    ):
        if text and len(text) > most:
            raise UkarecError(f"{what} is past the limit of {most:,} characters. Shorten it.")
        if text and text != text.encode(errors="replace").decode():
            raise UkarecError(f"{what} has a character that did not arrive as text. Retype it.")


def _suggestion(hand: HandReplay) -> tuple[dict[str, int], list[str]]:
    """The points by side that the audit suggests as if the hand had no ruling yet, and its first check."""
    table = table_for(hand.game.rules)
    unruled = HandReplay(table, hand.game, hand.record.model_copy(update={"ruling": None}), hand.number)
    audit = with_explanations(audit_hand(unruled))
    if (points := audit.remedy.points) is None:
        raise UkarecError(f"The audit suggests no points for hand {hand.number}.", suggestion=Suggestion("points"))
    return table.by_side(points), audit.check_first[:1]


def _typed_points(game: Game, text: str) -> dict[str, int]:
    sides = game.rules.sides
    with suppress(UkarecError):
        given = read_score(text, game.rules, SeatNames(game.players))
        if given and max(map(abs, given.values())) <= limits.POINTS:
            return dict.fromkeys(sides, 0) | given
    example = "-".join(["0"] * (len(sides) - 1) + ["2"])
    raise UkarecError(f"{quoted(text)} is not points. Write {'-'.join(sides)} like {example}, or {sides[-1]}=2.")
