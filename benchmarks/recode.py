"""One video in the forms in which researchers have them. The tests use these too."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

from derender import VideoState
from derender.state.labels import AGENT

Images = Sequence[np.ndarray]
_CODECS = {".webm": "libvpx-vp9", ".avi": "mpeg4", ".gif": "gif"}
_OPTIONS = {
    "libx264": {"crf": "20", "preset": "veryfast"},
    "libvpx-vp9": {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "8"},
    "mpeg4": {"b": "4M"},
}


def add_silence(container, stream, seconds: float) -> None:
    samples = np.zeros((1, int(48000 * seconds)), np.float32)
    sound = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
    sound.sample_rate, sound.pts = 48000, 0
    container.mux(stream.encode(sound) + stream.encode())


def encode(
    path: Path,
    images: Images,
    pixels: str = "yuv420p",
    rate: Fraction | int = 35,
    stamps: Sequence[int] | None = None,
    bt709: bool = False,
    full_range: bool = False,
    turns: int = 0,
    sound: float = 0,
    squeeze: int = 1,
    muxer: dict[str, str] | None = None,
) -> Path:
    """`stamps` count in frames. The picture is stored `turns` quarter turns clockwise."""
    codec = _CODECS.get(path.suffix, "libx264")
    with av.open(str(path), "w", container_options=muxer) as container:
        audio = container.add_stream("aac", rate=48000, layout="mono") if sound else None
        stream = container.add_stream(codec, rate=rate, options=_OPTIONS.get(codec))
        context = stream.codec_context
        context.height, width = np.rot90(images[0], turns).shape[:2]
        context.width, context.pix_fmt = width // squeeze, pixels
        context.sample_aspect_ratio = Fraction(squeeze)
        context.color_range = 2 if full_range else 1
        context.thread_count = 1
        if bt709:
            context.colorspace = 1
        if turns:
            stream.set_display_rotation(90 * turns)
        for stamp, image in zip(stamps or range(len(images)), images, strict=True):
            frame = av.VideoFrame.from_ndarray(np.rot90(image, -turns).copy(), "rgb24").reformat(
                context.width,
                format=pixels,
                dst_colorspace="ITU709" if bt709 else None,
                dst_color_range="JPEG" if full_range else "MPEG",
            )
            frame.pts, frame.time_base = stamp, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if audio:
            add_silence(container, audio, sound)
    return path


def _gif(path: Path, images: Images) -> Path:
    """Pillow's default: a palette a frame. A changing corner keeps it from merging repeats."""
    frames: list[Image.Image] = []
    for number, image in enumerate(images):
        repeat = number and np.array_equal(image, images[number - 1])
        frames.append(frames[-1].copy() if repeat else Image.fromarray(image).quantize())
    for number, frame in enumerate(frames):
        frame.putpixel((1, 1), frame.getpixel((1, 1)) ^ (number % 2))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=30, optimize=False)
    return path


def _folder(suffix: str, path: Path, images: Images) -> Path:
    path.mkdir(exist_ok=True)
    for number, image in enumerate(images):
        Image.fromarray(image).save(path / f"{number}{suffix}", quality=90, compress_level=1)
    return path


def _variable_rate(path: Path, images: Images) -> Path:
    steps = np.random.default_rng(0).choice((7, 10, 10, 13), len(images))
    return encode(path, images, rate=350, stamps=np.cumsum(steps).tolist())


def _barred(top: float, left: float, path: Path, images: Images) -> Path:
    rows, columns = (np.multiply(images[0].shape[:2], (top, left)) // 2 * 2).astype(int)
    return encode(path, [np.pad(i, ((rows,) * 2, (columns,) * 2, (0, 0))) for i in images])


def _odd(path: Path, images: Images) -> Path:
    size = images[0].shape[1] - 3, images[0].shape[0] - 2
    return encode(
        path, [cv2.resize(i, size, interpolation=cv2.INTER_CUBIC) for i in images], "yuv444p"
    )


def _half(path: Path, images: Images) -> Path:
    return encode(path, [cv2.resize(i, None, None, 0.5, 0.5, cv2.INTER_AREA) for i in images])


#: By the name of the file that each writes.
FORMS: dict[str, Callable[[Path, Images], Path]] = {
    "pillow.gif": _gif,
    "ffmpeg.gif": partial(encode, pixels="rgb8"),
    "vp9.webm": encode,
    "sound.MOV": partial(encode, sound=12),
    "ten-bit.mkv": partial(encode, pixels="yuv420p10le"),
    "mpeg4.avi": encode,
    "png-frames": partial(_folder, ".png"),
    "jpeg-frames": partial(_folder, ".jpg"),
    "variable-rate.mp4": _variable_rate,
    "rotated.mp4": partial(encode, turns=1),
    "bt709.mp4": partial(encode, bt709=True),
    "full-range.mp4": partial(encode, full_range=True),
    "letterbox.mp4": partial(_barred, 0.07, 0),
    "pillarbox.mp4": partial(_barred, 0, 0.1),
    "odd-size.mp4": _odd,
    "half-size.mp4": _half,
}


def offsets(state: VideoState, clean: VideoState, colors: bool = True) -> np.ndarray | None:
    """Metres between centres (frames, entities), NaN unless both show it.

    None if their ids or labels differ. Without `colors`, any goal's label will do.
    """
    ours, theirs = state.to_arrays(), clean.to_arrays()
    if sorted(state.ids) != sorted(clean.ids) or len(state.frames) != len(clean.frames):
        return None
    columns = [state.ids.index(name) for name in clean.ids]
    least = 0 if colors else AGENT - 1
    labels = [own["label"].max(axis=0, initial=least) for own in (ours, theirs)]
    if (labels[0][columns] != labels[1]).any():
        return None
    gaps = np.linalg.norm(ours["center"][:, columns] - theirs["center"], axis=2)
    return np.where(ours["visible"][:, columns] & theirs["visible"], gaps, np.nan)
