"""Derendering many inputs: naming outputs, skipping finished work, and workers."""
