"""A game's verdict and findings as lines of text."""

from collections.abc import Iterator, Sequence

from ukarec.checked import Checked
from ukarec.errors import counted, listed
from ukarec.findings import Finding
from ukarec.record import Game
from ukarec.render.terminal import Style
from ukarec.replayer.game import Replay
from ukarec.replayer.screen import Tally


def score_line(game: Game, score: dict[str, int]) -> str:
    """`Aroha & Hēmi 10, Ben & Mere 7`."""
    label = game.seat_labels().__getitem__
    return ", ".join([f"{' & '.join(map(label, side))} {points}" for side, points in score.items()])


def result_line(replay: Replay | Tally) -> str:
    remarks = [] if replay.score_known else ["some points are not recorded"]
    if result := replay.game.result:
        won = f", won by {replay.game.side_label(result.winner)}" if result.winner else ""
        remarks.append({"time": "ended by time", "ruling": "ended by a ruling"}.get(result.reason, result.reason) + won)
    elif not replay.finished:
        remarks.append("unfinished")
    return score_line(replay.game, replay.score) + (f" ({'; '.join(remarks)})" if remarks else "")


def place_of(source: str, finding: Finding) -> str:
    return source + (f":{finding.line}" if finding.line else "") + (f" (cell {finding.cell})" if finding.cell else "")


def finding_line(finding: Finding, style: Style, source: str | None = None) -> str:
    place = "" if source is None else style.line(place_of(source, finding) + ": ")
    code = style.line(f"[{finding.code}]", dim=True)
    return f"{place}{style.severity(finding.severity)}: {style.line(finding.message)} {code}"


def other_rules_sentence(changes: Sequence[str]) -> str:
    options = [f"the rule {change}" if "=" in change else f"the {change} preset" for change in changes]
    return f"Every error in this game vanishes under {listed(options, 'or')}. Check which rules were played."


def verdict_line(source: str, number: int, result: Replay | Tally | None, errors: int, style: Style) -> str:
    verdict = "cannot be read" if result is None else counted(errors, "error") if errors else "valid"
    heading = style.line(f"{source}, game {number}: ") + style.line(verdict, "red" if errors else "green")
    return heading + (style.line(f". {result_line(result)}") if result else "")


def verdict_lines(checked: Checked, other_rules: Sequence[str], style: Style) -> Iterator[str]:
    entry, errors = checked.entry, sum(finding.severity == "error" for finding in checked.findings)
    yield verdict_line(entry.source, entry.number, checked.replay, errors, style)
    for finding in checked.findings:
        yield "  " + finding_line(finding, style, entry.source)
    if other_rules:
        yield style.line("  " + other_rules_sentence(other_rules))
