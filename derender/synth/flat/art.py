"""Other people's pictures as characters and scenery: folders of clip art, and emoji fonts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from derender.errors import InputError
from derender.synth.flat.pen import OVERSAMPLING, Sprite
from derender.synth.scene import as_color

_EMOJI_SIZE = 109  # Pixels: the one size that Noto Color Emoji's bitmaps come in.
#: Code points: of animals, people and faces; and of plants, food and toys.
_CREATURES = (*range(0x1F400, 0x1F43D), *range(0x1F466, 0x1F47F), *range(0x1F600, 0x1F640))
_GOODS = (*range(0x1F332, 0x1F398), *range(0x1F3E0, 0x1F3F0))
_LARGEST_FILE = 150_000  # Bytes. Some clip art is thousands of pixels wide, and slow to read.
_LARGEST_SIDE = 2000
_SOLID_SHARES = 0.35, 0.92  # Of its rectangle that a picture must fill: neither wispy nor a card.
_TRIES = 50


@cache
def _files(folder: Path) -> list[Path]:
    paths = sorted(p for p in folder.rglob("*.png") if p.stat().st_size < _LARGEST_FILE)
    if not paths:
        raise InputError(folder, f"it holds no PNG file under {_LARGEST_FILE // 1000} kB")
    return paths


def _any_picture(rng: Generator, source: Path, alive: bool) -> Image.Image:
    try:
        if source.is_dir():
            with Image.open(_files(source)[rng.integers(len(_files(source)))]) as file:
                is_usable = max(file.size) <= _LARGEST_SIDE
                return file.convert("RGBA") if is_usable else Image.new("RGBA", (1, 1))
        font = ImageFont.truetype(source, _EMOJI_SIZE)
    except Image.DecompressionBombError:
        return Image.new("RGBA", (1, 1))
    except OSError as error:
        raise InputError(source, f"not a folder of PNG files or an emoji font ({error})") from error
    image = Image.new("RGBA", (2 * _EMOJI_SIZE,) * 2)
    letter = chr(rng.choice(_CREATURES if alive else _GOODS))
    ImageDraw.Draw(image).text((0, 0), letter, font=font, embedded_color=True)
    return image


def art_sprite(rng: Generator, sources: Sequence[Path], side: float, alive: bool) -> Sprite:
    """A picture with a transparent ground, whose longer side is `side` pixels."""
    for _ in range(_TRIES):
        image = _any_picture(rng, source := sources[int(rng.integers(len(sources)))], alive)
        if not (bounds := image.getbbox()):
            continue
        image = image.crop(bounds)
        size = side * np.array(image.size) / max(image.size)
        texels = (OVERSAMPLING * size).round().clip(1).astype(int).tolist()
        small = image.convert("RGBa").resize(texels, Image.Resampling.BOX)
        pixels = np.array(small, np.float32) / np.array((1, 1, 1, 255), np.float32)
        solid = pixels[..., 3] > 0.5
        if _SOLID_SHARES[0] < solid.mean() < _SOLID_SHARES[1] and size.min() > 0.4 * side:
            color = as_color(np.median(pixels[solid, :3], axis=0))
            return Sprite(pixels, tuple(size), color, has_face=alive and source.is_file())
    raise InputError(source, "it has too few solid pictures on a transparent ground")
