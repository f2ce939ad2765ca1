"""A game as text, hand by hand or one step at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

import wcwidth

from ukarec.analysis.summary import summarise
from ukarec.analysis.validation import Validation
from ukarec.model.cards import SUIT_NAMES, card_label
from ukarec.model.findings import Finding
from ukarec.model.moves import CARD_PLAY_VERBS, describe_move, parse_move
from ukarec.model.record import Game, Note
from ukarec.model.rule_words import rules_in_words
from ukarec.render.findings_text import finding_line, result_line, score_line
from ukarec.render.terminal import Style, printable
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.held_cards import HeldCard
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
    width = max(map(wcwidth.width, labels.values()))
    for seat, cards in step.cards.items():
        out = "  sitting out" if seat in step.sitting_out else ""
        yield f"  {wcwidth.ljust(labels[seat], width)}  {' '.join(map(_card, cards))}{out}"


def _trick(hand: HandReplay, number: int, cards: Sequence[PlayedCard], winner: str | None) -> str:
    game, found = hand.game, hand.record.inspection
    won = f" - won by {game.seat_label(winner)}" if winner else ""
    unled = " (leader not known)" if found and number in found.unknown_leads else ""
    played = ", ".join(f"{game.seat_label(card.seat)} {_card(card)}" for card in cards)
    return f"  Trick {number}{unled}: {played}{won}"


def _inspection(hand: HandReplay) -> Iterator[str]:
    if not (found := hand.record.inspection):
        return
    for heading, by_seat in (("Exposed", found.exposed), ("Still in hand", found.held)):
        if by_seat:
            hands = (" ".join([hand.game.seat_label(seat), *map(card_label, cards)]) for seat, cards in by_seat.items())
            yield f"  {heading}: {', '.join(hands)}"
    if found.from_piles:
        yield "  The order of play was worked out from the piles."


def _heading(hand: HandReplay) -> str:
    facts = [f"{hand.game.seat_label(hand.dealer)} deals"] if hand.dealer else []
    facts += [f"turn-up {card_label(hand.record.turn_up)}"] if hand.record.turn_up else []
    return f"Hand {hand.number}" + (": " + ", ".join(facts) if facts else "")


def _contract(game: Game, step: Step) -> str:
    made = f", made by {game.seat_label(step.maker)}" if step.maker else ""
    return f"  Trump: {SUIT_NAMES[step.trump] if step.trump else 'not recorded'}{made}"


def _result(hand: HandReplay) -> Iterator[str]:
    game, table, ruling = hand.game, hand.table, hand.record.ruling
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


def _play_by_play(hand: HandReplay, last: Step) -> Iterator[tuple[str, Sequence[int]]]:
    """A line for the bidding, the contract, each trick and each other move, with the numbers of its moves."""
    game, moves = hand.game, hand.record.moves[: last.move]
    bids = list(takewhile(lambda text: parse_move(text).verb not in CARD_PLAY_VERBS, moves))
    if bids:
        yield "  Bidding: " + ", ".join(_did(game, text) for text in bids), range(1, len(bids) + 1)
    if last.trump or last.maker:
        yield _contract(game, last), ()
    tricks, winners = tricks_of(hand), [*hand.trick_winners, None, None]
    trick_of = {card.move: index for index, cards in enumerate(tricks) for card in cards}
    for number, text in enumerate(moves[len(bids) :], len(bids) + 1):
        if (index := trick_of.get(number)) is None:
            yield f"  {_did(game, text)}", [number]
        elif number == max(numbers := [card.move for card in tricks[index]]):
            yield _trick(hand, index + 1, tricks[index], winners[index]), numbers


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
    for line, numbers in _play_by_play(hand, steps[-1]):
        yield style.line(line)
        yield from _asides(hand, numbers, findings, remarks, style)
    if len(followed) < len(moves):
        yield style.line(f"  Not followed: {', '.join(moves[len(followed) :])}")
    yield from map(style.line, _inspection(hand))
    annotated = [note.move for note in hand.record.notes] + [line.move for line in hand.record.lines]
    late = {move for move in annotated if move and move not in followed}
    yield from _asides(hand, sorted(late), [], {}, style)
    yield from map(style.line, _result(hand))
    yield from ("    " + finding_line(finding, style) for finding in findings if (finding.move or 0) not in followed)


def game_lines(
    checked: Validation, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], style: Style
) -> Iterator[str]:
    replay = checked.replay
    assert replay
    game = replay.game
    title = ", ".join(filter(None, [game.event, game.venue, game.date]))
    yield style.line(title or f"{checked.entry.source}, game {checked.entry.number}", bold=True)
    yield style.line(f"{summarise(replay).sides_text}. Rules: {rules_in_words(game.rules)}")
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
        yield style.line(_trick(hand, step.trick, step.table, step.trick_winner))
        yield style.line(f"  Tricks won: {score_line(game, dict(step.tricks_won))}")
    yield from _asides(hand, [step.move], [], remarks, style)
    yield from ("    " + finding_line(finding, style) for finding in step.findings)
    if step.move == hand.followed:
        yield from map(style.line, _result(hand))
    elif step.turn:
        yield style.line(f"  Next: {game.seat_label(step.turn)}")
