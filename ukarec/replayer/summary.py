"""Check a hand's summary against its moves and the rules."""

from collections.abc import Iterator, Sequence
from functools import partial

from ukarec.engine.auction import THROW_IN_RULES
from ukarec.engine.play import tricks_for
from ukarec.engine.ranking import possible_winners
from ukarec.model.cards import NOBODY, SEAT_NUMBER, SUIT_NAMES
from ukarec.model.errors import counted
from ukarec.model.findings import NEXT_LEAD, Finding
from ukarec.model.moves import Move
from ukarec.model.record import Summary
from ukarec.replayer.walk import Walk
from ukarec.replayer.wording import Words

OUTCOME_WORDS = {"thrown_in": "thrown in", "redeal": "redealt", "misdeal": "a misdeal"}


def summary_findings(walk: Walk, summary: Summary, words: Words) -> list[Finding]:
    findings = list(_against_rules(walk, summary, words))
    if defence := _forbidden_defence(walk, summary, words):
        findings.append(words.finding("move_not_allowed", defence, SEAT_NUMBER[summary.lone_defender]))
    if sentence := _outcome_clash(walk, summary, words) or _contract_clash(walk, summary, words):
        findings.append(words.finding("wrong_tricks", sentence))
    elif clash := _tricks_clash(walk, summary, words):
        findings.append(clash)
    return findings


def _against_rules(walk: Walk, summary: Summary, words: Words) -> Iterator[Finding]:
    """What the summary admits that the rules forbid, where no move has shown it already."""
    auction, rules = walk.auction, walk.auction.table.rules
    maker = SEAT_NUMBER[summary.maker]
    not_allowed = partial(words.finding, "move_not_allowed")
    if not auction.outcome and not walk.play:
        if summary.outcome == "thrown_in" and rules.all_pass not in THROW_IN_RULES and not auction.trump:
            sentence = "the hand was thrown in, but under these rules the dealer may not pass a second time"
            yield words.finding("dealer_must_call", sentence, auction.dealer)
        if summary.outcome == "redeal" and rules.no_face_redeal == "off":
            yield not_allowed(
                "the hand was redealt for no face, no ace, no trump, but these rules give no redeal for that"
            )
    if not auction.round:
        if summary.trump == "NT" and not rules.no_trump:
            yield not_allowed("the hand was played at no trump, which these rules do not allow", maker)
        if summary.alone and not auction.table.partnerships:
            yield not_allowed(f"the maker went alone, but with {rules.players} players nobody does", maker)
        elif summary.alone and not rules.go_alone:
            yield not_allowed("the maker went alone, which these rules do not allow", maker)


def _forbidden_defence(walk: Walk, summary: Summary, words: Words) -> str | None:
    """Why the summary's lone defender is against the rules, where no move has shown it already."""
    auction, rule = walk.auction, walk.auction.table.rules.defend_alone
    maker, defender = SEAT_NUMBER[summary.maker], SEAT_NUMBER[summary.lone_defender]
    if defender == NOBODY or any(move.verb == "defend" for move in walk.moves) or (auction.round and walk.play):
        return None
    who = words.name(defender)
    if maker != NOBODY and auction.table.team(maker) >> defender & 1:
        return f"{who} is named as lone defender, but is on the side that made trump"
    if rule == "off":
        return f"{who} defended alone, which these rules do not allow"
    if rule == "vs_loner" and (auction.alone if auction.round else summary.alone) is False:
        return f"{who} defended alone, which these rules allow only against a lone maker"
    return None


def _clash(says: str, shown: str) -> str:
    return f"the summary says {says}, but by the moves {shown}"


def _outcome_clash(walk: Walk, summary: Summary, words: Words) -> str | None:
    auction = walk.auction
    scored = summary.tricks is not None or summary.trick_winners
    if auction.outcome and (scored or summary.outcome not in (None, auction.outcome)):
        says = OUTCOME_WORDS[summary.outcome] if summary.outcome and not scored else "played"
        return _clash(f"the hand was {says}", f"it was {OUTCOME_WORDS[auction.outcome]}")
    if auction.outcome == "thrown_in" and summary.maker:
        return _clash(f"{words.name(SEAT_NUMBER[summary.maker])} made trump", "everyone passed")
    if summary.outcome in ("thrown_in", "redeal") and (walk.play or (auction.round and summary.outcome == "thrown_in")):
        return _clash(f"the hand was {OUTCOME_WORDS[summary.outcome]}", "it was played")
    if summary.outcome and scored and summary.outcome != "misdeal":
        return f"the summary has tricks for a hand that was {OUTCOME_WORDS[summary.outcome]}"
    return None


def _contract_clash(walk: Walk, summary: Summary, words: Words) -> str | None:
    auction = walk.auction
    if not auction.round:
        return None
    maker = words.name(auction.maker)
    if summary.maker and SEAT_NUMBER[summary.maker] != auction.maker:
        return _clash(f"{words.name(SEAT_NUMBER[summary.maker])} made trump", f"{maker} did")
    if summary.trump and walk.trump and summary.trump != walk.trump:
        return _clash(f"the call was {SUIT_NAMES[summary.trump]}", f"it was {SUIT_NAMES[walk.trump]}")
    if walk.play and not walk.is_complete:
        # A lone player left out of the moves is one reason why they could not be followed, which is reported.
        return None
    if summary.alone is not None and summary.alone != auction.alone and auction.table.partnerships:
        ways = {True: "went alone", False: "played with a partner"}
        return _clash(f"{maker} {ways[summary.alone]}", f"{maker} {ways[auction.alone]}")
    defender = SEAT_NUMBER[summary.lone_defender]
    # Until the first lead, a defender may yet go alone.
    if defender not in (NOBODY, auction.lone_defender) and (walk.play or auction.lone_defender != NOBODY):
        shown = "nobody" if auction.lone_defender == NOBODY else words.name(auction.lone_defender)
        return _clash(f"{words.name(defender)} defended alone", f"{shown} did")
    return None


def _could_have_won(seat: int, trick: Sequence[Move], trump: str) -> bool:
    """By the trick's own cards, whoever led next."""
    return any(trick[place].seat == seat for place in possible_winners(trump, [card.mask for card in trick]))


def _tricks_clash(walk: Walk, summary: Summary, words: Words) -> Finding | None:
    auction = walk.auction
    if not auction.trump or auction.outcome:
        return None
    play = walk.current_play()
    for trick, named in enumerate(summary.trick_winners, 1):
        seat = SEAT_NUMBER[named]
        says = f"the summary gives the trick to {words.name(seat)}"
        if auction.sitting_out >> seat & 1:
            loner = (auction.table.team(seat) & ~auction.sitting_out).bit_length() - 1
            sentence = f"{says}, who sat out while {words.name(loner)} played alone"
            return words.finding("wrong_tricks", sentence, seat, trick=trick)
        if trick <= len(play.winners) and not (winners := play.winners[trick - 1]) >> seat & 1:
            cards = play.cards[(trick - 1) * play.seating.size : (trick + 1) * play.seating.size]
            if _could_have_won(seat, cards[: play.seating.size], play.seating.trump) and cards[play.seating.size :]:
                leader = words.name(cards[play.seating.size].seat)
                sentence = f"{says}, but {leader} led the next. Either that is wrong, or the lead was out of turn"
                return words.finding("wrong_tricks", sentence, trick=trick, about=NEXT_LEAD)
            actual = f"{words.name(winners.bit_length() - 1)} won it" if winners.bit_count() == 1 else "that cannot be"
            return words.finding("wrong_tricks", f"{says}, but by the cards {actual}", trick=trick)
    if summary.tricks is None or auction.maker == NOBODY:
        return None
    named_winners = [1 << SEAT_NUMBER[seat] for seat in summary.trick_winners]
    for source, (least, most) in (
        ("the cards", play.maker_tricks()),
        ("its own list of winners", tricks_for(play.seating.makers, named_winners)),
    ):
        if not least <= summary.tricks <= most:
            actual = str(least) if least == most else f"between {least} and {most}"
            says = f"the summary gives the makers {counted(summary.tricks, 'trick')}"
            return words.finding("wrong_tricks", f"{says}, but by {source} they took {actual}")
    return None
