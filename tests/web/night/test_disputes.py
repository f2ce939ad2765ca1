"""A dispute at any point of a hand, entered as the referee's phone does. The hands are simulated or made up."""

import re
from html import unescape
from random import Random

import pytest

import ukarec
from tests.support.night import Evening, words_of
from ukarec.app.night import disputes
from ukarec.app.night.card_play import pack_of
from ukarec.app.night.disputes import Piles
from ukarec.engine.ranking import trumps
from ukarec.model.cards import MASK
from ukarec.model.rule_words import rules_in_words
from ukarec.model.rules import KEYS, Rules

GAME = "/night/1/table/1/game/1"
#: Mere deals and Aroha makes hearts. Mere throws a diamond on a heart lead, and still holds the left bower.
MID_HAND = {"dealer": "W", "maker": "N", "trump": "H", "held_W": "JD KC"}
MID_HAND |= {"pile_N": "AS JH AH", "pile_E": "7S 7H 9H", "pile_S": "8S 8H 7C", "pile_W": "9S 8D 8C"}


def played_hands(rules, games):
    replays = map(ukarec.replay, ukarec.simulate(rules, games, seed=3, players="random"))
    return [hand for replay in replays for hand in replay.hands if hand.maker]


def plays_of(hand):
    return [(move[0], move[-2:]) for move in hand.record.moves if " play " in move]


def at_the_table(hand, plays, stop, shown):
    """What lies there after so many cards, if the players in `shown` show what they still hold."""

    def by_seat(cards):
        return {seat: [card for own, card in cards if own == seat] for seat in hand.game.rules.seats}

    held = {seat: cards for seat, cards in by_seat(plays[stop:]).items() if seat in shown}
    contract = {name: getattr(hand, name) for name in ("dealer", "maker", "trump", "alone", "lone_defender")}
    return Piles(pile=by_seat(plays[:stop]), held=held, **contract)


def audit_of(hand, found):
    return disputes.audit_of(disputes.loose_card(hand.game.rules), 1, found).hands[0]


@pytest.mark.parametrize("preset", ["uka", "british", "cutthroat"])
def test_a_legal_hand_stopped_at_any_point_accuses_nobody(preset):
    random, hands = Random(1), played_hands(preset, 3)[:14]
    assert len(hands) == 14
    for hand in hands:
        plays, seats = plays_of(hand), hand.game.rules.seats
        for stop in range(len(plays) + 1):
            found = at_the_table(hand, plays, stop, random.sample(seats, random.randint(0, len(seats))))
            assert audit_of(hand, found).having("proven") == [], found


def with_a_renege(hand, random):
    """The plays up to a card that fails to follow, then the rest, and that card's place. None if there is no such."""
    plays, size = plays_of(hand), len(plays_of(hand)) // 5

    def suit(card):
        return hand.trump if MASK[card] & trumps(hand.trump) else card[1]

    swaps = [
        (at, later)
        for at, (seat, card) in enumerate(plays)
        for later in range(at + 1, len(plays))
        if at % size
        and plays[later][0] == seat
        and suit(card) == suit(plays[at - at % size][1]) != suit(plays[later][1])
    ]
    if not swaps:
        return None
    at, later = random.choice(swaps)
    plays[at], plays[later] = plays[later], plays[at]
    return plays, at, size


def test_a_planted_renege_is_the_only_thing_proven():
    random, planted = Random(2), 0
    for hand in played_hands("uka", 4):
        if not (changed := with_a_renege(hand, random)):
            continue
        plays, at, size = changed
        planted += 1
        # Another player may win the trick now, so the rest of the hand is not played.
        for stop in range(at + 1, at - at % size + size + 1):
            shown = random.choice([[plays[at][0]], hand.game.rules.seats])
            proven = audit_of(hand, at_the_table(hand, plays, stop, shown)).having("proven")
            assert [(one.code, one.seat, one.trick) for one in proven] == [("renege", plays[at][0], at // size + 1)]
    assert planted > 15


def mistaps(rules, games, random):
    """Each hand's piles with one card tapped beside the right one, where that makes a fault; and the right piles."""
    pack = pack_of(rules)[:4]
    for hand in played_hands(rules, games):
        plays = plays_of(hand)
        right = at_the_table(hand, plays, len(plays), ())
        at = random.randrange(len(plays))
        [(row, column)] = [(r, cards.index(plays[at][1])) for r, cards in enumerate(pack) if plays[at][1] in cards]
        near = [(row + r, column + c) for r, c in ((0, 1), (0, -1), (1, 0), (-1, 0))]
        row, column = random.choice([(r, c) for r, c in near if 0 <= r < 4 and 0 <= c < len(pack[0])])
        plays[at] = plays[at][0], pack[row][column]
        if (audit := audit_of(hand, at_the_table(hand, plays, len(plays), ()))).having("proven"):
            yield audit, right


def test_the_mend_of_a_mistap_is_in_view():
    rules, found = Rules.of("uka"), []
    for audit, right in mistaps(rules, 6, Random(3)):
        in_view, _ = disputes.fixes_in(audit)
        piles = {seat: cards for seat, cards in right.pile.items() if cards}
        found.append(any(way.pile == piles for fix in in_view for way in fix.ways.values()))
    assert len(found) > 20 and all(found)


def page(evening, address, **query):
    return evening.client.get(f"{evening.referee}{GAME}{address}", query_string=query, follow_redirects=True)


def fields_on(response):
    """What the page's ruling would send."""
    form = response.text.partition('data-entry="rule"')[2].partition("</form>")[0]
    tags = (dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in re.findall("<input[^>]*>", form))
    return {tag["name"]: unescape(tag.get("value", "")) for tag in tags}


def rule_from(evening, response, **changes):
    answer = evening.send(fields_on(response) | changes, by=evening.referee)
    assert answer.status_code == 200, answer.json
    return evening.card()


def test_a_renege_in_mid_hand_is_proven_by_what_is_still_held(evening):
    evening.seat(dealer=False)
    audit = page(evening, "/dispute", step="audit", **MID_HAND)
    proven = re.findall("Proven (.*?\\.)", words_of(audit))
    assert proven and all("Mere played" in sentence for sentence in proven)
    hand = rule_from(evening, audit).game.hands[0]
    assert (hand.inspection.held, hand.ruling.points) == ({"W": ["JD", "KC"]}, {"NS": 2, "EW": 0})


def test_held_cards_put_in_a_pile_are_refused_with_where_they_go(evening):
    evening.seat()
    answer = page(evening, "/dispute", step="audit", **MID_HAND | {"pile_W": "9S 8D 8C JD KC", "held_W": ""})
    assert answer.status_code == 422
    assert "Aroha has no card in trick 4" in words_of(answer) and "go under Still in hand" in words_of(answer)


def test_a_lead_out_of_turn_in_the_last_trick_is_stated_and_not_guessed(evening):
    evening.seat(dealer=False)
    early = MID_HAND | {"pile_S": "8S 8H 7C QC", "held_W": ""}
    assert "If someone led out of turn" in words_of(page(evening, "/dispute", step="audit", **early))
    audit = page(evening, "/dispute", step="audit", leader="S", **early)
    assert "Proven Trick 4: Hēmi played Q♣ when" in words_of(audit)
    rule_from(evening, audit, points_NS="0")
    assert fields_on(page(evening, "/hand/1/dispute"))["leader"] == "S"


def test_the_referee_is_asked_which_hand_and_its_points_are_replaced(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    assert "which hand? " in words_of(page(evening, "/dispute"))
    audit = page(evening, "/hand/1/dispute", step="audit")
    assert "It replaces this hand's points: 3 to Aroha & Hēmi" in words_of(audit)
    assert rule_from(evening, audit, points_NS="0", points_EW="2").replay.score == {"NS": 0, "EW": 2}


def test_a_lone_defender_is_carried_over(tmp_path):
    evening = Evening(tmp_path / "club.db", "british")
    evening.seat()
    evening.enter("add", maker="N", trump="H", went="0E")
    assert '<option value="E" selected>Ben' in page(evening, "/hand/1/dispute").text
    audit = page(evening, "/hand/1/dispute", step="audit")
    assert "Proven" not in words_of(audit) and "against Ben alone" in words_of(audit)
    assert rule_from(evening, audit).game.hands[0].summary.lone_defender == "E"


def test_the_referees_dealer_stays(evening):
    evening.seat()
    for _ in range(2):
        evening.enter("add", maker="N", went="3")
    rule_from(evening, page(evening, "/hand/1/dispute", step="audit", **MID_HAND))
    card = evening.enter("correct", hand=2, maker="E", went="3")
    assert ([hand.dealer for hand in card.game.hands], card.replay.valid) == (["W", "N"], True)


def test_a_dealer_who_was_only_worked_out_accuses_nobody(evening):
    evening.seat()
    for _ in range(2):
        evening.enter("add", maker="N", went="3")
    assert "deal." not in words_of(page(evening, "/hand/3/dispute", step="audit", **MID_HAND))
    assert "it was Ben's deal." in words_of(page(evening, "/hand/2/dispute", step="audit", **MID_HAND))


def test_a_ruled_hand_reopens_as_it_was_left(evening):
    evening.seat(dealer=False)
    first = page(evening, "/dispute", step="audit", turn_up="QH", **MID_HAND)
    ruled = {"points_NS": "1", "points_EW": "0", "reason": "Late call", "by": "Kiri"}
    before = rule_from(evening, first, **ruled).game
    again = page(evening, "/hand/1/dispute")
    assert fields_on(again).items() >= (MID_HAND | ruled | {"turn_up": "QH"}).items()
    assert rule_from(evening, again).game == before
    assert 'name="held_W" value="JD KC"' in page(evening, "/hand/1/dispute", step="piles").text


def test_a_hand_recorded_card_by_card_can_be_mended_and_loses_no_card(evening):
    evening.seat()
    evening.enter("turn_up", hand=1, card="JS")
    for move in ("pass", "order"):
        evening.enter("move", hand=1, move=move)
    for card in "9D 8D 9H 7S TS JC KS AS 7D TD AC QS JS TH 7C QD AH 8H TC 9C".split():  # noqa: SIM905
        evening.enter("move", hand=1, card=card)
    audit = page(evening, "/hand/1/dispute")
    assert "Proven" in words_of(audit)
    mend = evening.client.get(unescape(re.search('href="([^"]*)">Q♣<', audit.text)[1]))
    assert "No infraction is proven. Aroha & Hēmi made trump and took 4 tricks" in words_of(mend)
    short = page(evening, "/hand/1/dispute", **fields_on(mend) | {"step": "audit", "pile_N": "7S"})
    assert "recorded this hand card by card" in words_of(short)
    moves = rule_from(evening, mend).game.hands[0].moves
    assert (moves[:2], len(moves), "W play QC" in moves) == (["E pass", "S order"], 22, True)


def test_every_rule_has_words():
    values = {"count": [8], "points": [3], "table": [[-1, -1, -1, 1, 1, 5]]}
    said = []
    for key, (_, choices, kind) in KEYS.items():
        for preset in ("uka", "british"):
            for value in choices or values[kind]:
                try:
                    said.append(rules_in_words(Rules.of(preset, **{key: value})))
                except ukarec.UkarecError:
                    continue
    assert "uka with games of 8 hands" in said
    assert [words for words in said if "=" in words or "_" in words] == []
