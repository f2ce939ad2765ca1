"""Look up, enter, correct and withdraw an archive's games."""
