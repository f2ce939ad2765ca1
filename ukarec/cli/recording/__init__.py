"""Live entry at the terminal: its loop (`dialogue`) and what is said to the typist (`prompts`)."""
