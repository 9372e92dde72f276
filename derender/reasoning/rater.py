"""What the built-in models share, and calling any model."""

from __future__ import annotations

import math
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import ClassVar

from derender.errors import InputError
from derender.reasoning.episode import Episode, identified
from derender.reasoning.looks import confusions
from derender.reasoning.minds import Rating
from derender.reasoning.reading import episodes_of
from derender.reasoning.scenes import about, check_named, last_scene_began, scenes_of
from derender.reasoning.scope import ScopeWarning
from derender.reasoning.timeline import by_frame
from derender.reasoning.users import Model, ModelError
from derender.state import VideoState

#: A training trial: its familiarization videos, then its expected test video.
Example = Sequence[Episode]


class BuiltIn(ABC):
    @abstractmethod
    def explain(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> Rating:
        """The surprise of the test's last scene, with what the model expected and inferred."""

    def __call__(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> float:
        rating = self.explain(familiarization, test, agent)
        if rating.out_of_scope:
            warnings.warn(f"out of scope: {rating.out_of_scope}", ScopeWarning, stacklevel=2)
        return rating.surprise


class Rater(BuiltIn):
    """A model of one agent. Every scene before the test's last is familiarization."""

    #: Checks of a trial's episodes, each of which may say why the model cannot address them.
    limits: ClassVar[tuple[Callable[[Sequence[Episode]], str | None], ...]] = ()

    @abstractmethod
    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating: ...

    def explain(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> Rating:
        check_named(states := [*familiarization, test], agent)
        states = [about(state, agent) for state in states]
        episodes = identified([own for state in states for own in episodes_of(state)])
        rating = self._rate(episodes[:-1], episodes[-1])
        notes = (
            note
            for own in episodes
            for note in confusions([g.look for g in own.goals], [g.label for g in own.goals])
        )
        if rating.course is not None:
            timeline = by_frame(rating.course, test, last_scene_began(states[-1]))
            rating = replace(rating, timeline=timeline)
        why = next(filter(None, (limit(episodes) for limit in self.limits)), None)
        return replace(rating, episodes=episodes, out_of_scope=why, notes=[*dict.fromkeys(notes)])


def rated(model: Model, name: str, shown: Sequence[VideoState], test: VideoState) -> Rating:
    """Any model's rating, which must be a finite number. A user's gets a state for each scene."""
    if isinstance(model, BuiltIn):
        rating = model.explain(shown, test)
    else:
        *scenes, last = (scene for state in (*shown, test) for scene in scenes_of(state))
        try:
            with redirect_stdout(sys.stderr):  # What it prints must not spoil --json.
                value = model(scenes, last)
        except (Exception, SystemExit) as error:
            raise ModelError(name, "the model failed", error) from error
        try:
            rating = Rating(float(value))
        except (TypeError, ValueError, OverflowError, RuntimeError) as error:
            raise InputError(name, f"the model returned {value!r:.60}, not a number") from error
    if not math.isfinite(rating.surprise):
        raise InputError(name, f"the model returned {rating.surprise}")
    return rating
