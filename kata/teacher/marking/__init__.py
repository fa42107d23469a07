"""`kata przejrzyj`: the teacher's marking page, served to this computer alone."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.serving import WSGIRequestHandler, make_server

from kata.course import BadInput, Fault
from kata.teacher import summary
from kata.teacher.exports import export, is_exported
from kata.teacher.marking.app import make_app
from kata.teacher.marking.desk import Desk
from kata.teacher.marking.guards import LOOPBACK
from kata.teacher.marking.refreshing import refreshed
from kata.terminal import say


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Each address holds the token."""


def review(root: Path, path: Path, port: int, open_browser: bool) -> None:
    """Serves until Ctrl-C. Port 0 is any free one. `root` is the course's folder."""
    desk, token = Desk(root, path), secrets.token_urlsafe(24)
    with _listen(port) as listener, refreshed(desk) as news:
        port = listener.getsockname()[1]
        app, url = make_app(desk, news, token, port), f"http://{LOOPBACK}:{port}/{token}/"
        server = make_server(LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
        with suppress(KeyboardInterrupt):
            say(f"Strona do oceniania: {url}\nUstawienia: {root / 'kurs.toml'}")
            say("Zmiany od razu trafiają do reczne.csv, a tabele i strony odświeżają się same. Ctrl+C kończy pracę.")
            if open_browser:  # some browsers return only when they are closed
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            server.serve_forever()
        desk.lock.acquire()  # a write that has begun ends first, and no other begins
        say("Odświeżam tabele i strony…")
    try:
        book = desk.current()
        summary.warn(news.notes if is_exported(book.folder) and not news.fault else export(book).notes)
    except (BadInput, Fault):
        say("Tabele i strony są nieaktualne. Usuń przyczynę i uruchom kata przejrzyj albo kata ocen.", "bold red")
        raise
    say(f"Zakończono. Tabele i strony są aktualne: {path}")


def _listen(port: int) -> socket.socket:
    """Left to itself, Werkzeug would answer a taken port in English and exit."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise BadInput(f"Port {port} jest zajęty albo niedostępny. Podaj inny albo pomiń opcję --port.") from error
