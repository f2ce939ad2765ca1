"""A game's verdict and findings as lines of text."""

from collections.abc import Iterable, Iterator, Sequence

from ukarec.analysis.validation import CheckResult, Validation
from ukarec.model.errors import counted, listed
from ukarec.model.findings import Finding
from ukarec.model.record import Game, Player, Team, seat_labels, side_label
from ukarec.render.terminal import Style
from ukarec.replayer.game import Replay

_KINDS = {"bye": "a bye", "fixture": "not yet played", "tally": "opponents not known", "total": "a night's total"}
_REASONS = {"time": "ended by time", "ruling": "ended by a ruling"}


def score_line(game: Game, score: dict[str, int]) -> str:
    """`Aroha & Hēmi 10, Ben & Mere 7`."""
    return ", ".join(f"{game.side_label(side)} {points}" for side, points in score.items())


def sides_text(game: Game) -> str:
    """`Aroha & Hēmi v Ben & Mere`. A record that is not a whole game names only those it knows."""
    return " v ".join(filter(None, _side_names(game.players, game.teams, game.kind, game.rules.sides).values()))


def _side_names(
    players: dict[str, str | Player | None], teams: dict[str, Team] | None, kind: str, sides: Iterable[str]
) -> dict[str, str]:
    labels = seat_labels(players)
    return {
        side: side_label(labels, teams, side)
        if kind == "game" or (teams and side in teams)
        else " & ".join(labels[seat] for seat in side if players[seat])
        for side in sides
    }


def result_line(replay: Replay) -> str:
    """The score, with how the game ended if that was not by the rules."""
    return _outcome_line(CheckResult.of(replay, []))


def _outcome_line(outcome: CheckResult) -> str:
    score = outcome.score or {}
    # With no hands, a score that is not known is not 0.
    written = score if outcome.score_known or outcome.points else outcome.partial_score or {}
    names = _side_names(outcome.players, outcome.teams, outcome.kind, score)
    sides = [f"{name} {written[side]}" if side in written else name for side, name in names.items() if name]
    remarks = "; ".join(_remarks(outcome, names))
    return (", " if written else " v ").join(sides) + (f" ({remarks})" if remarks else "")


def _remarks(outcome: CheckResult, names: dict[str, str]) -> Iterator[str]:
    if outcome.kind != "game":
        yield _KINDS[outcome.kind]
        return
    if not outcome.score_known:
        yield "some points are not recorded"
    if result := outcome.result:
        yield _REASONS.get(result.reason, result.reason) + (f", won by {names[result.winner]}" if result.winner else "")
    elif not outcome.finished:
        yield "unfinished"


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
    yield heading if outcome.score is None else heading + style.line(f". {_outcome_line(outcome)}")
    for finding in outcome.findings:
        yield "  " + finding_line(finding, style, source)
    if other_rules:
        yield style.line("  " + other_rules_sentence(other_rules))
