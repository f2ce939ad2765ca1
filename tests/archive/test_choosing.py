"""Filters, aliases, and picking a game."""

import pytest

from tests.support.club import game, told


@pytest.fixture
def three(add, save):
    add(
        save(
            "three.jsonl",
            game(hands=[told("N", 5)], date="2026-03-13T19:30", event="Friday Pairs", id="first"),
            game("Aroha,Hēmi,Ben,Tama", hands=[told("N", 1, alone=True)], date="2026-04-01", rules="euchre"),
            game("Sue,Ben,Tama,Hemi", hands=[told("N", 3) | {"points": {"NS": 2}}]),
        )
    )


@pytest.mark.parametrize(
    ("filters", "games"),
    [
        (["--player", " AROHA "], [1, 2]),
        (["--player", "Tama", "--player", "Ben"], [2, 3]),
        (["--player", "Aroha", "--partner", "Ben"], [2]),
        (["--player", "Aroha", "--opponent", "Ben"], [1]),
        (["--player", "x' OR 1 --"], []),
        (["--since", "14 March 2026"], [2]),
        (["--until", "2026-03-13"], [1]),
        (["--event", "friday"], [1]),
        (["--event", "%"], []),
        (["--ruleset", "euchre"], [2]),
        (["--outcome", "march"], [1]),
        (["--outcome", "euchre", "--outcome", "loner"], [2]),
        (["--has-findings"], [3]),
        (["--no-findings"], [1, 2]),
        (["--id", "first"], [1]),
    ],
)
def test_filters(three, listed, filters, games):
    assert [row["game"] for row in listed(*filters)] == games


def test_what_a_filter_cannot_do_is_said(run, three, club):
    assert 'Did you mean "Aroha"' in run("stats", club, "--player", "Arhoa").stderr
    assert "no date" in run("archive", "list", club, "--since", "2026-01-01").stderr
    assert run("archive", "list", club, "--since", "soon").exit_code == 2


def test_numbers_are_stable_and_other_commands_pick_by_them(run, three, club, add, save, listed):
    assert [row["game"] for row in run("validate", club, "--id", "first", "--format", "json").rows()] == [1]
    run("archive", "remove", club, "first", 3)
    add(save("new.json", game(score=(10, 0))))
    assert [row["game"] for row in listed()] == [2, 4]
    assert run("validate", club, "--game", 2, "--format", "json").rows()[0]["score"] == {"NS": 0, "EW": 2}
    forced = run("validate", club, "--game", 2, "--rules", "uka", "--force-rules", "--format", "json")
    assert forced.rows()[0]["score"] == {"NS": 0, "EW": 4}
    assert run("archive", "verify", club).exit_code == 0
    assert "Sue" not in run("stats", club).stdout


def test_aliases_join_spellings_without_rewriting_records(run, three, club, listed):
    def games():
        return {row["player"]: row["games"] for row in run("stats", club, "--format", "json").rows()}

    records = run("archive", "export", club).stdout
    suggested = run("archive", "alias", club, "--format", "json").rows()
    assert suggested == [{"spelling": "Hemi", "name": "Hēmi", "suggested": True}]
    run("archive", "alias", club, "hemi", "Hēmi")
    assert games()["Hēmi"] == len(listed("--player", "Hemi")) == 3
    run("archive", "alias", club, "Hēmi", "James")
    assert games()["James"] == 3
    assert run("archive", "export", club).stdout == records
    run("archive", "alias", club, "--remove", "Hemi")
    assert (games()["James"], games()["Hemi"]) == (2, 1)
    assert "two people" in run("archive", "alias", club, "Ben", "Aroha").stderr
    assert run("archive", "verify", club).exit_code == 0


def test_names_cannot_drive_the_terminal(run, add, save, club):
    add(save("odd.json", game("A\x1b[2Jb,=1+1,C,D", (10, 0), event="x\ny")))
    for words in (["archive", "list", club], ["archive", "show", club, 1], ["stats", club]):
        assert "A\\x1b[2Jb" in run(*words).stdout
    assert "'=1+1," in run("stats", club, "--format", "csv").stdout
    assert ",'=1+1," in run("facts", club, "--per", "game").stdout
