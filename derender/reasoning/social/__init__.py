"""Inferring helping and hindering by inverse planning (Ullman et al. 2009)."""
