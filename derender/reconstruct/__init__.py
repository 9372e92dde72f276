"""From tracks to a camera and bodies, each a shape with a support and a motion."""
