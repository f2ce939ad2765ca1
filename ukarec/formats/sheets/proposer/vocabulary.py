"""The usual wordings of headings. A heading says a role, and perhaps a side, a number and one of a row's games."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ukarec.formats.dates import date_within, is_date, is_day_of_no_year
from ukarec.formats.sheets.mapping import LABELS
from ukarec.formats.sheets.mapping.meanings import IGNORE, IGNORE_TABLE, MEANINGS, UNEXPLAINED
from ukarec.model.errors import UkarecError, did_you_mean, quoted

WON, LOST = "won", "lost"
#: The roles of columns that say who played, and of those that hold their figures.
WHO = ("side", "pair", "team", "name", "player", "partner", "seat", "match")
FIGURES = ("final score", "score", "points", "total")

_LONGEST = 80
_NUMBER = r"(?: (?:no|nr|num|number|n))?"
_POINTS = "(?:scores?|points?|pts?)"
_OPPONENT = "(?:opponent|opp|oppo|opposition)"
_ROLES = {
    "date": "(?:game |match )?date(?: played| time| and time| of game)?|datetime|played on|when",
    "stamp": "timestamp",
    "played": "played",
    "time": "(?:start )?time",
    "week": "day|night|week|wk|session|evening|(?:week|night) (?:no|number)|week or night",
    "event": "event|tournament|competition|league",
    "venue": "venue|location|where",
    "section": "section|division|div|pool",
    "round": rf"(?:round|rnd|rd){_NUMBER}|stage",
    "table": rf"(?:table|tbl){_NUMBER}",
    "game": rf"(?:game|match|gm|leg){_NUMBER}|fixture|match ?up",
    "id": "(?:game |match )?id",
    "rules": "rules|ruleset",
    "notes": "notes?|comments?|remarks?",
    "game notes": "game (?:notes?|comments?)",
    "ended by": "ended(?: by)?|how (?:it )?ended|status",
    "deduction": "(?:points? )?(?:penalty|penalties|deductions?|deducted)(?: points?)?|adjustments?",
    "loners": "(?:how many |successful )?(?:loners|lone hands)(?: made| won| did you make)?",
    IGNORE: "pos|position|place|rank|average|avg|e ?mail(?: address)?",
    "hand": rf"(?:hand|deal){_NUMBER}",
    "dealer": "dealer(?: name| seat)?|dealt(?: by)?|who dealt|dlr",
    "turn-up": "turn ?up|turned up|up ?card",
    "caller": "(?:trump )?(?:caller|maker|bidder|declarer)s?(?: name| seat)?|(?:trump )?(?:called|made|ordered) by"
    "|who (?:called|made|ordered)(?: it| up| it up| trumps?)?|called|(?:calling|making) (?:team|side|pair|player)",
    "trump": "trumps?(?: suit| called)?|suit(?: called)?",
    "alone": "(?:went |going |go |played )?alone|lone|loner|lone hand|solo",
    "lone defender": "lone defender|defended alone",
    "euchred": "euchred?|set",
    "outcome": "outcome|result|w l(?: [dt])?|w d l|w(?:in|on) (?:or )?los[st]",
    WON: "won|win",
    LOST: "lost",
    "won by": "(?:won|scored) by|(?:points?|pts) to|who (?:won|scored)|scoring (?:team|side|pair)|hand winner",
    "points": "(?:hand )?(?:points?|pts?)(?: (?:scored|won|awarded|earned|for|this hand))?|hand score"
    f"|(?:maker|caller)s?(?: s)? {_POINTS}",
    "score": "scores?(?: for)?|for|pf|got",
    "total": rf"(?:running|cumulative)(?: total| {_POINTS})?|totals?(?: {_POINTS})?|{_POINTS} (?:total|after|so far)"
    "|row total",
    "final score": rf"(?:final|game|end)(?: total| {_POINTS})|final",
    "start score": rf"(?:start|starting|initial) {_POINTS}",
    "tricks": "(?:no of |number of |(?:maker|caller)s?(?: s)? )?tricks?(?: (?:won|taken|made))?"
    "|tricks(?: won| taken)?(?: by)? (?:maker|caller)s?",
    "against": rf"{_POINTS} (?:against|conceded)|{_OPPONENT}s?(?: s)? (?:{_POINTS}|total)|total against|pa",
    "name": "names?|player|player s? ?name|(?:your|full) name|member|first(?: name)?|captain",
    "surname": "surname|last|(?:last|family) name",
    "partner": "(?:your )?partner(?: s)?(?: name)?|with|team ?mate",
    "opponents": rf"(?:your )?{_OPPONENT}s?(?: names?| team| pair| no| number)?|against|vs|versus"
    "|opposing (?:team|pair)",
    "pair": "pair|partnership|players|couple|(?:pair|player) names",
    "team": "team|(?:team|pair) (?:name|no|num|number)|(?:home )?club",
    "side of": "side|seat|direction",
    "mark": "call|calls|mark|marks|made|bid",
    **{role: role for role in ("seats known", "kind of record", "game in round", "awarded to", "ruling")},
}
_SIDES = {
    "1": "ns|n (?:and )?s|north (?:and )?south|us|we|y?ours?|my|home|(?:team|pair|side|t|partnership|couple) [1a]|a"
    "|(?:players? |p )?1 (?:and )?(?:p )?[23]",
    "2": "ew|e (?:and )?w|east (?:and )?west|them|they|theirs?|away|visitors?|visiting|b"
    "|(?:team|pair|side|t|partnership|couple) [2b]|(?:players? |p )?[23] (?:and )?(?:p )?4",
    "3": "(?:team|pair|side) [3c]",
    WON: "winn(?:ers?|ing)",
    LOST: "los(?:ers?|ing)|runners? up",
}
_SEATS = {"N": "north|n", "E": "east|e", "S": "south|s", "W": "west|w", "135": "135", "246": "246"}
_SCORED = (*FIGURES, "start score", "tricks")
_COUNTED = {
    "round": "round|rnd|rd|r",
    "game": "game|gm|g|match|leg|set",
    "hand": "hand|deal|h",
    "event": "week|wk|night|session",
}
#: What a form's question asks for.
_ASKED_FOR = {
    "loners": "loners",
    "against": f"(?:they|their|other|{_OPPONENT}s?) .*(?:score|get)|{_POINTS} .*(?:they|other|{_OPPONENT}s?)",
    "score": f"(?:you|your|our) .*{_POINTS}|{_POINTS} .*your?",
    "opponents": f"against|{_OPPONENT}s?",
    "partner": "partner|play with",
    "round": "round",
    "table": "table",
    "team": "your team|team are you",
    "name": "your name|are you$",
}
_STEMS = "player|score|points|pts|team|pair|home|away|name|total|ns|ew|[ab]"
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4"}


class Wording(NamedTuple):
    role: str
    side: str = ""
    number: int = 0
    #: Which of a row's games, hands or players it is of, such as `(("round", "2"),)`.
    labels: tuple[tuple[str, str], ...] = ()
    #: The meaning that it must have, if the role leaves several.
    pinned: str = ""


#: Meanings that no usual heading tells apart from others.
_PINNED = {
    **{f"{kind} reversed": kind for kind in ("score", "points", "final score", "start score")},
    **dict.fromkeys(("score winners first", "own score", "paired score"), "score"),
    **{meaning: meaning for meaning in ("match", "number", "session", "won", "outcome", IGNORE, IGNORE_TABLE)},
    **{f"match score{end}": "score" for end in ("", " reversed")}, "side": "side of",
    "match of teams": "match", "running score reversed": "total", "opposing team": "opponents",
    "team name": "team", "row total": "total",
}  # fmt: skip


@lru_cache(maxsize=1024)
def heading_words(heading: str) -> str:
    """A heading's words and numbers, without case, accents or punctuation. `TEAMASCORE` is three words."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", heading[:200]) if not unicodedata.combining(c))
    letters = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=\d)\.0\b", " ", letters).casefold()
    letters = re.sub(r"^(\d+)(?:st|nd|rd|th) ?(game|round|night|)$", r"\2 \1", letters)
    words: list[str] = []
    for word in re.findall(r"[0-9]+|[^\W0-9_]+", letters):
        is_run_together = len(word) > 3 and re.fullmatch(f"(?:{_STEMS})+", word)
        words += re.findall(_STEMS, word) if is_run_together else [_NUMBER_WORDS.get(word, word)]
    return " ".join(words)


def _role(words: str) -> str:
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), "")


def _number(text: str) -> int:
    return int(text) if text.isdigit() else "abcd".index(text) + 1


def _of_a_side(words: str) -> Wording | None:
    if (found := re.fullmatch("(.+) (\\w+) (\\w+)", words)) and _role(found[1]) in _SCORED:
        # The score of both, as in `Score (Away-Home)`.
        first, second = (side_in(word) for word in found.group(2, 3))
        if first and second and first != second:
            return Wording(_role(found[1]), first, pinned="both")
    if found := re.fullmatch("(?:player |p )?([ab]) ([123])", words):
        return Wording("player", str(_number(found[1])), int(found[2]))
    for side, pattern in (*_SIDES.items(), *_SEATS.items()):
        if not (found := re.fullmatch(f"(?:{pattern})(?: s)?(?: (.+))?|(.+?) (?:{pattern})", words)):
            continue
        rest = re.sub(r"^(?:team|pair|side)(?: s)?\b ?", "", found[1] or found[2] or "")
        if (role := _role(rest)) in _SCORED:
            return Wording(role, side)
        if side in _SEATS:
            if rest in ("", "player", "name", "seat"):
                return Wording("seat", side)
        elif whole := {
            "": "side",
            "name": "side",
            "no": "team",
            "number": "team",
            "players": "pair",
            "names": "pair",
        }.get(rest):
            return Wording(whole, side)
        elif _role(rest) in ("team", "pair"):
            return Wording("side", side)
        elif place := re.fullmatch("(?:player |name |p )?([123abc])|player|(partner)", rest):
            return Wording("partner" if place[2] else "player", side, _number(place[1] or "0"))
    return None


def side_in(words: str) -> str:
    return next((side for side, pattern in _SIDES.items() if re.fullmatch(pattern, words)), "")


def _of_one_of_several(words: str) -> Wording | None:
    """`Round 2 score`, `Called: Hand 3` or just `Game 1`."""
    for kind, pattern in _COUNTED.items():
        if found := re.fullmatch(rf"(?:(.+) )?({pattern}) (\d{{1,3}})(?: (.+))?", words):
            rest = " ".join(filter(None, found.group(1, 4)))
            own = _wording(rest) if rest else Wording("score")
            name = ("Week " if found[2][0] == "w" else f"{found[2].title()} ") * (kind == "event")
            return own._replace(labels=((kind, f"{name}{int(found[3])}"),)) if own and not own.labels else None
    return None


def _numbered(words: str) -> Wording | None:
    """`Player 2`, `Score 1` or `Player 2 score`. A bare number is a score's."""
    if not (found := re.fullmatch(r"(?:(.+?) )?(\d{1,3}|[a-d])(?: (.+))?", words)):
        return None
    before, after = (
        {"p": "player", "s": "score", "c": "mark", "m": "mark"}.get(found[1], found[1] or ""),
        found[3] or "",
    )
    role = "seat" if before == "seat" else _role(before) if before else "score" * found[2].isdigit()
    if after and not (role in ("name", "opponents", "score") and _role(after) in ("name", "caller", "mark", *FIGURES)):
        return None
    role = _role(after) if after and _role(after) != "name" else role
    role = {"name": "pair" if before == "names" else "player", "caller": "mark"}.get(role, role)
    is_countable = role in (
        *_SCORED,
        "player",
        "seat",
        "partner",
        "table",
        "pair",
        "team",
        "opponents",
        "mark",
        "outcome",
    )
    return Wording(role, number=_number(found[2])) if is_countable else None


@lru_cache(maxsize=4096)
def _wording(words: str) -> Wording | None:
    if role := _role(words):
        return Wording(role)
    is_a_lettered_player = re.fullmatch(r"(?:player|name|p) [a-d](?: name)?", words)
    return (None if is_a_lettered_player else _of_a_side(words)) or _of_one_of_several(words) or _numbered(words)


def day_in(heading: str) -> str:
    """The day in `Round 1 (13/3/2026)` or `Round 1 (13 Mar)`, or "" if there is none."""
    remarks = re.findall(r"[(\[]([^)\]]+)", heading[:_LONGEST])
    return date_within(heading) or next((one for one in remarks if is_date(one) or is_day_of_no_year(one)), "")


@lru_cache(maxsize=4096)
def wording_of(heading: str) -> Wording | None:
    """A remark in brackets is passed over, unless it names a side."""
    if not heading or len(heading) > _LONGEST:
        return None
    for day, _, rest in ((heading, "", "score"), heading.rpartition(" ")):
        if (is_date(day) or is_day_of_no_year(day)) and (own := _wording(heading_words(rest))):
            return own._replace(labels=(("date" if is_date(day) else "event", day),))
    if (day := day_in(heading)) and (own := _of_one_of_several(heading_words(heading.replace(day, " ")))):
        return own._replace(labels=own.labels + (("date", day),) * is_date(day))
    words = heading_words(heading)
    if re.match("who |what |which |how ", words) and not _wording(words):
        asked = (role for role, pattern in _ASKED_FOR.items() if re.search(rf"\b(?:{pattern})\b", words))
        return next(map(Wording, asked), None)
    if (own := _wording(words)) or re.search(r"\b(?:ns|ew|defenders?)\b", words):
        return own
    return _wording(heading_words(re.sub(r"[(\[].*", "", heading)))


def told_wording(text: str) -> Wording | None:
    """What a person says a column means: a meaning or a usual heading, after any labels such as `round 2:`."""
    if (found := re.fullmatch(f"({'|'.join(LABELS)}) (.+?): (.+)", text)) and (own := told_wording(found[3])):
        return own._replace(labels=((found[1], found[2]), *own.labels))
    if (meaning := " ".join(text.lower().split())) in _PINNED:
        return Wording(_PINNED[meaning], pinned=meaning)
    if found := re.fullmatch("match score ([12])", meaning):
        return Wording("score", found[1], pinned=meaning)
    own = wording_of(text)
    if own and (meaning.startswith("team name") or meaning in ("winning team", "losing team")):
        return own._replace(role="team", pinned="team name")
    return own


def check_meaning(heading: str, told: str) -> None:
    if told != UNEXPLAINED and not told_wording(told):
        raise UkarecError(
            f"Cannot read the column {quoted(heading)} as {quoted(told)}, which is not a usual heading."
            f"{did_you_mean(told, MEANINGS)} Some usual ones are date, round, table, pair 1, pair 2, score, score 1, "
            f"score 2, name, partner, opponents, winners, losers and caller; {IGNORE} leaves a column out."
        )
