"""The two training phases."""
