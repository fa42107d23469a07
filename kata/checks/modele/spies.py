"""What a function does with scikit-learn while it runs."""

import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import Any, NoReturn

import pytest
from sklearn.base import BaseEstimator

from kata.calling.failure import Failure
from kata.calling.watches import Note, on_first_call, watching
from kata.checks import Funkcja, zapis
from kata.checks.modele.settings import differs, sprawdz_ustawienia
from kata.verdict.problem import Kind, Problem


def podglad(klasa: type, metoda: str, przed: Callable[..., None]) -> AbstractContextManager[None]:
    """Calls `przed(model, X)` for each call of the method, with both as they were before it."""
    return watching(functools.partial(_calls_of, klasa, metoda, lambda model, X: (model, X)), przed)


@contextmanager
def _calls_of(kind: type, method: str, seen: Callable[[Any, Any], tuple], note: Note) -> Iterator[None]:
    original = getattr(kind, method)

    @functools.wraps(original)
    def watched(model: Any, X: Any, *arguments: Any, **named: Any) -> Any:
        note(*seen(model, X))
        return original(model, X, *arguments, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kind, method, watched)
        yield


def trenuje_tylko(
    funkcja: Funkcja, argumenty: tuple, *wzorce: BaseEstimator, dowolne: Collection[str] = (), **wartosci: Sequence
) -> None:
    """Looks at each model that the call fits, since a wrong seed or setting need not change a score.

    Each further keyword is a setting that varies, with the values that must all reach a model.
    """
    fitted: list[dict] = []
    fits = functools.partial(_calls_of, type(wzorce[0]), "fit", lambda model, _: (model.get_params(),))
    with watching(fits, fitted.append):
        result = funkcja.od_nowa(*argumenty)
    for settings in fitted:
        sprawdz_ustawienia(result, settings, *wzorce, dowolne=[*dowolne, *wartosci])
    for name, wanted in wartosci.items():
        used = list({repr(settings[name]): settings[name] for settings in fitted}.values())
        lost = [value for value in wanted if all(differs(one, value) for one in used)]
        if used and lost:  # other processes fit unseen
            clue = (
                f"Żaden model nie dostaje {name}={zapis(lost[0], 12)}; dostają {zapis(used, 12)}. "
                "Przekaż modelowi każdą wartość z argumentu, bez pomijania, zaokrąglania i zastępowania jej inną."
            )
            result.czesc(f"{name} trenowanych modeli", used).odrzuc(zapis(list(wanted), 12), clue, 12)


def nie_uzywa(funkcja: Funkcja, argumenty: tuple, *zakazane: str) -> None:
    """Watches which of scikit-learn's code runs, so that no alias hides a banned name."""

    def refuse(name: str) -> NoReturn:
        raise Failure(Problem(Kind.RESULT, cause=f"Twój kod używa {name}, a ten krok trzeba napisać samodzielnie."))

    with watching(functools.partial(_uses_of, zakazane), refuse):
        funkcja.od_nowa(*argumenty)


def _uses_of(banned: Collection[str], note: Note) -> AbstractContextManager[None]:
    def name(frame: FrameType) -> str:
        return frame.f_code.co_qualname.partition(".")[0]

    def is_banned(frame: FrameType) -> bool:
        return name(frame) in banned and frame.f_globals["__name__"].startswith("sklearn.")

    return on_first_call(is_banned, lambda frame: note(name(frame)))
