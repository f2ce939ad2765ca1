"""A game's verdict and findings as lines of text."""

from collections.abc import Iterator, Sequence

from ukarec.analysis.summary import summarise
from ukarec.analysis.validation import CheckResult, Validation
from ukarec.model.errors import counted, listed
from ukarec.model.findings import Finding
from ukarec.model.record import Game
from ukarec.render.terminal import Style
from ukarec.replayer.game import Replay


def score_line(game: Game, score: dict[str, int]) -> str:
    """`Aroha & Hēmi 10, Ben & Mere 7`."""
    return ", ".join(f"{game.side_label(side)} {points}" for side, points in score.items())


def result_line(replay: Replay) -> str:
    """The score, with how the game ended if that was not by the rules."""
    return summarise(replay).result_text


def place_of(source: str, finding: Finding) -> str:
    return source + (f":{finding.line}" if finding.line else "") + (f" (cell {finding.cell})" if finding.cell else "")


def finding_line(finding: Finding, style: Style, source: str | None = None) -> str:
    place = "" if source is None else style.line(place_of(source, finding) + ": ")
    code = style.line(f"[{finding.code}]", dim=True)
    return f"{place}{style.severity(finding.severity)}: {style.line(finding.message)} {code}"


def other_rules_sentence(changes: Sequence[str]) -> str:
    options = [f"the rule {change}" if "=" in change else f"the {change} preset" for change in changes]
    return f"Every error in this game vanishes under {listed(options, 'or')}. Check which rules were played."


def verdict_lines(checked: Validation, other_rules: Sequence[str], style: Style) -> Iterator[str]:
    return outcome_lines(checked.entry.source, checked.entry.number, checked.outcome, other_rules, style)


def outcome_lines(
    source: str, number: int, outcome: CheckResult, other_rules: Sequence[str], style: Style
) -> Iterator[str]:
    """A game's verdict and score, then each of its findings."""
    errors = outcome.errors
    word = "cannot be read" if outcome.score is None else counted(errors, "error") if errors else "valid"
    heading = style.line(f"{source}, game {number}: ") + style.line(word, "red" if errors else "green")
    yield heading + style.line(f". {outcome.result_text}") if outcome.score is not None else heading
    for finding in outcome.findings:
        yield "  " + finding_line(finding, style, source)
    if other_rules:
        yield style.line("  " + other_rules_sentence(other_rules))
