"""A board with a program loaded into it, and the `Board` that scripts use."""
