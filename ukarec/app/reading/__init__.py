"""Find, read and check the games in files, pipes and archives."""
