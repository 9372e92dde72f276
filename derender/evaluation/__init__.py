"""Scores for masks and for states."""
