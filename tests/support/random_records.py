"""Random rules and games, and ways to hide, cut and garble a record. Everything comes from the Random given."""

from copy import deepcopy

import ukarec
from ukarec.model.cards import CARDS, MASK
from ukarec.model.rules import KEYS, PRESETS

PLAYED_PRESETS = [name for name in PRESETS if ukarec.Rules.of(name).has_card_play]
_PARTNER_KEYS = {"defend_alone": "off", "partner_order_alone": False, "partners_best": False}


def random_rules(random):
    changes = {name: random.choice(key.choices) for name, key in KEYS.items() if key.choices and random.random() < 0.4}
    changes |= random.choice([{"target": 3}, {"target": 5}, {"deals": 3}])
    if random.random() < 0.15:
        changes["score"] = [-4, -2, -2, 1, 2, 3]
    preset = random.choice(["uka", "euchre", *PLAYED_PRESETS])
    if changes.get("players") == 6:
        del changes["players"]
    if not changes.get("go_alone", True):
        changes |= {"partner_order_alone": False, "partners_best": False}
    if changes.get("farmer", "off") != "off":
        changes |= {"deck": 24, "players": 4, "joker": False}
    if changes.get("players", PRESETS[preset]["players"]) < 4:
        changes |= _PARTNER_KEYS
    return ukarec.Rules.of(preset, **changes)


def random_game(random, rules=None, **options):
    players = random.choice(["random", "random", "sensible"])
    [game] = ukarec.simulate(rules or random_rules(random), seed=random.getrandbits(32), players=players, **options)
    return game


def _blurred(random, card, chance):
    if random.random() >= chance:
        return card
    return random.choice(["??"] if card == "JK" else ["??", "?" + card[1], card[0] + "?"])


def _some_of(random, cards):
    keep, blur = random.choice([(1, 0), (1, 0.4), (0.6, 0), (0.6, 0.3), (0, 0)])
    return [_blurred(random, card, blur) for card in cards if random.random() < keep]


def _verb(move):
    return move.split()[1]


def _with_cards_hidden(random, moves):
    blur = random.choice([0, 0, 0.1, 0.5, 1])
    kept = []
    for move in moves:
        seat, verb, *rest = move.split()
        if verb in ("discard", "give") and random.random() < 0.4:
            continue
        if verb in ("play", "discard", "give", "swap"):
            rest = [_blurred(random, card, blur if verb == "play" else 0.4) for card in rest]
        elif verb == "call" and rest[0] != "NT" and random.random() < 0.1:
            rest[0] = "?"
        kept.append(" ".join([seat, verb, *rest]))
    return kept


def summary_of(hand):
    if hand.outcome in ("thrown_in", "redeal"):
        return {"outcome": hand.outcome}
    return {
        "maker": hand.maker,
        "trump": hand.trump,
        "alone": hand.alone,
        "lone_defender": hand.lone_defender,
        "tricks": hand.maker_tricks,
        "trick_winners": hand.trick_winners,
    }


def _hidden_hand(random, hand):
    record = hand.record.model_dump(exclude_defaults=True)
    record["deal"] = {seat: _some_of(random, cards) for seat, cards in record["deal"].items()}
    if random.random() < 0.3:
        record["deal"] = {}
    record["kitty"] = _some_of(random, record["kitty"])
    record["turn_up"] = _blurred(random, record["turn_up"], 0.15)
    record["moves"] = _with_cards_hidden(random, record["moves"])
    record["score_after"] = hand.score
    for key, chance in (("dealer", 0.2), ("turn_up", 0.15), ("points", 0.4), ("score_after", 0.8)):
        if random.random() < chance:
            del record[key]
    whole = summary_of(hand)
    summary = {key: value for key, value in whole.items() if random.random() < 0.5}
    detail = random.choice(["moves"] * 4 + ["both", "play", "play", "play", "summary", "points", "gap"])
    if detail == "gap":
        return {"gap": True, "score_after": record.get("score_after")}
    if detail == "play" and "trump" in whole:
        summary["trump"] = whole["trump"]
        kept = ("play",) if random.random() < 0.7 else ("play", "discard", "give", "defend")
        record["moves"] = [move for move in record["moves"] if _verb(move) in kept]
    if detail in ("summary", "points"):
        record["moves"] = []
    if detail in ("both", "play", "summary"):
        record["summary"] = summary
    if random.random() < 0.25:
        record["moves"] = record["moves"][: random.randint(0, len(record["moves"]))]
    return record


def with_things_hidden(random, replay):
    """The same game as someone with a patchy memory would have written it. Nothing in it is untrue."""
    record = replay.game.to_dict()
    record["hands"] = [_hidden_hand(random, hand) for hand in replay.hands]
    if random.random() < 0.4:
        del record["final_score"]
        record["hands"] = record["hands"][: random.randint(0, len(record["hands"]))]
    return record


def random_move(random, seats):
    def card():
        return random.choice(CARDS if random.random() < 0.85 else list(MASK))

    alone = random.choice(["", "", " alone"])
    action = random.choice(
        [
            *("pass", "pass", f"order{alone}", f"call {random.choice(['C', 'D', 'H', 'S', 'NT', '?'])}{alone}"),
            *(f"{verb} {card()}" for verb in ("play", "play", "discard", "retract", "give")),
            *("defend alone", f"swap {card()} {card()} {card()}", "redeal", "misdeal", "concede"),
            f"claim {random.randint(0, 5)}",
        ]
    )
    return f"{random.choice(seats)} {action}"


def _garble_moves(random, moves, seats):
    at, other = random.randrange(len(moves)), random.randrange(len(moves))
    how = random.choice(["insert", "drop", "swap", "reseat", "recard", "trade", "trade", "retract", "cut"])
    if how == "insert":
        moves.insert(at, random_move(random, seats))
    elif how == "drop":
        del moves[at]
    elif how == "swap":
        moves[at], moves[at - 1] = moves[at - 1], moves[at]
    elif how == "reseat":
        moves[at] = random.choice(seats) + moves[at][1:]
    elif how == "cut":
        del moves[at:]
    elif _verb(moves[at]) in ("play", "discard") and how == "recard":
        moves[at] = moves[at][:-2] + random.choice(CARDS)
    elif _verb(moves[at]) == "play" and how == "retract":
        later = at + random.randint(1, 5)
        moves[later:later] = [moves[at].replace("play", "retract"), moves[at]][: random.randint(1, 2)]
    elif _verb(moves[at]) == "play":
        other = random.choice([place for place, move in enumerate(moves) if move[:6] == moves[at][:6]])
        moves[at], moves[other] = moves[other], moves[at]


def _garble_the_rest(random, hand, rules):
    seats, sides = rules.seats, rules.sides
    key, value = random.choice(
        [
            ("dealer", random.choice(seats)),
            ("turn_up", random.choice(list(MASK))),
            ("kitty", random.sample(list(MASK), random.randint(0, 4))),
            ("deal", {**hand.get("deal", {}), random.choice(seats): random.sample(list(MASK), random.randint(0, 6))}),
            ("moves", [random_move(random, seats) for _ in range(random.randint(1, 12))]),
            ("points", {side: random.randint(0, 2) for side in sides}),
            ("score_after", {side: random.randint(0, 6) for side in sides}),
            ("ruling", {"points": {sides[0]: 2}, "moves": random.choice([None, [random.randint(1, 30)]])}),
            ("notes", [{"move": random.randint(1, 30), "text": "A note"}]),
            *(
                ("summary", {**hand.get("summary", {}), name: told})
                for name, told in {
                    "maker": random.choice(seats),
                    "trump": random.choice(["C", "D", "H", "S", "NT"]),
                    "alone": random.random() < 0.5,
                    "lone_defender": random.choice(seats),
                    "tricks": random.randint(0, 5),
                    "trick_winners": random.choices(seats, k=random.randint(1, 5)),
                    "outcome": random.choice(["thrown_in", "redeal", "misdeal"]),
                }.items()
            ),
        ]
    )
    hand[key] = value


def garbled(random, record):
    """A record that is still well formed, with slips of every kind."""
    record, rules = deepcopy(record), ukarec.Rules.of(**record["rules"])
    for hand in record["hands"]:
        for _ in range(0 if hand.get("gap") else random.choice([1, 1, 1, 2, 4])):
            if hand.get("moves") and random.random() < 0.7:
                _garble_moves(random, hand["moves"], rules.seats)
            else:
                _garble_the_rest(random, hand, rules)
    return record
