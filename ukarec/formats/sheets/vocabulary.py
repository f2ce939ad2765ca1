"""The usual wordings of a sheet's headings, and the field that each stands for.

A field that belongs to a side ends in 1 or 2 (or N, E or S when each plays alone): `pair 1`, `score 2`, `points N`.
One that belongs to one of a row's several games starts with that game's label: `round 2: score`.
"""

import re
import unicodedata
from functools import lru_cache

from ukarec.formats.dates import date_within, is_date, is_day_of_no_year

_LONGEST = 80
_NUMBER = r"(?: (?:no|nr|num|number|n))?"
_HAND = "(?:hand|deal|h)"
_POINTS = "(?:scores?|points?|pts?)"
_MARK = "(?:call|called|caller|calls|mark|marks|made|maker|bid)"
_OPPONENT = "(?:opponent|opp|oppo|opposition)"

_SCORES = {
    "points": "(?:hand )?(?:points?|pts?)(?: (?:scored|won|awarded|earned|for|this hand))?|hand score",
    "score": "scores?(?: for)?|for|pf|got",
    "total": rf"(?:running|cumulative)(?: total| {_POINTS})?|totals?(?: {_POINTS})?|{_POINTS} (?:total|after|so far)",
    "final": rf"(?:final|game|end)(?: total| {_POINTS})|final",
    "start": rf"(?:start|starting|initial) {_POINTS}",
    "tricks": "(?:no of |number of )?tricks?(?: (?:won|taken|made))?",
}
_WHOLE = {
    "date": "(?:game |match )?date(?: played| time| and time| of game)?|datetime|played(?: on)?|when|timestamp",
    "time": "(?:start )?time",
    "day": "day|night|week|wk|session|evening|(?:week|night) (?:no|number)",
    "event": "event|tournament|competition|league",
    "venue": "venue|location|where",
    "round": rf"(?:round|rnd|rd){_NUMBER}|stage",
    "table": rf"(?:table|tbl){_NUMBER}",
    "game": rf"(?:game|match|gm|leg){_NUMBER}|fixture|match ?up",
    "id": "(?:game |match )?id",
    "rules": "rules|ruleset",
    "notes": "notes?|comments?|remarks?",
    "game notes": "game (?:notes?|comments?)",
    "seats known": "seats known",
    "ended by": "ended(?: by)?|how (?:it )?ended|status",
    "kind": "kind of record",
    "game in round": "game in round",
    "loners": "(?:how many |successful )?(?:loners|lone hands)(?: made| won| did you make)?",
    "standing": "pos|position|place|rank|wins|losses|lost|games(?: played| won)?|average|avg",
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
    "outcome": "outcome|result|won|win|w l(?: [dt])?|w(?:in|on) (?:or )?los[st]",
    "won by": "(?:won|scored) by|(?:points?|pts) to|who (?:won|scored)|scoring (?:team|side|pair)|hand winner|team",
    "ruling": "ruling",
    **_SCORES,
    "tricks ": "(?:maker|caller)s?(?: s)? tricks(?: won| taken)?|tricks(?: won| taken)?(?: by)? (?:maker|caller)s?",
    "points ": rf"(?:maker|caller)s?(?: s)? {_POINTS}",
    "name": "names?|player|player s? ?name|(?:your|full) name|member|first name",
    "partner": "(?:your )?partner(?: s)?(?: name)?|with|team ?mate",
    "opponent": rf"(?:your )?{_OPPONENT}s?(?: names?| team| pair| no| number)?|against|vs|versus"
    "|opposing (?:team|pair)",
    "against": rf"{_POINTS} (?:against|conceded)|{_OPPONENT}s?(?: s)? (?:{_POINTS}|total)|total against|pa",
    "pair": "pair|partnership|players|couple|(?:pair|player) names",
    "surname": "surname|(?:last|family) name",
    "team": "(?:team|pair) (?:name|no|num|number)",
    "mark": "call|mark",
}
_NUMBERED = {
    "hand {} score": rf"(?:{_POINTS} )?{_HAND} (\d+)(?: {_POINTS})?|{_HAND} {_POINTS} (\d+)|(\d+)",
    "hand {} mark": rf"{_MARK} (?:{_HAND} )?(\d+)|(?:{_HAND} )?(\d+) {_MARK}|[cm] (\d+)",
    "player {}": "(?:player|name|p) ([1-6a-d])(?: name)?",
    "seat {}": "seat ([1-6])",
    "partner {}": r"partner (\d+|[ab])",
    "table {}": r"table (\d+)",
    "pair {}": "(?:players|names) ([12ab])",
    "team {}": "team name ([123])",
    "opponent {}": rf"{_OPPONENT}s? (\d+|[ab])(?: name)?",
    "score {}": r"(?:scores?|s) (\d+|[a-c])|(?:player|p) ([1-3a-c]) score",
    "points {}": r"(?:points?|pts?) (\d+|[a-c])|(?:player|p) ([1-3a-c]) (?:points|pts)",
    "total {}": "total ([1-3a-c])",
}
_SIDES = {
    "1": "ns|n (?:and )?s|north (?:and )?south|us|we|y?ours?|my|home|winn(?:ers?|ing)|(?:team|pair|side|t) [1a]|a"
    "|(?:partnership|couple) [1a]|(?:players? |p )?1 (?:and )?(?:p )?[23]",
    "2": "ew|e (?:and )?w|east (?:and )?west|them|they|theirs?|away|visitors?|los(?:ers?|ing)|runners? up"
    "|(?:team|pair|side|t|partnership|couple) [2b]|b|(?:players? |p )?[23] (?:and )?(?:p )?4",
}
_SEATS = {"N": "north|n", "E": "east|e", "S": "south|s", "W": "west|w", "135": "135", "246": "246"}
_GROUP = r"(?:(round|rnd|rd|r)|(game|gm|g|match|leg|set)|(week|wk|night|session)) (\d+)"
#: What a form's question asks for.
_ASKED_FOR = {
    "loners": "loners",
    "against": f"(?:they|their|other|{_OPPONENT}s?) .*(?:score|get)|{_POINTS} .*(?:they|other|{_OPPONENT}s?)",
    "score": f"(?:you|your|our) .*{_POINTS}|{_POINTS} .*your?",
    "opponent": f"against|{_OPPONENT}s?",
    "partner": "partner|play with",
    "round": "round",
    "table": "table",
    "team": "your team|team are you",
    "name": "your name|are you$",
}
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_LETTER_NUMBERS = {"a": 1, "b": 2, "c": 3, "d": 4}

#: Headings to suggest for one that is nearly right.
USUAL = (
    "date", "event", "venue", "round", "table", "game", "hand", "dealer", "caller", "trump", "alone", "tricks",
    "points", "score", "total", "north", "east", "south", "west", "name", "partner", "opponents", "opponent 1",
    "winner", "opponent 2", "pair 1", "pair 2", "score 1", "score 2", "ns points", "ew points", "ns score", "ew score",
)  # fmt: skip


@lru_cache(maxsize=1024)
def heading_words(heading: str) -> str:
    """A heading's words and numbers, without case, accents or punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", heading[:200]) if not unicodedata.combining(c))
    letters = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=\d)\.0\b", " ", letters).casefold()
    letters = re.sub(r"^(\d+)(?:st|nd|rd|th) ?(game|round|night|)$", r"\2 \1", letters)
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
    if found := re.fullmatch("([ab]) ([123])", words):
        return _member(_LETTER_NUMBERS[found[1]], found[2])
    if found := re.fullmatch(f"(.+) (?:{_SIDES['1']}) (?:{_SIDES['2']})", words):
        return _score_kind(found[1])
    return _field_of_a_side(words) or _field_of_a_group(words)


def _member(side: int, place: str) -> str:
    """Players 1 and 2 are the first side, and 3 and 4 the second."""
    return f"third {side}" if place in "3c" else f"player {side * 2 - (place in '1a')}"


def _field_of_a_group(words: str) -> str | None:
    if not (found := re.fullmatch(f"{_GROUP}(?: (.+))?", words) or re.fullmatch(f"(?:.+? ){_GROUP}", words)):
        return None
    rest = (words[found.end(4) :] or re.sub(f"{_GROUP}$", "", words)).strip()
    field = _field_of_words(rest) if rest else "score"
    kind = (
        "round" if found[1] else "game" if found[2] else f"event {'Week' if found[3][0] == 'w' else found[3].title()}"
    )
    return f"{kind} {int(found[4])}: {field}" if field and ":" not in field else None


def side_named_first(words: str) -> str:
    """`2` for `score away home`, or "" if the words name no side."""
    found = re.search(rf"\b(?:({_SIDES['1']})|{_SIDES['2']})\b", words)
    return ("1" if found[1] else "2") if found else ""


def _score_kind(words: str) -> str | None:
    return next((kind for kind, pattern in _SCORES.items() if re.fullmatch(pattern, words)), None)


def _field_of_a_side(words: str) -> str | None:
    for side, pattern in (*_SIDES.items(), *_SEATS.items()):
        found = re.fullmatch(f"(?:{pattern})(?: s)?(?: (.+))?|(.+?) (?:{pattern})", words)
        if not found:
            continue
        rest = re.sub(r"^(?:team|pair|side)(?: s)?\b ?", "", found[1] or found[2] or "")
        if kind := _score_kind(rest):
            return f"{kind} {side}"
        if side in _SEATS:
            if rest in ("", "player", "name", "seat"):
                return f"seat {side}"
        elif not rest:
            return f"side {side}"
        elif rest in ("no", "number"):
            return f"team {side}"
        elif rest in ("players", "names", "name"):
            return f"pair {side}"
        elif place := re.fullmatch("(?:player |name |p )?([123abc])|player|(partner)", rest):
            return _member(int(side), "2" if place[2] else place[1] or "1")
    return None


def day_in(heading: str) -> str:
    """The day in `Round 1 (13/3/2026)` or `Round 1 (13 Mar)`, or "" if there is none."""
    remarks = re.findall(r"[(\[]([^)\]]+)", heading[:_LONGEST])
    return date_within(heading) or next((one for one in remarks if is_date(one) or is_day_of_no_year(one)), "")


@lru_cache(maxsize=4096)
def field_of(heading: str) -> str | None:
    """The field that a heading stands for. A remark in brackets is passed over, unless it names a side."""
    if not heading or len(heading) > _LONGEST:
        return None
    for day, _, rest in ((heading, "", "score"), heading.rpartition(" ")):
        if (is_date(day) or is_day_of_no_year(day)) and (field := _field_of_words(heading_words(rest))):
            return f"{'date' if is_date(day) else 'event'} {day}: {field}"
    if (day := day_in(heading)) and (field := _field_of_a_group(heading_words(heading.replace(day, " ")))):
        return field
    words = heading_words(heading)
    if re.match("who |what |which |how ", words) and not _field_of_words(words):
        return next((field for field, pattern in _ASKED_FOR.items() if re.search(rf"\b(?:{pattern})\b", words)), None)
    if (field := _field_of_words(words)) or re.search(r"\b(?:ns|ew|defenders?)\b", words):
        return field
    return _field_of_words(heading_words(re.sub(r"[(\[].*", "", heading)))
