"""Students' repositories on this disk, and a git server for them on this machine."""

import base64
import os
import subprocess
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kata.course import Fault
from kata.teacher.files.folders import write_files
from kata.teacher.repositories.fetching import fetch_all
from tests.projekt.ledgers import CODE
from tests.projekt.systems import grades_table

HOUR = 3600
DEADLINE = int(time.time()) - 100 * HOUR
START = DEADLINE - 500 * HOUR
USER, PASSWORD = "x-access-token", "tajne-haslo-123"
ANSWERS_WITH_THE_PASSWORD = f"!f() {{ echo username={USER}; echo password={PASSWORD}; }}; f"


def git(folder, *arguments, at=None):
    who = {f"GIT_{role}_{what}": "student" for role in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    when = {f"GIT_{role}_DATE": f"@{at} +0100" for role in ("AUTHOR", "COMMITTER") if at}
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, env=os.environ | who | when, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


def moment(seconds):
    return datetime.fromtimestamp(seconds, UTC)


class Student:
    """With an empty repository on the server, and a clone of it."""

    def __init__(self, home, login):
        self.login, self.remote, self.path = login, home / "serwer" / f"{login}.git", home / "domy" / login
        git(home, "init", "--bare", "--template=", "--initial-branch=main", self.remote)
        git(home, "clone", "--template=", self.remote, self.path)

    def commit(self, files, at=None, *options):
        """A number stands for the code that earns so many points."""
        write_files(self.path, {"zadania/zadanie1.py": CODE[files]} if isinstance(files, int) else files)
        self.git("add", "--all")
        self.git("commit", "--message=praca", *options, at=at)
        return self.git("rev-parse", "HEAD")

    def push(self, files, at=None, *options):
        commit = self.commit(files, at, *options)
        self.git("push", "--force", "--set-upstream", "origin", "HEAD")
        return commit

    def git(self, *arguments, at=None):
        return git(self.path, *arguments, at=at)

    def on_the_server(self, *arguments):
        return git(self.remote, *arguments)


class School:
    """The teacher of `ledgers`, whose students have repositories."""

    def __init__(self, teacher, hand_out):
        self.teacher, self.home, self.works, self.students = teacher, teacher.home, teacher.home / "prace", {}
        self._hand_out, teacher.source = hand_out, "prace"
        self.set(repository_address=f"{self.home}/serwer/{{login}}.git", deadline=moment(DEADLINE))

    def set(self, **settings):
        self.teacher.course = replace(self.teacher.course, **settings)

    def enrol(self, login="ala", files=None):
        self.students[login] = student = Student(self.home, login)
        student.push(files or self._hand_out, START)
        return student

    def roster(self, text=None):
        return self.teacher.roster("lista.csv", (text or "\n".join(["login", *self.students])).encode())

    def fetch(self, roster=None):
        """Whether every repository was fetched."""
        try:
            fetch_all(self.teacher.course, self.works, [self.roster(roster)])
        except Fault:
            return False
        return True

    def grade(self, login="ala"):
        self.teacher.again(rosters=[self.roster()])
        return next(row for row in grades_table(self.teacher.out) if row["praca"] == login)

    def collect(self, login="ala"):
        assert self.fetch()
        return self.grade(login)


@contextmanager
def http_server(root, public=(), hanging=()):
    """`git http-backend`, which wants the password but for reading a `public` repository. Yields its address."""
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            name = path.split("/")[1].removesuffix(".git")
            if name in hanging:
                closing.wait()
                return
            is_known = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode() in str(self.headers)
            if is_known or (name in public and "receive-pack" not in self.path):
                self._answer(self._backend(path, query))
            else:
                self._answer(b'Status: 401\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')

        do_POST = do_GET

        def _backend(self, path, query):
            variables = {
                "GIT_PROJECT_ROOT": str(root),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": USER,
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            return subprocess.run(
                ["git", "http-backend"], input=body, env=os.environ | variables, capture_output=True
            ).stdout

        def _answer(self, output):
            head, _, body = output.partition(b"\r\n\r\n")
            headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
            self.send_response(int(headers.pop("Status", "200")[:3]))
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            closing.set()
            server.shutdown()
