"""Presets, rule keys, rules files and `ukarec rules`."""

import tomllib

import pytest

from ukarec import Rules, UkarecError
from ukarec.model.rules import KEYS, PRESETS
from ukarec.render.rules_text import rules_sections

CLUB = Rules.of("euchre", all_pass="stick", joker=True, deals=8, score=[-4, -2, -2, 1, 1, 2])
CLUB_FILE = 'preset = "euchre"\nall_pass = "stick"\njoker = true\ndeals = 8\nscore = [-4, -2, -2, 1, 1, 2]\n'


@pytest.fixture
def rules_in(run, tmp_path):
    def read(content):
        (tmp_path / "club.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("rules", "--rules", tmp_path / "club.toml", "--format", "json")

    return read


def test_a_presets_meaning_never_changes():
    euchre = Rules.of("euchre").to_dict()
    assert list(euchre.values()) == [
        "euchre", 24, False, 4, "nothing", True, False, False, "redeal_next", False, False, "off", "left_of_dealer",
        "off", "off", False, 10, None, [-2, -2, -2, 1, 1, 2], [-2, -2, -2, 1, 1, 4], 4, 2, 4,
    ]  # fmt: skip
    differences = {
        name: {key: value for key, value in Rules.of(name).to_dict().items() if key in KEYS and value != euchre[key]}
        for name in PRESETS
    }
    assert differences == {
        "euchre": {},
        "uka": {
            "deck": 32, "call_needs": "natural", "all_pass": "pick_up",
            "score": [-2, -2, -2, 1, 1, 3], "score_alone": [-4, -4, -4, -4, -4, 4],
        },
        "british": {"joker": True, "target": 11, "defend_alone": "any"},
        "two-handed": {"players": 2},
        "cutthroat": {"players": 3, "score": [-2, -2, -2, 1, 1, 3]},
        "six-handed": {"players": 6, "deck": 32},
    }  # fmt: skip


def test_deals_and_target_replace_each_other():
    assert (CLUB.target, CLUB.changed(target=7).deals) == (None, None)
    with pytest.raises(UkarecError, match="deals=8 and target=10 cannot go together"):
        Rules.of("euchre", deals=8, target=10)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eucre"], 'Did you mean "euchre"?'),
        (["--rule", "jokr=true"], 'Did you mean "joker"?'),
        (["--rule", "farmer=yes"], "It takes off, clean or mixed"),
        (["--rule", "target=0"], "a whole number from 1"),
        (["--rule", "score=1,2"], "six whole numbers"),
        (["--rule", "joker"], "Write KEY=VALUE"),
        (["--rule", "farmer=clean"], "farmer=clean and deck=32 cannot go together"),
        (["cutthroat", "--rule", "defend_alone=any"], "defend_alone=any and players=3 cannot go together"),
        (["euchre", "--rule", "players=6"], "deck=24 and players=6 cannot go together"),
        (["six-handed", "--rule", "partners_best=true"], "partners_best=true and players=6 cannot go together"),
        (["--rule", "go_alone=false", "--rule", "partners_best=true"], "and go_alone=false cannot go together"),
    ],
)
def test_an_unknown_or_incoherent_key_is_refused_by_name(run, arguments, words):
    result = run("rules", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize("key", KEYS)
def test_every_value_of_every_key_reads_differently_on_the_wall(key):
    needs = {"dealer_exempt": {"call_needs": "natural"}, "joker_up": {"joker": True}, "players": {"deck": 32}}
    base = Rules.of("euchre", **needs.get(key, {"defend_alone": "any"}))
    values = KEYS[key].choices or ([[-2] * 6, [1] * 6] if KEYS[key].kind == "table" else [3, 5])
    assert len({str(rules_sections(base.changed(**{key: value}))) for value in values}) == len(values)


def test_the_rules_of_uka_are_printed_in_plain_words_and_not_as_official(run):
    text = " ".join(run("rules").stdout.split())
    assert "The makers take 5 tricks: 3 points." in text
    assert "A lone maker takes 0 to 4 tricks: 4 points to the defenders." in text
    assert "not an official rulebook" in text


@pytest.mark.parametrize(
    "content",
    [
        CLUB_FILE,
        CLUB_FILE.replace("\n", "\r\n").encode("utf-16"),
        "\ufeff# Ours\n[rules]\nPreset: Euchre\nAll pass: “stick”\nJoker = yes # new\nDeals=8\nscore: −4 −2 −2 1 1 2",
        CLUB_FILE.replace("[-4, ", "[\n  -4, # a whitewash\n").replace("2]", "2,\n]"),
        '{"preset": "euchre", "all_pass": "stick", "joker": true, "deals": 8, "score": [-4, -2, -2, 1, 1, 2]}',
    ],
    ids=range(5),
)
def test_a_rules_file_is_read_as_people_type_it(rules_in, content):
    assert rules_in(content).rows() == [CLUB.to_dict()]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_printed_rules_file_is_toml_and_reads_back(run, rules_in, preset):
    text = run("rules", preset, "--format", "file").stdout
    assert tomllib.loads(text).keys() == Rules.of(preset).to_dict().keys()
    assert [key for key in KEYS if f"{key} = " not in text] == []
    assert rules_in(text).rows() == [Rules.of(preset).to_dict()]


def test_a_rules_file_sets_a_later_key_only_when_it_differs(run):
    settings = tomllib.loads(run("rules", "--rule", "go_alone=false", "--format", "file").stdout)
    assert settings["go_alone"] is False
    assert "joker_up" not in settings


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLUB_FILE + "deck = 30", "line 6: The rule deck cannot be 30"),
        (CLUB_FILE + "joker = false", "line 6: joker is set twice"),
        (CLUB_FILE + "stick the dealer", 'line 6: "stick the dealer" is not a setting'),
        (CLUB_FILE + "farmer = clean", "line 6: The rules farmer=clean and joker=true cannot go together"),
        ("target = 11", 'need a "preset"'),
        ("", 'need a "preset"'),
        ('{"preset": "uka",', "Not valid JSON"),
    ],
)
def test_a_bad_rules_file_is_refused_with_its_name_and_line(rules_in, content, words):
    result = rules_in(content)
    assert (result.exit_code, "club.toml" in result.stderr) == (2, True)
    assert words in result.stderr
