"""A game as it is told: each hand's frames, with what is said beside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ukarec.checked import Checked
from ukarec.engine.table import TRICKS
from ukarec.errors import counted
from ukarec.findings import Finding
from ukarec.frames.lines import line_frames
from ukarec.frames.table import Frame, Mark, did, frames_of
from ukarec.record import Game, Line, Note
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
}


class Aside(NamedTuple):
    """Something said beside a frame. `kind` is `finding`, `comment`, `result`, or `line` with the line's number."""

    kind: str
    label: str
    text: str
    line: int = 0


@dataclass
class Reel:
    """Frames to step through, and the asides by frame."""

    frames: list[Frame]
    asides: dict[int, list[Aside]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class Chapter:
    """One hand. Frame k of its reel follows move k, and one more frame gives the result."""

    number: int
    #: What the list of hands calls it, which gives nothing away.
    title: str
    reel: Reel
    dealer: str = ""
    turn_up: str = ""
    score_before: Score = None
    score_after: Score = None
    #: By number from 1: the frame that offers the line, and the line from where it branches off.
    lines: dict[int, tuple[int, Reel]] = field(default_factory=dict)


def chapters_of(
    checked: Checked, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], viewer: str | None = None
) -> list[Chapter]:
    """The chosen hands. The game's result, and findings about the whole game, come after its last hand."""
    replay = checked.replay
    assert replay
    findings = _findings_by_hand(checked)
    chapters = [
        chapter_of(hand, findings[hand.number], remarks.get(hand.number, {}), viewer, replay.score_before(hand.number))
        for hand in hands
    ]
    if not hands:
        score = replay.score if replay.score_known else None
        chapters = [Chapter(0, "No hands", Reel([Frame("No hands were recorded.")]), score_after=score)]
    last = chapters[-1]
    if last.number == len(replay.hands):
        last.score_after = replay.score if replay.score_known else None
        closing = [Aside("result", "Game", _game_result(replay)), *map(_finding, findings[None])]
        last.reel.asides[len(last.reel.frames) - 1] += closing
    return chapters


def _findings_by_hand(checked: Checked) -> dict[int | None, list[Finding]]:
    findings = defaultdict(list)
    for finding in checked.findings:
        findings[finding.hand].append(finding)
    return findings


def _marks_of(findings: Sequence[Finding]) -> list[Mark]:
    return [Mark(finding.move, finding.seat, finding.evidence) for finding in findings]


def chapter_of(
    hand: HandReplay,
    findings: Sequence[Finding],
    remarks: Remarks,
    viewer: str | None = None,
    score_before: Score = None,
) -> Chapter:
    record = hand.record
    if record.gap:
        reel = Reel([Frame("One or more hands were not recorded.")])
    else:
        reel = Reel(frames_of(hand, [] if viewer else _marks_of(findings), viewer))
        reel.frames.append(
            replace(reel.frames[-1], caption=hand_result(hand), turn="", tricks_won=_tricks_won(hand, reel))
        )
    end, dealer = len(reel.frames) - 1, hand.dealer or ""
    title = "Not recorded" if record.gap else hand.game.seat_label(dealer) if dealer else ""
    chapter = Chapter(hand.number, title, reel, dealer, record.turn_up or "", score_before, hand.score)
    for finding in findings:
        move = 0 if finding.code in _AT_THE_DEAL else finding.move or end
        # A finding may name a card that has yet to be played, so a player's own page keeps it for the end.
        reel.asides[end if viewer else min(move, end)].append(_finding(finding))
    _add_notes(reel, record.notes)
    for move, sentences in remarks.items():
        reel.asides[min(move, end)] += [Aside("comment", "Analysis", sentence) for sentence in sentences]
    for number, line in enumerate(record.lines, 1):
        _add_line(chapter, hand, number, line)
    reel.asides[end] += _closing(hand, viewer)
    return chapter


def _finding(finding: Finding) -> Aside:
    return Aside("finding", _FINDINGS[finding.severity], finding.message)


def _comment(note: Note) -> Aside:
    return Aside("comment", f"Comment: {note.grade} {_GRADES[note.grade]}" if note.grade else "Comment", note.text)


def _add_notes(reel: Reel, notes: Sequence[Note]) -> None:
    for note in notes:
        if note.text or note.grade:
            reel.asides[min(note.move or 0, len(reel.frames) - 1)].append(_comment(note))


def _told(game: Game, moves: Sequence[str], viewer: str | None = None) -> str:
    return ", ".join(did(game, move, viewer) for move in moves) + "."


def _add_line(chapter: Chapter, hand: HandReplay, number: int, line: Line) -> None:
    game, offered_at = hand.game, min(line.move, len(chapter.reel.frames) - 1)
    frames, asides = line_frames(hand, chapter.reel.frames[0], line), chapter.reel.asides[offered_at]
    if len(frames) < 2:
        asides += [Aside("comment", "Another line", _told(game, line.moves))] if line.moves else []
        asides += map(_comment, line.notes)
        return
    reel = Reel([replace(frames[0], caption="The line starts here."), *frames[1:]])
    _add_notes(reel, line.notes)
    if rest := line.moves[len(frames) - 1 :]:
        reel.asides[len(frames) - 1].append(Aside("comment", "The line goes on", _told(game, rest)))
    chapter.lines[number] = (offered_at, reel)
    label = f"Another line, of {counted(len(line.moves), 'move')}"
    asides.append(Aside("line", label, f"Suppose {did(game, line.moves[0])}.", number))


def _tricks_won(hand: HandReplay, reel: Reel) -> Score:
    """The tricks at the end of a hand, with those that were claimed or that only its summary counts."""
    rules, tricks = hand.game.rules, hand.maker_tricks
    if hand.maker is None or tricks is None or hand.unplayed or len(rules.sides) > 2:
        return reel.frames[-1].tricks_won
    return {side: tricks if hand.maker in side else TRICKS - tricks for side in rules.sides}


def hand_result(hand: HandReplay) -> str:
    """How a hand came out at the table, before any ruling."""
    earned = hand.computed if hand.record.ruling else hand.counted
    if not hand.has_result and earned is None:
        return "The result of this hand is not known."
    told = hand.description
    told = told.replace("the", "The", 1) if told.startswith(("the hand ", "the makers ", "the tricks ")) else told
    if hand.unplayed or earned is None:
        return f"{told}."
    return f"{told}: {award_text(hand.game, hand.walk.auction.table, earned)}."


def _closing(hand: HandReplay, viewer: str | None) -> Iterator[Aside]:
    if rest := hand.record.moves[hand.walk.followed :]:
        yield Aside("comment", "Recorded, but could not be followed", _told(hand.game, rest, viewer))
    if (ruling := hand.record.ruling) and hand.counted is not None:
        award = award_text(hand.game, hand.walk.auction.table, hand.counted)
        label = f"Ruling by {ruling.by}" if ruling.by else "Ruling"
        yield Aside("result", label, f"The hand scores {award}. {ruling.reason or ''}".strip())


def _game_result(replay: Replay) -> str:
    game = replay.game
    sentences = [_ENDINGS[game.result.reason]] if game.result else []
    if replay.winner:
        sentences.append(f"{game.side_label(replay.winner)} won the game")
    elif not game.result:
        drawn = "The game was drawn" if replay.score_known else "The game is over"
        sentences.append(drawn if replay.finished else "The record stops before the end of the game")
    if not replay.score_known:
        sentences.append("Some points were not recorded")
    return ". ".join(sentences) + "."
