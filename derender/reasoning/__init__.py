"""Models that rate how surprising a test video is, from states alone.

A model is any callable from the familiarization states and a test state to a number.
"""

from derender.reasoning.models import load_model

__all__ = ["load_model"]
