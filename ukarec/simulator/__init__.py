"""Seeded games under any rules."""
