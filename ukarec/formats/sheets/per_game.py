"""A row per game: the players and the final score."""

from collections.abc import Iterator

from ukarec.errors import quoted
from ukarec.formats.entry import Place
from ukarec.formats.sheets.cells import says_nothing, split_pair
from ukarec.formats.sheets.draft import Draft, parse_text
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.header import SCORE_KINDS
from ukarec.formats.sheets.seating import seat_or_side
from ukarec.formats.sheets.sheet import Sheet
from ukarec.formats.sheets.vocabulary import heading_words
from ukarec.names import name_key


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
        _check_winner(draft, row, score, place)
    elif score and draft.readable:
        message = "Not every side has a score, so the result is unknown. Fill in the rest, with 0 for none."
        draft.report("malformed", "warning", message, place)
    if draft.readable and not any(draft.players.values()) and not sheet.names_in(row) and not sheet.own(row, "date"):
        message = "This row has scores but no players. Name them or, if it adds up the rows above, label it Total."
        draft.refuse(message, place)
    return draft


def _check_winner(draft: Draft, row: Row, score: dict[str, int], place: Place) -> None:
    """Many write the winners' score first, whichever side they are, and that must not hand the win to the losers."""
    sheet, header = draft.sheet, draft.sheet.header
    if "result" in draft.record or not draft.readable:
        return
    if (text := sheet.own(row, "won by")) and heading_words(header.headings[header.columns["won by"]]) != "team":
        seats = {name_key(name): seat for seat, name in draft.players.items() if name}
        named = [seats.get(name_key(name)) for name in split_pair(text)]
        winners = "".join(filter(None, named)) if all(named) else seat_or_side(draft, text)
        place = sheet.place(row, "won by")
    else:
        first = header.columns.get("pair 1", header.columns.get("player 1"))
        text = "" if first is None else header.headings[first]
        winners = draft.rules.sides[0] if heading_words(text).startswith("winn") else None
    sides = {draft.rules.side_of(seat) for seat in winners or ""}
    if len(sides) > 1:
        message = f"The winners, {quoted(text)}, are not partners in this row. Put partners next to each other."
        draft.refuse(message, place, "rows_disagree")
    elif sides and score[sides.pop()] < max(score.values()):
        message = (
            f"The side named as winning ({quoted(text)}) has the lower score. "
            "Correct one, or write the scores in the same order as the sides."
        )
        draft.refuse(message, place, "rows_disagree")
