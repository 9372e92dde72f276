"""Labelled frames from a folder in AGENT's layout."""
