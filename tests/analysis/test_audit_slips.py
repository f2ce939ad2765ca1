"""The search for slips in what was typed."""

from random import Random

import pytest

import ukarec
from tests.support.brute_force import deck
from tests.support.piles import legal_hands, piles_of, typed
from tests.support.worked import FOUR_TRICKS, replayed, seen
from ukarec.analysis.audit.changes import mended
from ukarec.model.cards import SUIT_NAMES

[WORKED] = replayed(seen(FOUR_TRICKS)).hands
ACCUSATIONS = 40


def swap_neighbours(pile, random):
    at = random.randrange(4)
    pile[at : at + 2] = pile[at + 1], pile[at]


def mistype(pile, random):
    pile[random.randrange(5)] = random.choice(deck(32))


def audited(game):
    return ukarec.audit(ukarec.replay(game)).hands[0]


def ways_to_mend(game, explanation):
    first, *others = explanation.changes
    for new in explanation.instead or [first.replacement]:
        yield mended(game.rules, game.hands[0], [first._replace(replacement=new), *others])


@pytest.mark.parametrize("slip", [swap_neighbours, mistype])
def test_the_true_slip_is_offered_in_at_least_95_percent_of_accusations(slip):
    random, offered, hands = Random(1), [], legal_hands("uka")
    while len(offered) < ACCUSATIONS:
        hand = next(hands)
        piles, winners = piles_of(hand), hand.trick_winners if random.random() < 0.3 else []
        [true] = typed(hand, piles, winners).hands
        slip(piles[random.choice(list(piles))], random)
        game = typed(hand, piles, winners)
        if not ukarec.replay(game).valid:
            offered.append(any(true in ways_to_mend(game, one) for one in audited(game).explanations))
    assert sum(offered) >= 0.95 * ACCUSATIONS


def worked(winners=(), dealer="N", **piles):
    return typed(
        WORKED, piles_of(WORKED) | {seat: pile.split() for seat, pile in piles.items()}, winners, dealer=dealer
    )


def test_a_swap_that_changes_who_led_is_offered_first_and_as_data():
    game = worked(N="9H 9S JH AH KH")
    before, likeliest = game.to_dict(), audited(game).to_dict()["explanations"][0]
    assert (likeliest["kind"], likeliest["is_likely"]) == ("swapped", True)
    assert [(one["place"], one["seat"], one["position"], one["replacement"]) for one in likeliest["changes"]] == [
        ("pile", "N", 1, "9S"),
        ("pile", "N", 2, "9H"),
    ]
    assert game.to_dict() == before


def test_every_slip_offered_does_clear_the_hand_and_the_likely_come_first():
    game = worked(W="JS 7S TH QS AD")
    offers = audited(game).explanations
    assert [one.is_likely for one in offers] == sorted((one.is_likely for one in offers), reverse=True)
    assert {one.is_likely for one in offers} == {True, False}
    for hand in (hand for one in offers for hand in ways_to_mend(game, one)):
        assert ukarec.replay(game.model_copy(update={"hands": [hand]})).valid


@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        (worked(["E", "W", "N", "S", "N"]), "winner", "trick 2 was won by Nina, not Wiki"),
        (worked(["E", "N", "S", "N", "N"]), "swapped", "the winners of tricks 3 and 4"),
        (worked(N="9S 9H JH AH KH 9C"), "discard", "the 9♣ in Nina's hand was really the discard"),
        (worked(N="9C 9S 9H JH AH KH"), "discard", "Nina's 9♣ in trick 1 was really the discard"),
        (worked(dealer="E"), "dealer", "the dealer was Nina, not Eru"),
        (worked(**{seat: " ".join(pile[::-1]) for seat, pile in piles_of(WORKED).items()}), "reversed", "every pile"),
    ],
)
def test_slips_in_the_rest_of_what_was_typed_are_checked_first(game, kind, words):
    audit = audited(game)
    assert any(
        one.kind == kind and words in one.message and one.check in audit.check_first for one in audit.explanations
    )


def test_a_slip_in_tricks_typed_without_names_gave_the_later_cards_to_the_wrong_players():
    lines = ["AS 10S JS 9S", "QD KC KD 9H", "JH 10D QH 10H", "AH QC JD QS", "AC AD KH KS"]
    log = "\n".join(["Players: Nina, Eru, Sam, Wiki", "Hand 1: Nina deals, turn-up 9H", "Sam made hearts", *lines])
    [true], [game] = ukarec.loads(log), ukarec.loads(log.replace("AS 10S", "8S 10S"))
    [offer] = [one for one in audited(game).explanations if true.hands[0] in ways_to_mend(game, one)]
    assert (offer.cards, offer.is_likely, "typed without names" in offer.message) == (("8S",), True, True)


def without_names(hand, cards):
    names, suit = dict(zip("NESW", ["Nina", "Eru", "Sam", "Wiki"], strict=True)), SUIT_NAMES[hand.trump]
    lines = [f"Players: {', '.join(names.values())}", f"Hand 1: {names[hand.dealer]} deals"]
    lines += [f"{names[hand.maker]} made {suit}", *(" ".join(cards[at : at + 4]) for at in range(0, 20, 4))]
    return ukarec.loads("\n".join(lines))[0]


def swap_in_a_trick(cards, random):
    at = 4 * random.randrange(5) + random.randrange(3)
    cards[at : at + 2] = cards[at + 1], cards[at]


def mistype_in_a_trick(cards, random):
    cards[random.randrange(20)] = random.choice([card for card in deck(32) if card not in cards])


@pytest.mark.parametrize("slip", [swap_in_a_trick, mistype_in_a_trick])
def test_the_true_slip_is_offered_for_tricks_typed_without_names(slip):
    random, offered, hands = Random(1), [], (hand for hand in legal_hands("uka") if not hand.alone)
    while len(offered) < ACCUSATIONS:
        hand = next(hands)
        cards = [move[-2:] for move in hand.record.moves if " play " in move]
        [true] = without_names(hand, cards).hands
        slip(cards, random)
        game = without_names(hand, cards)
        if not ukarec.replay(game).valid:
            audit = audited(game)
            offered.append(any(true in ways_to_mend(game, one) for one in audit.explanations))
            assert audit.check_first or slip is not swap_in_a_trick
    assert sum(offered) >= 0.95 * ACCUSATIONS


def test_the_audit_opens_with_the_card_to_look_at(run, tmp_path):
    record, page = ukarec.dumps(worked(N="9H 9S JH AH KH")), tmp_path / "audit.html"
    run("audit", "-", "--html", page, input=record)
    check = "Check the first and second cards of Nina"
    for text in (run("audit", "-", input=record).stdout, page.read_text("utf-8").partition("<main")[2]):
        assert (
            text.index(check) < text.index("while holding") < text.index("Penalise nobody") < text.index("penalty is")
        )
    asked = run("audit", "-", "--player", "Nina", "--trick", 1, input=record).stdout
    assert asked.index(check) < asked.index("PROVEN")
    assert check in run("ruling", "-", "--suggested", input=record).stderr


def test_neighbours_in_a_typed_trick_are_offered_first():
    table = "Players: Nina, Eru, Sam, Wiki\nHand 1: Nina deals\nSam made hearts\n"
    [game] = ukarec.loads(table + "Trick 1: Eru led KS, Sam 9H\nTrick 4: Sam played AS")
    assert audited(game).check_first[0].startswith("Check Eru's K♠ in trick 1 and Sam's 9♥ in trick 1.")


def test_offers_that_need_unnamed_tricks_stand_apart_and_last(samples):
    [game] = ukarec.read(samples / "disputed.json")
    audit = audited(game)
    provisos = ["typed without names" in one.message for one in audit.explanations]
    assert (audit.explanations[0].instead, audit.explanations[0].is_likely) == (("AD", "KD"), False)
    assert audit.check_first[0].startswith("Check Aroha's 8♣ in trick 2 and Ben's 10♦ in trick 2.")
    assert (provisos, set(provisos)) == (sorted(provisos), {False, True})


def test_wrong_points_do_not_hide_a_slip_in_the_play():
    log = ukarec.dumps([worked(N="9H 9S JH AH KH")], "log") + "Points: 0-4\n"
    check = audited(ukarec.loads(log)[0]).check_first[0]
    assert ("first and second cards of Nina" in check, check.endswith("the play has no error.")) == (True, True)


def test_a_renege_that_no_likely_slip_explains_is_not_held_back():
    piles = {"Tom": "AS KC QH 10D QS", "Sue": "9S AC JH JD AH", "Raj": "10S 9D 10H 9C QD", "Liz": "KS 10C 9H KH AD"}
    lines = ["Rules: uka", f"Players: {', '.join(piles)}", "Hand 1: Liz deals, turn-up 9H", "Sue made hearts"]
    [game] = ukarec.loads("\n".join([*lines, *(f"{name} pile {pile}" for name, pile in piles.items())]))
    audit = audited(game)
    assert (audit.check_first, len(audit.other_slips)) == ([], 4)
    assert audit.advice == list(audit.remedy.sentences)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("piles-typo", "Hemi's A♥ in trick 4 was really A♦, A♠"),
        ("piles-swap", "Aroha's 7♥ in trick 3 and Aroha's K♠ in trick 4 were written the wrong way round"),
        ("winners-slip", "trick 2 was won by Mere, not Ben"),
    ],
)
def test_reference_logs(shared, name, words):
    [game] = ukarec.read(shared / "faults" / "logs" / f"{name}.txt")
    audit = audited(game)
    assert any(words in one.message and one.check in audit.check_first for one in audit.explanations)
