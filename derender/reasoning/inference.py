"""What POPKI's particles and the model of helping infer about every agent of a state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode, identified
from derender.reasoning.looks import Look
from derender.reasoning.minds import Beliefs
from derender.reasoning.popki import follow_mind
from derender.reasoning.reading import read_episode
from derender.reasoning.scenes import agent_looks, agents_of, frames_by_scene, twin_of
from derender.reasoning.social.intentions import Intentions
from derender.reasoning.social.stage import Stage
from derender.state import FrameState, VideoState

COLUMNS = ("state", "scene", "frame", "time", "agent", "quantity", "about", "value")
MOST_AGENTS = 12  # In one scene.
_DIGITS = 4


@dataclass(frozen=True, eq=False)
class Inference:
    """About one agent in one scene."""

    scene: int
    agent: str
    frames: list[FrameState]
    #: By quantity, and then by the id of what it is about: a value for each frame, or NaN.
    values: dict[str, dict[str, Array]]

    def rows(self, state: str) -> Iterator[dict[str, Any]]:
        series = [
            ({"agent": self.agent, "quantity": quantity, "about": about}, own.round(_DIGITS) + 0.0)
            for quantity, by_id in self.values.items()
            for about, own in by_id.items()
        ]
        for row, frame in enumerate(self.frames):
            when = {"state": state, "scene": self.scene, "frame": frame.index, "time": frame.time}
            for what, own in series:
                yield when | what | {"value": None if np.isnan(own[row]) else float(own[row])}


class Scene:
    """One scene of a state, with the episode of each of its agents."""

    def __init__(self, state: VideoState, number: int, frames: list[FrameState]) -> None:
        camera = state.camera_at(frames[0].index)
        scene = state.model_copy(update={"frames": frames, "scenes": None, "camera": camera})
        self.number, self.frames, names = number, frames, agents_of(scene)
        if len(names) > MOST_AGENTS:
            cause = f"it has {len(names)} agents, and the limit is {MOST_AGENTS}"
            raise InputError(state.video.source, cause)
        self.looks = agent_looks(scene, names)
        self.episodes = {
            name: read_episode(
                scene.model_copy(update={"rated_agent": name if names[1:] else None})
            )
            for name in names
        }
        self._intentions = None
        if len(names) > 1:
            self._intentions = social = Intentions(Stage.of(scene, self.episodes[names[0]]))
            self.episodes = {name: social.marked(own, name) for name, own in self.episodes.items()}

    def episode_of(self, look: Look, is_alone: bool) -> Episode | None:
        """That of another video's agent. Two agents that each have a video alone are one."""
        if is_alone and len(self.episodes) == 1:
            return next(iter(self.episodes.values()))
        return self.episodes.get(twin_of(look, self.looks) or "")

    def _by_frame(self, times: Array, values: Array) -> Array:
        """Each frame takes the latest of the moments, which are at these `times`."""
        latest = np.searchsorted(times, [frame.time for frame in self.frames], "right") - 1
        return np.asarray(values[latest.clip(0)])

    def _believed_places(self, episode: Episode, beliefs: Beliefs) -> Array:
        """(frames, goals, 3), in the state's frame. Between moments, it follows what it sees."""
        places = self._by_frame(beliefs.times, episode.to_state.points(beliefs.places))
        sees = beliefs.sees.astype(bool)
        follows = sees | ~np.logical_or.accumulate(sees)  # As POPKI does for a goal never seen.
        follows[:-1] &= follows[1:]  # It may lose sight at any time before the next moment.
        centers = [{each.id: each.center for each in frame.entities} for frame in self.frames]
        for row, goal in np.argwhere(self._by_frame(beliefs.times, follows)):
            places[row, goal] = centers[row].get(episode.goals[goal].look.id, places[row, goal])
        return places

    def inference(self, agent: str, beliefs: Beliefs) -> Inference:
        episode = self.episodes[agent]
        by_goal = {
            quantity: self._by_frame(beliefs.times, getattr(beliefs, quantity))
            for quantity in ("goal", "sees", "knows", "reward")
        }
        places = np.moveaxis(self._believed_places(episode, beliefs), 2, 0)
        by_goal |= {f"believed_{axis}": own for axis, own in zip("xyz", places, strict=True)}
        ids = [goal.look.id for goal in episode.goals]
        values = {quantity: dict(zip(ids, own.T, strict=True)) for quantity, own in by_goal.items()}
        if social := self._intentions:
            toward = {other: social.toward(other).get(agent) for other in self.episodes}
            for column, quantity in enumerate(("helps", "hinders")):
                values[quantity] = {
                    other: self._by_frame(social.stage.times, own[:, column])
                    for other, own in toward.items()
                    if own is not None
                }
        return Inference(self.number, agent, self.frames, values)


def scenes_in(state: VideoState, warn: Callable[[str], None] = lambda _: None) -> list[Scene]:
    """A scene that has no agent or no goal, or that is past a limit, is left out with a warning."""
    scenes = []
    for number, frames in enumerate(frames_by_scene(state), 1):
        try:
            scenes.append(Scene(state, number, frames))
        except InputError as error:
            warn(f"scene {number} is left out, because {error.cause}")
    if not any(scene.episodes for scene in scenes):
        warn("nothing is inferred, because no scene has both an agent and a goal")
    return scenes


def inferences(scenes: Sequence[Scene], shown: Sequence[Scene], seed: int = 0) -> list[Inference]:
    """For each of a state's scenes and agents, after the familiarization's scenes are `shown`."""
    found = []
    looks = {agent: look for scene in scenes for agent, look in scene.looks.items()}
    for agent, look in looks.items():
        before = [own for scene in shown if (own := scene.episode_of(look, len(looks) == 1))]
        played = [scene for scene in scenes if agent in scene.episodes]
        episodes = identified([*before, *(scene.episodes[agent] for scene in played)])
        beliefs = list(follow_mind(episodes, seed))[len(before) :]
        found += [scene.inference(agent, own) for scene, own in zip(played, beliefs, strict=True)]
    return sorted(found, key=lambda each: (each.scene, each.agent))
