"""Press Ctrl-C on a command and its workers, and on nothing else."""

import ctypes
import os
import pickle
import signal
import subprocess
import sys

_PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def interrupted(words):
    """What a command tells, and its exit code, if it is interrupted once it has printed a line."""
    if sys.platform == "win32":
        # Ctrl-C goes to all that share a console, so this file is run in one of its own to press it.
        pressing = [sys.executable, "-P", __file__, *words]
        return pickle.loads(subprocess.check_output(pressing, creationflags=subprocess.CREATE_NO_WINDOW))
    with subprocess.Popen(
        words, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **_PIPES
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        return process.communicate()[1], process.returncode


def _interrupted_in_this_console(words):
    kernel = ctypes.WinDLL("kernel32")
    kernel.SetConsoleCtrlHandler(None, False)  # Ignoring Ctrl-C is inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    with subprocess.Popen(words, **_PIPES) as process:
        process.stdout.readline()
        kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
        return process.communicate()[1].replace(b"\r\n", b"\n"), process.returncode


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_interrupted_in_this_console(sys.argv[1:])))
