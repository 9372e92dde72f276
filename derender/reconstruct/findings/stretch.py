"""Noticing a picture that was resized to another shape: things of known proportions are off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.findings.codes import finding
from derender.state import Entity
from derender.state.labels import AGENT
from derender.state.records import Finding
from derender.track.outlines import KIND, ON_EDGE, POINT
from derender.track.types import Observations, Track
from derender.worlds.agent.world import AgentWorld

_STRETCHED = 0.08, 0.45  # The log of height over width. Past the second, a thing is no ball.
_SMOOTH = 0.02  # The share of its radius by which an ellipse's outline strays.
_LEAST_WIDTH, _VIEWS = 16, 9  # Pixels; and the outlines of a track that are measured.


def _oval(outline: Array, camera: Camera) -> float:
    """The log of an upright ellipse's height over its width, as seen along its own ray; or NaN."""
    pixels = outline[outline[:, KIND] == ON_EDGE, POINT].astype(float)
    if len(pixels) < 0.75 * len(outline) or np.ptp(pixels, axis=0).min() < _LEAST_WIDTH:
        return np.nan
    rays = camera.rays(pixels)
    ahead = rays.mean(axis=0) / np.linalg.norm(rays.mean(axis=0))
    up = np.cross(ahead, camera.world_from_camera[:, 0])
    flat = camera.fx * rays @ np.column_stack([np.cross(up, ahead), up]) / (rays @ ahead)[:, None]
    flat = (flat - cv2.fitEllipse(flat.astype(np.float32))[0]) ** 2
    terms = np.linalg.lstsq(flat, np.ones(len(flat)))[0]
    is_ellipse = terms.min() > 0 and np.sqrt(np.abs(flat @ terms)).std() < _SMOOTH
    return float(np.log(terms[0] / terms[1]) / 2) if is_ellipse else np.nan


def _ball(track: Track, camera: Camera) -> Iterator[float]:
    """For a thing that shows as an ellipse most of the time."""
    views = track.outlines[:: len(track.outlines) // _VIEWS + 1]
    ovals = np.array([_oval(outline, camera) for outline in views])
    if np.isfinite(ovals).mean() > 0.5 and abs(usual := np.nanmedian(ovals)) < _STRETCHED[1]:
        yield float(usual)


def _agents_shapes(entities: Sequence[Entity]) -> list[float]:
    """Against the proportions that AGENT gives each shape. One alone may be of another kind."""
    logs = []
    for entity in (e for e in entities if e.label <= AGENT and e.shape != "sphere"):
        forms = AgentWorld.priors.agents if entity.label == AGENT else AgentWorld.priors.objects
        if form := next((form for form in forms if form.shape == entity.shape), None):
            logs.append(np.log(entity.size[1] / np.mean(entity.size[::2]) / form.aspect.value))
    return logs if len(logs) > 1 else []


def check_proportions(
    scene: Observations, camera: Camera, world: str | None, entities: Sequence[Sequence[Entity]]
) -> Iterator[Finding]:
    """A finding, if most things whose proportions are known are off the same way."""
    if scene.is_flat:  # An oval may be drawn so.
        return
    logs = [own for t in scene.tracks if not t.is_structure for own in _ball(t, camera)]
    logs += _agents_shapes(max(entities, key=len)) if world == "agent" else []
    usual = float(np.median(logs or [0]))
    if np.sum(np.sign(usual) * np.array(logs) > _STRETCHED[0]) > len(logs) / 2:
        detail = f"{abs(np.expm1(usual)):.0%} too {'tall' if usual > 0 else 'low'} for their width"
        frames = range(scene.start, scene.stop)
        yield finding("stretched_picture", frames, abs(usual) / _STRETCHED[0], detail=detail)
