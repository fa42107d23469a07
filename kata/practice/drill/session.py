"""Asks each kind of question until it is answered rightly, or the input ends."""

import sys
from collections import deque
from collections.abc import Sequence
from random import Random

from rich import box
from rich.table import Table

from kata.common.text import plain
from kata.practice.drill.question import Kind, Question
from kata.practice.drill.replies import Mark, mark
from kata.terminal import console, say

_OPENING = (
    "Weź ołówek. Wynik podaj jako ułamek zwykły, dziesiętny (wystarczą dwa miejsca po przecinku) albo procent. "
    "Sam Enter pokazuje rozwiązanie, a słowo koniec kończy. Punktów za to nie ma."
)
_LONGEST_LINE = 1000


def drill(kinds: Sequence[Kind], seed: int) -> None:
    waiting, asked, rng = deque(kinds), 0, Random(seed)
    console.print(_OPENING)
    while waiting:
        question = (kind := waiting[0]).make(rng)
        say(f"\nPytanie {asked + 1} ({kind.task})", "bold")
        _show(question)
        try:
            is_right = _is_answered_rightly(question)
        except EOFError:
            break
        asked += 1
        waiting.popleft()
        if is_right:
            say(f"Dobrze: {question.key}.", "green")
        else:
            say(f"Poprawna odpowiedź: {question.key}.", "red")
            pointer = f"Lekcja, część „{kind.section}”. " if kind.section else ""
            console.print(plain(f"{question.solution}\n{pointer}Takie pytanie jeszcze wróci."))
            waiting.append(kind)
    right = len(kinds) - len(waiting)
    say(f"\nDobre odpowiedzi: {right} z {asked}. Opanowane rodzaje pytań: {right} z {len(kinds)}.", "bold")


def _show(question: Question) -> None:
    console.print(plain(question.text))
    if question.table:
        heading, *rows = ([plain(str(cell)) for cell in row] for row in question.table)
        table = Table(*heading, box=box.SIMPLE_HEAD, show_edge=False)
        for row in rows:
            table.add_row(*row)
        console.print(table)
    if question.drawing:
        say(question.drawing)
    for letter, option in question.lettered.items():
        console.print(plain(f"  {letter}) {option}"))


def _is_answered_rightly(question: Question) -> bool:
    """A reply that cannot be judged gets one more try."""
    first = mark(question, _reply())
    if first in (Mark.RIGHT, Mark.WRONG):
        return first is Mark.RIGHT
    say(str(first.value), "yellow")
    return mark(question, _reply()) is Mark.RIGHT


def _reply() -> str:
    console.print("Odpowiedź: ", end="")
    line = sys.stdin.buffer.readline(_LONGEST_LINE).decode("utf-8-sig", "replace") if sys.stdin else ""
    if not (line and sys.stdin.isatty()):  # nothing has echoed the line's end
        say(line.strip())
    if not line or line.strip().lower() == "koniec":
        raise EOFError
    return line
