"""Live entry: the game being typed (`sitting`), its file (`store`) and what is said to the typist (`prompts`)."""
