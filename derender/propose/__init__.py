"""Hypotheses for what least squares cannot choose: shapes, supports, kinds of motion, cameras."""
