"""A line per game: the sides, and how it came out. A line with only one side is a tally."""

import re
from collections.abc import Iterator

from ukarec.formats.entry import Place
from ukarec.formats.sheets import cells
from ukarec.formats.sheets.draft import Draft, ReadingContext
from ukarec.formats.sheets.grid import Uncalculated
from ukarec.formats.sheets.header import PER_PAIR, SCORE_KINDS
from ukarec.formats.sheets.lines import SheetLine
from ukarec.formats.sheets.results import ResultClaims, is_unplayed, read_stated_result
from ukarec.formats.sheets.sides import read_sides
from ukarec.model.errors import Suggestion
from ukarec.model.names import is_bye

_VOID = re.compile(r"(?i)\b(?:void|cancel|annul|disqualif|practice|friendly\W*$|ignore|duplicate)|(?:not|n.t) count")


def drafts(reading: ReadingContext, lines: list[SheetLine]) -> Iterator[Draft]:
    is_higher_first = _has_higher_first(lines)
    for line in lines:
        kind = _score_kind(line)
        # A template's unused rows have no names, and at most a 0 or a formula for a score.
        written = (line.text(name) for name in line.columns if name.startswith(kind))
        if line.names or not all(
            cells.says_nothing(text) or text == "0" or isinstance(text, Uncalculated) for text in written
        ):
            yield _game(Draft(reading, [line]), line, kind, is_higher_first)


def _score_kind(line: SheetLine) -> str:
    """The first kind of score that every side has, or else that one has."""
    has = line.has
    whole = (kind for kind in SCORE_KINDS if has(kind) or has(f"{kind} N") or (has(f"{kind} 1") and has(f"{kind} 2")))
    return next(whole, "") or next((kind for kind in SCORE_KINDS if has(f"{kind} 1") or has(f"{kind} 2")), "score")


def _has_higher_first(lines: list[SheetLine]) -> bool:
    """Whether several scores are written like `10-7`, and none like `7-10`."""
    texts = (line.row.cell(line.columns.get("score", line.columns.get("score 1"))) for line in lines)
    scores = [
        re.findall("[0-9]+", score) for text in texts for score in cells.scores_in(cells.verdict_in(text).figures)
    ]
    return len(scores) > 2 and all(int(one) >= int(two) for one, two in scores)


def keep_as_tally(outcome: ResultClaims, score: dict[str, int]) -> None:
    """Points with no opponents are a whole night's, unless something ties them to one game."""
    draft, line = outcome.draft, outcome.draft.lines[0]
    is_a_game = any(map(line.text, ("round", "table", "game", "partner")))
    draft.keep_as(("tally" if is_a_game else "total") if score or line.text("total") else "fixture", score)
    if draft.kind != "fixture":
        what = "one game" if is_a_game else "a whole night"
        message = (
            f"Each score is taken as one side's points from {what}. With no opponents, nobody is known to have won."
        )
        draft.assume(message, line.place())
    if outcome.winners or "against" in line.given:
        place = line.place("total" if line.has("total") else "score 1")
        message = "Wins, losses and points against are not read without the opponents ({}). Add an Opponent column."
        draft.reading.notes.omit("warning", message, place)


def _game(draft: Draft, line: SheetLine, kind: str, is_higher_first: bool) -> Draft:
    draft.read_occasion()
    read_sides(draft)
    if notes := draft.record.get("notes") or draft.value(line, "notes", cells.parse_text):
        draft.record["notes"] = notes
    header, sides, outcome = line.table.header, draft.rules.sides, ResultClaims(draft)
    some = {side: f"{kind} {n}" for n, side in enumerate(sides, 1) if line.has(f"{kind} {n}") and not line.has(kind)}
    fields = draft.score_fields(kind) or some
    if line.text(spare := f"{kind} {len(sides) + 1}"):
        message = "There are more scores than sides. Check the rules, or say which column is each side's score."
        draft.refuse(message, line.place(spare), offer=Suggestion("column"))
    elif not line.has(kind) and ((line.has(f"{kind} N") and not fields) or len(sides) > len(fields) > 1):
        message = f"The rules have {len(sides)} sides, and not every side has a score."
        draft.refuse(message, line.place(), offer=Suggestion("rules"))
    _read_words(outcome, line, kind, fields)
    score = _read_score(outcome, line, kind, fields)
    is_winners = header.words(line.columns.get(f"{kind} 1")).startswith("winn")
    is_higher_first |= not fields and header.has_winners and header.puts_side_2_first(line.columns.get(kind))
    if score and (is_higher_first or is_winners):
        score = _with_winners_first(outcome, score, line.place(fields.get(sides[0], kind)), is_winners)
    draft.places["final"] = line, draft.score_field(kind, score)
    if draft.readable:
        _settle(outcome, line, score, [line.text(name) for name in fields.values() or [kind]])
    return draft


def _read_words(outcome: ResultClaims, line: SheetLine, kind: str, fields: dict[str, str]) -> None:
    header, sides = line.table.header, outcome.draft.rules.sides
    own = {"outcome": sides[0], "outcome 2": sides[1]} if header.layout == PER_PAIR else {}
    for name, side in (own | {name: side for side, name in fields.items()}).items():
        outcome.read_words(line, name, side)
    if not fields:
        outcome.read_words(line, kind, None)
    for name in ("won by", "outcome", "ended by"):
        if name not in own:
            outcome.read_winner(line, name)
    if header.has_winners and not outcome.words & {"drawn", "unplayed"}:
        heading = line.heading("pair 1" if line.has("pair 1") else "player 1")
        outcome.winners.setdefault(sides[0], (line.place(next(iter(fields.values()), kind)), heading))


def _read_score(outcome: ResultClaims, line: SheetLine, kind: str, fields: dict[str, str]) -> dict[str, int]:
    draft = outcome.draft
    sides, target = draft.rules.sides, draft.rules.target
    is_one_number = not fields and cells.whole_number(line.text(kind)) is not None
    if is_one_number and draft.kind == "bye":
        return dict.fromkeys(filter(draft.label, sides), draft.value(line, kind, cells.parse_number) or 0)
    if is_one_number and len(outcome.winners) == 1 and target:
        points = draft.value(line, kind, cells.parse_number) or 0
        message = f"A single score under {target} is taken as the losers', and any other as the winners'."
        draft.assume(message, line.place(kind))
        return {side: points for side in sides if (side in outcome.winners) == (points >= target)}
    score = draft.scores(line, kind, fields)
    if not (outcome.is_over(score) and min(score.values())):
        outcome.read_remark(line, "notes")
    return score


def _with_winners_first(outcome: ResultClaims, score: dict[str, int], place: Place, is_headed: bool) -> dict[str, int]:
    """Scores that are the winners' and the losers', by their headings or by habit, go to the sides that those are."""
    draft, (first, *_, last) = outcome.draft, outcome.draft.rules.sides
    if is_headed and not outcome.winners and len(set(score.values())) > 1:
        draft.refuse("The row does not show which side had the winning score. Name it in a Winner column.", place)
    elif len(outcome.winners) == 1 and (is_headed or len(score) == 2):
        high = first if is_headed else max(score, key=score.__getitem__)
        if high not in outcome.winners and outcome.winners.keys() <= {first, last}:
            draft.assume("The winners' score is taken to be written first, whichever side they are.", place)
            return {last if side == first else first: points for side, points in score.items()}
    return score


def _settle(outcome: ResultClaims, line: SheetLine, score: dict[str, int], written: list[str]) -> None:
    draft, place = outcome.draft, outcome.draft.place("final")
    named = sum(map(bool, map(draft.label, draft.rules.sides)))
    if draft.kind == "bye" or (
        named == 1 and ("bye" in outcome.words or any(is_bye(line.text(name)) for name in ("notes", "table")))
    ):
        draft.keep_as("bye", score)
    elif not line.has("pair 2") and line.table.header.layout == PER_PAIR:
        keep_as_tally(outcome, score)
        if line.text("table"):
            draft.warn(
                "This table does not have one row for each side, so the opponents are not known.", line.place("table")
            )
    elif named and is_unplayed(outcome, score, written):
        draft.keep_as("fixture", {})
        if all(re.search(r"\(\d\d?\)$", draft.label(side)) for side in draft.rules.sides):
            message = "With no score this is taken as not yet played. If the brackets hold scores, give them columns."
            draft.warn(message, place)
        if score:
            draft.assume("A game with no points to either side is taken as not yet played.", place)
    elif not line.names and not line.row.cell(line.columns.get("date")):
        draft.refuse(
            "This row has scores but no players. Name them or, if it adds up the rows above, label it Total.", place
        )
    else:
        _settle_a_game(outcome, line, score)


def _settle_a_game(outcome: ResultClaims, line: SheetLine, score: dict[str, int]) -> None:
    draft, place = outcome.draft, outcome.draft.place("final")
    for name in ("pair 1", "pair 2") if not draft.states_rules and line.names else ():
        if line.has(name) and not line.text(name) and not all(map(draft.label, draft.rules.sides)):
            message = "Nobody is named for this side, so its result counts for nobody. Name them, or write ?."
            draft.report("malformed", "warning", message, line.place(name))
    for name in ("notes", "ended by"):
        if _VOID.search(line.text(name)) and not draft.states_rules:
            draft.warn(
                "This game is counted, despite the remark. If it should not be, delete its row.", line.place(name)
            )
    if score:
        draft.record["final_score" if len(score) == len(draft.rules.sides) else "partial_score"] = score
    if line.text("awarded to"):
        read_stated_result(draft)
    else:
        outcome.settle(score, place)
    if "partial_score" in draft.record and "result" not in draft.record and draft.readable:
        message = "Not every side has a score, so the result is unknown. Fill in the rest, with 0 for none."
        draft.report("malformed", "warning", message, place)
