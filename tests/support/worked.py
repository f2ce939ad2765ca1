"""One made-up deal, worked out on paper, and a short way to write records of it. Every card is in the 24-card deck."""

import ukarec

NAMES = {"N": "Nina", "E": "Eru", "S": "Sam", "W": "Wiki"}

# North deals and turns up the nine of hearts.
DEAL = {
    "N": ["JH", "AH", "KH", "9S", "9C"],
    "E": ["AS", "KS", "QD", "TD", "QC"],
    "S": ["JD", "QH", "AC", "KC", "TS"],
    "W": ["TH", "QS", "JS", "AD", "KD"],
}
KITTY = ["JC", "TC", "9D"]
ALL_PASS = "E pass, S pass, W pass, N pass"

# Moves 1 to 3, then 4 to 23. The winners are E, N, N, S and N.
ORDERED = "E pass, S order, N discard 9C"
TRICKS = [
    "E AS, S TS, W JS, N 9S",
    "E QD, S KC, W KD, N 9H",
    "N JH, E TD, S QH, W TH",
    "N AH, E QC, S JD, W QS",
    "S AC, W AD, N KH, E KS",
]
FOUR_TRICKS = ", ".join([ORDERED, *TRICKS])
MARCH = (
    "E pass, S order, N discard 9S, E AS, S TS, W JS, N 9H, N JH, E TD, S QH, W TH, "
    "N AH, E QD, S JD, W QS, S AC, W KD, N 9C, E QC, S KC, W AD, N KH, E KS"
)

# North alone loses the first trick and takes the rest.
LONE = "E pass, S pass, W pass, N order alone, N discard 9C"
LONE_PLAY = "E AS, W JS, N 9S, E QD, W KD, N 9H, N JH, E TD, W TH, N AH, E QC, W QS, N KH, E KS, W AD"


def moves(text):
    """Moves from text in which `E AS` is short for `E play AS`."""
    return [f"{move[0]} play {move[2:]}" if len(move) == 4 else move for move in text.split(", ") if move]


def seen(text, **keys):
    """A hand as an onlooker would write it."""
    return {"dealer": "N", "turn_up": "9H", "moves": moves(text), **keys}


def dealt(text, **keys):
    return seen(text, **{"deal": DEAL, **keys})


def record(*hands, rules=None, **keys):
    rules = rules or {"preset": "uka"}
    players = {seat: NAMES[seat] for seat in ukarec.Rules.of(**rules).seats}
    return {"format": "ukarec", "version": 1, "rules": rules, "players": players, "hands": list(hands), **keys}


def replayed(*hands, **keys):
    return ukarec.replay(ukarec.Game.model_validate(record(*hands, **keys)))


def found(replay):
    return [(finding.code, finding.move) for finding in replay.findings]
