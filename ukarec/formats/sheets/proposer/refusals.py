"""Why a table's headings are not enough, and when no guess is worth making."""

from ukarec.formats.sheets.mapping.meanings import UNEXPLAINED
from ukarec.formats.sheets.proposer.arranging import DECIDING, Arrangement
from ukarec.formats.sheets.proposer.clues import has_games
from ukarec.formats.sheets.proposer.columns import COUNT, NAMES, PAIRS, having
from ukarec.formats.sheets.proposer.vocabulary import FIGURES
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding, malformed

_OF_STANDINGS = {"played", "won", "wins", "lost", "losses", "p", "pld", "gp", "w", "l"}
_SECOND_PLAYERS = ["side 1 player 2", "side 2 player 2"]
_LACKS = {
    "pair 1": "the first side",
    "pair 2": "the second side",
    "score 1": "the first side's score",
    "score 2": "the second side's score",
    "side 1 player 2": "the first side's second player",
    "side 2 player 2": "the second side's second player",
    "name": "whose row it is",
    "partner": "the partner",
    "score": "the score",
}


def is_nearly_usual(usual: Arrangement) -> bool:
    """Whether its headings have too many of a score sheet's words to be anything else."""
    who = having(usual.columns, "side", "pair", "name", "partner", "player", "seat", "opponents")
    names = sum(1 + (one.kind == PAIRS) for one in who if one.kind != COUNT)
    sided = [one for one in having(usual.columns, *FIGURES) if one.side or one.number]
    is_told = any(one.is_told and one.role in DECIDING for one in usual.columns)
    is_of_hands = len(having(usual.columns, "dealer", "caller", "trump", "tricks")) > 1
    return names >= 3 or is_told or is_of_hands or (usual.shape == "game" and len(sided) == 2)


def is_our_export(usual: Arrangement) -> bool:
    """The standings that ukarec itself writes have a column for each night, as a club's own grid does."""
    return {"place", "match points"} <= {
        one.words for one in usual.columns if not one.is_told
    } and usual.shape != "game"


def is_standings(usual: Arrangement) -> bool:
    counts = {one.words for one in usual.columns if one.kind == COUNT and not one.is_told}
    return is_our_export(usual) or (
        not usual.is_usual and not has_games(usual.columns) and len(counts & _OF_STANDINGS) > 1
    )


def lacks_players(usual: Arrangement) -> bool:
    """Whether it names too few players, and has no other column of names."""
    is_short = usual.lacks and set(usual.lacks) <= {"partner", *_SECOND_PLAYERS}
    has_more = any(not one.role and one.kind in NAMES for one in usual.columns) or having(usual.columns, "name")[1:]
    return bool(is_short and not has_more)


def odd_headings(usual: Arrangement) -> str:
    odd = list(dict.fromkeys(quoted(one.title) for one in usual.columns if one.title and not one.role))
    return f"Headings not understood: {listed(odd[:8])}." if odd else ""


def why_unsure(table: SheetTable, usual: Arrangement) -> str:
    if not table.headings:
        return "There are no headings."
    if usual.lacks == ["round"] and not odd_headings(usual):
        return "Nothing shows which game or night these points are from."
    return odd_headings(usual) or "The headings can be read in more than one way."


def refusal(table: SheetTable, usual: Arrangement) -> Finding:
    place = table.place(table.line)
    if usual.lacks == _SECOND_PLAYERS:
        message = "A game has only two players here. Add the others or, if the games were for two, say so."
        return malformed(message, *place, Suggestion("rule", ("players=2",)))
    if is_standings(usual):
        message = "These look like standings, which do not show the games. Give the games that they sum up."
        return malformed(message, *place)
    what = "A score sheet needs columns for who played, and for the winner or a score that a game can have."
    if usual.lacks and is_nearly_usual(usual):
        lacks = listed(_LACKS.get(one, one) for one in usual.lacks)
        what = f"This looks like a score sheet, but it has no column for {lacks}."
    if spare := [one.source.column for one in usual.columns if one.is_told and one.meaning == UNEXPLAINED]:
        what += f" The meaning of column {listed(spare)} is another column's too, or does not fit the rest."
    message = f"{odd_headings(usual)} {what} Add what is missing, or say what each column means."
    return malformed(message.strip(), *place, Suggestion("column"))
