"""Trials that users write as a short script."""
