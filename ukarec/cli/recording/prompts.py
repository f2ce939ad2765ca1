"""What live entry says: the state of the table, what it wants next, and what a line has just shown."""

from collections.abc import Iterator

from ukarec.cards import NOBODY, SEATS, SUIT_NAMES, card_label
from ukarec.cli.recording.sitting import Sitting
from ukarec.errors import listed
from ukarec.findings import Finding
from ukarec.render.findings_text import result_line, score_line

HELP = """\
Type one thing a line, or several with commas between. Leave out the name of the player whose turn it is.
  To start    Aroha, Ben, Hēmi, Mere · Event: Friday pairs · Date: 13 March 2026 · Rules: euchre
  The deal    Aroha deals · JS (the turn-up) · Ben holds 10H 7D JC 9D 8H
  Bidding     away · pass · pick it up · order · hearts · next · hearts alone · going alone
  The play    discard QD · 9D · 9D 8D 9H 7S · Mere 9H (out of turn) · ?? (a card nobody saw)
  Afterwards  Hēmi made clubs, took 3 · Ben pile 9D JC 7D 10H 8H · Points: 1-0 · Note: any text
  Commands    undo · new hand · new game · help · quit""".splitlines()


def prompt(sitting: Sitting) -> str:
    game, replay = sitting.game, sitting.replay
    if sitting.needs_players:
        return f"Who is playing? Give {len(game.players)} names clockwise, with commas between."
    if replay.finished and sitting.between_hands:
        return f'Game over: {result_line(replay)}. Type "new game" or "quit".'
    number = len(game.hands) + sitting.between_hands
    score = score_line(game, replay.score_before(len(game.hands)) or replay.score) if game.hands else ""
    if sitting.between_hands:
        score = score_line(game, replay.score) + ("" if replay.score_known else " and points not recorded")
    return f"[{score}] Hand {number}: {_wanted(sitting)}"


def _wanted(sitting: Sitting) -> str:
    label, hand, turns = sitting.game.seat_label, sitting.hand, sitting.turns
    if sitting.needs_a_dealer:
        return "who deals?"
    if sitting.dealer and sitting.before_the_bidding and (sitting.between_hands or "turn_up" not in hand):
        return f"{label(sitting.dealer)} deals. What is the turn-up?"
    if sitting.piles_wanted:
        return f"the pile of {listed(map(label, sitting.piles_wanted))}?"
    state = turns.after_bidding
    auction = state.auction
    if state.phase == "bidding":
        up = card_label(hand.get("turn_up", "??"))
        stage = f"{up} turned down" if auction.in_round_two else f"{up} turned up"
        return f"{stage}. {label(turns.bidder)} to bid." if turns.bidder else f"{stage}. Who bids, and what?"
    contract = SUIT_NAMES.get(auction.trump, "trump unknown")
    if auction.maker != NOBODY:
        contract += f", made by {label(SEATS[auction.maker])}{' alone' * auction.alone}"
    if not turns.player:
        return f"{contract}. Who plays next? Give the name and the card."
    if state.play and not turns.at_a_lead:
        table = " ".join(card_label(move.cards[0]) for move in state.play.open_trick)
        return f"{contract}. Trick {turns.tricks_done + 1}: {table}. {label(turns.player)} to play."
    discard = ""
    if state.phase == "exchange":
        discard = f' If {label(SEATS[auction.discarder])}\'s discard is known, type "discard" and the card first.'
    return f"{contract}. Trick {turns.tricks_done + 1}: {label(turns.player)} to lead.{discard}"


def news(before: Sitting, after: Sitting) -> Iterator[str]:
    """The tricks and the hand that a line has finished."""
    if not after.game.hands or len(before.games) != len(after.games):
        return
    game, hand = after.game, after.replay.hands[-1]
    is_same_hand = len(before.game.hands) == len(game.hands)
    known = len(before.replay.hands[-1].trick_winners) if is_same_hand else 0
    for trick, winner in enumerate(hand.trick_winners[known:], known + 1):
        if winner:
            yield f"{game.seat_label(winner)} wins trick {trick}."
    if after.between_hands and not (is_same_hand and before.between_hands) and hand.has_result:
        scored = {side: points for side, points in (hand.points or {}).items() if points}
        yield f"Hand {hand.number}: {hand.description}." + (f" Points: {score_line(game, scored)}." if scored else "")


def new_findings(before: Sitting, after: Sitting) -> list[Finding]:
    def identity(finding: Finding) -> tuple[object, ...]:
        return finding.code, finding.severity, finding.hand, finding.move, finding.seat

    told = set(map(identity, before.replay.findings)) if len(before.games) == len(after.games) else set()
    return [finding for finding in after.replay.findings if identity(finding) not in told]
