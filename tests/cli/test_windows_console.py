"""The console of Windows, and what stands in for it: NUL, and pipes in a code page."""

import os
import subprocess
import sys
from unittest.mock import Mock, call

from tests.cli.test_process import UKAREC, command
from tests.support.windows import windows_only
from ukarec.cli import console


def test_colour_and_clearing_go_through_colorama(monkeypatch):
    colorama, terminal = Mock(), Mock()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", terminal)
        patch.setitem(sys.modules, "colorama", colorama)
        console.clear_screen()
        console.say(["\x1b[31mred\x1b[0m", "plain"])
    colorama.AnsiToWin32.assert_called_with(terminal)
    assert colorama.AnsiToWin32().write.mock_calls == [call("\x1b[2J\x1b[1;1H"), call("\x1b[31mred\x1b[0m\n")]
    terminal.write.assert_called_once_with("plain\n")


def test_the_null_device_is_no_terminal(samples):
    words = [*UKAREC, "replay", "--step", samples / "uka-game.json"]
    nowhere = subprocess.DEVNULL
    result = subprocess.run(words, stdin=nowhere, stdout=nowhere, stderr=subprocess.PIPE, timeout=120)
    assert (result.returncode, b"--step needs a terminal" in result.stderr) == (2, True)


@windows_only
def test_a_console_is_a_terminal(tmp_path):
    script = """if True:
        import sys
        from ukarec.render.terminal import Style, is_terminal
        sys.exit(10 + is_terminal(sys.stdin) + Style.of(sys.stdout).fancy + Style.of(sys.stderr).fancy)
    """
    variables = os.environ | {"NO_COLOR": "", "TERM": ""}
    assert (
        subprocess.call([sys.executable, "-c", script], env=variables, creationflags=subprocess.CREATE_NO_WINDOW) == 13
    )


def test_a_pipe_in_code_page_1252_changes_no_data(samples):
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    source = samples / "uka-game.json"
    assert command("convert", "-", input=source.read_bytes(), env=western).stdout == source.read_bytes()
    assert "Hēmi".encode() in command("stats", source, "--format", "csv", env=western).stdout
    assert b"Hemi" in command("stats", source, env=western).stdout
    assert b"Cannot read Hemi.json" in command("stats", "Hēmi.json", env=western).stderr
