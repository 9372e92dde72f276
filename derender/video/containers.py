"""Whether a video file is all there.

FFmpeg ends quietly where most containers are cut, but their own lengths and end marks tell.
"""

from __future__ import annotations

import mmap
from pathlib import Path

_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_MXF_KEY = b"\x06\x0e\x2b\x34"


def _mp4(data: mmap.mmap) -> bool:
    at, fragmented = 0, False
    while at + 8 <= len(data):
        size, kind = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size
        fragmented |= kind == b"moof"
        if size < 8:  # Zero runs to the end of the file, unless it is space never filled.
            return any(kind) or not fragmented
        if (at := at + size) > len(data):
            return kind not in (b"mdat", b"moov", b"moof")  # Cameras append other things.
    return True


def _matroska(data: mmap.mmap) -> bool:
    at, end, promised = 0, len(data), False
    while at < end:
        name = data[at : at + 9 - data[at].bit_length()]  # Leading zeros give a number's length.
        at += len(name)
        if len(name) > 4 or at >= end:
            return False
        length = 9 - data[at].bit_length()
        size = int.from_bytes(data[at : at + length]) & (unknown := (1 << 7 * length) - 1)
        at += length
        if size != unknown and at + size > len(data):
            return False
        if name == _SEGMENT and size != unknown and not promised:
            end, promised = at + size, True
        elif size != unknown and name != _CLUSTER:  # Otherwise go on to its children.
            at += size
    return at == end


def _avi(data: mmap.mmap) -> bool:
    at = 0
    while data[at : at + 4] == b"RIFF":
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        if size in (0, 2**32 - 1):  # It was streamed.
            return True
        if (end := at + 8 + size) > len(data):
            return False
        at += 12
        while at + 8 <= end:
            if not data[at]:
                return False
            at += 8 + (int.from_bytes(data[at + 4 : at + 8], "little") + 1) // 2 * 2
    return True


def _gif(data: mmap.mmap) -> bool:
    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    try:
        at = 13 + palette(data[10])
        while data[at] in b"!,":  # An extension or a picture, then blocks up to an empty one.
            at += 2 if data[at] in b"!" else 11 + palette(data[at + 9])
            while data[at]:
                at += data[at] + 1
            at += 1
        return data[at] in b";"
    except IndexError:
        return False


def _asf(data: mmap.mmap) -> bool:
    at = int.from_bytes(data[16:24], "little")  # The data follows the header.
    size, count = (int.from_bytes(data[at + n : at + n + 8], "little") for n in (16, 40))
    if at + 50 > len(data) or at + size > len(data):
        return False
    if not count or size <= 50:  # It was streamed.
        return any(data[at : at + 16])
    last = at + size - (size - 50) // count
    return any(data[last : last + 16])


def _ogg(data: mmap.mmap) -> bool:
    at = 0
    while data[at : at + 4] == b"OggS" and at + 27 <= len(data):
        table = at + 27 + data[at + 26]
        at = table + sum(data[at + 27 : table])
    return at == len(data) or data[at : at + 3] == b"TAG"  # Some taggers append one.


def _flv(data: mmap.mmap) -> bool:
    at = int.from_bytes(data[5:9]) + 4
    while at < len(data) and data[at]:  # A tag's kind, its size, and after it the size again.
        at += 11 + int.from_bytes(data[at + 1 : at + 4]) + 4
    return at == len(data) and any(data[-4:])


def _mxf(data: mmap.mmap) -> bool:
    at = 0
    while data[at : at + 4] == _MXF_KEY and at + 17 <= len(data):
        first, at = data[at + 16], at + 17  # A short length, or how many bytes a long one has.
        at += first if first < 128 else first - 128 + int.from_bytes(data[at : at + first - 128])
    return at == len(data)


def is_whole(path: Path) -> bool:
    """True also for a container that does not say, such as an MPEG stream."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start, mark, check in (
            (4, b"ftyp", _mp4),
            (0, b"\x1a\x45\xdf\xa3", _matroska),
            (8, b"AVI ", _avi),
            (0, b"GIF8", _gif),
            (0, b"\x30\x26\xb2\x75", _asf),
            (0, b"OggS", _ogg),
            (0, b"FLV\x01", _flv),
            (0, _MXF_KEY, _mxf),
        ):
            if data[start : start + 4] == mark:
                return check(data)
    return True
