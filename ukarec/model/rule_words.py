"""A rule set in a few words, for people who have never seen its keys."""

from typing import Any

from ukarec.model.errors import listed
from ukarec.model.rules import Rules

#: For each key, the words for each of its choices, or words with a place for its value.
_WORDS: dict[str, dict[Any, str] | str] = {
    "deck": "{} cards",
    "joker": {True: "a joker", False: "no joker"},
    "joker_up": {"spade": "a turned-up joker as a spade", "dealer_names": "the dealer naming trump on a joker"},
    "players": "{} players",
    "call_needs": {
        "nothing": "no card of the suit needed to call it",
        "natural": "a card of the suit needed to call it",
        "natural_or_left": "a card of the suit or the left bower needed to call it",
    },
    "dealer_exempt": {True: "the dealer free to pick up any suit", False: "the dealer needing the suit to pick up"},
    "name_turned_down": {True: "the turned-down suit allowed", False: "the turned-down suit barred"},
    "no_trump": {True: "no-trump calls", False: "no no-trump calls"},
    "all_pass": {
        "redeal_next": "the next player dealing when all pass",
        "redeal_same": "the same player dealing when all pass",
        "stick": "stick the dealer",
        "pick_up": "the dealer picking up when all pass",
        "name_or_pick_up": "the dealer naming a suit or picking up when all pass",
    },
    "discard_turn_up": {True: "the turn-up allowed as the discard", False: "the turn-up barred as the discard"},
    "go_alone": {True: "lone hands", False: "no lone hands"},
    "partner_order_alone": {True: "the dealer's partner ordering alone", False: "the dealer's partner free to assist"},
    "defend_alone": {"off": "no lone defence", "vs_loner": "lone defence against a lone maker", "any": "lone defence"},
    "loner_lead": {"left_of_dealer": "the lead left of the dealer", "left_of_loner": "the lead left of a lone maker"},
    "farmer": {"off": "no farmer's hand", "clean": "farmer's hand of one rank", "mixed": "farmer's hand"},
    "no_face_redeal": {
        "off": "no redeal for no face, no ace, no trump",
        "automatic": "a redeal for no face, no ace, no trump",
        "on_claim": "a redeal on claiming no face, no ace, no trump",
    },
    "partners_best": {True: "partner's best", False: "no partner's best"},
    "target": "games to {}",
    "deals": "games of {} hands",
    "score": "scores of {} for 0 to 5 tricks",
    "score_alone": "lone scores of {} for 0 to 5 tricks",
    "score_lone_defender": "{} points to a lone defender",
    "renege_points": "{} points for a renege",
    "renege_points_alone": "{} points for a renege in a lone hand",
}


def rules_in_words(rules: Rules) -> str:
    """`euchre with stick the dealer and games of 8 hands`."""
    changes = [_change_in_words(key, value) for key, value in rules.differences().items() if value is not None]
    if not (rules.target or rules.deals):
        changes.append("no set end to a game")
    return f"{rules.preset} with {listed(changes)}" if changes else rules.preset


def _change_in_words(key: str, value: Any) -> str:
    words = _WORDS[key]
    if isinstance(words, dict):
        return words[value]
    return words.format("/".join(map(str, value)) if isinstance(value, list | tuple) else value)
