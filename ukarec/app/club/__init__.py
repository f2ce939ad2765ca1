"""What a club states about itself: its settings, its members and its events."""
