"""Everything on the terminal's side of the cable."""
