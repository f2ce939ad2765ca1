"""Readings of a Replay, with no I/O: its validation, audit, best play, frames and facts."""
