"""Who may talk to the server: a browser on this machine that was given the token."""

from __future__ import annotations

import base64
import hashlib
import re
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

# Any port, since a tunnel may use another. A name that merely resolves to this machine is refused.
_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")


def _policy(page: str) -> str:
    """The page's one inline script is its map of imports."""
    (imports,) = re.findall(r'<script type="importmap">(.*?)</script>', page, re.DOTALL)
    allowed = base64.b64encode(hashlib.sha256(imports.encode()).digest()).decode()
    return (
        f"default-src 'self'; script-src 'self' 'sha256-{allowed}'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


class Guard:
    """The token in the page's address becomes a cookie, for all that the page then asks for."""

    def __init__(self, token: str, page: str) -> None:
        self._token = token
        # Cookies ignore ports, so each server names its own.
        self._cookie = f"derender-{hashlib.sha256(token.encode()).hexdigest()[:8]}"
        self._headers = {
            "Content-Security-Policy": _policy(page),
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }

    def _refusal(self, request: Request) -> str | None:
        host = request.headers.get("host", "")
        if not _HOST.fullmatch(host):
            return "This page is served only as 127.0.0.1 or localhost."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "Another site may not use this page."
        given = request.query_params.get("token") or request.cookies.get(self._cookie, "")
        if not secrets.compare_digest(given.encode(), self._token.encode()):
            return "Open the whole address that `derender review` printed, with its token."
        return None

    async def __call__(
        self, request: Request, onward: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        if refusal := self._refusal(request):
            return PlainTextResponse(refusal, 403, self._headers)
        response = await onward(request)
        response.headers.update(self._headers)
        response.headers.setdefault("Cache-Control", "no-cache")
        if "token" in request.query_params:
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
        return response
