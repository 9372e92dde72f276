"""ToMnet-G: a graph network and two LSTMs that predict the agent's path (Shu et al., 2021)."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from derender.geometry import Box
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import Array, quaternion_from_matrix
from derender.models.specs import Strict
from derender.models.weights import load_network, save_network
from derender.reasoning.episode import Episode, resample
from derender.reasoning.minds import GOAL_LABELS, Rating
from derender.reasoning.rater import Example, Rater
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE

_KIND = "tomnet"
_STEPS = 12  # Evenly along a path, so that neither frame rate nor waiting matters.
_BATCH, _LEARNING_RATE = 16, 1e-3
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
    start = episode.path[0]
    nodes = [_node(AGENT, Box(np.zeros(3), episode.size))]
    nodes += [_node(goal.label, Box(goal.center - start, goal.size)) for goal in episode.goals]
    nodes += [_node(OBSTACLE, box.moved(-start)) for box in episode.obstacles]
    return _GAIN * (resample(episode.path, _STEPS + 1) - start), np.array(nodes)


def _stack(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Paths (trials, videos, steps + 1, 3) and nodes (trials, videos, nodes, 20), the test first.

    Unused videos and nodes are zero.
    """
    encoded = [[_encode(e) for e in (example[-1], *example[:-1])] for example in examples]
    videos = max(map(len, encoded))
    most = max(len(nodes) for trial in encoded for _, nodes in trial)
    paths = np.zeros((len(encoded), videos, _STEPS + 1, 3), np.float32)
    graphs = np.zeros((len(encoded), videos, most, _LABEL + CLASS_COUNT), np.float32)
    for row, trial in enumerate(encoded):
        for column, (path, nodes) in enumerate(trial):
            paths[row, column], graphs[row, column, : len(nodes)] = path, nodes
    return torch.from_numpy(paths), torch.from_numpy(graphs)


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


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.watcher, self.predictor = _Graph(), _Graph()
        self.character = nn.LSTM(64, 64, batch_first=True)
        self.mixer = nn.Sequential(nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
        self.mental, self.step = nn.LSTMCell(64, 64), nn.Linear(128, 3)

    def forward(self, paths: Tensor, graphs: Tensor) -> Tensor:
        """The predicted test paths (trials, steps + 1, 3); the observed ones are not read."""
        trial, video = graphs[:, 1:, 0].any(2).nonzero().T
        watched = self.watcher(graphs[trial, video + 1])(paths[trial, video + 1, ::2])
        character = paths.new_zeros(len(paths), 64).index_add(
            0, trial, self.character(watched)[0][:, -1]
        )
        embed, places, state = self.predictor(graphs[:, 0]), [paths.new_zeros(len(paths), 3)], None
        for _ in range(_STEPS):
            state = self.mental(
                self.mixer(torch.cat([embed(places[-1][:, None])[:, 0], character], 1)), state
            )
            places.append(places[-1] + self.step(torch.cat([state[0], character], 1)))
        return torch.stack(places, 1)


def _varied(paths: Tensor, graphs: Tensor) -> tuple[Tensor, Tensor]:
    """Mirror half of the trials in x, and swap colours within 1-4 and within 5-8."""
    side = torch.randint(2, (len(paths), 1, 1, 1)) * 2.0 - 1
    paths, graphs = paths.clone(), graphs.clone()
    paths[..., :1] *= side
    graphs[..., [0, 7, 8]] *= side
    order = (torch.rand(len(paths), GOAL_LABELS) + torch.arange(GOAL_LABELS) // 4).argsort(1)
    colors = graphs[..., _LABEL : _LABEL + GOAL_LABELS]
    colors[:] = colors.gather(3, order[:, None, None].expand_as(colors))
    return paths, graphs


class ToMnetG(Rater):
    def __init__(self, network: _Network) -> None:
        self._network = network.eval()

    @classmethod
    def load(cls, path: Path) -> ToMnetG:
        return cls(load_network(path, _KIND, Strict, lambda _: _Network()))

    def save(self, path: Path) -> None:
        save_network(path, _KIND, self._network, Strict(), int8=False)

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        seed: int = 0,
        steps: int = 30_000,
        minutes: float | None = None,
        report: Callable[[float, float], None] = lambda *_: None,
    ) -> ToMnetG:
        """Mean squared error of whole rollouts. `report` hears the progress and the recent loss."""
        torch.manual_seed(seed)
        paths, graphs = _stack(examples)
        network, began, loss = _Network(), time.monotonic(), 0.0
        optimizer = torch.optim.Adam(network.parameters(), _LEARNING_RATE, fused=True)
        for step in range(steps):
            progress = max(step / steps, (time.monotonic() - began) / 60 / (minutes or np.inf))
            if progress >= 1:
                break
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min((1 - progress) / 0.3, 1)
            rows = torch.randint(len(paths), (_BATCH,))
            batch = _varied(paths[rows], graphs[rows])
            error = nn.functional.mse_loss(network(*batch), batch[0][:, 0])
            optimizer.zero_grad()
            error.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            loss += (error.item() / _GAIN**2 - loss) / min(step + 1, 200)
            report(progress, loss)
        return cls(network)

    @torch.inference_mode()
    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        paths, graphs = _stack([[*familiarization, test]])
        predicted = self._network(paths, graphs)[0].numpy() / _GAIN
        deviation = np.linalg.norm(predicted - paths[0, 0].numpy() / _GAIN, axis=1).mean()
        return Rating(float(deviation), [predicted + test.path[0]])
