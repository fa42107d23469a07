"""Does one thing to each repository, several at once, and says how it went."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kata.common.text import shorten
from kata.course import BadInput, Fault
from kata.teacher.ledger.locks import Lock
from kata.teacher.repositories.git import STOP, Trouble
from kata.teacher.versions.register import FOLDER, Record, read_register
from kata.terminal import say
from kata.terminal.progress import progress_bar

_AT_ONCE = 8


class Outcome(NamedTuple):
    heading: str  # under which it is listed
    detail: str = ""  # what is worth a line of its own


@contextmanager
def held_register(works: Path, may_be_new: bool = False) -> Iterator[dict[str, Record]]:
    if not shutil.which("git"):
        raise BadInput("Polecenia kata repo potrzebują programu git. Zainstaluj go.")
    if works.is_file() or (works / "kurs.toml").exists():
        raise BadInput(f"{works} to plik albo katalog z ćwiczeniem. Na prace podaj osobny katalog.")
    if not may_be_new and not read_register(works):
        raise BadInput(f"W {works} nie ma pobranych repozytoriów. Najpierw uruchom kata repo pobierz.")
    with Lock(works / FOLDER / "blokada", 0).held():
        for unfinished in (works / FOLDER).glob("*.tmp/"):
            shutil.rmtree(unfinished, ignore_errors=True)
        yield read_register(works)


def run_all(label: str, jobs: Mapping[str, Callable[[], Outcome]]) -> None:
    """Raises Fault if any has failed, once the rest are done."""
    STOP.clear()
    with progress_bar(label, len(jobs)) as advance, ThreadPoolExecutor(_AT_ONCE) as pool:
        futures = {name: pool.submit(job) for name, job in jobs.items()}
        try:
            for _ in as_completed(futures.values()):
                advance()
        finally:
            STOP.set()
            pool.shutdown(cancel_futures=True)
    STOP.clear()
    failed = {name: error for name, future in futures.items() if (error := future.exception())}
    _report({name: future.result() for name, future in futures.items() if name not in failed})
    for name, error in failed.items():
        say(f"{name}: {_explained(error)}", "red")
    if failed:
        raise Fault(f"Nie udało się: {len(failed)} z {len(jobs)}. Usuń przyczyny i powtórz polecenie.")


def _explained(error: BaseException) -> str:
    if isinstance(error, Trouble | BadInput | Fault | OSError):
        return str(error)
    return f"Narzędzie nie poradziło sobie z tym repozytorium ({error!r:.200})."


def _report(outcomes: Mapping[str, Outcome]) -> None:
    for heading in dict.fromkeys(outcome.heading for outcome in outcomes.values()):
        names = [name for name, outcome in outcomes.items() if outcome.heading == heading]
        say(f"{heading} ({len(names)}): {shorten(', '.join(names), 2000)}")
    for detail in dict.fromkeys(outcome.detail for outcome in outcomes.values() if outcome.detail):
        say(f"{', '.join(name for name, outcome in outcomes.items() if outcome.detail == detail)}: {detail}", "yellow")
