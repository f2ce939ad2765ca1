"""The vocabulary: cards, seats, moves, rules, the record and its schema, findings, names, errors and limits."""
