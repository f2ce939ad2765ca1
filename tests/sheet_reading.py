"""Read a made-up file as the commands would."""

import io

from ukarec.checked import check
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source
from ukarec.rules import Rules


def source_of(data):
    return Source("input", io.BytesIO(data.encode() if isinstance(data, str) else data))


def checked(data, rules="euchre", **options):
    rules = Rules.of(rules) if isinstance(rules, str) else rules
    return [check(entry) for entry in read_source(source_of(data), ReadOptions(rules, **options))]


def only(data, rules="euchre", **options):
    (result,) = checked(data, rules, **options)
    return result


def slips(*results):
    """Each finding as `code severity cell`, or with its line when it has no cell."""
    return [f"{f.code} {f.severity} {f.cell or f.line}" for result in results for f in result.findings]


def points_by_pair(result):
    game = result.entry.game
    return {" & ".join(sorted(map(game.seat_label, side))): points for side, points in result.replay.score.items()}
