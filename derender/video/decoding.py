"""Decoding a video file with FFmpeg."""

from __future__ import annotations

import errno
import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.images import check_size, flattened
from derender.state.layout import FPS
from derender.video.bands import Bands
from derender.video.colors import needs_mapping, tone_mapped
from derender.video.containers import is_whole

# Left to itself, FFmpeg would film a text file, and follow a playlist in disguise. Sound and
# pictures are opened only to say what they are.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,gif,apng,mpeg,mpegts,mpegvideo,h264,hevc,ogg,flv,asf,"
    "mxf,dv,rm,nut,ivf,m4v,yuv4mpegpipe,"
    "mp3,wav,flac,aac,png_pipe,jpeg_pipe,bmp_pipe,webp_pipe,tiff_pipe",
}
# Before 19, PyAV refuses a title that is not UTF-8 unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}
_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own decoders drop WebM's.
_PLANAR = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p"}  # A byte a value.
#: H.273's codes of the colour matrices that FFmpeg may be unable to convert to RGB.
_MATRICES = {8: "YCgCo", 10: "BT.2020 with constant luminance", 11: "YDzDx", 14: "ICtCp"}
_SAMPLED_PACKETS = 1000
_FASTEST = 240  # A higher rate is only the tick of a variable-rate file's clock.


def _open(path: Path) -> InputContainer:
    return av.open(str(path.absolute()), options=dict(_OPTIONS), **_ANY_TAGS)


def _moving_track(path: Path, source: InputContainer) -> av.VideoStream | None:
    """The first with a good share of the frames: a poster or thumbnails may come before it."""
    tracks = [s for s in source.streams.video if Disposition.attached_pic not in s.disposition]
    if len(tracks) < 2:
        return next(iter(tracks), None)
    with _open(path) as again:
        packets = filter(_is_frame, again.demux([again.streams[t.index] for t in tracks]))
        counts = Counter(p.stream_index for p in itertools.islice(packets, _SAMPLED_PACKETS))
    most = max(counts.values(), default=0)
    return next(t for t in tracks if counts[t.index] >= max(most / 4, min(most, 2)))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    try:
        with _open(path) as source:
            if source.format.name.endswith("_pipe"):
                raise InputError(path, "it is a still image, but is not named as one")
            if (stream := _moving_track(path, source)) is None:
                cause = "it has sound only" if source.streams.audio else "it has no video stream"
                raise InputError(path, cause)
            if (codec := stream.codec_context) is None:
                raise InputError(path, "its codec is unknown")
            if codec.width:
                check_size(path, codec.width, codec.height)
            yield source, stream
    except av.FFmpegError as error:
        cause = "its format is unknown" if error.errno == errno.EINVAL else str(error.strerror)
        raise InputError(path, f"not a readable video: {cause}") from error


def _is_frame(packet: av.Packet) -> bool:
    """Theora stores a frame that repeats the one before as an empty packet."""
    if packet.size or packet.pts is None or packet.stream is None:
        return bool(packet.size)
    return bool(packet.stream.codec_context.name == "theora")


def _stamped(
    source: InputContainer, stream: av.VideoStream
) -> Iterator[tuple[float | None, av.VideoFrame]]:
    frame, decoder = None, stream.codec_context
    if stream.metadata.get("alpha_mode", stream.metadata.get("ALPHA_MODE")) == "1":
        decoder = av.CodecContext.create(_WITH_ALPHA.get(decoder.name, decoder.name), "r")  # type: ignore[assignment]
    for packet in source.demux(stream):
        if packet.size or packet.pts is None:  # The last is empty, and drains the decoder.
            for frame in decoder.decode(packet):
                frame.time_base = stream.time_base
                yield frame.time, frame
        elif frame and _is_frame(packet):
            yield float(packet.pts * packet.time_base), frame


def measure(path: Path, most: int) -> tuple[int, float]:
    """The number of frames, counted up to just past `most`, and their rate, with no decoding.

    Headers are often wrong about the number. Refuses a file that is cut short.
    """
    if not is_whole(path):
        raise InputError(path, "damaged or cut short")
    with _opened(path) as (source, stream):
        stamps: list[int] = []
        for packet in itertools.islice(filter(_is_frame, source.demux(stream)), most + 1):
            if packet.is_corrupt:
                raise InputError(path, f"damaged or cut short after {len(stamps)} frames")
            stamps.append(packet.pts or 0)
        fps, tick = float(stream.average_rate or stream.guessed_rate or FPS), stream.time_base or 0
        seconds, promised = (float(n * tick) for n in (np.ptp(stamps or [0]), stream.duration or 0))
        # An mp4's count is that of its index, so it can be trusted.
        short = len(stamps) < min(stream.frames, most) and seconds + max(0.25, 3 / fps) < promised
        if short and "mp4" in source.format.name:
            raise InputError(path, f"cut short at {seconds:.1f} s of {promised:.1f} s")
    return len(stamps), (len(stamps) - 1) / seconds if fps > _FASTEST and seconds else fps


def _upright(image: Array, display: Array | None) -> Array:
    """The display matrix takes a stored pixel (x, y) to the shown (a x + c y, b x + d y)."""
    if display is None:
        return image
    a, b, _, c, d = display[:5].tolist()
    if abs(a) < abs(b):
        image, a, d = image.swapaxes(0, 1), c, b
    return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])


def _rgb(path: Path, reformatter: VideoReformatter, frame: av.VideoFrame, width: int) -> Array:
    def in_format(name: str) -> Array:
        try:
            return reformatter.reformat(frame, width, frame.height, name, threads=1).to_ndarray()
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            matrix = _MATRICES.get(frame.colorspace, f"number {frame.colorspace}")
            cause = f"its colour matrix, {matrix}, cannot be read; export it with BT.709"
            raise InputError(path, cause) from error

    if needs_mapping(frame):
        return tone_mapped(in_format("rgb48le"), frame)
    if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
        return flattened(in_format("rgba"))
    return in_format("rgb24")


def _planes(frame: av.VideoFrame) -> list[Array]:
    """Top row first. A plane with a negative stride is stored from its bottom row up."""
    planes: Any = frame.planes
    stored = (np.frombuffer(p, np.uint8).reshape(p.height, -1)[:, : p.width] for p in planes)
    return [rows[:: np.sign(p.line_size)] for p, rows in zip(planes, stored, strict=True)]


def decode(
    path: Path, fps: float, wanted: Collection[int] | None, bands: Bands | None = None
) -> Iterator[tuple[int, float, Array, Array | None]]:
    """Each wanted frame's index, its seconds after the first, and upright RGB of square pixels.

    With `bands`, also the rows that have changed, if the decoder's own planes can tell. A frame
    in which none has is not converted: it shares the last one's array.
    """
    with _opened(path) as (source, stream):
        aspect, reformatter = stream.sample_aspect_ratio or 1, VideoReformatter()
        for index, (time, frame) in enumerate(_stamped(source, stream)):
            stamp = index / fps if time is None else time
            if index == 0:
                start, side = stamp, frame.side_data.get("DISPLAYMATRIX")
                display = None if side is None else np.frombuffer(bytes(side), np.int32)
            if wanted is None or index in wanted:
                check_size(path, width := round(frame.width * aspect), frame.height)
                is_plain = frame.format.name in _PLANAR and display is None
                changed = bands.changed(_planes(frame)) if bands and is_plain else None
                if changed is None or changed.any():
                    image = _upright(_rgb(path, reformatter, frame, width), display)
                # FFmpeg's own buffers are aligned, and fragment the heap if they are kept.
                yield index, stamp - start, image if bands else image.copy(), changed
