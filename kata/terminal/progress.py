"""The progress bar of a long command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from kata.terminal import console


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], None]]:
    with Progress(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=console) as progress:
        bar = progress.add_task(label, total=total)
        yield lambda: progress.advance(bar)
