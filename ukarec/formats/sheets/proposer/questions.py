"""Try a mapping on a table's first rows, and put what is still open as a question about its first game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ukarec.formats.entry import Place, ReadOptions
from ukarec.formats.sheets.mapping import SheetMapping, TableMapping
from ukarec.formats.sheets.mapping.meanings import IGNORE_TABLE, UNEXPLAINED
from ukarec.formats.sheets.proposer.columns import titles_of
from ukarec.formats.sheets.proposer.scores import are_of_hands, share_of_endings
from ukarec.formats.sheets.proposer.stated import told_text
from ukarec.formats.sheets.proposer.vocabulary import wording_of
from ukarec.formats.sheets.reader import read_tables
from ukarec.formats.sheets.reader.cells import plain, side_of_seat, whole_number
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.findings import ANSWER_NEEDED, Finding
from ukarec.model.record import UNPLAYED_KINDS

_ROWS_TRIED, _CELLS_TRIED, _MOST_CHOICES = 48, 1_500, 4
#: How well a record fits, out of 1. A game that is plainly over is the best sign that the columns are right.
_FIT = {"game": 0.62, "tally": 0.7, "total": 0.7, "bye": 0.7, "fixture": 0.4}
_HIGHEST_SCORE = 150
_OPPOSITES = {
    "score 1": "score 2", "score": "score reversed", "points 1": "points 2", "points": "points reversed",
    "running score 1": "running score 2", "match score 1": "match score 2", "match score": "match score reversed",
}  # fmt: skip
_OF_THE_LOSERS = {
    "winners": "losers", "winning team": "losing team", "winning score": "losing score",
    **{f"winner {n}": f"loser {n}" for n in "123"},
}  # fmt: skip


class AnswerChoice(NamedTuple):
    label: str
    #: The amendment that gives this answer.
    answer: Suggestion


class SheetQuestion(NamedTuple):
    """The likeliest of its `choices` is first. Until one is made, no game of its `table` is counted."""

    text: str
    why: str
    place: Place
    choices: list[AnswerChoice]
    table: TableMapping | None = None

    @property
    def finding(self) -> Finding:
        message = f"{self.why} {self.text} The likeliest answer: {self.choices[0].label}."
        line, cell = self.place
        return Finding(ANSWER_NEEDED, "error", message, line=line, cell=cell, suggestion=self.choices[0].answer)


class TrialReading:
    """What a table's first rows give under a mapping."""

    def __init__(self, table: SheetTable, mapping: TableMapping, options: ReadOptions) -> None:
        rows = table.rows[: max(min(_ROWS_TRIED, _CELLS_TRIED // len(mapping.columns)), 8)]
        self.mapping, self.table = mapping, replace(table, mapping=mapping, rows=rows)
        whole = SheetMapping(date_order=options.date_order or "dmy", teams=options.teams)
        self.drafts = read_tables([self.table], whole, options, Notes())
        self.rules = options.fallback_rules

    @property
    def scores(self) -> list[tuple[int, int]]:
        finals = (sorted(draft.record.get("final_score", {}).values()) for draft in self.drafts if draft.readable)
        return [(final[-1], final[-2]) for final in finals if final]

    @property
    def fit(self) -> float:
        """From 0 to 1: how many records read cleanly, with results that a game could have."""
        sound = [
            draft
            for draft in self.drafts
            if draft.readable
            and (_partners_who_differ(draft) or all(one.code != "rows_disagree" for one in draft.findings))
        ]
        if not sound or any(top > _HIGHEST_SCORE for top, _ in self.scores[:1]):
            return 0
        games = [draft for draft in sound if draft.kind == "game"]
        of_a_game = _FIT["game"] + (1 - _FIT["game"]) * self._plausibility(games)
        is_mostly_played = len(games) * 4 > len(sound)
        return sum(of_a_game if one.kind == "game" or is_mostly_played else _FIT[one.kind] for one in sound) / len(
            self.drafts
        )

    def _plausibility(self, games: Sequence[Draft]) -> float:
        if hands := [hand for game in games for hand in game.record.get("hands", ())]:
            points = [(*hand["points"].values(), 0)[:2] for hand in hands if hand.get("points")]
            is_told = any("score_after" in hand or "tricks" in (hand.get("summary") or ()) for hand in hands)
            are_fair = are_of_hands([(one, two) for one, two in points]) and len(points) * 2 > len(hands)
            return 0.9 * (are_fair or (is_told and not points))
        # League points, which are only ever 0, 1 or 2, say less than the score that earned them.
        if len(self.scores) > 5 and len(set(self.scores)) <= 2 and max(self.scores)[0] <= 3:
            return 0.3
        if self.scores:
            return max(
                share_of_endings(self.scores, self.rules),
                0.4 * (self.table.layout.higher_wins or not self.rules.target),
            )
        is_decided = any("result" in game.record for game in games)
        return is_decided * (0.3 if self.table.layout.first_side_won else 0.6)

    @property
    def fullness(self) -> float:
        """How many of the records that were played are games with every side's names and points."""
        played = [draft for draft in self.drafts if draft.kind not in UNPLAYED_KINDS]
        games = (draft for draft in played if draft.readable and draft.kind == "game")
        return sum(len(_points(one)) > 1 and all(map(one.label, one.rules.sides)) for one in games) / max(
            len(played), 1
        )

    @property
    def first(self) -> Draft | None:
        """The first record that shows who won, or else the first at all."""
        readable = [draft for draft in self.drafts if draft.readable]
        return next((draft for draft in readable if _winner(draft)), readable[0] if readable else None)


def _points(draft: Draft) -> dict[str, int]:
    record = draft.record
    hands = [hand.get("points") or {} for hand in record.get("hands", ())]
    summed = {side: sum(hand.get(side, 0) for hand in hands) for side in draft.rules.sides if any(hands)}
    after = record["hands"][-1].get("score_after") if hands else None
    return dict(record.get("final_score") or record.get("partial_score") or after or summed)


def _winner(draft: Draft) -> str | None:
    points = _points(draft)
    ahead = [side for side in points if points[side] == max(points.values())]
    stated: str | None = draft.record.get("result", {}).get("winner")
    return stated or (ahead[0] if len(ahead) == 1 < len(points) else None)


def what_happened(draft: Draft, asks: bool) -> str:
    """`Ana & Bo beat Cy & Di, 10-7`, or the words that follow `did` in a question."""
    points, winner, sides = _points(draft), _winner(draft), draft.rules.sides
    labels = {
        side: draft.label(side) or f"the {word} side"
        for side, word in zip(sides, ("first", "second", "third"), strict=False)
    }
    if draft.kind != "game":
        own = f"{'score' if asks else 'scored'} {points[sides[0]]}" if sides[0] in points else ""
        did = own or (("win" if asks else "won") if winner == sides[0] else "lose" if asks else "lost")
        when = {"tally": "in one game", "total": "in a whole night"}.get(draft.kind, "without playing")
        names = " & ".join(draft.names_on(sides[0])) or labels[sides[0]]
        place = next((f" ({key} {draft.record[key]})" for key in ("round", "event") if key in draft.record), "")
        return f"{names} {did} {when}{place}"
    order = sorted(sides, key=lambda side: side != winner)
    score = "-".join(str(points.get(side, "?")) for side in order)
    if len(points) == 1:
        score = f"with {max(points.values())} to {labels[next(iter(points))]}"
    verb = "beat" if winner else "play" if asks else "played"
    return f"{labels[order[0]]} {verb} {' and '.join(labels[side] for side in order[1:])}" + f", {score}" * bool(points)


def with_meanings(mapping: TableMapping, changes: dict[str, str]) -> TableMapping:
    """With each meaning changed for another, and that one for it."""
    both = changes | {new: old for old, new in changes.items()}
    columns = (one.model_copy(update={"meaning": both.get(one.meaning, one.meaning)}) for one in mapping.columns)
    return mapping.model_copy(update={"columns": tuple(columns)})


def rivals(mapping: TableMapping) -> Iterator[TableMapping]:
    """The readings that the cells cannot tell from this one: the other winner, and other partners."""
    meanings = {column.meaning for column in mapping.columns}
    if mapping.shape in ("game", "hand"):
        yield with_meanings(
            mapping, _OF_THE_LOSERS if meanings & {"winners", "winning team", "winner 1"} else _OPPOSITES
        )
    elif "score against" in meanings:
        yield with_meanings(mapping, {"score": "score against"})
    if "side 2 player 2" in meanings:
        yield with_meanings(mapping, {"side 1 player 2": "side 2 player 1"})


def answer_for(table: SheetTable, mapping: TableMapping) -> Suggestion:
    """The amendments under which a table has this mapping."""
    titles = titles_of(mapping.columns)
    # One that is left unexplained despite a usual heading must be said to be.
    told = (
        one
        for one, title in zip(mapping.columns, titles, strict=True)
        if one.meaning != UNEXPLAINED or wording_of(title)
    )
    return Suggestion("column", tuple(f"{table.plainest_key(one.at)}={told_text(one)}" for one in told))


def reading_question(table: SheetTable, trials: Sequence[TrialReading], why: str) -> SheetQuestion:
    """Ask whether the first of some trials is right, with the others as the answers if it is not."""
    first = trials[0].first
    assert first
    choices = {what_happened(first, False): AnswerChoice("Yes", answer_for(table, trials[0].mapping))}
    for trial in (one for one in trials[1:] if one.drafts):
        same_row = [one for one in trial.drafts if one.readable and one.lines[0].number == first.lines[0].number]
        if (other := next(iter(same_row), trial.first)) and len(choices) < _MOST_CHOICES:
            said = what_happened(other, False)
            is_same = said in choices and len(trial.drafts) < len(trials[0].drafts) and other.kind == "game"
            label = "Yes, but the columns that are not understood are no games" if is_same else f"No: {said}"
            choices.setdefault(said + "!" * is_same, AnswerChoice(label, answer_for(table, trial.mapping)))
    left_out = Suggestion("column", (f"{table.key(table.mapping.columns[0].at)}={IGNORE_TABLE}",))
    line = first.lines[0].number
    where = f" of {quoted(table.worksheet)}" if table.prefix else ""
    text = f"Row {line}{where}: did {what_happened(first, True)}?"
    answers = [*choices.values(), AnswerChoice("No: these are not results", left_out)]
    return SheetQuestion(text, why, table.place(line), answers, trials[0].mapping)


def _partners_who_differ(draft: Draft) -> list[SheetLine]:
    sides = defaultdict[object, list[SheetLine]](list)
    for line in draft.lines:
        pair = frozenset(plain(line.text(name)) for name in ("name", "partner"))
        sides[pair if line.has("partner") else side_of_seat(line.text("team name"))].append(line)
    return next(
        (own for own in sides.values() if len({whole_number(one.text("score")) for one in own} - {None}) > 1), []
    )


def own_points_question(table: SheetTable, trial: TrialReading) -> SheetQuestion | None:
    """A few partners who disagree are slips. Many keep their own points, as with a bonus for going alone."""
    if trial.mapping.shape != "player" or trial.table.layout.hand_numbers:
        return None
    differing = list(filter(None, map(_partners_who_differ, trial.drafts)))
    if not differing or len(differing) * (2 if len(differing) == 1 else 7) < len(trial.drafts):
        return None
    own = with_meanings(trial.mapping, {"score": "own score"}).model_copy(update={"shape": "cards"})
    one, two = differing[0][:2]
    text = (
        f"Row {one.number}: {one.text('name')} has {one.text('score')}, and partner {two.text('name')} has "
        f"{two.text('score')}. Does each player keep their own points?"
    )
    choices = [
        AnswerChoice("Yes", answer_for(table, own)),
        AnswerChoice("No: partners score the same, and those are slips", answer_for(table, trial.mapping)),
    ]
    return SheetQuestion(text, "Partners have different points.", table.place(one.number), choices, own)
