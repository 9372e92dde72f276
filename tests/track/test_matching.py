import numpy as np
import pytest

from derender.track.matching import rejoined
from derender.track.patch import Patch
from derender.track.tracklets import Detection, Place, Tracklet
from derender.track.types import Keyframe

BLUE, RED, WHITE = (2, 80, 160), (200, 30, 30), (235, 235, 235)


def thing_of(x, sightings, lost_at=None):
    """Each sighting is a frame, a colour and a score."""
    patch = Patch.of(np.array([x, 100.0, x + 40, 140]), np.ones((8, 8)))
    place = Place(patch, sightings[-1][0], None, None, np.zeros(2), lost_at is not None)
    thing = Tracklet(place, None, np.array(sightings[0][1]))
    for frame, color, score in sightings:
        seen = Detection(patch, score * np.eye(11)[8], np.array(color, float))
        thing.sight(Keyframe(frame, None, None, None), [seen])
        thing.glimpses[frame] = object()
    thing.glimpses |= {lost_at: None} if lost_at else {}
    return thing


@pytest.mark.parametrize(("color", "start", "count"), [(BLUE, 50, 1), (RED, 50, 2), (BLUE, 10, 2)])
def test_what_comes_back_eye_first_is_the_thing_that_was_lost(color, start, count):
    early = thing_of(200, [(0, BLUE, 1), (20, BLUE, 1)], lost_at=30)
    late = thing_of(120, [(start, WHITE, 0.6), (70, color, 1), (90, color, 1)])
    things = rejoined([early, late], 35)
    assert len(things) == count
    assert max(things[0].glimpses) == (90 if count == 1 else 30)
