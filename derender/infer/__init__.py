"""From observations to entities: proposals and the fit, in turn. `video.infer` is the way in."""
