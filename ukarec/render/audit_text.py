"""An audit as words that can be read out at the table."""

import re
import textwrap
from collections.abc import Iterator, Mapping

from ukarec.auditor.report import SCORINGS, GameAudit, HandAudit
from ukarec.auditor.verdicts import Verdict
from ukarec.checked import Checked
from ukarec.errors import counted, listed
from ukarec.findings import SHEET_SLIPS
from ukarec.record import Game
from ukarec.render.findings_text import finding_line
from ukarec.render.terminal import Style, padded, printable, width_of

_COLOURS = {"proven": "red", "cleared": "green", "undetermined": "yellow"}


def _wrapped(text: str, indent: int, width: int | None) -> list[str]:
    """A sentence's later lines are set in further than its first."""
    margin = " " * indent
    if width is None:
        return [margin + text]
    return textwrap.wrap(
        printable(text), width, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False
    )


def _verdict(verdict: Verdict, style: Style, width: int | None, indent: int = 4) -> list[str]:
    # The heading above already names the hand.
    message = re.sub(r"^Hand \d+(: |, t)", lambda match: "T" if match[1] == ", t" else "", verdict.message)
    answer = verdict.verdict.upper()
    first, *rest = map(style.line, _wrapped(f"{answer}. {message[0].upper()}{message[1:]}", indent, width))
    return [first.replace(answer, style.line(answer, _COLOURS[verdict.verdict], bold=True), 1), *rest]


def _scores(game: Game, columns: Mapping[str, Mapping[str, int] | None], style: Style) -> Iterator[str]:
    shown = {SCORINGS[kind]: score for kind, score in columns.items() if score or kind in ("written", "computed")}
    if not any(shown.values()):
        return
    labels = {side: printable(game.side_label(side)) for side in game.rules.sides}
    width = max(map(width_of, labels.values()))
    yield style.line("    " + " " * width + "".join(f"  {heading}" for heading in shown))
    for side, label in labels.items():
        cells = (f"  {score[side] if score else '-':>{len(heading)}}" for heading, score in shown.items())
        yield style.line(f"    {padded(label, width)}{''.join(cells)}")


def _section(title: str, lines: list[str], style: Style) -> list[str]:
    return [style.line(f"  {title}", bold=True), *lines] if lines else []


def _hand(audit: HandAudit, in_full: bool, style: Style, width: int | None) -> Iterator[str]:
    def plain(sentences: list[str], indent: int = 4) -> list[str]:
        return [style.line(line) for sentence in sentences for line in _wrapped(sentence, indent, width)]

    happened = [
        line
        for verdict in audit.having("proven")
        for line in (*_verdict(verdict, style, width), *plain([f"The rule: {verdict.rule}"], 6))
    ]
    cleared = audit.having("cleared")
    sure = []
    if audit.explanations:
        sure += plain(["This rests on the record being right. It has not been changed, but check these:"])
        sure += plain([explanation.message for explanation in audit.explanations], 6)
    for verdict in (*audit.having("undetermined"), *(cleared if in_full else ())):
        sure += _verdict(verdict, style, width)
    if cleared and not in_full:
        sure += plain([f"Cleared: {counted(len(cleared), 'other question')}. --hand {audit.hand.number} lists them."])
    mattered = [comparison.message for comparison in audit.comparisons] + ([audit.claim.message] if audit.claim else [])
    remedy = plain(list(audit.remedy.sentences) or ["There is nothing to put right."])
    yield style.line(f"Hand {audit.hand.number}", bold=True)
    yield from _section("What happened?", happened or plain(["No infraction is proven."]), style)
    yield from _section("How sure is it?", sure, style)
    yield from _section("Did it matter?", plain(mattered), style)
    yield from _section("What now?", [*remedy, *_scores(audit.hand.game, audit.scores, style)], style)


def audit_lines(
    checked: Checked, audit: GameAudit, in_full: bool, style: Style, width: int | None = None
) -> Iterator[str]:
    """`in_full` also shows the hands and questions that are in order. With no `width`, a sentence is one line."""
    game, entry = audit.replay.game, checked.entry
    sides = " v ".join(map(game.side_label, game.rules.sides))
    yield style.line(f"{entry.source}, game {entry.number}: {sides}. Rules: {game.rules}", bold=True)
    if audit.answer:
        assert audit.answer.seat
        asked = f"Did {game.seat_label(audit.answer.seat)} renege in trick {audit.answer.trick}?"
        yield from ("", style.line(asked, bold=True), *_verdict(audit.answer, style, width, 2))
        return
    numbers = [hand.hand.number for hand in audit.hands]
    for finding in checked.findings:
        if finding.hand in (None, *numbers) and (
            finding.severity == "warning" or finding.code in ("malformed", *SHEET_SLIPS)
        ):
            yield finding_line(finding, style, entry.source)
    quiet = [hand.hand for hand in audit.hands if not (in_full or hand.needs_attention)]
    for hand in audit.hands:
        if hand.hand not in quiet:
            yield from ("", *_hand(hand, in_full, style, width))
    yield from ("", style.line("The game", bold=True))
    for with_cards, sentence in ((True, "Nothing is wrong in {}."), (False, "There is no card play to check in {}.")):
        if group := [hand.number for hand in quiet if bool(hand.record.moves) == with_cards]:
            hands = f"hand{'s' * (len(group) > 1)} {listed(group)}"
            yield from map(style.line, _wrapped(sentence.format(hands), 4, width))
    yield from (line for verdict in audit.verdicts for line in _verdict(verdict, style, width))
    yield from _scores(game, {kind: standing.score for kind, standing in audit.standings.items()}, style)
    yield from (style.line(line, bold=True) for line in _wrapped(audit.conclusion, 4, width))
    if "suggested" in audit.standings:
        yield from _wrapped("A remedy is only a suggestion. `ukarec ruling` records the referee's decision.", 4, width)
