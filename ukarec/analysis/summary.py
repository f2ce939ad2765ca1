"""The one summary of a game: who played, the score, who won and how it ended. Every list and statistic reads it."""

from collections.abc import Mapping
from typing import NamedTuple

from ukarec.model.names import NameKind, ReadName, name_key, tidy_name
from ukarec.model.record import Game, seat_labels
from ukarec.replayer.game import Replay

WIN, DRAW, LOSS = "win", "draw", "loss"

_KINDS = {"bye": "bye", "fixture": "not yet played", "tally": "opponents not known", "total": "a night's total"}
_REASONS = {"time": "called on time", "ruling": "ended by a ruling"}
_REASONS_WITH_NO_WINNER = {"forfeit": "forfeited by all", "reported": "winner not known"}


class SideResult(NamedTuple):
    """How a game ended for one side. `result` is None for an undecided game, and points if they were not written."""

    result: str | None
    points_for: int | None
    points_against: int | None


class SideLine(NamedTuple):
    """A side as a list of games shows it."""

    name: str
    points: int | None
    won: bool


class GameSummary(NamedTuple):
    kind: str
    date: str | None
    event: str | None
    round: int | str | None
    table: int | str | None
    game_number: int | None
    #: By seat.
    players: dict[str, ReadName]
    #: By side, where the record names one.
    teams: dict[str, str]
    #: By side.
    results: dict[str, SideResult]
    #: Why it ended, if not by the rules.
    reason: str | None
    finished: bool
    score_known: bool

    @property
    def winner(self) -> str | None:
        return next((side for side, own in self.results.items() if own.result == WIN), None)

    @property
    def is_decided(self) -> bool:
        """Whether each side is known to have won, drawn or lost."""
        return all(own.result for own in self.results.values())

    @property
    def score(self) -> dict[str, int]:
        """By side, as far as it is known."""
        return {side: own.points_for for side, own in self.results.items() if own.points_for is not None}

    def as_counted(self, called_on_time: bool) -> "GameSummary":
        """For a club that calls games on time, one that just stops goes to the side ahead, or is drawn."""
        score = self.score
        if not called_on_time or self.finished or self.kind != "game" or not (self.score_known and any(score.values())):
            return self
        results = {side: own._replace(result=_result_by_score(side, score)) for side, own in self.results.items()}
        return self._replace(results=results, reason="time", finished=True)

    @property
    def side_names(self) -> dict[str, str]:
        """Each side's team, else its players, with guests marked. The empty seats of a bye or a tally are nobody."""
        labels = seat_labels({seat: player.shown for seat, player in self.players.items()})
        seated = {seat for seat, player in self.players.items() if player.name or self.kind == "game"}
        players = {side: " & ".join(labels[seat] for seat in side if seat in seated) for side in self.results}
        if self.kind in ("tally", "total"):
            # The figures are the players' own, and the team only their club.
            return players | {
                side: f"{players[side]} ({team})" if players[side] else team for side, team in self.teams.items()
            }
        return players | self.teams

    @property
    def sides(self) -> list[SideLine]:
        """Those that anybody sat at."""
        score, winner = self.score, self.winner
        return [SideLine(name, score.get(side), side == winner) for side, name in self.side_names.items() if name]

    @property
    def place(self) -> str:
        """`round 2, table 5`. A round with a name, such as Final, goes by that."""
        labels = {"round": self.round, "table": self.table, "game": self.game_number}
        parts = [
            str(label) if word == "round" and not str(label).isdigit() else f"{word} {label}"
            for word, label in labels.items()
            if label is not None
        ]
        return ", ".join(filter(None, parts))

    @property
    def event_and_place(self) -> str:
        return ", ".join(filter(None, [self.event, self.place]))

    @property
    def ending(self) -> str:
        """What the score does not say. It is empty for a game that was played out and won."""
        if self.kind != "game":
            own = next(iter(self.results.values())).result
            return f"a {own}; {_KINDS[self.kind]}" if own else _KINDS[self.kind]
        remarks = []
        if not self.score_known:
            remarks.append("some points are not recorded")
        if any(own.result == DRAW for own in self.results.values()):
            remarks.append("drawn")
        if self.reason and self.reason != "drawn":
            wordings = _REASONS if self.winner else _REASONS | _REASONS_WITH_NO_WINNER
            remarks.append(wordings.get(self.reason, self.reason))
        elif not self.is_decided:
            remarks.append(_REASONS_WITH_NO_WINNER["reported"] if self.finished else "unfinished")
        return "; ".join(remarks)

    @property
    def sides_text(self) -> str:
        """`Ann & Bob v Cy & Di`."""
        return " v ".join(side.name for side in self.sides)

    @property
    def result_text(self) -> str:
        """`Ann & Bob 10, Cy & Di 7`, or `Ann & Bob v Cy & Di (forfeit, won by Cy & Di)`."""
        scored = (side.name if side.points is None else f"{side.name} {side.points}" for side in self.sides)
        text, ending = ", ".join(scored) if self.score else self.sides_text, self.ending
        if ending and self.winner and self.kind == "game":
            ending += f", won by {self.side_names[self.winner]}"
        return f"{text} ({ending})" if ending else text


def _team_label(game: Game, side: str) -> str | None:
    """A squad with no name has one label, in whatever order its members were written."""
    team = (game.teams or {}).get(side)
    return (team and tidy_name(team.name or " / ".join(sorted(team.members, key=name_key)))) or None


def guest_name(game: Game, seat: str) -> str | None:
    player = game.read_player(seat)
    return player.name if player.kind is NameKind.GUEST else None


def result_against(own: str | None, other: str | None, third_side_won: bool) -> str | None:
    """One side's result against one other. Of three players, two who both lost to the third have drawn."""
    if own == other == LOSS and not third_side_won:
        return LOSS
    return own and (DRAW if own == other else LOSS if own == LOSS else WIN)


def _result_by_score(side: str, score: dict[str, int]) -> str:
    ahead = [one for one, points in score.items() if points == max(score.values())]
    return LOSS if side not in ahead else DRAW if ahead[1:] else WIN


def _result_of(replay: Replay, side: str) -> str | None:
    if replay.winner:
        return WIN if side == replay.winner else LOSS
    if stated := replay.game.result:
        return {"time": DRAW, "ruling": DRAW, "drawn": DRAW, "forfeit": LOSS}.get(stated.reason)
    return _result_by_score(side, replay.score) if replay.finished and replay.score_known else None


def _side_results(replay: Replay) -> dict[str, SideResult]:
    game, score = replay.game, replay.score
    has_score = any(score.values()) or (replay.score_known and bool(game.hands or game.final_score))
    known = game.partial_score if game.partial_score is not None else score if has_score else {}

    def against(side: str) -> int | None:
        others = score.keys() - {side}
        return sum(known[other] for other in others) if others <= known.keys() else None

    return {side: SideResult(_result_of(replay, side), known.get(side), against(side)) for side in score}


def summarise(replay: Replay, members: Mapping[str, str] | None = None) -> GameSummary:
    """`members` gives, by seat, the names that the standings use in place of those written."""
    game = replay.game
    players = {seat: game.read_player(seat) for seat in game.rules.seats}
    if members:
        players |= {seat: ReadName(NameKind.MEMBER, name) for seat, name in members.items()}
    return GameSummary(
        game.kind,
        game.date,
        game.event,
        game.round,
        game.table,
        game.game_number,
        players,
        {side: label for side in game.teams or () if (label := _team_label(game, side))},
        _side_results(replay),
        game.result.reason if game.result else None,
        replay.finished,
        replay.score_known,
    )
