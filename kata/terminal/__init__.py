"""The verbs' one console. Whatever is printed stays text."""

from rich.console import Console

from kata.common.text import plain

console = Console(markup=False, emoji=False, highlight=False)


def say(text: str, style: str = "") -> None:
    console.print(plain(text), style=style, soft_wrap=True)
