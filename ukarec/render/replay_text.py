"""A game as text, hand by hand or one step at a time."""

from collections.abc import Iterator, Mapping, Sequence

from ukarec.cards import SUIT_NAMES, card_label
from ukarec.checked import Checked
from ukarec.findings import Finding
from ukarec.knowledge.holding import HeldCard
from ukarec.moves import CARD_PLAY_VERBS, describe_move, parse_move
from ukarec.record import Game, Note
from ukarec.render.findings_text import finding_line, result_line, score_line
from ukarec.render.terminal import Style, padded, printable, width_of
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.steps import PlayedCard, Step, tricks_of
from ukarec.replayer.wording import award_text

#: Remarks on a hand by move number; 0 is the deal.
Remarks = Mapping[int, Sequence[str]]

LEGEND = "Cards in (brackets) were deduced, those in [square brackets] may have been discarded, and ?? is unknown."
_MARKS = {"deduced": "({})", "maybe": "[{}]"}


def _card(card: HeldCard | PlayedCard) -> str:
    return _MARKS.get(card.status, "{}").format(card_label(card.card))


def _did(game: Game, text: str) -> str:
    return f"{game.seat_label(text[0])} {describe_move(parse_move(text))}"


def _note(note: Note) -> str:
    return " ".join(filter(None, ["Note:", note.grade and f"[{note.grade}]", " ".join(note.text.split())]))


def _hands(game: Game, step: Step) -> Iterator[str]:
    labels = {seat: printable(f"{seat} {game.seat_label(seat)}") for seat in step.cards}
    width = max(map(width_of, labels.values()))
    for seat, cards in step.cards.items():
        out = "  sitting out" if seat in step.sitting_out else ""
        yield f"  {padded(labels[seat], width)}  {' '.join(map(_card, cards))}{out}"


def _trick(game: Game, number: int, cards: Sequence[PlayedCard], winner: str | None) -> str:
    won = f" - won by {game.seat_label(winner)}" if winner else ""
    return f"  Trick {number}: " + ", ".join(f"{game.seat_label(card.seat)} {_card(card)}" for card in cards) + won


def _heading(hand: HandReplay) -> str:
    facts = [f"{hand.game.seat_label(hand.dealer)} deals"] if hand.dealer else []
    facts += [f"turn-up {card_label(hand.record.turn_up)}"] if hand.record.turn_up else []
    return f"Hand {hand.number}" + (": " + ", ".join(facts) if facts else "")


def _contract(game: Game, step: Step) -> str:
    made = f", made by {game.seat_label(step.maker)}" if step.maker else ""
    return f"  Trump: {SUIT_NAMES[step.trump] if step.trump else 'not recorded'}{made}"


def _result(hand: HandReplay) -> Iterator[str]:
    game, table, ruling = hand.game, hand.walk.auction.table, hand.record.ruling
    earned = hand.computed if ruling else hand.counted
    points = "" if hand.unplayed else ": " + (award_text(game, table, earned) if earned else "no score yet")
    yield f"  Result: {hand.description}{points}" if hand.has_result or earned else "  Result: not known"
    if ruling and hand.counted:
        by, reason = f" by {ruling.by}" if ruling.by else "", f" ({ruling.reason})" if ruling.reason else ""
        yield f"  Ruling{by}: {award_text(game, table, hand.counted)}{reason}"
    if hand.score:
        yield f"  Score: {score_line(game, hand.score)}"


def _asides(
    hand: HandReplay, moves: Sequence[int], findings: Sequence[Finding], remarks: Remarks, style: Style
) -> Iterator[str]:
    """The findings, notes, remarks and other lines that belong to these moves."""
    yield from ("    " + finding_line(finding, style) for finding in findings if finding.move in moves)
    for move in moves:
        yield from (style.line(f"    {_note(note)}") for note in hand.record.notes if (note.move or 0) == move)
        yield from (style.line(f"    {remark}") for remark in remarks.get(move, ()))
        for line in (line for line in hand.record.lines if line.move == move):
            yield style.line(f"    Instead, from move {move}: {', '.join(line.moves)}", dim=True)
            yield from (style.line(f"      {_note(note)}", dim=True) for note in line.notes)


def hand_lines(hand: HandReplay, findings: Sequence[Finding], remarks: Remarks, style: Style) -> Iterator[str]:
    game, moves, steps = hand.game, hand.record.moves, hand.steps()
    if hand.record.gap:
        yield style.line(f"Hand {hand.number}: one or more hands were not recorded", bold=True)
        yield from ("    " + finding_line(finding, style) for finding in findings)
        return
    yield style.line(_heading(hand), bold=True)
    if any(card.status != "unknown" for cards in steps[0].cards.values() for card in cards):
        yield from map(style.line, _hands(game, steps[0]))
    yield from _asides(hand, [0], [], remarks, style)
    followed = range(1, len(steps))
    opening = next(
        (number - 1 for number in followed if parse_move(moves[number - 1]).verb in CARD_PLAY_VERBS), len(followed)
    )
    if opening:
        yield style.line("  Bidding: " + ", ".join(_did(game, text) for text in moves[:opening]))
        yield from _asides(hand, followed[:opening], findings, remarks, style)
    if steps[-1].trump or steps[-1].maker:
        yield style.line(_contract(game, steps[-1]))
    tricks, winners = tricks_of(hand.walk), [*hand.trick_winners, None, None]
    ends = {max(card.move for card in cards): index for index, cards in enumerate(tricks) if cards}
    for number in followed[opening:]:
        if number in ends:
            index = ends[number]
            yield style.line(_trick(game, index + 1, tricks[index], winners[index]))
            yield from _asides(hand, [card.move for card in tricks[index]], findings, remarks, style)
        elif not any(card.move == number for cards in tricks for card in cards):
            yield style.line(f"  {_did(game, moves[number - 1])}")
            yield from _asides(hand, [number], findings, remarks, style)
    if len(followed) < len(moves):
        yield style.line(f"  Not followed: {', '.join(moves[len(followed) :])}")
    annotated = [note.move for note in hand.record.notes] + [line.move for line in hand.record.lines]
    late = {move for move in annotated if move and move not in followed}
    yield from _asides(hand, sorted(late), [], {}, style)
    yield from map(style.line, _result(hand))
    yield from ("    " + finding_line(finding, style) for finding in findings if (finding.move or 0) not in followed)


def game_lines(
    checked: Checked, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], style: Style
) -> Iterator[str]:
    replay = checked.replay
    assert replay
    game = replay.game
    title = ", ".join(filter(None, [game.event, game.venue, game.date]))
    yield style.line(title or f"{checked.entry.source}, game {checked.entry.number}", bold=True)
    yield style.line(" v ".join(map(game.side_label, game.rules.sides)) + f". Rules: {game.rules}")
    if game.notes:
        yield style.line(" ".join(game.notes.split()))
    if game.start_score:
        yield style.line(f"Starting score: {score_line(game, game.start_score)}")
    if any(hand.record.moves for hand in hands):
        yield style.line(LEGEND, dim=True)
    for hand in hands:
        yield ""
        own = [finding for finding in checked.findings if finding.hand == hand.number]
        yield from hand_lines(hand, own, remarks.get(hand.number, {}), style)
    if len(hands) == len(replay.hands):
        yield ""
        yield style.line(f"{'Final score' if replay.finished else 'Score'}: {result_line(replay)}", bold=True)
        yield from (finding_line(finding, style) for finding in checked.findings if finding.hand is None)


def step_lines(hand: HandReplay, step: Step, remarks: Remarks, style: Style) -> Iterator[str]:
    """One screen of `replay --step`."""
    game = hand.game
    yield style.line(f"{_heading(hand)} - move {step.move} of {len(hand.record.moves)}", bold=True)
    yield style.line(_contract(game, step) if step.trump or step.maker else "  Trump: not made yet")
    yield ""
    yield from map(style.line, _hands(game, step))
    yield ""
    yield style.line(f"  {_did(game, step.text)}" if step.text else "  The cards are dealt", bold=True)
    if step.table:
        yield style.line(_trick(game, step.trick, step.table, step.trick_winner))
        yield style.line(f"  Tricks won: {score_line(game, dict(step.tricks_won))}")
    yield from _asides(hand, [step.move], [], remarks, style)
    yield from ("    " + finding_line(finding, style) for finding in step.findings)
    if step.move == hand.walk.followed:
        yield from map(style.line, _result(hand))
    elif step.turn:
        yield style.line(f"  Next: {game.seat_label(step.turn)}")
