"""Everything a page shows, worked out step by step, so that its script needs no rules."""
