"""A repository's address may hold a token, which must be neither stored nor shown."""

import re

ON_CREDENTIALS = (
    "zawiera przed znakiem @ nazwę, hasło albo token. Usuń tę część, a git zaloguj osobno, "
    "na przykład poleceniem gh auth setup-git."
)

_CREDENTIALS = re.compile(r"(https?://)[^/\s]*@|(\w://)[^/\s:]*:[^/\s]*@", re.IGNORECASE)


def has_credentials(text: str) -> bool:
    """The user of `ssh://git@host` is none."""
    return bool(_CREDENTIALS.search(text))


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub(lambda found: found[1] or found[2], text)
