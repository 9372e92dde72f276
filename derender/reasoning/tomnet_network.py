"""ToMnet-G's network: a graph network and an LSTM that watch, and another pair that predict."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode
from derender.reasoning.tomnet_inputs import STEPS, Views, encode

_WIDTH = 64
_REACH, _GAIN = 2.0, 2.0  # Offsets are cut to this many metres, and multiplied by this.


def _layers(inputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU())


class _Graph(nn.Module):
    """Embeds the agent's node, from an edge to every other entity that holds their offset."""

    def __init__(self) -> None:
        super().__init__()
        self.box, self.goal = nn.Linear(12, _WIDTH), nn.Linear(3, _WIDTH)
        self.agent = nn.Linear(3 + 2 * _WIDTH, _WIDTH)

    def forward(self, views: Views, places: Tensor, shares: Tensor) -> Tensor:
        """From the agent's places (n, t, 3) to (n, t, 64). Goals count by `shares` (n, goals)."""
        low, high, lean = views.boxes[:, None].unbind(3)
        low, high = (_GAIN * (v - places[:, :, None]).clamp(-_REACH, _REACH) for v in (low, high))
        nearest = low.relu() - (-high).relu()
        edges = self.box(torch.cat([low, high, nearest, lean.expand_as(low)], 3))
        boxes = (edges * views.box_marks[:, None, :, None]).max(2).values.relu()
        edges = self.goal(_GAIN * (views.goals[:, None] - places[:, :, None]))
        goals = (edges.relu() * shares[:, None, :, None]).sum(2)
        return self.agent(torch.cat([_GAIN * places, boxes, goals], 2)).relu()


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.watcher, self.predictor = _Graph(), _Graph()
        self.character = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.attention = nn.Sequential(_layers(_WIDTH), nn.Linear(_WIDTH, 1))
        self.mixer = _layers(2 * _WIDTH)
        self.mental, self.step = nn.LSTMCell(_WIDTH, _WIDTH), nn.Linear(2 * _WIDTH, 3)

    def _watch(self, shown: Views) -> Tensor:
        ahead = (shown.labels == shown.subjects[:, None]).float()
        shares = ahead / ahead.sum(1, keepdim=True)
        return self.character(self.watcher(shown, shown.paths[:, ::2], shares))[0][:, -1]

    def forward(self, shown: Views, tests: Views) -> Tensor:
        """The predicted test paths (trials, steps + 1, 3); the observed ones are not read."""
        watched = self._watch(shown)
        own = (tests.trials[:, None] == shown.trials).float()
        character = own @ watched / own.sum(1, keepdim=True).clamp(min=1)
        same = own[:, None] * (tests.labels[..., None] == shown.subjects)
        by_goal = same @ watched / same.sum(2, keepdim=True).clamp(min=1)
        scores = self.attention(by_goal)[..., 0].masked_fill(tests.labels == 0, -torch.inf)
        shares = scores.softmax(1)
        places, state = [torch.zeros(len(own), 3)], None
        for _ in range(STEPS):
            node = self.predictor(tests, places[-1][:, None], shares)[:, 0]
            state = self.mental(self.mixer(torch.cat([node, character], 1)), state)
            places.append(places[-1] + self.step(torch.cat([state[0], node], 1)) / _GAIN)
        return torch.stack(places, 1)

    def predict(self, familiarization: Sequence[Episode], test: Episode) -> Array:
        """Paths (2, steps + 1, 3) in the test's frame: for the trial, and for its mirror image."""
        mirrors = torch.tensor([(1.0, 1.0, 1.0), (1.0, 1.0, -1.0)])
        views = (own.stretched(mirrors) for own in encode([[*familiarization, test]] * 2))
        paths = (self(*views) * mirrors[:, None]).numpy()
        return paths @ test.squared(test.goals[0].center).T + test.path[0]
