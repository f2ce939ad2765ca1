"""Look for one slip in what was typed that would explain a hand's errors. Nothing is changed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ukarec.analysis.audit.changes import Change, PileOrder, Spot, TrickOrder, card_spots, order_of, retyped
from ukarec.analysis.audit.explanations import Explanation, explained, gives_cards_to_others
from ukarec.analysis.audit.slips import Candidate, Rank, candidates
from ukarec.engine.play import Play
from ukarec.engine.ranking import possible_winners
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, MASK, UNKNOWN
from ukarec.model.record import Hand
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.opening import Slip
from ukarec.replayer.steps import tricks_of
from ukarec.replayer.walk import as_written

#: How many mended copies of a hand pass the cheap tests and are replayed in full. The likeliest go first.
MOST_TRIALS = 200
#: How many far-fetched swaps are offered.
_MOST_FAR_SWAPS = 3
_NEAR = (Rank.NEIGHBOURS, Rank.NEXT_IN_A_TRICK)

Changes = Sequence[Change]


class _Search:
    """Tries small changes to what was typed. Replaying is slow, so cheap tests first rule out most of them."""

    def __init__(self, hand: HandReplay, is_clean: Callable[[HandReplay], bool]) -> None:
        self.hand, self.is_clean, self.table = hand, is_clean, hand.table
        self.record = hand.record.model_copy(update={"ruling": None})
        self.written = as_written(self.table, self.record)
        self.order = order_of(self.table.rules, self.record)
        self.spots = list(card_spots(self.record))
        self.spots_of: dict[str, list[Spot]] = {}
        for spot in self.spots:
            self.spots_of.setdefault(spot.typed, []).append(spot)
        #: For each error, the cards of which a slip must touch one: in any order of play, and in this order.
        self.misplaced, self.infractions = list(self._impossible_cards()), list(self._cards_in_each_renege())
        owners_may_change = isinstance(self.order, TrickOrder)
        (self.infractions if owners_may_change else self.misplaced).extend(self._cards_of_the_wrong_player())
        self.slips = [self._moves_behind(slip) for slip in self.written.slips]
        self.cards_stay_put = not self.table.rules.partners_best and self.table.rules.farmer == "off"
        self.trials_left = MOST_TRIALS

    def _cards_in_each_renege(self) -> Iterator[set[str]]:
        """The lead, the offending card and the proof."""
        tricks = tricks_of(self.hand)
        for found in self.hand.findings:
            if (found.code, found.severity) == ("renege", "error") and found.move and found.evidence:
                leads = [trick[0].card for trick in tricks[(found.trick or 1) - 1 :][:1] if trick]
                yield {*leads, self.record.moves[found.move - 1][-2:], *(one.card for one in found.evidence)}

    def _impossible_cards(self) -> Iterator[set[str]]:
        dealt = Counter(spot.typed for spot in self.spots if spot.place in ("deal", "kitty", "turn_up"))
        yield from ({card} for card, times in dealt.items() if times > 1 and BIT[card])
        yield from ({spot.typed} for spot in self.spots if not MASK[spot.typed] & self.table.deck)
        impossible = [found for found in self.hand.findings if found.is_impossibility]
        yield from ({one.card} for found in impossible if found.code == "duplicate_card" for one in found.evidence)

    def _cards_of_the_wrong_player(self) -> Iterator[set[str]]:
        """The cards behind each error that turns on who had them, and not on when they were played."""
        at_fault = {found.move for found in self.hand.findings if found.is_impossibility}
        yield from ({spot.typed} for spot in self.spots if spot.move and spot.move in at_fault and BIT[spot.typed])
        for found in self.hand.findings:
            if found.code == "turn_up_discarded" and BIT[turn_up := self.record.turn_up or UNKNOWN]:
                yield {turn_up}
            elif found.code == "call_without_suit" and len(found.evidence) == HAND_SIZE:
                yield {one.card for one in found.evidence}

    def _moves_behind(self, slip: Slip) -> set[int]:
        """The moves whose cards decide whether a move was in order: itself, and the trick that gave the lead."""
        before = {spot.move for spot in self.spots if slip.trick and self.written.trick_of(spot.move) == slip.trick - 1}
        return {slip.number, *before}

    def _is_about_cards(self, changes: Changes) -> bool:
        return all(spot.place not in ("turn_up", "winners", "dealer", "trump") for spot, _ in changes)

    def _may_change_the_order(self, changes: Changes) -> bool:
        """Whether some trick could now have another winner, in a hand whose order may follow from that."""
        play = self.written.play
        if not self.order or play is None:
            return False
        new = {spot.move: MASK[card] for spot, card in changes if spot.place == "pile" and card}
        if isinstance(self.order, TrickOrder) and len({self.written.trick_of(move) for move in new}) > 1:
            return False  # Without names there is no pile to slip along.
        if not (self._is_about_cards(changes) and self.written.is_complete and set(play.numbers).issuperset(new)):
            return True
        trump, size = play.seating.trump, play.seating.size
        for trick in {play.numbers.index(move) // size for move in new}:
            cards = list(zip(play.numbers, play.cards, strict=True))[trick * size : (trick + 1) * size]
            before, after = [card.mask for _, card in cards], [new.get(move, card.mask) for move, card in cards]
            leads = range(1 if play.lead_is_known(trick) else len(cards))
            if any(possible_winners(trump, before, led) != possible_winners(trump, after, led) for led in leads):
                return True
        return False

    def _touches(self, changes: Changes, suspects: list[set[str]]) -> bool:
        cards = {card for spot, new in changes for card in (spot.typed, new)}
        return all(cards & these for these in suspects)

    def _touches_every_infraction(self, changes: Changes) -> bool:
        moves = {spot.move for spot, _ in changes}
        return self._touches(changes, self.infractions) and all(moves & behind for behind in self.slips)

    def _puts_a_card_in_two_places(self, changes: Changes) -> bool:
        def clash(spot: Spot, other: Spot) -> bool:
            as_dealt = [one.place in ("deal", "kitty", "turn_up") for one in (spot, other)]
            if as_dealt[0] == as_dealt[1]:
                return self.cards_stay_put or as_dealt[0]
            return self.cards_stay_put and spot.seat != other.seat and "turn_up" not in (spot.place, other.place)

        changed = {spot for spot, _ in changes}
        return any(
            other not in changed and clash(spot, other)
            for spot, card in changes
            if card and BIT.get(card)
            for other in self.spots_of.get(card, ())
        )

    def _worth_replaying(self, changes: Changes) -> Hand | None:
        """The mended hand, unless a cheap test shows that it would still have an error."""
        about_cards = self._is_about_cards(changes)
        if self._puts_a_card_in_two_places(changes) or (about_cards and not self._touches(changes, self.misplaced)):
            return None
        reordered = self._may_change_the_order(changes)
        if about_cards and not reordered and not self._touches_every_infraction(changes):
            return None
        changed = retyped(self.record, changes)
        mended = self.order.worked_out(changed) if self.order and reordered else changed
        if mended is None:
            return None
        trial = as_written(self.table, mended)
        is_faulty = trial.slips or (trial.play and _shows_a_renege(trial.play)) or not trial.cards_are_possible()
        return None if is_faulty else mended

    def clears(self, changes: Changes) -> bool:
        if self.trials_left <= 0 or not (mended := self._worth_replaying(changes)):
            return False
        self.trials_left -= 1
        replayed = HandReplay(self.table, self.hand.game, mended, self.hand.number)
        return all(finding.severity != "error" for finding in replayed.findings) and self.is_clean(replayed)

    def clearing(self) -> Iterator[Candidate]:
        """The slips whose mending leaves the hand with no error, likeliest first."""
        swaps: list[Rank] = []
        for candidate in candidates(self.hand, self.spots, as_piles=isinstance(self.order, PileOrder)):
            if candidate.kind == "swapped" and candidate.rank not in _NEAR:
                far = sum(rank not in _NEAR for rank in swaps)
                if far >= _MOST_FAR_SWAPS or (swaps and candidate.rank == Rank.ANY_TWO):
                    continue
            if self.clears(candidate.changes):
                swaps += [candidate.rank] * (candidate.kind == "swapped")
                yield candidate


def _shows_a_renege(play: Play) -> bool:
    """Whether someone plainly plays a card of a suit after failing to follow it."""
    failed = [0] * len(play.seating.left)
    for position, card in enumerate(play.cards if not play.withdrawn else ()):
        if card.bit & failed[card.seat]:
            return True
        led = play.led_suit(position // play.seating.size)
        failed[card.seat] |= 0 if card.mask & led else led
    return False


def explanations(hand: HandReplay, is_clean: Callable[[HandReplay], bool]) -> list[Explanation]:
    """Each single slip whose mending leaves no error and passes `is_clean`."""
    errors = [finding for finding in hand.findings if finding.severity == "error"]
    if any(finding.code == "wrong_hand_size" and finding.is_impossibility for finding in errors):
        return []
    found, clears = list(_Search(hand, is_clean).clearing()), "hand"
    if not found and {"wrong_points"} < {finding.code for finding in errors}:
        # The points may be wrong too, which is no reason to take a slip for an offence.
        unscored = hand.record.model_copy(update={"points": None, "score_after": None})
        search = _Search(HandReplay(hand.table, hand.game, unscored, hand.number), is_clean)
        found, clears = list(search.clearing()), "play"
    # One slip is likelier than an impossibility, or than faults by two players at once.
    is_suspect = len({one.seat for one in errors if one.seat}) > 1 or any(one.is_impossibility for one in errors)
    return [
        explained(hand, group, rank, is_suspect or rank <= Rank.LIKELY, clears) for group, rank in _offers(hand, found)
    ]


def _offers(hand: HandReplay, found: list[Candidate]) -> Iterator[tuple[list[Candidate], Rank]]:
    """The slips at each place together, and how likely they are. Any that need tricks without names come last."""
    alike: dict[tuple[object, ...], list[Candidate]] = {}
    for slip in found:
        key = (gives_cards_to_others(hand, slip.changes), slip.kind, *(spot for spot, _ in slip.changes))
        alike.setdefault(key, []).append(slip)
    as_tricks = not (hand.record.inspection and hand.record.inspection.from_piles)
    for _, group in sorted(alike.items(), key=lambda item: bool(item[0][0])):
        # Cards side by side in a typed trick are neighbours.
        yield group, Rank.NEIGHBOURS if as_tricks and group[0].rank == Rank.NEXT_IN_A_TRICK else group[0].rank
