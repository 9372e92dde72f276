"""`--same-camera`: one camera is fitted first, and every job is then given it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from derender.batch.plan import Job
from derender.batch.work import Settings, derenderer_of, input_digest, is_current
from derender.errors import InputError
from derender.video.reader import Video

_SAMPLE = 8  # The most videos to which the camera is fitted.


def with_shared_camera(
    everything: Sequence[Job], own: Sequence[Job], settings: Settings
) -> Settings:
    """The camera comes from a sample of `everything`, so that all shards have the same one.

    Videos with hints of their own come first in it, and those that do not open are left out. It is
    not fitted if `own` jobs are all done.
    """
    hints, paths = settings.options.hints, sorted(job.source for job in everything)
    even = np.linspace(0, len(paths) - 1, min(len(paths), _SAMPLE)).round().astype(int)
    hinted = [path for path in paths if hints.singles_out(path)]
    digests = {}
    for path in dict.fromkeys([*hinted, *(paths[n] for n in even), *paths]):
        with suppress(InputError, OSError):
            digests[path] = input_digest(Video(path).path, hints)
        if len(digests) == _SAMPLE:
            break
    sample = sorted(digests)
    settings = replace(settings, sample=tuple(digests[path] for path in sample))
    if all(is_current(job, settings) for job in own):
        return settings
    return replace(settings, shared=derenderer_of(settings).share(sample, settings.options))
