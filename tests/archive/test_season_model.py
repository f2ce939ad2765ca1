"""Play a season against a plain list of what truly happened. Set UKAREC_SEASONS to play more of them."""

import os
import random
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from tests.support.season import Played, held, paper, score_at_tables, standings, true_standings
from ukarec.app.club.members import enrol
from ukarec.app.games.changes import changing
from ukarec.app.importing.uploads import add_file
from ukarec.app.reading.sources import Input
from ukarec.archive.holding import Answer
from ukarec.archive.importing import Importer
from ukarec.archive.likeness import Likeness
from ukarec.archive.overlaps import Overlaps
from ukarec.formats.entry import ReadOptions

SEEDS = range(int(os.environ.get("UKAREC_SEASONS", 12)))
WEEKS = 6
FOUNDERS = (
    "Aroha Ngata", "Bruce Kerr", "Colin Watt", "Denise Fox", "Edith Moore", "Frank Price",
    "Gwenda Bell", "Hemi Parata", "Irene Shaw", "Janet Cole", "Kevin Doyle", "Lorna Hunt",
)  # fmt: skip
#: A paper copy takes one from each group.
COPY_SHAPES = (
    ("", "ids", "numbered"),
    ("", "rounds"),
    ("", "tables", "lettered"),
    ("", "capped"),
    ("", "", "morning", "undated"),
    ("", "titled"),
    ("", "swapped"),
    ("", "", "misspelt", "first-names", "initials"),
)


@dataclass
class Sheet:
    name: str
    shapes: list[str]
    #: Its results as they are written, in the names of that day; and who each name was.
    rows: list[Played]
    people: dict[str, str]


class Season:
    """`truth` is what happened, and `told` what the club has said so far, slips and all. People go by keys."""

    def __init__(self, seed, run, folder):
        self.random, self.run, self.folder, self.club = random.Random(seed), run, folder, folder / "club.db"
        self.names = {f"P{number}": name for number, name in enumerate(FOUNDERS)}
        self.has_fixed_pairs = self.random.random() < 0.5
        self.truth, self.told = [], []
        self.slips, self.files, self.backups = [], set(), []
        self.made, self.surnames = 0, ["Young", "Zane", "Quinn", "Upton", "Vance", "Oakes"]

    def play(self):
        nights = [self.tables, self.tables_and_paper, self.paper_and_tables, self.draw_and_tables, self.two_nights]
        nights += [self.tables_with_a_slip, *[self.sheet_with_a_slip] * 3, self.split_sheet, self.finals]
        chores = [self.correct, self.correct, self.add_again, self.rename, self.withdraw, self.back_up, self.restore]
        for week in range(WEEKS):
            self.do(self.random.choice(nights), str(date(2026, 3, 6) + timedelta(weeks=week)))
            for chore in self.random.sample(chores, 2):
                self.do(chore)
        while self.slips:
            self.do(self.correct)
        assert self.standings() == self.expected(self.truth)
        assert self.run("archive", "verify", self.club).exit_code == 0

    def do(self, step, *day):
        print(step.__name__, *day)
        step(*day)
        assert (self.standings(), held(self.run, self.club)) == (self.expected(self.told), [])

    def chance(self):
        return self.random.random() < 0.5

    def fresh(self, name):
        self.made += 1
        return name.format(self.made)

    def standings(self):
        return standings(self.run, self.club) if self.club.exists() else {}

    def expected(self, results):
        return true_standings(self.named(results))

    def named(self, results, names=None):
        name = (names or self.names).__getitem__
        return [one._replace(home=tuple(map(name, one.home)), away=tuple(map(name, one.away))) for one in results]

    def score(self, but=None):
        score = self.random.choice([10, 10, 11]), self.random.randrange(10)
        score = score if self.chance() else score[::-1]
        return self.score(but) if but and min(score) == min(but) else score

    def night(self, day, byes=False):
        """Three rounds at two tables, drawn at random, so that the same four can meet again."""
        people = list(self.names)
        pairs, results = list(zip(people[::2], people[1::2], strict=False)), []
        for number in (1, 2, 3):
            if not self.has_fixed_pairs:
                self.random.shuffle(people)
                pairs = list(zip(people[::2], people[1::2], strict=False))
            self.random.shuffle(pairs)
            results += [Played(day, number, n + 1, pairs[2 * n], pairs[2 * n + 1], self.score()) for n in (0, 1)]
            if byes:
                results.append(Played(day, number, 3, pairs[4]))
        self.truth += results
        return results

    def add(self, name, text, *options):
        print(name, *options, "\n" + text)
        if name.startswith("paste"):
            answer = Answer(options[-1]) if options else None
            add_file(str(self.club), Input(name, data=text.encode()), ReadOptions(), False, answer)
        else:
            (self.folder / name).write_text(text, "utf-8")
            self.files.add(name)
            assert self.run("archive", "add", self.club, self.folder / name, *options).exit_code in (0, 1)

    def answer(self, word, new=()):
        """Until the answer, what counted is as it was, and only what is truly `new` can have joined it."""
        now, before, most = self.standings(), self.expected(self.told), self.expected([*self.told, *new])
        assert before.keys() <= now.keys()
        assert now.keys() <= most.keys()
        assert all(before.get(name, Counter()) <= now[name] <= most[name] for name in now)
        self.run("archive", "answer", self.club, word, "--all")
        self.told += new

    def seat(self, results, title=""):
        print(title, "at the tables\n" + paper(self.named(results), "rounds", "tables"))
        score_at_tables(self.club, self.named(results), title)

    def copy_shapes(self, *never):
        return [shape for shape in map(self.random.choice, COPY_SHAPES) if shape not in never]

    # Nights

    def tables(self, day):
        self.seat(results := self.night(day), "Friday")
        self.told += results
        return results

    def tables_and_paper(self, day):
        results = self.tables(day)
        if self.chance():
            results.sort(key=lambda one: one.table)
        for _ in range(self.random.choice([1, 1, 2])):
            self.add(self.fresh("paper {}.csv"), paper(self.named(results), *self.copy_shapes()))
            assert self.standings() == self.expected(self.told)
        self.answer("same")

    def paper_and_tables(self, day):
        results = self.night(day)
        shapes = self.copy_shapes("capped", "morning", "undated", "misspelt", "first-names", "initials")
        self.add(self.fresh("paper {}.csv"), paper(self.named(results), *shapes))
        self.told += results
        self.seat(results, "Friday")
        self.answer("same")

    def draw_and_tables(self, day):
        results, name = self.night(day), self.fresh("draw {}.csv")
        self.add(name, paper([one._replace(score=None) for one in self.named(results)], "rounds", "tables"))
        on_phones = self.random.randint(1, len(results))
        self.seat(results[:on_phones])
        self.told += results[:on_phones]
        name = name if self.chance() else self.fresh("results {}.csv")
        self.add(name, paper(self.named(results), *(["rounds", "tables"] if self.chance() else [])))
        self.answer("same", results[on_phones:])
        assert '"fixture"' not in self.run("archive", "export", self.club, "--since", day).stdout

    def two_nights(self, day):
        first = self.tables(day)
        self.seat(second := self.night(day), "Evening")
        self.told += second
        copied = self.random.choice([first, second])
        self.add(self.fresh("paper {}.csv"), paper(self.named(copied), *self.copy_shapes()))
        self.answer("same")

    def tables_with_a_slip(self, day):
        results = self.night(day)
        entered, at = list(results), self.random.randrange(len(results))
        entered[at] = entered[at]._replace(score=self.score(but=entered[at].score))
        self.seat(entered)
        self.told += entered
        shapes = self.copy_shapes("capped", "misspelt", "first-names", "initials")
        self.add(self.fresh("paper {}.csv"), paper(self.named(results), *shapes))
        self.answer("corrects")
        self.told[self.told.index(entered[at])] = results[at]

    def split_sheet(self, day):
        results = self.night(day, byes=True)
        for part in (results[:3], results[3:]):
            self.add("friday.csv" if self.chance() else self.fresh("part {}.csv"), paper(self.named(part), "rounds"))
        self.told += results

    def finals(self, day):
        people, shapes = tuple(self.random.sample(list(self.names), 4)), self.random.choice([[], ["rounds", "tables"]])
        final = Played(day, 1, 1, people[:2], people[2:], self.score())
        for one in (final, final._replace(score=self.score(but=final.score))):
            self.truth.append(one)
            self.add("final.csv", paper(self.named([one]), *shapes))
            self.answer("more", [one])

    def sheet_with_a_slip(self, day):
        results = self.night(day, byes=True)
        written = self.with_a_slip(results)
        shapes = [shape for shape in ("rounds", "tables", "titled") if self.chance()]
        sheet = Sheet(self.fresh("sheet {}.csv"), shapes, results, dict(self.names))
        self.add(sheet.name, paper(self.named(written), *shapes))
        self.told += written
        self.slips.append((sheet, written))

    def with_a_slip(self, results):
        kind = self.random.choice(["score", "name", "date", "dates", "bye", "extra row"])
        print("slip:", kind)
        rows, wrong_day = list(results), results[0].day.replace("2026", "2025")
        at = self.random.choice([at for at, one in enumerate(rows) if bool(one.away) != (kind == "bye")])
        one = rows[at]
        present = {who for other in rows if other.round == one.round for who in other.home + other.away}
        absent = tuple(who for who in self.names if who not in present)
        if kind == "dates":
            return [one._replace(day=wrong_day) for one in rows]
        if kind == "extra row":
            return [*rows[:at], one._replace(round=4, score=self.score(but=one.score)), *rows[at:]]
        changes = {
            "score": {"score": self.score(but=one.score)},
            "name": {"home": (absent[0], one.home[1])},
            "date": {"day": wrong_day},
            "bye": {"home": absent[:2]},
        }
        rows[at] = one._replace(**changes[kind])
        return rows

    # Chores

    def correct(self):
        """The sheet keeps the names that it was written with, though members may have been renamed since."""
        if not self.slips:
            return
        sheet, written = self.slips.pop(self.random.randrange(len(self.slips)))
        way = self.random.choice(["same file", "replace", "new name", "paste"])
        name = {"new name": self.fresh("v{}.csv"), "paste": self.fresh("paste {}")}.get(way, sheet.name)
        rows = [self.as_corrected(one, sheet, written) for one in sheet.rows]
        text, mended = paper(rows, *sheet.shapes), [one for one in self.told if one not in written] + sheet.rows
        self.add(name, text, *(["--replace"] if way == "replace" else []))
        if held(self.run, self.club):
            assert way != "replace"
            self.answer("replaces")
        elif way != "replace" and self.standings() == self.expected(self.told):
            # It only lacks a row, or else it has a new score in the same place of the draw, which is proof.
            self.add(name, text, "--answer", "replaces")
        else:
            assert way == "replace" or (way == "same file" and "rounds" in sheet.shapes)
        self.told = mended

    def as_corrected(self, one, sheet, written):
        """A row whose players have changed is written in today's names."""
        is_unchanged = any((one.round, one.home, one.away) == (old.round, old.home, old.away) for old in written)
        return self.named([one], sheet.people if is_unchanged else None)[0]

    def add_again(self):
        """Every file as it last was, or a copy of it."""
        for name in self.random.sample(sorted(self.files), min(len(self.files), 2)):
            self.add(name if self.chance() else self.fresh("copy {}.csv"), (self.folder / name).read_text("utf-8"))

    def rename(self):
        played = sorted({who for one in self.told for who in one.home + one.away})
        who = self.random.choice(played)
        former = self.names[who]
        self.names[who] = f"{self.names[who].split()[0]} {self.surnames.pop()}"
        assert self.run("archive", "alias", self.club, former, self.names[who]).exit_code == 0
        print(former, "is now", self.names[who])
        if self.chance():
            self.names[f"P{len(self.names)}"] = former
            print("and another joins")
            with changing(str(self.club)) as archive:
                enrol(archive, former)

    def withdraw(self):
        """A game is struck out, and so was never played."""
        unsettled = [one for sheet, written in self.slips for one in written]
        games = [one for one in self.told if one.away and one not in unsettled]
        if not games:
            return
        one = self.random.choice(games)
        filters = [word for who in one.home + one.away for word in ("--player", self.names[who])]
        filters += ["--since", one.day, "--until", one.day]
        rows = self.run("archive", "list", self.club, "--format", "json", *filters).rows()
        if len(rows) == 1:
            assert self.run("archive", "withdraw", self.club, rows[0]["game"]).exit_code == 0
            self.told.remove(one)
            self.truth.remove(one)

    def back_up(self):
        self.backups.append(self.folder / self.fresh("backup {}.jsonl"))
        assert self.run("archive", "export", self.club, "--full", "-o", self.backups[-1]).exit_code == 0

    def restore(self):
        """Move to a new computer, and then add an older backup, which undoes nothing."""
        self.back_up()
        self.club = self.folder / self.fresh("club {}.db")
        for backup in (self.backups[-1], self.random.choice(self.backups)):
            assert self.run("archive", "add", self.club, backup).exit_code in (0, 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_standings_are_what_truly_happened(run, tmp_path, seed):
    Season(seed, run, tmp_path).play()


BROKEN_RULES = {
    "nothing looks alike": (Likeness, "reason", None),
    "a slip is never looked for": (Overlaps, "may_be_edited", lambda self, two: False),
    "any lookalike is corrected unasked": (Importer, "_is_corrected_in_place", lambda self, two: True),
    "a file's own rows are not known": (Importer, "_take_if_identical", lambda self, new: False),
}


@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_a_broken_rule_is_noticed(run, tmp_path, monkeypatch, rule):
    monkeypatch.setattr(*BROKEN_RULES[rule])
    with pytest.raises(AssertionError):
        for seed in range(12):
            (folder := tmp_path / str(seed)).mkdir()
            Season(seed, run, folder).play()
