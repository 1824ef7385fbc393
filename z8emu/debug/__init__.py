"""Getting firmware into the chip and seeing inside it."""
