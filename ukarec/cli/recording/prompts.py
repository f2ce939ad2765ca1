"""What live entry says: the state of the table, what it wants next, and what a line has just shown."""

from collections.abc import Iterator

from ukarec.app.live.session import LiveSession
from ukarec.app.live.state import LiveNews, LiveState, state_of
from ukarec.model.cards import SUIT_NAMES, card_label
from ukarec.model.errors import listed
from ukarec.model.record import Game
from ukarec.render.findings_text import result_line, score_line

HELP = """\
Type one thing a line, or several with commas between. Leave out the name of the player whose turn it is.
  To start    Aroha, Ben, Hēmi, Mere · Event: Friday pairs · Date: 13 March 2026 · Rules: euchre
  The deal    Aroha deals · JS (the turn-up) · Ben holds 10H 7D JC 9D 8H
  Bidding     away · pass · pick it up · order · hearts · next · hearts alone · going alone
  The play    discard QD · 9D · 9D 8D 9H 7S · Mere 9H (out of turn) · ?? (a card nobody saw)
  Afterwards  Hēmi made clubs, took 3 · Ben pile 9D JC 7D 10H 8H · Points: 1-0 · Note: any text
  A dispute   Trick 3: Mere led AH, Ben played 8C · Ben still has 9H · Ben exposed KD · Score now 7-10
  Commands    undo · new hand · new game · help · quit""".splitlines()


def prompt(session: LiveSession) -> str:
    game, state = session.game, state_of(session)
    if state.wanted == "players":
        return f"Who is playing? Give {len(game.players)} names clockwise, with commas between."
    if state.wanted == "new_game":
        return f'Game over: {result_line(session.replay)}. Type "new game" or "quit".'
    unknown = " and points not recorded" if session.between_hands and not state.score_known else ""
    return f"[{score_line(game, state.score)}{unknown}] Hand {state.hand}: {_question(game, state)}"


def _question(game: Game, state: LiveState) -> str:
    label, who = game.seat_label, listed(map(game.seat_label, state.seats))
    if state.wanted == "dealer":
        return "who deals?"
    if state.wanted == "turn_up":
        return f"{who} deals. What is the turn-up?"
    if state.wanted == "piles":
        return f"the pile of {who}?"
    if state.wanted == "bid":
        stage = f"{card_label(state.turn_up or '??')} turned {'down' if state.turned_down else 'up'}"
        return f"{stage}. {who} to bid." if who else f"{stage}. Who bids, and what?"
    contract = SUIT_NAMES.get(state.trump or "", "trump unknown")
    if state.maker:
        contract += f", made by {label(state.maker)}{' alone' * state.alone}"
    if not who:
        return f"{contract}. Who plays next? Give the name and the card."
    if state.table:
        return f"{contract}. Trick {state.trick}: {' '.join(map(card_label, state.table))}. {who} to play."
    lead = f"{contract}. Trick {state.trick}: {who} to lead."
    if state.discarder:
        return f'{lead} If {label(state.discarder)}\'s discard is known, type "discard" and the card first.'
    return lead


def news_lines(game: Game, news: LiveNews) -> Iterator[str]:
    for finding in news.findings:
        yield f"{'Note' if finding.severity == 'note' else 'Warning'}: {finding.message} [{finding.code}]"
    if any(finding.severity != "note" for finding in news.findings):
        yield 'It stands as entered. If that is not what happened, type "undo".'
    for trick, winner in news.trick_winners.items():
        yield f"{game.seat_label(winner)} wins trick {trick}."
    if hand := news.finished_hand:
        scored = {side: points for side, points in (hand.points or {}).items() if points}
        yield f"Hand {hand.number}: {hand.description}." + (f" Points: {score_line(game, scored)}." if scored else "")
