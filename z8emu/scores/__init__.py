"""High scores: the file that holds them, and the tables as programs see them."""
