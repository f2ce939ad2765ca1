"""Write games as a score sheet with a row per hand, which ukarec reads back."""

from collections.abc import Callable, Iterable, Iterator

from ukarec.formats.losses import Losses
from ukarec.formats.spreadsheet_text import csv_field
from ukarec.model.cards import SEAT_NAMES, SUIT_NAMES
from ukarec.model.names import tidy_name
from ukarec.model.record import Game, Hand, Player, Summary
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: N points to S total are for games of two or three players, who each score alone, and Seat 1 to 246 total for six.
COLUMNS = (
    "Game", "Id", "Date", "Event", "Venue", "Round", "Table", "Rules", "North", "East", "South", "West", "Seats known",
    "Hand", "Dealer", "Turn-up", "Caller", "Trump", "Alone", "Lone defender", "Tricks", "Outcome",
    "NS points", "EW points", "NS total", "EW total", "Ruling", "Notes",
    "Start score", "Final score", "Ended by", "Awarded to", "Game notes",
    "N points", "E points", "S points", "N total", "E total", "S total",
    "Kind of record", "Game in round", "Team name 1", "Team name 2", "Team name 3",
    "Seat 1", "Seat 2", "Seat 3", "Seat 4", "Seat 5", "Seat 6", "135 points", "246 points", "135 total", "246 total",
    "Section", "Adjustments",
)  # fmt: skip
_Cells = dict[str, str | int | None]
_YES_OR_NO = {True: "yes", False: "no", None: "?"}


def csv_pieces(games: Iterable[Game], warn: Callable[[str], None]) -> Iterator[str]:
    """The sheet, a game at a time. `warn` is told what is lost."""
    losses = Losses("CSV")
    # Without the byte-order mark Excel misreads macrons.
    yield "\ufeff" + _text([dict(zip(COLUMNS, COLUMNS, strict=True))])
    for number, game in enumerate(games, 1):
        losses.add_game(_unheld(game))
        about = _game_cells(game, number)
        rows = [about | {"Hand": hand.number} | _score_cells(hand) | _play_cells(hand) for hand in Replay(game).hands]
        yield _text(rows or [about])
    losses.report(warn)


def _text(rows: list[_Cells]) -> str:
    def field(cell: str | int | None) -> str:
        return "" if cell is None else csv_field(cell) if isinstance(cell, str) else str(cell)

    return "".join(",".join(map(field, map(row.get, COLUMNS))) + "\r\n" for row in rows)


def _unheld(game: Game) -> list[str]:
    lost: dict[str, object] = {
        "players' ids": any(isinstance(player, Player) and player.id for player in game.players.values()),
        "a squad's members": any(team.members for team in (game.teams or {}).values()),
        "the tally of loners": game.loners,
        "extra data": game.extra,
    }
    return [kind for part in (lost, *map(_unheld_of_a_hand, game.hands)) for kind, present in part.items() if present]


def _unheld_of_a_hand(hand: Hand) -> dict[str, object]:
    ruling = hand.ruling
    return {
        "the bidding and the cards played": hand.moves,
        "the cards dealt": hand.deal or hand.kitty,
        "who won each trick": hand.summary and hand.summary.trick_winners,
        "which move a comment is on, or its grade": any(note.move or note.grade for note in hand.notes),
        "alternative lines": hand.lines,
        "who made a ruling, and what it settled": ruling and (ruling.by or ruling.moves or hand.points),
        "what a referee found on inspection": hand.inspection,
        "extra data": hand.extra,
    }


def _score_text(game: Game, score: dict[str, int] | None) -> str | None:
    """A spreadsheet would turn 10-7 into a date."""
    return " to ".join(str(score.get(side, "?")) for side in game.rules.sides) if score else None


def _player_text(game: Game, seat: str) -> str | None:
    player, label = game.players[seat], game.seat_label(seat)
    if not game.player_name(seat):
        return None
    is_guest = isinstance(player, Player) and player.guest
    return f"{label} (guest)" if is_guest and "(guest)" not in label else label


def _mention(game: Game, seat: str) -> str:
    """A player as a hand's cells name them. Only the seat's own column marks a guest."""
    return game.seat_label(seat).removesuffix(" (guest)")


def _game_cells(game: Game, number: int) -> _Cells:
    return {
        "Game": number,
        "Id": game.id,
        "Date": game.date,
        "Event": game.event,
        "Venue": game.venue,
        "Section": game.section,
        "Round": game.round,
        "Table": game.table,
        "Rules": str(game.rules),
        **{SEAT_NAMES[seat]: _player_text(game, seat) for seat in game.players},
        **{
            f"Team name {n}": game.teams[side].label
            for n, side in enumerate(game.rules.sides, 1)
            if game.teams and side in game.teams
        },
        "Kind of record": None if game.kind == "game" else game.kind,
        "Game in round": game.game_number,
        "Seats known": _YES_OR_NO[game.seats_known],
        "Start score": _score_text(game, game.start_score),
        "Final score": _score_text(game, game.final_score or game.partial_score),
        "Ended by": game.result.reason if game.result else None,
        "Awarded to": game.result.winner if game.result else None,
        "Game notes": game.notes,
        "Adjustments": "\n".join(tidy_name(f"{one.side} {one.points:+} {one.reason}") for one in game.adjustments),
    }


def _score_cells(hand: HandReplay) -> _Cells:
    """The points and totals as the table wrote them, right or wrong, or else as replay has them."""
    record = hand.record
    points = hand.points if record.ruling or record.points is None else record.points
    totals = hand.score if record.score_after is None and not record.gap else record.score_after
    return {
        **{f"{side} points": points.get(side, 0) for side in hand.game.rules.sides if points is not None},
        **{f"{side} total": total for side, total in (totals or {}).items()},
    }


def _play_cells(hand: HandReplay) -> _Cells:
    """The hand as the table wrote it, right or wrong, or else as replay has it."""
    game, record, said = hand.game, hand.record, hand.record.summary or Summary()
    if record.gap:
        return {"Outcome": "not recorded"}
    maker, defender = said.maker or hand.maker, said.lone_defender or hand.lone_defender
    outcome, trump = said.outcome or hand.outcome, said.trump or hand.trump
    unknown = None if hand.unplayed else "?"
    return {
        "Dealer": record.dealer and _mention(game, record.dealer),
        "Turn-up": record.turn_up,
        "Caller": _mention(game, maker) if maker else unknown,
        "Trump": trump and SUIT_NAMES[trump],
        "Alone": unknown and _YES_OR_NO[hand.alone if said.alone is None else said.alone],
        "Lone defender": defender and _mention(game, defender),
        "Tricks": hand.maker_tricks if said.tricks is None else said.tricks,
        "Outcome": outcome and outcome.replace("_", " "),
        "Ruling": (record.ruling.reason or "yes") if record.ruling else None,
        "Notes": "\n".join(note.text for note in record.notes if note.text),
    }
