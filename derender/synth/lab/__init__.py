"""Scenes like the stimuli of any lab: any cast, room and camera."""
