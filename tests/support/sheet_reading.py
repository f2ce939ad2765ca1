"""Read a made-up file as the commands would."""

import io

from ukarec.analysis.validation import check
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.sheets import proposal_for
from ukarec.formats.source import Source
from ukarec.model.rules import Rules


def source_of(data):
    return Source("input", io.BytesIO(data.encode() if isinstance(data, str) else data))


def checked(data, rules="euchre", **options):
    rules = Rules.of(rules) if isinstance(rules, str) else rules
    return [check(entry) for entry in read_source(source_of(data), ReadOptions(rules, **options))]


def questions(data, rules="euchre", **options):
    source, given = source_of(data), ReadOptions(Rules.of(rules) if isinstance(rules, str) else rules, **options)
    return proposal_for(source, given).questions


def answered(data, rules="euchre", picks=(), **options):
    """With each question answered in turn: by the choice at the next of `picks`, or else by the likeliest."""
    given, picks = ReadOptions(Rules.of(rules) if isinstance(rules, str) else rules, **options), list(picks)
    for _ in range(10):
        if not (asked := proposal_for(source_of(data), given).questions):
            return [check(entry) for entry in read_source(source_of(data), given)]
        given = given.answered(asked[0].choices[picks.pop(0) if picks else 0].answer)
    raise AssertionError(f"Asked again and again: {asked[0]}")


def only(data, rules="euchre", **options):
    (result,) = checked(data, rules, **options)
    return result


def slips(*results):
    """Each warning or error as `code severity cell`, or with its line when it has no cell."""
    return [
        f"{f.code} {f.severity} {f.cell or f.line}" for one in results for f in one.findings if f.severity != "note"
    ]


def notes(*results):
    return [f"{f.code} {f.cell or f.line}" for one in results for f in one.findings if f.severity == "note"]


def points_by_pair(result):
    game = result.entry.game
    return {" & ".join(sorted(map(game.seat_label, side))): points for side, points in result.replay.score.items()}


def told(result):
    """A record in a line, such as `round 1: Aces=Ann & Bob 10*, Cy & (Guest) 7`. The star marks the winners."""
    game, replay = result.entry.game, result.replay
    score = game.final_score or game.partial_score or (replay.score if game.hands else {})
    labels = {"round": game.round, "table": game.table, "game": game.game_number}
    about = [game.kind * (game.kind != "game"), game.result and game.result.reason, game.date, game.event]
    about += [f"{word} {value}" for word, value in labels.items() if value is not None]
    sides = []
    for side in game.rules.sides:
        players = [game.players[seat] for seat in side if game.players[seat]]
        names = " & ".join(player if isinstance(player, str) else f"({player.name})" for player in players)
        if who := "=".join(filter(None, [game.teams and side in game.teams and game.teams[side].label, names])):
            sides.append(who + f" {score.get(side)}" * (side in score) + "*" * (side == replay.winner))
    return ": ".join(filter(None, [" ".join(filter(None, about)), ", ".join(sides)]))
