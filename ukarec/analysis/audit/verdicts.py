"""Answer each question over every deal that fits the record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ukarec.analysis.audit.questions import Alternatives, Question, questions_in
from ukarec.engine.ranking import possible_leads
from ukarec.engine.table import TRICKS
from ukarec.model import limits
from ukarec.model.cards import MASK, SEATS, bits, card_phrase, cards_in, spelling_of
from ukarec.model.errors import listed
from ukarec.model.findings import CODES, IMPOSSIBILITIES, INFRACTIONS, Evidence, Finding
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.deals import Deals, Holds, Parts, SearchLimit
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE
from ukarec.replayer.options import knowledge_of
from ukarec.replayer.steps import tricks_of
from ukarec.replayer.wording import Words

Sureness = Literal["proven", "cleared", "undetermined"]
_AT_THE_BOUND = "The search of the possible deals reached its limit. Recording more of the cards would settle it."


@dataclass(frozen=True)
class Verdict:
    """One question and its answer. When it cannot be pinned on one player, `seat` is None and `seats` has them all."""

    verdict: Sureness
    code: str
    message: str
    seat: str | None = None
    seats: tuple[str, ...] = ()
    move: int | None = None
    trick: int | None = None
    evidence: tuple[Evidence, ...] = ()
    #: For an undetermined question, the unseen cards whose whereabouts would settle it.
    settled_by: tuple[str, ...] = ()
    #: For an undetermined question, the seats whose unseen cards to look at.
    turn_over: tuple[str, ...] = ()
    #: Put right in time, or settled by a ruling.
    resolved: bool = False
    #: The finding that it repeats. None if it took a search of the deals.
    finding: Finding | None = None
    #: The message without the hand and trick that start it.
    said: str = ""

    @property
    def rule(self) -> str:
        return CODES[self.code]

    @property
    def sentence(self) -> str:
        """A message about a hand, for under a heading that already names the hand."""
        said = self.said or self.message
        return f"Trick {self.trick}: {said}" if self.trick else said[0].upper() + said[1:]

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("finding", "said")} | {
            "rule": self.rule,
            "seats": list(self.seats),
            "evidence": [{"card": proof.card, "move": proof.move} for proof in self.evidence],
            "settled_by": list(self.settled_by),
            "turn_over": list(self.turn_over),
        }


def verdict_of(finding: Finding) -> Verdict:
    seats = (finding.seat,) if finding.seat else ()
    return Verdict(
        "proven", finding.code, finding.message, finding.seat, seats, finding.move, finding.trick, finding.evidence,
        resolved=finding.severity == "note", finding=finding, said=finding.sentence,
    )  # fmt: skip


def _phrases(cards: int, last: str) -> str:
    return listed(map(card_phrase, cards_in(cards)), last)


class Inquiry:
    """Answers the questions about one hand, searching its possible deals for at most `steps` steps."""

    def __init__(self, hand: HandReplay, steps: int = limits.AUDIT_SEARCH_STEPS) -> None:
        self.hand, self.words = hand, Words(hand.game, hand.number)
        self.seen, self.holdings = knowledge_of(hand)
        self.deals = Deals(self.seen, self.holdings, steps)
        self.questions = list(questions_in(hand, self.seen)) if self.holdings else []

    def _can(self, alternatives: Alternatives) -> bool:
        return any(map(self.deals.allow, alternatives))

    def _can_clear(self, questions: list[Question]) -> bool:
        return self.deals.allow_one_of_each([question.innocent for question in questions])

    def _finding_for(self, question: Question) -> Finding | None:
        key = (question.code, SEATS[question.seat], question.move)
        return next((found for found in self.hand.findings if (found.code, found.seat, found.move) == key), None)

    def _is_ruled_on(self, moves: list[int | None]) -> bool:
        ruling = self.hand.record.ruling
        return ruling is not None and (ruling.moves is None or any(move in ruling.moves for move in moves))

    def _worded(self, verdict: Sureness, code: str, sentence: str, trick: int | None = None, **details: Any) -> Verdict:
        words = self.words.finding(code, sentence.removesuffix("."), trick=trick)
        return Verdict(verdict, code, words.message, trick=trick, said=words.sentence, **details)

    def _verdict(self, question: Question, verdict: Sureness, sentence: str, **details: Any) -> Verdict:
        seat = SEATS[question.seat]
        resolved = verdict == "proven" and self._is_ruled_on([question.move])
        details |= {"seat": seat, "seats": (seat,), "move": question.move, "resolved": resolved}
        return self._worded(verdict, question.code, sentence, question.trick, **details)

    def _cleared(self, question: Question, why: str) -> Verdict:
        return self._verdict(question, "cleared", f"{self.words.name(question.seat)} did not {question.denial}. {why}")

    def answer(self, question: Question) -> Verdict:
        if finding := self._finding_for(question):
            return verdict_of(finding)
        claim = f"{self.words.name(question.seat)} {question.deed}"
        seats = self._with_unseen_cards(question)
        try:
            if not self._can(question.guilty):
                return self._cleared(question, self._why_cleared(question))
            can_be_innocent, cards = self._can(question.innocent), self._candidates(question)
            if not can_be_innocent:
                why = "Every deal that fits the record makes it so"
                why += f": the other cards leave no room for a hand without {_phrases(cards, 'or')}" if cards else ""
                evidence = tuple(map(Evidence, cards_in(cards)))
                return self._verdict(question, "proven", f"{claim}. {why}", evidence=evidence)
            sentence = f"the record does not show whether {claim}. {self._what_would_settle(question, cards)}"
            return self._verdict(question, "undetermined", sentence, settled_by=tuple(cards_in(cards)), turn_over=seats)
        except SearchLimit:
            sentence = f"it is not known whether {claim}. {_AT_THE_BOUND}"
            return self._verdict(question, "undetermined", sentence, turn_over=seats)

    def _with_unseen_cards(self, question: Question) -> tuple[str, ...]:
        """The seats whose cards a question turns on: the player's own, and those of unknown cards in its tricks."""
        times = {condition.time for way in question.guilty for condition in way if isinstance(condition, Parts)}
        cards = [card for trick in tricks_of(self.hand) for card in trick if card.move * TICKS_PER_MOVE in times]
        seats = [card.seat for card in cards if card.status == "unknown" and not question.turns_on]
        return tuple(dict.fromkeys(seats)) or (SEATS[question.seat],)

    def _candidates(self, question: Question) -> int:
        """The deciding cards that the player could have held."""
        if question.turns_on is None:
            return 0
        seat, time, cards = question.turns_on
        possible = self.holdings[seat].possible_cards(time) & cards
        return sum(card for card in bits(possible) if self.deals.allow([Holds(seat, time, card)]))

    def _why_cleared(self, question: Question) -> str:
        if question.turns_on:
            seat, time, cards = question.turns_on
            holding = self.holdings[seat]
            held = holding.certain_cards(time)
            if held & cards:
                return f"The hand held {_phrases(held & cards, 'and')}."
            if held.bit_count() == holding.size(time):
                left = "The only card left was" if held.bit_count() == 1 else "The cards left were"
                left = left if question.trick else "The hand held"
                return f"{left} {_phrases(held, 'and')}: no {question.noun}." if held else "It was the last card."
            if not holding.possible_cards(time) & cards:
                return f"Every {question.noun} is accounted for elsewhere."
        return "No deal that fits the record allows it."

    def _what_would_settle(self, question: Question, cards: int) -> str:
        if cards:
            which = _phrases(cards, "or") if cards.bit_count() <= 8 else f"any unseen {question.noun}"
            return f"It turns on whether {self.words.name(question.seat)} held {which}."
        times = {condition.time for way in question.guilty for condition in way}
        unknown = [
            (self.words.name(SEATS.index(card.seat)), trick)
            for trick, played in enumerate(tricks_of(self.hand), 1)
            for card in played
            if card.status == "unknown" and card.move * TICKS_PER_MOVE in times
        ]
        if not unknown:
            return "It turns on cards that nobody noted."
        return f"It turns on what {listed(name for name, _ in unknown)} played to trick {unknown[0][1]}."

    def could_be_legal(self) -> bool:
        """Whether the search finds a deal that clears every question."""
        try:
            return self._can_clear(self.questions)
        except SearchLimit:
            return False

    def verdicts(self) -> list[Verdict]:
        """What the findings prove, then each question's answer, then anything proven of several together."""
        # Nobody can renege with a last card, so that is answered only when the referee asks.
        worth_asking = (one for one in self.questions if (one.code, one.trick) != ("renege", TRICKS))
        answers = [(question, self.answer(question)) for question in worth_asking]
        found = [
            verdict_of(finding) for finding in self.hand.findings if finding.code in (*INFRACTIONS, *IMPOSSIBILITIES)
        ]
        verdicts = list(dict.fromkeys([*found, *(verdict for _, verdict in answers), *self._turn_up(found)]))
        verdicts += self._unknown_leads()
        verdicts.sort(key=lambda verdict: verdict.move or self.hand.opening.lead_move - 0.5)
        still_open = [question for question, answer in answers if answer.verdict == "undetermined"]
        verdicts += self._together(still_open)
        if any(finding.is_impossibility for finding in self.hand.findings):
            # The cards after the impossible one were not followed, and may answer what seems open.
            return [verdict for verdict in verdicts if verdict.verdict != "undetermined"]
        return verdicts

    def _unknown_leads(self) -> Iterator[Verdict]:
        """Without its leader, a trick of mixed suits does not show who failed to follow."""
        play, tricks = self.hand.play, tricks_of(self.hand)
        for trick in sorted(set(play.seating.unknown_leads)) if play and self.holdings and self.hand.trump else ():
            cards = tricks[trick] if trick < min(len(tricks), TRICKS - 1) else ()
            suits = {lead.suit for card in cards for lead in possible_leads(self.hand.auction.trump, MASK[card.card])}
            if len(suits) > 1 and len(cards) > 1:
                unseen = {card.seat for before in tricks[: trick + 1] for card in before if card.status == "unknown"}
                sentence = "the record does not show who led, and so whether everyone followed suit"
                yield self._worded(
                    "undetermined", "renege", sentence, trick + 1,
                    seats=tuple(card.seat for card in cards), move=cards[0].move,
                    turn_over=tuple(seat for seat in SEATS if seat in unseen),
                )  # fmt: skip

    def _turn_up(self, found: list[Verdict]) -> Iterator[Verdict]:
        """The verdict on whether the dealer kept the turn-up, which the other questions assume."""
        hand = self.hand
        if not self.holdings or not hand.play or not hand.auction.must_keep_turn_up or not hand.record.turn_up:
            return
        if any(verdict.code == "turn_up_discarded" for verdict in found):
            return
        dealer, card = hand.auction.dealer, spelling_of(self.seen.turn_up)
        question = Question("turn_up_discarded", dealer, None, None, "", "discard the turn-up", [], [])
        claim = f"{self.words.name(dealer)} discarded the turn-up"
        shown = [other for other in self.seen.shown if other.seat == dealer]
        is_known = self.seen.turn_up.bit_count() == 1
        if is_known and any(other.cards == self.seen.turn_up for other in shown):
            yield self._cleared(question, "It was played later.")
        elif is_known and any(other.cards == self.seen.turn_up for other in self.seen.held):
            yield self._cleared(question, "It is still in hand.")
        elif any(other.kind == "discard" and not other.cards & self.seen.turn_up for other in shown):
            yield self._cleared(question, "The discard was another card.")
        elif hand.play.seating.active >> dealer & 1:
            sentence = f"the record does not show whether {claim}. It turns on whether {card_phrase(card)} was kept."
            yield self._verdict(question, "undetermined", sentence, settled_by=(card,), turn_over=(SEATS[dealer],))

    def _together(self, open_questions: list[Question]) -> Iterator[Verdict]:
        """If no deal clears all the open questions at once, a smallest set of them that cannot all be cleared."""
        try:
            if len(open_questions) < 2 or self._can_clear(open_questions):
                return
        except SearchLimit:
            sentence = f"it is not known whether one deal makes all the play legal. {_AT_THE_BOUND}"
            yield self._worded("undetermined", "renege", sentence)
            return
        needed = open_questions
        for question in reversed(open_questions):
            rest = [other for other in needed if other is not question]
            try:
                needed = needed if self._can_clear(rest) else rest
            except SearchLimit:
                break
        yield self._joint_verdict(needed)

    def _joint_verdict(self, questions: list[Question]) -> Verdict:
        seats = tuple(dict.fromkeys(SEATS[question.seat] for question in questions))
        whens = [f" in trick {question.trick}" if question.trick else "" for question in questions]
        deeds = listed(
            (f"{self.words.name(one.seat)} {one.deed}{when}" for one, when in zip(questions, whens, strict=True)), "or"
        )
        blame = "The record does not show which" if len(seats) == 1 else "It cannot be pinned on one player"
        cards = 0
        for question in questions:
            if question.turns_on:
                seat, time, deciding = question.turns_on
                cards |= self.holdings[seat].possible_cards(time) & deciding
        where = f"; the whereabouts of {_phrases(cards, 'and')} would settle it" if cards else ""
        sentence = f"no deal that fits the record makes all the play legal: {deeds}. {blame}{where}"
        code = "renege" if any(question.code == "renege" for question in questions) else questions[0].code
        unseen = tuple(cards_in(cards))
        return self._worded(
            "proven", code, sentence, seat=seats[0] if len(seats) == 1 else None, seats=seats,
            evidence=tuple(map(Evidence, unseen)), settled_by=unseen,
            resolved=self._is_ruled_on([question.move for question in questions]),
        )  # fmt: skip

    def did_renege(self, seat: int, trick: int) -> Verdict:
        """The verdict on whether this seat reneged in this trick."""
        hand, name = self.hand, self.words.name(seat)
        for finding in self.hand.findings:
            if (finding.code, finding.seat, finding.trick) == ("renege", SEATS[seat], trick):
                return verdict_of(finding)
        for question in self.questions:
            if (question.code, question.seat, question.trick) == ("renege", seat, trick):
                return self.answer(question)
        tricks = tricks_of(hand)
        cards = tricks[trick - 1] if trick <= len(tricks) else ()
        card = next((card for card in cards if card.seat == SEATS[seat]), None)
        asked = Question("renege", seat, card and card.move, trick, "", "", [], [])
        if hand.auction.sitting_out >> seat & 1 or hand.unplayed in ("thrown_in", "redeal"):
            return self._verdict(asked, "cleared", f"{name} did not play in this hand, so cannot have reneged")
        if card is None:
            why = "has no card from" if hand.is_complete else "cannot be followed as far as the card from"
            sentence = f"the record {why} {name} in this trick. That card would settle it"
            return self._verdict(asked, "undetermined", sentence)
        has_led = card is cards[0] and hand.trump and hand.play and trick - 1 not in hand.play.seating.unknown_leads
        if not (has_led or (hand.play and hand.play.led_suit(trick - 1))):
            sentence = "the record does not show what suit was led. That would settle it"
            return self._verdict(asked, "undetermined", sentence)
        did = "led" if card is cards[0] else "followed suit with"
        sentence = f"{name} {did} {card_phrase(card.card)}, which is no renege"
        return self._verdict(asked, "cleared", sentence, evidence=(Evidence(card.card, card.move),))
