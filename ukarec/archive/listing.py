"""What `archive list` says of each game."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from ukarec.archive.revisions import REVISION
from ukarec.archive.selection import Selection
from ukarec.facts.seats import WIN


def listing(selection: Selection) -> Iterator[dict[str, Any]]:
    """From the derived rows alone, with aliases applied."""
    people = selection.people.by_spelling
    rows = selection.archive.execute(
        f"""SELECT game, id, date, event, round, rules, game.hands, finished, errors, findings,
            (SELECT count(*) FROM revision WHERE revision.game = game.game AND kind = '{REVISION}'),
            seat, side, spelling, result, points_for
        FROM game JOIN seat USING (game) WHERE {selection.chosen} ORDER BY game"""
    )
    for about, group in groupby(rows, itemgetter(slice(11))):
        game, identifier, date, event, round_, rules, hands, finished, errors, findings, revisions = about
        seats = sorted((row[11:] for row in group), key=lambda row: "NESW".index(row[0]))
        score = {side: points for _, side, _, _, points in seats}
        yield {
            "game": game,
            "id": identifier,
            "date": date,
            "event": event,
            "round": round_,
            "rules": rules,
            "players": {seat: spelling and people[spelling].label for seat, _, spelling, _, _ in seats},
            "score": None if None in score.values() else score,
            "winner": next((side for _, side, _, result, _ in seats if result == WIN), None),
            "finished": bool(finished),
            "hands": hands,
            "valid": not errors,
            "findings": findings,
            "revisions": revisions,
        }
