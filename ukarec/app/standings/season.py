"""The figures that charts and the club report show of some games, and whom they show."""

from collections import Counter
from itertools import permutations

from ukarec import stats
from ukarec.app.notices import Wording
from ukarec.app.standings.club_tables import ClubTables, Row
from ukarec.app.standings.scope import filters_sentence
from ukarec.archive.selection import Selection
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.model.names import name_key
from ukarec.stats.figures import rate
from ukarec.stats.totals import OF_HANDS, notes_on, totals

MOST_PLAYERS = 60
ALL_ROWS = Suggestion("all_rows")
_MOST_RATING_POINTS = 150


def most_games(rows: list[Row], most: int) -> list[Row]:
    return rows if len(rows) <= most else sorted(rows, key=lambda row: -(row["games"] or 0))[:most]


class Season:
    """Some games under a league's policy. Each figure is worked out when first asked for. Raises if there are none."""

    def __init__(self, selection: Selection, league: stats.League, word: Wording = lambda note, _: note) -> None:
        if not selection.count:
            why = "There are no games to show." if selection.is_everything else "No game passes the filters."
            raise UkarecError(" ".join([why, *selection.notes, "Check the sources and the options."]))
        self.selection, self.league, self.word = selection, league, word
        self.tables = ClubTables(lambda: selection, league)
        self.scope, self.filtered = self.tables.scope, filters_sentence(selection)
        self.table = self.tables.table

    @property
    def notes_on_results(self) -> list[str]:
        lacks = ("with_errors", "undecided", "unnamed")
        return notes_on(self.selection, *lacks, pools=False, called_on_time=self.league.called_on_time)

    def busiest(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """The players with most games, and a note if that leaves any out."""
        note = f"Only the {MOST_PLAYERS} players with most games are drawn, of {len(rows):,}."
        return most_games(rows, MOST_PLAYERS), [self.word(note, ALL_ROWS)] if rows[MOST_PLAYERS:] else []

    def partner_grid(self, pairs: list[Row]) -> tuple[list[str], dict[tuple[str, str], Row], list[str]]:
        """The busiest players of these partnerships, the row of each two of them either way round, and any note."""
        cells = {two: row for row in pairs for two in permutations((row["player"], row["partner"]))}
        games = Counter[str]()
        for (name, _), row in cells.items():
            games[name] += row["games"]
        drawn, cut = self.busiest([{"player": name, "games": games[name]} for name in sorted(games, key=name_key)])
        kept = {row["player"] for row in drawn}
        return sorted(kept, key=name_key), {two: row for two, row in cells.items() if kept.issuperset(two)}, cut

    @property
    def notes_on_points(self) -> list[str]:
        return notes_on(self.selection, *OF_HANDS, "unnamed")

    @property
    def has_fixed_pairs(self) -> bool:
        """Whether the club's table is of pairs or teams."""
        return self.tables.ranks != "players"

    @property
    def standings(self) -> stats.StatsTable | None:
        """The club's table. None if nobody has a result or points to be ranked by."""
        found = self.tables.standings
        merits = ["match_points"] if self.league.match_points is None else ["win_rate"]
        merits += ["points_for"] * any(row["wins"] is None for row in found.rows)
        return found if any(row[merit] is not None for row in found.rows for merit in merits) else None

    def ratings(self) -> list[Row]:
        """Each rated `player`, with the `points` of their rating over time and their count of rated `games`."""
        known = totals(self.selection, self.league.called_on_time)
        return [
            {"player": name, "points": points, "games": known[name,].form.rated_games}
            for name, points in stats.rating_history(
                self.selection, _MOST_RATING_POINTS, self.league.called_on_time
            ).items()
        ]

    def callers(self) -> tuple[list[Row], bool, list[str]]:
        """Those who made trump, keenest first; whether `call_rate` is out of chances, not hands; and notes."""
        everyone = self.table("player").rows
        callers = [row for row in everyone if row["success_rate"]]
        rows, notes = self.busiest(callers)
        if len(callers) < len(everyone):
            notes.append(f"Players with no call of their own choice, so not drawn: {len(everyone) - len(callers):,}.")
        of_chances = all(row["call_rate"] for row in rows)
        if not of_chances:
            # A score sheet marks the caller but not who passed.
            rates = {
                name: rate(total.counts["calls"], total.counts["maker_known"])
                for (name,), total in totals(self.selection, self.league.called_on_time).items()
            }
            rows = [row | {"call_rate": rates[row["player"]]} for row in rows]
            notes.append(
                "The bidding is not recorded for everyone, so calls are out of hands played, not chances to call."
            )
        notes = notes_on(self.selection, *OF_HANDS, "no_maker", *["no_bidding"] * of_chances) + notes
        return sorted(rows, key=lambda row: -(row["call_rate"] or [0])[0]), of_chances, notes
