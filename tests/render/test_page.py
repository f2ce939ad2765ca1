"""What is in a page's file."""

import re
from html.parser import HTMLParser
from random import Random

import pytest

import ukarec
from tests.support.page_games import (
    BIDS,
    DEAL,
    KITTY,
    MOVES,
    NAMES,
    RENEGE,
    audit_html,
    data_in,
    first_hand,
    frames_in,
    game,
    hand,
    plays,
    replay_html,
)
from tests.support.random_records import garbled, random_game
from ukarec.render.audit_sheets import MOST_SHEETS


def test_a_hand_has_a_frame_for_the_deal_each_move_and_the_result():
    shown, frames = first_hand(game(hand(deal=DEAL)))
    assert len(frames) == len(MOVES) + 2
    assert frames[0]["say"] == "Nia dealt. The turn-up is Q♥."
    assert [(frame["up"], frame.get("trump")) for frame in frames[3:5]] == [("up", None), ("taken", "H")]
    assert (frames[4]["N"], frames[5]["N"]) == ("NJHr NAHr NKHr NQHr N9Sr N9Cr", "NJHr NAHr NKHr NQHr N9Cr")
    assert (frames[9]["t1"], frames[9]["won"], frames[9]["turn"]) == ("EACrw STCr WJCr N9Cr", [0, 1], "E")
    assert frames[-1]["say"] == "Nia & Sam made trump and took 4 tricks: 1 to Nia & Sam."
    assert (shown["before"], shown["after"]) == ([0, 0], [1, 0])


def test_recorded_deduced_maybe_and_unknown_cards_are_told_apart():
    _, frames = first_hand(game(hand(BIDS[:4] + plays("EAC S??"), deal={"N": DEAL["N"]})))
    assert frames[0]["E"] == "EACd E??u E??u E??u E??u"
    assert frames[-1]["N"] == "NJHm NAHm NKHm NQHr N9Sm N9Cm"
    assert frames[-1]["t1"] == "EACr S??u"


def test_a_renege_marks_its_card_and_the_proof_from_that_move_on():
    shown, frames = first_hand(game(hand(RENEGE)))
    assert "SQCd " in frames[10]["S"] and "SQCdp" in frames[11]["S"]
    assert "SKDrf" in frames[11]["t2"] and "SQCrp" in frames[20]["t4"]
    assert [aside[:2] for aside in shown["asides"]["11"]] == [["finding", "Error"]]


def test_the_leader_is_not_marked_for_another_players_missed_redeal():
    deal = {"S": ["9C", "TC", "9D", "TD", "TS"]}
    rules = {"preset": "euchre", "no_face_redeal": "automatic"}
    shown, frames = first_hand(game(hand([*BIDS, "E play AC"], deal=deal), rules=rules))
    assert "Sam had no face card" in shown["asides"]["6"][0][2]
    assert frames[6]["t1"] == "EACr"


def test_a_card_taken_back_returns_to_the_hand():
    _, frames = first_hand(game(hand([*BIDS, *plays("EAC SKD"), "S retract KD", "S play TC"], deal=DEAL)))
    assert "SKD" in frames[7]["t1"] and "SKD" not in frames[7]["S"]
    assert frames[8]["t1"] == "EACr" and "SKD" in frames[8]["S"]


def test_claimed_tricks_are_counted_at_the_result():
    _, frames = first_hand(game(hand([*MOVES[:13], "N claim 3"])))
    assert (frames[-2]["saidN"], frames[-2]["won"], frames[-1]["won"]) == ("Claims 3", [1, 1], [4, 1])


def test_moves_after_an_impossible_one_are_still_listed():
    shown, frames = first_hand(game(hand([*MOVES[:9], *plays("EAC SQC")])))
    finding, rest = shown["asides"][str(len(frames) - 1)][:2]
    assert finding[0] == "finding"
    assert rest[2] == "Eru played A♣, Sam played Q♣."


@pytest.mark.parametrize(
    ("record", "last_words", "after"),
    [
        (game(hand([f"{seat} pass" for seat in "ESWNESWN"])), "The hand was thrown in.", [0, 0]),
        (game({"summary": {"maker": "E", "alone": True, "tricks": 5}}), "Eru went alone and took 5 tricks", [0, 4]),
        (game({"points": {"NS": 2}}), "The tricks were not recorded: 2 to Nia & Sam.", [2, 0]),
        (game({"gap": True}), "One or more hands were not recorded.", ""),
        (game(hand(MOVES[:7])), "The result of this hand is not known.", ""),
        (game(final_score={"NS": 10, "EW": 7}), "No hands were recorded.", [10, 7]),
        (game(hand(RENEGE, ruling={"points": {"EW": 2}})), "took 4 tricks: 1 to Nia & Sam.", [0, 2]),
    ],
)
def test_a_record_with_little_in_it_says_so(record, last_words, after):
    shown, frames = first_hand(record)
    assert last_words in frames[-1]["say"]
    assert shown["after"] == after
    assert last_words in audit_html(record).replace("&amp;", "&")


def test_a_line_is_played_with_the_cards_of_the_real_hand_and_is_not_judged():
    line = {"move": 10, "moves": plays("EKC SAD W9D NAH"), "notes": [{"move": 2, "text": "A renege", "grade": "?"}]}
    shown, _ = first_hand(game(hand(lines=[line])))
    reel = shown["lines"]["1"]
    frames = frames_in(reel)
    assert (reel["from"], frames[-1]["t2"], frames[-1]["N"]) == (10, "EKCr SADr W9Dr NAHrw", "NJHd NKHd NQHr")
    assert reel["asides"] == {"2": [["comment", "Comment: ? mistake", "A renege", 0]]}


def test_a_line_may_suppose_other_cards_or_another_trump():
    lines = [{"move": 6, "moves": plays("EQS")}, {"move": 4, "moves": ["N pass", "E call C", "E play AC"]}]
    shown, _ = first_hand(game(hand(lines=lines, summary={"maker": "N", "trump": "H"})))
    assert frames_in(shown["lines"]["1"])[-1]["t1"] == "EQSr"
    assert [frame.get("trump") for frame in frames_in(shown["lines"]["2"])] == [None, None, "C", "C"]


def test_a_line_that_cannot_be_followed_is_given_in_words():
    shown, _ = first_hand(game(hand(lines=[{"move": 90, "moves": ["E pass"], "notes": [{"text": "Why not?"}]}])))
    assert shown["lines"] == {}
    assert [aside[2] for aside in shown["asides"]["26"]][:2] == ["Eru passed.", "Why not?"]


@pytest.mark.parametrize("seed", range(8))
def test_a_garbled_record_still_shows_every_finding(seed):
    random = Random(seed)
    record = random_game(random).to_dict()
    record = ukarec.Game(**garbled(random, record | {"hands": record["hands"][:2]}))
    hands = data_in(replay_html(record))["hands"]
    asides = [aside for shown in hands for said in shown["asides"].values() for aside in said]
    found = sorted(finding.message for finding in ukarec.replay(record).findings)
    assert sorted(text for kind, _, text, _ in asides if kind == "finding") == found


def test_remarks_stand_beside_their_move():
    shown = data_in(replay_html(game(hand()), remarks={1: {6: ["That cost a trick."]}}))["hands"][0]
    assert shown["asides"]["6"] == [["comment", "Hindsight, with every card on view", "That cost a trick.", 0]]


def test_one_hand_of_a_game_does_not_tell_how_the_game_ended(run, samples, tmp_path):
    run("replay", samples / "disputed.json", "--hand", 2, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert [(shown["number"], shown["before"]) for shown in data_in(page)["hands"]] == [(2, [0, 1])]
    assert "won the game" not in page


@pytest.mark.parametrize("html", [replay_html, audit_html])
def test_a_page_is_closed_to_the_outside_and_the_same_every_time(html):
    page = html(game(hand(RENEGE), event="Tab\x1b\u202e night"))
    policy = re.search(r'Content-Security-Policy" content="([^"]+)"', page)[1]
    assert policy.startswith("default-src &#39;none&#39;") and "unsafe" not in policy
    assert not re.search("https?:|\x1b|\u202e", page)
    assert page == html(game(hand(RENEGE), event="Tab\x1b\u202e night"))


def test_a_very_long_game_stays_under_500_kb():
    [long] = ukarec.simulate(ukarec.Rules.of("uka", deals=100), names=[name * 50 for name in NAMES.values()])
    page = replay_html(long)
    assert len(data_in(page)["hands"]) == 100
    assert len(page.encode()) < 500_000


def test_an_audit_of_many_disputed_hands_lists_them_all_and_stays_under_500_kb():
    page = audit_html(game(*[hand(MOVES[:13])] * 29, hand(RENEGE), rules={"preset": "euchre", "target": None}))
    assert page.count("<article") == MOST_SHEETS
    assert "Hand 30, trick 2: Sam played K♦" in page.split("<article")[0]
    assert len(page.encode()) < 500_000


def _with_other_hidden_cards():
    """Two records that Eru cannot tell apart. In the second, Sam's diamond is a renege."""
    moves = plays("EAC STC WJC N9C EKC SKD")
    first = hand([*BIDS, *moves], deal=DEAL | {"S": ["QS", *DEAL["S"][1:]]}, kitty=["TH", "QD", "QC"])
    second = hand(
        [*BIDS[:4], "N discard KH", *moves],
        deal=DEAL,
        kitty=KITTY,
        notes=[{"move": 11, "text": "Sam has the QC"}],
        lines=[{"move": 11, "moves": ["S play QC"]}],
        extra={"sam": "QC"},
    )
    first["ruling"], second["ruling"] = ({"points": {"EW": 2}, "reason": why} for why in ("Goodwill", "Held the QC"))
    return game(first), game(second, notes="Sam had the QC")


@pytest.mark.parametrize("html", [replay_html, audit_html])
def test_a_seats_page_is_the_same_whatever_the_hidden_cards_were(html):
    first, second = _with_other_hidden_cards()
    assert html(first, "E") == html(second, "E")
    assert html(first, "S") != html(second, "S")
    assert html(first, "N") != html(second, "N")


def test_swapped_and_given_cards_are_seen_only_by_those_who_handled_them():
    rules = {"preset": "euchre", "farmer": "mixed", "partners_best": True}

    def record(swapped, kitty, gift):
        moves = [f"E swap {swapped}", "E pass", "S order alone", "N discard ??", f"N give {gift}", "S discard ??"]
        return game(hand(moves, kitty=kitty), rules=rules)

    base = record("9H TD TS", KITTY, "JH")
    for other, seen_by in (
        (record("9H TD 9D", KITTY, "JH"), "E"),
        (record("9H TD TS", ["TH", "QD", "KS"], "JH"), "E"),
        (record("9H TD TS", KITTY, "AH"), "NS"),
    ):
        assert "".join(seat for seat in "NESW" if replay_html(base, seat) != replay_html(other, seat)) == seen_by


@pytest.mark.parametrize("html", [replay_html, audit_html])
def test_a_seats_page_names_no_other_players_card_before_it_is_played(html):
    shown = data_in(html(game(hand(RENEGE, deal=DEAL)), "E"))["hands"][0]
    frames = frames_in(shown)
    for move, frame in enumerate(frames):
        visible = {*DEAL["E"], *(text[-2:] for text in RENEGE[:move] if "play" in text)}
        piles = " ".join(frame.get(key, "") for key in ("N", "E", "S", "W", "t1", "t2", "t3", "t4", "t5"))
        assert {word[1:3] for word in piles.split()} - {"??"} == visible
    assert [len(frame["N"].split()) for frame in frames[3:6]] == [5, 6, 5]
    assert list(shown["asides"]) == ["26"]


@pytest.mark.parametrize("preset", ["uka", "british", "two-handed", "cutthroat"])
def test_a_seats_page_is_that_of_a_record_which_never_had_the_hidden_cards(preset):
    [full] = ukarec.simulate(ukarec.Rules.of(preset, target=4), fault="renege")
    bare = full.model_copy(deep=True)
    for one in bare.hands:
        one.deal, one.kitty = {"S": one.deal["S"]}, []
        one.moves = [re.sub(r"^([NEW] discard) ..", r"\1 ??", move) for move in one.moves]
    assert replay_html(full, "S") == replay_html(bare, "S")


class _Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.attributes = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)
        self.attributes |= {name for name, _ in attrs}


def test_a_step_draws_itself_with_nothing_that_could_reach_the_notebook():
    steps = ukarec.replay(game(hand(RENEGE), players=NAMES | {"S": '"><script>'})).hands[0].steps()
    html = steps[11]._repr_html_()
    tags = _Tags(html)
    assert "svg" in tags.names and not tags.names & {"script", "style", "link"}
    assert not tags.attributes & {"id", "class", "href"}
    assert "&lt;script&gt; played K♦" in html and "queen of clubs, deduced" in html and "PROOF" in html
    assert "took 4 tricks" in steps[-1]._repr_html_() and "took 4 tricks" not in html
