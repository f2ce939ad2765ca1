"""What a user does, as functions that take and return data. Nothing here prints, prompts or speaks HTTP."""
