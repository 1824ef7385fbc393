"""The Z8 Encore! evaluation board."""
