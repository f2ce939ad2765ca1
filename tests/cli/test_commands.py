"""validate, replay, convert and simulate, as their users run them."""

import gzip
import json
import os
import select
import subprocess
import sys

import pytest

import ukarec
from tests.replayer.test_conformance import CASES
from tests.support.worked import FOUR_TRICKS, ORDERED, TRICKS, dealt, record, seen

COMMAND = [sys.executable, "-m", "ukarec"]
SOUND = json.dumps(record(dealt(FOUR_TRICKS)))
RENEGE = json.dumps(CASES["renege-unseen"])
needs_a_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="game.json"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def in_a_terminal(*arguments, keys=(), **variables):
    """What the command shows before the first key, and after each."""
    import pty
    import termios

    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    environment |= {"TERM": "xterm", "PYTHONIOENCODING": "utf-8", **variables}
    process = subprocess.Popen([*COMMAND, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def screen():
        shown = b""
        for _ in range(6_000):
            # A key sent before the terminal is raw would be flushed.
            settled = process.poll() is not None or (
                b"quit." in shown and not termios.tcgetattr(theirs)[3] & termios.ICANON
            )
            if select.select([ours], [], [], 0.01)[0]:
                shown += os.read(ours, 65536)
            elif settled:
                return shown.decode(environment["PYTHONIOENCODING"])
        raise AssertionError(f"The command is stuck after showing {shown!r}")

    try:
        screens = [screen()]
        for key in keys:
            os.write(ours, key.encode())
            screens.append(screen())
        assert process.wait(60) == 0
        return screens
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_validate_exits_0_1_or_2(run, saved, tmp_path):
    assert run("validate", saved(SOUND)).exit_code == 0
    assert run("validate", saved(RENEGE)).exit_code == 1
    missing = run("validate", tmp_path / "nothing.json")
    assert (missing.exit_code, missing.stdout) == (2, "")
    assert "nothing.json: there is no such file" in missing.stderr


def test_validate_prints_a_line_of_json_for_each_game(run):
    sound, renege = run("validate", "-", "--format", "json", input=f"{SOUND}\n{RENEGE}\n").rows()
    assert sound == {
        "kind": "game",
        "source": "-", "game": 1, "valid": True, "finished": False, "score": {"NS": 1, "EW": 0}, "score_known": True,
        "winner": None, "points": [{"NS": 1, "EW": 0}], "findings": [], "valid_under": [],
    }  # fmt: skip
    assert renege["findings"] == [
        {
            "code": "renege", "severity": "error", "hand": 1, "move": 10, "trick": 2, "seat": "W", "line": 2,
            "message": "Hand 1, trick 2: Wiki played Q♠ on a diamond lead while holding K♦ (played in trick 4).",
            "evidence": [{"card": "KD", "move": 19}],
        }
    ]  # fmt: skip


def test_validate_reads_a_folder_and_quiet_shows_only_findings(run, saved, tmp_path):
    saved(SOUND, "a.json")
    saved(RENEGE, "b.json")
    result = run("validate", tmp_path, "--quiet")
    assert "a.json" not in result.stdout
    assert "b.json, game 1: 1 error" in result.stdout
    assert result.stderr == "2 games: 1 valid, 1 with errors.\n"


@pytest.mark.parametrize("kind", ["text", "json"])
def test_validate_gives_the_same_output_in_two_processes(run, saved, monkeypatch, kind):
    monkeypatch.setattr("ukarec.app.reading.checking._CHUNK_CHARACTERS", 200)
    monkeypatch.setattr("ukarec.app.reading.checking._CHUNKS_WORTH_A_POOL", 2)
    path = saved(f"{SOUND}\n{SOUND}\n{RENEGE}\n{SOUND[:70]}\n\n" * 3, "games.jsonl")
    one, two = (run("validate", path, "--format", kind, "-j", jobs) for jobs in (1, 2))
    assert (one.stdout, one.stderr, one.exit_code) == (two.stdout, two.stderr, two.exit_code)
    assert one.stdout.count("malformed") == 3


@pytest.mark.parametrize(
    ("case", "change"),
    [
        ("dealer-must-call", "euchre"),
        ("joker-without", "joker=true"),
        ("loner-lead-without", "loner_lead=left_of_loner"),
        ("target-without", "target=11"),
        ("score-without", "score=[-4,-2,-2,1,1,2]"),
    ],
)
def test_validate_names_other_rules_under_which_the_errors_vanish(run, case, change):
    text = json.dumps(CASES[case])
    assert change in run("validate", "-", "--format", "json", input=text).rows()[0]["valid_under"]
    assert change in run("validate", "-", input=text).stdout.splitlines()[-1]
    assert (
        run("validate", "-", "--force-rules", "--rule" if "=" in change else "--rules", change, input=text).exit_code
        == 0
    )


def test_a_records_own_rules_win_unless_forced(run):
    result = run("validate", "-", "--rules", "euchre", input=json.dumps(CASES["dealer-must-call"]))
    assert (result.exit_code, "--force-rules" in result.stderr) == (1, True)


def test_replay_shows_deduced_hands_tricks_findings_in_place_and_the_score(run):
    lines = run("replay", "-", input=RENEGE).stdout.splitlines()
    assert "  E Eru   (AS) (KS) (QC) (QD) (10D)" in lines
    assert "  Bidding: Eru passed, Sam ordered it up, Nina discarded 9C" in lines
    trick = lines.index("  Trick 2: Eru QD, Sam KC, Wiki QS, Nina 9H - won by Nina")
    assert lines[trick + 1].endswith("while holding KD (played in trick 4). [renege]")
    assert "  Score: Nina & Sam 1, Eru & Wiki 0" in lines


def test_replay_as_json_gives_every_step(run):
    steps = run("replay", "-", "--format", "json", input=SOUND).rows()
    assert [step["move"] for step in steps] == list(range(24))
    assert [step["phase"] for step in steps[:4]] == ["bidding", "bidding", "exchange", "play"]
    assert [held["card"] for held in steps[3]["cards"]["N"]] == ["JH", "AH", "KH", "9H", "9S"]
    assert (steps[7]["trick_winner"], steps[7]["turn"], steps[7]["score"]) == ("E", "E", {"NS": 0, "EW": 0})
    assert (steps[-1]["tricks_won"], steps[-1]["score"]) == ({"NS": 4, "EW": 1}, {"NS": 1, "EW": 0})


def test_replay_picks_a_game_and_a_hand(run):
    text = SOUND + "\n" + json.dumps(CASES["summaries"])
    shown = run("replay", "-", "--game", 2, "--hand", 3, input=text).stdout
    assert "Sam went alone and took 4 tricks: 4 to Eru & Wiki" in shown
    assert "Hand 1" not in shown
    assert "no hand 4" in run("replay", "-", "--game", 2, "--hand", 4, input=text).stderr


def test_a_name_cannot_control_the_terminal(run):
    shown = run("replay", "-", input=SOUND.replace("Nina", "Ni\\u001b[2Jna")).stdout
    assert "Ni\\x1b[2Jna deals" in shown


@needs_a_pty
@pytest.mark.parametrize(
    ("variables", "fancy", "name"),
    [({}, True, "Hēmi"), ({"NO_COLOR": "1"}, False, "Hēmi"), ({"PYTHONIOENCODING": "cp1252"}, False, "Hemi")],
)
def test_replay_has_colour_and_suit_signs_only_where_the_terminal_does(saved, variables, fancy, name):
    [shown] = in_a_terminal("replay", saved(SOUND.replace("Nina", "Hēmi")), **variables)
    assert ("\x1b[" in shown, "A♠" in shown, "AS" in shown) == (fancy, fancy, not fancy)
    assert f"{name} deals" in shown


@needs_a_pty
def test_step_goes_forward_back_and_between_hands(saved):
    path = saved(json.dumps(record(seen(f"{ORDERED}, {TRICKS[0]}", points={"NS": 1}), seen("S pass", dealer="E"))))
    screens = in_a_terminal("replay", path, "--step", keys=[" ", "\x1b[C", "\x1b[D", "n", "b", "q"], NO_COLOR="1")
    expected = ["The cards are dealt", "Eru passed", "Sam ordered it up", "Eru passed", "Hand 2", "won by Eru"]
    assert [words for words, screen in zip(expected, screens, strict=False) if words not in screen] == []


def test_step_says_that_it_needs_a_terminal(run):
    result = run("replay", "-", "--step", input=SOUND)
    assert (result.exit_code, "needs a terminal" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["out.json", "out.jsonl", "out.jsonl.gz"])
def test_convert_keeps_every_record_whole_and_is_then_stable(run, saved, tmp_path, name):
    source, output = saved("\n".join(map(json.dumps, list(CASES.values())[::8])), "in.jsonl"), tmp_path / name
    assert run("convert", source, "-o", output).exit_code == 1
    assert list(ukarec.read(output)) == list(ukarec.read(source))
    written = gzip.decompress(output.read_bytes()) if name.endswith(".gz") else output.read_bytes()
    assert run("convert", output, "--to", name.split(".")[1]).stdout_bytes == written


def test_convert_spells_out_the_rules_and_writes_nothing_deduced(run):
    [written] = run("convert", "-", "--to", "jsonl", input=RENEGE).rows()
    assert written["rules"] == ukarec.Rules.of("uka").to_dict()
    assert written["hands"] == json.loads(RENEGE)["hands"]


def test_convert_writes_the_same_text_whatever_the_order_of_keys(run):
    record = CASES["ruling"]
    texts = {
        run("convert", "-", input=json.dumps(record, sort_keys=order)).stdout.split('"extra"')[0]
        for order in (False, True)
    }
    assert len(texts) == 1


def test_convert_never_overwrites_its_input(run, saved):
    path = saved(SOUND)
    assert (run("convert", path, "-o", path).exit_code, path.read_text("utf-8")) == (2, SOUND)


def test_simulate_needs_no_arguments_and_says_that_the_game_is_simulated(run):
    result = run("simulate")
    [game] = result.rows()
    assert (game["rules"]["preset"], game["extra"]["simulated"]["seed"]) == ("uka", 1)
    assert run("validate", "-", "--strict", input=result.stdout).exit_code == 0


def test_simulate_is_seeded(run):
    first, second = run("simulate", "-n", 2, "--seed", 7).rows()
    assert run("simulate", "--seed", 7).rows() == [first]
    assert second["hands"] != first["hands"] != run("simulate", "--seed", 8).rows()[0]["hands"]


def test_simulate_leaves_out_what_an_onlooker_would_not_see(run):
    text = run("simulate", "--onlooker", "--rules", "british", "--names", "A,B,C,D").stdout
    assert [word for word in ('"deal"', '"kitty"', " discard ") if word in text] == []
    assert sorted(json.loads(text)["players"].values()) == list("ABCD")


def test_simulate_refuses_a_fault_that_the_rules_rule_out(run, monkeypatch):
    monkeypatch.setattr("ukarec.simulator.games._DEALS_TO_TRY", 20)
    result = run("simulate", "--rules", "euchre", "--fault", "call_without_suit")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "cannot happen under euchre" in result.stderr


def test_sensible_players_are_euchred_and_go_alone_about_as_often_as_club_players():
    hands = [hand for game in ukarec.simulate("euchre", 30) for hand in ukarec.replay(game).hands if hand.maker]
    assert 0.09 < sum(hand.outcome == "euchred" for hand in hands) / len(hands) < 0.2
    assert 0.16 < sum(hand.alone for hand in hands) / len(hands) < 0.3


def test_a_forced_key_need_only_suit_each_games_own_rules(run):
    swapped = json.dumps(record({"dealer": "N", "moves": ["E swap 9C 9D 9S"]}, rules={"preset": "euchre"}))
    assert run("validate", "-", input=swapped).exit_code == 1
    forced = ["--force-rules", "--rule", "farmer=mixed", "--format", "json"]
    rows = run("validate", "-", *forced, input=f"{swapped}\n{SOUND}\n{swapped}\n").rows()
    assert [row["valid"] for row in rows] == [True, False, True]
    assert "farmer=mixed and deck=32 cannot go together" in rows[1]["findings"][0]["message"]


@pytest.mark.parametrize("kind", ["log", "archive"])
def test_a_forced_key_that_clashes_with_one_game_spares_the_rest(run, tmp_path, kind):
    games = [next(ukarec.simulate(preset, seed=seed)) for seed, preset in enumerate(["euchre", "uka", "euchre"])]
    source = tmp_path / "games.log"
    ukarec.write(games, source)
    if kind == "archive":
        run("archive", "add", tmp_path / "club.db", source)
        source = tmp_path / "club.db"
    rows = run("validate", source, "--force-rules", "--rule", "farmer=mixed", "--format", "json").rows()
    assert [row["valid"] for row in rows] == [True, False, True]


def test_convert_does_not_put_json_in_a_workbooks_name(run, tmp_path):
    result = run("convert", "-", "-o", tmp_path / "games.xlsx", input=SOUND)
    assert (result.exit_code, ".csv" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_an_output_never_replaces_an_archive(run, saved, tmp_path):
    archive = tmp_path / "club.db"
    run("archive", "add", archive, saved(SOUND))
    before = archive.read_bytes()
    result = run("simulate", "-o", archive)
    assert (result.exit_code, "is an archive" in result.stderr, archive.read_bytes()) == (2, True, before)


def test_a_huge_file_is_not_read_as_rules(run, saved):
    result = run("rules", saved("preset = uka" + "\n" * 100_000, "club.rules"))
    assert (result.exit_code, "limit of 100,000 characters" in result.stderr) == (2, True)


def test_a_readers_note_is_marked_so_that_it_is_not_taken_for_an_error(run, tmp_path):
    (sheet := tmp_path / "night.csv").write_text("Name,Game 1,Game 2\nAnn,W,L\nBob,W,x!\n")
    said = run("convert", sheet, "--to", "jsonl").stderr.splitlines()
    assert [": note: " in line for line in said if "is taken as" in line] == [True]
    assert not any(": note: " in line for line in said if "night.csv:3" in line)
