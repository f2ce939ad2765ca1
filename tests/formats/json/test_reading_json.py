"""Records as people save and type them, and what they are told when one cannot be read."""

import gzip
import json

import pytest

import ukarec
from tests.support.worked import FOUR_TRICKS, dealt, record
from ukarec.model.problems import problems_in

GAME = record(dealt(FOUR_TRICKS, points={"NS": 1, "EW": 0}), event="Café night")
LINE = json.dumps(GAME, ensure_ascii=False)
TYPED = """{
  "format": "ukarec",
  "version": 1,
  "rules": {"preset": "uka"},
  "players": {"N": "Nina", "E": "Eru", "S": "Sam", "W": "Wiki"},
  "hands": [
    {"dealer": "N",
     "moves": ["E pass",
               "S order"],
     "points": {"NS": 1, "EW": 0}}
  ]
}
"""


@pytest.fixture
def verdicts(run, tmp_path):
    def of(content, name="games.json"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("validate", path, "--format", "json").rows()

    return of


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"version": 1,', '"version": 1', 4, ["line 4, column 3", "a comma"]),
        ('"S order"]', '"S order",]', 9, ["Remove the comma"]),
        ('"Nina"', "“Nina”", 5, ["straight double quotes"]),
        ('"hands": [', '"hands": [ // first night', 6, ["no comments"]),
        ("  ]\n}\n", "", 10, ["cut short"]),
        ('"NS": 1', '"NS": "1"', 10, ['Hand 1, "points", "NS"', 'Found "1"', "a whole number"]),
        ('"NS": 1', '"NS": 1.0', 10, ["Found 1.0", "a whole number"]),
        ('"NS": 1', '"NS": true', 10, ["Found true", "a whole number"]),
        ('"dealer"', '"deeler"', 7, ['"deeler"', 'Did you mean "dealer"?']),
        ('"players"', '"playrs"', 5, ['Did you mean "players"?']),
        ('"dealer": "N",', '"dealer": "N", "dealer": "E",', 7, ['"dealer" is repeated at line 7']),
        ('"preset": "uka"', '"preset": "uka", "deck": 24, "deck": 32', 4, ['"deck" is repeated']),
        ('"EW": 0', '"EW": 0, "ns": 1', 10, ["repeated in another spelling"]),
        ('"version": 1,', '"version": 2, "chairs": 6,', 3, ["version 2", "Upgrade ukarec"]),
        ('"version": 1,', "", 1, ['"version" is missing']),
        ('"S order"', '"S ordr"', 9, ["Hand 1, move 2", 'Did you mean "order"?']),
        ('"S order"', '"S play 1H"', 9, ['"1H" is not a card']),
        ('"preset": "uka"', '"preset": "uka", "deck": 30', 4, ["deck cannot be 30", "24, 28 or 32"]),
        ('"preset": "uka"', '"preset": "two-handed"', 5, ["seats of a 2-player game are N and S"]),
        ('"version": 1,', '"version": 1, "date": "13/03/2026",', 3, ["not an ISO date"]),
        ('"dealer": "N",', '"gap": true, "dealer": "N",', 7, ["A gap can hold only"]),
    ],
)
def test_one_slip_gets_one_located_message(verdicts, old, new, line, words):
    assert old in TYPED
    [verdict] = verdicts(TYPED.replace(old, new))
    [finding] = verdict["findings"]
    assert (finding["code"], finding["line"], verdict["score"]) == ("malformed", line, None)
    assert [word for word in words if word not in finding["message"]] == [], finding["message"]


@pytest.mark.parametrize("content", ["", " \n", "[]", "null", '{"a": 1}', "[" * 5000, b"\x00\x01\x02", b"\x1f\x8bjunk"])
def test_a_file_with_no_game_is_malformed(verdicts, content):
    assert {finding["code"] for verdict in verdicts(content) for finding in verdict["findings"]} == {"malformed"}


@pytest.mark.parametrize("colons", range(8))
@pytest.mark.parametrize("rules", ['"uka"', '{"preset": "uka"}'])
def test_colons_in_text_never_hide_a_repeated_key(verdicts, rules, colons):
    text = TYPED.replace('{"preset": "uka"}', rules).replace('"hands"', f'"id": "a", "id": "{":" * colons}", "hands"')
    assert '"id" is repeated' in verdicts(text)[0]["findings"][0]["message"]


def test_a_finding_of_replay_has_the_line_of_its_move(verdicts):
    [verdict] = verdicts(TYPED.replace('"S order"', '"N order"'))
    assert [(finding["code"], finding["line"]) for finding in verdict["findings"]] == [("out_of_turn", 9)]


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\n{LINE}",
        f"{LINE}\r\n\r\n{LINE}\r\n",
        f"{LINE}\r{LINE}\r",
        f"\ufeff{LINE}\n\ufeff{LINE}\n",
        f"{LINE}{LINE}",
        f"[{LINE},{LINE}]",
        f"[\n{LINE},\n{LINE}\n]",
        json.dumps([GAME, GAME], indent=2),
        json.dumps(GAME, indent=2) * 2,
        *(f"{LINE}\n{LINE}\n".encode(encoding) for encoding in ("utf-16", "utf-16-be", "utf-32", "cp1252")),
        gzip.compress(f"{LINE}\n{LINE}\n".encode()),
        gzip.compress(f"{LINE}\n".encode()) * 2,
        gzip.compress(f"[{LINE},{LINE}]".encode("utf-16")),
    ],
    ids=range(16),
)
def test_every_layout_and_encoding_gives_the_same_games_whatever_the_name(tmp_path, content):
    path = tmp_path / "games.dat"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert list(ukarec.read(path)) == [ukarec.Game.model_validate(GAME)] * 2


@pytest.mark.parametrize("bad", [LINE[:90], '{"format": "ukarec"}', "7", LINE.replace("9H", "1H")], ids=range(4))
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("layout", ["{}\n{}\n{}\n", "[\n  {},\n  {},\n  {}\n]"], ids=["lines", "array"])
def test_one_bad_game_never_ends_a_batch(verdicts, bad, place, layout):
    games = [bad if at == place else LINE for at in range(3)]
    rows = verdicts(layout.format(*games))
    assert [(row["game"], row["valid"]) for row in rows] == [(at + 1, at != place) for at in range(3)]


def test_the_games_before_the_damage_in_a_gzip_are_read(verdicts):
    rows = verdicts(gzip.compress(f"{LINE}\n{LINE}\n".encode())[:-6])
    assert [row["valid"] for row in rows] == [True, True, False]
    assert "damaged or cut short" in rows[-1]["findings"][0]["message"]


def test_what_people_type_is_read_as_the_canonical_spelling():
    typed = record(
        {"dealer": " north", "turn_up": "10h", "moves": ["e  PASS", "S Order Alone", "E play T♠", "s play ♥ 9"]}
    )
    [game] = ukarec.loads(json.dumps(typed | {"rules": "Uka", "final_score": {"n/s": 1, "E-W": 0}}))
    written = game.to_dict()
    assert written["hands"] == [
        {"dealer": "N", "turn_up": "TH", "moves": ["E pass", "S order alone", "E play TS", "S play 9H"]}
    ]
    assert (written["rules"]["deck"], written["final_score"]) == (32, {"NS": 1, "EW": 0})


def test_a_record_with_no_rules_needs_them_from_the_command(run):
    text = json.dumps({key: value for key, value in GAME.items() if key != "rules"})
    assert '"rules" is missing' in run("validate", "-", input=text).stdout
    assert run("validate", "-", "--rules", "euchre", input=text).exit_code == 0


def test_records_that_run_together_on_a_line_are_each_read(verdicts):
    rows = verdicts(f"{LINE}\n{LINE[:90]}{LINE}\n{LINE}{LINE}\n")
    assert [(row["game"], row["valid"]) for row in rows] == [(1, True), (2, False), (3, True), (4, True), (5, True)]
    assert rows[1]["findings"][0]["line"] == 2


def test_a_record_kept_within_extra_is_not_a_second_game(verdicts):
    repeated = json.dumps(GAME | {"extra": {"was": GAME}}).replace('"version": 1', '"version": 1, "version": 1', 1)
    assert [row["valid"] for row in verdicts(f"{LINE}\n{repeated}\n")] == [True, False]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"2026-03-13 19:30:00,120 INFO {LINE}\n", "alone on its line"),
        (f"[INFO] {LINE}\n[INFO] {LINE}\n", "alone on its line"),
        (f"{LINE},\n{LINE},\n", "a comma follows the record"),
        (b"BZh91AY&SY\x00\x01", "Unpack it first"),
    ],
)
def test_what_programs_log_by_mistake_is_named(verdicts, content, words):
    assert words in verdicts(content)[0]["findings"][0]["message"]


def test_an_offset_without_its_colon_is_a_date():
    [game] = ukarec.loads(json.dumps(GAME | {"date": "2026-03-13T19:30:00+1300"}))
    assert game.date == "2026-03-13T19:30:00+13:00"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"hands": [{"moves": [0] * 200}] * 2000}, "Hand 1, move 1: Found 0"),
        ({"hands": [{"lines": [{"move": 1, "moves": ["x"] * 200}] * 100}]}, "Hand 1, line 1, move 1"),
        ({str(key): 0 for key in range(50_000)}, "limit of 100 keys"),
        ({"hands": [{"deal": {str(key): 0 for key in range(50_000)}}]}, 'Hand 1, "deal": This is past the limit'),
    ],
)
def test_a_record_full_of_mistakes_is_refused_at_the_first_few(verdicts, monkeypatch, changes, words):
    errors_listed = []

    def counting(error, model):
        errors_listed.append(error.error_count())
        return problems_in(error, model)

    monkeypatch.setattr("ukarec.formats.json.diagnose.problems_in", counting)
    [row] = verdicts(json.dumps(GAME | changes))
    assert words in row["findings"][0]["message"]
    assert sum(errors_listed) < 1000


def test_a_long_record_keeps_a_large_extra_and_reports_each_faulty_hand(verdicts):
    long = GAME | {"extra": {str(key): 0 for key in range(20_000)}}
    assert verdicts(json.dumps(long))[0]["valid"]
    [row] = verdicts(json.dumps(long | {"hands": [{"dealer": "X"}, {}, {"turn_up": "1Z"}]}))
    assert [finding["hand"] for finding in row["findings"]] == [1, 3]


def test_endless_blank_lines_are_refused_after_the_games_before_them(verdicts):
    first, rest = verdicts(gzip.compress((LINE + "\n" * 100_000 + LINE).encode()))
    assert first["valid"]
    assert "limit of 10,000 blank lines" in rest["findings"][0]["message"]


def test_a_line_of_nothing_but_beginnings_is_one_bad_record(verdicts):
    assert [row["valid"] for row in verdicts(LINE + "\n" + '{"format":"ukarec"' * 10_001)] == [True, False]


@pytest.mark.parametrize("hand", [{"deal": {"2": ["AS"]}}, {"inspection": {"held": {"5": ["AS"]}}}])
def test_cards_at_a_table_of_six_are_refused_as_not_recorded(hand):
    with pytest.raises(ukarec.UkarecError, match=r"Hand 1.*Six-handed games are recorded by their results"):
        ukarec.loads(json.dumps(GAME | {"rules": "six-handed", "players": dict.fromkeys("123456"), "hands": [hand]}))


def test_a_long_value_is_cut_inside_its_quotes():
    with pytest.raises(ukarec.UkarecError, match=r'"x+\.\.\." is not a seat'):
        ukarec.loads(json.dumps(GAME | {"hands": [{"dealer": "x" * 70}]}))
