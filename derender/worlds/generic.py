"""Any scene with a floor, gravity and upright things."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from derender.fit.body import Body
from derender.fit.camera import CameraModel
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.state.labels import AGENT
from derender.track.types import Observations, Track
from derender.worlds.priors import USUAL_WIDTH, Form, Priors, Usual

_PLATFORM, _SLOPE = "ramp_platform{}", "ramp_slope{}"
_FORMS = (
    Form("sphere"),
    Form("cube", cost=0.7),
    Form("cube", Usual(1.2, 0.4), cost=1.5),
    Form("cube", Usual(1.0, 0.6), oblong=0.7, cost=0.5),
    Form("cylinder", Usual(1.2, 0.4), cost=0.5),
    Form("cone", Usual(1.15, 0.3), cost=1.0),
    Form("pyramid", Usual(1.1, 0.3), cost=2.0),
    Form("octahedron", Usual(1.2, 0.3), cost=2.5),
    Form("bowl", Usual(0.5, 0.1), cost=2.5),
    Form("other", Usual(0.9, 0.6), oblong=0.5, cost=-1.0),
    Form("frame", Usual(0.8, 0.6), oblong=0.5, cost=3.0),
)
#: A thing sets the scale only with this share of the evidence that the best-seen thing has.
_LASTING = 0.25


def _evidence(body: Body) -> float:
    """The share of the frames that show a body, times the probability that it is a thing."""
    if not (track := body.track):
        return 0.0
    # The segmenter may not know a drawn thing, which is plain all the same.
    is_sure = track.is_pointed_at or track.cutout
    return float(track.seen.mean() * (1 if is_sure else track.score**2))


class World:
    """In the frame of its methods, the camera stands over the origin and the floor is at y = 0."""

    name = "generic"
    priors = Priors(
        objects=_FORMS,
        agents=_FORMS,
        object_spread=0.4,
        agent_spread=0.35,
        turned_object=0.0,
        turned_obstacle=1.0,
        separate=1.5,
        slope_length=Usual(0.7, 0.5),
        slope_thickness=Usual(0.04, 0.015),
        platform_oblong=0.4,
        doorway=Usual(0.55, 0.2),
        clearance=Usual(0.7, 0.1),
        screen_thickness=Usual(0.03, 0.7),
        screen_heading=25.0,
    )
    #: The height that the floor gets in the state.
    ground = 0.0

    def usual_cameras(
        self, camera: CameraModel, size: tuple[int, int]
    ) -> list[tuple[list[int], Array]]:
        """Some of a camera's values, which are taken as exact when the picture agrees."""
        return []

    def is_ground(self, track: Track) -> bool:
        """Whether a track is a piece of what `ground_bodies` gives."""
        return False

    def ground_bodies(self, scene: Observations, model: CameraModel) -> list[Body]:
        return []

    def completed(self, scene: Observations, camera: CameraModel, bodies: list[Body]) -> list[Body]:
        """A structure's, with what the world says of what the picture does not show."""
        return bodies

    def agents_among(self, odds: Array, votes: Array) -> Array:
        """Which small things are agents, from each one's log odds and the segmenter's vote."""
        return odds > 0

    def oversize(self, bodies: Sequence[Body]) -> float:
        """By how much to shrink the scene: to make its agents, or else its objects, 0.2 m wide.

        A thing that is seen briefly, such as a flare, or that may be no thing has no say.
        """
        small = [body for body in bodies if body.label <= AGENT]
        evidence = np.array([_evidence(body) for body in small])
        lasting = [*itertools.compress(small, evidence >= _LASTING * evidence.max(initial=0))]
        agents = [body for body in lasting if body.label == AGENT]
        widths = [self.width_of(body) for body in agents or lasting]
        return float(np.median(widths)) / USUAL_WIDTH if widths else 1.0

    def width_of(self, body: Body) -> float:
        return float(body.rest.size[::2].prod() ** 0.5)

    def origin(self, scene: Observations, camera: Camera, places: Array) -> Array:
        """The x and z to give the camera, so that `places` (n, 3) are around x = 0, z = -3."""
        return (0, -3) - (places.min(0) + places.max(0))[::2] / 2 if len(places) else np.zeros(2)

    def names(self, bodies: Sequence[Body]) -> list[str]:
        """One of a kind has no number. The pieces of a structure share theirs."""
        counts, used = Counter(body.name for body in bodies), Counter[str]()
        names, unpaired = [], itertools.count(counts[_PLATFORM] + 1)
        for before, body in zip([None, *bodies], bodies, strict=False):
            used[body.name] += 1
            number, count = used[body.name], counts[body.name]
            if (
                body.name == _SLOPE
                and before
                and (before.name, before.track) == (_PLATFORM, body.track)
            ):
                number, count = used[_PLATFORM], max(count, counts[_PLATFORM])
            elif body.name == _SLOPE:  # It has no platform, so it takes no platform's number.
                number = next(unpaired)
            names.append(body.name.format(f"_{number}" * (count > 1)))
        return names
