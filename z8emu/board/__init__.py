"""The board: its devices, and the facade that scripts use."""
