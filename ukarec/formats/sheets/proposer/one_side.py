"""Rows that are each one player's or one side's."""

from collections import Counter
from collections.abc import Collection

from ukarec.formats.sheets.mapping import Shape
from ukarec.formats.sheets.mapping.meanings import IGNORE, UNEXPLAINED
from ukarec.formats.sheets.proposer.columns import COUNT, NAMES, PAIRS, SCORES, SeenColumn, are_teams, having
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, WHO
from ukarec.formats.sheets.reader.cells import plain, scores_in, side_of_seat
from ukarec.formats.sheets.reader.titles import ENTRANTS
from ukarec.model.rules import Rules

_COUNTABLE = (*FIGURES, "mark", "table", "partner", "opponents", "against", "outcome", "won", "loners", "caller")
_OF_A_RESULT = (*FIGURES, "outcome", "won")


def has_one_side(columns: list[SeenColumn], rules: Rules) -> bool:
    who = [column for column in having(columns, *WHO) if not column.labels]
    roles, sides = Counter(column.role for column in who), {column.side for column in who} - {""}
    if roles["seat"] or roles["match"] or len(sides) > 1 or any("side" in one.labels for one in columns):
        return False
    if having(columns, "opponents") or any(one.labels.keys() & {"name", "part"} for one in columns):
        return True
    if not having(columns, *_OF_A_RESULT, "won by") and (roles["team"] or roles["pair"]) and not sides:
        return True
    scores = [one for one in having(columns, *FIGURES) if not one.labels and (one.number or one.side)]
    teams = having(who, "team")
    has_two_players = roles["player"] > 2 or (
        roles["player"] == 2 and (rules.players == 2 or 2 in (len(scores), roles["partner"]))
    )
    has_two_teams = len({one.words for one in teams}) < len(teams) or any(one.number for one in teams)
    return bool(who) and not (sides or has_two_players or has_two_teams or roles["name"] > 1 or roles["pair"] > 1)


def is_titled_card(columns: list[SeenColumn], titled: Collection[str]) -> bool:
    """Whether the rows name no entrant of their own, and a title such as `Team: Owls` does."""
    own = [one for one in having(columns, *WHO) if one.role != "partner" and one.kind != COUNT]
    return not own and not set(titled).isdisjoint(ENTRANTS)


def arrange(columns: list[SeenColumn], rules: Rules, titled: Collection[str]) -> tuple[Shape, list[str]]:
    if _lists_teams(columns):
        return "teams", []
    owner = set(titled) & set(ENTRANTS) if is_titled_card(columns, titled) else set()
    for column in (one for one in having(columns, "side") if owner and one.kind == COUNT):
        column.role = "score"
    for column in having(columns, "id") if not having(columns, "rules") else ():
        # An id that rows share is their game's. One for each row would keep a game's rows apart.
        is_shared = len(set(column.filled)) < len(column.filled)
        is_in_the_way = having(columns, "table", "game", "opponents") or any(
            one is not column for one in having(columns, "id")
        )
        column.role = ("id" if having(columns, "game") else "game") if is_shared else IGNORE if is_in_the_way else "id"
    _name_the_entrant(columns, rules)
    _count_numbered_columns(columns)
    _name_the_opponents(columns, "team name" in owner)
    _name_the_figures(columns)
    meanings, labels = {one.meaning for one in columns} | owner, {kind for one in columns for kind in one.labels}
    roles = {one.role for one in columns}
    # Partners' cards are tables apart, so each player's figures are their own.
    shape = "cards" if "name" in owner else _shape(columns, meanings, labels, roles)
    lacks = [] if meanings & {"name", "pair", "team name"} or "name" in labels else ["name"]
    if shape == "player" and "opponents" in roles and not meanings & {"partner", "team name", "side"}:
        lacks.append("partner")
    if not any(one.meaning not in (UNEXPLAINED, IGNORE, "row total") for one in having(columns, *_OF_A_RESULT)):
        lacks.append("score")
    is_placed = (
        set(titled) - set(ENTRANTS)
        or labels
        or roles & {"opponents", "date", "event", "week", "round", "table", "game"}
    )
    if not is_placed and not meanings & {"own score", "paired score"}:
        lacks.append("round")
    return shape, lacks


def _shape(columns: list[SeenColumn], meanings: set[str], labels: set[str], roles: set[str]) -> Shape:
    is_at_a_table = bool(roles & {"table", "game"})
    if "opponents" in labels:
        return "cross table" if _halves_agree(columns) else "home and away"
    if "paired score" in meanings:
        return "pair"
    if "own score" in meanings or labels & {"name", "part"}:
        return "cards"
    if "name" in meanings:
        has_company = meanings & {"partner", "opponents", "opponent 1"} or (
            meanings & {"team name", "side"} and is_at_a_table
        )
        return "player" if has_company or "hand" in labels else "cards"
    return "pair" if is_at_a_table or "opponents" in roles else "cards"


def _halves_agree(columns: list[SeenColumn]) -> bool:
    """Whether at least half of a cross table's meetings have the same result in both of their cells."""
    down = next((one.cells for one in columns if one.meaning in ("pair", "team name")), [])
    results = {
        (plain(name), plain(column.labels["opponents"])): [
            part.strip() for part in found[0].replace(":", "-").split("-")
        ]
        for column in columns
        if "opponents" in column.labels
        for name, cell in zip(down, column.cells, strict=False)
        if (found := scores_in(cell))
    }
    both = [score == results[two, one][::-1] for (one, two), score in results.items() if (two, one) in results]
    return sum(both) * 2 >= len(both)


def _lists_teams(columns: list[SeenColumn]) -> bool:
    teams, players = having(columns, "team"), having(columns, "name", "partner", "player", "pair")
    if not teams and len(players) > 1 and players[0].role == "pair":
        teams, players = players[:1], players[1:]
    others = [one for one in columns if one.role and one not in (*teams, *players)]
    has_figures = any(not one.role and one.kind in (COUNT, SCORES) for one in columns)
    has_more = has_figures or any(one.role not in ("notes", "id", "section", IGNORE) for one in others)
    if not teams or has_more or sum(1 + (one.kind == PAIRS) for one in players) < 2:
        return False
    for team in teams:
        team.meaning = "id" if team.kind == COUNT and len(teams) > 1 else "team name"
    for number, player in enumerate(players, 1):
        player.meaning = f"player {number}"
    return True


def _name_the_entrant(columns: list[SeenColumn], rules: Rules) -> None:
    for column in having(columns, "player"):
        column.role, column.number = "partner" if column.number == 2 else "name", 0
    for column in having(columns, "name", "surname", "partner"):
        column.meaning = column.role
    wholes = [one for one in having(columns, "side", "pair", "team") if not one.labels]
    names = having(columns, "name")
    plays_alone = rules.players < 4 and having(columns, "opponents", "table", "game")
    if names and not having(columns, "partner") and (names[0].kind == PAIRS or plays_alone):
        wholes.insert(0, names.pop(0))
    # A team with a number and a name goes by whichever its opponents do.
    by_number = any(one.kind == COUNT for one in having(columns, "opponents")) and not having(columns, "number")
    for column in sorted(wholes, key=lambda one: (one.kind == COUNT) != by_number):
        is_a_team = names or column.pinned or (len(rules.sides[0]) > 1 and are_teams([column]))
        meaning = "team name" if is_a_team else "pair"
        column.meaning = UNEXPLAINED if any(one.meaning == meaning for one in wholes) else meaning
    for column in having(columns, "side of", "team") if names and not having(columns, "partner") else ():
        # Where players are now in one of two teams and now in the other, those are only the table's sides.
        teams_of = set(zip(names[0].cells, column.cells, strict=True))
        is_a_side = len(set(column.filled)) == 2 and len(teams_of) > len(set(names[0].cells)) and not column.pinned
        column.meaning = (
            "side" if is_a_side or (column.role == "side of" and _has_two_sides(column)) else column.meaning
        )
    for column in having(columns, "side of") if having(columns, "partner") or not names else ():
        column.meaning = IGNORE if _has_two_sides(column) else UNEXPLAINED


def _has_two_sides(column: SeenColumn) -> bool:
    return len(set(map(side_of_seat, column.filled))) <= 2


def _count_numbered_columns(columns: list[SeenColumn]) -> None:
    """Numbered or repeated columns are a game's hands, if the row has one game, and otherwise rounds."""
    countable = [one for one in having(columns, *_COUNTABLE) if not one.labels and not one.side]
    repeats, seen = Counter((one.role, one.words) for one in countable), Counter[object]()
    for column in countable:
        if not column.number and repeats[key := (column.role, column.words)] > 1:
            seen[key] += 1
            column.number = seen[key]
    scores = [one for one in having(countable, *_OF_A_RESULT) if one.number]
    tables = [one for one in having(countable, "table") if one.number and not one.is_told]
    # At a drive, a card may call each round a table.
    for column in tables if len(tables) > 2 and not scores and not any(one.labels for one in columns) else ():
        column.role, column.is_guessed = "score", True
        scores.append(column)
    shared = {one.role for one in columns if not one.labels and (not one.number or one.role == "opponents")}
    has_one_meeting = "opponents" in shared and (len(having(columns, "opponents")) == 1 or "name" in shared)
    if (
        len(scores) == 2
        and has_one_meeting
        and not any(one.number for one in having(columns, "table", "partner", "mark", "caller"))
    ):
        scores[0].side, scores[1].side = "1", "2"
        return
    has_one_game = {"name"} <= shared and shared & {"partner", "team"} and shared & {"opponents", "table"}
    is_of_hands = (has_one_game and any(one.role in FIGURES for one in scores)) or any(
        "hand" in one.labels for one in columns
    )
    for column in (one for one in countable if one.number and (len(scores) > 1 or is_of_hands)):
        if not is_of_hands:
            column.labels, column.number = {"game" if "round" in shared else "round": str(column.number)}, 0
        elif column.role != "opponents":
            column.labels = {"hand": str(column.number)}


def _name_the_opponents(columns: list[SeenColumn], is_a_teams: bool) -> None:
    teams = [one for one in columns if one.meaning == "team name"]
    are_numbered = any(one.kind == COUNT for one in teams) or having(columns, "number", "against")
    for column in having(columns, "opponents"):
        beside = [one for one in having(columns, "opponents") if (one.labels, one.kind) == (column.labels, column.kind)]
        if column.kind == COUNT and not are_numbered and not column.is_told:
            column.role, column.is_guessed = "against", bool(column.labels)
        elif len(beside) == 2:
            column.meaning = f"opponent {beside.index(column) + 1}"
        elif column.pinned or ((teams or is_a_teams) and column.kind != PAIRS and not having(columns, "partner")):
            column.meaning = "opposing team"
        else:
            column.meaning = "opponents"


def _name_the_figures(columns: list[SeenColumn]) -> None:
    """Beside a row's several games, a figure that they share is their total, and a result is the match's."""
    has_games = any(one.labels.keys() - {"hand"} for one in having(columns, *_OF_A_RESULT))
    roles = ("score", "final score", "points", "total", "against", "mark", "caller", "outcome", "won", "won by")
    for column in (one for role in roles for one in having(columns, role)):
        if "hand" in column.labels:
            column.meaning = f"hand {column.labels['hand']} {'score' if column.role in FIGURES else 'mark'}"
        elif has_games and not column.labels:
            is_a_sum = column.role == "total" or (column.role in FIGURES and not having(columns, "total"))
            column.meaning = "row total" if is_a_sum else UNEXPLAINED
        elif column.role == "against" or (column.role in FIGURES and column.side == "2"):
            column.meaning = "score against"
        elif column.role in FIGURES:
            others = [
                one for one in having(columns, *FIGURES) if one.labels == column.labels and one.meaning == "score"
            ]
            column.meaning = UNEXPLAINED if others and not column.is_told else column.pinned or "score"
        elif column.role == "outcome" and column.kind == COUNT and not having(columns, *FIGURES):
            column.meaning = "score"
        elif column.role in ("outcome", "won") or column.kind in NAMES:
            column.meaning = column.role
