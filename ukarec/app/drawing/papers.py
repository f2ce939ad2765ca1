"""A draw as it is shown and printed: its rounds, where each entrant goes, tally cards and brackets."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ukarec.app.drawing.entrants import shown
from ukarec.app.drawing.progress import MatchNow
from ukarec.app.drawing.records import day_of, remark_on, round_title
from ukarec.archive.competitions import Competition, place_key
from ukarec.draws.knock_out import THIRD_PLACE, Bracket
from ukarec.draws.rounds import Pairing, entrants_in, sitters_of, tables_of
from ukarec.draws.schedule import EventState, knock_out_of, knock_out_rounds
from ukarec.model.names import name_key

#: How the match at a place in a round stands.
Matches = Callable[[int, Pairing], MatchNow]
_BLANK_ROUNDS = 12


def unplayed(competition: Competition) -> Matches:
    return lambda number, pairing: MatchNow(number, pairing, competition.games_a_match, {})


class MatchLine(NamedTuple):
    match: MatchNow
    names: list[str]
    #: Its section, or its stage if that is not the round's.
    remark: str
    day: str
    is_postponed: bool
    #: Each side's players, or its squad.
    players: list[list[str]]

    @property
    def table(self) -> int:
        return self.match.pairing.table or 0


class RoundSheet(NamedTuple):
    number: int
    title: str
    day: str
    lines: list[MatchLine]
    sitting_out: list[str]

    @property
    def by_name(self) -> list[tuple[str, int | None]]:
        """Each entrant in alphabetical order, with their table if they have one."""
        seats = [(entrant, line.table) for line in self.lines for entrant in line.match.pairing.entrants]
        return sorted([*seats, *((name, None) for name in self.sitting_out)], key=lambda seat: name_key(seat[0]))


def match_line(competition: Competition, match: MatchNow) -> MatchLine:
    pairing, place = match.pairing, place_key(match.round, match.pairing.table)
    played_on = next((game.stored.day for game in match.games.values()), None)
    entered = competition.entered
    return MatchLine(
        match,
        [" & ".join(side) for side in pairing.sides],
        remark_on(pairing, competition.rounds[match.round - 1]),
        played_on or day_of(competition, match.round, pairing.table),
        place in competition.postponed and not match.games,
        [
            [shown(one) for label in side if label in entered for one in entered[label].players]
            for side in pairing.sides
        ],
    )


def round_sheet(competition: Competition, number: int, matches: Matches) -> RoundSheet:
    drawn = competition.rounds[number - 1]
    lines = [match_line(competition, matches(number, pairing)) for pairing in tables_of(drawn)]
    return RoundSheet(
        number, round_title(number, drawn[0].stage), day_of(competition, number), lines, sitters_of(drawn)
    )


class TallyLine(NamedTuple):
    """All but the round is empty until it is drawn."""

    round: int
    table: str = ""
    partner: str = ""
    opponents: str = ""


def _tally_line(number: int, pairing: Pairing, entrant: str) -> TallyLine:
    if pairing.table is None:
        return TallyLine(number, "–", opponents="Sitting out")
    own, other = pairing.sides if entrant in pairing.sides[0] else pairing.sides[::-1]
    return TallyLine(number, str(pairing.table), " & ".join(name for name in own if name != entrant), " & ".join(other))


def tally_cards(competition: Competition, first: int = 1) -> dict[str, list[TallyLine]]:
    """For each who is here, in alphabetical order, with a line to fill in for each round that is not yet drawn."""
    cards: dict[str, list[TallyLine]] = {name: [] for name in sorted(competition.present, key=name_key)}
    for number, drawn in enumerate(competition.rounds[first - 1 :], first):
        for pairing, entrant in ((one, entrant) for one in drawn for entrant in one.entrants if entrant in cards):
            cards[entrant].append(_tally_line(number, pairing, entrant))
    form, drawn_so_far = competition.form, len(competition.rounds)
    open_ended = 0 if form.is_known_ahead else _BLANK_ROUNDS if form.changes_partners else len(cards).bit_length()
    blank = [TallyLine(number) for number in range(drawn_so_far + 1, (form.rounds or open_ended) + 1)]
    return {name: [*lines, *blank] for name, lines in cards.items()}


class BracketBox(NamedTuple):
    #: An empty name is a place that is not yet decided.
    names: list[str]
    match: MatchNow | None = None


class BracketView(NamedTuple):
    title: str
    #: Each round's name and matches.
    columns: list[tuple[str, list[BracketBox]]]


def _columns(bracket: Bracket, matches: dict[Pairing, MatchNow]) -> Iterator[tuple[str, list[BracketBox]]]:
    size, turn = len(bracket.lines[0]), 0
    while size > 1:
        line = bracket.lines[turn] if turn < len(bracket.lines) else [None] * size
        played = bracket.played[turn] if turn < len(bracket.played) else []
        playing, tables, boxes = entrants_in(played), iter(played), []
        for two in zip(line[::2], line[1::2], strict=True):
            if not playing.isdisjoint(two) and (table := next(tables, None)):
                boxes.append(BracketBox(table.entrants, matches[table]))
            else:
                boxes.append(
                    BracketBox([name or ("Bye" if turn < len(bracket.played) and any(two) else "") for name in two])
                )
        yield bracket.stage(size), boxes
        size, turn = size // 2, turn + 1


def brackets(competition: Competition, now: EventState, matches: Matches) -> list[BracketView]:
    """`now` has the latest round among its past, played or not."""
    if not (rounds := knock_out_rounds(now.past)):
        return []
    numbered = enumerate(now.past, 1)
    at = {table: matches(number, table) for number, drawn in numbered for table in tables_of(drawn) if table.stage}
    found = knock_out_of(competition.form, now).brackets(rounds, set(now.entrants))
    views = [BracketView(one.title or "Knock-out", list(_columns(one, at))) for one in found if one.played]
    third = [BracketBox(table.entrants, match) for table, match in at.items() if table.stage == THIRD_PLACE]
    return [*views, BracketView(THIRD_PLACE, [("", third)])] if third else views
