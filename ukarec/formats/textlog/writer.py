"""Write games as a text log that reads back to the same records."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ukarec.cards import INDEX, SUIT_NAMES
from ukarec.formats.textlog.hand import moves_with
from ukarec.formats.textlog.people import People, written_player
from ukarec.formats.textlog.text import json_text, whole_number, written_text
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.values import written_score
from ukarec.moves import BIDS, Move, parse_move
from ukarec.record import Game

_VERBS = {
    "pass": "away",
    "order": "orders",
    "call": "calls",
    "play": "plays",
    "discard": "discards",
    "retract": "takes back",
    "give": "gives",
    "defend": "defends",
    "swap": "swaps",
    "redeal": "redeal",
    "misdeal": "misdeal",
    "claim": "claims",
    "concede": "concedes",
}
_MOST_ON_A_LINE = 4


def log_pieces(games: Iterable[Game]) -> Iterator[str]:
    for number, game in enumerate(games, 1):
        yield (f"\nGame {number}\n" if number > 1 else "") + log_text(game)


def log_text(game: Game) -> str:
    return "".join(line + "\n" for line in _Writer(game).lines())


def _cards(cards: Iterable[str]) -> str:
    return " ".join(card.replace("T", "10") for card in cards)


def _label(value: int | str) -> str:
    """A round or table. Text that looks like a number is quoted, so that it stays text."""
    if isinstance(value, int):
        return str(value)
    return written_text(value) if whole_number(value) is None else json_text(value)


class _Writer:
    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, game.rules
        people = People(game.players)
        self.names = {seat: people.label(seat) for seat in game.players}

    def lines(self) -> Iterator[str]:
        game, data = self.game, self.game.to_dict()
        for key in ("id", "event", "venue", "date", "round", "table"):
            if key in data:
                yield f"{key.title()}: {(_label if key in ('round', 'table') else written_text)(data[key])}"
        yield f"Rules: {self.rules}"
        yield "Players: " + ", ".join(written_player(game.players[seat]) for seat in self.rules.seats)
        if not game.seats_known:
            yield "Seats: unknown"
        if game.notes is not None:
            yield f"Notes: {written_text(game.notes)}"
        yield from self._scores(data, start_score="Start score")
        yield from _extra(data)
        for number, hand in enumerate(data.get("hands", ()), 1):
            yield ""
            yield from self._hand(number, hand)
        if game.hands and (game.final_score or game.result):
            yield ""
        yield from self._scores(data, final_score="Final score")
        if game.result:
            yield f"Result: {game.result.reason}" + (f", won by {game.result.winner}" if game.result.winner else "")

    def _scores(self, data: Mapping[str, Any], **headings: str) -> Iterator[str]:
        for key, heading in headings.items():
            if key in data:
                yield f"{heading}: {written_score(data[key], self.rules)}"

    def _hand(self, number: int, hand: dict[str, Any]) -> Iterator[str]:
        facts = [f"{self.names[hand['dealer']]} deals"] if "dealer" in hand else []
        facts += [f"turn-up {_cards([hand['turn_up']])}"] if "turn_up" in hand else []
        yield "Gap" if hand.get("gap") else f"Hand {number}: {', '.join(facts)}".removesuffix(": ")
        for seat, cards in hand.get("deal", {}).items():
            yield f"{self.names[seat]} holds {_cards(cards) or 'nothing'}"
        if "kitty" in hand:
            yield f"Kitty: {_cards(hand['kitty'])}"
        has_bids = any(parse_move(move).verb in BIDS for move in hand.get("moves", ()))
        summary = self._summary(hand["summary"], has_bids) if "summary" in hand else ()
        yield from [*self._moves(hand), *summary] if has_bids else [*summary, *self._moves(hand)]
        yield from self._scores(hand, points="Points", score_after="Score")
        if "ruling" in hand:
            yield from self._ruling(hand["ruling"])
        yield from _notes("Note", hand)
        for line in hand.get("lines", ()):
            played = ", ".join(self._move(parse_move(move)) for move in line["moves"])
            yield f"Alternative from move {line['move']}: {played}".rstrip()
            yield from _notes("Alternative note", line)
        yield from _extra(hand)

    def _move(self, move: Move, verb: str | None = None) -> str:
        words = [self.names[move.text[0]], verb or _VERBS[move.verb], _cards(move.cards)]
        words += [SUIT_NAMES.get(move.act.suit, move.act.suit), "alone" * move.act.alone]
        return " ".join(filter(None, words)) + (f" {move.count}" if move.verb == "claim" else "")

    def _moves(self, hand: dict[str, Any]) -> Iterator[str]:
        """A round of bidding or a trick to a line. A card has a name only where the rules would give another seat."""
        turns = Turns(self.rules, hand)
        line, kind, count = "", "", 0
        for move in map(parse_move, hand.get("moves", ())):
            is_play = move.verb == "play"
            new_kind = "bid" if move.verb in BIDS else "play" if is_play else ""
            most = _MOST_ON_A_LINE if is_play else len(self.rules.seats)
            if line and (not kind or new_kind != kind or count == most or (is_play and turns.at_a_lead)):
                yield line
                line, count = "", 0
            if is_play and turns.player == move.text[0]:
                line += " " * bool(line) + _cards(move.cards)
            else:
                verb = "leads" if is_play and turns.at_a_lead else "pick it up" if move.verb == "order" else None
                line += ", " * bool(line) + self._move(move, verb)
            kind, count = new_kind, count + 1
            turns.follow(move.text)
        if line:
            yield line

    def _summary(self, summary: dict[str, Any], has_bids: bool) -> Iterator[str]:
        parts = []
        if summary.keys() & {"maker", "trump", "alone"}:
            alone = {True: " alone", False: " with partner", None: ""}[summary.get("alone")]
            maker = self.names.get(summary.get("maker", ""), "Someone")
            parts.append(f"{maker} made {SUIT_NAMES.get(summary.get('trump', ''), 'trump')}{alone}")
        if "tricks" in summary:
            parts.append(f"{'took' if parts else 'Makers took'} {summary['tricks']}")
        if "lone_defender" in summary:
            parts.append(f"{self.names[summary['lone_defender']]} defended alone")
        if "outcome" in summary:
            outcome = summary["outcome"].replace("_", " ")
            parts.append(outcome if parts else outcome.capitalize())
        # After bids, "defended alone" would be one more move.
        if not summary or (has_bids and parts):
            yield f"Summary: {', '.join(parts)}".rstrip()
        elif parts:
            yield ", ".join(parts)
        if "trick_winners" in summary:
            yield "Winners: " + ", ".join(self.names[seat] for seat in summary["trick_winners"])

    def _ruling(self, ruling: dict[str, Any]) -> Iterator[str]:
        yield from self._scores(ruling, points="Ruling")
        for key, heading in (("by", "Ruled by"), ("reason", "Reason")):
            if key in ruling:
                yield f"{heading}: {written_text(ruling[key])}"
        if "moves" in ruling:
            numbers = ", ".join(map(str, ruling["moves"]))
            yield f"Settles: {'moves' if ',' in numbers else 'move'} {numbers}" if numbers else "Settles: none"


def _notes(heading: str, holder: Mapping[str, Any]) -> Iterator[str]:
    moves = holder.get("moves", [])
    for note in holder.get("notes", ()):
        about = ""
        if number := note.get("move"):
            card = moves[number - 1][-2:] if number <= len(moves) else ""
            about = (
                f" on {_cards([card])}"
                if card in INDEX and moves_with(card, moves) == [number]
                else f" on move {number}"
            )
        grade = f" ({note['grade']})" if "grade" in note else ""
        yield f"{heading}{about}{grade}: {written_text(note['text']) if 'text' in note else ''}".rstrip()


def _extra(data: Mapping[str, Any]) -> Iterator[str]:
    if "extra" in data:
        yield f"Extra: {json_text(data['extra'])}"
