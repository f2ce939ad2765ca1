"""Settle a disputed hand: what happened, how sure it is, whether it mattered and what to do."""
