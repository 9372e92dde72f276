"""ToMnet-G's first design, which reads the state's own axes. Its weights still load and run."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from derender.geometry import Box
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import Array, quaternion_from_matrix
from derender.reasoning.episode import Episode, Frame, resample
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE

_STEPS = 12  # Evenly along a path, so that neither frame rate nor waiting matters.
_REACH = np.array([(-3.0, -0.5, -2.5), (3.0, 3.0, 2.5)])  # A pit's slabs are cut to this.
# A node's columns: centre, size, rotation, and its label as one of 11.
_SIZE, _LABEL = 3, 9
_GAIN = 2.0  # Metres to the network's units.


def _node(label: int, box: Box) -> Array:
    """A box's axes are named in the way that turns it least, since files name them differently."""
    turns = box.world_from_box @ SYMMETRIES
    best = np.trace(turns, axis1=1, axis2=2).argmax()
    center, size = box.center, box.size @ np.abs(SYMMETRIES[best])
    if size.max() > 5:
        low, high = np.clip([center - size / 2, center + size / 2], *_REACH)
        center, size = (low + high) / 2, high - low
    turn = 2 * quaternion_from_matrix(turns[best])[:3]
    return np.concatenate([_GAIN * center, _GAIN * size, turn, np.eye(CLASS_COUNT)[label - 1]])


def _encode(episode: Episode) -> tuple[Array, Array]:
    """The path (steps + 1, 3) and the nodes, the agent first; all from where the agent starts."""
    episode = episode.carried(Frame(episode.to_state.turn))
    start = episode.path[0]
    nodes = [_node(AGENT, Box(np.zeros(3), episode.size))]
    nodes += [_node(goal.label, Box(goal.center - start, goal.size)) for goal in episode.goals]
    nodes += [_node(OBSTACLE, box.moved(-start)) for box in episode.obstacles]
    return _GAIN * (resample(episode.path, _STEPS + 1) - start), np.array(nodes)


def _stack(episodes: Sequence[Episode]) -> tuple[Tensor, Tensor]:
    """Paths (videos, steps + 1, 3) and nodes (videos, nodes, 20). Unused nodes are zero."""
    paths, nodes = zip(*map(_encode, episodes), strict=True)
    graphs = nn.utils.rnn.pad_sequence([torch.tensor(own) for own in nodes], batch_first=True)
    return torch.tensor(np.array(paths)).float(), graphs.float()


class _Graph(nn.Module):
    """Embeds the agent's node, with an edge from every other entity."""

    def __init__(self) -> None:
        super().__init__()
        self.place, self.look = nn.Linear(3, 32), nn.Linear(_LABEL - _SIZE + CLASS_COUNT, 32)
        # The edge's one layer, in two halves, so that a rollout encodes what is still only once.
        self.edge_own, self.edge_other = nn.Linear(64, 64), nn.Linear(64, 64, bias=False)
        self.agent = nn.Linear(128, 64)

    def forward(self, nodes: Tensor) -> Callable[[Tensor], Tensor]:
        """For nodes (n, m, 20), a function from the agent's places (n, t, 3) to (n, t, 64)."""
        looks = self.look(nodes[..., _SIZE:]).relu()
        others = self.edge_other(torch.cat([self.place(nodes[..., :_SIZE]).relu(), looks], 2))[
            :, None, 1:
        ]
        used = nodes[:, None, 1:, _LABEL:].sum(3, keepdim=True)

        def embed(places: Tensor) -> Tensor:
            own = torch.cat(
                [self.place(places).relu(), looks[:, :1].expand(-1, places.shape[1], -1)], 2
            )
            edges = ((self.edge_own(own)[:, :, None] + others).relu() * used).sum(2)
            return self.agent(torch.cat([own, edges], 2)).relu()

        return embed


class FirstNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.watcher, self.predictor = _Graph(), _Graph()
        self.character = nn.LSTM(64, 64, batch_first=True)
        self.mixer = nn.Sequential(nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
        self.mental, self.step = nn.LSTMCell(64, 64), nn.Linear(128, 3)

    def predict(self, familiarization: Sequence[Episode], test: Episode) -> Array:
        """One path (1, steps + 1, 3), in the test's frame."""
        paths, graphs = _stack([test, *familiarization])
        character = paths.new_zeros(1, 64)
        if familiarization:
            watched = self.watcher(graphs[1:])(paths[1:, ::2])
            character = self.character(watched)[0][:, -1].sum(0, keepdim=True)
        embed, places, state = self.predictor(graphs[:1]), [paths.new_zeros(1, 3)], None
        for _ in range(_STEPS):
            state = self.mental(
                self.mixer(torch.cat([embed(places[-1][:, None])[:, 0], character], 1)), state
            )
            places.append(places[-1] + self.step(torch.cat([state[0], character], 1)))
        return torch.stack(places, 1).numpy() / _GAIN @ test.to_state.turn + test.path[0]
