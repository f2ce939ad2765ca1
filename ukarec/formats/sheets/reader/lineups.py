"""A row per player: find the rows that describe one game, and who played in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from ukarec.formats.sheets.reader.cells import says_nothing, side_of_seat, split_pair, verdict_in
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.model.names import guest_in, is_bye, look_alike, name_key

BYE = "bye"
_MOST_NEIGHBOURS = 24
#: Four names by seat, so that partners are two apart.
Lineup = tuple[str, str, str, str]


class LineupRow(NamedTuple):
    """One player's row. `names` has the keys of the player, the partner and the opponents, or "" for a blank."""

    row: SheetLine
    names: tuple[str, ...]
    occasion: tuple[str, ...]

    @property
    def pairing(self) -> frozenset[frozenset[str]]:
        return frozenset((frozenset(self.names[:2]), frozenset(self.names[2:])))


class TablePlan(NamedTuple):
    lineup: Lineup
    #: The seat of each account, in the order given.
    seats: Sequence[int]


def account_of(row: SheetLine) -> LineupRow:
    """Bye is nobody. Rows that meet it are kept apart from the rest by their occasion."""
    opponents = [row.text("opponent 1"), row.text("opponent 2")]
    if not any(opponents):
        opponents = [*split_pair(row.text("opponents")), "", ""][:2]
    names = [row.text("name"), row.text("partner"), *opponents]
    has_bye = any(map(is_bye, [*names, row.text("table")])) or "bye" in verdict_in(row.text("score")).words
    keys = ["" if says_nothing(name) or is_bye(name) else name_key(name) for name in names]
    # Guests are different people, told apart by their partners.
    keys = [
        f"{key}\0{keys[at ^ 1]}{'+' * (at % 2 and keys[at - 1] == key)}" if guest_in(key) else key
        for at, key in enumerate(keys)
    ]
    return LineupRow(row, tuple(keys), (*row.occasion, BYE * has_bye))


def _with_partners(accounts: list[LineupRow]) -> list[LineupRow]:
    """On a sheet that gives each player a team and no partner, that is the team's other player in the game."""
    teams = [(account.occasion, side_of_seat(account.row.take("team name"))) for account in accounts]
    members: defaultdict[object, set[str]] = defaultdict(set)
    for team, account in zip(teams, accounts, strict=True):
        members[team].add(account.names[0])
    completed = []
    for team, account in zip(teams, accounts, strict=True):
        name = account.names[0]
        partner = min(members[team] - {name}) if team[1] and len(members[team]) == 2 else ""
        completed.append(account._replace(names=(name, partner, *account.names[2:])))
    return completed


def _with_opponents(accounts: list[LineupRow]) -> list[LineupRow]:
    """On a sheet that numbers the tables and names no opponents, they are the other pair at the table."""
    present: defaultdict[tuple[str, ...], list[LineupRow]] = defaultdict(list)
    # Bye may have a row of its own at the table.
    byes = {one.occasion[:-1] for one in accounts if one.occasion[-1] and not any(one.names) and one.row.text("table")}
    accounts = [
        one._replace(occasion=(*one.occasion[:-1], BYE)) if one.occasion[:-1] in byes else one for one in accounts
    ]
    for account in accounts:
        present[account.occasion].append(account)
    completed = []
    for account in accounts:
        rows = present[account.occasion] if len(present[account.occasion]) <= 8 and account.names[1] else []
        # With a row for each pair, a partner is at the table although he has no row.
        at_table = dict.fromkeys(name for row in rows for name in row.names[: 1 + (len(rows) < 4)] if name)
        others = [name for name in at_table if name not in account.names[:2]] if len(at_table) <= 4 else []
        is_placed = len(others) == 2 and account.occasion[-1] != BYE
        completed.append(account._replace(names=(*account.names[:2], *others)) if is_placed else account)
    return completed


def games_of(accounts: list[LineupRow]) -> list[list[LineupRow]]:
    """The accounts of each game, in the order of the sheet."""
    has = accounts[0].row.has
    if has("team name") and not has("partner"):
        accounts = _with_partners(accounts)
    if not has("opponents") and not has("opponent 1"):
        accounts = _with_opponents(accounts)
    order = {account.row: index for index, account in enumerate(accounts)}
    games: list[list[LineupRow]] = []
    # The nth row of a player with one pairing belongs to the nth game of that pairing.
    alike: defaultdict[object, list[list[LineupRow]]] = defaultdict(list)
    rows_so_far: Counter[object] = Counter()
    for account in accounts:
        key = account.occasion, account.pairing
        nth = rows_so_far[key, account.names[0]]
        rows_so_far[key, account.names[0]] += 1
        if nth == len(alike[key]):
            games.append([])
            alike[key].append(games[-1])
        alike[key][nth].append(account)
    for first, *later in alike.values():
        if len(first) > 2 and len(later) == 1 and len(later[0]) == 1:
            first.append(later[0].pop())
    for same_occasion, least in ((True, 3), (False, 4), (True, 2)):
        _join_strays([game for game in games if 0 < len(game) < 4 and any(game[0].names[2:])], same_occasion, least)
    return sorted(
        (sorted(game, key=lambda account: order[account.row]) for game in games if game),
        key=lambda game: order[game[0].row],
    )


def _join_strays(parts: list[list[LineupRow]], same_occasion: bool, least: int) -> None:
    """Join the parts of a game that a slip split: those that share `least` names, best and nearest first."""
    by_name: defaultdict[object, list[int]] = defaultdict(list)
    links = []
    for index, part in enumerate(parts):
        first = part[0]
        keys = [(same_occasion and first.occasion, name) for name in set(first.names) if name]
        for other in {other for key in keys for other in by_name[key][-_MOST_NEIGHBOURS:]}:
            known = parts[other][0]
            shared = sum(any(_alike(name, seen) for seen in known.names) for name in set(first.names))
            # With the round mistyped, only a single row that completes a table can be told from another game.
            fits = same_occasion or (first.pairing == known.pairing and {len(part), len(parts[other])} == {1, 3})
            if shared >= least and fits:
                links.append((-shared, first.row.number - known.row.number, other, index))
        for key in keys:
            by_name[key].append(index)
    for _, _, other, index in sorted(links):
        one, two = parts[other], parts[index]
        if one and two and len(one) + len(two) <= 4 and not _have_a_writer_in_common(one, two):
            one += two
            two.clear()


def _alike(name: str, other: str) -> bool:
    return bool(name and other) and (name == other or (name[0] == other[0] and look_alike(name, other)))


def _have_a_writer_in_common(one: list[LineupRow], two: list[LineupRow]) -> bool:
    """Two rows by one player are two games, unless the name is the slip in the row that completes a table."""
    if {len(one), len(two)} == {1, 3} and one[0].pairing != two[0].pairing:
        return False
    return not {account.names[0] for account in one}.isdisjoint(account.names[0] for account in two)


def expected_names(account: LineupRow, lineup: Lineup, seat: int) -> list[str]:
    """What each of a row's four names should be, with the opponents in the order that the row has them."""
    player, left, partner, right = lineup[seat:] + lineup[:seat]
    third, fourth = account.names[2:]
    crossed = (third == right) + (fourth == left) > (third == left) + (fourth == right)
    return [player, partner, *((right, left) if crossed else (left, right))]


def _lineups(accounts: Sequence[LineupRow]) -> Iterator[Lineup]:
    pairs = {frozenset(pair): pair for account in reversed(accounts) for pair in (account.names[2:], account.names[:2])}
    for one, two in combinations(pairs.values(), 2):
        if len({*one, *two} - {""}) == 4:
            yield one[0], two[0], one[1], two[1]


def seating_of(accounts: Sequence[LineupRow], mentions: Counter[str], is_a_bye: bool) -> TablePlan | None:
    """The players that most cells agree on, with the first row's player North. None if the rows do not settle it."""
    first = accounts[0]
    if any(account.pairing != first.pairing for account in accounts):
        return _likeliest_seating(accounts, mentions)
    lineup = (first.names[0], first.names[2], first.names[1], first.names[3])
    named = [name for name in lineup if name]
    if len(set(named)) < len(named) or not (is_a_bye or all(account.names[0] for account in accounts)):
        return None
    return TablePlan(lineup, [lineup.index(account.names[0]) for account in accounts])


def _likeliest_seating(accounts: Sequence[LineupRow], mentions: Counter[str]) -> TablePlan | None:
    here = Counter(name for account in accounts for name in account.names)
    writers = {account.names[0] for account in accounts}
    ranked = []
    for lineup in _lineups(accounts):
        agree = [
            [sum(map(str.__eq__, account.names, expected_names(account, lineup, seat))) for seat in range(4)]
            for account in accounts
        ]
        count, seats = max(
            (sum(row[seat] for row, seat in zip(agree, order, strict=True)), order)
            for order in permutations(range(4), len(accounts))
        )
        # A tie goes to names that play elsewhere on the sheet, and then to those that have a row here.
        rank = count, sum(mentions[name] > here[name] for name in lineup), len(writers & set(lineup))
        ranked.append((rank, lineup, seats))
    ranked.sort(reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None
    _, lineup, seats = ranked[0]
    north, partner, east, west = expected_names(accounts[0], lineup, seats[0])
    turned = (north, east, partner, west)
    return TablePlan(turned, [turned.index(lineup[seat]) for seat in seats])
