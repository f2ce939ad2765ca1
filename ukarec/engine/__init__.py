"""Whose turn it is, what is legal, who wins and what it scores. No I/O, and nothing about records.

Seats are the numbers 0 to 3 for N, E, S and W. Sets of seats and sets of cards are bit masks.
"""
