"""Live entry."""

import json
import subprocess
import sys

import pytest

import ukarec
from ukarec.app.live.session import LiveSession, empty_game
from ukarec.app.live.store import Store
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError

START = ["Aroha, Ben, Hēmi, Mere", "aroha", "KH", "away", "pick it up"]
TRICKS = ["AD 7D 10D QD", "7C JC 10H 10C", "7S KH 8D KS", "AC KC 9C JD", "10S KD 9H JH"]
PILES = ["Ben: AD 7C 8D KC 9H", "Hēmi: 7D JC KS 9C JH", "Mere: 10D 10H 7S JD 10S", "Aroha: QD 10C KH AC KD"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "night.json"


@pytest.fixture
def enter(run):
    return lambda path, *lines, options=(): run("record", path, *options, input="".join(f"{line}\n" for line in lines))


def moves_in(path):
    return list(ukarec.read(path))[-1].hands[-1].moves


def test_it_shows_the_turn_and_the_score_and_moves_the_deal_on(enter, path):
    result = enter(path, *START, *" ".join(TRICKS).split(), "9S", "pass")
    assert (result.exit_code, result.stdout) == (0, "")
    for said in ("Ben to bid", "Trick 1: AD 7D. Mere to play", "Mere wins trick 2", "Ben deals. What is the turn-up?"):
        assert said in result.stderr
    assert "[Aroha & Hēmi 0, Ben & Mere 2] Hand 2" in result.stderr
    assert json.loads(path.read_bytes())["hands"][1] == {"dealer": "E", "turn_up": "9S", "moves": ["S pass"]}


def test_an_illegal_move_is_warned_of_once_and_stands(enter, path):
    result = enter(path, *START, "Mere 9D", "7D")
    assert (result.exit_code, result.stderr.count("[out_of_turn]")) == (1, 1)
    assert moves_in(path)[2:] == ["W play 9D", "N play 7D"]


def test_undo_takes_back_a_line_and_after_resuming_a_move(enter, path):
    assert enter(path, *START, "AD 7D", "Aroha 9D", "undo").exit_code == 0
    assert moves_in(path)[2:] == ["E play AD", "S play 7D"]
    enter(path, "undo", "8D")
    assert moves_in(path)[2:] == ["E play AD", "S play 8D"]


def test_a_line_that_cannot_be_read_changes_nothing(enter, path):
    result = enter(path, *START, "AD 7X", "AD")
    assert (result.exit_code, "Line 6 was not entered" in result.stderr) == (1, True)
    assert moves_in(path)[2:] == ["E play AD"]


def test_piles_give_the_same_moves_as_tricks(enter, path, tmp_path):
    assert "the pile of Aroha and Mere?" in enter(path, *START, *PILES).stderr
    enter(tmp_path / "tricks.json", *START, *TRICKS)
    assert moves_in(path) == moves_in(tmp_path / "tricks.json")


@pytest.mark.parametrize("name", ["night.json", "night.log"])
def test_each_pile_is_saved_as_it_is_typed_and_entry_resumes(enter, path, tmp_path, name):
    piles = tmp_path / f"piles-{name}"
    enter(piles, *START, *PILES[:3])
    assert "the pile of Aroha and Mere?" in enter(piles, "undo").stderr
    assert enter(piles, *PILES[2:]).exit_code == 0
    enter(path, *START, *PILES)
    assert list(ukarec.read(piles)) == list(ukarec.read(path))


def test_a_pile_typed_again_replaces_the_first_and_piles_may_stop_inside_a_trick(enter, path):
    piles = ["Ben pile AS", "Hēmi pile 7D", "Ben pile AD 7C", "Play stopped", "Mere pile 10D", "Aroha pile QD"]
    assert enter(path, *START, *piles).exit_code == 0
    assert [move[-2:] for move in moves_in(path)[2:]] == ["AD", "7D", "TD", "QD", "7C"]


def test_a_bower_is_a_card_once_trump_is_made(enter, path):
    enter(path, *START, "left bower", "right bower")
    assert moves_in(path)[2:] == ["E play JD", "S play JH"]


@pytest.mark.parametrize("name", ["night.json", "night.jsonl", "night.log", "night.json.gz", "night"])
def test_every_format_resumes_and_keeps_its_earlier_games(enter, tmp_path, name):
    path = tmp_path / name
    enter(path, *START, options=["--rules", "euchre"])
    enter(path, "AD", "new game", "Al, Bo, Cy, Di", "Di deals")
    enter(path, "Al made clubs, took 5")
    first, second = ukarec.read(path)
    assert first.hands[0].moves == ["E pass", "S order", "E play AD"]
    assert ukarec.replay(second).score == {"NS": 2, "EW": 0}
    assert list(tmp_path.iterdir()) == [path]


def test_a_piped_log_gives_its_own_games(enter, path):
    games = [*ukarec.simulate("british", 1, fault="renege"), *ukarec.simulate("cutthroat", 1)]
    games = [game.model_copy(update={"hands": game.hands[:3]}) for game in games]
    enter(path, ukarec.dumps(games, "log"))
    assert [game.to_dict() for game in ukarec.read(path)] == [game.to_dict() for game in games]


def test_a_typed_log_keeps_its_text(enter, tmp_path, samples):
    path, typed = tmp_path / "night.log", (samples / "club-night.log").read_text("utf-8")
    path.write_text(typed, "utf-8")
    enter(path, "new game", *START)
    assert path.read_text("utf-8").startswith(typed.partition("Game 3")[0])
    assert (tmp_path / "night.log.bak").read_text("utf-8") == typed
    assert list(ukarec.read(path))[:3] == list(ukarec.read(samples / "club-night.log"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"format": "ukarec", "vers'),
        ("a.txt", "Milk and bread"),
        ("a.json", "Players: Al, Bo, Cy, Di\nFinal score: 10-2"),
        ("a.csv", ""),
    ],
)
def test_a_file_it_cannot_add_to_is_left_alone(enter, tmp_path, name, content):
    path = tmp_path / name
    path.write_text(content)
    assert enter(path, *START).exit_code == 2
    assert path.read_text() == content


def test_a_file_changed_by_something_else_is_not_overwritten(path):
    store = Store(str(path), ReadOptions())
    path.write_text("changed")
    with pytest.raises(UkarecError, match="Something else has changed"):
        store.save([empty_game(ukarec.Rules.of())])
    assert path.read_text() == "changed"


def test_nothing_typed_writes_nothing(enter, path):
    assert enter(path, "help", "quit", *START).exit_code == 0
    assert not path.exists()


def test_at_a_keyboard_a_heading_corrects_the_game():
    sitting = LiveSession((empty_game(ukarec.Rules.of()),), is_typed=True)
    for line in (*START, "Rules: euchre", "Players: Aroha, Bennie, Hēmi, Mere"):
        sitting = sitting.entered(line)
    (game,) = sitting.games
    assert (game.rules.preset, game.players["E"], len(game.hands)) == ("euchre", "Bennie", 1)


def test_it_resumes_after_being_killed(enter, path):
    command = [sys.executable, "-X", "utf8", "-m", "ukarec", "record", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        process.stdin.write("\n".join([*START, "AD\n"]))
        process.stdin.flush()
        assert any("to play" in line for line in process.stderr)
        process.kill()
    assert "Resuming game 1" in enter(path, "7D").stderr
    assert moves_in(path) == ["E pass", "S order", "E play AD", "S play 7D"]
