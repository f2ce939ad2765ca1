"""A line per game: the sides, and how it came out."""

from collections.abc import Iterator

from ukarec.formats.grids.grid import Uncalculated
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.cards import keep_as_tally
from ukarec.formats.sheets.reader.draft import Draft, ReadingContext
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.results import ResultClaims, is_unplayed, read_stated_result
from ukarec.formats.sheets.reader.sides import read_sides
from ukarec.model.errors import Suggestion
from ukarec.model.names import is_bye

_OF_THE_WINNERS = ("score winners first", "winning score", "losing score")


def drafts(reading: ReadingContext, lines: list[SheetLine]) -> Iterator[Draft]:
    for line in lines:
        # A template's unused rows have no names, and at most a 0 or a formula for a score.
        written = (line.text(name) for name in line.columns if name.startswith("score"))
        if line.names or not all(
            cells.says_nothing(text) or text == "0" or isinstance(text, Uncalculated) for text in written
        ):
            yield _game(Draft(reading, [line]), line)


def _game(draft: Draft, line: SheetLine) -> Draft:
    draft.read_occasion()
    read_sides(draft)
    if notes := draft.record.get("notes") or draft.value(line, "notes", cells.parse_text):
        draft.record["notes"] = notes
    sides, outcome = draft.rules.sides, ResultClaims(draft)
    some = {side: f"score {n}" for n, side in enumerate(sides, 1) if line.has(f"score {n}") and not line.has("score")}
    fields = draft.score_fields("score") or some
    if line.text(spare := f"score {len(sides) + 1}"):
        message = "There are more scores than sides. Check the rules, or say which column is each side's score."
        draft.refuse(message, line.place(spare), offer=Suggestion("column"))
    elif not line.has("score") and ((line.has("score N") and not fields) or len(sides) > len(fields) > 1):
        message = f"The rules have {len(sides)} sides, and not every side has a score."
        draft.refuse(message, line.place(), offer=Suggestion("rules"))
    _read_words(outcome, line, fields)
    if not fields and draft.kind == "bye" and cells.whole_number(line.text("score")) is not None:
        score = dict.fromkeys(filter(draft.label, sides), draft.value(line, "score", cells.parse_number) or 0)
    else:
        score = draft.scores(line, "score", fields)
    names = list(fields.values()) or ["score"]
    if score and draft.kind != "bye" and line.meaning(names[0]) in _OF_THE_WINNERS:
        score = _given_to_the_winners(outcome, score, names[0])
    draft.places["final"] = line, draft.score_field("score", score)
    for name in ("won by", "outcome", "outcome 1", "outcome 2"):
        outcome.report_unknown_word(line, name, is_needed=not outcome.is_over(score))
    if draft.readable:
        _settle(outcome, line, score, list(map(line.text, names)))
    return draft


def _read_words(outcome: ResultClaims, line: SheetLine, fields: dict[str, str]) -> None:
    sides = outcome.draft.rules.sides
    for number, side in enumerate(sides, 1):
        outcome.read_words(line, f"outcome {number}", side)
        outcome.read_words(line, fields.get(side, ""), side)
    if not fields:
        outcome.read_words(line, "score", None)
    for name in ("won by", "outcome", "ended by"):
        outcome.read_winner(line, name)
    outcome.read_note(line)
    if line.table.layout.first_side_won and not outcome.words & {"drawn", "unplayed"}:
        outcome.is_winner_by_column = not outcome.winners
        place = line.place(next(iter(fields.values()), "score"))
        outcome.winners.setdefault(sides[0], (place, outcome.draft.label(sides[0])))


def _given_to_the_winners(outcome: ResultClaims, score: dict[str, int], name: str) -> dict[str, int]:
    """A score that was read as if the first side won."""
    draft, (first, *_, last) = outcome.draft, outcome.draft.rules.sides
    if not outcome.winners and len(set(score.values())) > 1:
        message = "The row does not show which side had the winning score. Name it in a Winner column."
        draft.refuse(message, draft.lines[0].place(name))
    if list(outcome.winners) == [last]:
        if draft.lines[0].meaning(name) == "score winners first":
            draft.assume(
                "The winners' score is taken to be first, whichever side they are.", draft.lines[0].place(name)
            )
        return {last if side == first else first: points for side, points in score.items()}
    return score


def _settle(outcome: ResultClaims, line: SheetLine, score: dict[str, int], written: list[str]) -> None:
    draft, place = outcome.draft, outcome.draft.place("final")
    named = sum(map(bool, map(draft.label, draft.rules.sides)))
    is_a_bye = "bye" in outcome.words or any(is_bye(line.text(name)) for name in ("notes", "table"))
    if draft.kind == "bye" or (named == 1 and is_a_bye):
        draft.keep_as("bye", score)
    elif line.table.layout.shape != "game" and not (line.has("pair 2") or line.has("team name 2")):
        own = {side: points for side, points in score.items() if draft.label(side)}
        keep_as_tally(outcome, own, {side: score[side] for side in score.keys() - own.keys()})
        if line.text("table") or line.meaning("score 1") == "paired score":
            message = "This game does not have one row for each side, so the opponents are not known."
            draft.warn(message, line.place("table"))
    elif named and is_unplayed(outcome, score, written):
        draft.keep_as("fixture", {})
        if score:
            draft.assume("A game with no points to either side is taken as not yet played.", place)
    elif not line.names and not line.row.cell(line.columns.get("date")):
        message = "This row has scores but no players. Name them or, if it adds up the rows above, label it Total."
        draft.refuse(message, place)
    else:
        _settle_a_game(outcome, line, score)


def _settle_a_game(outcome: ResultClaims, line: SheetLine, score: dict[str, int]) -> None:
    draft, place = outcome.draft, outcome.draft.place("final")
    for number, side in enumerate(draft.rules.sides, 1) if not draft.states_rules and line.names else ():
        name = f"pair {number}" if line.has(f"pair {number}") else f"team name {number}"
        if line.has(name) and not line.text(name) and not draft.label(side):
            message = "Nobody is named for this side, so its result counts for nobody. Name them, or write ?."
            draft.report("malformed", "warning", message, line.place(name))
    if score:
        draft.record["final_score" if len(score) == len(draft.rules.sides) else "partial_score"] = score
    if line.text("awarded to"):
        read_stated_result(draft)
    elif line.table.layout.higher_wins and len(score) > 1 and not (outcome.winners or outcome.reason):
        top = [side for side in score if score[side] == max(score.values())]
        draft.record["result"] = (
            {"reason": "drawn", "winner": None} if top[1:] else {"reason": "reported", "winner": top[0]}
        )
    else:
        outcome.settle(score, place)
    if "partial_score" in draft.record and "result" not in draft.record and draft.readable:
        message = "Not every side has a score, so the result is unknown. Fill in the rest, with 0 for none."
        draft.report("malformed", "warning", message, place)
