"""Keeps out other users of this computer, and other sites open in the teacher's browser."""

import secrets

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str, port: int) -> None:
    """The token begins every path. A cookie would also be sent to this computer's other ports."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def refuse_strangers() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_own_origin = origin == f"http://{host}" or (origin is None and request.method in ("GET", "HEAD"))
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (host in hosts and is_own_origin and has_token):
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response
