"""Whole events in a real browser, each to a prize list that is worked out here from what the pages showed."""

from collections import Counter
from random import Random
from urllib.parse import urlsplit

from tests.support.events import PAIRS, PLAYERS, Organiser, places_in
from tests.support.night import running
from tests.support.web import Served

pytest_plugins = ["tests.support.browser", "tests.support.phones"]


class Table:
    """Standings by two points a win, then the difference, then the points for."""

    def __init__(self):
        self.points, self.difference, self.scored = Counter(), Counter(), Counter()

    def add(self, sides, scores):
        for names, own, other in zip(sides, scores, scores[::-1], strict=True):
            for name in names:
                self.points[name] += 2 * (own > other)
                self.difference[name] += own - other
                self.scored[name] += own

    def merit(self, name):
        return self.points[name], self.difference[name], self.scored[name]


def places_by(merit, names):
    return {name: 1 + sum(merit(other) > merit(name) for other in names) for name in names}


def set_up(desk, kind, entrants, **fields):
    desk.go(f"a.card:has(b:text-is('{kind}'))")
    for name, value in fields.items():
        desk.page.check(f"#{name}") if value is True else desk.page.fill(f"#{name}", str(value))
    desk.go("button.primary")
    desk.page.fill("#typed", "\n".join(entrants))
    desk.go("button[value=draw]")


def drawn(desk):
    """By table, the two sides as the organiser's screen names them."""
    lines = desk.page.locator(".matches > li").all()
    return {table: line.locator("bdi").all_inner_texts() for table, line in enumerate(lines, 1)}


def type_cards(desk, scores):
    desk.go("text=Type the cards")
    for table, two in scores.items():
        for field, points in zip(("first", "second"), two, strict=True):
            desk.page.fill(f"#t{table}-{field}", str(points))
    desk.go("text=Save the cards")


def prize_list(desk):
    desk.go("a:text-is('The prize list')")
    assert "Not final" not in desk.page.inner_text("main")
    return places_in(desk.page.content())


def test_a_progressive_night_with_an_odd_number_a_latecomer_and_phones_beside_paper(tmp_path, browse):
    served, chance, table, loners = Served(tmp_path / "club.db"), Random(1), Table(), Counter()
    with served.listening() as origin:
        desk = browse(f"{origin}{served.secretary}/night")
        set_up(desk, "Progressive night", PLAYERS[:9], rounds=3, minutes=20)
        desk.go("text=Codes for phones")
        phone, _, hall = [browse(link.get_attribute("href")) for link in desk.page.locator(".codes a").all()[:3]]
        desk.go("text=Back to the night", "text=Start the clock")
        hall.page.reload()
        hall.shows("Round 1: find your table")
        hall.page.locator(".clock", has_text="19:").wait_for()
        for number in (1, 2, 3):
            sides = {at: [side.split(" & ") for side in two] for at, two in drawn(desk).items()}
            phone.shows(f"Round {number}, table 1")
            assert [side.split(" & ") for side in phone.page.locator(".due p").all_inner_texts()] == sides[1]
            phone.go("text=Start the game")
            for points in (4, 8, 12):
                phone.hand("E", "alone5", "[name=alone]")
                phone.score_is(0, points)
            loners[sides[1][1][0]] += 3
            scores = {1: (0, 12), 2: (10, chance.randrange(10))}
            type_cards(desk, {2: scores[2]})
            for at, two in sides.items():
                table.add(two, scores[at])
            if number == 1:
                assert "{} and {}\ntable 2".format(*sides[1][1]) in phone.page.inner_text(".onward")
                desk.go("text=Arrivals and leavers")
                desk.page.fill("#typed", PLAYERS[9])
                desk.go("button:text-is('Save')")
            if number < 3:
                desk.go("text=Draw the next round")
        assert prize_list(desk) == places_by(table.merit, list(table.scored)) and PLAYERS[9] in table.scored
        most = sorted(name for name in loners if loners[name] == max(loners.values()))
        assert desk.page.inner_text("div:has(> dt:has-text('Most loners')) dd") == ", ".join(most)


def test_a_pairs_tournament_from_sections_to_a_final(tmp_path, browse):
    served, table, strength = Served(tmp_path / "club.db"), Table(), {pair: 7 * n % 8 for n, pair in enumerate(PAIRS)}
    sections, knock_out = {name: {name} for name in PAIRS}, []

    def play_round():
        sides = drawn(desk)
        scores = {
            at: [10 if pair == max(two, key=strength.get) else strength[pair] for pair in two]
            for at, two in sides.items()
        }
        type_cards(desk, scores)
        return [(two, scores[at]) for at, two in sides.items()]

    with served.listening() as origin:
        desk = browse(f"{origin}{served.secretary}/night")
        set_up(desk, "Sections, then a knock-out", PAIRS, plate=True, third=True)
        for _ in range(3):
            for (one, other), scores in play_round():
                table.add([[one], [other]], scores)
                sections[one].add(other)
                sections[other].add(one)
            desk.go("text=the next round")
        knock_out.append(play_round())
        desk.go("text=the next round")
        knock_out.append(play_round())
        in_section = {pair: places_by(table.merit, members)[pair] for pair, members in sections.items()}
        assert {pair for two, _ in knock_out[0][:2] for pair in two} == {one for one in PAIRS if in_section[one] <= 2}
        final, for_third, plate = (sorted(two, key=strength.get, reverse=True) for two, _ in knock_out[1])
        rest = dict.fromkeys(PAIRS, 7) | dict(zip(plate, (5, 6), strict=True))
        assert prize_list(desk) == rest | dict(zip(final + for_third, (1, 2, 3, 4), strict=True))
        assert desk.page.inner_text("div:has(> dt:has-text('Plate final')) dd") == plate[0]
        assert desk.page.locator(".ev-bracket li").count() == 7


def test_a_leagues_season_with_a_walkover_a_postponement_and_a_deduction(tmp_path, browse):
    served, chance, teams = Served(tmp_path / "club.db"), Random(3), ["Stag", "Duke", "Crown"]
    points, games_won, games = Counter(), Counter(), Table()
    with served.listening() as origin:
        desk = browse(f"{origin}{served.secretary}/night")
        set_up(desk, "A league\\'s season", ["Stag: Aroha, Ben, Colin", *teams[1:]], event="Winter League", games=3)
        fixtures = list(drawn(desk).values())
        assert sorted(fixtures) == sorted([home, away] for home in teams for away in teams if home != away)

        def open_match(two):
            desk.go(f"a:has(.unseen:text-is('{two[0]} v {two[1]}'))")

        open_match(fixtures[0])
        desk.tap("text=Postpone the match")
        desk.go("button:text-is('Postpone it')")
        desk.shows("postponed")
        open_match(fixtures[1])
        desk.tap("text=A walkover, or neither side came", "[name=ending][value=second]")
        desk.go("text=Save the walkover")
        points[fixtures[1][1]], games_won[fixtures[1][1]] = 2, 3
        for two in (*fixtures[2:], fixtures[0]):
            open_match(two)
            if two == fixtures[0]:
                desk.page.fill("#day", "2099-12-01")
            card = [chance.sample([10, chance.randrange(10)], 2) for _ in range(3)]
            for number, scores in enumerate(card, 1):
                desk.page.fill(f"#g{number}-first", str(scores[0]))
                desk.page.fill(f"#g{number}-second", str(scores[1]))
                games.add([two[:1], two[1:]], scores)
            desk.go("text=Save the card")
            winners = Counter(two[scores.index(10)] for scores in card)
            games_won += winners
            points[winners.most_common(1)[0][0]] += 2
        leader = max(teams, key=points.__getitem__)
        open_match(late := next(two for two in fixtures if leader in two))
        desk.tap("text=Take points off", f"[name=side][value='{late.index(leader)}']")
        desk.page.fill("#points", "5")
        desk.page.fill("#reason", "late card")
        desk.go("text=Save the deduction")
        points[leader] -= 5
        expected = places_by(lambda team: (points[team], games_won[team], *games.merit(team)[1:]), teams)
        assert prize_list(desk) == expected and expected[leader] > 1
        desk.shows(f"{leader} loses 5 points (late card")


def test_a_kill_in_mid_round_loses_nothing_and_a_tables_key_reaches_only_its_own(tmp_path, browse):
    night = Organiser(tmp_path / "club.db", "progressive", PLAYERS[:9])
    address = night.phone(1)
    with running(night.path) as origin:
        desk, phone = browse(origin + night.desk), browse(origin + address)
        before = drawn(desk)
        phone.go("text=Start the game")
        phone.hand("N", "alone5", "[name=alone]")
        phone.score_is(4, 0)
        type_cards(desk, {2: (10, 6)})
    phone.hand("N", "alone5", "[name=alone]")
    phone.shows("Not sent yet")
    with running(night.path, urlsplit(origin).port):
        phone.score_is(8, 0)
        phone.hand("N", "alone5", "[name=alone]")
        phone.score_is(12, 0)
        desk.page.reload()
        assert drawn(desk) == before and desk.page.locator(".state b").all_inner_texts() == ["12–0", "10–6"]
        desk.go("text=Draw the next round")
        phone.shows("Round 2, table 1")
        browse(origin + address.removesuffix("1") + "2").shows("Your link is for another table")
    assert (len(night.records()), len(night.records("bye"))) == (2, 2)
