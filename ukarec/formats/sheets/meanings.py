"""What a column can be said to mean: a usual heading, and the same in plain words."""

IGNORE = "ignore"
MEANINGS = {
    IGNORE: "Leave out", "date": "Date", "time": "Time", "event": "Event", "venue": "Venue", "round": "Round",
    "table": "Table", "game": "Game number", "id": "Game id", "notes": "Notes",
    "pair 1": "First side: players or team", "pair 2": "Second side: players or team",
    "team name 1": "First side: team name", "team name 2": "Second side: team name",
    **{f"team {side} player {n}": f"{word} side: player {n}"
       for side, word in ((1, "First"), (2, "Second")) for n in (1, 2, 3)},
    **{seat.lower(): f"Player sitting {seat}" for seat in ("North", "East", "South", "West")},
    "score 1": "First side's score", "score 2": "Second side's score", "score": "Score", "won by": "Who won",
    "winners": "The winning side", "losers": "The losing side", "ended by": "How it ended, such as forfeit",
    "name": "Player", "partner": "Partner", "pair": "Pair or team", "opponent 1": "First opponent",
    "opponent 2": "Second opponent", "opponents": "Opposing pair or team", "points against": "Opponents' score",
    "total": "Total", "loners": "Lone hands made", "hand": "Hand number", "dealer": "Dealer", "turn-up": "Turn-up",
    "caller": "Who made trump", "trump": "Trump", "alone": "Went alone", "tricks": "Makers' tricks",
    "points 1": "First side's points in a hand", "points 2": "Second side's points in a hand",
    "total 1": "First side's running score", "total 2": "Second side's running score",
}  # fmt: skip
