"""What the deadline means for a work's attempts."""

from collections.abc import Iterator, Sequence

from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.versions.timeline import in_iso


def in_the_running(attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """Those in time, unless they are only the untouched hand-out and the work came later."""
    in_time, late = [each for each in attempts if not each.hours_late], [each for each in attempts if each.hours_late]
    came_later = not any(map(_holds_work, in_time)) and any(map(_may_hold_work, late))
    return late if came_later or not in_time else in_time


def remarks(counted: Attempt, attempts: Sequence[Attempt], is_chosen: bool) -> Iterator[Remark]:
    """A teacher who chose a late attempt knows that it is late."""
    if counted.hours_late and _may_hold_work(counted):
        late = f"{counted.hours_late} godz. po terminie"
        yield (
            note(f"Tę próbę oddano {late}.") if is_chosen else flag(f"Przed terminem nie było pracy; tę oddano {late}.")
        )
    if counted.stamp and counted.stamp.is_backdated:
        dated, earliest = _when(counted.stamp.time), _when(counted.stamp.not_before)
        commit = counted.stamp.commit[:7]
        yield flag(f"Commit {commit} ma datę {dated}, ale do repozytorium trafił dopiero po {earliest}.")
    yield from map(note, _on_later_work(counted, attempts))


def for_the_student(counted: Attempt, attempts: Sequence[Attempt]) -> Iterator[str]:
    if stamp := counted.stamp:
        late = f", oddany {stamp.hours_late} godz. po terminie" if stamp.hours_late else ""
        yield f"Oceniono commit {stamp.commit[:7]} z {_when(stamp.time)}{late}."
    yield from _on_later_work(counted, attempts)


def _on_later_work(counted: Attempt, attempts: Sequence[Attempt]) -> Iterator[str]:
    late = [each for each in attempts if each.hours_late > counted.hours_late and _may_hold_work(each)]
    if last := max(late, key=lambda each: each.order, default=None):
        extras = f" i {last.extra_points} pkt za dodatki" if last.extra_points else ""
        worth = "nie ma wyniku testów" if last.points is None else f"miałaby z testów {last.points} pkt{extras}"
        yield f"Próba {last.number}, oddana {last.hours_late} godz. po terminie, się nie liczy; {worth}."


def _holds_work(attempt: Attempt) -> bool:
    return bool(attempt.written or attempt.documents or attempt.points)


def _may_hold_work(attempt: Attempt) -> bool:
    return _holds_work(attempt) or any(remark.flags for remark in attempt.collected)


def _when(moment: int) -> str:
    return in_iso(moment)[:16].replace("T", " ")
