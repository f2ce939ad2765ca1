"""Who sits where next. Each draw is a pure function of the entrants, what has been played and a seed."""
