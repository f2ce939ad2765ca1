"""A club's games in one SQLite file. The records are the truth; every other row is derived from them."""
