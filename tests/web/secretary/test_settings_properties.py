"""Any change on the form, to settings in any layout, alters that setting and loses nothing else."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from ukarec.app.club.editing import edited_text, settings_in
from ukarec.app.club.settings import Days, parse_club
from ukarec.web.forms import Form
from ukarec.web.secretary.settings_form import form_of, read_edit

NAMES = ["Lee, Ann", 'A "B" C', "O'Dea", "#1", "St. Mary", "Hēmi", "a = [b]", "x\\y", "7", "Owls", "from", "🦉", "{z}"]
NEW_NAMES = [f"{name} II" for name in NAMES]


def literal(text):
    return json.dumps(text, ensure_ascii=False)


def random_text(random):
    """Settings with each section as a table, inline or dotted, and comments that are numbered to be told apart."""
    numbers = iter(range(1000))

    def comment():
        return f'  # note {next(numbers)}: "it\'s"' if random.random() < 0.5 else ""

    def squad(may_wrap):
        members = [literal(name) for name in random.sample([*NAMES, "Bo\u202e"], random.randrange(4))]
        if may_wrap and random.random() < 0.5:
            return "[" + comment() + "\n" + "".join(f"  {member},{comment()}\n" for member in members) + "]"
        return f"[{', '.join(members)}]"

    def some_names():
        return map(literal, random.sample(NAMES, random.randrange(4)))

    top, tables = [f"name = {literal(random.choice(NAMES))}{comment()}", "Date-Order = 'dmy'"], []
    for section in random.sample(["rules", "Ranking", "seasons", "teams", "columns"], random.randint(2, 5)):
        layout = random.choice(["table", "table", "inline", "dotted", "special"])
        pairs = {
            "rules": {"preset": "'euchre'", "all-pass": '"stick"', "target": "10"},
            "Ranking": {"match-points": "[3, 1, 0]", "Best": "5", '"tie breaks"': '"wins"'},
            "seasons": dict.fromkeys(some_names(), '{ from = "3/4/2026", until = 2026-08-31 }'),
            "teams": {name: squad(layout != "inline") for name in some_names()},
            "columns": dict.fromkeys(some_names(), '"caller"'),
        }[section]
        if layout == "special" and section == "rules":
            top.append(f'rules = "euchre"{comment()}')
        elif layout == "special" and section == "seasons" and random.random() < 0.5:
            tables += [f"[seasons.{name}]{comment()}\nfrom = 2026-04-03{comment()}\n{comment()}" for name in pairs]
        elif layout == "special" and section == "seasons":
            top += [f"seasons.{name}.{end} = 2026-04-03{comment()}" for name in pairs for end in ("from", "until")]
        elif layout == "inline":
            top.append(f"{section} = {{ {', '.join(f'{key} = {value}' for key, value in pairs.items())} }}{comment()}")
        elif layout == "dotted":
            top += [f"{section}.{key} = {value}{comment()}" for key, value in pairs.items()]
        else:
            lines = [f"{key} = {value}{comment()}" for key, value in pairs.items()]
            tables.append("\n".join([comment(), f"[{section}]{comment()}", *lines]))
    random.shuffle(top)
    random.shuffle(tables)
    return "\n".join([*top, *tables, *random.choice([[], [""]])]).replace("\n", random.choice(["\n", "\r\n"]))


def random_change(random, club):
    """Some fields to type, and the club that they should make."""
    league, name = club.league, random.choice(NEW_NAMES)
    teams, seasons = dict(league.teams), dict(club.seasons)

    def with_league(**changes):
        return replace(club, league=replace(league, **changes))

    def without(named, gone):
        return {key: value for key, value in named.items() if key != gone}

    def with_teams(changed):
        return with_league(teams=tuple(changed.items()))

    def with_seasons(changed):
        return replace(club, seasons=changed)

    order = random.choice(["dmy", "mdy", None])
    changes = [
        ({"name": name}, replace(club, name=name)),
        ({"date_order": order}, replace(club, date_order=order)),
        ({"ranking.best": ""}, with_league(best=None)),
        ({"ranking.best": "3", "ranking.min_games": "2"}, with_league(best=3, min_games=2)),
        ({"counted": "score"}, with_league(match_points=None)),
        ({"counted": "wins", "ranking.match_points": "1 0.5 0"}, with_league(match_points=(1, 0.5, 0))),
    ]
    if rules := club.rules:
        changes.append(({"rules.joker": "true"}, replace(club, rules=rules.changed(joker=True))))
        changes.append(({"rules.all_pass": ""}, replace(club, rules=rules.changed(all_pass="redeal_next"))))
    if name not in teams | seasons:
        field = f"team-{len(teams) + 1}"
        changes.append(({field: name, f"{field}-players": name}, with_teams(teams | {name: (name,)})))
        field, days = f"season-{len(seasons) + 1}", Days("2027-01-01", None)
        changes.append(({field: name, f"{field}-from": days.first}, with_seasons(seasons | {name: days})))
    for row, (team, members) in enumerate(teams.items(), 1):
        field, squad = f"team-{row}", tuple(random.sample([*members, name], random.randint(0, len(members) + 1)))
        lines = "\r\n".join(squad).replace("\u202e", "\ufffd")
        changes.append(({f"{field}-players": lines}, with_teams(teams | {team: squad})))
        changes.append(({field: "", f"{field}-players": ""}, with_teams(without(teams, team))))
        if name not in teams:
            changes.append(({field: name}, with_teams({name if key == team else key: teams[key] for key in teams})))
    for row, (season, days) in enumerate(seasons.items(), 1):
        field, last = f"season-{row}", random.choice([None, "2027-12-31"])
        changes.append(({f"{field}-until": last}, with_seasons(seasons | {season: days._replace(last=last)})))
        changes.append(({field: "", f"{field}-from": "", f"{field}-until": ""}, with_seasons(without(seasons, season))))
        if name not in seasons:
            changes.append(({field: name}, with_seasons(without(seasons, season) | {name: days})))
    for row, heading in enumerate(club.columns, 1):
        changes.append(({f"forget-{row}": "yes"}, replace(club, columns=without(club.columns, heading))))
    return random.choice(changes)


def with_teams_sorted(club):
    """Their order means nothing, and tomlkit puts a new dotted key after the first of its section."""
    return replace(club, league=replace(club.league, teams=sorted(club.league.teams)))


def saved(text, typed):
    form = Form(form_of(settings_in(text)).values | typed)
    edit = read_edit(form)
    assert not form.problems
    return edited_text(text, edit.wanted, edit.renamed)


@pytest.mark.parametrize("seed", range(40))
def test_a_save_makes_its_change_and_loses_nothing(seed):
    random = Random(seed)
    text = random_text(random)
    assert saved(text, {}).rstrip() == text.rstrip()
    for _ in range(5):
        typed, expected = random_change(random, parse_club(text))
        after = saved(text, typed)
        assert with_teams_sorted(parse_club(after)) == with_teams_sorted(expected)
        assert set(re.findall('# note .*?s"', after)) == set(re.findall('# note .*?s"', text))
        assert after.count("\r\n") == (after.count("\n") if "\r\n" in text else 0)
        if not any(field.startswith(("season", "date_order")) for field in typed):
            assert re.findall("{ from.*?}", after) == re.findall("{ from.*?}", text)
        # At most a squad's own lines, or the order of dates and a line for each season.
        assert sum(line not in after.splitlines() for line in text.splitlines()) <= 8
        assert ("match-points" in after) == ("match-points" in text)
        text = after
