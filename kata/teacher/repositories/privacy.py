"""Whether a repository can be read with no credentials."""

import re
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from kata.teacher.repositories.git import STALL_SECONDS

_SSH = re.compile(r"(?:(?:git\+)?ssh://(?:[^/@]+@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:]{2,}):(?!//))(.*)")


def is_public(address: str) -> bool | None:
    """None where that cannot be told. A folder on a disk is taken to be private."""
    if address.startswith("git://"):  # that protocol knows no passwords
        return True
    if re.match("https?://", address):
        return _answers_anybody(address)
    if ssh := _SSH.fullmatch(address):  # a host that serves it to anybody does so over HTTPS, under the same name
        return _answers_anybody(f"https://{ssh[1] or ssh[2]}/{ssh[3].lstrip('/')}")
    return False


def _answers_anybody(url: str) -> bool | None:
    """Not asked through git, which would find the teacher's credentials in any of several places."""
    request = Request(f"{url.rstrip('/')}/info/refs?service=git-upload-pack", headers={"User-Agent": "git/2 (kata)"})
    try:
        with urlopen(request, timeout=STALL_SECONDS) as answer:
            return answer.headers.get_content_type() != "text/html"  # which is a page for signing in
    except HTTPError as error:
        return False if error.code in (401, 404) else None  # a 403 may only be a limit on requests
    except (URLError, HTTPException, OSError, ValueError):
        return None
