"""Live entry: a `recorder` saves each line of a `session` to a `store`, and `state` says what comes next."""
