"""Games in brief, for a list or a message."""

from typing import NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.app.standings.scope import day_text
from ukarec.archive import doubts, listing, revisions
from ukarec.archive.people import People
from ukarec.archive.selection import Selection
from ukarec.model.record import Game
from ukarec.replayer.game import Replay

_KINDS = {"bye": "bye", "fixture": "not yet played", "tally": "opponents not known", "total": "a night's total"}
_REASONS = {"time": "called on time", "ruling": "ended by a ruling", "reported": ""}


class SideLine(NamedTuple):
    name: str
    points: int | None
    won: bool


class GameLine(NamedTuple):
    number: int
    day: str
    #: The event, round and table.
    place: str
    #: Only those that anybody sat at, if it was not a game.
    sides: list[SideLine]
    #: How it ended, if not by the rules.
    remark: str
    errors: int
    warnings: int
    is_held: bool = False

    @property
    def text(self) -> str:
        sides = ", ".join(side.name if side.points is None else f"{side.name} {side.points}" for side in self.sides)
        return " · ".join(filter(None, [self.day, self.place, sides, self.remark]))


def _side_name(game: Game, side: str, labels: dict[str, str]) -> str:
    if game.teams and side in game.teams:
        return game.side_label(side)
    names = [labels.get(seat) or game.read_player(seat).shown for seat in side]
    return " & ".join(name or "?" for name in names if name or game.kind == "game")


def _remark(replay: Replay) -> str:
    game = replay.game
    if game.kind != "game":
        return _KINDS.get(game.kind, game.kind)
    if game.result:
        return _REASONS.get(game.result.reason, game.result.reason)
    return "" if replay.finished else "unfinished"


def line_of(checked: Validation, number: int = 0, people: People | None = None) -> GameLine:
    """With `people`, the players have the names that the standings use."""
    replay = checked.replay
    assert replay
    game, severities = replay.game, [finding.severity for finding in checked.findings]
    score = replay.score if replay.score_known or game.hands else game.partial_score or {}
    members = people.labels_in(game, number) if people else {}
    sides = [
        SideLine(_side_name(game, side, members), score.get(side), side == replay.winner) for side in game.rules.sides
    ]
    labels = {"Round": game.round, "Table": game.table, "Game": game.game_number}
    places = [
        f"{word}\N{NO-BREAK SPACE}{label}" if word != "Round" or str(label).isdigit() else str(label)
        for word, label in labels.items()
        if label is not None
    ]
    return GameLine(
        number,
        day_text(game.date) if game.date else "",
        " · ".join(filter(None, [game.event, *places])),
        [side for side in sides if side.name],
        _remark(replay),
        severities.count("error"),
        severities.count("warning"),
    )


def _label(game: Game, side: str) -> str:
    """A bye, tally or total has empty seats, which are not unknown players."""
    if game.kind in ("game", "fixture") or side in (game.teams or ()):
        return game.side_label(side)
    return " & ".join(filter(None, map(game.player_name, side)))


def summary_of(replay: Replay) -> str:
    """A game in a line: `2026-03-13, round 1: Ann & Bob 10, Cy & Di 7`."""
    game = replay.game
    labels = {"round": game.round, "table": game.table, "game": game.game_number, "id": game.id}
    about = [game.date or "undated", game.event, *(f"{key} {one}" for key, one in labels.items() if one is not None)]
    score = replay.score if game.hands or game.final_score else game.partial_score or {}
    sides = [f"{label} {score.get(side, '')}".strip() for side in game.rules.sides if (label := _label(game, side))]
    return f"{', '.join(filter(None, about))}: {', '.join(sides)}" + f" ({game.kind})" * (game.kind != "game")


def stored_line(selection: Selection, number: int) -> GameLine:
    archive = selection.archive
    current = revisions.current_in(archive, number)
    line = line_of(check(revisions.entry_in(archive, current)), number, selection.people)
    return line._replace(is_held=doubts.is_held(archive, number))


def latest_lines(selection: Selection, most: int, skip: int = 0) -> list[GameLine]:
    return [stored_line(selection, number) for number in listing.page_of(selection, skip, most)]
