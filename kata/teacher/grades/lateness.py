"""What the deadline means for a work's attempts."""

from collections.abc import Iterator, Sequence

from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.versions.timeline import Stamp


def in_the_running(attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """Those in time, unless they are only the untouched hand-out and the work came later."""
    in_time, late = [each for each in attempts if not each.hours_late], [each for each in attempts if each.hours_late]
    came_later = not any(map(_holds_work, in_time)) and any(map(_may_hold_work, late))
    return late if came_later or not in_time else in_time


def remarks(counted: Attempt, attempts: Sequence[Attempt], is_chosen: bool) -> Iterator[Remark]:
    """A teacher who chose a late attempt knows that it is late."""
    if counted.hours_late and _may_hold_work(counted):
        late = f"Ocenioną wersję oddano {counted.hours_late} godz. po terminie."
        yield note(late) if is_chosen else flag(f"Praca wpłynęła dopiero po terminie. {late}")
    if (stamp := counted.stamp) and stamp.is_backdated:
        yield flag(
            f"Commit {stamp.commit[:7]} ma datę {_when(stamp, stamp.time)}, ale do repozytorium trafił po terminie, "
            f"później niż {_when(stamp, stamp.not_before)}. Inną próbę wybierzesz wpisem „proba”."
        )
    yield from map(note, _on_later_work(counted, attempts))


def for_the_student(counted: Attempt, attempts: Sequence[Attempt]) -> Iterator[str]:
    if stamp := counted.stamp:
        late = f", oddany {stamp.hours_late} godz. po terminie" if stamp.hours_late else ""
        yield f"Oceniono commit {stamp.commit[:7]} z {_when(stamp, stamp.time)}{late}."
        if not _may_hold_work(counted):
            yield "Nie ma w nim żadnego rozwiązania ani odpowiedzi."
    elif attempts[1:]:
        yield f"Oceniono próbę {counted.number} z {len(attempts)}."
    yield from _on_later_work(counted, attempts)


def _on_later_work(counted: Attempt, attempts: Sequence[Attempt]) -> Iterator[str]:
    late = [each for each in attempts if each.hours_late > counted.hours_late and _may_hold_work(each)]
    if last := max(late, key=lambda each: each.order, default=None):
        extras = f" i {last.extra_points} pkt za dodatki" if last.extra_points else ""
        worth = "nie ma wyniku testów" if last.points is None else f"miałaby z testów {last.points} pkt{extras}"
        yield f"Wersja oddana {last.hours_late} godz. po terminie (próba {last.number}) nie liczy się; {worth}."


def _holds_work(attempt: Attempt) -> bool:
    return bool(attempt.written or attempt.documents or attempt.points)


def _may_hold_work(attempt: Attempt) -> bool:
    return _holds_work(attempt) or any(remark.flags for remark in attempt.collected)


def _when(stamp: Stamp, moment: int) -> str:
    return f"{stamp.on_the_clock(moment):%Y-%m-%d %H:%M (%Z)}"
