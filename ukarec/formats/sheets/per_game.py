"""A row per game: the players and the final score."""

from collections.abc import Iterator

from ukarec.formats.sheets.cells import says_nothing
from ukarec.formats.sheets.draft import Draft, parse_text
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.header import SCORE_KINDS
from ukarec.formats.sheets.sheet import Sheet


def drafts(sheet: Sheet) -> Iterator[Draft]:
    kind = next(filter(sheet.header.has_scores, SCORE_KINDS))
    score_fields = [field for field in sheet.header.columns if field.startswith(kind)]
    rows = [row for row in sheet.body() if not sheet.is_total(row)]
    last_game = max((row.line for row in rows if not sheet.is_remark(row)), default=0)
    for row in rows:
        if sheet.is_remark(row) and (row.line > last_game or row.filled[0].startswith("#")):
            sheet.leave_out_remark(row)
        elif sheet.leave_out_bye(row):
            continue
        elif sheet.is_remark(row):
            draft = Draft(sheet, [row])
            message = "This row has one cell, where a game needs players and a score. Start a remark with #."
            draft.refuse(message, sheet.place(row))
            yield draft
        elif sheet.names_in(row) or not all(says_nothing(sheet.own(row, field)) for field in score_fields):
            yield _game(sheet, row, kind)
        else:
            sheet.leave_out_remark(row)


def _game(sheet: Sheet, row: Row, kind: str) -> Draft:
    draft = Draft(sheet, [row])
    draft.read_occasion()
    draft.read_players()
    draft.record["notes"] = draft.record["notes"] or draft.value(row, "notes", parse_text)
    if not draft.score_fields(kind) and not sheet.has(kind):
        message = f"The rules have {len(draft.rules.sides)} sides, and not every side has a score. Check --rules."
        draft.refuse(message, sheet.place(row))
    if sheet.own(row, spare := f"{kind} {len(draft.rules.sides) + 1}"):
        message = "There are more scores than sides. Check --rules, or pick each side's score with --column."
        draft.refuse(message, sheet.place(row, spare))
    score = draft.scores(row, kind)
    place = draft.places[None, "final"] = draft.score_place(row, kind, score)
    if len(score) == len(draft.rules.sides):
        draft.record["final_score"] = score
    elif score and draft.readable:
        message = "Not every side has a score, so the result is unknown. Fill in the rest, with 0 for none."
        draft.report("malformed", "warning", message, place)
    if draft.readable and not any(draft.players.values()) and not sheet.names_in(row) and not sheet.own(row, "date"):
        message = "This row has scores but no players. Name them or, if it adds up the rows above, label it Total."
        draft.refuse(message, place)
    return draft
