"""Trickster Cards' PTN."""
