"""What the built-in models share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from derender.reasoning.episode import Episode, episode_of
from derender.reasoning.minds import Rating
from derender.state import VideoState

Model = Callable[[Sequence[VideoState], VideoState], float]
#: A training trial: its familiarization videos, then its expected test video.
Example = Sequence[Episode]


class Rater(ABC):
    @abstractmethod
    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating: ...

    def explain(self, familiarization: Sequence[VideoState], test: VideoState) -> Rating:
        """The surprise, with the paths that the model expected and what it inferred."""
        return self._rate([episode_of(state) for state in familiarization], episode_of(test))

    def __call__(self, familiarization: Sequence[VideoState], test: VideoState) -> float:
        return self.explain(familiarization, test).surprise
