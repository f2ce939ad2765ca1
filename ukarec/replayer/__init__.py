"""The one walk of a record through the engine."""
