"""What a record proves about cards that nobody noted."""
