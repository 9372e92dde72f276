"""The user's hints for things, carried from the file's frames and pixels to a video's takes."""

from __future__ import annotations

import cv2
import numpy as np

from derender.errors import HintError
from derender.geometry.rotation import Array
from derender.io.hints import Point, VideoHints
from derender.models.detections import mask_box
from derender.pipeline.watching import Seen
from derender.reconstruct.take import Take
from derender.track.pointing import Pointer
from derender.video.id_images import read_ids
from derender.video.repeats import numbers_of


def deepest_pixel(mask: Array) -> Array:
    """The one that is farthest inside a mask."""
    depths = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    return np.array(np.unravel_index(depths.argmax(), mask.shape)[::-1]) + 0.5


def _mask_of(hint: Point, seen: Seen) -> Array | None:
    """Of an id image, `at` picks one thing."""
    if not hint.mask:
        return None
    ids = read_ids(hint.mask, size := seen.picture.whole_size)
    x, y = np.minimum(hint.at or (0, 0), np.subtract(size, 1)).astype(int)
    mask = seen.video.carry(((ids != 0) & (ids == ids[y, x] if hint.at else True)).view("u1")) > 0
    if not mask.any():
        raise HintError(str(hint), "its mask is empty there")
    return mask


def _pointer(hint: Point, seen: Seen) -> tuple[int, Pointer] | None:
    """Also the number of its take. None for the removal of what is ignored anyway."""
    picture, video, scenes = seen.picture, seen.video, seen.picture.scenes
    frame = min((each.start for each in scenes), default=0) if hint.frame is None else hint.frame
    if (number := next((n for n, each in enumerate(scenes) if frame in each), None)) is None:
        spans = ", ".join(f"{each.start} to {each[-1]}" for each in scenes[:8]) or "none"
        raise HintError(
            str(hint), f"that frame shows no scene; the frames with a scene are: {spans}"
        )
    box, mask = None, _mask_of(hint, seen)
    if mask is not None:
        box, pixel = mask_box(mask), deepest_pixel(mask)
    elif hint.box:
        box = video.locate(np.reshape(hint.box, (2, 2))).clip(0, video.size).ravel()
        pixel = video.locate(np.array(hint.at)) if hint.at else (box[:2] + box[2:]) / 2
    else:
        pixel = video.locate(np.array(hint.at))
    is_empty = box is not None and (box[2:] - box[:2]).min() <= 0
    if is_empty or not ((pixel >= 0) & (pixel < video.size)).all():
        window = ",".join(map(str, [*picture.corner, *np.add(picture.corner, picture.size)]))
        raise HintError(str(hint), f"it is outside the picture, which is within {window}")
    ignored = picture.ignored
    if ignored is not None and video.carry(ignored.view("u1"))[int(pixel[1]), int(pixel[0])]:
        if hint.remove:
            return None
        raise HintError(str(hint), "that pixel is in a region that is ignored")
    indices = numbers_of(picture.taken) - seen.takes[number].scene.start
    until = None if hint.until is None else int(indices[min(hint.until, scenes[number][-1])])
    return number, Pointer(hint, int(indices[frame]), pixel, box, mask, until=until)


def hinted_takes(seen: Seen, hints: VideoHints) -> list[Take]:
    if hints.size and not seen.takes:
        raise HintError(str(hints.size), "no frame shows a scene")
    placed, takes = [*filter(None, (_pointer(hint, seen) for hint in hints.things))], []
    for number, (take, pixels) in enumerate(zip(seen.takes, seen.pixels, strict=True)):
        pointers = [pointer for own, pointer in placed if own == number]
        takes.append(Take(take.scene, 0, pointers, hints.size, take, pixels if pointers else None))
    return takes
