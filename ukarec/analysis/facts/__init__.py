"""Plain rows read off a replay: one for each game, hand, seat and bid. What the record cannot tell is None."""
