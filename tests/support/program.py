"""The desktop program as a process, for a made-up user: the built one in UKAREC_PROGRAM, or else its launcher."""

import json
import os
import re
import subprocess
import sys
import time
from html import unescape
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from werkzeug.test import encode_multipart

from tests.support.web import form_fields

BUILT = os.environ.get("UKAREC_PROGRAM")
PROGRAM = (
    [os.path.abspath(BUILT)] if BUILT else [sys.executable, str(Path(__file__).parents[2] / "desktop/launcher.py")]
)
_PATIENCE = 120
#: Stands for the person's browser, and notes each address with the library path that it was started with.
_BROWSER = """
import json, os, sys
with open(os.path.join(os.path.dirname(__file__), "opened"), "a") as opened:
    print(json.dumps([sys.argv[1], os.environ.get("LD_LIBRARY_PATH")]), file=opened)
"""


def until(condition):
    give_up = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return result


class Computer:
    """A user's folders, with no Python on the path."""

    def __init__(self, folder, program=PROGRAM):
        self.folder, self.program, self.started = folder, program, []
        self.documents, self.data = folder / "Hēmi's documents", folder / "data"
        self.documents.mkdir()
        (folder / "browser.py").write_text(_BROWSER)
        kept = ("SYSTEMROOT", "TEMP", "TMP", *(() if BUILT else ("PYTHONPATH",)))
        self.environment = {name: os.environ[name] for name in kept if name in os.environ} | {
            # The launcher's Python needs its own libraries on Windows.
            "PATH": str(folder) if BUILT else os.environ["PATH"],
            "HOME": str(folder),
            "USERPROFILE": str(folder),
            "XDG_DOCUMENTS_DIR": str(self.documents),
            "XDG_DATA_HOME": str(self.data),
            "WIN_PD_OVERRIDE_PERSONAL": str(self.documents),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(self.data),
            "BROWSER": f'"{Path(sys.executable).as_posix()}" "{folder.as_posix()}/browser.py" %s',
        }

    def opened(self):
        path = self.folder / "opened"
        return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []

    def launch(self, *arguments):
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        if sys.platform == "win32":
            # From Explorer it gets no streams at all.
            silent = {"startupinfo": subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)}
        words = [*self.program, *map(str, arguments)]
        self.started.append(subprocess.Popen(words, env=self.environment, cwd=self.folder, **silent))
        return self.started[-1]

    def double_click(self):
        """The process, and the address that it opened."""
        before, process = len(self.opened()), self.launch()
        return process, until(lambda: self.opened()[before:])[0][0]

    def command(self, *arguments, program=None):
        words = [*(program or self.program), *map(str, arguments)]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 5 * _PATIENCE}
        return subprocess.run(words, env=self.environment, cwd=self.folder, **options)

    def shut_down(self):
        for process in self.started:
            process.kill()
            process.wait()


class PlainBrowser:
    """Follows links and sends forms, with its own cookies and no scripts. It runs wherever Python does."""

    def __init__(self, address):
        self._opener, self.address = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())), address
        self.go(address)

    def go(self, address, body=None, headers=None):
        try:
            answer = self._opener.open(Request(urljoin(self.address, address), body, headers or {}), timeout=_PATIENCE)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            self.address, self.status, self.data = answer.url, answer.status, answer.read()
        self.html = self.data.decode(errors="replace")
        return self

    @property
    def words(self):
        return " ".join(unescape(re.sub("<[^>]*>", " ", self.html)).split())

    def link(self, words):
        found = [
            address
            for address, text in re.findall('<a [^>]*?href="([^"]+)"[^>]*>(.*?)</a>', self.html, re.S)
            if words in text
        ]
        assert found, f"No link to {words} in: {self.words}"
        return unescape(found[0])

    def follow(self, *links):
        for words in links:
            self.go(self.link(words))
        return self

    def press(self, button, fields=None):
        """Send the first form with this button, as it is drawn but for `fields`, which may hold files."""
        forms = [form for form in re.findall("<form.*?</form>", self.html, re.S) if f">{button}<" in form]
        assert forms, f"No button {button} in: {self.words}"
        opening = forms[0].partition(">")[0]
        address = unescape(found[1]) if (found := re.search('action="([^"]+)"', opening)) else self.address
        values = form_fields(forms[0]) | (fields or {})
        if "multipart" in opening:
            boundary, body = encode_multipart(values)
            return self.go(address, body, {"Content-Type": f"multipart/form-data; boundary={boundary}"})
        if 'method="post"' not in opening:
            return self.go(f"{address.partition('?')[0]}?{urlencode(values)}")
        return self.go(address, urlencode(values).encode())
