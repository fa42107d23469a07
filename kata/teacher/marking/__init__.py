"""`kata przejrzyj`: the teacher's marking page, served to this computer alone."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.serving import WSGIRequestHandler, make_server

from kata.course import BadInput, Course
from kata.teacher.exports import mend_exports
from kata.teacher.ledger.opening import open_folder
from kata.teacher.marking.app import make_app
from kata.teacher.marking.desk import Desk
from kata.teacher.marking.guards import LOOPBACK
from kata.terminal import say


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Each address holds the token."""


def review(course: Course, path: Path, port: int, open_browser: bool) -> None:
    """Serves until Ctrl-C. Port 0 is any free one."""
    folder = open_folder(path, course)
    mend_exports(folder)
    desk, token = Desk(folder), secrets.token_urlsafe(24)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        app, url = make_app(desk, token, port), f"http://{LOOPBACK}:{port}/{token}/"
        server = make_server(LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
        with suppress(KeyboardInterrupt):
            say(f"Strona do oceniania: {url}\nKażda zmiana od razu trafia do reczne.csv. Ctrl+C kończy pracę.")
            if open_browser:  # some browsers return only when they are closed
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            server.serve_forever()
    with desk.lock:  # a write that has begun ends first
        say(f"Zakończono. Tabele i strony odświeża przycisk na stronie albo kata ocen. Wyniki: {path}")


def _listen(port: int) -> socket.socket:
    """Left to itself, Werkzeug would answer a taken port in English and exit."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise BadInput(f"Port {port} jest zajęty albo niedostępny. Podaj inny albo pomiń opcję --port.") from error
