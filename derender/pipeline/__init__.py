"""From a video and the options to its state."""
