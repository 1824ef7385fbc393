"""The games, as Python programs for the board."""
