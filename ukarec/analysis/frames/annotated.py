"""Each hand's frames, with the findings, comments and other lines that are shown beside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ukarec.analysis.frames.lines import line_frames
from ukarec.analysis.frames.table import FaultMark, Frame, frames_of, move_clause
from ukarec.analysis.validation import Validation
from ukarec.engine.table import TRICKS
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, counted
from ukarec.model.findings import Finding
from ukarec.model.record import Game, Line, Note
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text

#: Sentences by move number; 0 is the deal.
Remarks = Mapping[int, Sequence[str]]
Score = dict[str, int] | None

_AT_THE_DEAL = ("wrong_dealer", "hand_after_game_end")
_GRADES = {"!!": "brilliant", "!": "good", "!?": "interesting", "?!": "doubtful", "?": "mistake", "??": "blunder"}
_FINDINGS = {"error": "Error", "warning": "Warning", "note": "Noted"}
_ENDINGS = {
    "time": "Time was called",
    "forfeit": "The game was forfeited",
    "conceded": "The game was conceded",
    "ruling": "A ruling ended the game",
    "abandoned": "The game was abandoned",
    "reported": "The winner was reported",
}
_KINDS = {
    "bye": "This is a bye, not a game.",
    "fixture": "This game has not been played yet.",
    "tally": "These are one side's points. Its opponents are not known.",
    "total": "These are one side's points for a whole night.",
}
# No hand that is really played has more moves. Each frame is worked out afresh, so a longer one costs far more.
_ORDINARY_MOVES = 40


class Aside(NamedTuple):
    """Something said beside a frame. `kind` is `finding`, `comment`, `result`, or `line` with the line's number."""

    kind: str
    label: str
    text: str
    line: int = 0


@dataclass
class Timeline:
    """Frames to step through, and the asides by frame."""

    frames: list[Frame]
    asides: dict[int, list[Aside]] = field(default_factory=lambda: defaultdict(list))

    def add(self, frame: int, *asides: Aside) -> None:
        """Show these beside a frame, or beside the last if there are too few."""
        self.asides[min(frame, len(self.frames) - 1)] += asides


@dataclass
class AnnotatedHand:
    """One hand. Frame k of its timeline follows move k, and one more frame gives the result."""

    number: int
    #: What the list of hands calls it, in place of its dealer.
    title: str
    timeline: Timeline
    dealer: str = ""
    turn_up: str = ""
    score_before: Score = None
    score_after: Score = None
    #: By number from 1: the frame that offers the line, and the line from where it branches off.
    lines: dict[int, tuple[int, Timeline]] = field(default_factory=dict)


def fits_a_page(hands: Sequence[HandReplay]) -> bool:
    """Whether these hands are within the limits of a page. Each alternative line counts as a hand, from the deal."""
    lengths = [len(hand.record.moves) for hand in hands]
    lengths += [line.move + len(line.moves) for hand in hands for line in hand.record.lines]
    excess = sum(max(length - _ORDINARY_MOVES, 0) for length in lengths)
    return sum(lengths) <= limits.PAGE_MOVES and excess <= limits.PAGE_MOVES_IN_LONG_HANDS


def annotate_hands(
    checked: Validation, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], viewer: str | None = None
) -> list[AnnotatedHand]:
    """Annotate the chosen hands. The game's result, and findings about the whole game, come after its last hand."""
    replay = checked.replay
    assert replay
    if not fits_a_page(hands):
        raise UkarecError(
            f"A page is limited to {limits.PAGE_MOVES:,} moves, of which {limits.PAGE_MOVES_IN_LONG_HANDS:,} may come "
            f"after a hand's {_ORDINARY_MOVES}th. Show one hand at a time.",
            suggestion=Suggestion("hand"),
        )
    findings = defaultdict(list)
    for finding in checked.findings:
        findings[finding.hand].append(finding)
    shown = [annotate_hand(hand, findings[hand.number], remarks.get(hand.number, {}), viewer) for hand in hands]
    for annotated in shown:
        annotated.score_before = replay.score_before(annotated.number)
    shown = shown or [AnnotatedHand(0, "No hands", Timeline([Frame("No hands were recorded.")]))]
    last = shown[-1]
    if last.number == len(replay.hands):
        last.score_after = replay.score if replay.score_known else None
        result = Aside("result", "Game", _game_result(replay))
        last.timeline.add(len(last.timeline.frames), result, *map(_finding, findings[None]))
    return shown


def annotate_hand(
    hand: HandReplay, findings: Sequence[Finding], remarks: Remarks, viewer: str | None = None
) -> AnnotatedHand:
    record = hand.record
    marks = [] if viewer else [FaultMark(found.move, found.seat, found.evidence) for found in findings]
    if frames := frames_of(hand, marks, viewer):
        frames.append(replace(frames[-1], caption=hand_result(hand), turn="", tricks_won=_tricks_won(hand, frames[-1])))
    timeline = Timeline(frames or [Frame("One or more hands were not recorded.")])
    end, dealer = len(timeline.frames) - 1, hand.dealer or ""
    title = "Not recorded" if record.gap else ""
    annotated = AnnotatedHand(hand.number, title, timeline, dealer, record.turn_up or "", score_after=hand.score)
    for finding in findings:
        move = 0 if finding.code in _AT_THE_DEAL else finding.move or end
        # A finding may name a card that has yet to be played, so a player's own page keeps it for the end.
        timeline.add(end if viewer else move, _finding(finding))
    _add_notes(timeline, record.notes)
    for move, sentences in remarks.items():
        timeline.add(
            move, *(Aside("comment", "Hindsight, with every card on view", sentence) for sentence in sentences)
        )
    for number, line in enumerate(record.lines, 1):
        _add_line(annotated, hand, number, line)
    timeline.add(end, *_closing(hand, viewer))
    return annotated


def _finding(finding: Finding) -> Aside:
    return Aside("finding", _FINDINGS[finding.severity], finding.message)


def _comment(note: Note) -> Aside:
    return Aside("comment", f"Comment: {note.grade} {_GRADES[note.grade]}" if note.grade else "Comment", note.text)


def _add_notes(timeline: Timeline, notes: Sequence[Note]) -> None:
    for note in notes:
        if note.text or note.grade:
            timeline.add(note.move or 0, _comment(note))


def _in_words(game: Game, moves: Sequence[str], viewer: str | None = None) -> str:
    return ", ".join(move_clause(game.seat_labels(), move, viewer) for move in moves) + "."


def _add_line(annotated: AnnotatedHand, hand: HandReplay, number: int, line: Line) -> None:
    game, offered_at = hand.game, min(line.move, len(annotated.timeline.frames) - 1)
    frames, asides = line_frames(hand, annotated.timeline.frames[0], line), annotated.timeline.asides[offered_at]
    if len(frames) < 2:
        asides += [Aside("comment", "Another line", _in_words(game, line.moves))] if line.moves else []
        asides += map(_comment, line.notes)
        return
    timeline = Timeline([replace(frames[0], caption="The line starts here."), *frames[1:]])
    _add_notes(timeline, line.notes)
    if rest := line.moves[len(frames) - 1 :]:
        timeline.add(len(frames), Aside("comment", "The line goes on", _in_words(game, rest)))
    annotated.lines[number] = (offered_at, timeline)
    label = f"Another line, of {counted(len(line.moves), 'move')}"
    asides.append(Aside("line", label, f"Suppose {move_clause(game.seat_labels(), line.moves[0])}.", number))


def _tricks_won(hand: HandReplay, last: Frame) -> Score:
    """The tricks at the end of a hand, with those that were claimed or that only its summary counts."""
    rules, tricks = hand.game.rules, hand.maker_tricks
    if hand.maker is None or tricks is None or hand.unplayed or len(rules.sides) > 2:
        return last.tricks_won
    return {side: tricks if hand.maker in side else TRICKS - tricks for side in rules.sides}


def hand_result(hand: HandReplay) -> str:
    """How a hand came out at the table, before any ruling."""
    earned = hand.computed if hand.record.ruling else hand.counted
    if not hand.has_result and earned is None:
        return "The result of this hand is not known."
    told = hand.description
    starts_with_a_name = hand.maker and hand.has_result and not hand.unplayed
    told = told if starts_with_a_name else told[0].upper() + told[1:]
    if hand.unplayed or earned is None:
        return f"{told}."
    return f"{told}: {award_text(hand.game, hand.table, earned)}."


def _closing(hand: HandReplay, viewer: str | None) -> Iterator[Aside]:
    if rest := hand.record.moves[hand.followed :]:
        yield Aside("comment", "Recorded, but could not be followed", _in_words(hand.game, rest, viewer))
    if (ruling := hand.record.ruling) and hand.counted is not None:
        award = award_text(hand.game, hand.table, hand.counted)
        label = f"Ruling by {ruling.by}" if ruling.by else "Ruling"
        yield Aside("result", label, f"The hand scores {award}. {ruling.reason or ''}".strip())


def _game_result(replay: Replay) -> str:
    game = replay.game
    if game.kind in _KINDS:
        return _KINDS[game.kind]
    sentences = [_ENDINGS[game.result.reason]] if game.result else []
    if replay.winner:
        sentences.append(f"{game.side_label(replay.winner)} won the game")
    elif not game.result:
        drawn = "The game was drawn" if replay.score_known else "The game is over"
        sentences.append(drawn if replay.finished else "The record stops before the end of the game")
    if not replay.score_known:
        sentences.append("Some points were not recorded")
    return ". ".join(sentences) + "."
