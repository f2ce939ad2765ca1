"""An audit as words that can be read out at the table."""

import textwrap
from collections.abc import Iterator, Mapping

import wcwidth

from ukarec.analysis.audit.report import SCORINGS, GameAudit, HandAudit
from ukarec.analysis.summary import summarise
from ukarec.analysis.validation import Validation
from ukarec.model.errors import counted, listed
from ukarec.model.record import Game
from ukarec.model.rule_words import rules_in_words
from ukarec.render.findings_text import finding_line
from ukarec.render.terminal import Style, printable
from ukarec.replayer.hand import HandReplay

_COLOURS = {"proven": "red", "cleared": "green", "undetermined": "yellow"}


def _wrapped(text: str, indent: int, width: int | None) -> list[str]:
    """A sentence as indented lines, the later ones set in further than the first."""
    margin = " " * indent
    if width is None:
        return [margin + text]
    return textwrap.wrap(
        printable(text), width, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False
    )


def _answered(answer: str, sentence: str, style: Style, width: int | None, indent: int = 4) -> list[str]:
    word = answer.upper()
    first, *rest = map(style.line, _wrapped(f"{word}. {sentence}", indent, width))
    return [first.replace(word, style.line(word, _COLOURS[answer], bold=True), 1), *rest]


def _scores(game: Game, columns: Mapping[str, Mapping[str, int] | None], style: Style) -> Iterator[str]:
    shown = {SCORINGS[kind]: score for kind, score in columns.items() if score or kind in ("written", "computed")}
    if not any(shown.values()):
        return
    labels = {side: printable(game.side_label(side)) for side in game.rules.sides}
    width = max(map(wcwidth.width, labels.values()))
    yield style.line("    " + " " * width + "".join(f"  {heading}" for heading in shown))
    for side, label in labels.items():
        cells = (f"  {score[side] if score else '-':>{len(heading)}}" for heading, score in shown.items())
        yield style.line(f"    {wcwidth.ljust(label, width)}{''.join(cells)}")


def _section(title: str, lines: list[str], style: Style) -> list[str]:
    return [style.line(f"  {title}", bold=True), *lines] if lines else []


def _hand(audit: HandAudit, with_cleared: bool, style: Style, width: int | None) -> Iterator[str]:
    def plain(sentences: list[str], indent: int = 4) -> list[str]:
        return [style.line(line) for sentence in sentences for line in _wrapped(sentence, indent, width)]

    happened = plain(["If the record is right:"] * audit.is_provisional)
    last_of_its_kind = {verdict.code: verdict for verdict in audit.having("proven")}
    for verdict in audit.having("proven"):
        happened += _answered("proven", verdict.sentence, style, width)
        happened += plain([f"The rule: {verdict.rule}"] * (last_of_its_kind[verdict.code] is verdict), 6)
    sure, cleared = [], audit.having("cleared")
    if audit.other_slips:
        sure += plain(["This rests on the record being right. It has not been changed."])
        sure += plain(audit.other_slips, 6)
    if audit.still_open:
        ending = "" if audit.to_settle in audit.advice else f" {audit.to_settle}"
        sure += _answered("undetermined", audit.still_open + ending, style, width)
    if with_cleared:
        sure += [line for verdict in cleared for line in _answered("cleared", verdict.sentence, style, width)]
    elif cleared:
        sure += plain([f"Cleared: {counted(len(cleared), 'other question')}. --hand {audit.hand.number} lists them."])
    yield style.line(f"Hand {audit.hand.number}", bold=True)
    yield from _section("Check first", plain(audit.check_first), style)
    yield from _section("What happened?", happened or plain(["No infraction is proven.", *audit.how_it_went]), style)
    yield from _section("How sure is it?", sure, style)
    yield from _section("Did it matter?", plain(audit.consequences), style)
    yield from _section("What now?", [*plain(audit.advice), *_scores(audit.hand.game, audit.scores, style)], style)


def audit_lines(
    checked: Validation, audit: GameAudit, in_full: bool, style: Style, width: int | None = None
) -> Iterator[str]:
    """A game's audit as lines. `in_full` adds what is in order. With no `width`, a sentence is one line."""
    game, entry, sides = audit.replay.game, checked.entry, summarise(audit.replay).sides_text
    yield style.line(f"{entry.source}, game {entry.number}: {sides}. Rules: {rules_in_words(game.rules)}", bold=True)
    yield from (finding_line(finding, style, entry.source) for finding in audit.cautions(checked.findings))
    if answer := audit.answer:
        assert answer.seat
        asked = f"Did {game.seat_label(answer.seat)} renege in trick {answer.trick}?"
        yield from ("", style.line(asked, bold=True))
        yield from (style.line(line) for check in audit.before_the_answer for line in _wrapped(check, 2, width))
        yield from _answered(answer.verdict, answer.sentence, style, width, 2)
        yield from (style.line(line) for after in audit.after_the_answer for line in _wrapped(after, 2, width))
        return
    quiet = [hand.hand for hand in audit.hands if not (in_full or len(audit.hands) == 1 or hand.needs_attention)]
    for hand in audit.hands:
        if hand.hand not in quiet:
            yield from ("", *_hand(hand, in_full or not hand.needs_attention, style, width))
    yield from _game(audit, quiet, style, width)


def _game(audit: GameAudit, quiet: list[HandReplay], style: Style, width: int | None) -> Iterator[str]:
    """The closing section: the hands that needed no attention, and the game's score."""
    yield from ("", style.line("The game", bold=True)) if audit.replay.game.kind == "game" else ()
    for with_cards, sentence in ((True, "Nothing is wrong in {}."), (False, "There is no card play to check in {}.")):
        if group := [hand.number for hand in quiet if bool(hand.record.moves) == with_cards]:
            hands = f"hand{'s' * (len(group) > 1)} {listed(group)}"
            yield from map(style.line, _wrapped(sentence.format(hands), 4, width))
    yield from (line for verdict in audit.verdicts for line in _answered("proven", verdict.message, style, width))
    yield from _scores(audit.replay.game, {kind: total.score for kind, total in audit.totals.items()}, style)
    yield from (style.line(line, bold=True) for line in _wrapped(audit.conclusion, 4, width))
    if "suggested" in audit.totals:
        yield from _wrapped("A remedy is only a suggestion. `ukarec ruling` records the referee's decision.", 4, width)
