"""Text, pages and charts. Nothing here knows a rule."""
