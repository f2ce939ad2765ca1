"""The rules as one frozen value, and the presets."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from ukarec.model import limits
from ukarec.model.cards import COMPASS, SIX_SEATS
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted


class Key(NamedTuple):
    """A rule key: what it means, and its choices or else its kind (`count`, `points` or `table`)."""

    meaning: str
    choices: tuple[Any, ...] = ()
    kind: str = "choice"


_FLAG = (False, True)
KEYS = {
    "deck": Key("Cards in the deck, without the joker: the lowest is a 9, 8 or 7.", (24, 28, 32)),
    "joker": Key("A joker is added as the highest trump.", _FLAG),
    "joker_up": Key(
        "A turned-up joker: the dealer at once names trump, or it counts as a spade and the bidding is as usual.",
        ("dealer_names", "spade"),
    ),
    "players": Key(
        "Players at the table. Four play in pairs and six in threes; two or three each play for themselves.",
        (2, 3, 4, 6),
    ),
    "call_needs": Key(
        "What a player must hold to make a suit trump: nothing, a card printed with it, or that or the left bower.",
        ("nothing", "natural", "natural_or_left"),
    ),
    "dealer_exempt": Key("call_needs does not apply to the dealer's own pick-up in round one.", _FLAG),
    "name_turned_down": Key("The turned-down suit may be named in round two.", _FLAG),
    "no_trump": Key("No trump may be called in round two.", _FLAG),
    "all_pass": Key(
        "When round two reaches the dealer: may pass (the next or the same player deals), must name a suit, "
        "must take the turn-up, or must do one of those two.",
        ("redeal_next", "redeal_same", "stick", "pick_up", "name_or_pick_up"),
    ),
    "discard_turn_up": Key("The dealer may discard the turn-up itself.", _FLAG),
    "go_alone": Key("A maker who has a partner may play alone.", _FLAG),
    "partner_order_alone": Key("The dealer's partner who orders in round one plays alone.", _FLAG),
    "defend_alone": Key("When a defender may play alone.", ("off", "vs_loner", "any")),
    "loner_lead": Key("Who leads first when the maker is alone.", ("left_of_dealer", "left_of_loner")),
    "farmer": Key(
        "Three 9s or three 10s (clean), or any three 9s and 10s (mixed), may be swapped for the kitty.",
        ("off", "clean", "mixed"),
    ),
    "no_face_redeal": Key(
        "A player with no face card, ace or trump must (automatic) or may (on_claim) have the hand dealt again.",
        ("off", "automatic", "on_claim"),
    ),
    "partners_best": Key("A lone maker's partner may give one card, and the maker discards one.", _FLAG),
    "target": Key("Points that win the game, or null for none.", kind="count"),
    "deals": Key("Scored hands in a game, or null. Setting it clears target.", kind="count"),
    "score": Key("Points by the makers' tricks, 0 to 5. A minus goes to the defenders.", kind="table"),
    "score_alone": Key("Points by a lone maker's tricks, 0 to 5. A minus goes to the defenders.", kind="table"),
    "score_lone_defender": Key("Points to a lone defender who takes three or more tricks.", kind="points"),
    "renege_points": Key("Suggested penalty for a renege, to the other side.", kind="points"),
    "renege_points_alone": Key("Suggested penalty for a renege in a lone hand.", kind="points"),
}

_EUCHRE: dict[str, Any] = {
    "deck": 24,
    "joker": False,
    "joker_up": "dealer_names",
    "players": 4,
    "call_needs": "nothing",
    "dealer_exempt": True,
    "name_turned_down": False,
    "no_trump": False,
    "all_pass": "redeal_next",
    "discard_turn_up": False,
    "go_alone": True,
    "partner_order_alone": False,
    "defend_alone": "off",
    "loner_lead": "left_of_dealer",
    "farmer": "off",
    "no_face_redeal": "off",
    "partners_best": False,
    "target": 10,
    "deals": None,
    "score": (-2, -2, -2, 1, 1, 2),
    "score_alone": (-2, -2, -2, 1, 1, 4),
    "score_lone_defender": 4,
    "renege_points": 2,
    "renege_points_alone": 4,
}
#: Stored records rely on these, so a preset's values never change.
PRESETS = {
    "uka": _EUCHRE
    | {
        "deck": 32,
        "call_needs": "natural",
        "all_pass": "pick_up",
        "score": (-2, -2, -2, 1, 1, 3),
        "score_alone": (-4, -4, -4, -4, -4, 4),
    },
    "euchre": _EUCHRE,
    "british": _EUCHRE | {"joker": True, "target": 11, "defend_alone": "any"},
    "two-handed": _EUCHRE | {"players": 2},
    "cutthroat": _EUCHRE | {"players": 3, "score": (-2, -2, -2, 1, 1, 3)},
    "six-handed": _EUCHRE | {"players": 6, "deck": 32},
}
DEFAULT_PRESET = "uka"

#: The keys of the first release. Never add to them: a new rule goes in KEYS, _EUCHRE and Rules only.
_ALWAYS_WRITTEN = frozenset({
    "preset", "deck", "joker", "players", "call_needs", "dealer_exempt", "name_turned_down", "no_trump", "all_pass",
    "discard_turn_up", "partner_order_alone", "defend_alone", "loner_lead", "farmer", "no_face_redeal",
    "partners_best", "target", "deals", "score", "score_alone", "score_lone_defender", "renege_points",
    "renege_points_alone",
})  # fmt: skip

_SEATS_BY_COUNT = {2: ("N", "S"), 3: ("N", "E", "S"), 4: COMPASS, 6: SIX_SEATS}
SIDES_BY_COUNT = _SEATS_BY_COUNT | {4: ("NS", "EW"), 6: ("135", "246")}


class RulesError(UkarecError):
    """Rules that cannot be used, and the key at fault."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True, slots=True)
class Rules:
    """Every rule in force. Build one with `Rules.of("uka", target=11)`."""

    preset: str
    deck: int
    joker: bool
    players: int
    call_needs: str
    dealer_exempt: bool
    name_turned_down: bool
    no_trump: bool
    all_pass: str
    discard_turn_up: bool
    partner_order_alone: bool
    defend_alone: str
    loner_lead: str
    farmer: str
    no_face_redeal: str
    partners_best: bool
    target: int | None
    deals: int | None
    score: tuple[int, ...]
    score_alone: tuple[int, ...]
    score_lone_defender: int
    renege_points: int
    renege_points_alone: int
    joker_up: str = "dealer_names"
    go_alone: bool = True

    @staticmethod
    def of(preset: str = DEFAULT_PRESET, **changes: Any) -> "Rules":
        """A preset with any keys changed. Raises UkarecError for an unknown or incoherent key."""
        return parse_rules({"preset": preset, **changes})

    def changed(self, **changes: Any) -> "Rules":
        """These rules with some keys changed. A new `target` or `deals` replaces the other."""
        values = self.settings()
        for key, other in (("deals", "target"), ("target", "deals")):
            if changes.get(key) is not None:
                values[other] = None
        return parse_rules(values | changes)

    def settings(self) -> dict[str, Any]:
        """The preset's name and every key's value, as JSON data."""
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {key: list(value) if isinstance(value, tuple) else value for key, value in values}

    def to_dict(self) -> dict[str, Any]:
        """The rules as written in a record: the first release's keys, and any later one that differs from the preset.

        So a record that uses no later rule can be read by every release.
        """
        preset = PRESETS[self.preset]
        return {
            key: value
            for key, value in self.settings().items()
            if key in _ALWAYS_WRITTEN or getattr(self, key) != preset[key]
        }

    def differences(self) -> dict[str, Any]:
        """The keys that differ from the preset: with it, the shortest way to write these rules."""
        preset, values = PRESETS[self.preset], self.settings()
        keys = [key for key in KEYS if getattr(self, key) != preset[key]]
        return {key: values[key] for key in keys if not (key == "target" and self.deals)}

    def __str__(self) -> str:
        changes = ", ".join(f"{key}={setting_text(value)}" for key, value in self.differences().items())
        return f"{self.preset} with {changes}" if changes else self.preset

    @property
    def seats(self) -> tuple[str, ...]:
        return _SEATS_BY_COUNT[self.players]

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES_BY_COUNT[self.players]

    @property
    def has_card_play(self) -> bool:
        """Whether cards and moves can be recorded. Published six-handed rules differ too much to judge them."""
        return self.seats != SIX_SEATS

    @property
    def dealer_names_joker(self) -> bool:
        return self.joker and self.joker_up == "dealer_names"

    def side_of(self, seat: str) -> str:
        return next(side for side in self.sides if seat in side)


_BUILT: dict[str, Rules] = {}
_MOST_BUILT = 512


def parse_rules(written: object) -> Rules:
    """Rules from a preset's name, or from a dict of `preset` and the keys that differ."""
    if isinstance(written, Rules):
        return written
    if isinstance(written, str):
        written = {"preset": written}
    if not isinstance(written, dict):
        raise RulesError(f'Found {quoted(written)}, but rules are written like {{"preset": "uka"}}.')
    if "preset" not in written:
        raise RulesError(f'The rules need a "preset": {listed(PRESETS, "or")}.')
    # As text, 1, 1.0 and True are three different settings.
    settings = repr(written)
    if (rules := _BUILT.get(settings)) is None:
        if len(_BUILT) > _MOST_BUILT:
            _BUILT.clear()
        rules = _BUILT[settings] = _build(written)
    return rules


def _build(written: Mapping[str, Any]) -> Rules:
    preset = written["preset"].strip().lower() if isinstance(written["preset"], str) else None
    if preset not in PRESETS:
        raise RulesError(
            f"{quoted(written['preset'])} is not a preset.{did_you_mean(preset or '', PRESETS)} "
            f"The presets are {listed(PRESETS)}.",
            "preset",
        )
    changes = {key: _tidied_value(key, value) for key, value in written.items() if key != "preset"}
    if changes.get("deals") is not None:
        changes.setdefault("target", None)
    rules = Rules(preset=preset, **(PRESETS[preset] | changes))
    _refuse_clashes(rules)
    return rules


def _is_whole(value: object, least: int) -> bool:
    return type(value) is int and least <= value <= limits.POINTS


def _tidied_value(key: str, value: Any) -> Any:
    if key not in KEYS:
        raise RulesError(
            f"{quoted(key)} is not a rule this version of ukarec knows.{did_you_mean(key, KEYS)} "
            f"The rules are {listed(KEYS)}.",
            key,
        )
    _, choices, kind = KEYS[key]
    if kind == "choice":
        tidied = value.strip().lower() if isinstance(value, str) else value
        if type(tidied) is type(choices[0]) and tidied in choices:
            return tidied
        expected = listed(map(setting_text, choices), "or")
    elif kind == "table":
        if isinstance(value, list | tuple) and len(value) == 6 and all(_is_whole(n, -limits.POINTS) for n in value):
            return tuple(value)
        expected = "six whole numbers, one for each of 0 to 5 tricks, such as [-2,-2,-2,1,1,2]"
    elif kind == "count":
        if value is None or _is_whole(value, 1):
            return value
        expected = f"a whole number from 1 to {limits.POINTS}, or null"
    else:
        if _is_whole(value, 0):
            return value
        expected = f"a whole number from 0 to {limits.POINTS}"
    raise RulesError(f"The rule {key} cannot be {quoted(value)}. It takes {expected}.", key)


def _refuse_clashes(rules: Rules) -> None:
    def refuse(key: str, other: str, remedy: str) -> None:
        first, second = (f"{name}={setting_text(getattr(rules, name))}" for name in (key, other))
        raise RulesError(f"The rules {first} and {second} cannot go together: {remedy}.", key)

    if rules.target is not None and rules.deals is not None:
        refuse("deals", "target", "a game ends one way or the other, so leave one out or make it null")
    if rules.farmer != "off":
        for other, needed in (("deck", 24), ("players", 4), ("joker", False)):
            if getattr(rules, other) != needed:
                remedy = f"the swap needs a kitty of three, so use {other}={setting_text(needed)} or farmer=off"
                refuse("farmer", other, remedy)
    if rules.players == 6 and rules.deck != 32:
        refuse("deck", "players", "six hands and a turn-up need deck=32")
    for key in ("partner_order_alone", "partners_best"):
        if getattr(rules, key) and not rules.has_card_play:
            refuse(key, "players", f"it is a rule for pairs, so use players=4 or {key}=false")
        if getattr(rules, key) and not rules.go_alone:
            refuse(key, "go_alone", f"it needs a lone maker, so use go_alone=true or {key}=false")
    if rules.players < 4:
        for key, unused in (("defend_alone", "off"), ("partner_order_alone", False), ("partners_best", False)):
            if getattr(rules, key) != unused:
                refuse(key, "players", f"nobody has a partner, so use players=4 or {key}={setting_text(unused)}")


def setting_text(value: Any) -> str:
    """A rule's value as it is typed after `KEY=`."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def parse_setting(text: str) -> tuple[str, Any]:
    """A typed `KEY=VALUE`, with the value checked and converted."""
    name, equals, typed = (part.strip() for part in text.partition("="))
    if not equals:
        raise RulesError(f"{quoted(text)} is not a rule setting. Write KEY=VALUE, such as target=11.")
    key = "_".join(name.lower().replace("-", " ").split())
    word = typed.strip("\"'").lower().replace("−", "-").replace("–", "-")
    _, choices, kind = KEYS.get(key, Key(""))
    value: Any = word
    if kind == "table":
        value = [_whole_or_text(part) for part in word.strip("[]()").replace(",", " ").split()]
    elif choices == _FLAG:
        value = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}.get(word, word)
    elif choices and isinstance(choices[0], str):
        value = "_".join(word.replace("-", " ").split())
    else:
        value = None if word in ("null", "none") else _whole_or_text(word)
    return key, _tidied_value(key, value)


def _whole_or_text(word: str) -> int | str:
    try:
        return int(word)
    except ValueError:
        return word


def parse_rules_text(text: str) -> Rules:
    """Rules as they print themselves: `euchre with deals=12, joker=true`."""
    text = " ".join(text[:2_000].split())
    preset = re.split(r"[ ,;]", text)[0]
    rest = re.sub(r"(?i)^[ ,;]*(with )?", "", text[len(preset) :])
    settings = re.split(r"[ ,;]+(?=[A-Za-z_]+ ?=)", rest) if rest else []
    return Rules.of(preset).changed(**dict(map(parse_setting, settings)))
