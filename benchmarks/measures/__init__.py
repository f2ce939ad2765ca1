"""One module for each benchmark, named as it is asked for. Each has a `figures()` that yields harness.Figure."""
