"""Ask for the rules where nobody named them, and assuming them would overturn a written score."""

from dataclasses import replace
from typing import NamedTuple

from ukarec.engine.table import Points, Table, add_points, table_for
from ukarec.formats.entry import Entry, Place
from ukarec.model.errors import Suggestion, listed
from ukarec.model.findings import RULES_NEEDED, Finding
from ukarec.model.record import Game
from ukarec.replayer.game import Replay
from ukarec.replayer.other_rules import other_presets
from ukarec.replayer.wording import score_text

_ON_THE_SCORE = ("wrong_points", "wrong_final_score", "hand_after_game_end")


class _WrittenScore(NamedTuple):
    #: How a message brings it in, such as "the final score is".
    words: str
    total: Points
    winner: str | None


def with_rules_asked_for(entry: Entry) -> Entry:
    """The entry as it is; or, if its assumed rules would overturn what is written, with an error and no game."""
    if entry.game is None or not entry.game.hands:
        return entry
    replay = Replay(entry.game)
    slips = _score_slips(replay)
    if not slips or not (disputed := _disputed_scores(replay)):
        return entry
    overturned = [score for score in disputed if score.winner != replay.winner]
    fitting = _replays_that_fit_the_score(entry.game)
    faultless = [other for other in fitting if other.valid]
    if not (overturned or faultless):
        return entry
    written, fitting = (overturned or disputed)[0], faultless or fitting
    # A preset with a higher target finds no error in 10-8, but only by leaving the game unfinished.
    fitting = [other for other in fitting if other.winner == written.winner] or fitting
    presets = tuple(other.game.rules.preset for other in fitting)
    message = _question(replay, written, presets)
    place = (entry.locate and entry.locate(slips[0])) or Place(entry.line or 1)
    question = Finding(
        RULES_NEEDED, "error", message, line=place.line, cell=place.cell, suggestion=Suggestion("rules", presets)
    )
    return replace(entry, game=None, findings=[question, *entry.findings])


def _score_slips(replay: Replay) -> list[Finding]:
    return [finding for finding in replay.findings if finding.code in _ON_THE_SCORE and finding.severity != "note"]


def _written_totals(replay: Replay, table: Table) -> dict[str, Points]:
    """The game's score by each way of writing it down. A hand with nothing written, or a ruling, is as it counts."""
    game, totals = replay.game, {}
    counted = by_points = by_running_score = table.as_points(game.start_score or {})
    for hand in replay.hands:
        written = None if hand.record.ruling else hand.written
        points = written or hand.counted or table.no_points
        if hand.number <= (replay.ended_at or hand.number):
            counted = add_points(counted, hand.counted or table.no_points)
        by_points = add_points(by_points, points)
        after = hand.record.score_after
        by_running_score = table.as_points(after) if after else add_points(by_running_score, points)
    if game.final_score:
        totals["the final score is"] = table.as_points(game.final_score)
    if any(hand.record.score_after for hand in replay.hands):
        totals["the running score ends at"] = by_running_score
    # In an excerpt, or with a gap, the hands are not the whole of the score.
    if any(hand.record.points for hand in replay.hands) and counted == table.as_points(replay.score):
        totals["the points add up to"] = by_points
    return totals


def _disputed_scores(replay: Replay) -> list[_WrittenScore]:
    """The written scores that differ from the replay's, or that have another winner when taken to their end."""
    game, table = replay.game, table_for(replay.game.rules)
    scores = []
    for words, total in _written_totals(replay, table).items():
        winner = table.leader(total) if table.is_over(total, 0) else None
        scores.append(_WrittenScore(words, total, game.result.winner if game.result else winner))
    return [one for one in scores if one.total != table.as_points(replay.score) or one.winner != replay.winner]


def _replays_that_fit_the_score(game: Game) -> list[Replay]:
    """The game under each other preset that has its cards and agrees with its written score."""
    replays = (Replay(game.model_copy(update={"rules": other.rules})) for other in other_presets(game.rules))
    return [
        replay
        for replay in replays
        if not any(finding.severity == "error" for finding in _score_slips(replay))
        and not any(finding.is_impossibility for finding in replay.findings)
        and not _disputed_scores(replay)
    ]


def _outcome_text(game: Game, total: Points, winner: str | None) -> str:
    who = f"won by {game.side_label(winner)}" if winner else "with no winner"
    return f"{score_text(game, total)}, {who}"


def _assumed_outcome_text(replay: Replay) -> str:
    game = replay.game
    late = next((finding.hand for finding in replay.findings if finding.code == "hand_after_game_end"), None)
    if late and late > 1 and (total := replay.hands[late - 2].total):
        return f"end the game after hand {late - 1} at {_outcome_text(game, total, replay.winner)}"
    return f"make it {_outcome_text(game, table_for(game.rules).as_points(replay.score), replay.winner)}"


def _question(replay: Replay, written: _WrittenScore, presets: tuple[str, ...]) -> str:
    game = replay.game
    if presets:
        advice = f"What is written fits {listed(presets, 'or')}."
    else:
        advice = "No preset fits what is written, so there may be a house rule or a slip."
    return (
        f"As written, {written.words} {_outcome_text(game, written.total, written.winner)}. "
        f"No rules are named, and assuming {game.rules.preset} would {_assumed_outcome_text(replay)}. "
        f"{advice} Say which rules were played."
    )
