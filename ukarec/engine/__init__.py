"""Whose turn it is, what is legal, who wins and what it scores. No I/O, and nothing about records.

Seats are numbers, clockwise from 0 for N. Sets of seats and sets of cards are bit masks.
"""
