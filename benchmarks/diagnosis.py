"""Why a thing came out wrong: whether its true boxes would have cost less than the fitted ones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from derender import VideoState
from derender.fit.body import Body
from derender.geometry.similarity import Similarity
from derender.pipeline.derenderer import Watched
from derender.reconstruct.camera.viewpoint import Wishes
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.loop import cost_of
from derender.reconstruct.staging import staged
from derender.reconstruct.take import looped
from derender.state.padding import PAD
from derender.training.head_examples import support_of

WRONG = 0.5  # A thing's mean IoU.


def _true_body(body: Body, name: str, truth: VideoState, frames: np.ndarray, to_fit: Similarity):
    """A fitted body with the true shape, poses and supports of the entity `name`."""
    shown = [frame for frame in truth.frames if any(e.id == name for e in frame.entities)]
    poses, supports = {}, {}
    nearest = [min(shown, key=lambda each: abs(each.index - frame)) for frame in frames]
    entities = [next(e for e in frame.entities if e.id == name) for frame in nearest]
    for frame, entity in zip(nearest, entities, strict=True):
        if (key := (entity.center, entity.rotation)) not in poses:
            others = [other.box for other in frame.entities if other is not entity]
            support = support_of(entity, others, 0)[0]
            poses[key] = to_fit.carry(entity.box)
            supports[key] = poses[key] if support == "thing" else support
    keys = [(entity.center, entity.rotation) for entity in entities]
    rest = poses[keys[body.track.crop_frame]]
    keys = keys if len(poses) > 1 else keys[:1]
    return replace(
        body,
        shape=entity.shape or "other",
        poses=[poses[key] for key in keys],
        supports=[supports[key] for key in keys],
        rest=rest,
        start=0,
    )


def causes(
    watched: Watched, wishes: Wishes, truth: VideoState, partners: Mapping[str, str | None]
) -> Counter[str]:
    """Count the causes, for wrong true entities and their partners, of a fit with the true camera.

    A "search" error is one whose truth costs less than what was found, and a "model" error one
    whose truth costs more. A "missed" thing has no partner. Only the longest scene is examined.
    """
    counts = Counter(missed=sum(partner is None for partner in partners.values()))
    take = max(watched.takes, key=lambda each: len(each.scene.times), default=None)
    if take is None or take.scene.is_flat or not any(partners.values()):
        return counts
    stage, _, (bodies,) = staged([take], wishes)
    (fit,) = looped([take], take.viewpoint(wishes))
    cost, numbers = cost_of(fit.proposer, fit.hypotheses), range(take.scene.start, take.scene.stop)
    frames = np.searchsorted(watched.numbers, numbers) - 2 * PAD
    for name, partner in partners.items():
        if body := next((each for each in bodies if each.name == partner and each.track), None):
            true = _true_body(body, name, truth, frames, stage.frame.inverse)
            motion = fit.hypotheses[body.track].motion if len(true.poses) > 1 else "still"
            trial = {**fit.hypotheses, body.track: Hypothesis(body.track, [true], motion)}
            gain = cost.around(fit.hypotheses, [body.track]) - cost.around(trial, [body.track])
            counts["search" if gain > 0 else "model"] += 1
    return counts
