"""Where the game being entered stands, what may come next, and what a line has just shown."""

from typing import Literal, NamedTuple

from ukarec.app.live.session import LiveSession
from ukarec.model.cards import seat_name
from ukarec.model.findings import Finding
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.running import findings_since

Wanted = Literal["players", "dealer", "turn_up", "piles", "bid", "card", "new_game"]


class LiveState(NamedTuple):
    """What entry is waiting for. The fields from `turn_up` on are filled in only for a bid or a card."""

    wanted: Wanted
    #: Whose deal, piles, bid or card is wanted. Empty if the record cannot tell.
    seats: tuple[str, ...]
    #: The number of the hand in progress, or else of the one to come.
    hand: int
    #: As that hand is dealt. When `score_known` is false, it is the sum of the points that are known.
    score: dict[str, int]
    score_known: bool
    turn_up: str | None = None
    turned_down: bool = False
    trump: str | None = None
    maker: str | None = None
    alone: bool = False
    trick: int = 0
    #: The cards played to that trick so far.
    table: tuple[str, ...] = ()
    #: Who may still give a discard, before the first lead.
    discarder: str | None = None


class LiveNews(NamedTuple):
    """What one line has shown."""

    findings: list[Finding]
    #: The winner of each trick that it finished, by the trick's number.
    trick_winners: dict[int, str]
    finished_hand: HandReplay | None


def _wanted(session: LiveSession) -> tuple[Wanted, list[str | None]]:
    if session.needs_players:
        return "players", []
    if session.replay.finished and session.between_hands:
        return "new_game", []
    if session.needs_a_dealer:
        return "dealer", []
    if session.before_the_bidding and (session.between_hands or "turn_up" not in session.hand):
        return "turn_up", [session.dealer]
    if session.piles_wanted:
        return "piles", [*session.piles_wanted]
    return "bid" if session.editor.state.phase == "bidding" else "card", [session.editor.seat_to("play")]


def state_of(session: LiveSession) -> LiveState:
    replay, hands = session.replay, len(session.game.hands)
    wanted, seats = _wanted(session)
    score = None if session.between_hands else replay.score_before(hands)
    known = bool(score) or replay.score_known
    state = LiveState(wanted, tuple(filter(None, seats)), hands + session.between_hands, score or replay.score, known)
    if wanted not in ("bid", "card"):
        return state
    now = session.editor.state
    return state._replace(
        turn_up=session.hand.get("turn_up"),
        turned_down=now.auction.in_round_two,
        trump=now.trump,
        maker=seat_name(now.auction.maker),
        alone=now.auction.alone,
        trick=len(now.play.winners) + 1 if now.play else 1,
        table=tuple(move.cards[0] for move in now.play.open_trick) if now.play else (),
        discarder=seat_name(now.auction.discarder) if now.phase == "exchange" else None,
    )


def news_between(before: LiveSession, after: LiveSession) -> LiveNews:
    is_same_game = len(before.games) == len(after.games)
    findings = findings_since(before.replay.findings if is_same_game else (), after.replay.findings)
    if not after.game.hands or not is_same_game:
        return LiveNews(findings, {}, None)
    hand, is_same_hand = after.replay.hands[-1], len(before.game.hands) == len(after.game.hands)
    known = len(before.replay.hands[-1].trick_winners) if is_same_hand else 0
    winners = {trick: seat for trick, seat in enumerate(hand.trick_winners[known:], known + 1) if seat}
    has_ended = after.between_hands and not (is_same_hand and before.between_hands) and hand.has_result
    return LiveNews(findings, winners, hand if has_ended else None)
