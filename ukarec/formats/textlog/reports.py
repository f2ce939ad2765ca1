"""What a log reports of a hand rather than plays out: who made what, how it went and what was pegged."""

from collections.abc import Sequence
from typing import Any

from ukarec.engine.table import TRICKS, table_for
from ukarec.formats.textlog.clause import BID_VERBS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import PLACED_BIDS, Seater, suit_meant
from ukarec.formats.textlog.standins import maker_among
from ukarec.formats.textlog.turns import Turns
from ukarec.formats.textlog.values import score_of
from ukarec.formats.textlog.vocabulary import DEFENDERS, MAKERS
from ukarec.model.cards import NOBODY, SEAT_NUMBER, SEATS, SUITS, seat_name
from ukarec.model.errors import UkarecError
from ukarec.model.findings import Finding
from ukarec.model.moves import UNKNOWN_SUIT

CONTRACT_VERBS = frozenset({"made", "winners", "thrown_in", "sat_out"})
RESULT_VERBS = ("took", "march", "euchred", "points", "score")
_MAKING = ("order", "call")


def sort_out_the_bids(hand: Gathered, actions: list[Clause], reports: list[Clause], results: Sequence[Clause]) -> None:
    """Move to `reports` the bids that only say who made what."""
    bids = [clause for clause in actions if clause.verb in BID_VERBS or clause.verb == "alone"]
    if len(bids) > 1 or reports:
        _drop_the_dealers_taking(hand, bids, actions, reports)
    has_maker = "summary" in hand.data or any(clause.verb == "made" for clause in reports)
    only = [bid for bid in bids if bid.verb != "alone"] or ([] if has_maker else bids)
    if (
        len(only) == 1
        and not _stands_as_a_bid(hand, only[0], actions)
        and (report := _as_a_report(hand, only[0], results))
    ):
        reports.append(report)
        actions.remove(only[0])
        bids.remove(only[0])
        has_maker = True
    _report_lone_players(hand, bids, actions, reports, has_maker)


def _stands_as_a_bid(hand: Gathered, bid: Clause, actions: Sequence[Clause]) -> bool:
    """A `Summary:` line is the account beside the bids. And a caller who discards was dealer to a turned-up joker."""
    if bid.phrase not in ("calls", "pick it up"):
        return False
    is_discarder = any(clause.verb == "discard" and clause.seat == bid.seat for clause in actions)
    names_the_joker = (
        hand.rules.dealer_names_joker and bid.verb == "call" and "dealer" not in hand.data and is_discarder
    )
    return "summary" in hand.data or names_the_joker


def _report_lone_players(
    hand: Gathered, bids: list[Clause], actions: list[Clause], reports: list[Clause], has_maker: bool
) -> None:
    """Where no bid makes trump, who went or defended alone is a report too."""
    is_made = any(bid.verb in _MAKING for bid in bids) or any(
        m[2:6] in ("orde", "call") for m in hand.data.get("moves", ())
    )
    if not is_made:
        told = [c for c in actions if (c.verb == "alone" and has_maker) or c.phrase == "defended alone"]
        reports += told
        actions[:] = [clause for clause in actions if clause not in told]


def _drop_the_dealers_taking(hand: Gathered, bids: list[Clause], actions: list[Clause], reports: list[Clause]) -> None:
    """In `Ben orders, Mere picks it up`, the second is no bid, and shows who dealt."""
    taking = bids[-1] if bids else None
    if not taking or not taking.is_a_taking_up or taking.alone or taking.manner:
        return
    up = hand.data.get("turn_up", "??")[1]
    makers = [bid.seat for bid in bids[:-1] if bid.verb == "order"]
    makers += [c.seat for c in reports if c.verb == "made" and c.seat != taking.seat and up in (c.suit, UNKNOWN_SUIT)]
    seat = taking.seat
    if makers and (not seat or hand.data.get("dealer", seat) == seat) and (not seat or seat not in makers):
        hand.set("dealer", seat, taking.line)
        actions[:] = [clause for clause in actions if clause is not taking]
        bids.pop()


def _as_a_report(hand: Gathered, bid: Clause, results: Sequence[Clause]) -> Clause | None:
    """What a hand's only bid says of the maker, unless it could be the first of the bidding."""
    if bid.verb not in (*_MAKING, "alone") or not bid.seat or hand.data.get("moves"):
        return None
    if bid.manner in ("out_of_turn", "first_bid") or (
        bid.manner in PLACED_BIDS and "dealer" in hand.data and hand.rules.has_card_play
    ):
        return None
    turns = Turns(hand.rules, hand.data)
    opens = hand.rules.has_card_play and turns.opens_the_bidding(bid.seat, "call" if bid.verb == "call" else "order")
    looks_back = bid.is_in_the_past or not bid.phrase or any(result.line == bid.line for result in results)
    if opens and (bid.verb == "order" or not looks_back):
        return None
    return _report_of(hand, bid, looks_back, turns.bidding.auction.up)


def _report_of(hand: Gathered, bid: Clause, looks_back: bool, up: str) -> Clause:
    name = hand.people.label(bid.seat or "")
    if bid.manner:
        hand.keep_as_a_note(f"{name}'s bid: {bid.manner.replace('_', ' ')}")
    if not looks_back:
        message = f"No pass is noted, so this says only that {name} made trump. "
        hand.assume(message + 'If the bid came too early, add "out of turn".', bid.line)
    if bid.verb == "alone" and looks_back:
        return bid
    return Clause("made", bid.line, bid.seat, suit=bid.suit or (up if up in SUITS else None), alone=bid.alone)


def _summarise(hand: Gathered, facts: dict[str, Any], line: int) -> None:
    for key, value in facts.items():
        if value is not None:
            hand.set(key, value, line, hand.part("summary"))
            hand.lines.setdefault("summary", line)


def note_the_contract(hand: Gathered, reports: Sequence[Clause], actions: Sequence[Clause]) -> None:
    # Who sat out tells who was alone only once the maker is known.
    in_order = sorted(reports, key=lambda clause: clause.verb == "sat_out")
    for_each(in_order, lambda clause: _note_a_report(hand, clause, actions))


def _note_a_report(hand: Gathered, clause: Clause, actions: Sequence[Clause]) -> None:
    verb, turn_up = clause.verb, hand.data.get("turn_up")
    facts: dict[str, Any]
    if verb in ("made", "call", "alone", "order"):
        suit = suit_meant(clause.suit, turn_up) if clause.suit else (turn_up or "??")[1] if verb == "order" else None
        facts = {"maker": clause.seat, "trump": None if suit in (UNKNOWN_SUIT, "K") else suit, "alone": clause.alone}
        if clause.manner in PLACED_BIDS:
            hand.keep_as_a_note(f"The bid: {clause.manner.replace('_', ' ')}")
    elif verb == "sat_out":
        facts = _who_was_alone(hand, clause.seat, maker_among(hand, actions))
    elif verb == "defend" and clause.seat:
        facts = {"lone_defender": clause.seat}
    elif verb == "winners":
        facts = {"trick_winners": list(clause.items) or None}
    elif verb in ("thrown_in", "redeal", "misdeal") and not clause.seat:
        facts = {"outcome": verb}
    else:
        raise UkarecError('A summary says who made what and how it went, like "North made hearts, took 3".')
    _summarise(hand, facts, clause.line)


def _who_was_alone(hand: Gathered, seat: str | None, maker: str | None) -> dict[str, Any]:
    table = table_for(hand.rules)
    if not (seat and maker and table.partnerships) or seat == maker:
        raise UkarecError('Only the partner of a lone player sits out. Write it like "North made hearts alone".')
    if table.team(SEAT_NUMBER[maker]) >> SEAT_NUMBER[seat] & 1:
        return {"alone": True}
    return {"lone_defender": SEATS[table.partner(SEAT_NUMBER[seat])]}


def note_the_winners(seater: Seater) -> None:
    """The record lists winners from the first trick, so one told of a later trick alone is checked here and noted."""
    hand = seater.hand
    listed = list(hand.data.get("summary", {}).get("trick_winners", ()))
    for trick, clause in sorted(seater.winners.items()):
        name = hand.people.label(clause.seat or "")
        if trick == len(listed) + 1 <= TRICKS:
            listed.append(clause.seat)
            hand.part("summary")["trick_winners"] = listed
            hand.lines.setdefault("summary", clause.line)
            continue
        if trick > len(listed):
            hand.keep_as_a_note(f"{name} won trick {trick}")
        if clause.seat not in (listed[trick - 1 : trick] or seater.turns.could_have_won(trick)):
            message = f"{name} is said to have won trick {trick}, which the other lines do not bear out. Check them."
            hand.findings.append(Finding("wrong_tricks", "warning", message, trick=trick, line=clause.line))


def note_the_results(seater: Seater, clauses: Sequence[Clause]) -> tuple[dict[str, int], int] | None:
    """Returns the score before the hand and its line, if one is given, since that is no key of the hand's."""
    results = _Results(seater)
    for_each(sorted(clauses, key=lambda clause: RESULT_VERBS.index(clause.verb)), results.note)
    results.warn_of_a_bare_euchre()
    return results.score_before


class _Results:
    """Reads how a hand went, once its maker is known."""

    def __init__(self, seater: Seater) -> None:
        self._seater, self._hand, self._table = seater, seater.hand, table_for(seater.hand.rules)
        by_the_bids = seat_name(seater.turns.after_bidding.auction.maker)
        self._maker: str | None = self._hand.data.get("summary", {}).get("maker") or by_the_bids
        self._is_euchre = False
        self._euchre_line: int | None = None
        #: The score as the hand was dealt, and its line.
        self.score_before: tuple[dict[str, int], int] | None = None

    def note(self, clause: Clause) -> None:
        if clause.verb == "euchred":
            self._note_a_euchre(clause)
        elif clause.verb in ("points", "score"):
            self._note_a_score(clause)
        elif (count := TRICKS if clause.verb == "march" or clause.manner == "all" else clause.count) is not None:
            if not self._is_of_the_makers(clause):
                count = TRICKS - count
                self._hand.assume(f"The makers are taken to have won the other {count} of the tricks.", clause.line)
            _summarise(self._hand, {"tricks": count}, clause.line)

    def _is_of_the_makers(self, clause: Clause) -> bool:
        if clause.seat in (None, MAKERS, DEFENDERS, self._maker):
            return clause.seat != DEFENDERS
        sides = {self._hand.rules.side_of(str(seat)) for seat in clause.items}
        if self._maker and len(sides) == 1 and len(self._table.sides) == 2:
            return self._hand.rules.side_of(self._maker) in sides
        raise UkarecError(
            f"The tricks counted are the makers', and {self._hand.people.label(clause.seat or '')} is not given as "
            'the maker. Write it like "North made hearts, took 3".'
        )

    def _note_a_euchre(self, clause: Clause) -> None:
        """The record has no key for a euchre without its tricks, so the word is kept as a note."""
        if not self._is_of_the_makers(clause):
            raise UkarecError('Only the makers can be euchred. Write it like "North made hearts, euchred".')
        summary, self._is_euchre = self._hand.data.get("summary", {}), True
        if "tricks" not in summary:
            self._hand.keep_as_a_note("Euchred")
            self._euchre_line = clause.line
        elif self._table.hand_value(summary["tricks"], summary.get("alone", True)) > 0:
            raise UkarecError(f"Makers who took {summary['tricks']} were not euchred. Keep the right one.")

    def warn_of_a_bare_euchre(self) -> None:
        has_a_score = self._hand.data.keys() & {"points", "score_after", "ruling", "moves"}
        if self._euchre_line is not None and not has_a_score:
            message = '"Euchred" is kept as a note and scores nothing. Add the tricks ("took 2") or a "Points:" line.'
            self._hand.findings.append(Finding("malformed", "warning", message, line=self._euchre_line))

    def _side(self, who: str) -> str:
        rules = self._hand.rules
        if who in SEATS:
            return rules.side_of(who)
        if not self._maker or (who == DEFENDERS and len(rules.sides) > 2):
            raise UkarecError(f"Cannot tell who the {who} are. Write the players' names.")
        makers = rules.side_of(self._maker)
        return next(side for side in rules.sides if (side == makers) != (who == DEFENDERS))

    def _note_a_score(self, clause: Clause) -> None:
        hand, items = self._hand, list[int | str]()
        for item in clause.items if clause.seat in (None, *clause.items) else [str(clause.seat), *clause.items]:
            named = item if isinstance(item, int) else self._side(item)
            items += [named] if isinstance(named, int) or items[-1:] != [named] else []
        if clause.verb == "points" and [isinstance(item, int) for item in items] == [False, False, True]:
            raise UkarecError(
                "The players who pegged these points are not partners. Check their names, and that "
                '"Players:" goes clockwise, with partners first and third.'
            )
        if clause.verb == "points" and len(items) == 1:
            items.append(self._scorers(clause))
        score = score_of(items, hand.rules)
        if not score or (clause.verb == "score" and len(score) < len(hand.rules.sides)):
            raise UkarecError(f'Give the score of every side, {"-".join(hand.rules.sides)}, as in "Score now 7-10".')
        if clause.verb == "points":
            points = hand.part("points")
            if any(points.setdefault(side, number) != number for side, number in score.items()):
                raise UkarecError("This hand already has other points for that side. Keep the right ones.")
            hand.lines.setdefault("points", clause.line)
        elif clause.manner == "before":
            if self.score_before and self.score_before[0] != score:
                raise UkarecError("The score before this hand is already given, differently. Keep the right one.")
            self.score_before = score, clause.line
        else:
            hand.set("score_after", score, clause.line)

    def _scorers(self, clause: Clause) -> str:
        """Who `pegged 2` is said of: whoever won the hand."""
        play, tricks = self._seater.turns.bidding.play, self._hand.data.get("summary", {}).get("tricks")
        auction = self._seater.turns.after_bidding.auction
        span = (
            (tricks, tricks)
            if tricks is not None
            else play.maker_tricks()
            if play and auction.maker != NOBODY
            else (0, TRICKS)
        )
        made_it = {self._table.hand_value(count, auction.alone) > 0 for count in span}
        if len(made_it) > 1 and not self._is_euchre:
            name = self._hand.people.label(self._hand.rules.seats[0])
            raise UkarecError(f'Cannot tell who scored. Put a name first, as in "{name} pegged 2".')
        side = self._side(MAKERS if made_it == {True} and not self._is_euchre else DEFENDERS)
        names = " & ".join(map(self._hand.people.label, side))
        self._hand.assume(f"These points are taken as going to {names}, who won the hand.", clause.line)
        return side
