"""The tracker's thresholds."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackerOptions:
    keyframe_seconds: float = 0.7  # Between keyframes, while the picture changes.
    patience: int = 4  # Up to this many times longer, after a run of them that told nothing new.
    urgent_seconds: float = 0.15  # The same, after a change that no known thing explains.
    closest_seconds: float = 0.075  # The same, while things cannot be followed by colour.
    bridged_seconds: float = 0.2  # Between detections so close, a thing goes nearly straight.
    change: int = 10  # Grey levels, after a blur; codecs' noise stays under it.
    by_color: bool = True  # Without colour a shadow looks like its thing, so nothing is followed.
    kept_bytes: float = 0  # Of keyframes, on disk: for a video that is slow to read again.

    least_score: float = 0.35  # Lenient, because things that flicker are dropped later.
    sure_score: float = 0.9  # That of a detection which can show following to be wrong.
    clump: float = 2.0  # A less sure one of so many times a thing's area is of several things.
    agreement: float = 0.7  # The IoU with its detection that a followed thing must keep...
    overshoot: float = 0.2  # ...and the most by which it may pass that, in its extents.

    steady: float = 0.65  # With less IoU from frame to frame, a followed thing is in doubt...
    outgrown: float = 1.45  # ...and so it is when its box is so many times its last detection's.
    scrap: float = 0.3  # The share of its area under which an undetected thing is out of sight.
    under_way: float = 0.5  # Spans a second.
