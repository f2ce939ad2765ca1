"""Results that look wrong: a score that ends no game, a remark beside one, or a row that does not add up."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.reader.cells import verdict_in, whole_number
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.model.errors import Suggestion, quoted

_VOID = re.compile(r"(?i)\b(?:void|cancel|annul|disqualif|practice|friendly\W*$|ignore|duplicate)|(?:not|n.t) count")
#: Where nobody named the rules, a game to this many is as likely as Uka's.
_USUAL_TARGET = 10
#: What clubs give for a win and for a draw.
_SCALES = ((2, 1), (1, 0), (3, 1), (1, 0.5))


def report_short_scores(drafts: Sequence[Draft], options: ReadOptions, notes: Notes) -> None:
    """A few games that stop short are likely slips. Many are the club's way, which is said once."""
    scored = [
        one for one in drafts if "final_score" in one.record and not (one.record.get("hands") or "result" in one.record)
    ]
    if not scored or not (target := scored[0].rules.target) or options.called_on_time:
        return
    target = target if options.rules else min(target, _USUAL_TARGET)
    short = [one for one in scored if max(one.record["final_score"].values()) < target]
    if len(short) > 1 and len(short) * 2 > len(scored):
        message = (
            f"Most games stop short of {target}, so nobody has won them. If the side ahead wins, set the club's games "
            "to be called on time, or say that the higher score wins. Otherwise give the rules that were played."
        )
        notes.add("short_score", "warning", message, short[0].place("final"), _as_match_scores(short[0]))
        return
    for draft in short:
        score = "-".join(map(str, draft.record["final_score"].values()))
        remark = f" The remark {quoted(draft.record['notes'])} decides nothing." if draft.record.get("notes") else ""
        message = (
            f"At {score} nobody has reached {target}, so nobody has won.{remark} Correct it, or write {score} (time)."
        )
        draft.report("short_score", "warning", message, draft.place("final"))


def _as_match_scores(draft: Draft) -> Suggestion | None:
    table = draft.lines[0].table
    scores = [
        one for one in table.mapping.columns if re.fullmatch("score(?: [12]| reversed)?", one.meaning) and not one.of
    ]
    told = tuple(f"{table.plainest_key(one.at)}=match {one.meaning}" for one in scores)
    return Suggestion("column", told) if told and table.layout.shape == "game" else None


def report_remarks(drafts: Sequence[Draft]) -> None:
    """A remark in prose decides nothing, so one that may have been meant to is shown."""
    for draft in drafts:
        line, remark = draft.lines[0], draft.record.get("notes")
        if draft.kind == "fixture" and remark and not verdict_in(remark).words:
            message = (
                f"There is no result, and the remark {quoted(remark)} decides nothing. "
                "If a side forfeited, write forfeit as its score."
            )
            draft.report("not_read", "warning", message, line.place("notes"))
        elif draft.kind == "fixture" and all(re.search(r"\(\d\d?\)$", draft.label(side)) for side in draft.rules.sides):
            message = "With no score this is taken as not yet played. If the brackets hold scores, give them columns."
            draft.warn(message, draft.place("final"))
        for name in ("notes", "ended by") if draft.kind == "game" else ():
            if _VOID.search(line.text(name)):
                draft.warn(
                    "This game is counted, despite the remark. If it should not be, delete its row.", line.place(name)
                )
    games, fixtures = [one for one in drafts if one.kind == "game"], [one for one in drafts if one.kind == "fixture"]
    if len(games) == len(fixtures) > 1 and all(
        one.lines[0].number + 1 == two.lines[0].number and not two.names()
        for one, two in zip(games, fixtures, strict=True)
    ):
        message = "Every second row has no score, and is taken as a fixture. If those are partners, write Ann & Bob."
        games[0].warn(message, fixtures[0].place(fixtures[0].rules.sides[0]))


def report_row_totals(drafts: Sequence[Draft], notes: Notes) -> None:
    """Check the rows that have several rounds or nights: each one's total, and that they are not running totals."""
    rows: defaultdict[Row, list[tuple[Draft, SheetLine]]] = defaultdict(list)
    for draft in drafts:
        for line in (
            one for one in draft.lines if one.table.layout.groups and one.table.layout.shape in ("cards", "player")
        ):
            rows[line.row].append((draft, line))
    rising, records = [], []
    for parts in rows.values():
        (draft, first), cells = parts[0], [verdict_in(line.text("score")) for _, line in parts]
        points, written = [whole_number(cell.figures or "0") for cell in cells], whole_number(first.text("row total"))
        if written is not None:
            first.take("row total")
        if not any(cell.figures for cell in cells):
            words = Counter(
                word for _, line in parts for name in ("score", "outcome") for word in verdict_in(line.text(name)).words
            )
            records += [(draft, first, words, written)] * (written is not None)
        elif None not in points:
            own = list(filter(None, points))
            rising += [own == sorted(own) and own[-1] > own[1] and written != sum(own)] if len(own) > 2 else []
            if written is not None and written != sum(own):
                message = f"This total is {written}, but the row adds up to {sum(own)}, which is used. Correct one."
                draft.warn(message, first.place("row total"))
    if len(rising) > 3 and all(rising):
        message = "Every row keeps rising, as running totals do, but is added up. Write each round's own points."
        draft.warn(message, first.place("score"))
    _report_totals_of_results(records, notes)


def _report_totals_of_results(records: list[tuple[Draft, SheetLine, Counter[str], int | None]], notes: Notes) -> None:
    """A total beside W, L and D is checked by the scale that fits the most rows."""
    if not records:
        return
    win, draw = max(
        _SCALES,
        key=lambda scale: sum(scale[0] * n["won"] + scale[1] * n["drawn"] == total for _, _, n, total in records),
    )
    message = (
        f"The totals are checked as {win} for a win and {draw} for a draw. The club's match points rank the players."
    )
    notes.assume(message, records[0][1].place("row total"))
    for draft, line, counts, total in records:
        if total != (right := win * counts["won"] + draw * counts["drawn"]) and not counts["bye"]:
            draft.warn(
                f"This total is {total}, but the row's results, which are used, give {right:g}.",
                line.place("row total"),
            )
