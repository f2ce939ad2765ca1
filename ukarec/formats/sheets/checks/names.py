"""Names that look like slips for others, or like more than a name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ukarec.formats.sheets.checks.doubles import entrants_of, night_of
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.names import SHORTEST_NICKNAME, look_alike, name_letters

_MOST_CANDIDATES = 20
_SEED = re.compile(r"^(?:#\d+|[(\[]\d+[)\]]) | ?[(\[]#?\d+[)\]]$")
_STAND_IN = re.compile(r"(?i)(.+?)[ ,(]+(?:(?:sub\w*\.?|in|playing|standing in) )?(?:for|replacing|instead of) .+")


def _neighbourhood(name: str) -> Iterator[str]:
    """Two names that are near share one of these."""
    letters = name_letters(name)
    yield from (letters[:index] + letters[index + 1 :] for index in range(len(letters)))
    yield letters
    yield letters[:SHORTEST_NICKNAME] + "..."


def likely_slips(occasions: Mapping[str, list[object]]) -> dict[str, str]:
    """The name that each rare name is probably a slip for. `occasions` has the round or game of each appearance.

    Two names that appear on one occasion are two people.
    """
    index: defaultdict[str, list[str]] = defaultdict(list)
    seen = {name: set(places) for name, places in occasions.items()}
    # A seed or a score beside a name makes another name of it.
    slips = {name: bare for name in occasions if (bare := _SEED.sub("", name)) != name and bare in occasions}
    for name in sorted(occasions, key=lambda name: -len(occasions[name])):
        count, keys = len(occasions[name]), list(_neighbourhood(name))
        for other in dict.fromkeys(other for key in keys for other in index[key][:_MOST_CANDIDATES]):
            is_rare = count * 3 <= len(occasions[other]) or (count == 1 and len(occasions[other]) > 1)
            alike = name_letters(name) == name_letters(other) or (is_rare and count <= 2 and look_alike(name, other))
            if alike and name_letters(name) and seen[name].isdisjoint(seen[other]):
                slips[name] = other
                break
        else:
            for key in keys:
                index[key].append(name)
    return slips


def report_near_misses(drafts: Sequence[Draft]) -> None:
    """Point out a rare name that is nearly a regular's. No other row settles it, so it stays as written."""
    occasions: defaultdict[str, list[object]] = defaultdict(list)
    for draft in drafts:
        is_timed = "round" in draft.record or draft.kind == "total"
        occasion = (*night_of(draft), draft.record.get("round")) if is_timed else draft
        for name in entrants_of(draft).values():
            occasions[name].append(occasion)
    slips = likely_slips(occasions)
    for draft in drafts if slips else ():
        for seat, name in entrants_of(draft).items():
            if name in slips:
                message = f"{quoted(name)} may be a slip for {slips[name]}. It is kept as written."
                draft.report("doubtful_name", "warning", message, draft.place(seat))


def report_odd_names(drafts: Sequence[Draft], notes: Notes) -> None:
    """`Zed for Di` is one more player, and two names under Team may be a pub's."""
    seen, tables = set(), set()
    for draft in drafts:
        for seat, name in draft.players.items():
            if name and name not in seen and (found := _STAND_IN.fullmatch(name)):
                message = (
                    f"{quoted(name)} is kept as written, as one more player. "
                    f"If {found[1]} stood in, write {found[1]}, or {found[1]} (sub) for a guest."
                )
                notes.add("doubtful_name", "warning", message, draft.place(seat))
            seen.add(name)
        line = draft.lines[0]
        if line.table not in tables and re.search(r"(?i)team|^home$|^away$", line.heading("pair 1")) and draft.names():
            message = "Two names under Team, Home or Away are taken as two players. If they are a team's name, say so."
            notes.assume(message, line.place("pair 1"), Suggestion("team"))
        tables.add(line.table)
