"""One robust least-squares solver, and the factors that tie a camera and bodies to a picture."""
