"""Made-up games for the tests of pages, and ways to look inside a page."""

import base64
import json
import re
import zlib

from ukarec.analysis.audit.report import audit
from ukarec.analysis.validation import check
from ukarec.formats.entry import Entry
from ukarec.model.record import Game
from ukarec.render.page import audit_page, replay_page

NAMES = {"N": "Nia", "E": "Eru", "S": "Sam", "W": "Wiki"}
DEAL = {
    "N": ["JH", "AH", "KH", "9C", "9S"],
    "E": ["AC", "KC", "9H", "TD", "TS"],
    "S": ["QC", "TC", "AD", "KD", "JS"],
    "W": ["JC", "JD", "AS", "KS", "9D"],
}
KITTY = ["TH", "QD", "QS"]
BIDS = ["E pass", "S pass", "W pass", "N order", "N discard 9S"]


def plays(text):
    return [f"{word[0]} play {word[1:]}" for word in text.split()]


#: Nia picks up the queen of hearts and takes four tricks.
MOVES = BIDS + plays("EAC STC WJC N9C  EKC SQC W9D NQH  NJH E9H SJS WJD  NAH ETD SKD WKS  NKH ETS SAD WAS")
#: Sam throws a diamond at move 11 and shows the club at move 20.
RENEGE = BIDS + plays("EAC STC WJC N9C  EKC SKD W9D NQH  NJH E9H SJS WJD  NAH ETD SQC WKS  NKH ETS SAD WAS")


def hand(moves=MOVES, **more):
    return {"dealer": "N", "turn_up": "QH", "moves": moves, **more}


def game(*hands, rules="euchre", players=NAMES, **more):
    return Game(rules=rules, players=players, hands=list(hands), **more)


def replay_html(record, seat=None, remarks=None):
    checked = check(Entry(record))
    return replay_page(checked, checked.replay.hands, remarks or {}, seat)


def audit_html(record, seat=None):
    checked = check(Entry(record))
    return audit_page(checked, audit(checked.replay), seat)


def data_in(page):
    kind, text = re.search(r'<script type="([^"]+)" data-uk-game="">(.*?)</script>', page, re.DOTALL).groups()
    return json.loads(text if kind == "application/json" else zlib.decompress(base64.b64decode(text)))


def frames_in(reel):
    """Each frame in full."""
    frames, frame = [], {}
    for change in reel["frames"]:
        frames.append(frame := frame | change)
    return frames


def first_hand(record, seat=None):
    """The first hand's data, and its frames."""
    shown = data_in(replay_html(record, seat))["hands"][0]
    return shown, frames_in(shown)
