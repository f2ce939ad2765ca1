"""Run an event to a draw: who has come, its rounds, its results, its papers and its prizes."""
