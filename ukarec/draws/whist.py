"""Whist designs, in which everyone partners each other player once and opposes each twice.

A design is stored as its first round. Each later round adds one to every player's number, modulo the number of rounds.
Where four divides the number of players, the last of them keeps their seat. The first rounds were found by search.
"""

#: By the number of players: the tables, each as two partners and then their opponents.
_FIRST_ROUNDS = {
    4: "0 2 3 1",
    5: "3 2 4 1",
    8: "2 5 1 0, 6 4 7 3",
    9: "1 2 3 6, 4 8 5 7",
    12: "3 10 6 5, 9 0 1 11, 4 7 2 8",
    13: "6 7 9 4, 10 3 2 11, 5 8 1 12",
    16: "3 1 15 14, 4 12 9 13, 11 10 7 2, 0 6 5 8",
    17: "1 16 13 4, 2 15 9 8, 3 14 12 5, 6 11 7 10",
    20: "6 15 12 13, 11 17 8 16, 1 19 2 9, 18 4 10 14, 7 5 0 3",
    21: "11 14 20 1, 5 19 15 4, 16 7 2 3, 6 10 8 13, 18 12 17 9",
    24: "7 2 23 5, 16 17 11 4, 14 8 12 1, 18 9 3 6, 10 0 15 19, 13 21 22 20",
    25: "7 18 21 4, 13 12 14 11, 23 2 6 19, 1 24 17 8, 15 10 20 5, 3 22 9 16",
    28: "3 23 10 18, 19 9 12 25, 5 26 22 24, 17 14 8 13, 0 27 11 15, 16 7 6 21, 20 4 1 2",
    29: "2 27 22 7, 13 16 6 23, 1 28 17 12, 19 10 25 4, 26 3 24 5, 14 15 18 11, 8 21 9 20",
    32: "29 21 5 9, 18 17 27 30, 22 3 8 31, 0 26 11 24, 19 2 25 15, 28 6 7 23, 1 12 4 10, 14 16 20 13",
    33: "28 10 24 29, 30 22 6 18, 26 15 32 13, 21 31 9 16, 23 19 25 1, 20 4 12 11, 5 3 8 2, 7 27 14 17",
    36: "27 23 31 10, 17 8 9 33, 28 13 4 14, 2 34 6 22, 30 29 32 24, 18 5 16 11, 3 1 26 19, 21 15 0 12, 25 7 20 35",
    37: "34 3 22 15, 30 7 28 9, 10 27 1 36, 25 12 35 2, 32 5 8 29, 6 31 23 14, 11 26 4 33, 18 19 13 24, 16 21 17 20",
    40: "13 15 11 39, 3 14 38 12, 23 16 8 30, 18 19 1 31, 29 2 10 24, 21 27 37 22, 36 20 9 17, 5 34 28 33, "
    "25 7 0 4, 6 26 32 35",
    41: "20 21 32 9, 23 18 22 19, 11 30 14 27, 29 12 7 34, 15 26 39 2, 6 35 4 37, 28 13 36 5, 25 16 10 31, "
    "24 17 38 3, 33 8 1 40",
    44: "17 5 34 33, 14 27 26 19, 29 31 6 15, 25 40 38 16, 10 13 11 21, 9 36 0 32, 1 43 41 22, 20 28 3 23, "
    "2 7 39 35, 12 18 24 42, 4 30 8 37",
    45: "23 30 4 19, 6 14 12 18, 16 5 26 36, 13 33 2 20, 39 35 42 40, 34 1 44 31, 32 27 9 10, 7 38 22 43, "
    "41 25 17 8, 28 11 29 3, 37 15 21 24",
    49: "28 21 6 43, 19 30 9 40, 42 7 31 18, 44 5 36 13, 2 47 48 1, 15 34 38 11, 39 10 4 45, 23 26 14 35, "
    "41 8 24 25, 33 16 3 46, 17 32 12 37, 22 27 20 29",
    53: "2 51 26 27, 6 47 15 38, 10 43 25 28, 18 35 4 49, 19 34 23 30, 20 33 50 3, 17 36 24 29, 12 41 22 31, "
    "14 39 13 40, 9 44 11 42, 48 5 45 8, 16 37 21 32, 1 52 46 7",
    61: "44 17 20 41, 42 19 33 28, 12 49 60 1, 11 50 4 57, 58 3 54 7, 32 29 52 9, 6 55 36 25, 48 13 53 8, "
    "51 10 39 22, 45 16 43 18, 23 38 5 56, 34 27 35 26, 37 24 59 2, 15 46 40 21, 30 31 14 47",
    65: "12 53 18 47, 51 14 2 63, 21 44 57 8, 16 49 30 35, 6 59 39 26, 50 15 46 19, 20 45 27 38, 28 37 52 13, "
    "23 42 32 33, 31 34 29 36, 41 24 64 1, 43 22 60 5, 17 48 9 56, 62 3 40 25, 10 55 54 11, 58 7 61 4",
}


def _moved_on(player: int, by: int, players: int) -> int:
    if players == 9:
        # Nine have no design modulo 9, so each digit in base three moves on by itself.
        return (player // 3 + by // 3) % 3 * 3 + (player + by) % 3
    rounds = rounds_in_a_design(players)
    return player if player == rounds else (player + by) % rounds


def rounds_in_a_design(players: int) -> int:
    return players if players % 4 else players - 1


def whist_design(players: int) -> list[list[int]] | None:
    """Each round's players by number, four to a table; or None if no design is stored for so many."""
    if players not in _FIRST_ROUNDS:
        return None
    first = [int(number) for number in _FIRST_ROUNDS[players].replace(",", "").split()]
    return [[_moved_on(player, by, players) for player in first] for by in range(rounds_in_a_design(players))]
