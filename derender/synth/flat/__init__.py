"""Flat animations with their truth, seen from above or from the side."""
