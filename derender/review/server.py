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
from derender.review.desk import Desk, Outcome
from derender.review.downloads import SIDECAR, TABLES, download
from derender.review.edits import Edit
from derender.review.frames import Player, thumbnail
from derender.review.guard import Guard
from derender.review.hints_file import Stale
from derender.review.study import Entry
from derender.review.views import StudyView, goals_view, state_view, surprise_view
from derender.state.layout import natural_key

STATIC = Path(__file__).parent / "static"
_KEEP = {"Cache-Control": "private, max-age=600"}  # The page adds `pictures_id` to these addresses.


def _refused(_: Request, error: Exception) -> Response:
    text = str(error).encode(errors="replace").decode()
    return JSONResponse({"detail": text}, 409 if isinstance(error, Stale) else 422)


def _download(desk: Desk, entries: list[Entry], prefix: str, kind: str) -> Response:
    if kind not in (*TABLES, SIDECAR):
        raise HTTPException(404)
    name = quote(f"{prefix}_{kind}", safe="", errors="replace")
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    states = sorted((each.listed.file for each in entries), key=lambda file: natural_key(file.path))
    parts = download(kind, states, desk.notices.append)
    return StreamingResponse(parts, 200, headers, mimetypes.guess_type(kind)[0])


def app_for(desk: Desk, token: str) -> FastAPI:
    app, study = FastAPI(openapi_url=None), desk.study
    page = (STATIC / "index.html").read_text(encoding="utf-8")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.middleware("http")(Guard(token, page))
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(OSError, _refused)
    app.mount("/static", StaticFiles(directory=STATIC))
    player = lru_cache(2)(lambda name, _pictures_id: Player(study[name]))
    thumbnails = lru_cache(2000)(lambda name, _pictures_id: thumbnail(study[name]))
    study_view = StudyView(desk)

    def shown(name: str, outcome: Outcome | None = None) -> Response:
        return JSONResponse(state_view(desk, study[name]) | vars(outcome or Outcome()))

    @app.get("/")
    def index() -> Response:
        return HTMLResponse(page)

    @app.get("/api/study")
    def whole_study() -> Response:
        return JSONResponse(study_view())

    @app.get("/api/study/download/{kind}")
    def download_study(kind: str) -> Response:
        study.refresh()
        prefix = study.out.name + "_incomplete" * bool(study_view.left_out())
        return _download(desk, study.entries, prefix, kind)

    @app.get("/api/states/{name}")
    def state(name: str) -> Response:
        return shown(name)

    @app.get("/api/states/{name}/surprise")
    def surprise(name: str) -> Response:
        return JSONResponse(surprise_view(study[name]))

    @app.get("/api/states/{name}/goals")
    def goals(name: str) -> Response:
        return JSONResponse(goals_view(study[name]))

    @app.get("/api/states/{name}/thumbnail")
    def small_picture(name: str) -> Response:
        return Response(thumbnails(name, study[name].pictures_id), 200, _KEEP, "image/jpeg")

    @app.get("/api/states/{name}/frames/{row}")
    def picture(name: str, row: int) -> Response:
        return Response(
            player(name, study[name].pictures_id).picture(row), 200, _KEEP, "image/jpeg"
        )

    @app.get("/api/states/{name}/download/{kind}")
    def download_state(name: str, kind: str) -> Response:
        prefix = Path(study[name].listed.file.name).with_suffix("").as_posix().replace("/", "_")
        return _download(desk, [study[name]], prefix, kind)

    @app.post("/api/states/{name}/prepare")
    def prepare(name: str) -> None:
        desk.refitter.prepare(study[name])

    @app.post("/api/states/{name}/edit")
    def change(name: str, revision: str, edit: Edit) -> Response:
        return shown(name, desk.edit(name, revision, edit))

    @app.post("/api/states/{name}/share")
    def share(name: str, hint: Annotated[dict[str, Any], Body()]) -> Response:
        return shown(name, desk.share(name, validate(VideoHints, hint, "that hint")))

    @app.post("/api/states/{name}/accept")
    def accept(name: str, revision: str, accepted: Annotated[bool, Body()]) -> Response:
        desk.accept(name, revision, accepted)
        return shown(name)

    @app.post("/api/states/{name}/{way}")
    def step(name: str, way: Literal["undo", "redo"], revision: str) -> Response:
        return shown(name, desk.step(name, revision, way == "undo"))

    return app
