"""What a column can mean. The list is closed, and the reader has one grammar for each."""

import re

from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import UkarecError, did_you_mean, quoted

IGNORE, UNEXPLAINED = "ignore", "?"
#: Said of any one column, this leaves out its whole table.
IGNORE_TABLE = "ignore table"
_SIDES = {"1": "First side", "2": "Second side"}

#: The common ones in plain words, by the kind of row that has them.
MEANING_GROUPS = {
    "Any row": {
        IGNORE: "Leave out", "date": "Date", "time": "Time", "event": "Event", "week": "Week or night number",
        "session": "Session of the day", "venue": "Venue", "section": "Section or division", "round": "Round",
        "table": "Table", "game": "Game number", "id": "Game id", "notes": "Notes",
        "ended by": "How it ended, such as forfeit",
    },
    "Both sides in a row": {
        **{f"pair {side}": f"{words}: its players" for side, words in _SIDES.items()},
        **{f"team name {side}": f"{words}: its team" for side, words in _SIDES.items()},
        **{f"side {side} player {n}": f"{words}: player {n}" for side, words in _SIDES.items() for n in "123"},
        **{SEAT_NAMES[seat].lower(): f"Player sitting {SEAT_NAMES[seat]}" for seat in "NESW"},
        "match": "Both sides, as Ann & Bob v Cy & Di", "match of teams": "Both teams, as Aces v Owls",
        "winners": "The winning players", "losers": "The losing players",
        "winning team": "The winning team", "losing team": "The losing team",
        **{f"{who} {n}": f"{who.title()} {n}" for who in ("winner", "loser") for n in "12"},
        **{f"score {side}": f"{words}: its score" for side, words in _SIDES.items()},
        "score": "Score, the left side's first", "score reversed": "Score, the right side's first",
        "score winners first": "Score, the winners' first",
        **{f"match score {side}": f"{words}: its score, and the higher wins" for side, words in _SIDES.items()},
        "match score": "Score, the left side's first, and the higher wins",
        "winning score": "The winners' score", "losing score": "The losers' score",
        "won by": "Who won", "outcome": "Won or lost, for the left side", "won": "Won: yes or no",
        "deduction": "Match points taken off, as Stag -1",
    },
    "One side in a row": {
        "name": "Player", "surname": "Player's surname", "partner": "Partner", "pair": "Pair",
        "team name": "Team or home club", "opponent 1": "First opponent", "opponent 2": "Second opponent",
        "opponents": "Opposing pair", "opposing team": "Opposing team", "score against": "Opponents' score",
        "number": "The number that stands for this name", "side": "Which side of the table",
        "own score": "A player's own points, whatever the partner's", "paired score": "Score, against the next row",
        "row total": "Total of the row", "loners": "Lone hands made",
    },
    "A row per hand": {
        "hand": "Hand number", "dealer": "Dealer", "turn-up": "Turn-up", "caller": "Who made trump", "trump": "Trump",
        "alone": "Went alone", "tricks": "Makers' tricks", "euchred": "Euchred: yes or no",
        "points": "The hand's points",
        **{f"points {side}": f"{words}: its points in the hand" for side, words in _SIDES.items()},
        **{f"running score {side}": f"{words}: its running score" for side, words in _SIDES.items()},
    },
}  # fmt: skip
MEANINGS = {meaning: words for group in MEANING_GROUPS.values() for meaning, words in group.items()}
SCORE_KINDS = ("score", "points", "running score", "final score", "start score")
_RARER = re.compile(
    rf"(?:{'|'.join(SCORE_KINDS)}|tricks)(?: (?:[123NES]|135|246|reversed))?|hand [0-9]{{1,3}} (?:score|mark)"
    "|side 3 player 1|pair 3|team name 3|(?:winner|loser) 3|seat [1-6]|player [1-6]|lone defender|ruling"
    "|match score reversed|rules|game notes|seats known|awarded to|kind of record|game in round"
)


def is_meaning(text: str) -> bool:
    return text in MEANINGS or text == UNEXPLAINED or bool(_RARER.fullmatch(text))


def checked_meaning(text: str) -> str:
    if not is_meaning(text := " ".join(text.lower().split())):
        raise UkarecError(f"{quoted(text)} is not a meaning.{did_you_mean(text, MEANINGS)} The manual lists them.")
    return text
