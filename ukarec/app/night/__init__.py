"""A club night: games scored at the tables as they are played, the referee, and the standings in the hall."""
