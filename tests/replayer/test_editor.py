"""GameEditor: held to the replayer, and to what a seat may know."""

import gc
import pickle
from random import Random

import pytest

import ukarec
from ukarec import Game, GameEditor, Hand, Rules, UkarecError
from ukarec.model.cards import CARDS

HOUSE = {"farmer": "mixed", "partners_best": True, "defend_alone": "any", "no_face_redeal": "on_claim"}
RULE_SETS = [
    *(Rules.of(preset) for preset in ("uka", "euchre", "british", "two-handed", "cutthroat")),
    Rules.of("euchre", **HOUSE),
    Rules.of("uka", no_face_redeal="automatic", partner_order_alone=True, loner_lead="left_of_loner"),
    Rules.of("euchre", no_trump=True, all_pass="stick", discard_turn_up=True, name_turned_down=True, deals=3),
    Rules.of("british", partners_best=True, call_needs="natural_or_left", all_pass="name_or_pick_up"),
]
every_rule_set = pytest.mark.parametrize("rules", RULE_SETS, ids=str)

DEAL = {
    "N": ["AH", "7S", "QD", "QS", "TS"],
    "E": ["TH", "7D", "JC", "9D", "8H"],
    "S": ["8D", "KS", "TD", "7C", "TC"],
    "W": ["9H", "AS", "AC", "QC", "9C"],
}
HAND = {"dealer": "N", "turn_up": "JS", "deal": DEAL}
OPENING = ["E pass", "S order", "N discard QD"]


def new_editor(rules="uka", **keys):
    rules = Rules.of(rules) if isinstance(rules, str) else rules
    return GameEditor(Game(rules=rules, players=dict.fromkeys(rules.seats), **keys))


def editor_after(*moves, hand=HAND, rules="uka"):
    editor = new_editor(rules)
    editor.start_hand(hand)
    for move in moves:
        editor.push(move)
    return editor


def wild_move(random, seats):
    card = random.choice([*CARDS, "??", "?H"])
    actions = [f"play {card}"] * 6 + [f"{verb} {card}" for verb in ("discard", "give", "retract")]
    actions += ["pass", "order", "order alone", "call H", "defend alone", "claim 1", "concede", "redeal", "misdeal"]
    return f"{random.choice(seats)} {random.choice(actions)}"


def start_any_hand(editor, random):
    """A whole deal, or one with parts missing, a result written ahead, or the wrong dealer."""
    editor.deal(random)
    hand, seats = editor.pop_hand().model_dump(exclude_defaults=True), editor.game.rules.seats
    change = random.randrange(10)
    if change < 3:
        del hand["kitty"], hand["deal" if change else "dealer"]
    elif change == 3:
        hand["deal"][random.choice(seats)].pop()
    elif change == 4:
        hand |= {"dealer": random.choice(seats), "points": {editor.game.rules.sides[0]: 1}}
    editor.start_hand(hand)


def identities(findings):
    return {(found.code, found.severity, found.hand, found.move, found.seat) for found in findings}


@every_rule_set
def test_after_any_pushes_and_pops_it_agrees_with_a_replay_of_its_record(rules, seed=1):
    random, editor = Random(f"{rules}{seed}"), new_editor(rules)
    start_any_hand(editor, random)
    records = []
    for _ in range(150):
        legal, before, roll = editor.legal_moves(), editor.game, random.random()
        if records and (roll < 0.08 or not (legal or editor.hand_is_over)):
            editor.pop()
            assert editor.game == records.pop()
        elif not legal:
            start_any_hand(editor, random)
            records = []
        else:
            records.append(before)
            brought = editor.push(wild_move(random, rules.seats) if roll > 0.93 else random.choice(legal))
            now, then = ukarec.replay(editor.game).findings, ukarec.replay(before).findings
            assert identities(brought) == identities(now) - identities(then)
        replay = ukarec.replay(editor.game)
        assert (editor.findings, editor.score) == (replay.findings, replay.score)
        assert (editor.finished, editor.winner) == (replay.finished, replay.winner)
        last = replay.hands[-1].steps()[-1]
        assert editor.step == last
        if last.move == len(editor.game.hands[-1].moves):
            assert editor.legal_moves() == last.legal_moves()


@every_rule_set
def test_a_game_of_legal_moves_never_asked_for_its_score_replays_clean(rules):
    random, editor = Random(1), new_editor(rules)
    for _ in range(3):
        editor.deal(random)
        while moves := editor.legal_moves():
            assert editor.turn in {move[0] for move in moves}
            assert editor.push(random.choice(moves)) == []
        assert editor.hand_is_over
        assert editor.turn is None
    replay = ukarec.replay(editor.game)
    assert {finding.code for finding in replay.findings} <= {"hand_after_game_end"}
    assert editor.score == replay.score
    assert None not in replay.points


@every_rule_set
def test_a_view_is_the_same_wherever_the_hidden_cards_lie(rules):
    """The twin is told only this seat's cards, so its view cannot rest on others."""
    random, editor = Random(2), new_editor(rules)
    for _ in range(5):
        editor.deal(random)
        while moves := editor.legal_moves():
            seat, hand = random.choice(rules.seats), editor.game.hands[-1]
            view, twin = editor.view(seat), new_editor(rules, start_score=dict(editor.view(seat).score))
            kitty = hand.kitty if any(move.startswith(f"{seat} swap") for move in hand.moves) else []
            twin.start_hand(
                Hand(
                    dealer=hand.dealer,
                    turn_up=hand.turn_up,
                    deal={seat: hand.deal[seat]},
                    kitty=kitty,
                    moves=view.moves,
                )
            )
            assert twin.view(seat) == view
            assert twin.view(seat).legal_moves() == view.legal_moves()
            assert {move for move in moves if move[0] == seat} <= set(view.legal_moves())
            editor.push(random.choice(moves))


def test_no_hidden_card_can_be_reached_from_a_view():
    view = editor_after(*OPENING, "E play 9D").view("S")
    assert view.cards == ("KS", "TC", "7C", "TD", "8D")
    assert view.moves == ("E pass", "S order", "N discard ??", "E play 9D")
    assert (view.legal_moves(), [card.card for card in view.table]) == (["S play TD", "S play 8D"], ["9D"])
    found, waiting = {}, [view]
    while waiting:
        if id(part := waiting.pop()) not in found and not callable(part):
            found[id(part)] = part
            waiting += gc.get_referents(part)
    texts = {word for part in found.values() if isinstance(part, str) for word in part.split()}
    assert texts & set(CARDS) == {*DEAL["S"], "JS", "9D"}


@every_rule_set
def test_our_bot_plays_a_whole_game_from_views(rules):
    random, editor = Random(3), new_editor(rules)
    while not editor.finished:
        editor.deal(random)
        while editor.turn:
            assert editor.push(ukarec.sensible_move(editor.view(editor.turn), random)) == []
    replay = ukarec.replay(editor.game)
    assert replay.finished
    assert replay.findings == []


def test_our_bot_says_when_it_cannot_play():
    with pytest.raises(UkarecError, match="W has no move"):
        ukarec.sensible_move(editor_after().view("W"))
    with pytest.raises(UkarecError, match="needs E's cards"):
        ukarec.sensible_move(editor_after(hand={"dealer": "N", "turn_up": "JS"}).view("E"))


def test_a_renege_stands_and_play_goes_on():
    editor = editor_after(*OPENING, "E play 9D")
    [finding] = editor.push("s play k♠")
    assert (finding.code, finding.seat, finding.move) == ("renege", "S", 5)
    assert editor.turn == "W"
    assert editor.push("W play 9H") == []
    assert [editor.pop(), editor.pop()] == ["W play 9H", "S play KS"]
    assert editor.findings == []


def test_with_unknown_cards_a_renege_comes_back_from_the_move_that_proves_it():
    opening = ["E pass", "S order", "E play 9D", "S play KS", "W play 9H", "N play 7S"]
    editor = editor_after(*opening, hand={"dealer": "N", "turn_up": "JS"})
    assert editor.findings == []
    assert "S play 8D" not in editor.view("N").legal_moves()
    [finding] = editor.push("S play 8D")
    assert (finding.code, finding.move) == ("renege", 4)


def test_a_move_that_cannot_be_followed_stands_until_it_is_taken_back():
    editor = editor_after("E play 9D")
    assert [finding.code for finding in editor.findings] == ["move_not_allowed"]
    assert (editor.legal_moves(), editor.turn, editor.game.hands[0].moves) == ([], None, ["E play 9D"])
    editor.pop()
    assert editor.legal_moves() == ["E pass"]


@pytest.mark.parametrize(
    ("deal", "moves", "legal"),
    [
        # The unseen discard took one spade at most.
        ({"N": "9S TS AD KD QD"}, "E order, E play AS, S play KS, W play QS", {"N play 9S", "N play TS"}),
        ({"S": "?S 9C TC AD KD"}, "E order, E play AS", {f"S play {rank}S" for rank in "9TJQK"}),
        ({"E": "?? AD AH KD AS"}, "", {"E pass", "E order", "E order alone"}),
    ],
)
def test_a_move_that_partly_known_cards_rule_out_is_not_listed(deal, moves, legal):
    hand = {"dealer": "N", "turn_up": "9H", "deal": {seat: cards.split() for seat, cards in deal.items()}}
    editor = editor_after(*filter(None, moves.split(", ")), hand=hand, rules=Rules.of("euchre", farmer="mixed"))
    [seat] = deal
    assert {move for move in editor.legal_moves() if move[0] == seat} == legal == set(editor.view(seat).legal_moves())


def test_a_view_can_be_sent_to_another_process():
    view = editor_after(*OPENING, "E play 9D").view("S")
    sent = pickle.loads(pickle.dumps(view))
    assert (sent, ukarec.sensible_move(sent, 3)) == (view, "S play TD")


def test_a_gift_that_was_not_pushed_is_not_on_offer():
    rules = Rules.of("uka", partners_best=True)
    for hand in (HAND, HAND | {"points": {"EW": 4}}):
        editor = editor_after("E pass", "S order alone", "N discard QD", "E play TH", hand=hand, rules=rules)
        assert {move[-2:] for move in editor.legal_moves()} == set(DEAL["S"]) == set(editor.view("S").cards)


def test_the_record_is_a_copy_both_ways():
    game = Game(rules="uka", players=dict.fromkeys("NESW"), hands=[HAND])
    editor = GameEditor(game)
    taken = editor.game
    editor.push("E pass")
    taken.hands[0].deal["E"].clear()
    assert game.hands[0].moves == taken.hands[0].moves == []
    assert editor.game.hands[0].deal == DEAL


def test_taking_back_a_trick_that_came_with_the_hand_drops_what_was_noted_of_it():
    noted = HAND | {"inspection": {"unknown_leads": [1]}}
    editor = editor_after(hand=noted | {"moves": [*OPENING, "E play 9D"]})
    editor.pop()
    assert editor.game.hands[0].inspection is None
    editor = editor_after(*OPENING, "E play 9D", hand=noted)
    editor.pop()
    assert editor.game.hands[0].inspection.unknown_leads == [1]


def test_deals_follow_the_seed_and_go_round():
    one, other = new_editor(), new_editor()
    one.deal(7, dealer="west")
    other.deal(Random(7), dealer="W")
    assert one.game == other.game
    assert one.next_dealer == "N"
    one.push("N misdeal")
    assert one.deal(8) == []
    assert [finding.code for finding in one.deal(9, dealer="S")] == ["wrong_dealer"]


@pytest.mark.parametrize(
    ("rules", "act", "message"),
    [
        ("uka", lambda editor: editor.push("E dance"), "not a move"),
        ("uka", lambda editor: editor.push(5), "Give its text"),
        ("uka", lambda editor: editor.pop(), "no move to take back"),
        ("uka", lambda editor: editor.deal("N"), "whole number as a seed"),
        ("uka", lambda editor: ukarec.sensible_move(editor), "needs a SeatView"),
        ("uka", lambda editor: editor.view("X"), "not a seat"),
        ("uka", lambda editor: editor.start_hand({"turn_up": "ZZ"}), "Hand 2.*not a card"),
        ("uka", lambda editor: editor.start_hand({"delaer": "N"}), "dealer"),
        ("uka", lambda editor: editor.start_hand("N"), "Hand 2"),
        ("cutthroat", lambda editor: editor.push("W pass"), "Nobody sits at W"),
        ("cutthroat", lambda editor: editor.start_hand({"dealer": "W"}), "seats of a 3-player game"),
        ("six-handed", lambda editor: editor.push("N pass"), "Six-handed"),
        ("six-handed", lambda editor: editor.deal(), "Six-handed"),
    ],
)
def test_what_cannot_be_written_is_refused_and_changes_nothing(rules, act, message):
    editor = editor_after(hand={}, rules=rules)
    before = editor.game
    with pytest.raises(UkarecError, match=message):
        act(editor)
    assert editor.game == before


def test_before_any_hand_and_in_a_gap_there_is_nothing_to_play():
    editor = new_editor()
    assert (editor.legal_moves(), editor.turn, editor.next_dealer) == ([], None, None)
    with pytest.raises(UkarecError, match="no hand yet"):
        editor.push("E pass")
    editor.start_hand({"gap": True})
    assert editor.legal_moves() == []
    with pytest.raises(UkarecError, match="is a gap"):
        editor.push("E pass")


def test_six_handed_games_take_summaries():
    editor = new_editor("six-handed")
    assert editor.start_hand({"dealer": "1", "summary": {"maker": "2", "tricks": 3}}) == []
    assert (editor.score, editor.legal_moves(), editor.next_dealer) == ({"135": 0, "246": 1}, [], "2")


def test_a_hand_added_after_a_ruling_has_ended_the_game_does_not_count():
    ruled = {"rules": "uka", "players": dict.fromkeys("NESW"), "hands": [{"ruling": {"points": {"NS": 10}}}]}
    editor = ukarec.GameEditor(ukarec.Game.model_validate(ruled))
    editor.start_hand({"points": {"NS": 0, "EW": 2}})
    assert editor.score == ukarec.replay(editor.game).score == {"NS": 10, "EW": 0}
