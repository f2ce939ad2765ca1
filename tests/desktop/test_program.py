"""The program that is double-clicked. `make test-desktop` and `make test-windows` run these on the built ones."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from werkzeug.datastructures import FileStorage

import ukarec
from tests.support.program import BUILT, Computer, PlainBrowser, until
from ukarec.engine import kernel

SHEET = (
    "Date,Pair 1,Pair 2,Score\n6 March 2026,Aroha & Hēmi,Ben & Mere,10-7\n20 March 2026,Aroha & Ben,Hēmi & Mere,6-11\n"
)
only_built = pytest.mark.skipif(not BUILT, reason="UKAREC_PROGRAM names no built program")


@pytest.fixture
def computer(tmp_path):
    yield (computer := Computer(tmp_path))
    computer.shut_down()


def start_a_club(computer):
    process, link = computer.double_click()
    desk = PlainBrowser(link).press("Start a club")
    return process, desk.press("Save and start", {"name": "Kōwhai Club"})


def page_at(link):
    return Path(url2pathname(urlsplit(link).path)).read_text("utf-8")


def add_file(desk, name, data):
    desk.follow("Add results").press("Read the file", {"file": FileStorage(io.BytesIO(data), name)})
    assert desk.press("Confirm and save").status == 200, desk.words


def test_a_whole_night(computer, samples):
    process, desk = start_a_club(computer)
    club, home = computer.documents / "ukarec clubs" / "club.db", desk.address.partition("?")[0]
    assert f"This club is kept in {club}" in desk.words
    assert ("compiled solver" if BUILT else kernel.DESCRIPTION) in desk.words

    add_file(desk, "friday.csv", SHEET.encode())
    desk.follow("Club night").press("Start the night", {"tables": "2"}).follow("Show or print the codes")
    assert "Phones cannot reach this computer" in desk.words
    assert "Phones cannot reach this computer" not in desk.press("Let phones join").words

    phone = PlainBrowser(desk.link("/k/"))
    seats = {f"player_{seat}": name for seat, name in zip("NESW", ("Aroha", "Ben", "Hēmi", "Mere"), strict=True)}
    phone.press("Start the game", seats)
    assert "1 table is still playing" in desk.follow("Quit").words
    phone.follow("Enter a final score").press("Save the score", {"score_NS": "10", "score_EW": "3"})
    assert "Game 1 to Aroha & Hēmi" in phone.words

    report = desk.follow("Downloads").follow("report").html
    assert "Kōwhai Club" in report and "Hēmi" in report and "data:image/svg+xml" in report

    add_file(desk.go(home), "game.json", (samples / "euchre-game.json").read_bytes())
    until(lambda: "<progress" not in desk.go("/".join([home.removesuffix("/home"), "games/4/review"])).html)
    assert desk.status == 200 and "decision" in desk.words

    assert "ukarec has stopped" in desk.follow("Quit").press("Quit").words
    assert process.wait(60) == 0
    scores = sorted(tuple(ukarec.replay(game).score.values()) for game in ukarec.read(club))
    assert len(scores) == 4 and {(10, 7), (6, 11), (10, 3)} < set(scores)
    assert list(club.with_name("club-backups").glob("*.db"))
    log = (computer.data / "ukarec-desktop" / "ukarec.log").read_text("utf-8")
    assert "Stopped" in log and "Traceback" not in log and not re.search("[0-9a-f]{32}", log)


def test_a_second_double_click_brings_up_the_running_club(computer):
    first, _ = start_a_club(computer)
    second, link = computer.double_click()
    assert second.wait(60) == 0 and first.poll() is None
    assert link == computer.opened()[0][0] and "Kōwhai Club" in PlainBrowser(link).words
    # The browser must not load the program's own libraries.
    assert not any(library_path for _, library_path in computer.opened())


def test_three_clicks_at_once_start_one_server(computer):
    processes = [computer.launch() for _ in range(3)]
    until(lambda: len(computer.opened()) == 3 and sum(process.poll() == 0 for process in processes) == 2)
    [link] = {address for address, _ in computer.opened()}
    assert "Start a club" in PlainBrowser(link).words


def test_after_a_kill_the_club_opens_again_with_phones_shut_out(computer):
    process, desk = start_a_club(computer)
    assert "Shut phones out" in desk.follow("Phones").press("Let phones join").words
    process.kill()
    process.wait()
    desk = PlainBrowser(computer.double_click()[1])
    assert "Kōwhai Club" in desk.words and "Let phones join" in desk.follow("Phones").words


def test_phones_can_be_let_in_and_shut_out_again_and_again(computer):
    _, desk = start_a_club(computer)
    desk.follow("Phones")
    for _ in range(3):
        assert desk.press("Let phones join").status == 200
        assert desk.press("Shut phones out").status == 200


def test_the_sample_opens_in_the_middle_of_its_tournament(computer):
    desk = PlainBrowser(computer.double_click()[1]).press("Look round the sample")
    assert "Sample pairs (made up)" in desk.words and "This is a sample" in desk.words
    assert not list(computer.documents.iterdir())


def test_a_failure_to_start_is_shown_with_its_remedy(computer):
    computer.data.write_text("A file, where a folder should be.")
    process, link = computer.double_click()
    page = page_at(link)
    assert process.wait(60) == 2
    assert "ukarec could not start" in page and "It cannot use" in page and "double-click ukarec again" in page


def test_with_arguments_it_is_the_command(computer, samples):
    shutil.copy(samples / "disputed.json", computer.folder / "Hēmi.json")
    audit = computer.command("audit", "Hēmi.json")
    assert audit.returncode == 1 and b"enege" in audit.stdout
    assert computer.command("no-such-command").returncode == 2
    assert not computer.opened() and not computer.data.exists()


def test_a_command_needs_no_streams(computer, samples):
    assert computer.launch("convert", samples / "uka-game.json", "-o", "game.log").wait(120) == 0
    assert "Aroha" in (computer.folder / "game.log").read_text("utf-8")


@only_built
@pytest.mark.parametrize("part", ["*sqlite3*", "*.html", "*pydantic_core*", "*.css", "*.ttf", "parts.txt"])
def test_a_missing_part_is_explained(computer, part):
    original = Path(BUILT).resolve()
    copy = shutil.copytree(
        original.parent, computer.folder / "copy", symlinks=True, ignore=shutil.ignore_patterns(part)
    )
    computer.program = [copy / original.name]
    process, link = computer.double_click()
    assert "unpack the whole download again" in page_at(link) and process.wait(60) == 2


@only_built
def test_the_version_tells_the_truth_about_the_solver(computer):
    assert computer.command("--version").stdout.decode().splitlines()[1] == "compiled solver"
    computer.environment[kernel.PURE_PYTHON] = "1"
    assert b"plain Python solver" in computer.command("--version").stdout


@only_built
def test_each_part_that_is_loaded_late_is_there(computer, samples):
    shutil.copytree(samples, computer.folder, dirs_exist_ok=True)
    for line in (
        "validate --strict uka-game.json",
        "validate club-night.log score-sheet.csv",
        "convert uka-game.json -o game.log",
        "convert euchre-game.json -o game.egn",
        "validate game.log game.egn",
        "stats season.jsonl.gz --by standings -o table.xlsx",
        "convert season.jsonl.gz -o season.csv",
        *(f"chart uka-game.json -o score.{ending}" for ending in ("png", "svg", "pdf")),
        "replay uka-game.json --html replay.html",
        "draw 12 --kind swiss",
    ):
        ran = computer.command(*line.split())
        assert ran.returncode in (0, 1) and b"Traceback" not in ran.stderr, (line, ran.stderr)


@only_built
def test_a_review_by_workers_is_the_same_as_from_the_source(computer, samples):
    arguments = ["review", samples / "uka-game.json", "--samples", "20", "--format", "json"]
    from_source = subprocess.run(
        [sys.executable, "-m", "ukarec", *map(str, arguments)], capture_output=True, check=True
    )
    assert computer.command(*arguments).stdout == from_source.stdout != b""


@only_built
def test_it_carries_the_licences():
    licences = Path(BUILT).with_name("LICENCES.txt").read_text("utf-8")
    assert [
        name for name in ("Python 3", "matplotlib", "numpy", "pydantic", "Flask", "DejaVu") if name not in licences
    ] == []


@pytest.mark.skipif(not BUILT or sys.platform != "win32", reason="it is about the program built for Windows")
def test_on_windows_only_the_twin_for_a_terminal_has_a_console(computer):
    import pefile

    windowed, twin = Path(BUILT), Path(BUILT).with_suffix(".com")
    kinds = [
        pefile.SUBSYSTEM_TYPE[pefile.PE(one, fast_load=True).OPTIONAL_HEADER.Subsystem] for one in (windowed, twin)
    ]
    assert kinds == ["IMAGE_SUBSYSTEM_WINDOWS_GUI", "IMAGE_SUBSYSTEM_WINDOWS_CUI"]
    assert b"compiled solver" in computer.command("--version", program=[twin.resolve()]).stdout
