"""Python programs: the interface they are written against, and the machine that runs them."""
