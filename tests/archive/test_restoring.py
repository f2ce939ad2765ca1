"""A backup holds everything but the keys, and of two decisions the later stands."""

import copy
import random
import shutil
from itertools import count, permutations

import pytest

from tests.conftest import ROOT
from tests.support.club import game
from tests.support.night import Evening
from tests.support.web import Served
from ukarec.app.club.members import add_alias, lookalikes, remove_alias, tell_apart
from ukarec.app.games.browsing import export_lines, stored_games, withdrawn_games
from ukarec.app.games.changes import changing, remove_games, withdraw_games
from ukarec.app.games.editing import correct_game, current_game, restore_game, store_game
from ukarec.app.importing.doubts import list_doubts, merge_games, separate_games
from ukarec.app.inputs import InputModel
from ukarec.app.night import running
from ukarec.app.night.entries import TableEntry, claim_id, enter
from ukarec.app.night.outcomes import HandResult
from ukarec.app.night.scorecard import glances_of, load_card
from ukarec.app.night.seating import SeatChoices
from ukarec.app.reading.sources import Input
from ukarec.app.upkeep.backups import restore_backup
from ukarec.app.upkeep.verifying import verify_archive
from ukarec.archive import backup_folder, database, doubts, keys, nights, revisions
from ukarec.archive.club_text import club_text, set_club_text
from ukarec.archive.keys import Role
from ukarec.archive.members import Members
from ukarec.archive.restoring import Undo, Undoing
from ukarec.archive.restoring_nights import SET_ASIDE
from ukarec.archive.selection import Filters
from ukarec.model.record import Game

SEATED = ["Aroha", "Ben", "Hēmi", "Mere"]
SPELLINGS = ["Tom", "Thom", "Tommy", "tom"]


def exported(path):
    with stored_games(str(path), Filters()) as selection:
        return "".join(export_lines(selection, full=True))


def counting(archive):
    return {revision.game: revision.read() for revision in revisions.intact(archive, revisions.CURRENT)}


def state_of(path):
    """All that a club can see of itself, but for the numbers of its games and nights."""
    with database.snapshot(str(path)) as archive:
        games = counting(archive)
        played = {
            night.started: (
                night[2:],
                nights.calls(archive, night.number),
                [load_card(archive, night.number, *glance[:2]).game for glance in glances_of(archive, night.number)],
            )
            for night in nights.latest(archive, None)
        }
        apart = [row for row in doubts.rows(archive) if row.state == doubts.SEPARATE and {*row[:2]} <= games.keys()]
        return {
            "games": sorted(one.model_dump_json() for one in games.values()),
            "two games": sorted(sorted(games[number].id for number in row[:2]) for row in apart),
            "aliases": Members(archive).aliases(),
            "look alike": sorted(map(sorted, lookalikes(archive))),
            "settings": club_text(archive),
            "nights": played,
        }


class Secretary:
    """Makes changes of every kind at random, and backups of both kinds."""

    def __init__(self, path, chance, serial):
        self.path, self.chance, self.serial = str(path), chance, serial
        #: Each backup, with the state and the export of the archive when it was made.
        self.backups = []
        self.add_a_game()

    def _games(self, how_many=1):
        with database.reading(self.path) as archive:
            games = sorted(counting(archive))
        return self.chance.sample(games, how_many) if len(games) >= how_many else []

    def add_a_game(self):
        players = [self.chance.choice(["Stephen", "Stephan", *SPELLINGS]), *SEATED[1:]]
        with changing(self.path, may_create=True) as archive:
            store_game(archive, Game(**game(players, (10, 0), id=f"game-{next(self.serial)}")))

    def correct_a_game(self):
        for number in self._games():
            with changing(self.path) as archive:
                notes = {"notes": f"Correction {next(self.serial)}"}
                correct_game(archive, number, current_game(archive, number).model_copy(update=notes))

    def withdraw_a_game(self):
        withdraw_games(self.path, self._games())

    def remove_a_game(self):
        with database.reading(self.path) as archive:
            typed = [number for number, one in counting(archive).items() if one.table is None]
        remove_games(self.path, map(str, typed[-1:]))

    def bring_a_game_back(self):
        with changing(self.path) as archive:
            for history in list(revisions.withdrawn_histories(archive))[:1]:
                restore_game(archive, history[0].game)

    def settle_two_games(self):
        if two := self._games(2):
            self.chance.choice([merge_games, separate_games])(self.path, *two)

    def join_names(self):
        add_alias(self.path, *self.chance.sample(SPELLINGS, 2))

    def part_names(self):
        with database.reading(self.path) as archive:
            spellings = list(Members(archive).aliases())
        if spellings:
            remove_alias(self.path, self.chance.choice(spellings))

    def tell_names_apart(self):
        with changing(self.path) as archive:
            for two in lookalikes(archive)[:1]:
                tell_apart(archive, *two)

    def change_the_settings(self):
        with changing(self.path) as archive:
            set_club_text(archive, f'name = "Club {next(self.serial)}"  # Made up\n')

    def play_on(self):
        with changing(self.path) as archive:
            if (night := running.running_night(archive)) is None:
                newcomers = [*SEATED, f"Newcomer {next(self.serial)}"]
                night = running.start_night(
                    archive, running.NightPlan(date="2026-03-13", tables=1, newcomers=newcomers)
                )
            for _ in range(self.chance.randint(1, 3)):
                entry, details = self._next_entry(archive, night)
                assert claim_id(archive, entry.id, repr((entry, details)))
                enter(archive, night, 1, entry, details, Role.TABLE)
            if self.chance.random() < 0.2:
                running.end_night(archive, night)

    def _next_entry(self, archive, night):
        entry_id, games = f"entry-{next(self.serial):04}", nights.games_at(archive, night.number, 1)
        card = load_card(archive, night.number, 1, games) if games else None
        if self.chance.random() < 0.2:
            return TableEntry(id=entry_id, action=self.chance.choice(["call", "cancel_call"])), InputModel()
        if card and card.state == "playing":
            hand = HandResult(hand=card.hand_in_play, maker=self.chance.choice("NNE"), alone=True, went="alone5")
            return TableEntry(id=entry_id, action="add", game=games, hand=hand.hand, seen=card.stamp("")), hand
        seats = SeatChoices(player=dict(zip("NESW", SEATED, strict=True)))
        return TableEntry(id=entry_id, action="start", game=games + 1), seats

    def go_back(self):
        if self.backups:
            undo = self.chance.sample(list(Undo), self.chance.randint(0, len(Undo)))
            restore_backup(self.path, self.chance.choice(self.backups)[0], Undoing(undo))

    def back_up(self):
        text = exported(self.path)
        if self.chance.random() < 0.5:
            given = Input("backup.jsonl", data=text.encode())
        else:
            given = Input(
                "backup.db", data=backup_folder.back_up(self.path, backup_folder.Occasion.ROUTINE).path.read_bytes()
            )
        self.backups.append((given, state_of(self.path), text))

    def work(self, steps):
        changes = [
            self.add_a_game, self.add_a_game, self.correct_a_game, self.withdraw_a_game, self.remove_a_game,
            self.bring_a_game_back, self.settle_two_games, self.join_names, self.part_names, self.tell_names_apart,
            self.change_the_settings, self.play_on, self.play_on, self.go_back,
        ]  # fmt: skip
        for change in self.chance.choices(changes, k=steps):
            change()
        self.back_up()


@pytest.fixture
def restored(tmp_path):
    """A new archive into which these backups have been restored in turn."""
    numbers = count()

    def restore_in_turn(*backups):
        path = str(tmp_path / f"restored-{next(numbers)}.db")
        for given, *_ in backups:
            restore_backup(path, given)
        assert verify_archive(path)[1] == []
        return path

    return restore_in_turn


@pytest.mark.parametrize("seed", range(12))
def test_a_clubs_backups_in_either_order_give_the_later(restored, club, seed):
    secretary = Secretary(club, random.Random(seed), count())
    for _ in range(3):
        secretary.work(8)
    for backup in secretary.backups:
        assert exported(restored(backup)) == backup[2]
    for one, other in permutations(range(3), 2):
        in_turn = restored(secretary.backups[one], secretary.backups[other])
        assert state_of(in_turn) == secretary.backups[max(one, other)][1]
        assert SET_ASIDE not in exported(in_turn)


@pytest.mark.parametrize("seed", range(12))
def test_two_computers_that_went_their_own_ways_join_up_in_either_order(restored, club, seed):
    chance, serial = random.Random(seed), count()
    here = Secretary(club, chance, serial)
    here.work(10)
    there = Secretary(restored(here.backups[0]), chance, serial)
    for _ in range(2):
        here.work(4), there.work(4)
    ours, theirs = here.backups[-1], there.backups[-1]
    joined = state_of(restored(ours, theirs))
    assert joined == state_of(restored(theirs, ours)) == state_of(restored(ours, theirs, here.backups[0], ours, theirs))
    assert set(joined["games"]) >= set(ours[1]["games"]) & set(theirs[1]["games"]) & set(here.backups[0][1]["games"])


@pytest.fixture
def last_week(run, add, save, club, tmp_path):
    add(save("a.jsonl", *(game(score=(10, points), date="2026-03-06", round=points) for points in (1, 2, 3))))
    run("archive", "alias", club, "Ben", "Benjamin")
    run("archive", "export", club, "--full", "-o", tmp_path / "last-week.jsonl")
    return tmp_path / "last-week.jsonl"


def test_an_old_backup_undoes_later_decisions_only_with_replace(run, add, save, club, listed, last_week):
    run("archive", "withdraw", club, 2), run("archive", "alias", club, "--remove", "Ben")
    add(save("b.json", game(score=(10, 4), date="2026-03-13")))
    said = run("archive", "add", club, last_week).stderr
    assert "left so: games withdrawn (2) and joined names. Add --replace" in said
    assert [(row["game"], row["players"]["E"]) for row in listed()] == [(1, "Ben"), (3, "Ben"), (4, "Ben")]
    assert add(last_week, "--replace") == ["known", "known", "added"]
    assert [(row["game"], row["players"]["E"]) for row in listed()] == [(n, "Benjamin") for n in (1, 2, 3, 4)]


def test_a_game_brought_back_is_doubted_against_one_entered_in_its_place(run, add, club, last_week):
    run("archive", "withdraw", club, 2)
    with changing(str(club)) as archive:
        store_game(archive, Game(**game(score=(10, 2), date="2026-03-06")))
    add(last_week, "--replace")
    assert [row["games"] for row in run("archive", "doubts", club, "--format", "json").rows()] == [[2, 4]]


def test_a_game_removed_here_comes_back_under_its_number_but_never_twice(run, add, club, listed, last_week, tmp_path):
    run("archive", "remove", club, 2)
    add(last_week)
    assert [row["game"] for row in listed()] == [1, 2, 3]
    run("archive", "remove", club, 2)
    add(tmp_path / "a.jsonl"), add(last_week)
    assert [row["game"] for row in listed()] == [1, 3, 4]


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_added_on_two_computers_is_one_set_of_games_and_a_withdrawal_stands(
    run, last_week, tmp_path, club, order
):
    other, joined = tmp_path / "other.db", tmp_path / "joined.db"
    run("archive", "withdraw", club, 1)
    run("archive", "add", other, tmp_path / "a.jsonl"), run("archive", "withdraw", other, 3)
    for source in [club, other][::order]:
        run("archive", "add", joined, source)
    assert [row["final_score"]["EW"] for row in run("archive", "export", joined).rows()] == [2]


def test_two_games_merged_each_into_the_other_are_not_both_lost(run, add, club, listed, last_week, tmp_path):
    other = shutil.copy(club, tmp_path / "other.db")
    run("archive", "merge", club, 1, 2), run("archive", "merge", other, 2, 1)
    add(other)
    assert [row["game"] for row in listed()] == [2, 3]


def test_a_later_decision_stands_though_the_clock_was_put_back(run, club, last_week, restored, monkeypatch):
    monkeypatch.setattr("ukarec.archive.connection.Archive.now", "2020-01-01T00:00:00.000000Z")
    run("archive", "withdraw", club, 2), run("archive", "alias", club, "--remove", "Ben")
    for order in permutations([[Input(str(last_week))], [Input(str(club))]]):
        assert state_of(restored(*order)) == state_of(club)


def test_a_night_restored_in_mid_game_goes_on_under_new_keys(club, restored):
    evening = Evening(club)
    evening.seat(), evening.enter("add", maker="N", alone="yes", went="alone5")
    old_table = evening.tables[1]
    path = restored([Input("backup.jsonl", data=exported(club).encode())])
    with database.reading(path) as archive:
        [key] = keys.in_force(archive, "night/1/table/1")
    shutil.copy(path, club)
    assert (
        evening.attempt("add", maker="N", alone="yes", went="alone5").status_code == 403 and key.token not in old_table
    )
    evening.tables[1] = f"/k/{key.token}"
    assert [evening.enter("add", maker="N", alone="yes", went="alone5") for _ in range(2)][-1].stored_as == 1


@pytest.fixture
def two_computers(club, tmp_path):
    """The same night on each, with a game begun at table 1."""
    here = Evening(club)
    here.seat(), here.enter("add", maker="N", went="3")
    there = copy.copy(here)
    Served.__init__(there, shutil.copy(club, tmp_path / "spare.db"))
    return here, there


def withdrawn_scores(path):
    return [tuple(one.checked.replay.score.values()) for one in withdrawn_games(path)]


def test_a_game_in_play_that_gives_way_is_kept(two_computers, restored):
    here, there = two_computers
    here.enter("add", maker="N", went="3"), there.enter("add", maker="E", went="3")
    for order in permutations([[Input(here.path)], [Input(there.path)]]):
        path = restored(*order, *order)
        with database.reading(path) as archive:
            assert (load_card(archive, 1, 1, 1).replay.score, withdrawn_scores(path)) == ({"NS": 1, "EW": 1}, [(2, 0)])


def test_a_game_that_has_ended_is_not_put_back_in_play(two_computers):
    here, there = two_computers
    here.win(), there.enter("add", maker="E", went="3")
    assert "withdrawn games, as No. 2" in restore_backup(here.path, Input(there.path)).games.remarks[0]
    here.client.post(f"{here.secretary}/night/1/end")
    assert ([replay.score["NS"] for replay in here.stored()], withdrawn_scores(here.path)) == ([13], [(1, 1)])


def test_a_game_entered_afresh_on_each_computer_is_a_doubt(two_computers):
    here, there = two_computers
    for evening in two_computers:
        evening.seat(2, names=["Tui", "Wiremu", "Ben", "Mere"]), evening.win(2)
    restore_backup(here.path, Input(there.path))
    assert ([doubt.games for doubt in list_doubts(here.path)], withdrawn_scores(here.path)) == ([(2, 1)], [])


def test_two_computers_aliases_never_join_two_players_at_one_table(run, club, last_week, restored, tmp_path):
    other = str(shutil.copy(club, tmp_path / "other.db"))
    add_alias(str(club), "Aroha", "Zed"), add_alias(other, "Mere", "Zed")
    for order in permutations([[Input(str(club))], [Input(other)]]):
        rows = run("stats", restored(*order), "--format", "json").rows()
        assert [(row["player"][:3], row["games"]) for row in rows] == [("Ben", 3), ("Hēm", 3), ("Zed", 3), ("Zed", 3)]


def test_going_back_undoes_a_clubs_first_settings(run, add, club, last_week):
    with changing(str(club)) as archive:
        set_club_text(archive, 'name = "Made-up club"')
    add(last_week, "--replace")
    assert state_of(club)["settings"] is None


def test_a_backup_with_no_games_says_so(run, club, tmp_path):
    Evening(tmp_path / "other.db")
    assert "holds no finished games" in run("archive", "add", club, tmp_path / "other.db").stderr


def test_an_older_clubs_backup_does_not_displace_the_night_that_is_running(club, tmp_path):
    old = Evening(tmp_path / "old.db")
    old.seat(), old.win()
    tonight = Evening(club)
    tonight.seat(names=["Tui", "Wiremu", "Ben", "Mere"])
    restore_backup(tonight.path, Input(old.path))
    assert tonight.win().stored_as == 2
    with database.reading(tonight.path) as archive:
        assert (running.running_night(archive).number, load_card(archive, 2, 1, 1).stored_as) == (1, 1)


def test_a_backup_of_version_2_loses_to_its_own_archive_since_changed(run, add, club):
    folder = ROOT / "tests" / "fixtures" / "version-2"
    shutil.copy(folder / "club.db", club)
    run("archive", "withdraw", club, 2), run("archive", "alias", club, "--remove", "Bobby")
    before = exported(club)
    assert set(add(folder / "backup.jsonl")) == {"known"} and exported(club) == before
