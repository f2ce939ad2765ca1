"""A player's or a side's own figures: points, and won, lost or drawn, against opponents who are not named."""

from collections.abc import Iterator

from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.draft import Draft, ReadingContext
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.results import ResultClaims
from ukarec.formats.sheets.reader.sides import read_side, take_out_byes
from ukarec.model.names import is_bye


def drafts(reading: ReadingContext, lines: list[SheetLine]) -> Iterator[Draft]:
    for line in lines:
        if line.names or cells.whole_number(line.text("score")):
            yield _card(Draft(reading, [line]), line)


def _card(draft: Draft, line: SheetLine) -> Draft:
    side, outcome = draft.rules.sides[0], ResultClaims(draft)
    draft.read_occasion()
    draft.record |= {"seats_known": False, "notes": draft.value(line, "notes", cells.parse_text)}
    draft.seat(side[0], draft.value(line, "name", cells.parse_name), line, "name")
    # A partner has a card of their own.
    line.take("partner")
    read_side(draft, side, "", line.has("name"))
    take_out_byes(draft)
    draft.places["final"] = line, "score"
    for name in ("score", "outcome"):
        outcome.read_words(line, name, side)
    outcome.report_unknown_word(line, "outcome", is_needed=not line.text("score"))
    score = draft.scores(line, "score", {side: "score"})
    if not draft.label(side) and draft.kind != "bye":
        draft.refuse(
            "This row has points but no name. Name it or, if it adds up the rows, label it Total.", line.place()
        )
    elif "bye" in outcome.words or any(is_bye(line.text(name)) for name in ("partner", "table", "notes")):
        draft.keep_as("bye", score)
    elif draft.readable:
        against = draft.scores(line, "score", {draft.rules.sides[1]: "score against"})
        keep_as_tally(outcome, score, against)
        if (
            loners := draft.value(line, "loners", cells.parse_number, "warning")
        ) is not None and draft.kind != "fixture":
            draft.record["loners"] = {side[0]: loners} if loners >= 0 else None
    return draft


def keep_as_tally(outcome: ResultClaims, score: dict[str, int], against: dict[str, int]) -> None:
    """Points with no opponents are a whole night's, unless something ties them to one game."""
    draft, line = outcome.draft, outcome.draft.lines[0]
    is_a_game = any(map(line.text, ("round", "table", "game", "partner"))) or bool(outcome.winners or against)
    is_played = score or outcome.winners or line.text("score")
    draft.keep_as(("tally" if is_a_game else "total") if is_played else "fixture", score)
    if against and (own := draft.record["partial_score"]):
        own |= against
    if draft.kind == "tally":
        outcome.settle_a_tally(score | against)
    if draft.kind != "fixture":
        what = "one game" if is_a_game else "a whole night"
        draft.assume(f"Each figure is taken as one entrant's own, from {what}, with no opponents.", line.place())
