"""Write games as a score sheet with a row per hand, which ukarec reads back."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator

from ukarec.cards import SEAT_NAMES, SUIT_NAMES
from ukarec.formats.losses import Losses
from ukarec.formats.spreadsheet_text import as_text_cell
from ukarec.record import Game, Player, Summary
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: The last six are for games of two or three players, who each score alone.
COLUMNS = (
    "Game", "Id", "Date", "Event", "Venue", "Round", "Table", "Rules", "North", "East", "South", "West", "Seats known",
    "Hand", "Dealer", "Turn-up", "Caller", "Trump", "Alone", "Lone defender", "Tricks", "Outcome",
    "NS points", "EW points", "NS total", "EW total", "Ruling", "Notes",
    "Start score", "Final score", "Ended by", "Awarded to", "Game notes",
    "N points", "E points", "S points", "N total", "E total", "S total",
)  # fmt: skip
_Cells = dict[str, str | int | None]
_YES_OR_NO = {True: "yes", False: "no", None: "?"}


def csv_pieces(games: Iterable[Game], warn: Callable[[str], None]) -> Iterator[str]:
    """The sheet, a game at a time. `warn` is told what is lost."""
    losses = Losses("CSV")
    # Without the byte-order mark Excel misreads macrons.
    yield "\ufeff" + _text([dict(zip(COLUMNS, COLUMNS, strict=True))])
    for number, game in enumerate(games, 1):
        losses.add_game(kind for kind, present in _unheld(game).items() if present)
        about = _game_cells(game, number)
        yield _text([about | _hand_cells(hand) for hand in Replay(game).hands] or [about])
    losses.report(warn)


def _text(rows: list[_Cells]) -> str:
    text = io.StringIO()
    csv.DictWriter(text, COLUMNS).writerows(
        {column: as_text_cell(cell) if isinstance(cell, str) else cell for column, cell in row.items()} for row in rows
    )
    return text.getvalue()


def _unheld(game: Game) -> dict[str, object]:
    hands = game.hands
    return {
        "the bidding and the cards played": any(hand.moves for hand in hands),
        "the cards dealt": any(hand.deal or hand.kitty for hand in hands),
        "who won each trick": any(hand.summary and hand.summary.trick_winners for hand in hands),
        "which move a comment is on, or its grade": any(note.move or note.grade for h in hands for note in h.notes),
        "alternative lines": any(hand.lines for hand in hands),
        "who made a ruling, and what it settled": any(
            hand.ruling and (hand.ruling.by or hand.ruling.moves or hand.points) for hand in hands
        ),
        "players' ids": any(isinstance(player, Player) and player.id for player in game.players.values()),
        "extra data": game.extra or any(hand.extra for hand in hands),
    }


def _score_text(game: Game, score: dict[str, int] | None) -> str | None:
    """A spreadsheet would turn 10-7 into a date."""
    return " to ".join(str(score[side]) for side in game.rules.sides) if score else None


def _game_cells(game: Game, number: int) -> _Cells:
    return {
        "Game": number,
        "Id": game.id,
        "Date": game.date,
        "Event": game.event,
        "Venue": game.venue,
        "Round": game.round,
        "Table": game.table,
        "Rules": str(game.rules),
        **{SEAT_NAMES[seat]: game.player_name(seat) and game.seat_label(seat) for seat in game.players},
        "Seats known": _YES_OR_NO[game.seats_known],
        "Start score": _score_text(game, game.start_score),
        "Final score": _score_text(game, game.final_score),
        "Ended by": game.result.reason if game.result else None,
        "Awarded to": game.result.winner if game.result else None,
        "Game notes": game.notes,
    }


def _hand_cells(hand: HandReplay) -> _Cells:
    """What the table wrote comes first, right or wrong, and then what replay can tell."""
    game, record, said = hand.game, hand.record, hand.record.summary or Summary()
    ruling = record.ruling
    points = hand.points if ruling or record.points is None else record.points
    cells: _Cells = {
        "Hand": hand.number,
        **{f"{side} points": points.get(side, 0) for side in game.rules.sides if points is not None},
        **{f"{side} total": total for side, total in (record.score_after or {}).items()},
    }
    if record.gap:
        return cells | {"Outcome": "not recorded"}
    if record.score_after is None:
        cells |= {f"{side} total": total for side, total in (hand.score or {}).items()}
    maker, defender = said.maker or hand.maker, said.lone_defender or hand.lone_defender
    outcome, trump = said.outcome or hand.outcome, said.trump or hand.trump
    unknown = None if hand.unplayed else "?"
    return cells | {
        "Dealer": record.dealer and game.seat_label(record.dealer),
        "Turn-up": record.turn_up,
        "Caller": game.seat_label(maker) if maker else unknown,
        "Trump": trump and SUIT_NAMES[trump],
        "Alone": unknown and _YES_OR_NO[hand.alone if said.alone is None else said.alone],
        "Lone defender": defender and game.seat_label(defender),
        "Tricks": hand.maker_tricks if said.tricks is None else said.tricks,
        "Outcome": outcome and outcome.replace("_", " "),
        "Ruling": (ruling.reason or "yes") if ruling else None,
        "Notes": "\n".join(note.text for note in record.notes if note.text),
    }
