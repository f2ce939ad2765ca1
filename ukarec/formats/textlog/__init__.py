"""The text log: games as people type them. docs/text-log.md has the grammar."""
