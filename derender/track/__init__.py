"""From pixels to `Observations`, which need no camera. `watch.observe` is the way in."""
