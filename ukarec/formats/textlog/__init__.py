"""The text log: games as people type them. docs/reference/text-log.md has the grammar."""
