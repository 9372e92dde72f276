"""What the built-in models share, and calling any model."""

from __future__ import annotations

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import redirect_stdout

from derender.errors import InputError
from derender.reasoning.episode import Episode
from derender.reasoning.minds import Rating
from derender.reasoning.reading import episodes_of
from derender.reasoning.scenes import about, check_named, scenes_of
from derender.reasoning.users import Model, ModelError
from derender.state import VideoState

#: A training trial: its familiarization videos, then its expected test video.
Example = Sequence[Episode]


class Rater(ABC):
    @abstractmethod
    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating: ...

    def explain(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> Rating:
        """The surprise, with the paths that the model expected and what it inferred.

        The test's last scene is rated, and every scene before it is familiarization.
        """
        check_named(states := [*familiarization, test], agent)
        *shown, last = (own for state in states for own in episodes_of(about(state, agent)))
        return self._rate(shown, last)

    def __call__(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> float:
        return self.explain(familiarization, test, agent).surprise


def rated(model: Model, name: str, shown: Sequence[VideoState], test: VideoState) -> Rating:
    """Any model's rating, which must be a finite number. A user's gets a state for each scene."""
    if isinstance(model, Rater):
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
