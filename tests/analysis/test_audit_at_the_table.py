"""A referee's hurried notes, and the words that are read out for them. The hands are made up."""

import pytest

TABLE = "Rules: uka\nPlayers: Tom, Sue, Raj, Kim\nHand 1: Kim deals, turn-up KS\n"
EARLY_LEAD = "Sue made spades\nTrick 1: Tom led AH, Sue 9H, Raj 10H, Kim KH\nTrick 2: Raj led AD out of turn\n"
RENEGE = "Raj made spades\nTrick 2: Tom led AH, Sue trumped with 10S\nTrick 4: Sue played KH\n"


@pytest.fixture
def audit(run):
    def said(typed, *flags):
        result = run("audit", "-", *flags, input=TABLE + typed)
        return result.stdout + result.stderr

    return said


def test_a_card_taken_back_is_named_and_never_guessed(audit):
    assert "What happened?" in audit(EARLY_LEAD + "Raj took back AD\nTom led KC")
    assert '"Ben took back 8C"' in audit(EARLY_LEAD + "Raj took it back")


def test_points_pegged_by_opponents_name_the_cause(audit):
    assert "are not partners" in audit("Sue made spades\nTom & Kim pegged 1")


@pytest.mark.parametrize("flags", [(), ("--format", "json")])
def test_what_was_assumed_is_said_once(audit, flags):
    assert audit(RENEGE, *flags).count("Tricks 1 and 3 are not given") == 1


def test_the_far_fetched_slips_get_one_short_line(audit):
    [line] = [line for line in audit(RENEGE).splitlines() if "Failing those" in line]
    assert line.strip() == "Failing those, check Sue's 10S in trick 2; when Tom played AH; when Sue played 10S."


def test_an_impossible_record_raises_no_question_that_its_later_cards_answer(audit):
    text = audit("Sue made spades\nTrick 1: Tom led AH, Sue 9H, Raj AH, Kim KH\nTrick 2: Sue played JS")
    assert ("cannot be right as written" in text, "UNDETERMINED" in text, "turn over" in text) == (True, False, False)


def test_a_score_quarrel_ends_in_the_score(audit):
    advice = audit("Sue made spades, took 4\nSue & Kim pegged 2").partition("What now?")[2]
    assert ("Correct the written score" in advice, "turn over" in advice) == (True, False)


def test_an_unnamed_sixth_card_is_put_in_words(audit):
    text = audit("Sue picked it up\nTrick 1: Tom led AC, Sue 7C, Raj 9C, Kim KC\nKim didn't discard")
    assert "If one of Kim's cards was really the discard" in text


def test_a_turn_up_that_may_have_been_discarded_counts_as_unseen(audit):
    text = audit("Sue made spades\nTrick 1: Tom led 7S, Sue JS, Raj 9S, Kim 10S")
    assert "Kim's four unseen cards and look for KS" in text


def test_points_that_only_a_lone_hand_earns_end_in_a_question(audit):
    text = audit("Tom made clubs\nTom was euchred, took 2\nSue & Kim pegged 4")
    assert "Ask whether anyone played alone" in text.partition("What now?")[2]
