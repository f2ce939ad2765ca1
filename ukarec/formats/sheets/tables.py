"""A row per player: find the rows that describe one game, and who played in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from ukarec.formats.sheets.cells import parse_label, plain, says_nothing, split_pair
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.sheet import Sheet
from ukarec.names import look_alike, name_key

_MOST_NEIGHBOURS = 24
#: Four names by seat, so that partners are two apart.
Lineup = tuple[str, str, str, str]


class Account(NamedTuple):
    """One player's row. `names` has the keys of the player, the partner and the opponents, or "" for a blank."""

    row: Row
    names: tuple[str, ...]
    occasion: tuple[str, ...]

    @property
    def pairing(self) -> frozenset[frozenset[str]]:
        return frozenset((frozenset(self.names[:2]), frozenset(self.names[2:])))


class Seating(NamedTuple):
    lineup: Lineup
    #: The seat of each account, in the order given.
    seats: Sequence[int]


def written_names(sheet: Sheet, row: Row) -> list[str]:
    opponents = [sheet.own(row, "opponent 1"), sheet.own(row, "opponent 2")]
    if not any(opponents):
        opponents = [*split_pair(sheet.own(row, "opponents")), "", ""][:2]
    names = [sheet.own(row, "name"), sheet.own(row, "partner"), *opponents]
    return ["" if says_nothing(name) else name for name in names]


def account_of(sheet: Sheet, row: Row) -> Account:
    occasion = (str(parse_label(plain(sheet.text(row, field)))) for field in ("event", "round", "table", "game", "id"))
    return Account(row, tuple(map(name_key, written_names(sheet, row))), (sheet.day_of(row), *occasion))


def _with_partners(sheet: Sheet, accounts: list[Account]) -> list[Account]:
    """On a sheet that gives each player a team and no partner, that is the team's other player in the game."""
    teams = [(account.occasion, plain(sheet.own(account.row, "team"))) for account in accounts]
    members: defaultdict[object, set[str]] = defaultdict(set)
    for team, account in zip(teams, accounts, strict=True):
        members[team].add(account.names[0])
    completed = []
    for team, account in zip(teams, accounts, strict=True):
        name = account.names[0]
        partner = min(members[team] - {name}) if team[1] and len(members[team]) == 2 else ""
        completed.append(account._replace(names=(name, partner, *account.names[2:])))
    return completed


def _with_opponents(accounts: list[Account]) -> list[Account]:
    """On a sheet that numbers the tables and names no opponents, they are the other pair at the table."""
    present: defaultdict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for account in accounts:
        present[account.occasion][account.names[0]] = None
    completed = []
    for account in accounts:
        at_table = present[account.occasion]
        others = [name for name in at_table if name not in account.names[:2]] if len(at_table) <= 4 else []
        completed.append(account._replace(names=(*account.names[:2], *others)) if len(others) == 2 else account)
    return completed


def games_of(sheet: Sheet, accounts: list[Account]) -> list[list[Account]]:
    """The accounts of each game, in the order of the sheet."""
    if sheet.has("team"):
        accounts = _with_partners(sheet, accounts)
    if not sheet.has("opponents") and not sheet.has("opponent 1"):
        accounts = _with_opponents(accounts)
    games: list[list[Account]] = []
    # The nth row of a player with one pairing belongs to the nth game of that pairing.
    alike: defaultdict[object, list[list[Account]]] = defaultdict(list)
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
        _join_strays([game for game in games if 0 < len(game) < 4], same_occasion, least)
    return sorted(
        (sorted(game, key=lambda account: account.row.line) for game in games if game),
        key=lambda game: game[0].row.line,
    )


def _join_strays(parts: list[list[Account]], same_occasion: bool, least: int) -> None:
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
                links.append((-shared, first.row.line - known.row.line, other, index))
        for key in keys:
            by_name[key].append(index)
    for _, _, other, index in sorted(links):
        one, two = parts[other], parts[index]
        if one and two and len(one) + len(two) <= 4 and not _have_a_writer_in_common(one, two):
            one += two
            two.clear()


def _alike(name: str, other: str) -> bool:
    return bool(name and other) and (name == other or (name[0] == other[0] and look_alike(name, other)))


def _have_a_writer_in_common(one: list[Account], two: list[Account]) -> bool:
    """Two rows by one player are two games, unless the name is the slip in the row that completes a table."""
    if {len(one), len(two)} == {1, 3} and one[0].pairing != two[0].pairing:
        return False
    return not {account.names[0] for account in one}.isdisjoint(account.names[0] for account in two)


def expected_names(account: Account, lineup: Lineup, seat: int) -> list[str]:
    """What each of a row's four names should be, with the opponents in the order that the row has them."""
    left, right = lineup[(seat + 1) % 4], lineup[(seat + 3) % 4]
    third, fourth = account.names[2:]
    crossed = (third == right) + (fourth == left) > (third == left) + (fourth == right)
    return [lineup[seat], lineup[seat ^ 2], *((right, left) if crossed else (left, right))]


def _lineups(accounts: Sequence[Account]) -> Iterator[Lineup]:
    pairs = {frozenset(pair): pair for account in reversed(accounts) for pair in (account.names[2:], account.names[:2])}
    for one, two in combinations(pairs.values(), 2):
        if len({*one, *two} - {""}) == 4:
            yield one[0], two[0], one[1], two[1]


def seating_of(accounts: Sequence[Account], mentions: Counter[str]) -> Seating | None:
    """The players that most cells agree on, with the first row's player North. None if the rows do not settle it."""
    first = accounts[0]
    if all(account.pairing == first.pairing for account in accounts):
        lineup = (first.names[0], first.names[2], first.names[1], first.names[3])
        named = [name for name in lineup if name]
        if len(set(named)) < len(named) or not all(account.names[0] for account in accounts):
            return None
        return Seating(lineup, [lineup.index(account.names[0]) for account in accounts])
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
    north, partner, east, west = expected_names(first, lineup, seats[0])
    turned = (north, east, partner, west)
    return Seating(turned, [turned.index(lineup[seat]) for seat in seats])
