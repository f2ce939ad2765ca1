"""The play given as each player's pile, in the order played."""

from collections.abc import Sequence

from ukarec.engine.table import HAND_SIZE, table_for
from ukarec.formats.textlog.clause import BID_VERBS, CARD_VERBS, OPENING_VERBS, Clause, for_each
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import Seater
from ukarec.formats.textlog.text import LineError
from ukarec.model.cards import MASK, NOBODY, SEATS, UNKNOWN
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.model.record import Hand, Summary
from ukarec.replayer.piles import PileError, with_piles


def is_a_whole_pile(clause: Clause) -> bool:
    """No trick has five cards, so a name and five or six cards is a pile."""
    is_long = clause.verb == "play" and len(clause.cards) in (HAND_SIZE, HAND_SIZE + 1) and not clause.tricks
    return clause.verb == "pile" or (is_long and bool(clause.seat))


def _could_be_a_pile(clause: Clause) -> bool:
    return is_a_whole_pile(clause) or (bool(clause.seat) and clause.phrase in ("", "played") and not clause.tricks)


def piles_among(clauses: Sequence[Clause], hand: Gathered) -> list[Clause]:
    """The clauses that are piles. `Ben: 9D JC 7D` is one only where every player has one such line."""
    with_cards = [c for c in clauses if c.verb == "pile" or (c.verb in CARD_VERBS and c.cards)]
    whole = [clause for clause in with_cards if is_a_whole_pile(clause)]
    named = [clause for clause in with_cards if _could_be_a_pile(clause)]
    if whole:
        # "Mere led AH" and "Ben played 8C on trick 2" may stand beside their piles.
        piled = {clause.seat for clause in whole if clause.verb == "pile"}
        tricks = [c for c in with_cards if c not in named and not _may_repeat_a_pile(c, piled)]
        _check_is_a_pile(whole[0], clauses, tricks)
        return named
    if len(named) < len(with_cards) or all(len(clause.cards) == 1 for clause in named):
        return []
    return named if _are_short_piles(named, clauses, hand) else []


def _may_repeat_a_pile(clause: Clause, piled: set[str | None]) -> bool:
    is_placed = clause.seat in piled and clause.manner != "out_of_turn" and UNKNOWN not in clause.cards
    return bool(clause.seat) and len(clause.cards) == 1 and (clause.verb == "lead" or is_placed)


def _check_is_a_pile(pile: Clause, clauses: Sequence[Clause], tricks: list[Clause]) -> None:
    """Refuse a name and five cards that could be the cards as dealt."""
    if tricks and pile.verb == "pile":
        advice = 'Give the play as piles or as tricks. For a card left over, write "still has".'
        raise LineError(f"This reads as a card played, but the hand also has piles. {advice}", tricks[0].line)
    if tricks:
        advice = 'For cards as dealt, write "holds" after the name.'
        raise LineError(f"This reads as a pile, but the hand also has tricks. {advice}", pile.line)
    if pile.verb != "pile" and any(bid.verb in BID_VERBS and bid.line > pile.line for bid in clauses):
        message = 'These could be the cards as dealt or as played. Write "holds" or "pile" after the name.'
        raise LineError(message, pile.line)


def _are_short_piles(named: list[Clause], clauses: Sequence[Clause], hand: Gathered) -> bool:
    before = Seater(Gathered(hand.rules, hand.people, hand.data), hand.data.get("moves", ()))
    before.take([c for c in clauses if c.line < named[0].line and c.verb in OPENING_VERBS and not c.cards])
    active = before.turns.active
    if sorted(clause.seat or "" for clause in named) not in (sorted(active), sorted(hand.rules.seats)):
        return False
    if all(len(clause.cards) == len(active) for clause in named[:-1]):
        raise LineError('These could be tricks or piles. Write "leads" or "pile" after each name.', named[0].line)
    return True


class PilePlay:
    def __init__(self, seater: Seater, piles: list[Clause]) -> None:
        self._seater, self._hand, self._piles = seater, seater.hand, piles
        self._label = seater.hand.people.label
        self._by_seat: dict[str, Clause] = {}
        self._leaders: dict[int, str] = {}

    def play(self, clauses: Sequence[Clause], may_stop: bool) -> None:
        """Only a hand that `may_stop` ends inside a trick."""
        seater, line = self._seater, self._piles[0].line
        others = [clause for clause in clauses if not any(clause is pile for pile in self._piles)]
        seater.take([clause for clause in others if clause.verb in OPENING_VERBS])
        if not seater.turns.after_bidding.auction.trump or seater.turns.bidding.play:
            why = "some cards are already played. Go on a card at a time" if seater.turns.bidding.play else ""
            raise LineError(
                f"Cannot tell the order of these piles, because {why or seater.turns.why_no_player()}.", line
            )
        for_each(self._piles, self._note_pile)
        for_each([clause for clause in others if clause.verb in (*CARD_VERBS, "won")], self._note_beside_the_piles)
        endings = [c for c in others if c.verb not in (*OPENING_VERBS, *CARD_VERBS, "won", "trick")]
        self._play_out(self._cards(may_stop or bool(endings)))
        seater.take(endings)
        if bare := [pile for pile in self._piles if pile.verb != "pile" and not pile.phrase]:
            self._hand.assume(
                "These lines are taken as piles, each in the order played. If they are the cards as dealt, "
                'write "holds" after each name; if they are piles, write "pile".',
                bare[0].line,
                "warning",
            )

    def _note_pile(self, pile: Clause) -> None:
        seat = self._seater.known(pile.seat, pile)
        if self._by_seat.setdefault(seat, pile) is not pile:
            raise UkarecError(f"{self._label(seat)} already has a pile. Give each player one line.")
        if len(pile.cards) > HAND_SIZE + 1:
            raise UkarecError(f"A pile has {HAND_SIZE} cards, or one more that was left over. Check this one.")
        if len(pile.cards) > HAND_SIZE:
            message = f"The last of {self._label(seat)}'s six cards is taken as never played, and still in hand. "
            self._hand.assume(message + 'If it was the discard, write it as "discards" instead.', pile.line, "warning")

    def _note_beside_the_piles(self, clause: Clause) -> None:
        seat = self._seater.known(clause.seat, clause)
        if clause.verb == "won":
            if not clause.tricks:
                raise UkarecError(f'Cannot tell which trick this is. Write it like "{self._label(seat)} won trick 2".')
            for trick in clause.tricks:
                self._seater.note_winner(trick, clause)
                self._leaders.setdefault(trick + 1, seat)
            return
        pile = self._by_seat[seat].cards if seat in self._by_seat else ()
        places = [at for at, card in enumerate(pile, 1) if any(not MASK[card] & ~MASK[told] for told in clause.cards)]
        trick = (*clause.tricks, *places, 1)[0]
        if clause.cards and trick not in places:
            raise UkarecError(f"That card is not in its place in {self._label(seat)}'s pile. Keep the right one.")
        if clause.verb == "lead":
            if len(places) > 1 and not clause.tricks:
                raise UkarecError(f'Cannot tell which trick this is. Write it like "Trick 2: {self._label(seat)} led".')
            self._leaders[trick] = seat

    def _cards(self, may_stop: bool) -> dict[str, Sequence[str]]:
        turns = self._seater.turns
        cards = {seat: pile.cards for seat, pile in self._by_seat.items()}
        lengths = [min(len(pile), HAND_SIZE) for seat, pile in cards.items() if seat in turns.active] or [HAND_SIZE]
        if not may_stop and min(lengths) < max(lengths):
            raise self._too_short(min((s for s in cards if s in turns.active), key=lambda seat: len(cards[seat])))
        absent = [seat for seat in turns.active if seat not in self._by_seat]
        self._check_not_alone(absent)
        if absent:
            message = f"No pile is given for {listed(map(self._label, absent))}, so those cards are taken as unknown."
            self._hand.assume(message, self._piles[0].line)
        return cards | {seat: [UNKNOWN] * max(lengths) for seat in absent}

    def _check_not_alone(self, absent: list[str]) -> None:
        """The pile of the maker's partner may be missing because there was none, and that changes the score."""
        maker, table = self._seater.turns.after_bidding.auction.maker, table_for(self._hand.rules)
        could_be_alone = table.has_loners and self._hand.data.get("summary", {}).get("alone") is None
        if could_be_alone and len(absent) == 1 and (maker == NOBODY or SEATS[table.partner(maker)] in absent):
            raise LineError(
                f"{self._label(absent[0])} has no pile, so the order of play cannot be told. Add it, with ?? for "
                'each card nobody noted, or add "alone" to the bid if that player sat out.',
                self._piles[0].line,
            )

    def _play_out(self, cards: dict[str, Sequence[str]]) -> None:
        data, seater = self._hand.data, self._seater
        summary = Summary.model_construct(**data["summary"]) if "summary" in data else None
        before = Hand.model_construct(
            dealer=data.get("dealer"), turn_up=data.get("turn_up"), moves=seater.moves, summary=summary
        )
        try:
            played = with_piles(self._hand.rules, before, cards, self._leaders)
        except PileError as error:
            if error.seat in self._by_seat:
                raise self._too_short(error.seat) from None
            raise LineError(str(error), self._piles[0].line) from None
        assert played.inspection
        found, inspection = played.inspection, self._hand.part("inspection")
        inspection["from_piles"] = True
        for seat, spare in found.held.items():
            inspection.setdefault("held", {}).setdefault(seat, []).extend(spare)
        if found.unknown_leads:
            inspection["unknown_leads"] = found.unknown_leads
            self._tell_of_unknown_leads(found.unknown_leads)
        seater.restart()
        for move in played.moves[len(seater.moves) :]:
            seater.add(move[0], move[2:], self._by_seat.get(move[0], self._piles[0]).line)

    def _tell_of_unknown_leads(self, tricks: list[int]) -> None:
        first = self._label(self._hand.rules.seats[0])
        remedy = f'add "{first} deals" or "{first} led"' if tricks[0] == 1 else f'add "Winners: {first}, ..."'
        self._hand.assume(
            f"The piles do not show who led trick {listed(tricks)}, so nobody is held to follow suit there. "
            f"If you know, {remedy} with the right names.",
            self._piles[0].line,
            "warning",
        )

    def _too_short(self, seat: str) -> LineError:
        pile = self._by_seat[seat]
        return LineError(
            f"{self._label(seat)}'s pile has {counted(len(pile.cards), 'card')}, fewer than another's. "
            'Write ?? in the place of a card nobody noted, or add a line "Play stopped" if it stopped inside a trick.',
            pile.line,
        )
