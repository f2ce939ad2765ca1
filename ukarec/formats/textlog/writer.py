"""Write games as a text log that reads back to the same records."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog.hand_keys import moves_with
from ukarec.formats.textlog.holdings import STILL_HOLDS
from ukarec.formats.textlog.people import SeatNames, written_player
from ukarec.formats.textlog.teams import written_teams
from ukarec.formats.textlog.text import json_text, whole_number, written_text
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.values import written_score
from ukarec.model.cards import COMPASS, INDEX, SUIT_NAMES
from ukarec.model.moves import BIDS, Move, parse_move
from ukarec.model.record import Game, Hand
from ukarec.replayer.piles import PileError, with_piles

#: The verbs that are not written by adding an s.
_IRREGULAR = {"pass": "away", "retract": "takes back", "redeal": "redeal", "misdeal": "misdeal"}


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
        people = SeatNames(game.players)
        self.names = {seat: people.written(seat) for seat in game.players}
        self._kitty = "In the kitty" if "kitty" in people.first_words else "Kitty"

    def lines(self) -> Iterator[str]:
        game, data = self.game, self.game.to_dict()
        for key in ("id", "event", "venue", "date", "section", "round", "table"):
            if key in data:
                yield f"{key.title()}: {(_label if key in ('round', 'table') else written_text)(data[key])}"
        yield from (
            f"{key.replace('_', ' ').capitalize()}: {data[key]}" for key in ("game_number", "kind") if key in data
        )
        yield f"Rules: {self.rules}"
        yield "Players: " + ", ".join(written_player(game.players[seat]) for seat in self.rules.seats)
        if not game.seats_known:
            yield "Seats: unknown"
        if game.teams is not None:
            yield from written_teams(data["teams"])
        if game.notes is not None:
            yield f"Notes: {written_text(game.notes)}"
        yield from self._scores(data, start_score="Start score")
        yield from _extra(data)
        for number, hand in enumerate(data.get("hands", ()), 1):
            yield ""
            yield from self._hand(number, hand)
        if game.hands and (game.final_score or game.result):
            yield ""
        yield from self._scores(data, final_score="Final score", partial_score="Partial score")
        if game.loners is not None:
            yield "Loners: " + (", ".join(f"{self.names[seat]} {n}" for seat, n in data["loners"].items()) or "none")
        if game.result:
            yield f"Result: {game.result.reason}" + (f", won by {game.result.winner}" if game.result.winner else "")
        for one in game.adjustments:
            yield f"Adjustment: {one.side} {one.points:+}" + (f", {json_text(one.reason)}" if one.reason else "")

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
            yield f"{self._kitty}: {_cards(hand['kitty'])}"
        has_bids = any(parse_move(move).verb in BIDS for move in hand.get("moves", ()))
        summary = self._summary(hand["summary"], has_bids) if "summary" in hand else ()
        piles = self._piles(hand)
        moves = self._moves(hand, len(hand.get("moves", ())) - sum(map(len, piles.values())))
        yield from [*moves, *summary] if has_bids else [*summary, *moves]
        yield from (f"{self.names[seat]} pile {_cards(cards)}" for seat, cards in piles.items())
        if "inspection" in hand:
            yield from self._inspection(hand["inspection"], bool(piles))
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
        words = [self.names[move.text[0]], verb or _IRREGULAR.get(move.verb, move.verb + "s"), _cards(move.cards)]
        words += [SUIT_NAMES.get(move.act.suit, move.act.suit), "alone" * move.act.alone]
        return " ".join(filter(None, words)) + (f" {move.count}" if move.verb == "claim" else "")

    def _piles(self, hand: dict[str, Any]) -> dict[str, list[str]]:
        """The piles that a hand's play was worked out from, if they are whole and give that play again."""
        found, moves = hand.get("inspection", {}), hand.get("moves", [])
        lead = next((at for at, move in enumerate(moves) if " play " in move), 0)
        piles = {seat: [move[-2:] for move in moves[lead:] if move[:6] == f"{seat} play"] for seat in self.rules.seats}
        piles = {seat: cards for seat, cards in piles.items() if cards}
        if not (
            found.get("from_piles") and self.game.seats_known and {len(cards) for cards in piles.values()} == {TRICKS}
        ):
            return {}
        if not all(parse_move(move).verb in (*BIDS, "discard") for move in moves[:lead]):
            return {}
        before = Hand.model_validate(
            {key: hand.get(key) for key in ("dealer", "turn_up", "summary")} | {"moves": moves[:lead]}
        )
        try:
            again = with_piles(self.rules, before, piles)
        except PileError:
            return {}
        is_same = (
            again.moves == moves
            and again.inspection
            and again.inspection.unknown_leads == found.get("unknown_leads", [])
        )
        return piles if is_same and piles.keys() >= set(Turns(self.rules, hand, moves[:lead]).active) else {}

    def _inspection(self, found: dict[str, Any], has_piles: bool) -> Iterator[str]:
        for key, verb in (("held", STILL_HOLDS), ("exposed", "exposes")):
            yield from (
                f"{self.names[seat]} {verb} {_cards(cards) or 'nothing'}" for seat, cards in found.get(key, {}).items()
            )
        if "unknown_leads" in found and not has_piles:
            yield f"Unknown leads: {', '.join(map(str, found['unknown_leads']))}"
        if not has_piles and (not found or "from_piles" in found):
            yield f"Order of play: {'from piles' if found else 'as written'}"

    def _manner(self, move: Move, hand: dict[str, Any]) -> str:
        """A hand's only bid is read as a report of who made trump, unless it is in turn or says otherwise."""
        if move.verb not in ("order", "call") or sum(parse_move(text).verb in BIDS for text in hand["moves"]) > 1:
            return ""
        return "" if Turns(self.rules, hand).opens_the_bidding(move.text[0], move.verb) else " as the first bid"

    def _moves(self, hand: dict[str, Any], most_moves: int) -> Iterator[str]:
        """A round of bidding or a trick to a line. A card has a name only where the rules would give another seat."""
        turns = Turns(self.rules, hand)
        line, kind, count = "", "", 0
        unknown_leads = hand.get("inspection", {}).get("unknown_leads", ())
        for move in map(parse_move, hand.get("moves", ())[:most_moves]):
            is_play = move.verb == "play"
            new_kind = "bid" if move.verb in BIDS else "play" if is_play else ""
            most = len(COMPASS if is_play else self.rules.seats)
            if line and (not kind or new_kind != kind or count == most or (is_play and turns.at_a_lead)):
                yield line
                line, count = "", 0
            if is_play and turns.player == move.text[0]:
                line += " " * bool(line) + _cards(move.cards)
            else:
                is_lead = is_play and turns.at_a_lead and turns.tricks_done + 1 not in unknown_leads
                verb = "leads" if is_lead else "pick it up" if move.verb == "order" else None
                line += ", " * bool(line) + self._move(move, verb) + self._manner(move, hand)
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
