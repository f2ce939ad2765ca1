"""Euchre Game Notation (EGN) and its match files (EMN)."""
