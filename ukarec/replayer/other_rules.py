"""Look for nearby rules under which a game has no errors: a wrong rule set is likelier than ten reneges."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ukarec.engine.table import table_for
from ukarec.model import limits
from ukarec.model.cards import NOBODY
from ukarec.model.errors import UkarecError
from ukarec.model.rules import KEYS, PRESETS, Rules, setting_text
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.ledger import Ledger

# Each candidate may replay the whole game. This many moves allow for the most hands, ordinarily played.
_MOST_MOVES = 30 * limits.HANDS
_USUAL_TARGETS = (5, 7, 10, 11, 15, 21)


class OtherRules(NamedTuple):
    """Rules that fit, and how to ask for them: a preset's name, or `key=value`."""

    change: str
    rules: Rules


def _one_change(rules: Rules, key: str, value: Any) -> Iterator[OtherRules]:
    with suppress(UkarecError):
        changed = rules.changed(**{key: value})
        if changed != rules:
            yield OtherRules(f"{key}={setting_text(value)}", changed)


def other_presets(rules: Rules) -> list[OtherRules]:
    """The presets for as many players, other than these rules."""
    presets = [OtherRules(name, Rules.of(name)) for name in PRESETS]
    return [other for other in presets if other.rules.players == rules.players and other.rules != rules]


@lru_cache(maxsize=64)
def _neighbours(rules: Rules) -> tuple[OtherRules, ...]:
    found = other_presets(rules)
    for key, (_, choices, _) in KEYS.items():
        found += [other for value in choices if key != "players" for other in _one_change(rules, key, value)]
    return tuple(found)


def _other_endings(replay: Replay) -> Iterator[OtherRules]:
    """The end of the game that the table seems to have played to."""
    rules = replay.game.rules
    if any(finding.code in ("hand_after_game_end", "wrong_final_score") for finding in replay.findings):
        scored = sum(bool(hand.counted and any(hand.counted)) for hand in replay.hands)
        for key, value in (*(("target", target) for target in _USUAL_TARGETS), ("deals", scored or None)):
            for other in _one_change(rules, key, value):
                if Replay(replay.game.model_copy(update={"rules": other.rules})).finished:
                    yield other


def _other_scoring(replay: Replay) -> Iterator[OtherRules]:
    """The score tables that the table seems to have used."""
    rules = replay.game.rules
    tables = {"score": list(rules.score), "score_alone": list(rules.score_alone)}
    for hand in replay.hands:
        if len(hand.readings) == 1 and hand.written and hand.written != hand.computed:
            [reading] = hand.readings
            makers = hand.written[table_for(rules).side_of[reading.maker]]
            if reading.lone_defender != NOBODY and not makers:
                yield from _one_change(rules, "score_lone_defender", max(hand.written))
            else:
                tables["score_alone" if reading.alone else "score"][reading.tricks] = makers or -max(hand.written)
    for key, values in tables.items():
        # A table that pays less for more tricks is a slip, not a house rule.
        if values == sorted(values) and 0 not in values:
            yield from _one_change(rules, key, values)


def _has_error(hand: HandReplay) -> bool:
    return any(finding.severity == "error" for finding in hand.findings)


def rules_that_fit(replay: Replay) -> list[OtherRules]:
    """Each preset, and each change of one key, under which all of a game's errors vanish."""
    game = replay.game
    if replay.valid or sum(len(hand.moves) for hand in game.hands) > _MOST_MOVES:
        return []
    faulty = next(filter(_has_error, replay.hands), None)

    def fits(rules: Rules) -> bool:
        # Most candidates fail on the first faulty hand, which is cheaper than the whole game.
        table, changed = table_for(rules), game.model_copy(update={"rules": rules})
        if faulty and not faulty.record.ruling and _has_error(HandReplay(table, changed, faulty.record, faulty.number)):
            return False
        ledger = Ledger(table, changed)
        for number, record in enumerate(game.hands, 1):
            ledger.enter(hand := HandReplay(table, changed, record, number))
            if _has_error(hand):
                return False
        return all(finding.severity != "error" for finding in ledger.close())

    candidates = dict.fromkeys([*_neighbours(game.rules), *_other_endings(replay), *_other_scoring(replay)])
    return [other for other in candidates if fits(other.rules)]
