"""A model of intuitive physics, in the manner of ADEPT (Smith et al., 2019)."""
