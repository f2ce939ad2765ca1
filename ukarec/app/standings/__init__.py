"""Choose games, and rank and describe those who played them."""
