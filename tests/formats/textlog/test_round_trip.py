"""JSON to log to JSON changes nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ukarec
from tests.support.random_records import PLAYED_PRESETS
from ukarec.model.cards import MASK, TRUMPS
from ukarec.model.hand import GRADES, OUTCOMES
from ukarec.model.record import KINDS, REASONS, Game
from ukarec.model.rules import Rules

RULES = [
    *map(Rules.of, PLAYED_PRESETS),
    Rules.of("euchre", all_pass="stick", farmer="mixed", partners_best=True, no_trump=True, deals=4),
    Rules.of("euchre", all_pass="redeal_same", no_face_redeal="on_claim", partner_order_alone=True, target=None),
    Rules.of("uka", defend_alone="vs_loner", loner_lead="left_of_loner", deck=28, score=[-3, -2, -1, 1, 2, 5]),
]
AWKWARD = [
    *["", " ", "?", "??", "4", "4.0", "007", "#", "# no", "a # b", "a #1", 'say "hi"', '"quoted"', '"', "“smart”"],
    *["back\\slash", "\\", "a, b", "a; b", "two\nlines", "cr\r", "\u2028", "\x00", " lead", "trail ", "a  b", "a\xa0b"],
    *["He\u0304mi", "Hēmi", "Hemi", "HĒMI", "N", "e", "North", "West", "@N", "JD", "AS", "Jack", "10", "pass", "Away"],
    *[
        "Hand",
        "Hand 1",
        "Hand1",
        "T 1",
        "Game",
        "Gap",
        "Points",
        "Note on",
        "dealer",
        "Someone",
        "NS",
        "hearts",
        "Mary",
    ],
    *[
        "Mary Jane",
        "Mary-Jane",
        "Mary's",
        "O'Neil",
        "J. R.",
        "A and B",
        "A & B",
        "x vs y",
        "Al (id 3)",
        "Al (N)",
        "N Al",
    ],
    *["and Al", "Al:", "```", "---", "{", "\ufeff", "李", "ß", "Bot 1", "Al/Bo", "Al\tBo", "ﬁ", "Ⅷ", "A_B"],
    *["Kitty", "Peg", "He", "The", "Later", "Trick", "Team", "Al (guest)"],
]
texts = st.sampled_from(AWKWARD) | st.text(max_size=12)
cards = st.sampled_from(sorted(MASK))
move_numbers = st.integers(1, 30)
extras = st.dictionaries(
    texts,
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
        max_leaves=3,
    ),
    max_size=2,
)


def some_of(required=None, /, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def games_under(rules):
    seats, alone = st.sampled_from(rules.seats), st.sampled_from(["", " alone"])
    plays = st.builds("play {}".format, cards)
    actions = st.one_of(
        plays,
        st.sampled_from(["pass", "pass", "defend alone", "redeal", "misdeal", "concede", "claim 0", "claim 3"]),
        st.builds("order{}".format, alone),
        st.builds("call {}{}".format, st.sampled_from([*TRUMPS, "?"]), alone),
        st.builds("{} {}".format, st.sampled_from(["discard", "retract", "give"]), cards),
        st.builds("swap {} {} {}".format, cards, cards, cards),
    )
    moves = st.lists(st.builds("{} {}".format, seats, actions), max_size=8)
    then_plays = st.builds(list.__add__, moves, st.lists(st.builds("{} {}".format, seats, plays), max_size=12))
    points = st.integers(-3, 12)
    score = st.fixed_dictionaries(dict.fromkeys(rules.sides, points))
    award = st.dictionaries(st.sampled_from(rules.sides), points)
    notes = st.lists(some_of(move=move_numbers, text=texts, grade=st.sampled_from(GRADES)), max_size=2)
    hand = some_of(
        dealer=seats,
        turn_up=cards,
        deal=st.dictionaries(seats, st.lists(cards, max_size=6), max_size=2),
        kitty=st.lists(cards, max_size=3),
        moves=then_plays,
        summary=some_of(
            maker=seats,
            trump=st.sampled_from(TRUMPS),
            alone=st.booleans(),
            lone_defender=seats,
            tricks=st.integers(0, 5),
            trick_winners=st.lists(seats, max_size=5),
            outcome=st.sampled_from(OUTCOMES),
        ),
        points=award,
        score_after=score,
        ruling=some_of({"points": award}, by=texts, reason=texts, moves=st.lists(move_numbers, max_size=2)),
        inspection=some_of(
            held=st.dictionaries(seats, st.lists(cards, max_size=6), max_size=2),
            exposed=st.dictionaries(seats, st.lists(cards, max_size=2), max_size=2),
            unknown_leads=st.lists(st.integers(1, 5), max_size=2),
            from_piles=st.booleans(),
        ),
        notes=notes,
        lines=st.lists(some_of({"move": move_numbers, "moves": moves}, notes=notes), max_size=2),
        extra=extras,
    )
    gap = some_of({"gap": st.just(True)}, score_after=score, extra=extras)
    player = st.none() | texts | some_of({"name": texts}, id=texts, guest=st.booleans())
    return some_of(
        {
            "rules": st.just(rules),
            "players": st.fixed_dictionaries(dict.fromkeys(rules.seats, player)),
            "hands": st.lists(st.one_of(hand, hand, gap), max_size=3),
        },
        id=texts,
        event=texts,
        venue=texts,
        notes=texts,
        date=st.sampled_from(["2026-03-04", "2026-03-04T19:30", "2026-03-04T19:30:05.25+13:00"]),
        round=st.integers(0, 10**9) | texts,
        table=st.integers(0, 9) | texts,
        game_number=st.integers(0, 99),
        teams=st.dictionaries(st.sampled_from(rules.sides), some_of(name=texts, members=st.lists(texts, max_size=3))),
        loners=st.dictionaries(seats, st.integers(0, 3)),
        seats_known=st.booleans(),
        start_score=score,
        final_score=score,
        result=some_of({"reason": st.sampled_from(REASONS)}, winner=st.sampled_from(rules.sides)),
        extra=extras,
    ).map(Game.model_validate)


def assert_survives(games):
    log = ukarec.dumps(games, "log")
    assert [game.to_dict() for game in ukarec.loads(log)] == [game.to_dict() for game in games], log


@given(st.lists(st.one_of(*map(games_under, RULES)), min_size=1, max_size=2))
def test_any_record_survives(games):
    assert_survives(games)


@pytest.mark.parametrize("name", ["SCORE_AFTER", "final_score", "Section", "Deduction"])
def test_a_player_who_is_named_like_a_key_survives(name):
    players = dict.fromkeys("NES") | {"W": name}
    assert_survives([ukarec.Game(rules="uka", players=players, hands=[{"deal": {"W": ["7?"]}}])])


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("onlooker", [False, True])
def test_played_games_survive(rules, onlooker):
    assert_survives(list(ukarec.simulate(rules, 3, players="random", onlooker=onlooker)))


@pytest.mark.parametrize("fault", ["renege", "out_of_turn", "sitting_out", "card_not_held", "wrong_tricks"])
def test_illegal_games_survive(fault):
    assert_survives(list(ukarec.simulate("uka", 1, fault=fault)))


def test_any_name_survives_in_any_seat():
    game = next(ukarec.simulate("uka", 1)).to_dict()
    game["hands"] = [*game["hands"][:1], {"summary": {"maker": "N", "lone_defender": "E", "trick_winners": ["S", "W"]}}]
    names = [*AWKWARD, *AWKWARD[:3]]
    tables = [names[at : at + 4] for at in range(len(AWKWARD))] + [
        ["Al", "Al", "al", None],
        ["E", "S", "West", "North"],
    ]
    assert_survives([Game.model_validate(game | {"players": dict(zip("NESW", four, strict=True))}) for four in tables])


def test_a_legal_game_needs_no_names_on_its_cards():
    log = ukarec.dumps(ukarec.simulate("uka", 2, names=["Aroha", "Ben", "Hēmi", "Mere Tait"]), "log")
    assert "Mere Tait deals" in log
    assert not [word for word in ("leads", "plays", "North", "@") if word in log]


def test_real_games_survive(shared):
    assert_survives([entry.game for entry in ukarec.scan(shared / "real" / "egn") if entry.game])


def test_a_clubs_records_survive(samples):
    conformance = next(samples.parent.rglob("conformance/club.jsonl"))
    games = [entry.game for entry in ukarec.scan(conformance, unplayed=True) if entry.game]
    assert {game.kind for game in games} == set(KINDS)
    six = {"rules": "six-handed", "players": dict(zip("123456", ["Al", None, "Cy", "Di", "Ed", "Flo"], strict=True))}
    hands = [{"dealer": "2", "summary": {"maker": "3", "trump": "H", "tricks": 3}, "points": {"135": 1}}]
    games += [Game.model_validate(six | {"hands": hands, "teams": {"246": {"name": "Tūī"}}, "loners": {"2": 1}})]
    games += [
        Game.model_validate(six | {"partial_score": {"246": -1}, "result": {"reason": "reported", "winner": "135"}})
    ]
    log = ukarec.dumps(games, "log")
    assert [game.to_dict() for game in ukarec.loads(log, unplayed=True)] == [game.to_dict() for game in games]
