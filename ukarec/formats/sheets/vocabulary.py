"""The usual wordings of a sheet's headings, and the field that each stands for.

A field that belongs to a side ends in 1 or 2 (or N, E or S when each plays alone): `pair 1`, `score 2`, `points N`.
"""

import re
import unicodedata
from functools import lru_cache

_LONGEST = 80
_NUMBER = r"(?: (?:no|nr|num|number|n))?"
_HAND = "(?:hand|deal|h)"
_POINTS = "(?:scores?|points?|pts?)"
_MARK = "(?:call|called|caller|calls|mark|marks|made|maker|bid)"
_OPPONENT = "(?:opponent|opp|oppo|opposition)"

_SCORES = {
    "points": "(?:hand )?(?:points?|pts?)(?: (?:scored|won|awarded|earned|for|this hand))?|hand score",
    "score": "scores?(?: for)?|for",
    "total": rf"(?:running|cumulative)(?: total| {_POINTS})?|totals?(?: {_POINTS})?|{_POINTS} (?:total|after|so far)",
    "final": rf"(?:final|game|end)(?: total| {_POINTS})|final",
    "start": rf"(?:start|starting|initial) {_POINTS}",
    "tricks": "(?:no of |number of )?tricks?(?: (?:won|taken|made))?",
}
_WHOLE = {
    "date": "(?:game |match )?date(?: played| time| and time| of game)?|datetime|played(?: on)?|when|timestamp",
    "day": "day|night",
    "event": "event|tournament|competition|league",
    "venue": "venue|location|where",
    "round": rf"(?:round|rnd|rd){_NUMBER}",
    "table": rf"(?:table|tbl){_NUMBER}",
    "game": rf"(?:game|match|gm){_NUMBER}",
    "id": "(?:game |match )?id",
    "rules": "rules|ruleset",
    "notes": "notes?|comments?|remarks?",
    "game notes": "game (?:notes?|comments?)",
    "seats known": "seats known",
    "ended by": "ended by",
    "awarded to": "awarded to",
    "hand": rf"(?:hand|deal){_NUMBER}",
    "dealer": "dealer(?: name| seat)?|dealt(?: by)?|who dealt|dlr",
    "turn-up": "turn ?up|turned up|up ?card",
    "caller": "(?:trump )?(?:caller|maker|bidder|declarer)s?(?: name| seat)?|(?:trump )?(?:called|made|ordered) by"
    "|who (?:called|made|ordered)(?: it| up| it up| trumps?)?|called|(?:calling|making) (?:team|side|pair|player)",
    "trump": "trumps?(?: suit| called)?|suit(?: called)?",
    "alone": "(?:went |going |go |played )?alone|lone|loner|lone hand|solo",
    "lone defender": "lone defender|defended alone",
    "euchred": "euchred?|set",
    "outcome": "outcome|result",
    "won by": "(?:won|scored) by|(?:points?|pts) to|who (?:won|scored)|scoring (?:team|side|pair)|hand winner|team",
    "ruling": "ruling",
    **_SCORES,
    "tricks ": "(?:maker|caller)s?(?: s)? tricks(?: won| taken)?|tricks(?: won| taken)?(?: by)? (?:maker|caller)s?",
    "points ": rf"(?:maker|caller)s?(?: s)? {_POINTS}",
    "name": "name|player|player name|your name",
    "partner": "partner(?: s)?(?: name)?|with|team ?mate",
    "opponent": rf"{_OPPONENT}s?(?: names?)?|against|vs|versus",
    "against": rf"{_POINTS} (?:against|conceded)|{_OPPONENT}s?(?: s)? (?:{_POINTS}|total)|total against",
    "pair": "pair|partnership|players",
    "mark": "call|mark",
}
_NUMBERED = {
    "hand {} score": rf"(?:{_POINTS} )?{_HAND} (\d+)(?: {_POINTS})?|{_HAND} {_POINTS} (\d+)|(\d+)",
    "hand {} mark": rf"{_MARK} (?:{_HAND} )?(\d+)|(?:{_HAND} )?(\d+) {_MARK}|[cm] (\d+)",
    "player {}": "(?:player|name|p) ([1-4a-d])(?: name)?",
    "partner {}": "partner ([12ab])",
    "opponent {}": rf"{_OPPONENT} ([12ab])(?: name)?",
    "score {}": r"(?:scores?|s) (\d+|[a-c])|(?:player|p) ([1-3a-c]) score",
    "points {}": r"(?:points?|pts?) (\d+|[a-c])|(?:player|p) ([1-3a-c]) (?:points|pts)",
    "total {}": "total ([1-3a-c])",
}
_SIDES = {
    "1": "ns|n (?:and )?s|north (?:and )?south|us|we|y?ours?|my|home|winn(?:ers?|ing)|(?:team|pair|side|t) [1a]"
    "|(?:players? |p )?1 (?:and )?(?:p )?[23]",
    "2": "ew|e (?:and )?w|east (?:and )?west|them|they|theirs?|away|visitors?|los(?:ers?|ing)|(?:team|pair|side|t) [2b]"
    "|(?:players? |p )?[23] (?:and )?(?:p )?4",
}
_SEATS = {"N": "north|n", "E": "east|e", "S": "south|s", "W": "west|w"}
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_LETTER_NUMBERS = {"a": 1, "b": 2, "c": 3, "d": 4}

#: Headings to suggest for one that is nearly right.
USUAL = (
    "date", "event", "venue", "round", "table", "game", "hand", "dealer", "caller", "trump", "alone", "tricks",
    "points", "score", "total", "north", "east", "south", "west", "name", "partner", "opponents", "opponent 1",
    "opponent 2", "pair 1", "pair 2", "score 1", "score 2", "ns points", "ew points", "ns score", "ew score",
)  # fmt: skip


@lru_cache(maxsize=1024)
def heading_words(heading: str) -> str:
    """A heading's words and numbers, without case, accents or punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", heading[:200]) if not unicodedata.combining(c))
    letters = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=\d)\.0\b", " ", letters).casefold()
    return " ".join(_NUMBER_WORDS.get(word, word) for word in re.findall(r"[0-9]+|[^\W0-9_]+", letters))


@lru_cache(maxsize=4096)
def _field_of_words(words: str) -> str | None:
    for field, pattern in _WHOLE.items():
        if re.fullmatch(pattern, words):
            return field.strip()
    for field, pattern in _NUMBERED.items():
        if found := re.fullmatch(pattern, words):
            number = found[found.lastindex or 0]
            return field.format(_LETTER_NUMBERS.get(number) or int(number))
    if found := re.fullmatch("([ab]) ([12])", words):
        return f"player {_LETTER_NUMBERS[found[1]] * 2 - 2 + int(found[2])}"
    if found := re.fullmatch(f"(.+) (?:{_SIDES['1']}) (?:{_SIDES['2']})", words):
        return _score_kind(found[1])
    return _field_of_a_side(words)


def _score_kind(words: str) -> str | None:
    return next((kind for kind, pattern in _SCORES.items() if re.fullmatch(pattern, words)), None)


def _field_of_a_side(words: str) -> str | None:
    for side, pattern in (*_SIDES.items(), *_SEATS.items()):
        found = re.fullmatch(f"(?:{pattern})(?: s)?(?: (.+))?|(.+?) (?:{pattern})", words)
        if not found:
            continue
        rest = re.sub(r"^(?:team|pair|side)\b ?", "", found[1] or found[2] or "")
        if kind := _score_kind(rest):
            return f"{kind} {side}"
        if side in _SEATS:
            if rest in ("", "player", "name", "seat"):
                return f"seat {side}"
        elif not rest:
            return f"side {side}"
        elif rest in ("players", "names", "name"):
            return f"pair {side}"
        elif place := re.fullmatch("(?:player |name |p )?([12ab])|player|(partner)", rest):
            return f"player {int(side) * 2 - (0 if place[2] or place[1] in ('2', 'b') else 1)}"
    return None


def field_of(heading: str) -> str | None:
    """The field that a heading stands for. A remark in brackets is passed over, unless it names a side."""
    if not heading or len(heading) > _LONGEST:
        return None
    words = heading_words(heading)
    if (field := _field_of_words(words)) or re.search(r"\b(?:ns|ew|defenders?)\b", words):
        return field
    return _field_of_words(heading_words(re.sub(r"[(\[].*", "", heading)))
