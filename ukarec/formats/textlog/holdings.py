"""The cards that players are said to have: as dealt, still in hand where the play stops, or exposed."""

from collections.abc import Sequence

from ukarec.engine.auction import NO
from ukarec.engine.table import HAND_SIZE
from ukarec.formats.textlog.clause import Clause
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.seating import Seater
from ukarec.model.cards import INDEX, UNKNOWN, card_label
from ukarec.model.errors import UkarecError

#: The words that are always taken at face value, and so the ones that the writer uses.
STILL_HOLDS = "still holds"


def note_as_dealt(hand: Gathered, clause: Clause) -> None:
    if clause.verb == "kitty":
        hand.set("kitty", list(clause.cards), clause.line)
    else:
        hand.set(_holder(hand, clause), list(clause.cards), clause.line, hand.part("deal"))


def _holder(hand: Gathered, clause: Clause) -> str:
    if not clause.seat:
        name = hand.people.label(hand.rules.seats[0])
        raise UkarecError(f'Say whose cards these are, as in "{name} {clause.phrase or "holds"}".')
    return clause.seat


def give_up_held(hand: Gathered, seats: Sequence[str]) -> None:
    """Once a player has played on, cards that were in hand are known only to have been dealt."""
    held = hand.data.get("inspection", {}).get("held", {})
    for seat in held.keys() & seats:
        _add_to_the_deal(hand, seat, held.pop(seat))
    if not held and hand.data.get("inspection", {}).pop("held", None) is not None and not hand.data["inspection"]:
        del hand.data["inspection"]


def _add_to_the_deal(hand: Gathered, seat: str, cards: Sequence[str]) -> None:
    dealt = hand.data.get("deal", {}).get(seat, [])
    taken_up = hand.data.get("turn_up") if seat == hand.data.get("dealer") else None
    if new := [card for card in cards if card not in (*dealt, taken_up, UNKNOWN)]:
        hand.part("deal")[seat] = [*dealt, *new]


class Holdings:
    """Reads what is said of a player's cards in the light of the play."""

    def __init__(self, seater: Seater) -> None:
        self._seater, self._hand = seater, seater.hand
        #: By seat, the cards played and not taken back, and the line of the last.
        self._played: dict[str, list[str]] = {}
        self._last_line: dict[str, int] = {}
        #: By seat, how many cards a line says are in hand.
        self._counts: dict[str, int] = {}
        for move, line in zip(seater.moves, self._hand.move_lines, strict=True):
            if " play " in move:
                self._played.setdefault(move[0], []).append(move[-2:])
                self._last_line[move[0]] = line
            elif " retract " in move:
                del self._played.setdefault(move[0], [])[-1:]
        self._first_line = min(
            (n for m, n in zip(seater.moves, self._hand.move_lines, strict=True) if " play " in m), default=0
        )

    def note(self, clause: Clause) -> None:
        hand = self._hand
        if clause.verb == "no_discard":
            self._note_no_discard(clause)
            return
        seat = _holder(hand, clause)
        hand.lines.setdefault(seat, clause.line)
        if clause.verb == "expose":
            self._cards_of("exposed", seat).extend(clause.cards)
        elif clause.count is not None or (len(clause.cards) > HAND_SIZE and clause.phrase != STILL_HOLDS):
            self._note_counted(seat, clause)
        elif why := self._why_not_in_hand(seat, clause):
            self._note_as_dealt(seat, clause, why)
        else:
            self._hold(seat, clause.cards)
            if clause.verb == "holds":
                message = f"These cards come after the play, so are taken as still in {hand.people.label(seat)}'s hand."
                hand.assume(f'{message} For cards as dealt, write "was dealt".', clause.line)

    def _cards_of(self, key: str, seat: str) -> list[str]:
        cards: list[str] = self._hand.part("inspection").setdefault(key, {}).setdefault(seat, [])
        return cards

    def _hold(self, seat: str, cards: Sequence[str]) -> None:
        """A card that two lines name is one card."""
        held = self._cards_of("held", seat)
        held += [card for card in cards if card not in held or card not in INDEX]
        while len(held) > self._counts.get(seat, len(held)) and UNKNOWN in held:
            held.remove(UNKNOWN)

    def _why_not_in_hand(self, seat: str, clause: Clause) -> str | None:
        played = self._played.get(seat, [])
        if clause.verb == "holds" and clause.is_in_the_past:
            return f'"{clause.phrase}" does not say when'
        if self._first_line < clause.line < self._last_line.get(seat, 0):
            return "the play goes on after this line"
        if clause.phrase == STILL_HOLDS:
            return None
        if INDEX.keys() & clause.cards & set(played):
            return "some have been played"
        is_too_many = len(played) + len(clause.cards) > HAND_SIZE
        is_a_whole_hand = len(clause.cards) == HAND_SIZE and clause.verb == "holds"
        if is_too_many and (is_a_whole_hand or not INDEX.keys() >= set(played)):
            return "they may be among those played"
        return None

    def _note_as_dealt(self, seat: str, clause: Clause, why: str) -> None:
        if (
            clause.verb == "holds"
            and seat not in self._hand.data.get("deal", {})
            and self._hand.data.get("turn_up") not in clause.cards
        ):
            note_as_dealt(self._hand, clause)
        else:
            _add_to_the_deal(self._hand, seat, clause.cards)
        name = self._hand.people.label(seat)
        self._hand.assume(
            f"These are taken as cards that {name} was dealt, since {why}. For those in hand when play stopped, "
            f'end with "{name} {STILL_HOLDS}" and the cards.',
            clause.line,
        )

    def _note_counted(self, seat: str, clause: Clause) -> None:
        """`Two cards` and `five cards left` count those in hand, and `six cards` all that the player has had."""
        count, played = len(clause.cards) if clause.count is None else clause.count, self._played.get(seat, [])
        if len(clause.cards) > count:
            raise UkarecError(f"The line says {count} cards but names {len(clause.cards)}. Keep the right one.")
        are_left = clause.verb == "held" and clause.line >= self._last_line.get(seat, 0)
        if count < HAND_SIZE and are_left and not played:
            # With none of the play given, these are what was left at some later time.
            self._hold(seat, clause.cards)
            if seat not in self._counts:
                held = self._cards_of("held", seat)
                held += [UNKNOWN] * (count - len(held))
            return
        if count < HAND_SIZE + are_left:
            self._hold(seat, clause.cards)
            self._make_up_to(seat, count)
            return
        self._hold(seat, [card for card in clause.cards if card in INDEX and card not in played])
        if len(held := self._cards_of("held", seat)) + len(played) > count:
            # Some of those named are among the unknown cards that were played.
            _add_to_the_deal(self._hand, seat, held[:HAND_SIZE] if seat != self._hand.data.get("dealer") else ())
            self._hand.keep_as_a_note(f"{self._hand.people.label(seat)} had {' '.join(map(card_label, held))}")
            held.clear()
        self._make_up_to(seat, count - len(played))

    def _make_up_to(self, seat: str, count: int) -> None:
        held = self._cards_of("held", seat)
        if self._counts.setdefault(seat, count) != count or len(held) > max(count, 0):
            name = self._hand.people.label(seat)
            raise UkarecError(
                f"{name}'s cards are counted otherwise elsewhere. Keep one count, and name any that you saw "
                f'in a line like "{name} still has 7H".'
            )
        held += [UNKNOWN] * (count - len(held))

    def _note_no_discard(self, clause: Clause) -> None:
        dealer = self._hand.data.get("dealer")
        seat = self._seater.known(clause.seat or dealer, clause)
        name = self._hand.people.label(seat)
        if dealer not in (seat, None) or self._seater.turns.after_bidding.auction.picked_up == NO:
            self._hand.keep_as_a_note(f"{name} did not discard")
            self._hand.assume(f"{name} took no card, so owed no discard. This is kept as a note.", clause.line)
            return
        self._make_up_to(seat, HAND_SIZE + 1 - len(self._played.get(seat, ())))
        self._hand.lines.setdefault(seat, clause.line)
        self._hand.assume(f"{name} did not discard, so is taken to have had six cards.", clause.line)
