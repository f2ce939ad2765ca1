"""Back up, restore and verify an archive."""
