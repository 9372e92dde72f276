"""The page's routes. A request names a state by its id, and never by a path."""

from __future__ import annotations

import mimetypes
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Body, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from derender.errors import InputError
from derender.io.files import validate
from derender.io.hints import VideoHints
from derender.review.desk import Desk
from derender.review.downloads import DOWNLOADS
from derender.review.edits import Edit
from derender.review.frames import Player, thumbnail
from derender.review.guard import Guard
from derender.review.hints_file import Stale
from derender.review.views import state_view, study_view, surprise_view

STATIC = Path(__file__).parent / "static"
_KEEP = {"Cache-Control": "private, max-age=600"}


def _refused(_: Request, error: Exception) -> Response:
    text = str(error).encode(errors="replace").decode()
    return JSONResponse({"detail": text}, 409 if isinstance(error, Stale) else 422)


def _download(path: Path, prefix: str, kind: str) -> Response:
    if kind not in DOWNLOADS:
        raise HTTPException(404)
    name = quote(f"{prefix}_{kind}", safe="", errors="replace")
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return StreamingResponse(DOWNLOADS[kind](path), 200, headers, mimetypes.guess_type(kind)[0])


def app_for(desk: Desk, token: str) -> FastAPI:
    app, study = FastAPI(openapi_url=None), desk.study
    page = (STATIC / "index.html").read_text(encoding="utf-8")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.middleware("http")(Guard(token, page))
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(OSError, _refused)
    app.mount("/static", StaticFiles(directory=STATIC))
    player = lru_cache(2)(lambda name: Player(study[name]))
    thumbnails = lru_cache(2000)(lambda name: thumbnail(study[name]))

    def shown(name: str, remarks: list[str] | None = None) -> Response:
        return JSONResponse(state_view(desk, study[name]) | {"remarks": remarks or []})

    @app.get("/")
    def index() -> Response:
        return HTMLResponse(page)

    @app.get("/api/study")
    def whole_study() -> Response:
        return JSONResponse(study_view(desk))

    @app.get("/api/study/download/{kind}")
    def download_study(kind: str) -> Response:
        return _download(study.out, study.out.name, kind)

    @app.get("/api/states/{name}")
    def state(name: str) -> Response:
        return shown(name)

    @app.get("/api/states/{name}/surprise")
    def surprise(name: str) -> Response:
        return JSONResponse(surprise_view(study[name]))

    @app.get("/api/states/{name}/thumbnail")
    def small_picture(name: str) -> Response:
        return Response(thumbnails(name), 200, _KEEP, "image/jpeg")

    @app.get("/api/states/{name}/frames/{row}")
    def picture(name: str, row: int) -> Response:
        return Response(player(name).picture(row), 200, _KEEP, "image/jpeg")

    @app.get("/api/states/{name}/download/{kind}")
    def download(name: str, kind: str) -> Response:
        return _download(study[name].path, study[name].path.stem, kind)

    @app.post("/api/states/{name}/prepare")
    def prepare(name: str) -> None:
        desk.refitter.prepare(study[name])

    @app.post("/api/states/{name}/edit")
    def change(name: str, revision: str, edit: Edit) -> Response:
        return shown(name, desk.edit(name, revision, edit))

    @app.post("/api/states/{name}/share")
    def share(name: str, hint: Annotated[dict[str, Any], Body()]) -> Response:
        count = desk.share(name, validate(VideoHints, hint, "that hint"))
        return shown(name, [f"the hint is saved for {count} more, which are being fitted"])

    @app.post("/api/states/{name}/accept")
    def accept(name: str, revision: str, accepted: Annotated[bool, Body()]) -> Response:
        desk.accept(name, revision, accepted)
        return shown(name)

    @app.post("/api/states/{name}/{way}")
    def step(name: str, way: Literal["undo", "redo"], revision: str) -> Response:
        return shown(name, desk.step(name, revision, way == "undo"))

    return app
