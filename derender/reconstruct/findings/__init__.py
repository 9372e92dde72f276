"""Checking a result against its picture, and saying what is doubted."""
