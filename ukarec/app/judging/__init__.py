"""Judge play: a referee's ruling, and the review of a player's decisions."""
