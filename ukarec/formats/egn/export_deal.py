"""Write one hand as an EGN deal.

EGN gives no seats, so a move out of turn would put every later card in the wrong hand. The deal stops before the first
move that EGN cannot say, and the rest is kept as a comment.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ukarec.engine.auction import PICK_UP_RULES, open_auction
from ukarec.engine.state import HandState
from ukarec.engine.table import table_for
from ukarec.formats.egn.shape import BIDDING, PLAY
from ukarec.model.cards import COMPASS, JOKER, NOBODY, SEATS, SUITS, UNKNOWN
from ukarec.model.moves import BIDS, Move, parse_move
from ukarec.model.record import Hand, Line, Note
from ukarec.model.rules import Rules

TEXT_CHARACTERS = 1024
_MOST_TEXTS = _MOST_LINES = 50
_MOST_CARDS = 10
_CALLS = {"pass": "Pass", "order": "Order", "NT": "n", "?": "x"}
_NO_SUCH_MOVE = {"claim": "claims", "concede": "concessions", "redeal": "redeals", "misdeal": "misdeals"}


class _Action(NamedTuple):
    """A call or a card. `number` is its move's, and `trick` is None for a call."""

    text: str
    number: int
    trick: int | None = None


def egn_card(card: str) -> str:
    return "B" if card == JOKER else card[0].replace("?", "X") + card[1].replace("?", "x").lower()


def _implied_bidding(hand: Hand, rules: Rules) -> list[str]:
    """For a hand noted without its bidding, the only bids that lead to its summary."""
    summary, up = hand.summary, hand.turn_up or UNKNOWN
    if not (summary and summary.maker and summary.trump and hand.dealer) or up[1] not in SUITS or summary.outcome:
        return []
    if any(parse_move(move).verb in BIDS for move in hand.moves) or (summary.trump == up[1] and rules.name_turned_down):
        return []
    seats, orders = table_for(rules).clockwise(SEATS.index(hand.dealer)), summary.trump == up[1]
    passers = (() if orders else seats) + seats[: seats.index(SEATS.index(summary.maker))]
    call = f"{summary.maker} {'order' if orders else f'call {summary.trump}'}{' alone' if summary.alone else ''}"
    defence = [f"{summary.lone_defender} defend alone"] if summary.lone_defender else []
    bids = [*(f"{SEATS[seat]} pass" for seat in passers), call]
    return bids if any("defend" in move for move in hand.moves) else bids + defence


class _ExportedMoves:
    """As many of a hand's moves as EGN can say. `left_over` has the others."""

    def __init__(self, hand: Hand, moves: Sequence[str], rules: Rules, lost: set[str]) -> None:
        self.hand, self.lost, self.dealer = hand, lost, SEATS.index(hand.dealer or "N")
        self.state = HandState(open_auction(table_for(rules), self.dealer, hand.turn_up))
        self.actions: list[_Action] = []
        #: The bidding phase's other keys and its card exchanges, each with its move's number.
        self.details: list[tuple[int, str, Any]] = []
        self.remarks: list[str] = []
        self.left_over: list[str] = []
        numbered = [(0, text) for text in _implied_bidding(hand, rules)] + list(enumerate(moves, 1))
        kept = self._without_retractions([(number, parse_move(text)) for number, text in numbered])
        for index, (number, move) in enumerate(kept):
            if why := self._cannot_say(move):
                lost.add(f"{why}, so a comment has the moves from there on")
                self.left_over = [move.text for _, move in kept[index:]]
                self.remarks.append("Further moves: " + ", ".join(self.left_over))
                break
            self._take(move, number)

    def _without_retractions(self, moves: list[tuple[int, Move]]) -> list[tuple[int, Move]]:
        kept: list[tuple[int, Move]] = []
        for number, move in moves:
            played = [item for item in kept if item[1].text == move.text.replace("retract", "play")]
            if move.verb == "retract" and played:
                kept.remove(played[-1])
                self.lost.add("cards that were taken back")
            else:
                kept.append((number, move))
        return kept

    def _cannot_say(self, move: Move) -> str | None:
        auction, fault = self.state.auction, self.state.check(move)
        if move.verb in _NO_SUCH_MOVE:
            return _NO_SUCH_MOVE[move.verb]
        if move.verb not in (*BIDS, "swap") and not auction.trump:
            return "play without its bidding"
        trick = len(self.state.play.winners) + 1 if self.state.play else 1
        if move.verb == "play" and self.hand.inspection and trick in self.hand.inspection.unknown_leads:
            return "a trick whose lead is not known"
        if move.verb == "defend" and (not auction.alone or auction.table.rules.defend_alone == "off"):
            return "a lone defender other than against a lone maker under defend_alone"
        if fault and fault.code in ("out_of_turn", "sitting_out"):
            return "moves out of turn"
        if (fault and fault.fatal) or move.verb == "retract" or (move.verb in BIDS and auction.trump):
            return "a move that the hand had no place for"
        return None

    def _take(self, move: Move, number: int) -> None:
        before, play = self.state.auction, self.state.play
        trick = len(play.winners) if play else 0
        if len(self.state.to_play) > 1:
            self.lost.add("who led after an unknown card")
        self.state.apply(move, number)
        card = egn_card(move.cards[0]) if move.cards else ""
        if move.verb == "order" and before.at_last_bid and before.table.rules.all_pass in PICK_UP_RULES:
            self.lost.add("the dealer's forced pick-up, which is written as a first-round Order")
            self.remarks.append("Everyone passed twice, and the dealer had to take the turn-up.")
            self.actions[len(before.table.seats) - 1 :] = [_Action("Order", number)]
        elif move.verb in BIDS:
            if self.state.auction.up == JOKER and move.verb == "call" and not before.passes:
                self.lost.add("the dealer's call on a turned-up joker, so other programs will name the wrong maker")
                self.remarks.append("The joker was turned up, and it was the dealer who named trump.")
            word = move.act.suit or move.verb
            self.actions.append(_Action(_CALLS.get(word, word.lower()), number))
        elif move.verb == "play":
            self.actions.append(_Action(card, number, trick))
        elif move.verb == "defend":
            self.details.append((number, "aloneDefender", move.seat))
        elif move.verb == "swap":
            taken = [egn_card(card) for card in [*self.hand.kitty, *[UNKNOWN] * 3][:3]]
            self.details.append((number, "cardExchanges", {"receiver": move.seat, "cards": taken}))
            if set(move.cards) != {UNKNOWN}:
                self.lost.add("the cards given up in going under")
        elif move.verb == "give" or self.state.auction.loner_discarded > before.loner_discarded:
            exchange = {"sender": move.seat, "receiver": before.table.partner(move.seat), "cards": [card]}
            self.details.append((number, "cardExchanges", exchange))
        else:
            self.details.append((number, "discard", card))

    def phases(self, first: int, notes: Sequence[Note], remarks: Sequence[str] = ()) -> list[dict[str, Any]]:
        """The phases for the moves from number `first`. The notes' moves count from there too."""
        calls = [action for action in self.actions if action.number >= first and action.trick is None]
        cards = [action for action in self.actions if action.number >= first and action.trick is not None]
        details = self._details_from(first)
        bidding: dict[str, Any] = {"phaseNumber": 0, "type": BIDDING, "calls": [call.text for call in calls]}
        bidding |= {"isAlone": self.state.auction.alone and self.state.auction.maker != NOBODY, **details}
        tricks = [[card.text for card in trick] for _, trick in groupby(cards, lambda card: card.trick)]
        play: dict[str, Any] = {"phaseNumber": 1, "type": PLAY, "tricks": tricks}
        actions = calls + cards
        comments = [(self._position(note, actions, max(first, 1) - 1), _note_text(note)) for note in notes]
        comments += [(max(len(actions) - 1, 0), remark) for remark in (*self.remarks, *remarks)]
        for position, text in comments:
            in_play = cards and position >= len(calls)
            phase, key = (play, "playAnnotations") if in_play else (bidding, "callAnnotations")
            texts = phase.setdefault(key, {}).setdefault(str(position - (len(calls) if in_play else 0)), [])
            self._add_comment(texts, text)
        return [bidding] * bool(calls or details or "callAnnotations" in bidding) + [play] * bool(cards)

    def _details_from(self, first: int) -> dict[str, Any]:
        details: dict[str, Any] = {}
        for number, key, value in self.details:
            if number >= first:
                details[key] = [*details.get(key, []), value] if key == "cardExchanges" else value
        return details

    def _add_comment(self, texts: list[str], text: str) -> None:
        texts += [text[start : start + TEXT_CHARACTERS] for start in range(0, len(text) or 1, TEXT_CHARACTERS)]
        if len(texts) > _MOST_TEXTS:
            del texts[_MOST_TEXTS:]
            self.lost.add(f"more than {_MOST_TEXTS} comments on one move")

    def _position(self, note: Note, actions: list[_Action], shared: int) -> int:
        """The call or card that a comment goes on: its own, or else the last before it."""
        number = note.move + shared if note.move else 0
        if actions and (not note.move or number not in [action.number for action in actions]):
            self.lost.add("a comment's place unless it is on a call or a card, so it goes on the nearest")
        return max(sum(action.number <= number for action in actions) - 1, 0)


def _note_text(note: Note) -> str:
    return f"[{note.grade}] {note.text}".removesuffix("" if note.text else " ") if note.grade else note.text


def _alternative(main: _ExportedMoves, line: Line, rules: Rules) -> dict[str, Any] | None:
    hand = main.hand
    run = _ExportedMoves(hand, [*hand.moves[: line.move - 1], *line.moves], rules, main.lost)
    shared = [action.text for action in run.actions if action.number < line.move]
    if shared != [action.text for action in main.actions[: len(shared)]] or len(run.left_over) > len(line.moves):
        main.lost.add("an alternative line that branches from a move it cannot hold")
        return None
    run.remarks = run.remarks[-1:] if run.left_over else []
    empty = {"phaseNumber": 1, "type": PLAY, "tricks": []}
    return {"branchIndex": len(shared), "phases": run.phases(line.move, line.notes) or [empty]}


def egn_deal(hand: Hand, number: int, rules: Rules, lost: set[str], remarks: Sequence[str]) -> dict[str, Any]:
    """A hand that has a dealer, as a deal. Whatever it cannot hold is added to `lost`."""
    main = _ExportedMoves(hand, hand.moves, rules, lost)
    start: dict[str, Any] = {"dealer": main.dealer, "upCard": egn_card(hand.turn_up or UNKNOWN)}
    if any(hand.deal.values()):
        start["playerCards"] = [[egn_card(card) for card in hand.deal.get(seat, [])[:_MOST_CARDS]] for seat in COMPASS]
    if hand.kitty and main.state.auction.swapper == NOBODY:
        lost.add("the kitty")
    deal = {"dealNumber": number, "initialState": start, "phases": main.phases(0, hand.notes, remarks)}
    if len(hand.lines) > _MOST_LINES:
        lost.add(f"more than {_MOST_LINES} alternative lines in a hand")
    if lines := list(filter(None, (_alternative(main, line, rules) for line in hand.lines[:_MOST_LINES]))):
        deal["alternativeLines"] = lines
    return deal
