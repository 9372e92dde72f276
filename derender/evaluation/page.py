"""Writing an HTML page that needs no other file and no network."""

from __future__ import annotations

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from derender.geometry.rotation import Array
from derender.io.atomic import write_text


def data_url(kind: str, data: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


def jpeg_url(image: Array) -> str:
    Image.fromarray(image).save(data := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return data_url("jpeg", data)


def write_page(path: Path, template: str, **values: Any) -> None:
    """`template` is one beside this file, and extends page.html. All text is escaped."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    page = environment.get_template(template).render(values)
    write_text(path, page.encode(errors="replace").decode())  # File names may not be Unicode.
