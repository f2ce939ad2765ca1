"""ukarec's own JSON and JSON Lines."""
