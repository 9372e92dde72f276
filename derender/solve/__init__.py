"""Fitting one consistent scene to a whole video. `scene.fit_scene` is the way in."""
