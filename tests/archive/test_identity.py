"""When two records are one game."""

import copy

import pytest

from tests.support.club import game, told
from tests.support.season import held
from ukarec.archive import database, revisions

HEADING = "Date,Player 1,Player 2,Player 3,Player 4,Score 1,Score 2\n"


def current(run, club):
    return run("archive", "export", club).rows()


def stored_revisions(club):
    with database.reading(str(club)) as archive:
        return list(revisions.intact(archive))


@pytest.mark.parametrize("kind", ["json", "log", "egn", "csv"])
def test_the_same_games_in_another_format_add_nothing(run, add, save, season, club, tmp_path, kind):
    source, other = save("a.jsonl", *season[:3]), tmp_path / f"b.{kind}"
    assert add(source) == ["added"] * 3
    before = stored_revisions(club)
    run("convert", source, "--to", kind, "-o", other)
    assert add(other) == add(source) == ["known"] * 3
    assert stored_revisions(club) == before


def test_league_games_count_once_as_egn_and_as_emn(shared, add, listed):
    folder = shared / "real" / "egn"
    assert add(folder / "league-match.emn") == ["added"] * 2
    assert add(*folder.glob("league-?-*.egn")) == ["known"] * 2
    assert [row["revisions"] for row in listed()] == [1, 1]


def test_longer_corrected_and_ruled_copies_are_revisions(run, add, save, season, club, listed):
    whole = season[0]
    start = {key: value for key, value in whole.items() if key != "final_score"} | {"hands": whole["hands"][:1]}
    mistyped, ruled = copy.deepcopy(whole), copy.deepcopy(whole)
    mistyped["hands"][0]["moves"][-1] = mistyped["hands"][0]["moves"][-2]
    ruled["hands"][1]["ruling"] = {"points": {"NS": 2, "EW": 0}}
    files = [save(f"{n}.json", one) for n, one in enumerate([start, mistyped, whole, ruled])]
    assert add(*files) == ["added", "revised", "revised", "revised"]
    assert add(*files) == ["known"] * 4
    assert current(run, club) == [ruled]
    assert listed()[0]["revisions"] == 4
    assert run("archive", "show", club, 1, "--revision", 2, "--source").stdout == files[1].read_text("utf-8")


def test_a_poorer_copy_never_replaces_a_richer(run, add, save, season, club):
    whole = season[0]
    excerpt = {key: value for key, value in whole.items() if key != "final_score"} | {"hands": whole["hands"][:3]}
    assert add(save("a.json", whole), save("b.json", excerpt)) == ["added", "known"]
    assert add(save("c.json", excerpt | {"notes": "Close game"})) == ["kept_aside"]
    assert current(run, club) == [whole]
    assert "Close game" in run("archive", "export", club, "--full").stdout
    assert add(save("d.json", whole | {"notes": "A fine game"})) == ["revised"]


def test_cards_enrich_a_game_known_by_its_score(run, add, save, season, club, listed):
    whole = season[0] | {"date": "2026-03-13"}
    assert add(save("a.json", whole | {"hands": []}), save("b.json", whole)) == ["added", "added"]
    assert held(run, club) == [2]
    run("archive", "merge", club, "--all")
    assert (current(run, club), [row["game"] for row in listed()]) == ([whole], [1])


def test_the_same_cards_are_held_under_a_respelt_name_or_another_day_but_not_other_players(
    run, add, save, season, club
):
    whole = season[0] | {"date": "2026-03-13", "players": game("Holly,Ben,Sue,Mere")["players"]}
    changes = [{}, game("Hollly,Ben,Sue,Mere"), game("Tui,Rua,Pio,Kim"), {"date": "2026-03-20"}]
    actions = add(*(save(f"{n}.json", whole | change) for n, change in enumerate(changes)))
    assert (actions, held(run, club)) == (["added"] * 4, [2, 4])


@pytest.mark.parametrize(("others", "doubts"), [("Holly,Ben,Pio,Kim", 1), ("Holly,Rua,Pio,Kim", 0)])
def test_the_same_cards_are_in_doubt_only_with_half_the_same_players(run, add, save, season, club, others, doubts):
    tables = [season[0] | {"players": game(names)["players"]} for names in ("Holly,Ben,Sue,Mere", others)]
    assert add(save("match.jsonl", *tables)) == ["added", "added"]
    assert len(run("archive", "doubts", club, "--format", "json").rows()) == doubts


def test_a_shared_id_does_not_make_other_cards_one_game(run, add, save, season, club):
    same = {"id": "x", "players": season[0]["players"]}
    assert add(save("a.json", season[0] | same), save("b.json", season[1] | same)) == ["added", "added"]
    assert held(run, club) == []
    refused = run("archive", "remove", club, "x")
    assert refused.exit_code == 2 and "Games 1 and 2" in refused.stderr


def test_same_players_and_score_are_held_unless_their_nights_differ(run, add, save, club):
    first, second = save("a.json", game(score=(10, 7))), save("b.json", game(score=(10, 7), notes="Rematch"))
    add(first)
    assert "like game 1" in run("archive", "add", club, second).stderr
    assert add(first, second) == ["known", "known"]
    nights = [game(score=(10, 7), date=f"2026-03-{day}") for day in (13, 20)]
    assert add(save("c.json", nights[0]), save("d.json", nights[1])) == ["added", "added"]
    run("archive", "add", other := club.with_name("other.db"), *(club.with_name(f"{name}.json") for name in "cd"))
    assert held(run, other) == []


def test_equal_rows_of_a_sheet_are_counted_through_edits(run, add, listed, club, tmp_path):
    sheet, row = tmp_path / "sheet.csv", "2026-03-13,Aroha,Hēmi,Ben,Mere,10,{}\n"

    def add_rows(*scores):
        sheet.write_text(HEADING + "".join(map(row.format, scores)), "utf-8")
        return sorted(add(sheet))

    assert add_rows(7, 7, 3) == ["added"] * 3
    assert add_rows(7, 7, 3) == ["known"] * 3
    assert add_rows(5, 7, 7, 3, 7) == ["added"] * 2 + ["known"] * 3
    assert held(run, club) == []
    assert (add_rows(5, 7, 7, 4, 7), held(run, club)) == (["added"] + ["known"] * 4, [6])
    run("archive", "answer", club, "corrects", 6)
    assert sorted(row["score"]["EW"] for row in listed()) == [4, 5, 7, 7, 7]
    assert add_rows(5, 7, 7, 4, 7, 4) == ["added"] + ["known"] * 5
    assert sorted(row["score"]["EW"] for row in listed() if not row["held"]) == [4, 4, 5, 7, 7, 7]


def test_many_equal_rows_are_each_met_once(add, save):
    source = save("a.jsonl", *[game(score=(10, 7))] * 60)
    assert add(source, source) == ["added"] * 60 + ["known"] * 60


def test_a_pair_is_the_same_from_either_side_of_the_table(add, save):
    night = {"date": "2026-03-13", "seats_known": False, "round": 1}
    one, other = game(score=(10, 7), **night), game("Mere,Hēmi,Ben,Aroha", (7, 10), **night)
    assert add(save("a.json", one), save("b.json", other)) == ["added", "known"]


def test_a_second_game_in_an_overwritten_file_is_not_a_correction(run, add, save, club):
    for score in ((10, 7), (4, 10)):
        assert add(save("tonight.json", game(score=score, date="2026-03-13"))) == ["added"]
    assert held(run, club) == [2]


def test_a_growing_hand_by_hand_record_is_revised(add, save):
    hands = [told("N", 3), told("E", 5), told("S", 2)]
    assert [add(save("now.json", game(hands=hands[:n]))) for n in (1, 3)] == [["added"], ["revised"]]


def test_adding_again_with_the_right_rules_is_a_revision(add, listed, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(HEADING + "2026-03-13,Aroha,Hēmi,Ben,Mere,10,7\n", "utf-8")
    assert add(sheet) + add(sheet, "--rules", "euchre") + add(sheet) == ["added", "revised", "known"]
    assert listed()[0]["rules"] == "euchre"


def test_the_club_night_is_added_once_and_keeps_its_slips(run, shared, add, club, tmp_path):
    sheet, rules = shared / "real/club/club-night.csv", ("--rules", "euchre", "--rule", "deals=12")
    assert add(sheet, *rules) == ["added"] * 36
    run("convert", sheet, *rules, "-o", tmp_path / "night.jsonl")
    assert add(sheet, tmp_path / "night.jsonl", *rules) == ["known"] * 72

    def codes(*source):
        return [[one["code"] for one in row["findings"]] for row in run("validate", *source, "--format", "json").rows()]

    assert codes(club) == codes(sheet, *rules) and any(codes(club))
