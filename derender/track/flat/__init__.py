"""Tracks of flat animations: figures on a ground, each followed as a sprite."""
